"""Builds one analysis's sheet from the workflow's files."""

from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd

from crcsig.evaluation.baselines import Baselines
from crcsig.evaluation.fit_store import load_fit
from crcsig.evaluation.predictions import read_predictions
from crcsig.exhibits.captions import training_basis
from crcsig.exhibits.context import Context
from crcsig.exhibits.new_patients import new_patients
from crcsig.exhibits.overview import overview
from crcsig.exhibits.population import population
from crcsig.exhibits.sheet import Sheet
from crcsig.methods.open import open_training
from crcsig.tsv import read_tsv


def open_context(files: Mapping[str, Any], params: Mapping[str, Any], threads: int) -> Context:
    genes = [read_tsv(path) for path in files["fold_genes"]]
    return Context(
        training=open_training(files, params["recipe"], threads),
        fit=load_fit(files["model"]),
        baselines=Baselines.of(params["baselines"]),
        predictions=read_predictions(files["predictions"]),
        evaluation=read_tsv(files["evaluation"]).fillna({"variant": ""}),
        fold_genes=pd.concat([g for g in genes if len(g)] or [pd.DataFrame()]),
        files=dict(files.items()),
        paper=params["paper"],
        evaluation_settings=params["evaluation"],
    )


def present(context: Context, folder: Path, standings: Mapping[str, Any]) -> None:
    sheet = Sheet(folder, standings)
    package = f"crcsig.exhibits.{context.training.recipe.method}"
    own = import_module(package) if find_spec(package) else None
    new_patients(context, sheet, getattr(own, "LABELS", {}))
    sheet.section = "cohorts"
    population(context, sheet)
    overview(context, sheet)
    sheet.section = "model"
    for note in context.fit.model.training.notes:
        sheet.note(note)
    if own:
        own.describe(context, sheet)
        if context.paper is not None:
            sheet.section = "paper"
            own.reproduce(context, sheet)
    else:
        for name, table in context.fit.tables.items():
            title = name.replace("_", " ").capitalize()
            sheet.table(name, title, training_basis(context), table, context.training.recipe.train)
    sheet.close()
