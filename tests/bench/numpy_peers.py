"""Python routes without a compiler: whole arrays at once, where a library has no such step."""

import numpy as np
from scipy.signal import fftconvolve
from scipy.special import expit, log_ndtr
from scipy.stats import iqr, norm, rankdata
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC

from crcsig.methods.recurrence.selection import knee, round_sizes


def rma(arrays, layout):
    """Probe sets of one size are polished together."""
    signal = np.array([_without_background(array[layout.cells].astype(float)) for array in arrays])
    quantiles, places = np.sort(signal).mean(axis=0), np.arange(1, signal.shape[1] + 1)
    logs = np.log2(np.interp(rankdata(signal, axis=1), places, quantiles))
    sizes = np.diff(layout.starts)
    expression = np.empty((len(sizes), len(logs)))
    for size in np.unique(sizes):
        sets = np.flatnonzero(sizes == size)
        expression[sets] = _polished(logs.T[layout.starts[sets, None] + np.arange(size)])
    return expression


def _without_background(x):
    mean = _mode(x[x < _mode(x)])
    sd = np.sqrt(2 * ((x[x < mean] - mean) ** 2).sum() / ((x < mean).sum() - 1))
    z = (x - mean - sd**2 / _mode(x[x > mean] - mean)) / sd
    return sd * (z + np.exp(norm.logpdf(z) - log_ndtr(z)))


def _mode(x, points=16384):
    width = 0.9 * min(x.std(ddof=1), iqr(x) / 1.34) * len(x) ** -0.2
    counts, edges = np.histogram(x, points, (x.min() - 3 * width, x.max() + 3 * width))
    reach = np.sqrt(5) * width / (edges[1] - edges[0])
    kernel = 1 - (np.arange(-int(reach), int(reach) + 1) / reach) ** 2
    peak = fftconvolve(counts, kernel, "same").argmax()
    return edges[peak : peak + 2].mean()


def _polished(residuals):
    """Sets by probes by arrays. A set stops once its residuals shrink by under 1%."""
    probes, arrays = np.zeros(residuals.shape[:2]), np.zeros(residuals.shape[::2])
    going, before = np.arange(len(residuals)), 0
    for _ in range(10):
        by_probe = np.median(residuals, axis=2)
        residuals = residuals - by_probe[:, :, None]
        by_array = np.median(residuals, axis=1)
        residuals -= by_array[:, None]
        probes[going] += by_probe
        arrays[going] += by_array
        now = np.abs(residuals).sum(axis=(1, 2))
        more = (now > 0) & (np.abs(1 - before / np.maximum(now, 1e-300)) >= 0.01)
        going, residuals, before = going[more], residuals[more], now[more]
    return arrays + np.median(probes, axis=1)[:, None]


def sam(x, y, shuffled, delta):
    """The called genes. One matrix product gives every permutation's means."""
    x, n, weight = x - x.mean(axis=1, keepdims=True, dtype=float), len(y), 1 / y.var() / len(y)
    difference = weight * (np.vstack([y, shuffled]) @ x.T)
    error = np.sqrt(((x**2).sum(axis=1) * weight - difference**2) / (n - 2))
    bands = np.searchsorted(np.quantile(error[0], np.linspace(0.01, 1, 100)), error[0])
    offered = np.quantile(error[0], np.linspace(0, 1, 21))
    tried = difference[0] / (error[0] + np.r_[0, offered[1:]][:, None])
    parts = (tried[:, bands == band] for band in np.unique(bands))
    spreads = [np.median(np.abs(d - np.median(d, axis=1)[:, None]), axis=1) for d in parts]
    d = difference / (
        error + offered[(np.std(spreads, axis=0) / np.mean(spreads, axis=0)).argmin()]
    )
    ordered = np.sort(d)
    seen, expected = ordered[0], ordered[1:].mean(axis=0)
    up = seen[(seen - expected > delta) & (expected > 0)].min(initial=np.inf)
    down = seen[(expected - seen > delta) & (expected < 0)].max(initial=-np.inf)
    return np.flatnonzero((d[0] >= up) | (d[0] <= down))


def logistic(by_gene, y, sets, block=250):
    """Each set's slopes, and its errors. Newton's steps take a block of sets at once."""
    by_gene, slopes, errors = by_gene - by_gene.mean(axis=1, keepdims=True), [], []
    for first in range(0, len(sets), block):
        x = np.insert(by_gene[sets[first : first + block]], 0, 1, axis=1)
        coef, going = np.zeros((*x.shape[:2], 1), x.dtype), np.arange(len(x))
        coef[:, 0] = np.log(y.mean() / (1 - y.mean()))
        for _ in range(25):
            own = x[going]
            p = expit(coef[going].mT @ own)
            curvature = (own * (p * (1 - p))) @ own.mT + 1e-9 * np.eye(x.shape[1])
            step = np.linalg.solve(curvature, own @ (y - p).astype(x.dtype).mT)
            coef[going] += step / np.maximum(np.abs(step).max(axis=1, keepdims=True) / 2, 1)
            if not len(going := going[np.abs(step).max(axis=(1, 2)) > 1e-3]):
                break
        slopes.append(coef[:, 1:, 0])
        errors.append(((coef.mT @ x > 0) != y).sum(axis=(1, 2)))
    return np.concatenate(slopes), np.concatenate(errors)


def fuzzy_screen(x, outcome):
    """Each gene's upper cluster, and its log-rank P. A gene rests once its centres do."""
    centres, going = x.mean(axis=0) + np.outer([-1, 1], sd := x.std(axis=0)), np.arange(x.shape[1])
    while len(going):
        own = x[:, going]
        to_lower, to_upper = (own - centres[:, None, going]) ** 2
        membership = to_lower / (to_lower + to_upper)
        weights = np.array([1 - membership, membership]) ** 2
        before = centres[:, going]
        centres[:, going] = (weights * own).sum(axis=1) / weights.sum(axis=1)
        going = going[np.abs(centres[:, going] - before).max(axis=0) > 1e-4 * sd[going]]
    upper = x > centres.mean(axis=0)
    times, deaths = np.unique(outcome.time[outcome.event], return_counts=True)
    at_risk = (outcome.time >= times[:, None]).astype(float)
    n = at_risk.sum(axis=1)
    share = at_risk @ upper / n[:, None]
    variance = deaths * (n - deaths) / np.maximum(n - 1, 1) @ (share * (1 - share))
    with np.errstate(invalid="ignore", divide="ignore"):
        z = (upper[outcome.event].sum(axis=0) - deaths @ share) / np.sqrt(variance)
    return upper, 2 * norm.sf(np.abs(z))


def screened(x, y, rng):
    """The genes that SAM and the logistic slopes leave."""
    genes = sam(x, y, rng.permuted([y] * 100, axis=1), 0.6)
    sizes = np.abs(logistic(x, y, genes[:, None])[0][:, 0])
    return genes[sizes >= knee(sizes)]


def eliminated(x, y, trees, later_trees):
    """The rows that the forests keep. Gini importance, which costs nothing, ranks them."""

    def forest(rows, count):
        return RandomForestClassifier(count, oob_score=True, random_state=1).fit(x[rows].T, y)

    first = forest(slice(None), trees)
    ranking, sizes = np.argsort(-first.feature_importances_), round_sizes(len(x), 0.2)
    later = [forest(ranking[:size], later_trees) for size in sizes[1:]]
    errors = 1 - np.array([each.oob_score_ for each in (first, *later)])
    allowed = errors.min() + np.sqrt(errors.min() * (1 - errors.min()) / len(y))
    kept = ranking[: np.array(sizes)[errors <= allowed].min()]
    SVC(kernel="poly", gamma="auto").fit(x[kept].T, y)
    return kept
