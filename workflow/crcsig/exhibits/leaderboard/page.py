"""The leaderboard's sheet."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median_low

import pandas as pd

from crcsig.cohort.deaths import deaths_before_event
from crcsig.evaluation.leaderboard import Board
from crcsig.exhibits.captions import folds_text, footnotes
from crcsig.exhibits.leaderboard.layout import POOLED, covariate_names, laid_out
from crcsig.exhibits.leaderboard.tables import calibration_groups, ranking, stability
from crcsig.exhibits.sheet import Sheet
from crcsig.figures.board import board_forest, board_heatmap, calibration
from crcsig.model.model import USE

_DRAWN = ["label", "column", "entry", "mark", "apparent", "pooled", "value", "low", "high"]


def present(board: Board, folder: Path) -> None:
    sheet = Sheet(folder, board.settings["standings"])
    sheet.note(USE)
    for row in board.absent.itertuples():
        sheet.note(f"{row.analysis} has no result in {row.cohort}. {row.reason}")
    if len(board.evaluation):
        rows = laid_out(board)
        _discrimination(board, rows, sheet)
        _added_value(board, rows, sheet)
        _random_genes(board, rows, sheet)
        _calibration(board, sheet)
        _rankings(board, rows, sheet)
    sheet.section = "model"
    _stability(board, sheet)
    sheet.section = "cohorts"
    _cohorts(board, sheet)
    sheet.write_index()


def _metric(rows: pd.DataFrame, metric: str) -> pd.DataFrame:
    return rows.loc[(rows["metric"] == metric) & (rows["model"] != "random"), _DRAWN]


def _data(board: Board, external: Sequence[str] | None = None) -> list[str]:
    """The cohorts, and any side input that is less real than they may be."""
    settings = board.settings
    side = [name for name, kind in settings["standings"].items() if kind == "stand_in"]
    shown = settings["validate"] if external is None else external
    side = [name for name in side if name not in settings["validate"]]
    return list(dict.fromkeys([*settings["train"], *shown, *side]))


def _discrimination(board: Board, rows: pd.DataFrame, sheet: Sheet) -> None:
    table, settings = _metric(rows, "c_index"), board.settings["evaluation"]
    caption = (
        "Harrell's C, with its 95% interval; 0.5 is chance. In each column every model is judged "
        f"on the same patients. Held out: {folds_text(settings)}, with the whole method inside "
        "each training part."
    )
    if board.settings["validate"]:
        caption += f" External: trained on {next(iter(board.cohorts))}, then frozen."
    if table["apparent"].any():
        caption += " Grey: that cohort chose the genes, so the value is optimistic and unranked."
    title = "Which model ranks new patients best"
    caption += footnotes(table["mark"])
    sheet.figure("heat_map", title, caption, table, board_heatmap, _data(board))
    caption = "The same values, without the apparent ones."
    if (table["column"] == POOLED).any():
        caption += (
            " Pooled: the random-effects mean of the external cohorts in which a model has a "
            "result, each patient counted once. Its interval is wide where a few cohorts disagree, "
            "and may run off the panel."
        )
    draw = partial(board_forest, xlabel="Harrell's C", null=0.5)
    if len(unseen := table[~table["apparent"]]):
        sheet.figure("forest", "How sure each value is", caption, unseen, draw, _data(board))
    if moved := board.settings["refitted"]:
        sheet.note(
            f"{', '.join(moved)}: fitted again, for {board.settings['endpoint']} in "
            f"{next(iter(board.cohorts))}. Each method trains on its own eligible patients, but is "
            "judged here on all of them, so its own page may differ."
        )


def _added_value(board: Board, rows: pd.DataFrame, sheet: Sheet) -> None:
    clinical, gains = covariate_names(board), _metric(rows, "c_index_gain")
    if gains["value"].notna().any():
        caption = (
            f"Each model's C less that of {clinical} alone, with a 95% interval from the same "
            "resamples of the patients. A method with no joint model of its own weights its score "
            "on the patients that fitted it, as papers do, which overweights an overfitted score."
        )
        draw = partial(board_forest, xlabel=f"Gain in C over {clinical}", null=0)
        sheet.figure("gain", f"Gain over {clinical}", caption, gains, draw, _data(board))
    if (ratios := _metric(rows, "adjusted_hazard_ratio"))["value"].notna().any():
        caption = (
            f"The hazard ratio for one SD of the gene score, in a Cox model with {clinical} among "
            "patients that the score never saw. No weight from training enters it."
        )
        draw = partial(board_forest, xlabel="Adjusted hazard ratio", null=1, log=True)
        title = f"What the genes tell beyond {clinical}"
        sheet.figure("adjusted_hazard_ratio", title, caption, ratios, draw, _data(board))


def _random_genes(board: Board, rows: pd.DataFrame, sheet: Sheet) -> None:
    if (null := rows.loc[rows["model"] == "random", _DRAWN]).empty:
        return
    table = null.rename(columns={"value": "median"})
    for metric, name in (("c_index_as_random", "value"), ("random_percentile", "percentile")):
        own = _metric(rows, metric)[["label", "column", "value"]]
        table = table.merge(own.rename(columns={"value": name}))
    caption = (
        f"Grey: the central 95% of {board.settings['evaluation']['random_sets']:,} random gene "
        "sets of the same size and similar expression. Dot: the signature's genes, with their "
        "percentile on the right. All are weighted by one rule in the training patients, so a dot "
        "can differ from the model's own C. A genome-wide model enters its heaviest genes."
    )
    draw = partial(board_forest, xlabel="Harrell's C", null=0.5)
    sheet.figure("random_genes", "Against random genes", caption, table, draw, _data(board))


def _calibration(board: Board, sheet: Sheet) -> None:
    years = median_low(board.settings["evaluation"]["horizons"])
    if (table := calibration_groups(board, years)).empty:
        return
    caption = (
        f"The risk of {board.settings['endpoint']} events by {years:g} years in each quarter of "
        "the patients, with 95% intervals, for the models that give probabilities. Held-out "
        "patients are from the first repeat. A cohort with another endpoint is left out."
    )
    draw = partial(calibration, years=years)
    sheet.figure("calibration", "Are the predicted risks right", caption, table, draw, _data(board))


def _rankings(board: Board, rows: pd.DataFrame, sheet: Sheet) -> None:
    horizons = board.settings["evaluation"]["horizons"]
    for column, part in rows.groupby("column", observed=True):
        if not (part["metric"] == "c_index").any():
            continue
        widest = part.loc[part["n"].idxmax()]
        caption = f"{widest['cohort']}, n = {widest['n']:,}, {widest['events']:,} events."
        if column != POOLED:
            caption += (
                f" Uno's C and the Brier score (lower is better) run to {max(horizons):g} years. "
                "The percentile is among random sets of as many genes (for a genome-wide model, "
                "its heaviest). evaluation.tsv has every interval."
            )
        name = "ranking_pooled" if column == POOLED else f"ranking_in_{widest['cohort']}"
        title = ": ".join(str(column).split("; ")[:2])
        sheet.table(
            name,
            title,
            caption + footnotes(part["mark"]),
            ranking(part, horizons),
            _data(board, widest["cohort"].split("+")),
        )


def _stability(board: Board, sheet: Sheet) -> None:
    if board.genes.empty:
        return
    folds = board.settings["evaluation"]["folds"] * board.settings["evaluation"]["repeats"]
    caption = (
        f"Over {folds} training folds of {next(iter(board.cohorts))}. The Jaccard index of two "
        "folds is the share of their genes that both chose."
    )
    table = stability(board.genes, folds)
    sheet.table(
        "gene_stability", "How stable each method's genes are", caption, table, _data(board, [])
    )


def _cohorts(board: Board, sheet: Sheet) -> None:
    training = next(iter(board.cohorts.values()))
    sentences = [deaths_before_event(board.cohorts[c], e) for c, e in board.endpoints.items()]
    for name, cohort in board.cohorts.items():
        wanted = [c for c in board.settings["covariates"] if cohort is training or training.has(c)]
        if lacking := [c for c in wanted if not cohort.has(c)]:
            sentences.append(f"{name} has no {' or '.join(lacking)}, so its models leave that out.")
        if (endpoint := board.endpoints[name]) != board.settings["endpoint"]:
            sentences.append(
                f"{name} is judged on {endpoint} by models trained for {board.settings['endpoint']}"
                ", and is pooled with the other external cohorts."
            )
    if board.shared.empty and len(board.cohorts) > 1:
        sentences.append("No patient was found in two cohorts.")
    for sentence in dict.fromkeys(sentences):
        sheet.note(sentence)
    if len(board.shared):
        caption = "Each counts once, in the other cohort."
        title = "Patients who are in two cohorts"
        sheet.table("shared_patients", title, caption, board.shared, list(board.cohorts))
