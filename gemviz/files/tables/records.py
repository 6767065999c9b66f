"""JSON with one object for each row: an array of them, or one on each line (JSON Lines)."""

import re
from itertools import chain
from types import NoneType
from typing import Any

import msgspec
import numpy as np

from gemviz.errors import TableError, UnreadableError
from gemviz.files.tables import limits
from gemviz.files.tables.reading import Reading
from gemviz.files.tables.table import Table, assemble_columns
from gemviz.model.data.columns import Column
from gemviz.model.data.frames import column_of_values

# A comment, or the fence of a block of code. No text in JSON spans lines, so none starts so.
_REMARK = r"(?:#|//|```)[^\r\n]*+"
_REMARK_LINE = re.compile(rf"^{_REMARK}", re.MULTILINE)
_OPENING = re.compile(rf'\ufeff?(?:\s++|{_REMARK})*+(?:(?:\[\s*+)?\{{\s*+["}}]|\[\s*+[\[\]])')
_OWN_FORMAT = re.compile(r'\{\s*"format"\s*:\s*"gemviz(-model)?"')
# Python's json module writes these words for gaps, though JSON has no such numbers.
_TEXT_OR_GAP = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|NaN|-?Infinity')
_FAULTY_BYTE = re.compile(r"\(byte (\d+)\)")


def is_json(text: str) -> bool:
    return _OPENING.match(text) is not None


def read_json(text: str, reading: Reading) -> Table:
    """Make a column of each key. A row without that key has a gap there.

    The rows of an array are numbered from 1, and those of JSON Lines by their lines.
    """
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if any(sign in text for sign in ("#", "//", "```")):
        text = _REMARK_LINE.sub("", text)
    if own := _OWN_FORMAT.match(text.lstrip()):
        noun = "model" if own[1] else "document"
        raise UnreadableError(f"The file is a gemviz {noun}, where a table is needed.")
    # Decoding takes many times the room of the text, so count the values first.
    limits.check_cells(text.count(","))
    if "NaN" in text or "Infinity" in text:
        text = _TEXT_OR_GAP.sub(lambda match: match[1] or "null", text)
    rows = _rows(text)
    keys = dict.fromkeys(chain.from_iterable(rows.values()))
    if not keys:
        raise TableError("The JSON file has no rows, or they are all empty.")
    limits.check_size(len(rows), len(keys))
    with limits.reporting_damage("JSON file"):
        columns = [_column(key, [row.get(key) for row in rows.values()], reading) for key in keys]
    return assemble_columns(columns, list(rows))


def _column(key: str, values: list[Any], reading: Reading) -> Column:
    # An array of floats needs no text, which saves most of the time.
    if set(map(type, values)) - {NoneType} == {float}:
        return column_of_values(key, np.array(values, np.float64), reading.spelling)
    return column_of_values(key, values, reading.spelling)


def _rows(text: str) -> dict[int, dict[str, Any]]:
    """Return the objects by their numbers."""
    first_line = text.lstrip().partition("\n")[0].rstrip()
    if first_line.startswith("{") and first_line.endswith("}"):
        limits.check_size(text.count("\n") // 2 - limits.SPARE_LINES, 1)
        lines = enumerate(text.split("\n"), start=1)
        rows = {number: _decoded(line, number) for number, line in lines if line.strip()}
    else:
        whole = _decoded(text, 1)
        rows = dict(enumerate(whole if isinstance(whole, list) else [whole], start=1))

    is_record = all(isinstance(row, dict) for row in rows.values())
    if is_record and len(rows) == 1 and first_line.startswith("{"):
        # A lone object with lists or objects in it is a table laid out in some other way.
        (only,) = rows.values()
        is_record = not any(isinstance(value, list | dict) for value in only.values())
    if not is_record:
        raise UnreadableError(
            "The JSON file does not hold one object for each row. Save it as an array of "
            "objects or as JSON Lines, in pandas with to_json(orient='records')."
        )
    return rows


def _decoded(text: str, first_line: int) -> Any:
    """Decode JSON that starts on `first_line`, or raise TableError naming the faulty line."""
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        place = _FAULTY_BYTE.search(str(error))
        end = int(place[1]) if place else None
        before = text.rstrip().encode(errors="replace")[:end]
        line = first_line + before.count(b"\n")
        raise TableError(f"The JSON file is cut short or damaged on line {line}.") from None
