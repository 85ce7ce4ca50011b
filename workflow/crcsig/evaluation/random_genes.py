"""The null: would as many other genes, of similar expression, have done as well?

The signature's genes are set 0 among the random sets. All are weighted by one rule in the training
patients and scored on others, so that for a signature of random genes every rank is equally likely.
"""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from crcsig.cohort.cohort import Cohort
from crcsig.cohort.pool import moments, rescale, varying_genes
from crcsig.evaluation.baselines import Entrant
from crcsig.evaluation.predictions import KEYS, read_predictions
from crcsig.methods.base import Training
from crcsig.seeds import Seed
from crcsig.stats.discrimination import harrell_c_each
from crcsig.stats.gene_sets import weigh_sets
from crcsig.stats.survival import Survival

ABOUT = [*KEYS, "data", "repeat", "fold", "population", "metric", "genes", "sets"]
TESTED = ("fitted", "published")
BAND = 200  # genes of neighbouring mean expression that can stand in for each other
FEWEST_BANDS = 5
LARGEST_SHARE = 0.25  # of all genes; beyond it, the random sets are largely the signature


class StandIns:
    """Random set i shuffles the genes within each band of expression, in the same way each time.

    So a gene that two folds choose has one stand-in in both, and a random set is as stable across
    folds as the signature is.
    """

    def __init__(self, means: pd.Series, count: int, seed: Seed) -> None:
        self.genes = means.sort_index().sort_values(kind="stable").index
        bands = max(len(means) // BAND, min(FEWEST_BANDS, len(means) // 20), 1)
        self._edges = np.linspace(0, len(means), bands + 1).astype(int)
        self._count, self._seed = count, seed
        self._shuffles: dict[int, np.ndarray] = {}

    def sets(self, signature: list[str]) -> np.ndarray:
        """Positions in `genes`: a row for the signature, then one for each random set."""
        own = self.genes.get_indexer(signature)
        bands = np.searchsorted(self._edges, own, side="right") - 1
        others = [
            self._shuffle(b)[:, at - self._edges[b]] for at, b in zip(own, bands, strict=True)
        ]
        return np.vstack([own, np.column_stack(others)])

    def _shuffle(self, band: int) -> np.ndarray:
        if band not in self._shuffles:
            members = np.arange(*self._edges[band : band + 2], dtype=np.int32)
            rng = (self._seed / band).rng()
            self._shuffles[band] = rng.permuted(np.tile(members, (self._count, 1)), axis=1)
        return self._shuffles[band]


class RandomGenes:
    """Collects the null of each model and test set. `other` is the external cohort, if any."""

    def __init__(self, training: Training, count: int, other: Cohort | None = None) -> None:
        self._training, self._count, self._other = training, count, other
        self._rows: list[list[Any]] = []

    @cached_property
    def _stand_ins(self) -> StandIns:
        tumours = self._training.cohort.tumours()
        genes = varying_genes(tumours)
        if self._other is not None:
            genes = genes.intersection(varying_genes(self._other.tumours()))
        means = pd.Series(tumours.values("log2", genes).to_numpy().mean(axis=0), genes)
        return StandIns(means, self._count, Seed.of(self._training.recipe.seed, "random genes"))

    def add(self, entrant: Entrant, part: Training, test: Cohort, rows: pd.DataFrame) -> None:
        """`rows` are the entrant's predictions for `test`; `part` is what it was fitted to.

        The `own` population is the method's, and the `common` one is every patient with an outcome.
        """
        wanted = self._count and entrant.name in TESTED and "time" in rows
        if not wanted or (rows := rows[rows["same_as"].isna()]).empty:
            return
        pool = self._stand_ins.genes
        genes = [gene for gene in entrant.model.predictor.chosen if gene in pool]
        if rows["design"].iat[0] == "apparent" or len(genes) > LARGEST_SHARE * len(pool):
            return
        scores = np.zeros((self._count + 1, len(rows)))
        if genes:
            scores = self._scores(genes, entrant, part, test, rows["sample"])
        whole = Survival(rows["full_time"].to_numpy(), rows["full_event"].to_numpy())
        common = harrell_c_each(scores, whole)
        judged, metric = rows["eligible"].to_numpy(), "c_index"
        outcome = Survival.of(rows)
        if "label" in rows:  # the AUC is the concordance of cases who all precede the controls
            label = rows["label"].to_numpy()
            judged, metric, outcome = (
                judged & ~np.isnan(label),
                "auc",
                Survival(1 - label, label == 1),
            )
        same = judged.all() and np.array_equal(outcome.time, whole.time)
        own = common if same else harrell_c_each(scores[:, judged], outcome[judged])
        about = rows.iloc[0][[*KEYS, "data", "repeat", "fold"]].tolist()
        for population, name, values in (("own", metric, own), ("common", "c_index", common)):
            sets = " ".join(map(str, values.round(6).tolist()))
            self._rows.append([*about, population, name, len(genes), sets])

    def _scores(
        self, genes: list[str], entrant: Entrant, part: Training, test: Cohort, samples: pd.Series
    ) -> np.ndarray:
        sets = self._stand_ins.sets(genes)
        used, positions = np.unique(sets, return_inverse=True)
        names, scale = self._stand_ins.genes[used], entrant.model.scale
        weights = weigh_sets(part.patients.values(scale, names), part.outcome, positions)
        values = test.values(scale, names)
        if self._other is not None:
            basis = part.cohort.tumours().values(scale, names)
            values = rescale(values, test.is_tumour, *moments(basis))
        starts = np.arange(0, sets.size + 1, len(genes))
        by_set = csr_array((weights.ravel(), positions.ravel(), starts), (len(sets), len(used)))
        return by_set @ values.loc[samples].to_numpy().T

    def table(self) -> pd.DataFrame:
        """A row for each model, fold and population. `sets` lists each set's value."""
        return pd.DataFrame(self._rows, columns=ABOUT)


def set_means(folds: pd.DataFrame) -> np.ndarray:
    """Each set's mean over the folds in which it is estimable; the signature's comes first."""
    values = np.array([text.split() for text in folds["sets"]], dtype=float)
    return pd.DataFrame(values).mean().to_numpy()


def read_random(paths: Iterable[Path | str]) -> pd.DataFrame:
    return read_predictions(paths, ABOUT)


def random_rows(nulls: pd.DataFrame, population: str, evaluation: pd.DataFrame) -> pd.DataFrame:
    """`evaluation` and the null's rows: the random sets' median and central 95%, and the
    signature's own value by their rule, with its percentile among them."""
    rows = []
    basis = evaluation.drop_duplicates(KEYS).set_index(KEYS, drop=False)
    for keys, folds in nulls[nulls["population"] == population].groupby(KEYS, sort=False):
        own, *others = set_means(folds)
        if keys not in basis.index or np.isnan(own) or not folds["genes"].any():
            continue
        row = basis.loc[keys].to_dict() | {"low": np.nan, "high": np.nan}
        metric = folds["metric"].iat[0]
        low, middle, high = np.quantile(others, [0.025, 0.5, 0.975])
        percentile = 50 * (1 + np.sign(own - np.array(others)).mean())
        of = [row["variant"], "published" * (row["model"] == "published")]
        null = {"model": "random", "variant": "+".join(filter(None, of)), "low": low, "high": high}
        rows += [
            row | null | {"metric": metric, "value": middle},
            row | {"metric": f"{metric}_as_random", "value": own},
            row | {"metric": "random_percentile", "value": percentile},
            row | {"metric": "signature_genes", "value": folds["genes"].median()},
        ]
    return pd.concat([evaluation, pd.DataFrame(rows)], ignore_index=True) if rows else evaluation
