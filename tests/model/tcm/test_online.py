"""The protocol, the record of a run, and what is refused."""

import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from gemviz.model import Measure, OnlineTcm, UniversalMeasure, run_tcm
from gemviz.model.data.population import Population
from gemviz.model.tcm.martingale import log_simple_mixture
from gemviz.model.tcm.measures import MEASURES, KnownDistribution
from gemviz.model.tcm.online import p_value_field
from gemviz.model.tcm.run import error_band
from gemviz.model.validation.mechanisms import MECHANISMS

MOONS = Population(MECHANISMS["moons"], noise=0.1)
X, _ = MOONS.draw(60, np.random.default_rng(0))
NAMES = np.random.default_rng(1).choice(["c", "a", "b"], len(X))
RUNS = [run_tcm(X, NAMES, randomised=randomised) for randomised in (True, False)]
# Many deterministic p-values equal one of these, which tests > against ≥.
levels = st.integers(0, 20).map(lambda twentieths: twentieths / 20)


def test_labels_are_sorted_unless_given():
    run, reordered = RUNS[0], run_tcm(X, NAMES, labels="cab")
    assert run.labels == ("a", "b", "c")
    assert [run.labels[index] for index in run.truth] == NAMES.tolist()
    np.testing.assert_array_equal(reordered.p_values, run.p_values[:, [2, 0, 1]])


def test_a_label_that_never_occurs_changes_no_other():
    np.testing.assert_array_equal(
        run_tcm(X, NAMES, labels="abcd").p_values[:, :3], RUNS[0].p_values
    )


@pytest.mark.parametrize("measure", [None, UniversalMeasure()])
def test_a_stream_may_pause_change_its_mind_and_reuse_its_buffer(measure):
    whole = run_tcm(X, NAMES, measure=measure)
    tcm, buffer, partial = OnlineTcm("abc", measure=measure), np.empty(2), []
    for x, name, expected in zip(X, NAMES, whole.p_values, strict=True):
        partial.append(tcm.result())
        tcm.predict(-x)
        buffer[:] = x
        p_values = tcm.predict(buffer)
        np.testing.assert_array_equal(p_values, expected)
        buffer[:] = p_values[:] = 0
        tcm.learn(name)
    for n, run in enumerate([*partial, tcm.result()]):
        assert len(run) == n
        np.testing.assert_array_equal(run.p_values, whole.p_values[:n])
        np.testing.assert_array_equal(run.log_martingale, whole.log_martingale[:n])


def test_the_martingale_is_that_of_the_randomised_p_values():
    randomised, deterministic = RUNS
    assert (deterministic.taus == 1).all()
    assert (deterministic.p_values > randomised.p_values).all()
    for run in RUNS:
        np.testing.assert_array_equal(
            run.log_martingale, log_simple_mixture(randomised.true_p_values)
        )


def test_the_seed_settles_the_run_and_shares_nothing_with_the_data():
    np.testing.assert_array_equal(run_tcm(X, NAMES, seed=0).p_values, RUNS[0].p_values)
    draws = [
        1 - RUNS[0].taus,
        1 - run_tcm(X, NAMES, seed=1).taus,
        UniversalMeasure(seed=0).sigmas(len(X)),
        np.random.default_rng(0).random(len(X)),
    ]
    assert len(np.unique(draws)) == np.size(draws)


@given(st.sampled_from(RUNS), levels, st.integers(1, len(X)))
def test_counts_and_rates_follow_from_the_regions(run, delta, steps):
    regions = [
        {label for label, p in zip("abc", row, strict=True) if p > delta} for row in run.p_values
    ]
    assert run.regions(delta).tolist() == [[label in one for label in "abc"] for one in regions]
    expected = (
        sum(name not in region for name, region in zip(NAMES[:steps], regions, strict=False)),
        sum(len(region) > 1 for region in regions[:steps]),
        sum(not region for region in regions[:steps]),
    )
    assert tuple(count[steps - 1] for count in run.counts(delta)) == expected
    assert np.ravel(run.rates([delta], steps)).tolist() == [count / steps for count in expected]


def test_confidence_and_credibility_come_from_the_two_largest_p_values():
    for step, row in enumerate(RUNS[0].p_values):
        _, second, first = sorted(row)
        assert (RUNS[0].confidence(step), RUNS[0].credibility(step)) == (1 - second, first)


def test_one_label_and_no_steps():
    run = run_tcm(X, [7] * len(X))
    assert (run.confidence(5), run.counts(0.1).uncertain[-1]) == (1, 0)
    empty = OnlineTcm("ab").result()
    assert (empty.regions(0.1).shape, empty.counts(0.1).errors.shape) == ((0, 2), (0,))
    assert np.ravel(empty.rates([0.1])).tolist() == [0, 0, 0]


def test_a_run_is_read_only_and_can_be_pickled():
    run = RUNS[0]
    for array in (run.p_values, run.truth, run.taus, run.log_martingale, run.true_p_values):
        assert not array.flags.writeable
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(run)).counts(0.2), run.counts(0.2))


@pytest.mark.parametrize("delta", [1e-6, 0.001, 0.05, 0.37, 0.999])
def test_the_band_holds_the_binomial_quantiles(delta):
    steps = np.array([*range(200), 9298, 10**6])
    np.testing.assert_array_equal(
        error_band(steps, delta), stats.binom.interval(0.95, steps, delta)
    )


def test_the_band_at_the_ends():
    assert (error_band(9, 0), error_band(9, 1)) == ((0, 0), (9, 9))


def test_memory_grows_with_the_rows_and_not_with_their_pairs():
    sample = MOONS.draw(2000, np.random.default_rng(0))
    tracemalloc.start()
    try:
        run_tcm(*sample)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    # Even half a table of distances would take 8,000 bytes a row.
    assert peak < 1000 * 2000


def test_a_small_run_and_its_map_load_nothing_heavy():
    script = (
        "import sys, gemviz.model.tcm.online as f, gemviz.model.tcm.martingale, gemviz.model as m;"
        "m.run_tcm([[0, 0], [1, 1]], [0, 1]); f.p_value_field(None, [[0, 0]], [0], 2, 1)([[1, 1]]);"
        "print(*{'scipy.stats', 'scipy.spatial', 'cvxpy', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"


class Returns(Measure):
    def __init__(self, scores):
        self.fixed = scores

    def scores(self, X, y):
        return self.fixed


def after_predicting(x):
    tcm = OnlineTcm([0, 1])
    tcm.predict(x)
    return tcm


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: run_tcm([[0], [np.nan]], [0, 1]), "X must be finite.*row 1"),
        (lambda: run_tcm([0, 1], [0, 1]), "X must have shape"),
        (lambda: run_tcm([[0], [1]], [0]), r"y must have shape \(2,\)"),
        (lambda: run_tcm([[0], [1]], [0, "a"]), "labels of one kind"),
        (lambda: run_tcm([[0], [1]], [0, np.nan]), "must not be missing"),
        (lambda: run_tcm([[0]], [2], labels=[0, 1]), "one of the labels"),
        (lambda: run_tcm([[0]], [0], seed=-1), "seed must be a whole number"),
        (lambda: run_tcm([[0]], [0], measure="nearest"), "instance of Measure"),
        (lambda: run_tcm([[0]], [0], measure=Returns([1, 2])), r"must return shape \(1,\)"),
        (lambda: run_tcm([[0]], [0], measure=Returns([np.nan])), "got nan"),
        (lambda: run_tcm([[0]], [0], measure=KnownDistribution(MOONS)), "2 features and 2 labels"),
        (
            lambda: run_tcm(np.zeros((20_001, 1)), [0] * 20_001, measure=UniversalMeasure()),
            "at most 20,000 rows",
        ),
        (lambda: MEASURES["p-tcm"].make(None), "needs the population"),
        (lambda: OnlineTcm([]), "from 1 to 1,000 labels"),
        (lambda: OnlineTcm(range(1001)), "from 1 to 1,000 labels"),
        (lambda: OnlineTcm(2), "labels must list"),
        (lambda: OnlineTcm([1, 1]), "must all differ"),
        (lambda: OnlineTcm([0, 1]).learn(0), "learn must follow predict"),
        (lambda: after_predicting([[0, 0]]), r"x must have shape \(features,\)"),
        (lambda: after_predicting([0, 0]).predict([0]), "must have 2 features"),
        (lambda: after_predicting([0, 0]).predict([0, np.nan]), "must be finite"),
        (lambda: after_predicting([0, 0]).predict([0, 1e51]), "must be finite"),
        (lambda: after_predicting([0, 0]).learn([0]), "one of the labels"),
        (lambda: RUNS[0].counts(5), "delta must lie from 0 to 1"),
        (lambda: RUNS[0].regions([0.1, 0.2]), "delta must be one number"),
        (lambda: RUNS[0].rates([np.nan]), "delta must lie from 0 to 1"),
        (lambda: RUNS[0].rates([0.1], steps=61), "steps must be a whole number from 0 to 60"),
        (lambda: RUNS[0].confidence(-1), "step must be a whole number from 0 to 59"),
        (lambda: error_band([1.5], 0.1), "steps must be whole numbers"),
        (lambda: p_value_field(None, [[0]], [2], 2, 1), "indices from 0 to 1"),
        (lambda: p_value_field(None, [[0]], [0], 2, 0), "tau must lie above 0"),
        (lambda: p_value_field(None, [[0]], [0], 2, 1)([[0, 0]]), "must have 1 features"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
