"""The words that captions and clinical tables share."""

from collections.abc import Iterable, Mapping
from typing import Any

from crcsig.exhibits.context import Context
from crcsig.methods.base import Training

SEXES = {0: "female", 1: "male"}
STAGES = {1: "I", 2: "II", 3: "III", 4: "IV"}
DESIGNS = {"held_out": "Held out", "external": "External", "apparent": "Apparent (optimistic)"}
MARKS = {"refitted": "*", "shared_genes": "\u2020"}  # by variant
PARTLY_POOLED = "\u2021"
_FOOTNOTES = {
    MARKS["refitted"]: "the published genes, with weights refitted in training",
    MARKS["shared_genes"]: "refitted in training without the genes that the cohort lacks",
    PARTLY_POOLED: "pooled over only some of the cohorts, and not ranked",
}


def basis(cohort: str, n: int, events: int, design: str, counted: str = "events") -> str:
    """The sentence that ends a caption."""
    return f"{cohort}, n = {n:,}, {events:,} {counted}; design: {design.replace('_', ' ')}."


def training_basis(context: Context, design: str = "apparent") -> str:
    summary = context.fit.model.training
    cohorts = " + ".join(context.training.recipe.train)
    return basis(cohorts, summary.samples, summary.events, design, counted(context))


def paper_basis(training: Training, part: str = "all") -> str:
    """For one of the sets of patients in a paper's protocol."""
    return basis(f"{training.cohort.name} ({part})", *training.counts(), "paper")


def counted(context: Context) -> str:
    return "tumours" if context.fit.model.target == "tissue" else "events"


def folds_text(evaluation: Mapping[str, Any]) -> str:
    repeats = evaluation["repeats"]
    return f"{repeats} repeats of " * (repeats > 1) + f"{evaluation['folds']} folds"


def footnotes(marks: Iterable[str]) -> str:
    used = "".join(marks)
    return "".join(f" {mark} {text}." for mark, text in _FOOTNOTES.items() if mark in used)
