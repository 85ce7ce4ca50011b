"""Ridge Cox against R's stored answer (ridge_cox.R), and the rest against Python libraries."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from crcsig.stats.calibration import brier_scores, integrated_brier
from crcsig.stats.components import Components
from crcsig.stats.ridge_cox import Likelihood, ridge_cox, ridge_regression
from crcsig.stats.survival import Survival

HERE = Path(__file__).parent


def test_ridge_on_components_matches_coxph_on_genes():
    cohort = json.loads((HERE / "survival_stats.json").read_text())["cohorts"]["wide"]
    r = json.loads((HERE / "ridge_cox.json").read_text())
    x, outcome = np.array(cohort["x"]), Survival(cohort["time"], cohort["event"])
    centred = x - x.mean(axis=0)
    components = Components(centred[:, 3:] / x[:, 3:].std(axis=0, ddof=1))
    design = np.hstack([centred[:, :2], components.scores])
    penalty = 40.0 * (np.arange(design.shape[1]) >= 2)
    everyone, offset = np.ones((len(x), 1), bool), 0.05 * x[:, 2]
    coef = ridge_cox(design, outcome, penalty, everyone, offset)
    assert_allclose([*coef[:2, 0], *components.gene_weights(coef[2:, 0])], r["coef"], atol=1e-5)
    loglik = Likelihood(outcome, everyone)(design @ coef + offset[:, None])[0]
    assert loglik[0] == pytest.approx(r["loglik"], abs=1e-3)


def test_a_fit_among_some_patients_is_the_fit_to_them_alone():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(90, 6))
    outcome = Survival(rng.exponential(np.exp(-x[:, 0])).round(1), rng.random(90) < 0.6)
    among, penalty = rng.random((90, 3)) < 0.7, np.full(6, 5.0)
    together = ridge_cox(x, outcome, penalty, among, np.zeros(90))
    for mask, coef in zip(among.T, together.T, strict=True):
        size = mask.sum()
        alone = ridge_cox(x[mask], outcome[mask], penalty, np.ones((size, 1), bool), np.zeros(size))
        assert_allclose(coef, alone[:, 0], atol=1e-3)


@pytest.mark.parametrize("genes", [15, 150])
def test_left_out_predictions_match_scikit_learn(genes):
    from sklearn.linear_model import RidgeCV

    rng = np.random.default_rng(genes)
    x = rng.normal(size=(60, genes))
    x -= x.mean(axis=0)
    target = x[:, :10].sum(axis=1) + rng.normal(size=60)
    components = Components(x)
    coef, left_out = ridge_regression(components, target)
    penalties = components.squares.mean() * 2.0 ** np.arange(-4, 9)
    peer = RidgeCV(penalties, store_cv_results=True).fit(x, target)
    assert_allclose(components.gene_weights(coef), peer.coef_, atol=1e-8)
    errors = peer.cv_results_[:, list(penalties).index(peer.alpha_)]
    assert_allclose((target - target.mean() - left_out) ** 2, errors, atol=1e-7)


def test_flattened_components_still_give_weights_for_genes():
    rng = np.random.default_rng(2)
    x = rng.normal(size=(40, 100)) + 3 * rng.normal(size=(40, 1))
    x -= x.mean(axis=0)
    components, coef = Components(x, flatten=10), rng.normal(size=39)
    assert np.ptp(components.squares[-10:]) == 0 < np.ptp(components.squares[-11:])
    assert_allclose(x @ components.gene_weights(coef), components.scores @ coef, atol=1e-9)


def test_brier_scores_match_scikit_survival_in_the_data_and_in_a_resample():
    from sksurv.metrics import brier_score, integrated_brier_score
    from sksurv.util import Surv

    rng = np.random.default_rng(3)
    rate = 0.3 * np.exp(rng.normal(size=150))
    death, end = rng.exponential(1 / rate), rng.uniform(0, 8, 150)
    outcome, times = Survival(np.minimum(death, end), death <= end), np.linspace(0.5, 5, 10)
    risk = 1 - np.exp(-np.outer(rate, times))
    drawn = np.vstack([np.ones(150), rng.multinomial(150, np.full(150, 1 / 150))])
    ours, means = (f(risk, outcome, times, drawn) for f in (brier_scores, integrated_brier))
    for counts, scores, mean in zip(drawn.astype(int), ours, means, strict=True):
        rows = np.repeat(np.arange(150), counts)
        y = Surv.from_arrays(outcome.event[rows], outcome.time[rows])
        assert_allclose(scores, brier_score(y, y, 1 - risk[rows], times)[1], rtol=1e-9)
        assert mean == pytest.approx(integrated_brier_score(y, y, 1 - risk[rows], times))
    assert np.isnan(integrated_brier(risk, outcome, 2 * times, drawn)).all()
