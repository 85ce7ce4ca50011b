"""The numbers behind the leaderboard's pictures."""

from itertools import combinations

import numpy as np
import pandas as pd

from crcsig.evaluation.leaderboard import Board
from crcsig.evaluation.risks import gives_risk, risk_by
from crcsig.exhibits.captions import PARTLY_POOLED
from crcsig.figures.forest import with_interval
from crcsig.stats.kaplan_meier import product_limit
from crcsig.stats.survival import Survival

GROUPS = 4
_HEADS = {
    "c_index": "Harrell's C",
    "c_index_gain": "gain in C",
    "uno_c": "Uno's C",
    "integrated_brier": "integrated Brier",
    "adjusted_hazard_ratio": "adjusted HR",
    "signature_genes": "genes",
    "random_percentile": "percentile",
}


def ranking(rows: pd.DataFrame, horizons: list[float]) -> pd.DataFrame:
    """One cohort's models, best first. Those that cannot be compared come last, with no rank."""
    rows = rows[rows["model"] != "random"]
    lead = rows[rows["metric"] == "c_index"].set_index("label")
    ranked = ~lead["apparent"] & ~lead["mark"].str.contains(PARTLY_POOLED)
    table = pd.DataFrame(
        {
            "rank": lead["value"].where(ranked).rank(ascending=False, method="min"),
            "model": lead.index.astype(str)
            + lead["mark"]
            + np.where(lead["apparent"], " (apparent)", ""),
        }
    )
    heads = _HEADS | {f"auc_{years:g}y": f"AUC, {years:g} y" for years in horizons}
    for metric, head in heads.items():
        if len(part := rows[rows["metric"] == metric].set_index("label")):
            table[head] = pd.Series([_cell(metric, r) for r in part.itertuples()], part.index)
    return table.sort_values("rank", kind="stable").astype({"rank": "Int64"})


def _cell(metric: str, row: tuple) -> str:
    value, low, high = (getattr(row, name) for name in ("value", "low", "high"))
    if metric in ("random_percentile", "signature_genes"):
        return f"{round(value, 1):g}"
    if metric == "c_index_gain" and np.isfinite(low):
        return f"{value:.3f} ({low:.3f} to {high:.3f})".replace("-", "\u2212")
    if metric in ("c_index", "adjusted_hazard_ratio") or np.isnan(value):
        return with_interval(value, low, high)
    return f"{value:.3f}"


def stability(genes: pd.DataFrame, folds: int) -> pd.DataFrame:
    """`genes` has a row for each gene that each training fold of each analysis chose."""
    rows = []
    for name, chosen in genes.groupby("analysis", sort=False):
        sets = [set(part) for _, part in chosen.groupby(["repeat", "fold"])["gene"]]
        sets += [set() for _ in range(folds - len(sets))]
        overlaps = [len(a & b) / len(a | b) for a, b in combinations(sets, 2) if a | b]
        counts = chosen["gene"].value_counts().sort_index()
        usual = counts[2 * counts >= folds].sort_values(ascending=False, kind="stable")
        rows.append(
            {
                "analysis": name,
                "median genes": np.median([len(each) for each in sets]),
                "empty folds": sum(not each for each in sets),
                "ever chosen": len(counts),
                "in half or more": len(usual),
                "mean Jaccard index": np.mean(overlaps),
                "most often": ", ".join(f"{g} ({n})" for g, n in usual.head(5).items()),
            }
        )
    return pd.DataFrame(rows)


def calibration_groups(board: Board, years: float) -> pd.DataFrame:
    """Predicted and observed risk in each quarter of each model's unseen patients."""
    rows = board.predictions.query("design != 'apparent' and repeat <= 1")
    found = []
    for (cohort, model, variant), part in rows.groupby(["cohort", "model", "variant"], sort=False):
        if not gives_risk(part):
            continue
        folds = (fold for _, fold in part.groupby("fold"))
        part = pd.concat(f.assign(risk=risk_by(f, np.array([years]))[:, 0]) for f in folds)
        quarter = (part["risk"].rank() * GROUPS / (len(part) + 1)).astype(int)
        about = {
            "cohort": cohort,
            "kind": "with covariates" if "clinical" in model else "genes alone",
            "model": (variant.partition("+")[0] or model) + ", published" * (model == "published"),
        }
        found += [
            about | {"n": len(group), "predicted": group["risk"].mean()} | _observed(group, years)
            for _, group in part.groupby(quarter)
            if group["time"].max() >= years or group["event"].iat[group["time"].argmax()]
        ]
    order = list(board.cohorts)
    return pd.DataFrame(sorted(found, key=lambda row: order.index(str(row["cohort"]))))


def _observed(group: pd.DataFrame, years: float) -> dict[str, float]:
    risk = 1 - product_limit(Survival.of(group)).loc[:years].iloc[-1]
    return {"observed": risk["share"], "low": risk["high"], "high": risk["low"]}
