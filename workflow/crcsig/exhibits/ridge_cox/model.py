"""How the model for all training patients arose."""

import pandas as pd
from matplotlib.figure import Figure

from crcsig.exhibits.captions import training_basis
from crcsig.exhibits.context import Context
from crcsig.exhibits.sheet import Sheet
from crcsig.figures.style import VERMILION, panels


def describe(context: Context, sheet: Sheet) -> None:
    tables, data, basis = context.fit.tables, context.training.recipe.train, training_basis(context)
    caption = f"Log hazard ratios for one unit of log2 expression, and for one SD. {basis}"
    sheet.table(
        "leading_genes", "The genes that weigh most", caption, tables["leading_genes"], data
    )
    caption = (
        "The partial log-likelihood of patients left out in inner folds, above that at the largest "
        f"penalty. The penalty halves until this has fallen twice. {basis}"
    )
    title = "The choice of penalty"
    sheet.figure("penalties", title, caption, tables["penalties"], _penalty_curve, data)


def _penalty_curve(table: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(width=5)
    axes.plot(table["penalty"], table["loglik"] - table["loglik"].iat[0], "o-", markersize=4)
    chosen = table.loc[table["chosen"], "penalty"].iat[0]
    axes.axvline(chosen, color=VERMILION, linestyle="--", label="chosen")
    axes.set(xscale="log", xlabel="Penalty", ylabel="Gain in log-likelihood")
    axes.legend()
    return figure
