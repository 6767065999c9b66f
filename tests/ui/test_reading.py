"""Overruling the reader's guesses in the Columns dialog."""

from PySide6.QtWidgets import QApplication, QMessageBox

from gemviz.ui.dialogs.columns import ColumnsDialog
from tests.files.test_cases import CASES
from tests.files.test_formats import SHEET, xlsx


def use(user, dialog):
    user.settle()
    user.push(dialog.ok)
    user.settle()


def test_an_ambiguous_table_opens_the_dialog(user):
    user.window.files.open_path(CASES / "tab_three_decimals.tsv")
    dialog = user.dialog(ColumnsDialog)
    user.settle()
    assert not dialog.ok.isEnabled()
    assert "decimals or thousands" in dialog.summary.text()
    assert dialog.reading.separator.currentText() == "automatic: tab"
    dialog.reading.decimal.setCurrentText("comma")
    use(user, dialog)
    assert user.points.X[0].tolist() == [6.051, 14.722]
    user.choose("Columns")
    assert user.dialog(ColumnsDialog).reading.decimal.currentText() == "comma"


def test_pasted_cells_can_be_read_again_and_keep_their_columns(user):
    QApplication.clipboard().setText((CASES / "na_region.csv").read_text())
    user.press("Ctrl+V")
    dialog = user.dialog(ColumnsDialog)
    user.settle()
    assert "the 12 without a label" in dialog.summary.text()
    dialog.x_column.setCurrentText("volume")
    dialog.y_column.setCurrentText("price")
    user.push(dialog.more)
    user.type_into(dialog.reading.missing, "?")
    use(user, dialog)
    assert (user.points.class_names, user.points.counts) == (("EU", "NA"), (12, 12))
    assert user.points.feature_names == ("volume", "price")


def test_a_refused_table_can_be_read_another_way(user, tmp_path):
    (tmp_path / "t.txt").write_text("u:v:pet\n1:2:a\n3:4:b\n")
    user.window.files.open_path(tmp_path / "t.txt")
    box = user.dialog(QMessageBox)
    user.push(next(button for button in box.buttons() if "Another Way" in button.text()))
    dialog = user.dialog(ColumnsDialog)
    dialog.reading.separator.setCurrentText("colon")
    use(user, dialog)
    assert user.points.X.tolist() == [[1, 2], [3, 4]]


def test_another_sheet_can_be_chosen(user, tmp_path):
    (tmp_path / "t.xlsx").write_bytes(xlsx(SHEET, SHEET[:4]))
    user.window.files.open_path(tmp_path / "t.xlsx")
    user.confirm_columns()
    user.choose("Columns")
    dialog = user.dialog(ColumnsDialog)
    assert dialog.reading.sheet.currentText() == "automatic: S1"
    dialog.reading.sheet.setCurrentText("S2")
    use(user, dialog)
    assert len(user.points) == 3
