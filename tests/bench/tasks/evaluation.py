"""Ridge Cox and the random-gene null beside R and the fastest Python route."""

import numpy as np
import pandas as pd
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.metrics import concordance_index_censored
from sksurv.util import Surv

from crcsig.stats.components import Components
from crcsig.stats.discrimination import harrell_c_each
from crcsig.stats.folds import stratified_folds
from crcsig.stats.gene_sets import weigh_sets
from crcsig.stats.ridge_cox import tuned_ridge_cox
from crcsig.stats.survival import Survival
from tests.bench.harness import Row, run_r, timed


def _patients(count, genes):
    rng = np.random.default_rng(1)
    factors = rng.normal(size=(count, 20))
    x = factors @ rng.normal(0, 0.2, (20, genes)) + rng.normal(size=(count, genes))
    death, end = rng.exponential(12 * np.exp(-0.6 * factors[:, 0])), rng.uniform(0, 8, count)
    return (x - x.mean(axis=0)) / x.std(axis=0), Survival(np.minimum(death, end), death <= end)


def ridge_cox_cv():
    """The peers get our folds and our short list of penalties."""
    x, outcome = _patients(440, 12000)
    folds = stratified_folds(outcome.event, 5, np.random.default_rng(1))
    held_out, size = folds[:, None] == np.arange(5), "440 x 12,000, simulated"

    def ours():
        components = Components(x)
        tuned = tuned_ridge_cox(components, x[:, :0], outcome, held_out)
        return tuned, components.gene_weights(tuned.coef)

    (tuned, weights), seconds = timed(ours, 3)
    penalties = np.array([step.penalty for step in tuned.curve])
    r = run_r(
        """seconds <- timed(fit <- cv.glmnet(x, Surv(time, event), family = "cox", alpha = 0,
             foldid = folds + 1, lambda = penalties / nrow(x), standardize = FALSE))
           result <- list(seconds = seconds, coef = as.vector(coef(fit, s = chosen / nrow(x))))""",
        ["glmnet", "survival"],
        x=x,
        time=outcome.time,
        event=outcome.event,
        folds=folds,
        penalties=penalties,
        chosen=tuned.penalty,
    )

    def agreement(other):
        return f"weights correlate {np.corrcoef(weights, other)[0, 1]:.5f}"

    yield Row("ridge_cox_cv", size, "R cv.glmnet", r["seconds"], seconds, agreement(r["coef"]))

    def peer():
        components, y = Components(x), Surv.from_arrays(outcome.event, outcome.time)
        for penalty in penalties:
            for test in held_out.T:
                CoxPHSurvivalAnalysis(alpha=penalty).fit(components.scores[~test], y[~test])
        final = CoxPHSurvivalAnalysis(alpha=tuned.penalty).fit(components.scores, y)
        return components.gene_weights(final.coef_)

    other, peer_seconds = timed(peer)
    name = "Python CoxPHSurvivalAnalysis on principal components"
    yield Row("ridge_cox_cv", size, name, peer_seconds, seconds, agreement(other))


def random_gene_sets():
    """The peers are timed on the first sets, and scaled to all."""
    x, outcome = _patients(440, 2000)
    rng, train, some = np.random.default_rng(2), np.arange(440) < 350, 100
    sets = np.array([rng.choice(2000, 9, replace=False) for _ in range(1000)])
    size = "1,000 sets of 9 genes, 350 + 90 patients, simulated"

    def ours():
        weights = weigh_sets(pd.DataFrame(x[train]), outcome[train], sets)
        return harrell_c_each((x[~train][:, sets] * weights).sum(axis=2).T, outcome[~train])

    values, seconds = timed(ours, 3, warm_up=True)

    def row(peer, peer_seconds, found):
        gap = f"C within {np.abs(values[:some] - found).max():.1g}"
        return Row("random_gene_sets", size, peer, peer_seconds * len(sets) / some, seconds, gap)

    r = run_r(
        """y <- Surv(time, event); train <- train == 1
           seconds <- timed(values <- apply(sets + 1, 1, function(genes) {
             score <- drop(x[!train, genes] %*% coef(coxph(y[train] ~ x[train, genes])))
             concordance(y[!train] ~ score, reverse = TRUE)$concordance
           }))
           result <- list(seconds = seconds, values = values)""",
        ["survival"],
        x=x,
        time=outcome.time,
        event=outcome.event,
        train=train,
        sets=sets[:some],
    )
    yield row("R coxph, concordance", r["seconds"], r["values"])

    def peer(genes):
        y = Surv.from_arrays(outcome.event[train], outcome.time[train])
        score = CoxPHSurvivalAnalysis().fit(x[:, genes][train], y).predict(x[:, genes][~train])
        return concordance_index_censored(outcome.event[~train], outcome.time[~train], score)[0]

    found, peer_seconds = timed(lambda: [peer(genes) for genes in sets[:some]])
    yield row("Python CoxPHSurvivalAnalysis", peer_seconds, found)


TASKS = [ridge_cox_cv, random_gene_sets]
