"""Many features, rows set aside and the hold-out, in the window."""

import json
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox
from sklearn.datasets import load_breast_cancer

import gemviz
from gemviz.analysis.validate import TrialOptions
from gemviz.drawing.figures import CANVAS
from gemviz.drawing.layers import Regions, SetAside, Unanswered, answer_fill
from gemviz.model import UNKNOWN, GEMClassifier, HoldOutClassifier
from gemviz.model.methods.gem.method import Gem
from gemviz.model.methods.holdout.learners import LEARNERS
from gemviz.model.methods.holdout.method import HoldOut
from gemviz.state.online.replay import Backdrop
from gemviz.ui.dialogs.columns import ALL_FEATURES, LEARNED_VIEW, ColumnsDialog
from tests.driving import generate
from tests.ui.test_export import exported, text_in
from tests.ui.user import pixels_of

CANCER = load_breast_cancer(as_frame=True).frame
X, Y = CANCER.iloc[:, :-1], CANCER.target.to_numpy()


def open_cancer(user, tmp_path, use):
    CANCER.to_csv(path := tmp_path / "cancer.csv", index=False)
    user.workspace.loader.open_file(path)
    dialog = user.dialog(ColumnsDialog)
    user.settle()
    assert "a view of 30 features" in dialog.summary.text()
    dialog.use.setCurrentIndex(use)
    user.settle()
    user.push(dialog.ok)
    user.settle()
    user.document.set_k(12)
    user.settle()


def rows_on_canvas(user):
    """The table comes in runs of one class, so the window has shuffled it."""
    return X.iloc[user.points.lines - 2]


def choose_hold_out(user):
    QTest.keyClick(user.window.k_controls.method.methods, Qt.Key.Key_Down)
    user.settle()


def test_the_learned_view_shows_the_classifier_itself(user, tmp_path):
    open_cancer(user, tmp_path, LEARNED_VIEW)
    model = GEMClassifier(12, view="learned").fit(X, Y)
    assert user.fit.predict(user.points.X).tolist() == model.predict(rows_on_canvas(user)).tolist()
    assert user.canvas.shown.layer(Regions).regions == user.fit.regions
    assert user.canvas.shown.layer(SetAside).rows.sum() == 190
    assert "a view of 30 features" in user.guarantee.qualifier.text()
    assert user.guarantee.details.text().startswith("N = 380")
    assert any(name in user.canvas.axis_names[0] for name in X.columns)
    before, brush = user.points, user.window.commands["Brush"]
    user.click(user.points.X[0])
    assert (user.points is before, brush.isEnabled()) == (True, False)
    assert "cannot be edited" in brush.toolTip()
    assert user.replay_bar.scrub.maximum() + 1 == 379


def test_all_features_show_outcomes_and_say_why_there_are_no_regions(user, tmp_path):
    open_cancer(user, tmp_path, ALL_FEATURES)
    user.workspace.loader.choose_method(Gem("balls"))
    user.settle()
    assert user.canvas.shown.layer(Regions) is None
    assert "No regions are drawn" in user.caption
    assert "cannot be drawn" in user.window.k_controls.construct.toolTip()
    choose_hold_out(user)
    user.document.set_k(3)
    user.settle()
    answers = HoldOutClassifier(k=3).fit(X, Y).predict(rows_on_canvas(user))
    unanswered = user.canvas.shown.layer(Unanswered).places
    assert np.array_equal(unanswered, user.points.X[answers == UNKNOWN])
    assert len(unanswered) > 0
    user.choose("Try New Points")
    assert sum(user.workspace.try_out.outcomes.counts) == 1000
    user.workspace.monte_carlo.options = TrialOptions(trials=1)
    user.choose("One More Trial")
    user.settle()
    assert user.caption.startswith("Trial 1 errs")
    user.replay_bar.scrub.setValue(50)
    user.settle()
    assert "No map" in user.canvas.shown.hint


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_contours_are_the_answers_and_a_step_never_retrains(user, monkeypatch, learner):
    trained, own = [], LEARNERS[learner]
    counting = own._replace(train=lambda *rows: trained.append(1) or own.train(*rows))
    monkeypatch.setitem(LEARNERS, learner, counting)
    generate(user.workspace, "trio", 300, k=3, noise=0.03)
    user.workspace.loader.choose_method(HoldOut(learner))
    for layer in (user.canvas.points, user.canvas.marks):
        layer.hide()
    places = np.random.default_rng(0).uniform(-3, 3, (300, 2))
    for k in (4, 9):
        user.document.set_k(k)
        answers, pixels = user.fit.predict(places), pixels_of(user.canvas.viewport())
        fills = {user.canvas.theme.fill(answer_fill(label)).rgba(): label for label in range(3)}
        painted = [fills.get(pixels[at.y(), at.x()], -1) for at in map(user.position_of, places)]
        assert len(set(answers)) > 2
        assert np.mean(painted == answers) > 0.9
    assert len(trained) == 1
    assert b"<image" not in exported(user, CANVAS, "svg")


def test_training_can_be_cancelled(user, monkeypatch):
    release, own = threading.Event(), LEARNERS["logistic"]
    slow = own._replace(train=lambda *rows: release.wait(60) and own.train(*rows))
    monkeypatch.setitem(LEARNERS, "logistic", slow)
    user.document.change(method=HoldOut())
    user.workspace.jobs.cancel(user.workspace.jobs.of(user.workspace.fitting))
    assert "cancelled" in user.canvas.shown.hint
    release.set()
    user.document.set_k(5)
    assert user.fit.n == 268


def test_the_hold_out_replays_validates_and_is_saved(user, tmp_path):
    generate(user.workspace, "gaussians", 150, k=4)
    choose_hold_out(user)
    workspace = user.workspace
    assert "learned from them" in user.window.commands["Start"].toolTip()
    workspace.monte_carlo.start(TrialOptions(trials=3))
    workspace.cross_validator.start(("x", "y"), "4", 0, False)
    user.settle()
    assert workspace.monte_carlo.current.experiment.law == workspace.fitting.result.guarantee.law
    assert workspace.cross_validator.result.outcome.protocol.n == 91
    assert "GEM's own law" in user.monte_carlo.background.text()
    workspace.store.save(path := tmp_path / "held.gemviz")
    user.replay_bar.scrub.setValue(60)
    workspace.replay.show_backdrop(Backdrop.GEM)
    user.settle()
    assert user.caption.startswith("Hold-out on the first 60 points, k = 4: at most")
    saved = workspace.store.read(path)
    assert (saved.recipe.method, saved.data.n) == (HoldOut(), 101)
    workspace.loader.choose_method(Gem())
    assert (user.fit.n, user.document.recipe.method) == (150, Gem())


def test_few_answers_bring_the_offer_to_compare_at_the_same_bound(user):
    assert not user.window.stage.offer.isVisible()
    generate(user.workspace, "gaussians", 600, k=20, noise=0.03)
    user.settle()
    assert "never errs on its own points" in user.caption
    user.push(user.window.stage.offer)
    user.settle()
    own, rival = user.workspace.fitting.result, user.workspace.comparison.result
    expected = HoldOutClassifier(risk=own.guarantee.bound).fit(user.points.X, user.points.y)
    assert (rival.fit.k, rival.guarantee.bound) == (expected.k_, expected.bound_)
    assert user.window.second_canvas.shown.result is rival
    assert rival.unknown_points < own.unknown_points
    panel = user.guarantee
    assert [entry.text for entry in panel.comparison_chart.legend.entries][:2] == [
        "GEM",
        "Hold-out",
    ]
    assert panel.choosing.isVisible()
    assert "covered by neither bound" in text_in(exported(user, CANVAS, "svg", (1500, 600)))
    user.press("Esc")
    user.settle()
    assert not user.window.second_canvas.isVisible()


def test_a_model_and_a_report_are_exported(user, tmp_path):
    open_cancer(user, tmp_path, LEARNED_VIEW)
    for command, name in (("Export Model", "view.json"), ("Export Report", "report.pdf")):
        user.choose(command)
        user.pick_file(tmp_path / name)
        user.settle()
    answers = [(0, 1, "unknown")[label] for label in user.workspace.fitting.result.answers]
    model = gemviz.load_model(tmp_path / "view.json")
    assert model.predict(rows_on_canvas(user)).tolist() == answers
    saved = json.loads((tmp_path / "view.json").read_text("utf-8"))
    assert len(saved["classifier"]["regions"]) == len(user.fit.regions)
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    user.workspace.loader.choose_method(HoldOut("svm"))
    user.settle()
    user.choose("Export Model")
    user.pick_file(tmp_path / "svm.json")
    assert "Save a document instead" in user.dialog(QMessageBox).text()
