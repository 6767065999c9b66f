"""`gemviz inspect FILE`: tell how a table was read."""

import argparse

from gemviz.analysis.prepare import Prepared
from gemviz.cli.inputs import load
from gemviz.cli.options import add_json_option, add_table_options
from gemviz.cli.output import classes_with_counts
from gemviz.files.exports import json_text
from gemviz.model.wording import listed, listed_lines, number_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    data, _ = load(arguments, all_classes=True)
    print(json_text(_fields(data)) if arguments.json else _text(data))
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


def _text(data: Prepared) -> str:
    rows, skipped = data.rows.without_empty_classes(), data.skipped_lines
    first_row = ", ".join(map(number_name, rows.X[0].tolist()))
    first_class = rows.class_names[rows.y[0]]
    facts = {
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
