"""`gemviz.show` and `gemviz.page`: the window and the interactive page, from Python."""

import os
import sys
import threading
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gemviz.analysis.fit import shortfall
from gemviz.analysis.options import dataset_and_recipe
from gemviz.analysis.prepare import Prepared
from gemviz.cli.display import check_display
from gemviz.errors import UserError
from gemviz.model.arrays import as_count
from gemviz.model.data.dataset import Dataset
from gemviz.model.recipe import Recipe
from gemviz.model.work import completed
from gemviz.state.loading import ColumnChoice, for_the_canvas


def show(X: ArrayLike, y: ArrayLike, model: Any = None, **options: Any) -> None:
    """Open the window on these points. With more than two features or classes, it asks which.

    In a script this returns when the window is closed. It returns at once under IPython's
    `%gui qt`, or in a program that has made its own QApplication.

    Args:
        X: Coordinates, shape (N, d) with d ≥ 2. A data frame's columns name the axes.
        y: Labels of any kind, shape (N,). Rows that miss a value are skipped.
        model: A `GEMClassifier`, or a `HoldOutClassifier` with the default learner, that was
            fitted to these rows. The window fits it again, to all features, and asks nothing.
        options: In place of a model: `k` or `risk`, `confidence`, `any_k`, `method`, `ladder`,
            `learner`, `set_aside`, `view`, `standardise` and `random_state`, as the classifiers and
            commands have them; and `features`, a list of names or "all".

    Raises:
        ValueError: If an argument breaks one of these rules.
        RuntimeError: If no window can be opened, as without a display.
    """
    dataset, recipe = dataset_and_recipe(X, y, model, options)
    chosen = model is not None or bool({"features", "view"} & {*options})
    if not chosen:
        first_two = replace(recipe.preparation, features=dataset.feature_names[:2])
        recipe = replace(recipe, preparation=first_two)
    ask = not chosen and (len(dataset.features) > 2 or len(dataset.class_names) > 2)
    if options or chosen:
        _prepared(dataset, recipe, model, options)
    _check_that_a_window_can_open()

    from gemviz.ui.embedded import show_table

    show_table(ColumnChoice(dataset, recipe.preparation), recipe, ask=ask)


@dataclass(frozen=True, repr=False)
class Page:
    """An interactive page, which a notebook displays. `html` is the whole file."""

    html: str

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.html.encode())

    def __repr__(self) -> str:
        return "A gemviz page: display it in a notebook, or save it as HTML."

    def _repr_html_(self) -> str:
        frame = 'title="gemviz" sandbox="allow-scripts" style="width:100%;height:760px;border:0"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'


def page(X: ArrayLike, y: ArrayLike, model: Any = None, **options: Any) -> Page:
    """Make the interactive page of these points, which it contains. It needs no display or Qt.

    The arguments are those of `show`. Unless they say otherwise, more than two features are shown
    in the learned view.
    """
    from gemviz.web.page import page_html, snapshot_of

    if model is None and "features" not in options and np.shape(X)[1:] > (2,):
        options = {"view": "learned", **options}
    dataset, recipe = dataset_and_recipe(X, y, model, options)
    data = _prepared(dataset, recipe, model, options)
    return Page(completed(page_html(snapshot_of(data, recipe))))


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


def _prepared(dataset: Dataset, recipe: Recipe, model: Any, options: dict[str, Any]) -> Prepared:
    """Prepare the points now, so that what is wrong reaches the caller."""
    data = for_the_canvas(dataset, recipe.preparation, recipe.method)
    if model is not None and (model.n_, len(model.classes_)) != (data.n, len(data.points.counts)):
        raise ValueError("X and y must be the rows that the model was fitted to, of ≤ 10 classes")
    if options.get("k") is not None:
        as_count("k", recipe.k, least=1, most=data.n - 1)
    if missed := shortfall(recipe, data.n):
        raise ValueError(missed)
    return data
