"""Text that declares its columns, and so leaves nothing to guess: Weka's ARFF and Orange's tab."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gemviz.errors import TableError
from gemviz.files.tables.assembly import assemble_table, packed
from gemviz.files.tables.delimited import split_lines
from gemviz.files.tables.reading import Reading
from gemviz.files.tables.table import Table
from gemviz.model.arrays import frozen_copy
from gemviz.model.data.cells import class_key
from gemviz.model.data.columns import TEXT, Column, Texts
from gemviz.model.wording import listed_lines, listed_names, quoted

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_DECLARATION = re.compile(r"^\ufeff?[ \t]*@attribute\s+\S+\s*[\s{]\S", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*(\S.*)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|[^\s,]+")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_WEIGHT = re.compile(r",\s*\{[\d.\s]+\}$")

_ORANGE_TYPE = r"(?:[cdst]|continuous|discrete|string|text|time|\S+(?: \S+)+|)"
_ORANGE_FLAGS = r"(?:(?:class|meta|ignore|weight|[cmiw]|[^\s=]+=\S*) ?)*+"
_ORANGE_TOP = re.compile(
    rf"[^\n\t]*+\t[^\n]*+\n(?=(?:[^\n]*\t)?(?:[cd]|continuous|discrete)\s)"
    rf"(?:{_ORANGE_TYPE}\t)++{_ORANGE_TYPE}\r?\n{_ORANGE_FLAGS}(?:\t{_ORANGE_FLAGS})*+\r?\n"
)


class _Attribute(NamedTuple):
    """A column. Only a nominal one has `values`."""

    name: str
    numeric: bool
    values: list[str]


def is_arff(text: str) -> bool:
    return "@" in text and _DECLARATION.search(text) is not None


def read_arff(text: str, reading: Reading) -> Table:
    content = _content(text)
    attributes, prose = list[_Attribute](), list[int]()
    for number, line in content:
        if line.lower() == "@data" and attributes:
            break
        if line.lower().startswith("@attribute"):
            attributes.append(_attribute(number, line))
        elif not line.startswith("@"):
            prose.append(number)
    else:
        raise TableError("The ARFF file is cut short or damaged: no @data follows its attributes.")
    if not (rows := dict(content)):
        raise TableError("The ARFF file has no rows below @data.")
    grid = packed((_cells(*row, attributes) for row in rows.items()), len(attributes))
    table = _assembled(attributes, grid, list(rows), reading, missing=("?",))
    # Weka takes the last attribute for the class.
    table = replace(table, declared_label=len(attributes) - 1) if attributes[-1].values else table
    return table.noting(f"Ignored the text on {listed_lines(prose)}." * bool(prose))


def _content(text: str) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each line that has more than a comment."""
    for number, line in enumerate(split_lines(text), start=1):
        if "%" in line and (before := _BEFORE_COMMENT.match(line)):
            line = before[0]
        if line := line.strip():
            yield number, line


def _attribute(number: int, line: str) -> _Attribute:
    match = _ATTRIBUTE.fullmatch(line)
    if not match or match[2].startswith("{") != match[2].endswith("}"):
        raise TableError(f"The attribute on line {number} is cut short or damaged.")
    name, kind = match.groups()
    if kind.lower() == "relational":
        raise TableError(f"The attribute on line {number} is relational, which gemviz cannot read.")
    values = _values(kind[1:-1]) if kind.startswith("{") else []
    numeric = not values and not kind.lower().startswith(("string", "date"))
    return _Attribute(_values(name)[0] if name[0] in "'\"" else name, numeric, values)


def _values(text: str) -> list[str]:
    return [
        re.sub(r"\\(.)", r"\1", word[1:-1]) if word[0] in "'\"" and word[0] == word[-1] else word
        for word in _VALUE.findall(text)
    ]


def _cells(number: int, line: str, attributes: list[_Attribute]) -> list[str]:
    cells = _values((line := _WEIGHT.sub("", line)).strip("{}"))
    if line.startswith("{"):
        given = dict(zip(cells[::2], cells[1::2], strict=False))
        whole = line.endswith("}") and 2 * len(given) == len(cells)
        # What a sparse row omits is 0, which for a nominal attribute means its first value.
        cells = [given.pop(str(i), (*each.values, "0")[0]) for i, each in enumerate(attributes)]
        cells = cells if whole and not given else []
    if len(cells) != len(attributes):
        raise TableError(
            f"Line {number} is cut short or damaged: it should hold {len(attributes)} values, "
            "with quotes around any that has a space."
        )
    return cells


def is_orange(text: str) -> bool:
    return _ORANGE_TOP.match(text) is not None


def read_orange(text: str, reading: Reading) -> Table:
    """Read a row of names, one of types and one of flags, and then the cells."""
    try:
        names, types, flags, *rows = csv.reader(split_lines(text), delimiter="\t")
        body = {line: row for line, row in enumerate(rows, start=4) if any(row)}
        padded = (row + [""] * (len(names) - len(row)) for row in body.values())
        grid = np.strings.strip(packed(padded, len(names)))
    except (csv.Error, ValueError):
        raise TableError("A row of the Orange file has too many cells or a stray quote.") from None
    if not body:
        raise TableError("The Orange file has no rows below its types and flags.")
    blank = [""] * len(names)
    roles = [{flag[0] for flag in cell.split() if "=" not in flag} for cell in flags + blank]
    aside = [name for name, role in zip(names, roles, strict=False) if role - {"c"}]
    attributes = [
        _Attribute(name, kind in ("", "c", "continuous") and name not in aside, [])
        for name, kind in zip(names, types + blank, strict=False)
    ]
    table = _assembled(attributes, grid, list(body), reading, missing=("?", "~", "nan"))
    label = next((i for i in range(len(names)) if "c" in roles[i]), None)
    columns = tuple(replace(each, is_label=i == label) for i, each in enumerate(table.columns))
    note = f"The file flags {listed_names(aside)} as no features." * bool(aside)
    return replace(table, columns=columns, declared_label=label).noting(note)


def _assembled(
    attributes: list[_Attribute],
    grid: Texts,
    lines: list[int],
    asked: Reading,
    missing: tuple[str, ...],
) -> Table:
    missing += asked.missing or ()
    reading = Reading(decimal=asked.decimal or ".", encoding=asked.encoding, missing=missing)
    table = assemble_table([attribute.name for attribute in attributes], grid.T, lines, reading)
    pairs = zip(table.columns, attributes, strict=True)
    return replace(table, columns=tuple(_as_declared(*pair, lines) for pair in pairs))


def _as_declared(column: Column, attribute: _Attribute, lines: list[int]) -> Column:
    if attribute.numeric:
        return column
    texts = column.texts
    if attribute.values:
        # A value that is not declared may still be another spelling of one, as 1.0 is of 1.
        spelt = {class_key(value): value for value in (*attribute.values, "?")}
        meant = {value: value for value in attribute.values}
        for text in dict.fromkeys(texts):
            if text not in meant and class_key(text) not in spelt:
                raise TableError(
                    f"Line {lines[texts.index(text)]} is cut short or damaged: "
                    f"{quoted(text)} is not a declared value of {quoted(attribute.name)}."
                )
            meant.setdefault(text, spelt[class_key(text)])
        texts = [meant[text] for text in texts]
    # Only for 0 and 1 is there no difference between categories and numbers.
    numeric = {*attribute.values} == {"0", "1"}
    cells = frozen_copy(np.array(texts, TEXT))
    if numeric:
        return replace(column, written=cells, declared="number", exact=True)
    column = replace(column, written=cells, exact=True)
    if column.is_flag:
        return column
    return replace(column, declared="category" if attribute.values or column.numeric else None)
