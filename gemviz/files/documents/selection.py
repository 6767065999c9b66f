"""A document's points in the form that a table's take, for the commands."""

from pathlib import Path

import numpy as np

from gemviz.files.documents.storage import read_document
from gemviz.files.errors import DocumentError
from gemviz.files.tables.selection import Selection


def document_points(path: Path) -> Selection:
    """Raises DocumentError with the cause. The points' "lines" are their numbers, from 1."""
    saved = read_document(path).points
    if not saved.labels:
        raise DocumentError(f"{path.name} has no points.")
    classes = saved.all_classes
    names, of_row = (
        (classes.names, classes.of_row) if classes else (saved.class_names, saved.labels)
    )
    present, renumbered = np.unique(of_row, return_inverse=True)
    return Selection(
        X=np.column_stack((saved.x, saved.y)),
        y=np.array(saved.labels, dtype=np.intp),
        lines=np.arange(1, len(saved.labels) + 1),
        feature_names=saved.axis_names,
        label_name="label",
        class_names=saved.class_names,
        all_class_names=tuple(names[index] for index in present),
        all_class_of_row=renumbered,
        sorted_by="",
        skipped_lines=(),
        notes=("Took the document's points, and none of its settings.",),
        caveats=tuple(saved.caveats),
        standardised=saved.standardised,
    )
