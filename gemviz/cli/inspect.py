"""`gemviz inspect FILE`: tell how a table was read."""

import argparse
import math

from gemviz.analysis.choices import Settled, settle_table
from gemviz.cli.inputs import choices_of, load
from gemviz.cli.options import add_json_option, add_table_options, reading_of
from gemviz.cli.output import classes_with_counts, tell, wrapped
from gemviz.files.documents import is_document
from gemviz.files.exports import json_text
from gemviz.files.tables.reader import read_table
from gemviz.model.data.dataset import Dataset
from gemviz.model.methods.registry import PAPERS_METHOD
from gemviz.model.statements.caveats import group_question
from gemviz.model.wording import listed, listed_lines, number_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    file = arguments.file
    choices = choices_of(arguments)
    reading: dict[str, str] = {}
    if is_document(file):
        settled = load(arguments, choices)
    else:
        table = read_table(file, reading_of(arguments))
        reading = table.reading.described()
        settled = settle_table(table, file.name, choices, PAPERS_METHOD, may_guess=True)
    tell(*settled.notes, *wrapped(group_question(settled.data)))
    print(json_text(_fields(settled, reading)) if arguments.json else _text(settled, reading))
    return 0


def _rows(settled: Settled) -> Dataset:
    """Return the usable rows in the file's order."""
    return settled.data.rows.taken(settled.data.file_order).without_empty_classes()


def _first_row(rows: Dataset) -> list[float | str | None]:
    """Give each feature's number or category, or None for a gap."""
    cells: list[float | str | None] = []
    for feature, value in zip(rows.features, rows.X[0].tolist(), strict=True):
        if math.isnan(value):
            cells.append(None)
        else:
            cells.append(value if feature.kind == "number" else feature.categories[int(value)])
    return cells


def _cell_text(cell: float | str | None) -> str:
    if isinstance(cell, float):
        return number_name(cell)
    return cell or "a gap"


def _types(dataset: Dataset) -> dict[str, str]:
    """Name the type of each column but the label, or its role if that rules it out."""
    return {f.name: f.kind if f.role == "feature" else f.role for f in dataset.features}


def _fields(settled: Settled, reading: dict[str, str]) -> dict[str, object]:
    data = settled.data
    rows = _rows(settled)
    return {
        "rows": len(rows),
        "skipped": len(data.skipped_lines),
        "features": rows.feature_names,
        "label": rows.label.name,
        "label_candidates": settled.label_candidates or [rows.label.name],
        "types": _types(data.dataset),
        "classes": dict(zip(rows.class_names, rows.counts, strict=True)),
        "first_row": _first_row(rows),
        "skipped_lines": data.skipped_lines,
        "sorted_by": data.premises.sorted_by or None,
        "copied_lines": data.dataset.lines[data.premises.copies].tolist(),
        "group": data.premises.group_column or None,
        "doubtful_columns": data.premises.doubtful_columns,
        "reading": reading,
    }


def _text(settled: Settled, reading: dict[str, str]) -> str:
    data = settled.data
    rows = _rows(settled)
    skipped = data.skipped_lines
    cells = [_cell_text(cell) for cell in _first_row(rows)]
    first_class = rows.class_names[rows.y[0]]
    label = rows.label.name
    if len(settled.label_candidates) > 1:
        label = f"in doubt between {listed(settled.label_candidates)}; name it with --label"
    facts = {
        "Read with": ", ".join(f"{name} {value}" for name, value in reading.items()),
        "Rows": f"{len(rows):,}",
        "Skipped": f"{len(skipped):,}, on {listed_lines(skipped)}" if skipped else "none",
        "Columns": listed(data.dataset.column_names),
        "Numbers": listed([f.name for f in rows.features if f.kind == "number"]),
        "Categories": listed([f.name for f in rows.features if f.kind != "number"]),
        "Label": label,
        "Classes": classes_with_counts(rows, "row"),
        "First row": f"{', '.join(cells)}, of class {first_class}, on line {rows.lines[0]}",
        "Sorted by": data.premises.sorted_by,
    }
    return "\n".join(f"{name + ':':<12}{value}" for name, value in facts.items() if value)
