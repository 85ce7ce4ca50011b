"""Where each row of the leaderboard's evaluation stands, and what it is called."""

import numpy as np
import pandas as pd

from crcsig.evaluation.leaderboard import MODELS, Board
from crcsig.exhibits.captions import MARKS, PARTLY_POOLED

POOLED = "Pooled; external cohorts"


def covariate_names(board: Board) -> str:
    training = next(iter(board.cohorts.values()))
    return " + ".join(filter(training.has, board.settings["covariates"]))


def laid_out(board: Board) -> pd.DataFrame:
    """The evaluation with `entry`, `label`, `column`, `mark` and `apparent`, in display order.

    A row of the null takes the label of the model whose null it is.
    """
    rows, clinical = board.evaluation.copy(), covariate_names(board)
    parts = rows["variant"].str.split("+")
    rows["entry"] = parts.str[0]
    of_null = np.where(parts.map(lambda words: "published" in words[1:]), "published", "fitted")
    model = rows["model"].mask(rows["model"] == "random", of_null)
    endings = dict(zip(MODELS, ("", ", published", f" + {clinical}"), strict=True))
    labels = [entry + end for entry in board.settings["entries"] for end in endings.values()]
    alone = f"{clinical} alone"
    label = (rows["entry"] + model.map(endings)).fillna(alone)
    rows["label"] = pd.Categorical(label, [alone, *labels])
    titles = {}
    for index, (name, endpoint) in enumerate(board.endpoints.items()):
        if len(own := rows[rows["cohort"] == name]):
            counts = f"n = {own['n'].max():,}, {own['events'].max():,} events"
            titles[name] = f"{'External' if index else 'Held out'}; {name}, {endpoint}; {counts}"
    column = rows["cohort"].map(titles).fillna(POOLED)
    rows["column"] = pd.Categorical(column, [*titles.values(), POOLED])
    rows["mark"] = parts.map(lambda words: "".join(MARKS.get(word, "") for word in words[1:]))
    is_partial = (column == POOLED) & (rows["cohort"] != "+".join(board.settings["validate"]))
    rows.loc[is_partial, "mark"] += PARTLY_POOLED
    rows["pooled"] = column == POOLED
    rows["apparent"] = rows["design"] == "apparent"
    return rows.sort_values(["column", "label"], kind="stable")
