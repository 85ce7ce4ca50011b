"""A model's genes in new samples, on the training scale or not at all."""

import numpy as np
import pandas as pd

from crcsig.cohort.cohort import Cohort
from crcsig.cohort.pool import moments
from crcsig.errors import InputError, some
from crcsig.model.model import Model
from crcsig.model.predictor import GenomeWide
from crcsig.model.reference import Reference, distance

FEWEST_TO_STANDARDISE = 20
FEWEST_TO_SHOW_A_SHIFT = 10
_NORMALS = "If those are normal tissue, or were prepared in another way, take them out. "
_REMEDY = (
    "Check --unit. For another platform or laboratory, use --standardise, which maps a cohort of "
    f"{FEWEST_TO_STANDARDISE} or more to the training scale."
)


def values_for(
    model: Model, reference: Reference, cohort: Cohort, standardise: bool
) -> tuple[pd.DataFrame, list[str]]:
    """Samples by the model's genes, and notes on what was done to them."""
    genes = pd.Index(model.genes, dtype=object)
    values = cohort.values(model.scale, genes[genes.isin(cohort.symbols)])
    basis = np.ones(len(cohort), bool) if model.target == "tissue" else cohort.is_tumour
    mean, sd = pd.Series(reference.mean, dtype=float), pd.Series(reference.sd, dtype=float)
    if standardise:
        if (count := int(basis.sum())) < FEWEST_TO_STANDARDISE:
            raise InputError(
                f"--standardise needs {FEWEST_TO_STANDARDISE} samples or more to learn a cohort's "
                f"scale, and {cohort.name} has {count}. Score them with more of the same batch."
            )
        if not (varies := moments(values, basis)[1] > 0).all():
            values = values.loc[:, varies]
    coverage, notes = _coverage(model, sd, values.columns, cohort)
    if standardise:
        values = reference.mapped(values, basis)
        notes.append(
            f"Standardised: each gene was mapped to its training mean and SD over {count} samples. "
            "A score therefore depends on the others in the file, which must be a similar mix of "
            "patients to those in training."
        )
    elif len(genes):
        _check_scale(model, reference, cohort, values.columns)
    if len(values.columns) < len(genes):
        # The genes at hand speak for the absent ones, so that the score keeps its spread.
        values = ((values - mean[values.columns]) / coverage).reindex(columns=genes, fill_value=0.0)
        values += mean[genes]
    return values.astype(np.float64, copy=False), notes


def _coverage(
    model: Model, sd: pd.Series, found: pd.Index, cohort: Cohort
) -> tuple[float, list[str]]:
    missing, predictor = pd.Index(model.genes).difference(found, sort=False), model.predictor
    if isinstance(predictor, GenomeWide):
        shares = (pd.Series(predictor.weights) * sd).abs()
        coverage = float(shares[found].sum() / shares.sum())
        text = (
            f"{cohort.name} has {len(found):,} of the model's {len(shares):,} genes, which carry "
            f"{coverage:.1%} of its weight; it needs {predictor.coverage_needed:.0%}."
        )
        if coverage >= predictor.coverage_needed:
            return coverage, [text + f" Missing: {some(missing)}." * bool(len(missing))]
    elif missing.empty:
        return 1.0, []
    else:
        text = f"{cohort.name} lacks {len(missing)} of the model's genes: {some(missing, 50)}."
    if len(flat := missing.intersection(cohort.symbols)):
        text += f" A gene that never varies cannot be standardised ({some(flat, 3)})."
    if found.empty:
        text += f" Its ids are such as {some(cohort.symbols, 3)}; give symbols, Ensembl or Entrez."
    raise InputError(
        f"{text} A missing gene is never scored as zero. To refit on the genes that both have, "
        "name this cohort under the analysis's `validate`."
    )


def _check_scale(model: Model, reference: Reference, cohort: Cohort, genes: pd.Index) -> None:
    """Refuse another unit, a sample far beyond all training samples, or a shifted batch."""
    if cohort.unit != reference.unit:
        panel = cohort.unit == "counts" and model.from_counts
        raise InputError(
            f"{cohort.name} is in {cohort.unit}, but the model was trained on {reference.unit}"
            f"{', which only counts of the whole genome can give' if panel else ''}. {_REMEDY}"
        )
    deviations = reference.deviations(cohort.values("log2", genes))
    distances = distance(deviations)
    limit = max(1.5 * reference.farthest, 1.5 + 3 / len(genes) ** 0.5)
    if (far := distances > limit).any():
        raise InputError(
            f"In {cohort.name}, {far.sum()} of {len(far)} samples are far off the training scale "
            f"({some(cohort.samples.index[far])}): their typical gene lies "
            f"{distances[far].min():.1f} SDs or more from its training mean, and the limit is "
            f"{limit:.1f}. {'' if model.target == 'tissue' or far.all() else _NORMALS}{_REMEDY}"
        )
    # A batch of normal tissue is rightly shifted, for a model that tells it from tumour.
    if model.target != "tissue" and (count := cohort.is_tumour.sum()) >= FEWEST_TO_SHOW_A_SHIFT:
        shift = np.median(np.abs(deviations[cohort.is_tumour].mean(axis=0)))
        if shift > 0.75 + 2 / count**0.5:
            raise InputError(
                f"{cohort.name} is off the training scale as a whole: its typical gene's mean lies "
                f"{shift:.1f} SDs from the training mean. {_REMEDY}"
            )
