import csv
import multiprocessing

import numpy as np
import pytest
from PySide6.QtCore import Qt
from sklearn.datasets import load_iris

from gemviz.files.resources import SAMPLES
from gemviz.files.tables.labels import guessed_dataset
from gemviz.files.tables.reader import read_table
from gemviz.model.data.preparation import Preparation
from gemviz.model.validation import crossval
from gemviz.model.validation.folds import FoldPlan
from gemviz.state.document.edits import Flip
from gemviz.state.document.loading import ColumnChoice
from gemviz.ui.dialogs.crossval import CrossValidationDialog
from tests.running import cross_validate


@pytest.fixture
def dialog(user):
    user.choose("Cross-validate")
    return user.dialog(CrossValidationDialog)


@pytest.fixture
def validator(user, monkeypatch):
    monkeypatch.setattr(crossval, "GAMMAS", (16.0,))
    return user.workspace.cross_validator


def open_iris(user, **options):
    table = read_table(next(sample for sample in SAMPLES if sample.name == "iris").path)
    preparation = Preparation(table.names[2:4], "versicolor", "virginica", **options)
    user.workspace.loader.use_choice(ColumnChoice(guessed_dataset(table, "Iris"), preparation))
    user.settle()


def run(user, dialog, ks):
    user.type_into(dialog.form.ks, ks)
    user.push(dialog.run)
    user.settle()


def shown_counts(dialog):
    table = dialog.results.scores
    return [[int(table.item(row, c).text()) for c in range(4)] for row in range(table.rowCount())]


def counts_of(protocol):
    return [[s.k, s.errors, s.unknown, s.correct] for s in cross_validate(protocol).scores]


def test_the_suggested_ks_follow_the_slider_until_the_user_types(user, dialog):
    assert not dialog.isModal()
    user.document.set_k(23)
    assert "23" in dialog.form.ks.text().split(", ")
    user.type_into(dialog.form.ks, "5 6")
    user.document.set_k(24)
    assert dialog.form.ks.text() == "5 6"


def test_it_uses_the_chosen_features_classes_and_scaling(user, dialog, validator, tmp_path):
    open_iris(user, standardised=True, set_aside=0, shuffle_seed=1)
    assert dialog.form.chosen_features == ["petal_length_cm", "petal_width_cm"]
    user.push(dialog.form.all)
    assert "standardised" in dialog.form.statement.text()
    dialog.form.features.item(1).setCheckState(Qt.CheckState.Unchecked)
    user.type_into(dialog.form.seed, "7")
    user.push(dialog.form.compare)
    run(user, dialog, "3, 8")
    X, species = load_iris(return_X_y=True)
    expected = counts_of(FoldPlan(X[50:, [0, 2, 3]], species[50:] == 1, (3, 8), 7, True))
    assert shown_counts(dialog) == expected
    assert dialog.results.comparison.rowCount() == 4

    user.push(dialog.save)
    user.pick_file(tmp_path / "results.csv")
    user.settle()
    rows = list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    names = "k", "errors", "unknown", "correct"
    assert [[int(row[name]) for name in names] for row in rows[:2]] == expected
    assert [row["method"] for row in rows[4:6]] == ["SVM, hard margin", "SVM, soft margin"]
    assert [(row["k"], row["class"]) for row in rows[6:8]] == [
        ("3", "virginica"),
        ("3", "versicolor"),
    ]
    assert int(rows[6]["errors"]) + int(rows[7]["errors"]) == expected[0][1]


def test_edited_points_are_used_as_they_are(user, dialog, validator):
    open_iris(user)
    run(user, dialog, "4")
    assert "changed" not in dialog.results.subject.text()
    user.document.edit("Flip", Flip(5, 0))
    assert "changed" in dialog.results.subject.text()
    assert "edited" in dialog.form.statement.text()
    run(user, dialog, "4")
    points = user.points.taken(np.argsort(user.points.lines))
    assert np.array_equal(validator.result.outcome.protocol.y, points.y)
    assert shown_counts(dialog) == counts_of(FoldPlan(points.X, points.y, (4,)))
    user.document.undo()
    assert dialog.form.features.count() == 4


def test_bad_settings_are_explained(user, dialog, validator):
    for ks, message in (("5, x", 'not "x"'), ("360", "from 1 to 359"), (",", "one value of k")):
        run(user, dialog, ks)
        assert message in dialog.problem.text()
    user.push(dialog.form.none)
    run(user, dialog, "5")
    assert "At least one feature" in dialog.problem.text()
    user.push(dialog.form.all)
    user.document.clear()
    run(user, dialog, "1")
    assert "at least 10 rows" in dialog.problem.text()
    assert not dialog.save.isEnabled()


@pytest.mark.processes
def test_cancel_and_closing_end_its_own_workers_only(user, dialog):
    def start():
        user.push(dialog.run)
        user.qtbot.waitUntil(lambda: set(multiprocessing.active_children()) > others)

    monte_carlos = user.workspace.workers.submit(abs, -1)
    others = set(multiprocessing.active_children())
    start()
    assert dialog.progress.isVisible()
    user.push(dialog.cancel)
    assert set(multiprocessing.active_children()) == others
    assert not dialog.progress.isVisible()
    assert user.workspace.cross_validator.result is None
    assert monte_carlos.result(timeout=60) == 1
    start()
    user.workspace.close()
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("scale", [1, 2])
def test_no_explanation_is_clipped_in_a_small_dialog(user, dialog, validator, scale):
    def assert_whole():
        dialog.resize(1, 1)
        user.settle()
        for label in (dialog.form.statement, dialog.results.subject, dialog.results.notes):
            needed = label.heightForWidth(label.width()) if label.text() else 0
            assert label.visibleRegion().boundingRect().height() >= needed

    font = dialog.font()
    font.setPointSizeF(scale * font.pointSizeF())
    dialog.setFont(font)
    user.document.edit("Flip", Flip(3, 0))
    assert_whole()
    user.push(dialog.run)
    user.settle()
    assert_whole()
    header = dialog.results.scores.horizontalHeader()
    assert all(header.sectionSize(c) >= header.sectionSizeHint(c) for c in range(header.count()))
