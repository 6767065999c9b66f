import multiprocessing
import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QMessageBox
from scipy import stats

from gemviz.analysis.validate import SourceKind, TrialOptions
from gemviz.drawing.layers import Interval
from gemviz.drawing.marks import Area, Brick
from gemviz.errors import UsageError
from gemviz.model import UNKNOWN
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.validation.cheats import SHIFTED
from gemviz.model.validation.sources import MechanismSource, SmoothedSource
from gemviz.model.validation.trials import NO_TRIALS
from gemviz.ui.dialogs.sampling import TrialsDialog
from tests.driving import generate
from tests.running import run_trials
from tests.ui.user import pixels_of


def legend_of(user):
    return [entry.text for entry in user.monte_carlo.law_chart.legend.entries]


def run_a_few(user, trials=60, **options):
    user.workspace.monte_carlo.options = TrialOptions(trials=trials, **options)
    user.press("Ctrl+R")
    user.push(user.monte_carlo.skip)
    user.settle()
    return user.workspace.monte_carlo.current


def start_a_long_run(user, qtbot):
    user.workspace.monte_carlo.options = TrialOptions(trials=100_000)
    user.press("Ctrl+R")
    run = user.workspace.monte_carlo.current
    qtbot.waitUntil(lambda: len(run.trials) > 0, timeout=60_000)
    return run


@pytest.mark.processes
def test_figure_4_is_one_click_and_equals_a_serial_run(user):
    user.choose("Paper's Figure 4")
    user.settle()
    run, box = user.workspace.monte_carlo.current, user.monte_carlo
    assert legend_of(user)[:2] == ["ideal GEM", "Beta(5, 195)"]
    assert box.headline.text() == "Consistent with the law"
    assert box.setting.text().startswith("1,000 trials")
    shown = re.search(r"only if its test of fit gives p < 0.0001; here p = (.*)\.", box.text.text())
    expected = stats.kstest(run.trials.ideal_errors, stats.beta(5, 195).cdf).pvalue
    assert float(shown[1]) == pytest.approx(expected, abs=0.006)
    serial = run_trials(run.experiment, 50)
    assert np.array_equal(run.trials.ideal_errors[:50], serial.ideal_errors)
    user.push(box.real)
    assert "real GEM" in legend_of(user)
    assert "14% of the trials needed a ball" in box.background.text()
    user.push(box.options)
    user.push(box.cumulative)
    assert user.monte_carlo.law_chart.box.viewRange()[1] == pytest.approx([0, 1.06])


def test_the_histogram_follows_k_and_edits_outdate_it(user, monkeypatch):
    monkeypatch.setattr("gemviz.state.monte_carlo.runs.SECONDS_FOR_FIRST_BARS", 0)
    run = run_a_few(user)
    assert isinstance(run.experiment.source, MechanismSource)
    first = run.trials
    user.type_into(user.window.k_controls.box, "7")
    assert len(run.trials) == 0
    user.settle()
    assert "Beta(7, 393)" in legend_of(user)
    assert np.array_equal(run.trials.real_errors, run_trials(run.experiment, 60).real_errors)
    user.type_into(user.window.k_controls.box, "18")
    assert run.trials is first

    user.click((0, 0))
    user.settle()
    assert user.monte_carlo.headline.text().startswith("Outdated")
    assert {"ideal GEM (outdated)", "Beta(18, 382)", "Beta(18, 383)"} <= set(legend_of(user))
    assert isinstance(run_a_few(user).experiment.source, SmoothedSource)


def test_a_trial_is_shown_with_its_wrong_area_and_the_points_stay(user):
    generate(user.workspace, "square", 40, k=3)
    own = user.points
    user.press("T")
    user.settle()
    scene, view = user.workspace.display.scene, user.workspace.trial_viewer.view
    assert len(user.workspace.monte_carlo.current.trials) == 1
    assert np.array_equal(scene.points.X, view.X)
    user.click((0.5, 0.5))
    assert user.points is own

    for layer in (user.canvas.marks, user.canvas.points):
        layer.hide()
    places = np.random.default_rng(0).uniform(view.X.min(axis=0), view.X.max(axis=0), (4000, 2))
    answers = view.fit.predict(places)
    wrong = (answers != UNKNOWN) & (answers != (places >= 0.5).all(axis=1))
    pixels = pixels_of(user.canvas.viewport())
    green = np.array(
        [QColor(int(pixels[p.y(), p.x()])).green() for p in map(user.position_of, places)]
    )
    assert wrong.sum() > 20
    assert (green[wrong] < 120).mean() > 0.8
    assert (green[~wrong] < 120).mean() < 0.03

    user.press("Esc")
    assert user.workspace.display.scene.points is own
    assert user.canvas.regions.frame.shows(own.X).all()


def test_clicking_a_bar_shows_a_trial_from_it(user):
    run, plot = run_a_few(user), user.monte_carlo.law_chart
    error = np.median(run.trials.ideal_errors[:59])
    user.click((100 * error, 1), plot=plot)
    user.settle()
    viewer = user.workspace.trial_viewer
    assert viewer.view.ideal_error == run.trials.ideal_errors[viewer.index]
    assert viewer.view.ideal_error == pytest.approx(error, abs=0.004)


def test_kept_runs_and_pinned_curves_are_overlaid(user):
    user.workspace.monte_carlo.options = TrialOptions(trials=20)
    user.press("P")
    user.document.set_k(5)
    user.choose("Compare Mechanisms")
    user.settle()
    runs = user.workspace.monte_carlo.runs
    assert [len(run.trials) for run in runs] == [20] * 3
    user.push(user.monte_carlo.options)
    user.push(user.monte_carlo.overlay)
    assert legend_of(user)[:5] == [
        *(run.title for run in runs),
        "Beta(18, 382), pinned",
        "Beta(5, 395)",
    ]
    user.choose("Moons")
    assert len(user.workspace.monte_carlo.runs) == 3
    user.choose("New")
    assert not user.workspace.monte_carlo.runs


def test_options_choose_the_source_and_the_control_fails_once(user):
    headline, monte_carlo = user.monte_carlo.headline, user.workspace.monte_carlo
    user.choose("Options")
    dialog = user.dialog(TrialsDialog)
    dialog.source.setCurrentText(SourceKind.SPLITS.value)
    user.type_into(dialog.trials, "100")
    user.push(dialog.ok)
    user.choose("Test on other data")
    user.settle()
    run = monte_carlo.current
    assert run.trials.real_errors.mean() > 2 * run.experiment.law.mean
    assert headline.text().endswith("of trials break the bound")
    assert legend_of(user)[:2] == ["honest", "cheat: test on other data"]
    assert not monte_carlo.options.cheat
    # As a document of version 1 may have it.
    monte_carlo.options = replace(monte_carlo.options, cheat=SHIFTED)
    user.choose("Run Monte Carlo")
    assert not monte_carlo.current.experiment.shifted
    user.document.set_k(399)
    assert headline.text() == "No trials for this k"


def test_the_interval_example_has_its_own_law(user):
    user.workspace.monte_carlo.options = TrialOptions(trials=30)
    user.choose("Interval Example")
    user.document.set_k(3)
    user.press("T")
    user.settle()
    assert legend_of(user) == ["trials", "Beta(9, 2)"]
    assert "largest of 10 draws" in user.caption
    scene, draws = user.workspace.display.scene, user.workspace.trial_viewer.view.X[:, 0]
    assert np.array_equal(scene.points.X[:, 0], draws)
    assert (scene.layer(Interval).low, scene.layer(Interval).high) == (draws.min(), draws.max())
    assert user.canvas.regions.frame.shows(scene.points.X).all()


def test_each_slow_trial_becomes_one_brick_at_its_error(user):
    panel, viewer = user.monte_carlo, user.workspace.trial_viewer
    assert "Run draws 1,000 fresh samples" in panel.text.text()
    user.workspace.monte_carlo.options = TrialOptions(trials=40)
    chart, still = panel.law_chart, panel.law_chart.box.viewRange()
    for _ in range(3):
        viewer.forward()
    user.settle()
    viewer.tick(60)
    bricks = [figure for figure in chart.chart.marks if isinstance(figure, Brick)]
    errors = user.workspace.monte_carlo.current.trials.ideal_errors[:3]
    for brick, error in zip(bricks, errors, strict=True):
        assert brick.corners[0, 0] <= 100 * error < brick.corners[1, 0]
    (latest,) = chart.markers.marks
    assert np.array_equal(latest.corners, bricks[-1].corners)
    assert f"{errors[2]:.2%}" in latest.label
    assert f"{errors[2]:.2%}" in user.caption
    assert chart.box.viewRange() == still
    user.push(panel.skip)
    assert not any(isinstance(figure, Brick) for figure in chart.chart.marks)
    assert panel.headline.text() == "Consistent with the law"


def test_the_run_button_plays_to_the_end_by_itself(user, qtbot):
    user.workspace.monte_carlo.options = TrialOptions(trials=1)
    user.push(user.monte_carlo.run)
    assert user.monte_carlo.skip.isVisible()
    qtbot.waitUntil(lambda: not user.monte_carlo.skip.isVisible())
    assert user.monte_carlo.headline.text() == "Too few trials to tell"


def test_compared_mechanisms_stand_side_by_side_on_one_scale(user):
    panel, monte_carlo = user.monte_carlo, user.workspace.monte_carlo
    monte_carlo.options = TrialOptions(trials=20)
    user.push(panel.compare)
    user.settle()
    runs, charts = monte_carlo.runs, panel.comparison.charts
    assert [title.text() for title in panel.comparison.titles] == [run.title for run in runs]
    for run, chart in zip(runs, charts, strict=True):
        assert chart.isVisible()
        assert chart.box.viewRange() == charts[0].box.viewRange()
        bars = next(figure for figure in chart.chart.marks if isinstance(figure, Area))
        density, _ = np.histogram(run.trials.ideal_errors, bars.x[::2] / 100, density=True)
        assert bars.high[1:-1:2] == pytest.approx(density)
    user.click((100 * runs[0].trials.ideal_errors[0], 1), plot=charts[0])
    user.settle()
    assert user.workspace.trial_viewer.view.experiment == runs[0].experiment
    user.push(panel.run)
    assert len(monte_carlo.runs) == 1
    assert panel.law_chart.isVisible()


def test_the_trials_of_edited_points_carry_their_caveat(user):
    user.click((0, 0))
    run_a_few(user, trials=5)
    assert user.monte_carlo.badge.text() == "Placed or edited points"
    assert "smoothed distribution" in user.monte_carlo.text.text()


def test_early_trials_do_not_wait_for_a_slow_batch(user, monkeypatch):
    runs, announced = user.workspace.monte_carlo, []

    def one_quick_batch(*_):
        yield from (first, NO_TRIALS)
        yield NO_TRIALS

    monkeypatch.setattr("gemviz.state.monte_carlo.runs.more_trials", one_quick_batch)
    runs.start(TrialOptions(trials=50))
    first = run_trials(runs.current.experiment, 2)
    runs.changed.connect(lambda: announced.append((runs.running, len(runs.current.trials))))
    user.workspace.jobs.finish()
    assert announced == [(True, 2), (False, 2)]


def test_too_few_points_get_a_message(user):
    user.choose("Clear")
    user.press("Ctrl+R")
    assert "at least 3 points" in user.dialog(QMessageBox).text()


@pytest.mark.parametrize("kind", [SourceKind.SMOOTHED, SourceKind.SPLITS])
def test_the_message_says_why_five_points_are_too_few(kind):
    points = Dataset(np.random.default_rng(0).random((5, 2)), np.arange(5) % 2)
    data = Prepared(points, Preparation(standardised=True, set_aside=0.7))
    with pytest.raises(UsageError, match="at least 3 points, besides those set aside"):
        TrialOptions(kind).plan(data)


@pytest.mark.processes
def test_cancel_keeps_the_trials_and_ends_the_workers(user, qtbot):
    run = start_a_long_run(user, qtbot)
    qtbot.waitUntil(user.window.status.cancel.isVisible)
    user.push(user.window.status.cancel)
    assert multiprocessing.active_children() == []
    assert f"{len(run.trials):,} of 100,000" in user.monte_carlo.setting.text()


@pytest.mark.processes
def test_closing_mid_run_ends_the_workers(user, qtbot):
    start_a_long_run(user, qtbot)
    user.window.close()
    assert multiprocessing.active_children() == []


@pytest.mark.processes
def test_a_killed_worker_loses_nothing(user, qtbot):
    run = start_a_long_run(user, qtbot)
    before = len(run.trials)
    multiprocessing.active_children()[0].kill()
    message = user.dialog(QMessageBox)
    assert "ended unexpectedly" in message.text()
    assert len(run.trials) >= before
    assert multiprocessing.active_children() == []
    message.accept()
    user.workspace.monte_carlo.start(TrialOptions(trials=5))
    user.settle()
    assert len(user.workspace.monte_carlo.current.trials) == 5


@pytest.mark.parametrize("first_bars", [0.0, 60.0])
def test_a_new_k_never_shows_the_trials_of_an_old_one(user, monkeypatch, first_bars):
    monkeypatch.setattr("gemviz.state.monte_carlo.runs.SECONDS_FOR_FIRST_BARS", first_bars)
    generate(user.workspace, "square", 60, k=5)
    monte_carlo, shown = user.workspace.monte_carlo, []
    monte_carlo.start(TrialOptions(trials=600))
    user.settle()
    run = monte_carlo.current
    monte_carlo.changed.connect(lambda: shown.append((run.experiment, run.trials)))
    for k in (6, 9, 4, 6):
        user.document.set_k(k)
        assert bool(run.trials) == bool(first_bars)
    user.settle()
    assert len(run.trials) == 600
    for experiment, trials in shown:
        assert np.array_equal(trials.real_errors, run_trials(experiment, len(trials)).real_errors)
