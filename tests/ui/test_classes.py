"""Up to ten classes in the window, and what is promised of each."""

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit

from gemviz.analysis.validate import TrialOptions
from gemviz.drawing.marks import Points
from gemviz.model import GEMClassifier
from gemviz.state.document.classes import name_class
from gemviz.ui.dialogs.basic import FormDialog
from gemviz.ui.theme import DARK, LIGHT
from tests.driving import generate
from tests.ui.user import RIGHT, pixels_of


def name(user, command, text):
    user.choose(command)
    dialog = user.dialog(FormDialog)
    dialog.findChild(QLineEdit).setText(text)
    accepted = dialog.ok.isEnabled()
    dialog.accept() if accepted else dialog.reject()
    user.settle()
    return accepted


def test_a_class_is_added_named_drawn_with_saved_and_removed(user, tmp_path):
    user.choose("New")
    assert name(user, "Add Class", " <b>fish ")
    user.click((0.2, 0.2))
    user.click((0.8, 0.2), RIGHT)
    user.choose("Class 1")
    user.click((0.5, 0.8))
    assert [name(user, "Rename Class", text) for text in ("<B>Fish", "NA", "", "owl")] == [
        *[False] * 3,
        True,
    ]
    assert user.points.y.tolist() == [2, 0, 1]
    assert user.legend[:3] == ["class 0", "owl", "<b>fish"]
    user.workspace.store.save(path := tmp_path / "three.gemviz")
    user.settle()
    assert user.workspace.store.read(path).data.points.class_names == ("0", "owl", "<b>fish")
    user.choose("Remove Class")
    assert (user.points.class_names, user.points.y.tolist()) == (("0", "<b>fish"), [1, 0])
    assert not user.window.commands["Remove Class"].isEnabled()
    user.choose("Undo")
    assert user.points.y.tolist() == [2, 0, 1]


def test_ten_classes_have_a_key_and_a_colour_each_and_fit_the_window(user):
    user.choose("New")
    for label in range(2, 10):
        name_class(user.document, label, f"a long name {label}")
    assert not user.window.commands["Add Class"].isEnabled()
    places = [(0.1 + 0.09 * label, 0.2 + 0.6 * (label % 2)) for label in range(10)]
    with user.qtbot.waitActive(user.window):
        user.window.activateWindow()
    user.canvas.setFocus()
    for key, place in zip("1234567890", places, strict=True):
        user.press(key)
        user.click(place)
    user.document.set_k(9)
    user.push(user.guarantee.by_class)
    user.settle()
    assert user.points.y.tolist() == list(range(10))
    assert (user.window.width(), user.window.height()) == (1366, 768)
    toolbar = user.window.toolbar
    assert toolbar.widgetForAction(user.window.commands["Fit to View"]).isVisible()
    painted = set(pixels_of(user.canvas).ravel().tolist())
    assert all(QColor(colour).rgba() in painted for colour in user.canvas.theme.classes[1:])
    for theme in (LIGHT, DARK):
        assert len({theme.colour(f"tint{label}") for label in range(10)}) == 10


def test_flip_gives_the_chosen_class_or_the_next(user):
    generate(user.workspace, "trio", 12, k=3)
    user.choose("Flip")
    user.choose("Class 2")
    row, labels = int(np.argmin(user.points.y)), []
    for _ in range(2):
        user.click(user.points.X[row])
        labels.append(user.points.y[row])
    assert labels == [2, 0]


def test_a_renamed_table_keeps_its_columns_and_order_and_a_mechanism_its_names(user):
    user.choose("Iris: three species")
    user.document.prepare("Shuffle", shuffle_seed=3)
    before = user.points
    name_class(user.document, 1, "middle")
    assert user.points.same_rows(before)
    assert (user.points.class_names[1], len(user.document.data.dataset.features)) == ("middle", 4)
    user.document.prepare("Classes", positive="setosa")
    name_class(user.document, 0, "large")
    assert (user.points.class_names, user.points.counts) == (("large", "setosa"), (100, 50))
    assert np.array_equal(user.points.X, before.X)
    generate(user.workspace, "trio", 12, k=3)
    name_class(user.document, 0, "top")
    user.workspace.sampler.resize(30)
    assert (user.points.class_names, len(user.points)) == (("top", "1", "2"), 30)


def test_by_class_says_what_the_estimator_certifies_and_follows_k(user):
    generate(user.workspace, "trio", 300, k=5)
    user.push(user.guarantee.by_class)
    user.document.set_k(20)
    user.settle()
    own = GEMClassifier(20).fit(user.points.X, user.points.y).certificate_
    panel = user.guarantee.certificate
    assert [text.text() for text in panel.promises if text.isVisible()] == [
        f"At most {np.ceil(1000 * bound) / 10}% of class {label} cases get a wrong label."
        for label, bound in own.wrong_by_class.items()
    ]
    assert panel.bases[2].text().startswith(f"{own.rows_by_class[2]} rows, ")
    assert f"at least {np.floor(1000 * own.right) / 10}% the right one" in panel.overall.text()
    assert not user.guarantee.classes.alarming
    name_class(user.document, 3, "unseen")
    assert user.guarantee.classes.text() == "But nothing is promised of unseen cases."
    assert user.guarantee.classes.alarming


def test_each_trials_classes_are_plotted_against_their_bounds_and_saved(user, tmp_path):
    generate(user.workspace, "trio", 100, k=10)
    user.workspace.monte_carlo.start(TrialOptions(trials=4))
    user.choose("By Class")
    user.settle()
    user.workspace.store.save(path := tmp_path / "run.gemviz")
    user.settle()
    user.workspace.store.open(path)
    user.settle()
    chart, run = user.monte_carlo.class_chart, user.workspace.monte_carlo.current
    marks = [figure.places for figure in chart.chart.marks if isinstance(figure, Points)]
    X, y = run.experiment.source.draw(run.experiment.generator(3))
    bounds = GEMClassifier(10).fit(X, y).certificate_.wrong_by_class.values()
    expected = 100 * np.column_stack((list(bounds), run.trials.class_errors[3]))
    assert chart.isVisible()
    assert np.allclose([places[3] for places in marks], expected)
    assert "over its bound in 0 of 4 trials" in user.monte_carlo.text.text()


def test_classifying_a_labelled_table_shows_its_score_as_text(user, tmp_path):
    name_class(user.document, 1, "<i>odd")
    (path := tmp_path / "new.csv").write_text("x,y,label\n0,0,0\n0.1,0,<i>odd\n40,0,<i>odd\n")
    user.settle()
    text = user.classify(path).summary.toPlainText()
    assert "Of 3 labelled rows, 1 got a wrong label" in text
    assert "<i>odd 1 0 1 " in " ".join(text.split())
