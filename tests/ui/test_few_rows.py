"""With hardly any usable rows, every feature works or says why it cannot."""

import sys

import pytest
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox

from gemviz.analysis.validate import TrialOptions
from gemviz.files.tables.labels import guessed_dataset
from gemviz.files.tables.reader import read_text
from gemviz.model.data.preparation import Preparation
from gemviz.model.methods.gem.method import Gem
from gemviz.model.methods.holdout.method import HoldOut
from gemviz.state.document.loading import ColumnChoice
from gemviz.ui.dialogs.basic import FormDialog
from gemviz.ui.dialogs.crossval import CrossValidationDialog


def few_rows(complete, with_gaps, set_aside):
    rows = [f"{row}.5,{row * row}.25" for row in range(complete)]
    rows += [f"{row}.7," if row % 2 else f",{row}.3" for row in range(with_gaps)]
    text = "x,y,label\n" + "".join(f"{row},{'ab'[at % 2]}\n" for at, row in enumerate(rows))
    return ColumnChoice(guessed_dataset(read_text(text)), Preparation(set_aside=set_aside))


def open_few_rows(user, method, *table):
    user.choose("New")
    user.workspace.loader.choose_method(method)
    user.settle()
    if table[0] or table[1]:
        user.workspace.loader.use_choice(few_rows(*table))
        user.settle()


def test_compare_says_that_one_complete_row_is_too_few(user):
    open_few_rows(user, HoldOut(), 1, 4, 0)
    user.workspace.comparison.show(True)
    user.settle()
    assert "needs at least 2 rows without gaps" in user.workspace.display.scene.beside.hint


COMMANDS = (
    *("Compare Methods", "Next Region", "Previous Region", "Step Forward", "Step Back"),
    *("Try New Points", "Show the Truth", "Copy Figure", "Export Model", "Export Report"),
    *("Export Figure", "Export Web Page", "Points", "Regions", "TCM Trace", "Save As"),
    *("Back to the Classifier", "Sweep k", "Play Construction", "Online (TCM)", "Next Point"),
    *("Monte Carlo", "Run Monte Carlo", "Test on other data", "Pin This Curve", "Cross-validate"),
    *("Guarantee", "Fit to View", "Columns", "Shuffle Rows", "Standardise Features"),
    *(
        "Why the Law Holds",
        "Step Forward",
        "Count every row twice",
        "Set a Third Aside",
        "Undo",
        "Undo",
        "Undo",
    ),
)
# Complete rows, rows with a gap, and the share that is set aside.
TABLES = [
    (0, 0, None),
    (1, 0, None),
    (2, 0, None),
    (2, 0, 0.4),
    (1, 4, 0),
    (2, 4, 0),
    (0, 4, None),
    (1, 1, 0.9),
]


def agree_to_everything(user, path):
    """Accept each dialog as it comes, and give `path` to one that asks for a file."""
    for _ in range(4):
        user.settle()
        dialogs = [dialog for dialog in user.window.findChildren(QDialog) if dialog.isVisible()]
        if not dialogs:
            return
        if isinstance(dialogs[-1], QFileDialog):
            user.pick_file(path)
        elif isinstance(dialogs[-1], QMessageBox):
            dialogs[-1].defaultButton().click()
        elif isinstance(dialogs[-1], FormDialog):
            dialogs[-1].ok.click()
        elif isinstance(dialogs[-1], CrossValidationDialog):
            dialogs[-1].run.click()
            user.settle()
            dialogs[-1].reject()
        else:
            break
    for dialog in dialogs:
        dialog.reject()


@pytest.mark.parametrize("method", [Gem(), HoldOut()], ids=lambda method: method.name)
@pytest.mark.parametrize("table", TABLES, ids=str)
@pytest.mark.thorough
def test_no_command_raises(user, tmp_path, monkeypatch, method, table):
    errors = []
    monkeypatch.setattr(sys, "excepthook", lambda _kind, error, _trace: errors.append(error))
    user.workspace.monte_carlo.options = TrialOptions(trials=2)
    open_few_rows(user, method, *table)
    assert len(user.points) <= table[0] + table[1]
    for command in COMMANDS:
        user.choose(command)
        agree_to_everything(user, tmp_path / command)
        if errors:
            raise errors[0]
