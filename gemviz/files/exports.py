"""JSON, and CSV that spreadsheets, other programs and gemviz all read as it was meant."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, islice

import numpy as np

from gemviz.model import TcmRun
from gemviz.model.arrays import Mask
from gemviz.model.data.cells import is_plain_number, marked
from gemviz.model.data.dataset import Dataset
from gemviz.model.validation.trials import Trials

# Without it, Excel takes UTF-8 for the local code page.
BYTE_ORDER_MARK = "\ufeff"

_NEEDS_QUOTES = re.compile(r'[",;|#\t\r\n]')


def json_text(fields: Mapping[str, object]) -> str:
    """Return a result as JSON. Programs rely on its keys, which docs/commands.md lists."""
    return "".join(json_pieces(fields))


def json_pieces(fields: Mapping[str, object]) -> Iterator[str]:
    """Yield `json_text` about a megabyte at a time."""
    tokens = json.JSONEncoder(indent=2, allow_nan=False).iterencode(fields)
    while piece := "".join(islice(tokens, 2**16)):
        yield piece


def csv_text(headings: Sequence[str], columns: Iterable[Iterable[str]]) -> str:
    """Join columns of cells from `number_cells` or `name_cell`. Save the result as UTF-8."""
    header = ",".join(map(text_cell, headings))
    text = "\n".join([header, *map(",".join, zip(*columns, strict=True)), ""])
    return text if text.isascii() else BYTE_ORDER_MARK + text


def number_cells(values: Iterable[float]) -> Iterable[str]:
    """Write Python's numbers with the fewest digits that read back the same."""
    return map(repr, values)


def name_cell(name: str) -> str:
    """Write a class name, which stays a number if it is one, such as -1."""
    return name if is_plain_number(name) else text_cell(name)


def text_cell(text: str) -> str:
    """Write text so that it is not taken for a formula, a comment, a number or a gap."""
    return quoted_cell(marked(text))


def quoted_cell(text: str) -> str:
    """Put quotes around text that a reader might split or take for a comment."""
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def points_csv(points: Dataset) -> str:
    """Write the points at full precision, each with the name of its class."""
    cells = list(map(name_cell, points.class_names))
    columns = [*map(number_cells, points.X.T.tolist()), (cells[y] for y in points.y.tolist())]
    return csv_text([*points.feature_names, points.label.name], columns)


def trials_csv(trials: Trials) -> str:
    """Write one row for each Monte-Carlo trial, counted from 1."""
    columns = {
        "trial": number_cells(range(1, len(trials) + 1)),
        "ideal_error": number_cells(trials.ideal_errors.tolist()),
        "real_error": number_cells(trials.real_errors.tolist()),
        "unknown": number_cells(trials.unknown.tolist()),
        "complete": _flags(trials.complete),
        "tied": _flags(trials.tied),
    }
    return csv_text(list(columns), columns.values())


def tcm_csv(run: TcmRun, points: Dataset, delta: float) -> str:
    """Write one row for each step of a run on these points, at the significance `delta`."""
    X = points.X
    feature_names = points.feature_names
    class_names = points.class_names
    steps = len(run)
    counts = run.counts(delta)
    predicted = (" or ".join(compress(class_names, row)) for row in run.regions(delta).tolist())
    p_values = map(number_cells, run.p_values.T.tolist())
    columns = [
        ("step", number_cells(range(1, steps + 1))),
        *zip(feature_names, map(number_cells, X[:steps].T.tolist()), strict=True),
        ("class", (name_cell(class_names[index]) for index in run.truth.tolist())),
        *zip((f"p({name})" for name in class_names), p_values, strict=True),
        ("tau", number_cells(run.taus.tolist())),
        ("significance", number_cells([float(delta)] * steps)),
        ("prediction", map(name_cell, predicted)),
        ("errors", number_cells(counts.errors.tolist())),
        ("uncertain", number_cells(counts.uncertain.tolist())),
        ("empty", number_cells(counts.empty.tolist())),
        ("log10_martingale", number_cells((run.log_martingale / math.log(10)).tolist())),
    ]
    return csv_text([heading for heading, _ in columns], [cells for _, cells in columns])


def _flags(marks: Mask) -> Iterable[str]:
    return number_cells(marks.astype(np.intp).tolist())
