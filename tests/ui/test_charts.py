"""What each chart plots, against scipy, fresh fits and plain numpy.

Most charts are shown alone, and their figures are found through the legend or by colour, so that
nothing here depends on the window's layout.
"""

import re
from concurrent.futures import Executor, Future

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication
from scipy import special, stats

from gemviz.analysis.validate import SourceKind, TrialOptions
from gemviz.drawing import figures
from gemviz.drawing.charts.numbers import band_chart
from gemviz.drawing.charts.tradeoff import cross_validated_answers_chart
from gemviz.drawing.marks import Area, Chart, Curve, Dots, Fill, Pen, Trace, Upright
from gemviz.model import UNKNOWN, ErrorLaw, fit_gem, run_tcm, run_value_tcm
from gemviz.model.data.population import Population
from gemviz.model.tcm.best_possible import best_guess
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.folds import FoldCounts, FoldPlan, ScoreAtK
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import (
    IntervalSource,
    MechanismSource,
    SmoothedSource,
    SplitSource,
)
from gemviz.state.charts import FIGURE_CHARTS, HistogramChart, TradeoffChart
from gemviz.state.workspace import Workspace
from gemviz.ui.dialogs.crossval import CrossValidationDialog
from gemviz.ui.plots.chart import ChartView, LiveChartView
from tests.driving import generate, open_points
from tests.running import run_trials
from tests.ui.user import pixels_of

N, K, NOISE = 90, 8, 0.1
POPULATION = Population(MECHANISMS["square"], NOISE)
STEPS = np.arange(1, N + 1)
TRIALS = 25

# The confidence, whether k was picked by looking, and the chance that the bound may then fail.
GOALS = [(0.95, False, 0.05), (0.99, False, 0.01), (0.9, True, 0.1 / (N - 1))]


class AtOnce(Executor):
    def submit(self, function, *arguments):
        future = Future()
        future.set_result(function(*arguments))
        return future


@pytest.fixture(autouse=True)
def _no_processes(monkeypatch):
    for pool in ("workspace.NumberedWorkers", "guarantee.crossval.Workers"):
        monkeypatch.setattr(f"gemviz.state.{pool}", AtOnce)


@pytest.fixture
def workspace():
    workspace = Workspace()
    generate(workspace, "square", N, K, NOISE)
    yield workspace
    workspace.close()


@pytest.fixture
def show(qtbot):
    def shown(drawn):
        if isinstance(drawn, Chart):
            chart = ChartView("A chart")
            chart.show_chart(drawn)
        else:
            chart = LiveChartView(drawn)
        qtbot.addWidget(chart)
        chart.resize(900, 600)
        with qtbot.waitExposed(chart):
            chart.show()
        return chart

    return shown


def only(items):
    (item,) = items
    return item


def legend_of(chart):
    return [entry.text for entry in chart.legend.entries]


def tcm_chart(workspace, name):
    return FIGURE_CHARTS[only(each for each in figures.TCM_CHARTS if each.name == name)](workspace)


def look_of(chart, text):
    """Return the look of the legend's entry that starts so."""
    return only(entry for entry in chart.legend.entries if entry.text.startswith(text)).look


def named(chart, kind, text):
    """Return the one mark of this kind that looks like the swatch of this legend entry."""
    look = look_of(chart, text)
    marks = [mark for mark in chart.chart.marks if isinstance(mark, kind)]
    if kind is Area:
        return only(mark for mark in marks if mark.fill == look)
    if isinstance(look, Pen):
        return only(mark for mark in marks if mark.pen == look)
    return only(coloured(chart, kind, look.colour if isinstance(look, Fill) else look.fill))


def coloured(chart, kind, colour):
    return [m for m in chart.chart.marks if isinstance(m, kind) and m.pen.colour == colour]


def bound_line(chart):
    return only(coloured(chart, Upright, "error"))


def marker(chart):
    return only(figure for figure in chart.markers.marks if isinstance(figure, Upright))


def assert_close(actual, expected, within=1e-9):
    assert np.size(actual)
    np.testing.assert_allclose(actual, expected, rtol=1e-7, atol=within, equal_nan=False)


def assert_in_view(chart, x, y):
    for values, (low, high) in zip((x, y), chart.box.viewRange(), strict=True):
        assert low - 1e-9 <= np.min(values) <= np.max(values) <= high + 1e-9


def assert_histogram(area, values, per_unit=100):
    """Check that the bars are the density of all the `values`, and return their edges."""
    edges = np.unique(area.x) / per_unit
    counts, _ = np.histogram(values, edges)
    assert counts.sum() == len(values)
    assert len(edges) > 10
    heights = np.interp(per_unit * (edges[:-1] + edges[1:]) / 2, *in_rising_order(area))
    assert_close(heights, counts / len(values) / np.diff(edges))
    assert_close(area.low, 0)
    return edges


def in_rising_order(area):
    direction = 1 if area.x[0] < area.x[-1] else -1
    return area.x[::direction], area.high[::direction]


def run_monte_carlo(workspace, source, **options):
    """Run trials in the workspace, and return those of a fresh run on `source`."""
    workspace.monte_carlo.start(TrialOptions(trials=TRIALS, **options))
    workspace.jobs.finish()
    return run_trials(Experiment(source, workspace.document.k), TRIALS)


# The law


@pytest.mark.parametrize(("confidence", "any_k", "chance"), GOALS)
def test_the_law_has_its_density_mean_bound_and_tail(workspace, show, confidence, any_k, chance):
    chart = show(HistogramChart(workspace))
    workspace.document.change(confidence=confidence, any_k=any_k)
    for k in (K, 3):
        workspace.document.set_k(k)
        workspace.jobs.finish()
        law = stats.beta(k, N - k)
        curve, tail = named(chart, Curve, f"Beta({k}, {N - k})"), named(chart, Area, "over")
        assert_close(curve.y, law.pdf(curve.x / 100))
        assert np.trapezoid(curve.y, curve.x / 100) == pytest.approx(1, abs=0.005)
        assert_in_view(chart, curve.x, curve.y)

        assert_close(named(chart, Upright, f"mean {100 * k / N:.3g}%").x, 100 * k / N)
        bound = 100 * law.isf(chance)
        assert_close(bound_line(chart).x, bound)
        assert_in_view(chart, bound, 0)
        stated = only(text for text in legend_of(chart) if text.startswith("over"))
        assert bound <= float(stated.removeprefix("over ").removesuffix("%")) < 1.05 * bound

        assert_close(tail.x[[0, -1]], [bound, curve.x[-1]])
        assert_close(tail.high, law.pdf(tail.x / 100))
        assert_close(tail.low, 0)


def test_a_pinned_law_keeps_its_own_density(workspace, show):
    chart = show(HistogramChart(workspace))
    workspace.law_view.pin(ErrorLaw(50, 20))
    curve = named(chart, Curve, "Beta(20, 30), pinned")
    assert_close(curve.y, stats.beta.pdf(curve.x / 100, 20, 30))
    assert np.trapezoid(curve.y, curve.x / 100) == pytest.approx(1, abs=0.005)
    assert_close(bound_line(chart).x, 100 * stats.beta.ppf(0.95, K, N - K))


def test_the_trials_are_a_histogram_or_a_staircase(workspace, show):
    # Without noise real GEM often ends early, so that its errors are not the ideal ones.
    generate(workspace, "square", N, K)
    chart = show(HistogramChart(workspace))
    trials = run_monte_carlo(workspace, MechanismSource(Population(MECHANISMS["square"]), N))
    errors = {"ideal GEM": trials.ideal_errors, "real GEM": trials.real_errors}
    assert trials.real_errors.mean() < trials.ideal_errors.mean()

    workspace.law_view.change(real=True)
    for name, values in errors.items():
        assert_histogram(named(chart, Area, name), values)

    workspace.law_view.change(cumulative=True)
    for name, values in errors.items():
        stairs = named(chart, Curve, name)
        assert_close(stairs.y, stats.ecdf(values).cdf.evaluate(stairs.x / 100))
        assert stairs.y[-1] == 1
    curve = named(chart, Curve, f"Beta({K}, {N - K})")
    assert_close(curve.y, stats.beta.cdf(curve.x / 100, K, N - K))
    assert_close(bound_line(chart).x, 100 * stats.beta.ppf(0.95, K, N - K))
    assert not any(isinstance(figure, Area) for figure in chart.chart.marks)

    index = int(np.argmax(trials.ideal_errors - trials.real_errors))
    workspace.trial_viewer.show(index)
    workspace.jobs.finish()
    assert_close(marker(chart).x, 100 * trials.ideal_errors[index])
    workspace.law_view.show_ideal(False)
    assert_close(marker(chart).x, 100 * trials.real_errors[index])


def test_the_legend_shows_a_staircase_as_a_line(workspace, show):
    chart = show(HistogramChart(workspace))
    workspace.monte_carlo.start(TrialOptions(trials=3))
    workspace.jobs.finish()
    workspace.law_view.change(cumulative=True)
    assert isinstance(look_of(chart, "ideal GEM"), Pen)


def test_splits_have_the_beta_binomial_law(workspace, show):
    chart, points = show(HistogramChart(workspace)), workspace.document.points
    trials = run_monte_carlo(workspace, SplitSource(points.X, points.y), kind=SourceKind.SPLITS)
    law, name = stats.betabinom(30, K, 60 - K), f"Beta-binomial(30, {K}, {60 - K})"
    curve = named(chart, Curve, name)
    assert_close(curve.y, 30 * law.pmf(np.floor(30 * curve.x / 100 + 0.5)))
    assert_close(named(chart, Upright, "mean").x, 100 * law.mean() / 30)
    assert_close(bound_line(chart).x, 100 * law.ppf(0.95) / 30)
    edges = assert_histogram(named(chart, Area, "ideal GEM"), trials.ideal_errors)
    assert_close(30 * edges % 1, 0.5)

    workspace.law_view.change(cumulative=True)
    curve = named(chart, Curve, name)
    assert_close(curve.y, law.cdf(30 * curve.x / 100 + 1e-9))


def test_the_interval_example_plots_the_mass_inside(workspace, show):
    chart = show(HistogramChart(workspace))
    trials = run_monte_carlo(workspace, IntervalSource(12), kind=SourceKind.INTERVAL, draws=12)
    law, inside = stats.beta(11, 2), 1 - trials.ideal_errors
    curve = named(chart, Curve, "Beta(11, 2)")
    assert_close(curve.y, law.pdf(curve.x / 100))
    assert_in_view(chart, curve.x, curve.y)
    assert_histogram(named(chart, Area, "trials"), inside)
    assert not any(isinstance(figure, Upright) for figure in chart.chart.marks)

    workspace.law_view.change(cumulative=True)
    curve, stairs = named(chart, Curve, "Beta(11, 2)"), named(chart, Curve, "trials")
    assert_close(curve.y, law.cdf(curve.x / 100))
    assert_close(stairs.y, stats.ecdf(inside).cdf.evaluate(stairs.x / 100))


@pytest.mark.parametrize(
    ("kind", "source"), [(SourceKind.SMOOTHED, SmoothedSource), (SourceKind.SPLITS, SplitSource)]
)
def test_monte_carlo_on_standardised_points_tests_the_scaled_ones(user, kind, source):
    X, y = POPULATION.draw(N, np.random.default_rng(0))
    X = X * (1, 1000)
    open_points(user.workspace, X, y)
    user.document.prepare("Standardise", standardised=True, set_aside=0)
    user.document.set_k(K)
    user.workspace.monte_carlo.options = TrialOptions(kind, trials=10)
    user.choose("Run Monte Carlo")
    user.workspace.trial_viewer.skip()
    user.settle()
    scaled, unscaled = (
        run_trials(Experiment(source(points, y), K), 10) for points in (X / X.std(axis=0), X)
    )
    shown = user.workspace.monte_carlo.current.trials
    assert np.abs(scaled.ideal_errors - unscaled.ideal_errors).max() > 0.02
    assert_close(shown.ideal_errors, scaled.ideal_errors)
    assert_close(shown.real_errors, scaled.real_errors)
    assert_histogram(named(user.monte_carlo.law_chart, Area, "ideal GEM"), scaled.ideal_errors)


# The trade-off


@pytest.mark.parametrize(("confidence", "any_k", "chance"), GOALS)
def test_the_tradeoff_has_the_bound_of_every_k(workspace, show, confidence, any_k, chance):
    chart = show(TradeoffChart(workspace))
    workspace.document.change(confidence=confidence, any_k=any_k)
    bound = named(chart, Curve, "bound")
    ks = np.array(bound.x)
    assert ks[:20].tolist() == list(range(1, 21))
    assert_close(bound.y, 100 * stats.beta.isf(chance, ks, N - ks))
    assert_in_view(chart, ks, bound.y)


def test_the_tradeoff_has_the_unknown_shares_of_fresh_fits(workspace, show):
    chart, points = show(TradeoffChart(workspace)), workspace.document.points
    of_points, of_area = (named(chart, Curve, what) for what in ("no answer: points", "area"))
    places = np.random.default_rng(0).uniform(points.X.min(0), points.X.max(0), (40_000, 2))
    assert of_points.x == of_area.x
    fits = [fit_gem(points.X, points.y, k) for k in of_points.x]
    assert_close(of_points.y, [100 * np.mean(fit.predict(points.X) == UNKNOWN) for fit in fits])
    assert_close(of_area.y, [100 * np.mean(f.predict(places) == UNKNOWN) for f in fits], within=1)
    assert np.abs(np.subtract(of_points.y, of_area.y)).max() > 2
    assert of_points.y[-1] == 0


def test_the_tradeoff_marks_k(workspace, show):
    chart = show(TradeoffChart(workspace))
    for k in (K, 1, N - 1):
        workspace.document.set_k(k)
        assert marker(chart).x == k
        assert_in_view(chart, k, 0)
    workspace.document.change(risk=0.2)
    assert marker(chart).x == max(k for k in range(1, N) if stats.beta.sf(0.2, k, N - k) <= 0.05)


def test_a_stretched_tradeoff_keeps_its_ticks_marker_and_bound_together(workspace, show):
    generate(workspace, "square", 500, k=400)
    chart = show(TradeoffChart(workspace))
    bound, (ticks,) = named(chart, Curve, "bound"), chart.x_axis._tickLevels
    assert [text for _, text in ticks] == ["1", "10", "100"]
    for x, k in [*((x, int(text)) for x, text in ticks), (marker(chart).x, 400)]:
        expected = 100 * stats.beta.ppf(0.95, k, 500 - k)
        assert np.interp(x, bound.x, bound.y) == pytest.approx(expected, rel=0.001)


def test_the_tradeoff_is_painted_where_its_axes_say(workspace, show):
    chart = show(TradeoffChart(workspace))
    QApplication.processEvents()
    pixels, ratio = pixels_of(chart.viewport()), chart.devicePixelRatioF()
    channels = (pixels[..., None] >> np.array([16, 8, 0])) & 255
    reach = 3 * chart.theme.scale * ratio

    def pixel_at(x, y):
        place = chart.viewportTransform().map(chart.box.mapViewToScene(QPointF(x, y)))
        return place.x() * ratio, place.y() * ratio

    def painted(colour):
        return np.abs(channels - QColor(colour).getRgb()[:3]).max(axis=2) < 60

    top, bottom = (int(pixel_at(0, y)[1]) for y in (100, 0))
    for k in (3, 12, 20):
        x, y = pixel_at(k, 100 * stats.beta.ppf(0.95, k, N - k))
        rows = top + np.flatnonzero(painted(chart.theme.error)[top:bottom, int(x)])
        assert_close(rows, y, within=reach)
    _, columns = np.nonzero(painted(chart.theme.accent)[top:bottom])
    assert len(columns) >= bottom - top
    assert_close(np.median(columns), pixel_at(K, 0)[0], within=reach)


# TCM


def p_values_of(points):
    """Return the p-values of all labels, and those of the true ones."""
    p = run_tcm(points.X, points.y).p_values
    return p, p[np.arange(len(p)), points.y]


def outcomes(points, delta):
    """Mark the steps with each outcome. Several δ give a row each."""
    p, true = p_values_of(points)
    sizes = np.less.outer(delta, p).sum(axis=-1)
    errors = np.greater_equal.outer(delta, true)
    return {"errors": errors, "uncertain": sizes > 1, "empty": sizes == 0}


def log10_martingale(points):
    """Average ∏ ε·pᵢ^(ε − 1) over ε from 0 to 1, by Gauss's rule."""
    nodes, weights = special.roots_sh_legendre(300)
    logs = np.cumsum(np.log(nodes) + np.outer(np.log(p_values_of(points)[1]), nodes - 1), axis=0)
    return special.logsumexp(logs, b=weights, axis=1) / np.log(10)


def open_a_change_of_labels(workspace):
    X = np.random.default_rng(0).uniform(size=(160, 2))
    open_points(workspace, X, ((X[:, 0] > 0.5) ^ (np.arange(160) >= 100)).astype(int))
    workspace.jobs.finish()


@pytest.mark.parametrize("delta", [0.05, 0.3])
def test_the_counts_and_their_walk_lie_over_a_binomial_band(workspace, show, delta):
    chart = show(tcm_chart(workspace, "counts"))
    workspace.online.change(delta=delta)
    expected = outcomes(workspace.document.points, delta)
    for kind, happened in expected.items():
        assert_close(named(chart, Trace, kind).y, happened.cumsum())
        assert_in_view(chart, STEPS, happened.cumsum())

    def assert_band(chart, name, slope):
        band = named(chart, Area, name)
        line = only(coloured(chart, Curve, "muted"))
        assert band.x[[0, -1]].tolist() == line.x[[0, -1]].tolist() == [0, N]
        for edge, share in ((band.low, 0.025), (band.high, 0.975)):
            assert_close(edge, stats.binom.ppf(share, band.x, delta) - slope * band.x)
        assert_close(line.y, (delta - slope) * line.x)

    assert_band(chart, "δ·n", slope=0)
    chart = show(tcm_chart(workspace, "walk"))
    walk = only(figure for figure in chart.chart.marks if isinstance(figure, Trace))
    assert walk is named(chart, Trace, "errors − δ·n")
    assert_close(walk.y, (expected["errors"] - delta).cumsum())
    assert_in_view(chart, STEPS, walk.y)
    assert_band(chart, "95% band", slope=delta)


@pytest.mark.parametrize("kind", ["walk", "counts", "martingale", "p-values", "rates"])
def test_a_chart_is_the_same_whatever_the_later_steps_hold(workspace, kind):
    def drawn_at_step_90():
        workspace.replay.playhead.seek(89)
        chart = tcm_chart(workspace, kind).draw()
        return chart.x, chart.y, chart.legend, [repr(mark) for mark in chart.marks]

    open_a_change_of_labels(workspace)
    X = workspace.document.points.X
    with_drift = drawn_at_step_90()
    open_points(workspace, X, (X[:, 0] > 0.5).astype(int))
    workspace.jobs.finish()
    assert drawn_at_step_90() == with_drift


def test_the_martingale_and_its_alarm_are_powers_of_ten(workspace, show):
    chart = show(tcm_chart(workspace, "martingale"))
    for drifting in (False, True):
        if drifting:
            open_a_change_of_labels(workspace)
        points = workspace.document.points
        evidence, alarm = (
            named(chart, Trace, "evidence (martingale)"),
            named(chart, Curve, "alarm at 100"),
        )
        assert_close(evidence.y, log10_martingale(points), within=1e-6)
        assert_close(alarm.x, [0, len(points)])
        assert_close(alarm.y, 2)
        assert_in_view(chart, alarm.x, [*evidence.y, 2])
    assert chart.y_axis.tickStrings([-1, 0, 2], 1, 1) == ["10⁻¹", "1", "10²"]


def test_the_notice_names_the_first_step_at_which_the_martingale_reaches_100(user):
    open_a_change_of_labels(user.workspace)
    user.settle()
    first = 1 + np.flatnonzero(log10_martingale(user.points) >= 2)[0]
    assert 100 < first < len(user.points)
    user.replay_bar.scrub.setValue(first - 2)
    assert "So far, nothing" in user.online.notice.text.text()
    user.replay_bar.scrub.setValue(first - 1)
    assert re.findall(r"passed 100 at step (\d+)", user.online.notice.text.text()) == [str(first)]


@pytest.mark.parametrize("seen", [N, 40])
def test_the_rates_are_those_of_the_steps_so_far(workspace, show, seen):
    chart, points = show(tcm_chart(workspace, "rates")), workspace.document.points
    workspace.replay.playhead.seek(seen - 1)
    for kind in ("errors", "uncertain", "empty"):
        share = outcomes(points, 0.05)[kind][:seen].mean()
        curve = named(chart, Curve, f"{kind} {share:.0%}")
        assert curve.x[0] < 1 < 49 < curve.x[-1]
        assert_close(curve.y, 100 * outcomes(points, curve.x / 100)[kind][:, :seen].mean(axis=1))
    diagonal = only(coloured(chart, Curve, "hatch"))
    assert_close(diagonal.y, diagonal.x)
    workspace.online.change(delta=0.2)
    assert_close(only(coloured(chart, Upright, "accent")).x, 20)


def test_the_best_possible_rates_are_those_of_even_noise(workspace, show):
    """Every guess is wrong with chance NOISE. Doubt lowers that rate, and silence raises it."""
    chart = show(tcm_chart(workspace, "rates"))
    for kind, slope in (("limit S(δ)", -1 / NOISE), ("limit of empty", 1 / (1 - NOISE))):
        best = only(c for c in chart.chart.marks if c.pen == only_look(chart, kind))
        assert_close(best.y, np.maximum(slope * (best.x - 100 * NOISE), 0), within=1e-6)


def only_look(chart, text):
    return only(entry.look for entry in chart.chart.legend if entry.text == text)


@pytest.mark.parametrize("delta", [0.01, 0.05, 0.1])
def test_the_area_between_f_and_the_success_level_is_delta(workspace, show, delta):
    generate(workspace, "gaussians", 30, k=3)
    workspace.jobs.finish()
    chart = show(tcm_chart(workspace, "predictability"))
    workspace.online.change(delta=delta)
    area = only(mark for mark in chart.chart.marks if isinstance(mark, Area))
    assert np.trapezoid(area.high - area.low, area.x) / 100 == pytest.approx(
        min(delta, 1 - best_guess(*drawn_objects(workspace))[1].mean()), abs=0.001
    )


def drawn_objects(workspace):
    population = workspace.document.points.population
    return population, population.draw(500_000, np.random.default_rng(0))[0]


@pytest.mark.parametrize("seen", [N, 40])
def test_the_p_values_so_far_are_a_histogram(workspace, show, seen):
    chart = show(tcm_chart(workspace, "p-values"))
    workspace.replay.playhead.seek(seen - 1)
    bars, uniform = named(chart, Area, "p-values"), named(chart, Curve, "flat, as promised")
    edges = assert_histogram(bars, p_values_of(workspace.document.points)[1][:seen], per_unit=1)
    assert_close(edges, np.linspace(0, 1, 11))
    assert_in_view(chart, bars.x, bars.high)
    assert_close(uniform.x, [0, 1])
    assert_close(uniform.y, 1)
    workspace.online.change(delta=0.2)
    assert_close(named(chart, Upright, "δ").x, 0.2)


# Cross-validation


def assert_series(chart, name, ks, shares):
    for kind in (Curve, Dots):
        figure = named(chart, kind, name)
        assert list(figure.x) == list(ks)
        assert_close(figure.y, 100 * np.array(shares))
        assert_in_view(chart, figure.x, figure.y)


def test_cross_validation_plots_the_shares_of_fresh_fits(user):
    generate(user.workspace, "square", 95, K, NOISE)
    user.choose("Cross-validate")
    dialog, ks = user.dialog(CrossValidationDialog), np.array([3, 8, 20])
    user.type_into(dialog.form.ks, "3, 8, 20")
    user.push(dialog.run)
    user.settle()

    folds = [FoldPlan(user.points.X, user.points.y, (1,)).fold(index) for index in range(10)]
    truth = np.concatenate([fold.test_y for fold in folds])
    answers = np.array(
        [np.concatenate([fit_gem(f.X, f.y, k).predict(f.test_X) for f in folds]) for k in ks]
    )
    unknown, correct = (answers == UNKNOWN).mean(axis=1), (answers == truth).mean(axis=1)
    wrong = (answers == 1 - truth).mean(axis=1)
    errors, shares = dialog.findChildren(ChartView)
    assert_series(errors, "expected k/N", ks, ks / 86)
    assert_series(errors, "error rate", ks, wrong)
    assert_series(shares, "no answer", ks, unknown)
    assert_series(shares, "correct", ks, correct)
    assert_series(shares, "wrong answers", ks, wrong / (1 - unknown))


def test_a_k_without_answers_has_no_share_of_wrong_ones(show):
    silent = ScoreAtK(
        k=1, n=45, by_class=(FoldCounts(errors=0, unknown=50, correct=0),), tied=False
    )
    other = ScoreAtK(k=5, n=45, by_class=(FoldCounts(4, 10, 6), FoldCounts(0, 20, 10)), tied=False)
    chart = show(cross_validated_answers_chart([silent, other]))
    assert_series(chart, "no answer", [1, 5], [1, 0.6])
    assert_series(chart, "wrong answers", [5], [0.2])


# The band


def band_at(chart, steps):
    """Return the ends of the 80% band, which must be level across each of these steps."""
    band = named(chart, Area, "80% band")
    left, right = (
        [np.interp(steps + side, band.x, end) for end in (band.low, band.high)]
        for side in (-0.49, 0.49)
    )
    assert_close(left, right)
    return left


def student_interval(past):
    scale = past.std(ddof=1) * np.sqrt(1 + 1 / len(past))
    return stats.t.interval(0.8, len(past) - 1, past.mean(), scale)


def test_the_gaussian_band_is_students_prediction_interval(show):
    values = np.random.default_rng(0).normal(10, 2, N)
    chart = show(band_chart(run_value_tcm(values, "gaussian"), 0.2, "height"))
    steps = STEPS[2:]
    low, high = np.transpose([student_interval(values[: step - 1]) for step in steps])
    assert_close(band_at(chart, steps), np.clip([low, high], *chart.box.viewRange()[1]))
    assert_in_view(chart, STEPS, values)

    missed = (values[2:] < low) | (values[2:] > high)
    inside, outside = named(chart, Dots, "inside"), named(chart, Dots, "outside")
    assert sorted([*inside.x, *outside.x]) == STEPS.tolist()
    assert sorted(outside.x[outside.x > 2]) == steps[missed].tolist() != []
    for dots in (inside, outside):
        assert_close(dots.y, values[dots.x - 1])


def test_a_long_band_is_thinned_and_stays_at_its_steps(show, monkeypatch):
    monkeypatch.setattr("gemviz.drawing.charts.numbers.MAX_BAND_STEPS", 25)
    values = np.random.default_rng(0).normal(10, 2, N)
    chart = show(band_chart(run_value_tcm(values, "gaussian"), 0.2, "height"))
    steps = STEPS[4:]
    ends = np.transpose([student_interval(values[: (step - 1) // 4 * 4]) for step in steps])
    assert_close(band_at(chart, steps), np.clip(ends, *chart.box.viewRange()[1]))
    assert_close(named(chart, Area, "80% band").x[[0, -1]], [0.5, N + 0.5])


def test_a_count_lies_well_inside_or_well_outside_its_band(show):
    run = run_value_tcm(np.random.default_rng(0).poisson(6, N), "poisson")
    chart = show(band_chart(run, 0.2, "calls"))
    low, high = band_at(chart, STEPS)
    depth = np.minimum(run.values - low, high - run.values)
    missed = run.p_values <= 0.2
    assert depth[~missed].min() == pytest.approx(0.5)
    assert depth[missed].max() == pytest.approx(-0.5)
    assert sorted(named(chart, Dots, "outside").x) == STEPS[missed].tolist()
