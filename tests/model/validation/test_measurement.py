"""A trial's error is measured without bias and with little noise."""

import numpy as np
import pytest
from scipy import special, stats

from gemviz.model import UNKNOWN
from gemviz.model.data.population import Population
from gemviz.model.validation import sources
from gemviz.model.validation.cheats import SHIFTED
from gemviz.model.validation.experiment import Experiment, inspect_trial, wrong_chance
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.scoring import CHUNK, normal_lattices, square_lattice
from gemviz.model.validation.sources import (
    IntervalSource,
    MechanismSource,
    SmoothedSource,
    SplitSource,
)
from tests.model.validation.noise import relative_noise, variants

FRESH = 300_000
X, Y = Population(MECHANISMS["gaussians"]).draw(150, np.random.default_rng(0))
SOLID = np.column_stack((X, np.random.default_rng(1).random(150)))


@pytest.mark.slow
@pytest.mark.parametrize("name", [*MECHANISMS, "smoothed"])
@pytest.mark.parametrize(("n", "k", "fits"), [(20, 3, 15), (200, 20, 8), (1000, 100, 2)])
def test_noise_is_under_a_twentieth_of_the_betas_deviation(name, n, k, fits):
    assert relative_noise(variants(name, n)[-1], k, fits, repeats=4) < 0.05


def test_too_few_probes_would_be_noticed(monkeypatch):
    monkeypatch.setattr(sources, "probe_count", lambda *_: 1000)
    assert relative_noise(variants("square", 200)[-1], 20, fits=8, repeats=4) > 0.05


def fresh_points(source, rng):
    if isinstance(source, MechanismSource):
        return source.population.draw(FRESH, rng)
    table = SOLID if source.draw(rng)[0].shape[1] == 3 else X
    rows = rng.integers(len(Y), size=FRESH)
    return rng.normal(table[rows], 0.05 * table.std(axis=0)), Y[rows]


@pytest.mark.slow
@pytest.mark.parametrize("shifted", [False, True])
@pytest.mark.parametrize(
    ("source", "k"),
    [
        (MechanismSource(Population(MECHANISMS["square"], 0.1), 60), 40),
        (MechanismSource(Population(MECHANISMS["moons"], skewed=True), 100), 30),
        (MechanismSource(Population(MECHANISMS["spirals"], 0.2), 2000), 150),
        (SmoothedSource(X, Y), 50),
        (SmoothedSource(SOLID, Y), 5),
    ],
)
def test_errors_match_counting_on_fresh_points(source, k, shifted):
    view = inspect_trial(Experiment(source, k, cheat=SHIFTED if shifted else None), 0)
    points, labels = fresh_points(source, np.random.default_rng(2))
    if shifted:
        points = 0.75 * points + 0.25 * view.X[0]
    answers = view.fit.predict(points)
    wrong = answers == 1 - labels
    ideal = wrong.copy()
    if missing := k - len(view.fit.support):
        spare = np.delete(view.X, [0, *view.fit.support], axis=0)
        radius = np.sort(np.linalg.norm(spare - view.X[0], axis=1))[missing - 1]
        ideal |= np.linalg.norm(points - view.X[0], axis=1) < radius

    def close_to(share):
        variance = share * (1 - share) * (1 / FRESH + 0.05**2 / source.n)
        return pytest.approx(share, abs=4 * np.sqrt(variance) + 1e-5)

    assert view.ideal_error == close_to(ideal.mean())
    assert view.real_error == close_to(wrong.mean())
    assert view.unknown == close_to((answers == UNKNOWN).mean())
    if points.shape[1] == 2:
        assert wrong_chance(view, points).mean() == close_to(wrong.mean())


def test_even_tiny_lattices_are_unbiased():
    rng = np.random.default_rng(0)
    square = np.array([next(square_lattice(3, rng))[0] for _ in range(2000)])
    assert stats.kstest(3 * square[:, 0], "uniform").pvalue > 1e-4
    assert stats.kstest(square[:, 1], "uniform").pvalue > 1e-4
    x, y = normal_lattices(2000, 3, rng)[:, np.arange(2000), rng.integers(3, size=2000)]
    for projection in (x, y, (x + y) / np.sqrt(2)):
        assert stats.kstest(projection, "norm").pvalue > 1e-4
    assert stats.kstest(1.5 * x, "norm").pvalue < 1e-4


@pytest.mark.parametrize(
    "source",
    [MechanismSource(Population(MECHANISMS["square"]), 20_000), SmoothedSource(X[:2], Y[:2], 5000)],
)
def test_probes_come_in_small_chunks(source):
    chunks = source.probes(source.probe_count(1), np.random.default_rng(0))
    sizes = [chunk.columns.shape[1] for chunk in chunks]
    assert max(sizes) <= CHUNK
    assert sum(sizes) >= 400 * source.n


def test_smoothed_label_chances_match_the_sum_over_gaussians():
    source = SmoothedSource(X, Y)
    places, _ = source.draw(np.random.default_rng(0))
    log_weights = -0.5 * (((places[:, None] - X) / (0.05 * X.std(axis=0))) ** 2).sum(axis=2)
    one = special.softmax(log_weights, axis=1) @ Y
    np.testing.assert_allclose(source.label_chances(places), [1 - one, one], atol=0.02)
    assert not source.label_chances(np.array([[1e3, 1e3]])).any()


def test_skewing_moves_the_points_and_keeps_their_labels():
    points, labels = Population(MECHANISMS["square"], skewed=True).draw(
        2000, np.random.default_rng(0)
    )
    assert stats.kstest(points[:, 0], stats.beta(2, 1).cdf).pvalue > 1e-4
    assert stats.kstest(points[:, 0], "uniform").pvalue < 1e-4
    assert (labels == (points >= 0.5).all(axis=1)).all()


@pytest.mark.parametrize("table", [X, SOLID])
def test_a_split_lists_the_test_rows_that_it_gets_wrong(table):
    view = inspect_trial(Experiment(SplitSource(table, Y), 12), 0)
    held_out = ~np.isin(table[:, 0], view.X[:, 0])
    wrong = table[held_out & (view.fit.predict(table) == 1 - Y)]
    assert held_out.sum() == 50
    assert sorted(view.wrong_points.tolist()) == sorted(wrong.tolist())
    assert view.real_error == len(wrong) / 50 > 0
    assert wrong_chance(view, X) is None


def test_a_test_row_on_a_boundary_counts_as_a_tie():
    experiment = Experiment(SplitSource(X[:30].repeat(2, axis=0), Y[:30].repeat(2)), 1)
    views = [inspect_trial(experiment, index) for index in range(20)]
    assert all(view.tied for view in views)
    assert not all(view.fit.tied for view in views)


def test_the_interval_has_draws_and_no_fit():
    view = inspect_trial(Experiment(IntervalSource(7), 2), 3)
    assert (view.fit, view.X.shape) == (None, (7, 1))
    assert 1 - view.real_error == pytest.approx(np.ptp(stats.norm.cdf(view.X)))
