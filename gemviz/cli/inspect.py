"""`gemviz inspect FILE`: tell how a table was read."""

import argparse

from gemviz.analysis.prepare import Prepared
from gemviz.cli.inputs import load
from gemviz.cli.options import add_json_option, add_table_options, reading_of
from gemviz.cli.output import classes_with_counts
from gemviz.files.documents import is_document
from gemviz.files.exports import json_text
from gemviz.files.tables.reader import read_table
from gemviz.model.wording import listed, listed_lines, number_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    file = arguments.file
    table = None if is_document(file) else read_table(file, reading_of(arguments))
    data, _ = load(arguments, all_classes=True, table=table)
    reading = table.reading.described() if table else {}
    fields = _fields(data) | {"reading": reading}
    print(json_text(fields) if arguments.json else _text(data, reading))
    return 0


def _fields(data: Prepared) -> dict[str, object]:
    rows = data.rows.without_empty_classes()
    return {
        "rows": len(rows),
        "skipped": len(data.skipped_lines),
        "features": rows.feature_names,
        "label": rows.label.name,
        "classes": dict(zip(rows.class_names, rows.counts, strict=True)),
        "first_row": rows.X[0].tolist(),
        "skipped_lines": data.skipped_lines,
        "sorted_by": data.sorted_by or None,
    }


def _text(data: Prepared, reading: dict[str, str]) -> str:
    rows, skipped = data.rows.without_empty_classes(), data.skipped_lines
    first_row = ", ".join(map(number_name, rows.X[0].tolist()))
    first_class = rows.class_names[rows.y[0]]
    facts = {
        "Read with": ", ".join(f"{name} {value}" for name, value in reading.items()),
        "Rows": f"{len(rows):,}",
        "Skipped": f"{len(skipped):,}, on {listed_lines(skipped)}" if skipped else "none",
        "Columns": listed(data.dataset.column_names),
        "Features": listed(rows.feature_names),
        "Label": rows.label.name,
        "Classes": classes_with_counts(rows, "row"),
        "First row": f"{first_row}, of class {first_class}, on line {rows.lines[0]}",
        "Sorted by": data.sorted_by,
    }
    return "\n".join(f"{name + ':':<11}{value}" for name, value in facts.items() if value)
