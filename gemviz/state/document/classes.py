"""Adding, naming and removing the classes on the canvas. Each is an edit that can be undone."""

from dataclasses import replace
from itertools import count

import numpy as np

from gemviz.errors import UserError
from gemviz.model.data.cells import class_key, missing_labels
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.prepared import Prepared
from gemviz.model.wording import quoted
from gemviz.state.document.document import Document
from gemviz.state.document.edits import Revise

LONGEST_NAME = 60


def spare_name(points: Dataset) -> str:
    taken = set(map(class_key, points.class_names))
    numbers = map(str, count(len(points.class_names)))
    return next(name for name in numbers if class_key(name) not in taken)


def checked_name(text: str, points: Dataset, label: int) -> str:
    """Tidy a name for class `label`, or raise UserError if a saved table could not keep it."""
    name = " ".join(text.split())
    names = points.class_names
    others = (*names[:label], *names[label + 1 :])
    if not name or not name.isprintable() or len(name) > LONGEST_NAME:
        raise UserError(f"A name has 1 to {LONGEST_NAME} letters.")
    if class_key(name) in map(class_key, others):
        raise UserError(f"There is a class {quoted(name)} already.")
    if name.casefold() in missing_labels((name, *others)):
        raise UserError(f"In a table, {quoted(name)} means a missing label.")
    return name


def name_class(document: Document, label: int, name: str) -> None:
    """Rename a class or, if `label` is one past the last, add one."""
    data = document.data
    # A table keeps its other columns, unless its classes were merged or left out.
    as_read = data.points.class_names == data.dataset.class_names
    dataset = data.dataset if as_read else _in_canvas_classes(data)
    names = (*dataset.class_names[:label], name, *dataset.class_names[label + 1 :])
    if label == len(dataset.class_names):
        _revise(document, "Add Class", replace(dataset, class_names=names, population=None))
    elif names != dataset.class_names:
        _revise(document, "Rename Class", replace(dataset, class_names=names))


def remove_class(document: Document, label: int) -> None:
    """Remove one of three or more classes, with its points."""
    dataset = _in_canvas_classes(document.data)
    left = dataset.taken(np.flatnonzero(dataset.y != label))
    left = replace(
        left,
        y=left.y - (left.y > label),
        class_names=(*left.class_names[:label], *left.class_names[label + 1 :]),
        population=None,
        hand_edits=left.hand_edits | ({"edited"} if len(left) < len(dataset) else set()),
    )
    _revise(document, "Remove Class", left)


def _in_canvas_classes(data: Prepared) -> Dataset:
    """Return the points as a dataset of their own, which keeps any table as its source."""
    whole = data.whole
    is_table = whole.label_position is not None or whole.class_names != data.points.class_names
    # Without their column, the rows of a group would pass for independent.
    rows = data.labelled.taken(np.sort(data.file_order))
    return replace(rows, source=whole if is_table else None)


def _revise(document: Document, name: str, dataset: Dataset) -> None:
    data = document.data
    # Rows taken from the canvas are already in their shuffled order.
    preparation = data.preparation if dataset.X is data.dataset.X else data.remaining
    preparation = replace(preparation, positive=None, negative=None, all_classes=True)
    document.edit(name, Revise(Prepared(dataset, preparation)))
