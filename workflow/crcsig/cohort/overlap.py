"""Patients whom two cohorts share. No outcome is used."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from crcsig.cohort.cohort import Cohort
from crcsig.cohort.ids import barcode
from crcsig.cohort.pool import moments
from crcsig.stats.components import Components

COLUMNS = ["cohort", "sample", "other_cohort", "other_sample", "evidence", "correlation"]
BY_ID, BY_CATALOGUE, BY_EXPRESSION = "same id", "known overlap", "likely, from expression"

FEWEST_GENES, MOST_GENES = 100, 1000
FEWEST_TUMOURS = 8  # to standardise a cohort by
FLATTENED = 50  # leading components, which make tumours of one subtype look alike
ALIKE, ALIKE_IN_SDS = 0.4, 6.0
UNRELATED = 0.1


def same_patients(cohort: Cohort, other: Cohort) -> pd.DataFrame:
    """A row for each sample of `cohort` whose patient is also in `other`, with the evidence."""
    likeness = _likeness(cohort.tumours(), other.tumours())
    found = {
        BY_ID: _by_id(cohort, other, likeness),
        BY_CATALOGUE: _named(cohort, other) + [(a, b) for b, a in _named(other, cohort)],
        BY_EXPRESSION: [] if likeness is None else _by_expression(cohort, other, likeness),
    }
    patient, by_patient = cohort.samples["patient"], {}
    for evidence, pairs in reversed(found.items()):
        for a, b in pairs:
            by_patient[patient[a]] = [other.name, b, evidence, _between(likeness, a, b)]
    rows = [[cohort.name, s, *by_patient[p]] for s, p in patient.items() if p in by_patient]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"correlation": float})


def already_in(cohort: Cohort, others: Sequence[Cohort]) -> pd.DataFrame:
    """`same_patients` with any of the others, each sample once."""
    tables = [table for other in others if len(table := same_patients(cohort, other))]
    return pd.concat(tables).drop_duplicates("sample") if tables else pd.DataFrame(columns=COLUMNS)


def described(shared: pd.DataFrame) -> pd.Series:
    """By sample, who it is elsewhere, and why."""
    where = shared["other_cohort"] + ":" + shared["other_sample"] + " (" + shared["evidence"] + ")"
    return where.set_axis(shared["sample"])


def counted_once(cohorts: Sequence[Cohort]) -> tuple[list[Cohort], pd.DataFrame]:
    """Each cohort without the patients of those before it, and the samples that this leaves out."""
    tables = [already_in(cohort, cohorts[:index]) for index, cohort in enumerate(cohorts)]
    kept = []
    for cohort, shared in zip(cohorts, tables, strict=True):
        kept.append(replace(cohort, samples=cohort.samples.drop(shared["sample"])))
    return kept, pd.concat([table for table in tables if len(table)] or tables[:1])


def _is_public(sample: str) -> bool:
    return bool(barcode(sample) or re.fullmatch(r"GSM\d+", sample))


def _between(likeness: pd.DataFrame | None, a: str, b: str) -> float:
    known = likeness is not None and a in likeness.index and b in likeness.columns
    return float(likeness.at[a, b]) if likeness is not None and known else np.nan


def _by_id(cohort: Cohort, other: Cohort, likeness: pd.DataFrame | None) -> list[tuple[str, str]]:
    """Two hospitals may both count from P001, so a local id yields to unrelated expression."""
    theirs = other.samples["patient"].iloc[np.argsort(other.is_tumour, kind="stable")]
    by_patient = dict(zip(theirs, theirs.index, strict=True))
    pairs = [
        (sample, sample if sample in theirs.index else by_patient[patient])
        for sample, patient in cohort.samples["patient"].items()
        if sample in theirs.index or patient in by_patient
    ]
    public = [(a, b) for a, b in pairs if _is_public(a) and _is_public(b)]
    local = pd.Series([_between(likeness, *pair) for pair in set(pairs) - set(public)], dtype=float)
    return public if local.count() >= 3 and local.median() < UNRELATED else pairs


def _named(cohort: Cohort, other: Cohort) -> list[tuple[str, str]]:
    """The column `same_as` holds `COHORT:SAMPLE`. A pooled cohort answers to each of its names."""
    if not cohort.has("same_as"):
        return []
    names = other.name.split("+")
    cells = {a: str(cell).partition(":") for a, cell in cohort.samples["same_as"].dropna().items()}
    meant = [(a, b) for a, (name, _, b) in cells.items() if name in names or _is_public(b)]
    return [(a, b) for a, b in meant if b in other.samples.index]


def _by_expression(cohort: Cohort, other: Cohort, likeness: pd.DataFrame) -> list[tuple[str, str]]:
    """Each is the other's best match, far beyond the rest, and their sex and age do not differ."""
    r = likeness.to_numpy()
    rows, best = np.arange(len(r)), r.argmax(axis=1)
    spread = 1.4826 * np.median(np.abs(r), overwrite_input=True)
    alike = (r.argmax(axis=0)[best] == rows) & (r[rows, best] > max(ALIKE, ALIKE_IN_SDS * spread))
    a, b = likeness.index[alike], likeness.columns[best[alike]]
    differs = np.zeros(len(a), bool)
    for name, slack in (("sex", 0), ("age", 2)):
        if cohort.has(name) and other.has(name):
            gap = cohort.samples.loc[a, name].to_numpy() - other.samples.loc[b, name].to_numpy()
            differs |= np.abs(gap) > slack
    return list(zip(a[~differs], b[~differs], strict=True))


def _likeness(first: Cohort, second: Cohort) -> pd.DataFrame | None:
    """Correlations between the cohorts' tumours in what is peculiar to each tumour."""
    genes = first.symbols.intersection(second.symbols)
    if len(genes) < FEWEST_GENES or min(len(first), len(second)) < FEWEST_TUMOURS:
        return None
    spreads = [moments(cohort.values("log2", genes))[1] for cohort in (first, second)]
    standing = np.minimum(*(spread.rank(pct=True).where(spread > 0) for spread in spreads))
    if len(genes := standing.dropna().nlargest(MOST_GENES).index) < FEWEST_GENES:
        return None
    ranks = [cohort.values("log2", genes).rank(pct=True).to_numpy() for cohort in (first, second)]
    x = np.vstack([each - each.mean(axis=0) for each in ranks])
    x = Components(x, 1 + min(FLATTENED, min(x.shape) // 4)).scores
    x /= np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-12)
    x = x.astype(np.float32)
    r = x[: len(first)] @ x[len(first) :].T
    return pd.DataFrame(r, first.samples.index, second.samples.index, copy=False)
