"""The answers for a new table: CSV or JSON as the output, and a summary on standard error."""

import sys
from pathlib import Path

from gemviz.cli.reports.layout import json_text
from gemviz.cli.runs.training import Training
from gemviz.files.classifying import Classified
from gemviz.files.csv_text import BYTE_ORDER_MARK
from gemviz.files.exports import guarantee_fields
from gemviz.files.tables.wording import counted, listed
from gemviz.files.writing import write_atomically


def deliver(
    classified: Classified, training: Training, output: Path | None, *, as_json: bool
) -> None:
    if output:
        write_atomically(output, classified.csv_text().encode())
    if as_json:
        print(_as_json(classified, training))
    elif not output:
        print(classified.csv_text().removeprefix(BYTE_ORDER_MARK), end="", flush=True)
    for line in _summary(classified, training):
        print(line, file=sys.stderr)


def _as_json(classified: Classified, training: Training) -> str:
    report = {
        "features": training.points.feature_names,
        "classes": training.points.class_names,
        "unknown": classified.unknown,
        "predictions": [None if a == classified.missing else a for a in classified.answers],
        "lines": classified.table.lines.tolist(),
        "counts": classified.counts,
        "guarantee": guarantee_fields(training.guarantee, training.illustrative),
    }
    return json_text(report)


def _summary(classified: Classified, training: Training) -> list[str]:
    counts = [f"{answer} ({count:,})" for answer, count in classified.counts.items()]
    return [
        *(f"New table: {note}" for note in classified.notes),
        f"Answers for {counted(len(classified.answers), 'row')}: {listed(counts)}.",
        training.guarantee.statement,
        *training.caveats,
    ]
