import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from gemviz.drawing.marks import RowTitle
from gemviz.files.resources import SAMPLES
from gemviz.model import fit_gem
from gemviz.ui.dialogs.columns import TWO_COLUMNS, ColumnsDialog
from gemviz.ui.dialogs.sampling import GenerateDialog
from tests.driving import open_points
from tests.ui.user import LEFT, NO_KEYS

PETS = "<b>w</b>,h,kind\n1.5,2,cat\n3,4.5,R&D\n5,1,cat\n"


def labels_ranked(user):
    marks = user.online.strangeness.chart.marks
    return [mark.name.removeprefix("As ") for mark in marks if isinstance(mark, RowTitle)]


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    rest = Qt.DropAction.CopyAction, data, LEFT, NO_KEYS
    # Qt 6.12 would rather have a QPointF for entering too, but 6.8 takes none.
    for event in (QDragEnterEvent(QPoint(300, 300), *rest), QDropEvent(QPointF(300, 300), *rest)):
        QApplication.sendEvent(user.window.windowHandle(), event)


def test_a_dropped_file_opens_with_its_names_as_text(user, tmp_path):
    (tmp_path / "pets.csv").write_text(PETS)
    drop(user, tmp_path / "pets.csv")
    user.confirm_columns()
    assert user.points.X.tolist() == [[1.5, 2], [3, 4.5], [5, 1]]
    assert [user.points.class_names[label] for label in user.points.y] == ["cat", "R&D", "cat"]
    assert user.canvas.x_axis.label.toPlainText().strip() == "<b>w</b>"
    assert "R&&D" in [user.window.commands[f"Class {label}"].text() for label in (0, 1)]
    user.press("Ctrl+Z")
    assert len(user.points) == 400


@pytest.mark.parametrize(
    ("row", "count", "verb"), [("2,3,\n", 3, "Skipped"), ("NaN,3,cat\n", 4, "Filled in")]
)
def test_file_open_reports_rows_with_gaps(user, tmp_path, row, count, verb):
    (tmp_path / "pets.csv").write_text(PETS + row)
    user.press("Ctrl+O")
    user.pick_file(tmp_path / "pets.csv")
    user.confirm_columns()
    assert len(user.points) == count
    assert user.window.notice.isVisible()
    notes = user.window.notice.text.text()
    if user.window.notice.more.isVisible():
        user.push(user.window.notice.more)
        notes = user.dialog(QMessageBox).text()
    assert f"{verb} 1 row with a missing value: line 5" in notes


@pytest.mark.parametrize(
    "content", [None, b"", bytes(range(256)), b"x,y,c\nnan,nan,a\nnan,nan,b\n"]
)
def test_an_unreadable_file_leaves_the_points_alone(user, tmp_path, content):
    before = user.points
    if content is not None:
        (tmp_path / "bad.csv").write_bytes(content)
    drop(user, tmp_path / "bad.csv")
    assert user.dialog(QMessageBox).text().endswith(".")
    assert user.points is before


def test_a_wide_table_asks_for_columns_and_classes(user):
    drop(user, next(sample.path for sample in SAMPLES if sample.name == "penguins"))
    dialog = user.dialog(ColumnsDialog)
    user.settle()
    assert len(dialog.scatter.shown.points) == 344
    dialog.use.setCurrentIndex(TWO_COLUMNS)
    dialog.y_column.setCurrentText("bill_length_mm")
    user.settle()
    assert not dialog.ok.isEnabled()
    assert "chosen twice" in dialog.summary.text()
    dialog.y_column.setCurrentText("body_mass_g")
    user.settle()
    assert dialog.scatter.shown.points.counts == (152, 68, 124)
    assert not dialog.negative.isEnabled()
    dialog.positive.setCurrentIndex(dialog.positive.findData("Adelie"))
    dialog.negative.setCurrentIndex(dialog.negative.findData("Gentoo"))
    user.settle()
    user.push(dialog.ok)
    user.settle()
    assert user.points.feature_names == ("bill_length_mm", "body_mass_g")
    assert dict(zip(user.points.class_names, user.points.counts, strict=True)) == {
        "Gentoo": 124,
        "Adelie": 152,
    }


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_each_sample_opens_in_view(user, sample):
    user.choose(sample.title)
    assert user.fit.regions
    assert user.canvas.regions.frame.shows(user.points.X).all()


def test_the_first_view_is_the_rings_sample(user):
    first = user.points
    user.choose("Rings")
    assert pytest.approx(user.points.X, abs=1e-14) == first.X
    assert (first.title, first.seed) == (user.points.title, user.points.seed)


def test_the_same_seed_generates_the_same_points(user):
    drawn = []
    for seed in ("5", "6", "5"):
        user.choose("Generate")
        dialog = user.dialog(GenerateDialog)
        user.type_into(dialog.count, "77")
        user.type_into(dialog.seed, seed)
        user.push(dialog.ok)
        drawn.append(user.points.X)
    assert drawn[0].shape == (77, 2)
    assert np.array_equal(drawn[0], drawn[2])
    assert not np.array_equal(drawn[0], drawn[1])


def test_columns_can_be_changed_later_and_standardised(user):
    user.choose(next(sample.title for sample in SAMPLES if sample.name == "penguins"))
    user.document.prepare("Classes", positive="Adelie")
    user.settle()
    assert labels_ranked(user) == [
        "Chinstrap",
        "Adelie",
        "Gentoo",
    ]
    user.press("Ctrl+L")
    dialog = user.dialog(ColumnsDialog)
    user.settle()
    dialog.y_column.setCurrentText("body_mass_g")
    user.push(dialog.more)
    user.push(dialog.options.standardised)
    user.settle()
    user.push(dialog.options.set_aside)
    user.push(dialog.options.all_classes)
    user.settle()
    user.push(dialog.ok)
    user.settle()
    X, y = user.points.X, user.points.y
    assert X[user.points.lines == 2].tolist() == [[39.1, 3750]]
    assert user.fit.support == fit_gem((X - X.mean(axis=0)) / X.std(axis=0), y, 18).support
    assert user.fit.support != fit_gem(X, y, 18).support
    assert "Approximate: standardised" in user.guarantee.caveats.text()
    assert len(labels_ranked(user)) == 2


@pytest.mark.parametrize("by_dialog", [False, True])
def test_standardising_sets_rows_aside_and_keeps_the_bound_exact(user, by_dialog):
    user.document.prepare("Set Aside", set_aside=0)
    if by_dialog:
        user.choose("Columns")
        dialog = user.dialog(ColumnsDialog)
        user.push(dialog.more)
        user.push(dialog.options.standardised)
        user.settle()
        user.push(dialog.ok)
    else:
        user.choose("Standardise Features")
    assert user.fit.n == 268
    assert user.document.data.scaling is not None
    assert not user.guarantee.caveats.urgent


def test_sorted_rows_are_shuffled_with_a_note(user):
    assert not user.window.notice.isVisible()
    before = user.points
    user.choose("Iris: three species")
    assert user.window.notice.text.text().startswith("Shuffled the rows")
    assert np.count_nonzero(np.diff(user.points.y)) > 30
    petals = user.document.data.dataset.X[:, 2:]
    assert sorted(user.points.X.tolist()) == sorted(petals.tolist())
    assert not user.points.hand_edits
    user.press("Ctrl+Z")
    assert user.points is before


def test_pasting_cells(user):
    QApplication.clipboard().setText("w\th\tkind\n1,5\t2\tcat\n3\t4,5\tdog\n")
    user.press("Ctrl+V")
    user.confirm_columns()
    assert user.points.X.tolist() == [[1.5, 2], [3, 4.5]]


def test_a_huge_constant_column_leaves_the_other_axis_its_spread(user):
    open_points(user.workspace, np.column_stack((np.full(9, 1e20), np.arange(9))), np.arange(9) % 2)
    user.settle()
    frame = user.canvas.regions.frame
    assert frame.shows(user.points.X).all()
    assert np.ptp(frame.to_pixels(user.points.X)[:, 1]) > 0.8 * frame.height
