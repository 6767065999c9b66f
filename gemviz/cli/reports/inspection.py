"""How a table was read, as text for people and as JSON for programs."""

import numpy as np

from gemviz.cli.reports.layout import json_text
from gemviz.files.tables.selection import Selection
from gemviz.files.tables.table import number_name
from gemviz.files.tables.wording import counted, listed, listed_lines


def inspection_json(points: Selection) -> str:
    report = {
        "rows": len(points.y),
        "skipped": len(points.skipped_lines),
        "features": points.feature_names,
        "label": points.label_name,
        "classes": _class_counts(points),
        "first_row": points.X[0].tolist(),
        "skipped_lines": points.skipped_lines,
        "sorted_by": points.sorted_by or None,
    }
    return json_text(report)


def inspection_text(points: Selection) -> str:
    skipped = points.skipped_lines
    classes = [f"{name} ({counted(size, 'row')})" for name, size in _class_counts(points).items()]
    first_row = ", ".join(map(number_name, points.X[0].tolist()))
    first_class = points.all_class_names[points.all_class_of_row[0]]
    facts = {
        "Rows": f"{len(points.y):,}",
        "Skipped": f"{len(skipped):,}, on {listed_lines(skipped)}" if skipped else "none",
        "Columns": listed(points.column_names),
        "Features": listed(points.feature_names),
        "Label": points.label_name,
        "Classes": listed(classes),
        "First row": f"{first_row}, of class {first_class}, on line {points.lines[0]}",
        "Sorted by": points.sorted_by,
    }
    return "\n".join(f"{name + ':':<11}{value}" for name, value in facts.items() if value)


def _class_counts(points: Selection) -> dict[str, int]:
    counts = np.bincount(points.all_class_of_row).tolist()
    return dict(zip(points.all_class_names, counts, strict=True))
