"""`gemviz.show`: the window, opened from Python."""

import sys
import threading

from numpy.typing import ArrayLike

from gemviz.cli.display import check_display
from gemviz.errors import UserError
from gemviz.files.tables.from_arrays import table_from_arrays
from gemviz.files.tables.roles import dataset_of
from gemviz.model.recipe import Preparation
from gemviz.state.loading import ColumnChoice


def show(X: ArrayLike, y: ArrayLike) -> None:
    """Open the window on these points. With more than two features or classes, it asks which.

    In a script this returns when the window is closed. It returns at once under IPython's
    `%gui qt`, or in a program that has made its own QApplication.

    Args:
        X: Coordinates, shape (N, d) with d ≥ 2. A data frame's columns name the axes.
        y: Labels of any kind, shape (N,). Rows that miss a value are skipped.

    Raises:
        ValueError: If an argument breaks one of these rules.
        RuntimeError: If no window can be opened, as without a display.
    """
    table = table_from_arrays(X, y)
    dataset = dataset_of(table, len(table.columns) - 1, "From Python")
    choice = ColumnChoice(dataset, Preparation(dataset.feature_names[:2]))
    _check_that_a_window_can_open()

    from gemviz.ui.embedded import show_table

    show_table(choice, ask=len(dataset.features) > 2 or len(dataset.class_names) > 2)


def _check_that_a_window_can_open() -> None:
    """Qt would abort the caller's process instead of raising an error."""
    if threading.current_thread() is not threading.main_thread():
        raise RuntimeError("gemviz.show must be called from the main thread")
    if "PySide6.QtWidgets" in sys.modules:
        from gemviz.ui.embedded import has_application

        # It has its display, whatever the environment says.
        if has_application():
            return
    try:
        check_display()
    except UserError as error:
        raise RuntimeError(str(error)) from None
