"""A look at the training cohorts that uses no outcome, to show batches and mislabelled samples."""

import pandas as pd
from sklearn.decomposition import PCA

from crcsig.cohort.cohort import Cohort
from crcsig.cohort.pool import moments
from crcsig.exhibits.context import Context
from crcsig.exhibits.sheet import Sheet
from crcsig.figures.scatter import principal_components

GENES = 2000


def overview(context: Context, sheet: Sheet) -> None:
    cohorts = [cohort for cohort in context.training.cohorts if len(cohort.symbols) > 2]
    if cohorts:
        sizes = " ".join(f"{cohort.name}, n = {len(cohort):,}." for cohort in cohorts)
        sheet.figure(
            "pca",
            "Principal components",
            f"Log expression of up to {GENES:,} most variable genes; no outcome is used. {sizes}",
            pd.concat(map(_components, cohorts)),
            principal_components,
            context.training.recipe.train,
        )


def _components(cohort: Cohort) -> pd.DataFrame:
    spread = moments(cohort.values("log2"))[1]
    values = cohort.values("log2", spread.nlargest(GENES).index).to_numpy()
    pca = PCA(2, svd_solver="randomized", random_state=0)
    table = pd.DataFrame(pca.fit_transform(values), cohort.samples.index, ["pc1", "pc2"])
    first, second = pca.explained_variance_ratio_
    table = table.assign(tissue=cohort.samples["tissue"], share1=first, share2=second)
    return table.rename_axis("sample").reset_index().assign(panel=cohort.name)
