import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from sklearn.svm import SVC

from gemviz.drawing.layers import NewPoint, Regions, TcmMap
from gemviz.drawing.marks import Area, Dots, Label, RowTitle
from gemviz.drawing.scenes import map_at
from gemviz.files.resources import SAMPLES
from gemviz.model import UniversalMeasure, fit_gem, run_tcm
from gemviz.model.data.population import Population
from gemviz.model.tcm.online import OnlineTcm
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.state.online.replay import Backdrop
from tests.driving import generate, open_points
from tests.ui.user import pixels_of


@pytest.fixture
def panel(user):
    generate(user.workspace, "gaussians", 60, k=8)
    user.settle()
    return user.online


def open_sample(user, name):
    user.choose(next(sample.title for sample in SAMPLES if sample.name == name))
    user.settle()


def test_the_tab_opens_on_a_prediction_with_a_label_whenever_there_are_new_data(user, panel):
    workspace, head = user.workspace, user.workspace.replay.playhead

    def assert_at_the_start():
        user.settle()
        assert (head.replaying, head.revealed, head.moving) == (True, False, False)
        assert head.step > 20
        assert np.array_equal(user.canvas.shown.layer(NewPoint).place, user.points.X[head.step])
        assert panel.readout.prediction.text().startswith(("One label", "Uncertain"))
        assert user.window.replay_controls.isVisible()
        assert not user.window.k_controls.isVisible()

    assert_at_the_start()
    head.seek(20)
    workspace.online.change(randomised=False)
    user.settle()
    assert head.step == 20
    generate(workspace, "square", 40, k=3)
    assert_at_the_start()
    head.seek(20)
    workspace.document.prepare("Standardise", standardised=True)
    assert_at_the_start()

    workspace.display.open_tab("guarantee")
    assert not panel.readout.prediction.text()
    open_sample(user, "iris")
    assert not head.replaying
    workspace.loader.generate(Population(MECHANISMS["square"]), 50, seed=1)
    assert workspace.tcm.result is None
    workspace.display.open_tab("online")
    assert_at_the_start()


def test_the_shaded_share_is_the_p_value(user, panel):
    user.replay_bar.scrub.setValue(40)
    figures = panel.strangeness.chart.marks
    expected = 100 * run_tcm(user.points.X, user.points.y).p_values[40]
    shaded = [figure for figure in figures if isinstance(figure, Area)][1::2]
    assert [area.x.max() for area in shaded] == pytest.approx(expected)
    assert [dot.x for dot in figures if isinstance(dot, Dots)] == pytest.approx(expected)
    assert all((np.diff(area.high) <= 0).all() for area in shaded)


def test_a_slow_ranking_is_never_that_of_another_step(user, panel, monkeypatch):
    monkeypatch.setattr("gemviz.state.online.asking.MAX_RANKED_AT_ONCE", 0)
    workspace = user.workspace
    for step in (30, 50):
        workspace.replay.playhead.seek(step)
        assert workspace.replay.asking.answer().ranking is None
        workspace.jobs.advance(0)
        user.settle() if step == 50 else workspace.replay.playhead.seek(40)
    assert np.array_equal(
        workspace.replay.asking.answer().ranking.p_values, workspace.tcm.result.run.p_values[50]
    )


def test_the_caption_states_the_fit_on_show(user, panel):
    user.workspace.replay.show_backdrop(Backdrop.GEM)
    user.replay_bar.scrub.setValue(30)
    user.settle()
    on_show, whole = user.canvas.shown.result, user.workspace.fitting.result
    assert on_show.fit.n == 30
    assert user.window.k_controls.isVisible()
    assert f"{on_show.guarantee.limit} wrong (95% confidence)" in user.caption
    assert whole.guarantee.limit not in user.caption


def test_one_click_goes_to_the_alarm(user, panel):
    user.push(panel.buttons["drift"])
    user.push(panel.alarm)
    assert user.workspace.replay.playhead.seen == 60
    open_sample(user, "drift")
    user.push(panel.alarm)
    evidence = np.exp(user.workspace.tcm.result.run.log_martingale)
    assert user.workspace.replay.playhead.seen == 1 + np.flatnonzero(evidence >= 100)[0]
    assert panel.charts["martingale"].isVisible()


def test_one_page_is_on_show_and_the_tally_always(user, panel):
    def charts():
        return [name for name, chart in panel.charts.items() if chart.isVisible()]

    user.replay_bar.scrub.setValue(49)
    errors = run_tcm(user.points.X, user.points.y).counts(0.05).errors[49]
    user.push(panel.options)
    user.press("F5")
    assert (charts(), panel.strangeness.isVisible(), panel.form.isVisible()) == ([], True, False)
    for page, expected in (("errors", ["walk"]), ("drift", ["martingale", "p-values"])):
        user.push(panel.buttons[page])
        assert (charts(), panel.strangeness.isVisible()) == (expected, False)
        assert panel.tally.isVisible()
        assert panel.tally.text().startswith(f"{errors} error")
        assert panel.tally.text().endswith(f"in 50 steps ({errors / 50:.1%}); δ·n = 2.5")


def test_each_prediction_comes_before_its_label(user, panel):
    run, display = run_tcm(user.points.X, user.points.y), user.workspace.display
    assert panel.isVisible()
    user.replay_bar.scrub.setValue(29)
    user.push(user.replay_bar.forward)
    assert user.replay_bar.position.text() == "Step 31 of 60"
    titles = [mark for mark in panel.strangeness.chart.marks if isinstance(mark, RowTitle)]
    assert [title.verdict[6:11] for title in titles] == [f"{p:.3f}" for p in run.p_values[30]]
    assert np.array_equal(display.scene.points.X, user.points.X[:30])
    assert display.scene.layer(NewPoint).style is None
    assert "hidden" in panel.readout.outcome.text()
    for label, (place,) in display.scene.layer(NewPoint).neighbours.items():
        own = user.points.X[:30][user.points.y[:30] == label]
        assert np.array_equal(place, own[np.hypot(*(own - user.points.X[30]).T).argmin()])
    user.press("]")
    assert display.scene.layer(NewPoint).style == user.points.y[30]
    assert panel.readout.outcome.text().startswith(f"It was class {user.points.y[30]}")
    user.press("Esc")
    assert display.scene.points is user.points
    assert display.scene.layer(Regions).regions == user.fit.regions


def test_delta_changes_the_words_without_a_new_run(user, panel):
    result = user.workspace.tcm.result
    p = result.run.p_values
    step = int(np.flatnonzero((p.min(axis=1) > 0.01) & (p.max(axis=1) < 0.45))[-1])
    user.replay_bar.scrub.setValue(step)
    user.type_into(user.replay_bar.delta, "0.5")
    assert panel.readout.prediction.text() == "Uncertain: class 0 or class 1"
    user.replay_bar.delta_slider.setFocus()
    user.press("End")
    assert panel.readout.prediction.text().startswith("Empty")
    assert panel.readout.outcome.text().endswith("an error.")
    assert user.workspace.tcm.result is result


def test_playing_runs_to_the_end(user, panel, qtbot):
    user.replay_bar.speed.setCurrentIndex(user.replay_bar.speed.count() - 1)
    user.push(user.replay_bar.last)
    user.push(user.replay_bar.play)
    assert user.workspace.replay.playhead.step == 0
    qtbot.waitUntil(lambda: not user.workspace.replay.playhead.moving)
    assert user.replay_bar.position.text() == "Step 60 of 60"


def test_the_painted_map_is_what_tcm_would_predict(user, panel):
    user.push(panel.buttons["errors"])
    user.settle()
    user.click((40, 1), plot=panel.charts["walk"])
    user.settle()
    assert user.workspace.replay.playhead.step == 39
    user.canvas.points.hide()
    user.canvas.marks.hide()
    colours = {(): "empty", (0,): "tint0", (1,): "tint1", (0, 1): "uncertain"}
    pixels, seen = pixels_of(user.canvas.viewport()), []
    for place in np.random.default_rng(0).uniform(*user.points.bounds(), (80, 2)):
        at = user.position_of(place)
        around = pixels[at.y() - 2 : at.y() + 3, at.x() - 2 : at.x() + 3]
        if len(np.unique(around)) > 1:
            continue  # The map's cells are two pixels wide, and blend at its edges.
        tcm = OnlineTcm([0, 1])
        for x, label in zip(user.points.X[:39], user.points.y[:39], strict=True):
            tcm.predict(x)
            tcm.learn(label)
        predicted = tuple(np.flatnonzero(tcm.predict(place) > 0.05).tolist())
        assert around[0, 0] == QColor(user.canvas.theme.colour(colours[predicted])).rgba()
        seen.append(around[0, 0])
    assert len(seen) > 40
    assert len(set(seen)) >= 3


def test_both_maps_share_one_view(user, panel):
    user.replay_bar.scrub.setValue(45)
    user.workspace.replay.show_backdrop(Backdrop.BOTH)
    user.settle()
    second = user.window.second_canvas
    fresh = fit_gem(user.points.X[:45], user.points.y[:45], 8)
    assert user.canvas.shown.result.fit.support == fresh.support
    assert second.isVisible()
    assert second.shown.layer(TcmMap)
    user.scroll((1, 1), notches=2)
    centres = [np.mean(canvas.box.viewRange(), axis=1) for canvas in (user.canvas, second)]
    assert centres[0] == pytest.approx(centres[1])
    user.press("Esc")
    assert not second.isVisible()
    user.press("F5")
    user.replay_bar.scrub.setValue(20)
    user.settle()
    assert user.canvas.regions.frame == pytest.approx(second.regions.frame, rel=0.01)
    assert user.caption.startswith("GEM on the first 20 points, k = 8: ")


def test_edits_and_settings_update_the_run(user, panel):
    user.press("Esc")
    user.click((0, 0))
    assert user.online is panel
    user.push(panel.options)
    user.push(panel.form.randomised)
    user.settle()
    fresh = run_tcm(user.points.X, user.points.y, randomised=False)
    assert np.array_equal(user.workspace.tcm.result.run.p_values, fresh.p_values)
    QTest.keyClick(panel.form.measure, Qt.Key.Key_Down)
    user.settle()
    assert not np.array_equal(user.workspace.tcm.result.run.p_values, fresh.p_values)


def test_sorted_penguins_raise_the_alarm_and_shuffling_ends_it(user, panel):
    user.push(user.replay_bar.last)
    assert "or proves it" in panel.notice.text.text()
    open_sample(user, "penguins")
    own = user.points
    assert "come in blocks" in panel.notice.text.text()
    user.push(user.replay_bar.last)
    assert "martingale passed 100" in panel.notice.text.text()
    user.push(panel.shuffle)
    user.settle()
    assert panel.form.shuffled.isChecked()
    assert not panel.shuffle.isVisible()
    assert user.points is own


def test_drift_raises_the_alarm(user, panel):
    assert "order" not in user.guarantee.caveats.text()
    open_sample(user, "drift")
    assert "order" in user.guarantee.caveats.text()
    user.push(user.replay_bar.last)
    assert "martingale passed 100" in panel.notice.text.text()


def test_one_class_drawn_after_the_other_is_noticed(user, panel):
    X = np.random.default_rng(0).normal(size=(40, 2)) + np.repeat([0, 8], 20)[:, None]
    open_points(user.workspace, X, np.repeat([0, 1], 20))
    user.settle()
    assert "does not look random" in panel.notice.text.text()


def test_many_rows_wait_to_be_asked(user, panel, monkeypatch):
    monkeypatch.setattr("gemviz.state.online.tcm.MAX_ROWS_UNASKED", 60)
    user.press("Esc")
    user.click((0, 0))
    assert user.online is panel
    user.settle()
    assert user.workspace.tcm.result is None
    user.push(panel.run)
    user.settle()
    assert len(user.workspace.tcm.result.run) == 61


def test_best_possible_curves_need_a_known_mechanism(user, panel):
    user.push(panel.buttons["limits"])
    assert "limit S(δ)" in [entry.text for entry in panel.charts["rates"].legend.entries]
    open_sample(user, "iris")
    legend = [entry.text.split()[0] for entry in panel.charts["rates"].legend.entries]
    assert legend == ["errors", "uncertain", "empty"]
    assert not panel.charts["predictability"].chart.has_axes


def test_by_class_the_map_and_the_ranking_agree_with_the_run(user, panel):
    workspace = user.workspace
    panel.form.by_class.click()
    user.settle()
    workspace.replay.playhead.seek(30)
    result = workspace.tcm.result
    expected = run_tcm(result.X, result.points.y, by_class=True).p_values[30].tolist()
    assert result.run.p_values[30].tolist() == expected
    assert workspace.replay.asking.answer().ranking.p_values.tolist() == expected
    assert map_at(result, 30)(result.points.X[30:31])[0].tolist() == expected


SUM = re.compile(
    r"p\(class (\d)\) = \((\d+) stranger \+ ([\d.]+) × (\d+) ties?\) / (\d+) = ([\d.]+)"
)


def next_p_values(points, step, place, **options):
    X = np.vstack((points.X[:step], place))
    return run_tcm(X, points.y[: step + 1], **options).p_values[-1]


@pytest.mark.parametrize("measure", ["nearest", "universal"])
def test_a_place_gets_the_sums_that_a_point_there_would(user, panel, measure):
    user.workspace.online.change(measure=measure)
    user.settle()
    user.replay_bar.scrub.setValue(45)
    user.hover((0, 0))
    user.hover((0.3, 0.4))
    new = user.canvas.shown.layer(NewPoint)
    assert new.place == pytest.approx((0.3, 0.4), abs=0.03)
    options = {"measure": UniversalMeasure()} if measure == "universal" else {}
    expected = next_p_values(user.points, 45, new.place, **options)
    sums = np.array(SUM.findall(panel.readout.sums.text()), float)
    labels, stranger, tau, ties, count, p_values = sums.T
    assert labels.tolist() == [0, 1]
    assert p_values == pytest.approx(expected, abs=0.0005)
    assert (stranger + tau * ties) / count == pytest.approx(expected, abs=0.0005)
    details = panel.readout.details.text()
    assert f"τ = {tau[0]:.4f}" in details
    assert f"Credibility {expected.max():.3f}" in details
    assert f"Confidence {1 - expected.min():.3f}" in details
    if measure == "universal":
        seen = user.points.X[:45]
        nearest = seen[np.hypot(*(seen - new.place).T).argsort()[:7]]
        assert sorted(np.vstack(list(new.neighbours.values())).tolist()) == sorted(nearest.tolist())


def test_a_click_keeps_a_place_until_escape_or_another_step(user, panel):
    def is_at(place):
        return user.canvas.shown.layer(NewPoint).place == pytest.approx(place, abs=0.03)

    user.replay_bar.scrub.setValue(45)
    own = user.points
    user.click((1, 1))
    user.hover((-1, 0))
    assert is_at((1, 1))
    user.press("Esc")
    assert is_at(own.X[45])
    user.drag((1, 1), (0, 0))
    assert user.workspace.replay.asking.kept is None
    user.click((1, 1))
    user.press("]")
    assert is_at(own.X[46])
    assert user.points is own


def test_a_place_is_answered_before_its_ranking_is_ready(user, panel, monkeypatch):
    monkeypatch.setattr("gemviz.state.online.asking.MAX_RANKED_AT_ONCE", 0)
    asking = user.workspace.replay.asking
    user.replay_bar.scrub.setValue(45)
    asking.keep(np.array((0.3, 0.4)))
    early = asking.answer()
    user.settle()
    assert early.ranking is None
    assert early.p_values.tolist() == asking.answer().ranking.p_values.tolist()


def test_the_svm_is_that_of_the_points_seen(user, panel):
    generate(user.workspace, "moons", 200, k=3)
    user.push(panel.buttons["limits"])
    user.settle()
    user.replay_bar.scrub.setValue(149)
    user.settle()
    d = len(
        SVC(C=1000)
        .fit(user.points.X[:150] - user.points.X[:150].mean(axis=0), user.points.y[:150])
        .support_
    )
    bound = (d * np.log(np.e * 150 / d) + np.log(150 / 0.05)) / (150 - d)
    own, svm = (mark.text for mark in panel.svm.chart.marks if isinstance(mark, Label))
    assert own.endswith(": 5%")
    assert float(svm.split("150 points: ")[1][:-1]) == pytest.approx(100 * bound, abs=0.1)


def test_a_class_that_fares_far_worse_is_named_and_one_click_mends_it(user, panel):
    rng = np.random.default_rng(0)
    y = (rng.random(1500) < 0.05).astype(int)
    open_points(user.workspace, rng.normal(size=(1500, 2)) + y[:, None], y)
    user.settle()
    user.push(user.replay_bar.last)
    missed = run_tcm(user.points.X, y).true_p_values <= 0.05
    assert f"missed {missed[y == 1].sum()} of {y.sum()} times" in panel.notice.text.text()
    assert panel.by_class_tally.text().endswith(f"{missed[y == 1].sum()}/{y.sum()}")
    user.push(panel.by_class)
    user.settle()
    assert "far worse" not in panel.notice.text.text()
    assert user.workspace.online.options.by_class


def test_drawing_on_an_empty_canvas_is_not_cut_short_by_a_replay(user, panel):
    user.workspace.start_empty()
    for place in ((0.2, 0.2), (0.5, 0.5), (0.8, 0.3)):
        user.click(place)
        user.settle()
    assert (len(user.points), user.workspace.display.tab) == (3, "guarantee")
