"""Writes the run's tables and its report."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from crcsig.config.schema import read_yaml
from crcsig.evaluation import claims
from crcsig.paths import RESOURCES
from crcsig.report.cohorts import cohort_flow
from crcsig.report.collect import Run, all_claims, all_evaluation, provenance, versions
from crcsig.report.exhibits import read_sheet
from crcsig.report.numbers import cell, cells, rounded
from crcsig.report.summary import methods_paragraph, on_new_patients, reading
from crcsig.standing import weakest
from crcsig.tsv import write_tsv


def build_results(run: Run) -> None:
    """Everything that a finished run leaves at the top of its results folder."""
    results = Path(run["results"])
    write_tsv(all_claims(run)[claims.COLUMNS], results / "claims.tsv")
    write_tsv(all_evaluation(run), results / "evaluation.tsv")
    (results / "provenance.json").write_text(json.dumps(provenance(run), indent=1))
    build_report(run, results / "report")


def build_report(run: Run, report: Path, problems: Sequence[str] = ()) -> None:
    """A folder that holds all it shows, so that it opens offline and anywhere."""
    shutil.rmtree(report, ignore_errors=True)
    ledger, evaluation, software = all_claims(run), all_evaluation(run), versions()
    write_tsv(ledger[claims.COLUMNS], report / "claims.tsv")
    write_tsv(evaluation, report / "evaluation.tsv")
    pages = [_analysis_page(each, run, ledger, evaluation, software) for each in run["analyses"]]
    board = _leaderboard_page(Path(run["leaderboard"])) if run["leaderboard"] else None
    templates = Environment(
        loader=PackageLoader("crcsig.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"cell": cell, "cells": cells, "rounded": rounded}
    templates.tests["absent"] = pd.isna
    templates.globals |= {
        "simulated": any(entry["standing"] == "simulated" for entry in run["inputs"]),
        "pages": pages,
        "board": board,
        "version": software["crcsig"],
    }

    def write(template: str, file: str, **content: Any) -> None:
        target = report / file
        target.parent.mkdir(parents=True, exist_ok=True)
        text = templates.get_template(template).render(root="../" * file.count("/"), **content)
        target.write_text(text, encoding="utf-8")

    for page in filter(None, [*pages, board]):
        write(page["template"], f"{page['home']}/index.html", page=page)
        for kind in ("figures", "tables"):
            shutil.copytree(
                Path(page["folder"]) / kind,
                report / page["home"] / kind,
                ignore=shutil.ignore_patterns(".*", "*.txt"),
            )
        for name in page["cohorts"]:
            exclusions = Path(run["results"]) / "cohorts" / name / "exclusions.tsv"
            shutil.copyfile(exclusions, report / page["home"] / f"{name}.exclusions.tsv")
    write("index.html", "index.html", ledger=ledger, inputs=run["inputs"], problems=problems)


def _analysis_page(
    analysis: Run, run: Run, ledger: pd.DataFrame, evaluation: pd.DataFrame, software: Run
) -> dict[str, Any]:
    name = analysis["name"]
    about = {"title": analysis["method"], "steps": "its own procedure", "headline": [], "paper": ""}
    about |= read_yaml(RESOURCES / "methods.yaml").get(analysis["method"], {})
    own = ledger[ledger["analysis"] == name]
    uses = dict.fromkeys(analysis["train"], analysis["endpoint"]) | analysis["validate"]
    cohorts = {c: cohort_flow(Path(run["results"]) / "cohorts" / c, e) for c, e in uses.items()}
    sheet = read_sheet(Path(analysis["folder"]))
    lines = on_new_patients(evaluation, name)
    return {
        **analysis,
        "template": "analysis.html",
        "home": f"analyses/{name}",
        "title": about["title"] if name == analysis["method"] else name,
        "about": about,
        "sheet": sheet,
        "ledger": own,
        "headline": own[own["claim"].isin(about["headline"])].to_dict("records"),
        "verdicts": own["verdict"].value_counts().to_dict(),
        "lines": [line | {"reading": reading(line, evaluation)} for line in lines],
        "baselines": [b for b in ("clinical", "random") if any(line[b] for line in lines)],
        "cohorts": cohorts,
        "standing": weakest(exhibit["standing"] for exhibit in sheet["exhibits"]),
        "paragraph": methods_paragraph(analysis, about["steps"], lines, run, software),
    }


def _leaderboard_page(folder: Path) -> dict[str, Any]:
    return {
        "template": "leaderboard.html",
        "home": "leaderboard",
        "title": "Leaderboard",
        "folder": folder,
        "sheet": read_sheet(folder),
        "cohorts": {},
    }
