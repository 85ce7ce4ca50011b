"""Three-gene logistic fits on the real TCGA-COAD."""

import multiprocessing
import os
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from crcsig.cohort.build import build_cohort
from crcsig.config.load import load_config
from crcsig.methods.max_logistic.draws import random_sets
from crcsig.methods.max_logistic.problem import Problem
from crcsig.methods.max_logistic.shrink import set_errors
from crcsig.methods.max_logistic.triples import all_triples, merged_triples, unpacked
from tests.bench import numpy_peers
from tests.bench.harness import Row, real_data, run_r, timed
from tests.workflow.run import REAL_CATALOGUE

GLM_LOOP = """
errors <- numeric(nrow(sets))
seconds <- timed(for (i in seq_len(nrow(sets))) {
  fit <- suppressWarnings(glm.fit(cbind(1, x[, sets[i, ] + 1]), y, family = binomial()))
  errors[i] <- sum((fit$fitted.values > 0.5) != y)
})
result <- list(seconds = seconds, errors = errors)
"""


@cache
def expressed():
    os.environ["CRCSIG_DATA"] = str(real_data())
    config = load_config(
        {"results": "unused", "catalogue": REAL_CATALOGUE, "run": ["max_logistic"]}
    )
    cohort = build_cohort("tcga_coad_aliquots", config.cohort("tcga_coad_aliquots"))
    genes = cohort.symbols[cohort.values("linear").mean() > 1]
    return cohort, cohort.values("log2", genes).astype(float)


def sklearn_loop(x, y, sets):
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8)
    with warnings.catch_warnings(action="ignore"):
        return np.array([(model.fit(x[:, s], y).predict(x[:, s]) != y).sum() for s in sets])


def statsmodels_loop(x, y, sets):
    from statsmodels.api import Logit

    def errors(genes):
        model = Logit(y.astype(float), np.column_stack([np.ones(len(y)), x[:, genes]]))
        return ((model.fit(disp=False, skip_hessian=True).predict() > 0.5) != y).sum()

    with warnings.catch_warnings(action="ignore"):
        return np.array([errors(genes) for genes in sets])


def against_peers(task, size, x, y, sets, errors, seconds, total):
    """The peers fit `sets` alone, and their time is scaled to `total` fits."""

    def row(peer, peer_seconds, theirs):
        same = np.mean(theirs == errors[: len(theirs)])
        agreement = f"same errors in {same:.2%} of {len(theirs):,} triples; peer's time scaled"
        return Row(task, size, peer, peer_seconds * total / len(theirs), seconds, agreement)

    for peer, loop in (("scikit-learn", sklearn_loop), ("statsmodels", statsmodels_loop)):
        loop(x, y, sets[:2])
        theirs, peer_seconds = timed(lambda loop=loop: loop(x, y, sets[:500]))
        name = "LogisticRegression" if loop is sklearn_loop else "Logit"
        yield row(f"Python {peer} {name}", peer_seconds, theirs)
    used, inverse = np.unique(sets, return_inverse=True)
    by_gene, inverse = np.ascontiguousarray(x[:, used].T), inverse.reshape(sets.shape)
    (_, theirs), peer_seconds = timed(lambda: numpy_peers.logistic(by_gene, y, inverse), repeats=2)
    yield row("Python NumPy", peer_seconds, theirs)
    r = run_r(GLM_LOOP, x=by_gene.T, y=y, sets=inverse)
    yield row("R glm.fit", r["seconds"], r["errors"])


def logistic_triples():
    """Random triples, as the Monte Carlo search fits them."""
    cohort, values = expressed()
    design = Problem.of([cohort], list(values)).design
    sets = random_sets(np.random.default_rng(1), values.shape[1], 3, 300_000)
    errors, seconds = timed(lambda: sum(set_errors(design, sets)), repeats=3)
    size = f"{len(sets):,} random triples of {values.shape[1]:,} genes x {len(cohort)}"
    x, y = values.to_numpy(), cohort.is_tumour
    yield from against_peers(
        "logistic_triples", size, x, y, sets[:3000], errors, seconds, len(sets)
    )


def most_variable(count):
    cohort, values = expressed()
    return Problem.of([cohort], list(values.var().nlargest(count).index)).strongest_first()


def exhaustive_triples():
    """Every triple of each tenth of the 1,991 most variable genes, from its first pair's fit."""
    (cohort, values), problem = expressed(), most_variable(1991)
    design = problem.with_genes(np.arange(0, 1991, 10)).design
    found, seconds = timed(lambda: all_triples(design, 1000), repeats=2)
    few = problem.with_genes(np.arange(0, 1991, 70))
    sets, errors = unpacked(all_triples(few.design, 10_000)["keys"])
    order = np.random.default_rng(1).permutation(len(sets))
    total, x = found["counts"].sum(), values[few.genes].to_numpy()
    size = f"all {total:,} triples of {len(design.x)} genes x {len(cohort)}"
    yield from against_peers(
        "exhaustive_triples", size, x, cohort.is_tumour, sets[order], errors[order], seconds, total
    )


def shard_and_memory(design, shard, shards):
    found = all_triples(design, 1000, shard, shards)
    # getrusage would give the parent's peak, which a new process inherits.
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return found, int(peak) / 1000


def triples_on_two_cores():
    """Two shards as two processes, by wall time, so the machine must be otherwise idle."""
    design = most_variable(400).design
    small = design.with_genes(np.arange(150))
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:

        def run(design, shards):
            began = time.perf_counter()
            parts = list(
                pool.map(shard_and_memory, [design] * shards, range(shards), [shards] * shards)
            )
            seconds = time.perf_counter() - began
            return (
                merged_triples([found for found, _ in parts], 1000),
                seconds,
                max(mb for _, mb in parts),
            )

        run(small, 2)
        (one, alone, _), (two, together, megabytes) = run(design, 1), run(design, 2)
    same = all(np.array_equal(one[key], two[key]) for key in one)
    size = f"all {one['counts'].sum():,} triples of 400 genes, wall time"
    agreement = f"{'identical' if same else 'DIFFERENT'} results; {megabytes:.0f} MB a shard"
    yield Row("triples_on_two_cores", size, "crcsig on one core", alone, together, agreement)


TASKS = [logistic_triples, exhaustive_triples, triples_on_two_cores]
