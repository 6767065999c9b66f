"""Each measure's online form, map and plain scores, against the definitions."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gemviz.model import Measure, NearestNeighbourRatio, OnlineTcm, UniversalMeasure, run_tcm
from gemviz.model.data.population import Population
from gemviz.model.tcm.examples import nearest_of_each_label
from gemviz.model.tcm.measures import MEASURES, KnownDistribution, nearest, universal
from gemviz.model.tcm.online import p_value_field
from gemviz.model.validation.mechanisms import MECHANISMS
from tests.model.tcm import by_definition

LABELS = 3
NOISY = Population(MECHANISMS["gaussians"], noise=0.1)


@st.composite
def crowded_examples(draw):
    """Points on a small grid, full of ties and duplicates."""
    features = draw(st.sampled_from([1, 2, 5]))
    point = st.lists(st.integers(0, draw(st.integers(0, 4))), min_size=features, max_size=features)
    rows = draw(st.lists(st.tuples(point, st.integers(0, LABELS - 1)), min_size=1, max_size=24))
    return np.array([x for x, _ in rows], dtype=float), [label for _, label in rows]


def definition(measure, X):
    distances = by_definition.distance_table(X)
    if isinstance(measure, UniversalMeasure):
        sigmas = measure.sigmas(len(X))
        return lambda y: by_definition.universal_scores(distances, y, sigmas)
    return lambda y: by_definition.ratio_scores(distances, y)


class OnlyScores(Measure):
    """Hides a measure's quick forms, as a researcher's own measure lacks them."""

    def __init__(self, inner):
        self.inner = inner

    def scores(self, X, y):
        return self.inner.scores(X, y)


def assert_every_form_gives(expected_for, measure, X, y, label_count):
    for form in (measure, OnlyScores(measure)):
        run = run_tcm(X, y, measure=form, labels=range(label_count), seed=1)
        expected = by_definition.all_p_values(expected_for, y, label_count, run.taus)
        assert run.p_values.tolist() == expected
        tcm = OnlineTcm(range(label_count), measure=form, seed=1)
        for n, tau in enumerate(run.taus):
            assert tcm.predict(X[n]).tolist() == expected[n]
            tcm.learn(y[n])
            field = p_value_field(form, X[:n], y[:n], label_count, tau)
            assert field(X[n : n + 1]).tolist() == [expected[n]]


neighbour_measures = pytest.mark.parametrize(
    "measure", [NearestNeighbourRatio(), UniversalMeasure(seed=3)], ids=["nearest", "universal"]
)


def test_a_case_worked_by_hand():
    run = run_tcm([[0], [1], [4], [4], [4], [2]], [0, 0, 1, 1, 0, 1])
    stranger = [[0, 0], [0, 0], [0, 0], [0, 2], [0, 2], [1, 1]]
    equal = [[1, 1], [2, 2], [3, 1], [2, 2], [1, 3], [1, 1]]
    expected = (stranger + run.taus[:, None] * equal) / np.arange(1, 7)[:, None]
    np.testing.assert_array_equal(run.p_values, expected)


@pytest.mark.slow
@neighbour_measures
@settings(max_examples=60)
@given(crowded_examples())
def test_ties_and_duplicates_follow_the_definition(measure, examples):
    X, y = examples
    assert_every_form_gives(definition(measure, X), measure, X, y, LABELS)


@pytest.mark.slow
@neighbour_measures
@pytest.mark.parametrize("features", [2, 6])
def test_points_far_from_the_origin_follow_the_definition(measure, features):
    rng = np.random.default_rng(0)
    X = 1e8 + rng.normal(size=(30, features))[rng.integers(30, size=36)]
    y = rng.integers(LABELS, size=len(X)).tolist()
    assert_every_form_gives(definition(measure, X), measure, X, y, LABELS)


@pytest.mark.slow
@neighbour_measures
def test_the_trees_follow_the_definition(measure, monkeypatch):
    monkeypatch.setattr(nearest, "MAX_ROWS_FOR_ALL_PAIRS", 0)
    monkeypatch.setattr(universal, "MAX_ROWS_WITHOUT_TREE", 0)
    rng = np.random.default_rng(0)
    X, y = rng.integers(12, size=(50, 2)).astype(float), rng.integers(LABELS, size=50).tolist()
    assert_every_form_gives(definition(measure, X), measure, X, y, LABELS)


@pytest.mark.parametrize("pairs", [1, 100, 2**14])
@pytest.mark.parametrize(("features", "decimals"), [(1, 1), (2, 0), (2, 12), (6, 12)])
def test_blocks_of_any_size_rank_as_single_steps_do(monkeypatch, pairs, features, decimals):
    monkeypatch.setattr(nearest, "PAIRS_IN_BLOCK", pairs)
    rng, measure = np.random.default_rng(0), NearestNeighbourRatio()
    X, y = rng.normal(size=(300, features)).round(decimals), rng.choice([0, 2, 2, 3], 300)
    np.testing.assert_array_equal(
        measure.ranks_in_turn(X, y, 5), Measure.ranks_in_turn(measure, X, y, 5)
    )


def test_full_neighbour_lists_follow_the_definition_up_to_the_limit(monkeypatch):
    monkeypatch.setattr(universal, "MAX_ROWS", 49)
    rng = np.random.default_rng(0)
    X, y = rng.integers(4, size=(49, 2)).astype(float), rng.integers(LABELS, size=49).tolist()
    measure = UniversalMeasure()
    assert_every_form_gives(definition(measure, X), measure, X, y, LABELS)

    tcm = OnlineTcm(range(LABELS), measure=measure)
    for x, label in zip(X, y, strict=True):
        tcm.predict(x)
        tcm.learn(label)
    with pytest.raises(ValueError, match="at most 49 rows, got 50"):
        tcm.predict(X[0])


@pytest.mark.parametrize(("name", "noise"), [("gaussians", 0), ("rings", 0.3), ("square", 0.5)])
def test_the_p_tcm_follows_the_definition(name, noise):
    population = Population(MECHANISMS[name], noise)
    X, y = population.draw(40, np.random.default_rng(0))
    flip = Fraction(str(noise))
    clean = map(Fraction, population.mechanism.chances(X)[1])
    chances = [chance * (1 - flip) + (1 - chance) * flip for chance in clean]

    def scores(labels):
        return by_definition.known_scores(chances, labels)

    assert_every_form_gives(scores, KnownDistribution(population), X, y.tolist(), 2)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, info in MEASURES.items() if not info.slow_steps])
@pytest.mark.parametrize("decimals", [1, 12])
def test_a_large_map_is_what_the_online_form_would_say(name, decimals):
    X, y = NOISY.draw(1000, np.random.default_rng(0))
    X, places = np.split(X.round(decimals), [800])
    measure = MEASURES[name].make(NOISY)
    tcm = OnlineTcm([0, 1], measure=measure, randomised=False)
    for x, label in zip(X, y, strict=False):
        tcm.predict(x)
        tcm.learn(label)
    field = p_value_field(measure, X, y[:800], 2, tau=1)
    np.testing.assert_array_equal(field(places), [tcm.predict(x) for x in places])
    assert field(places[:0]).shape == (0, 2)


@pytest.mark.parametrize("name", MEASURES)
def test_reordering_the_examples_only_reorders_the_scores(name):
    X, y = NOISY.draw(60, np.random.default_rng(0))
    measure, order = MEASURES[name].make(NOISY), np.random.default_rng(1).permutation(60)
    np.testing.assert_array_equal(measure.scores(X, y)[order], measure.scores(X[order], y[order]))


@neighbour_measures
def test_extreme_scales_raise_no_warning(measure):
    X = [[0], [1e-160], [1e50], [-1e50], [1e-300], [3e-160]]
    run = run_tcm(X, [0, 1, 0, 1, 1, 0], measure=measure)
    assert ((run.p_values > 0) & (run.p_values <= 1)).all()


@given(crowded_examples())
def test_nearest_of_each_label(examples):
    (*X, x), (*y, _) = examples
    expected = [
        min(
            (row for row in range(len(y)) if y[row] == label),
            key=lambda row: by_definition.squared_distance(X[row], x),
            default=None,
        )
        for label in range(LABELS)
    ]
    found = nearest_of_each_label(np.reshape(X, (-1, len(x))), np.array(y, int), np.array(x))
    assert found.tolist() == [row for row in expected if row is not None]
