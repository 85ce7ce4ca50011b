"""What a model remembers of its training cohorts' scale."""

import numpy as np
import pandas as pd

from crcsig.blocks import blocks
from crcsig.cohort.cohort import Cohort, Scale
from crcsig.cohort.pool import moments, rescale
from crcsig.model.predictor import Stored
from crcsig.model.tissues import Tissues
from crcsig.stats.medians import row_medians

SMALLEST_SD = 0.2  # in log2; without a floor, any trace of a silent gene would be far off


class Reference(Stored):
    """A training cohort's unit, and each gene's mean and SD there, on the model's scale.

    A model on the linear scale also keeps them for the logs. `farthest` is the largest `distance`
    of any training sample.
    """

    unit: str
    mean: dict[str, float]
    sd: dict[str, float]
    log_mean: dict[str, float] = {}
    log_sd: dict[str, float] = {}
    farthest: float = 0.0
    tissues: Tissues | None = None

    @classmethod
    def of(cls, basis: Cohort, scale: Scale, genes: list[str]) -> "Reference":
        def by_gene(values: pd.DataFrame) -> list[dict[str, float]]:
            return [dict(zip(genes, each.tolist(), strict=True)) for each in moments(values)]

        logs = basis.values("log2", genes)
        values = basis.values(scale, genes) if scale == "linear" else logs
        mean, sd = by_gene(values)
        log_mean, log_sd = by_gene(logs) if scale == "linear" else ({}, {})
        reference = cls(unit=basis.unit, mean=mean, sd=sd, log_mean=log_mean, log_sd=log_sd)
        farthest = distance(reference.deviations(logs)).max() if genes else 0.0
        tissues = Tissues.of(values, basis.is_tumour)
        return reference.model_copy(update={"farthest": float(farthest), "tissues": tissues})

    def mapped(self, values: pd.DataFrame, basis: np.ndarray) -> pd.DataFrame:
        """Another cohort's values, with its `basis` rows given the training mean and SD."""
        known = pd.Series(self.mean, dtype=float), pd.Series(self.sd, dtype=float)
        return rescale(
            values, basis, *(self.tissues.moments_for(values) if self.tissues else known)
        )

    def deviations(self, logs: pd.DataFrame) -> np.ndarray:
        """How many training SDs each log value lies from its gene's training mean."""
        mean, sd = (
            np.array([known[gene] for gene in logs.columns], dtype=np.float32)
            for known in (self.log_mean or self.mean, self.log_sd or self.sd)
        )
        deviations = logs.to_numpy() - mean
        deviations /= np.maximum(sd, SMALLEST_SD)
        return deviations


def distance(deviations: np.ndarray) -> np.ndarray:
    """Each sample's typical deviation. A median, since single genes do reach extremes."""
    parts = (np.abs(deviations[part], order="C") for part in blocks(*deviations.shape))
    return np.concatenate([row_medians(part) for part in parts])


class FromCounts(Stored):
    """How the training counts became FPKM, so that a new patient's can too.

    `total_of` lists the genes whose counts make a sample's total, each as its names joined by `|`.
    `parts` gives the lengths of the Ensembl genes that share one symbol.
    """

    lengths: dict[str, float]
    parts: dict[str, dict[str, float]]
    total_of: list[str]

    @classmethod
    def of(cls, cohort: Cohort, genes: list[str]) -> "FromCounts | None":
        if "length" not in cohort.genes or not genes:
            return None
        counted = cohort.genes[cohort.genes["in_total"]]
        names = counted.index.to_series().str.cat(counted["other_ids"].fillna(""), sep="|")
        lengths = cohort.genes.loc[genes, "length"].to_dict()
        listed = cohort.genes.loc[genes, "parts"].dropna()
        parts = {gene: dict(p.split(":") for p in text.split("|")) for gene, text in listed.items()}
        return cls(lengths=lengths, parts=parts, total_of=names.str.rstrip("|").tolist())
