"""Weka's ARFF files.

liac-arff splits the rows. It is told that every attribute is a string, since it refuses dates
and tabs in a declaration, and cuts the decimals off an attribute declared as integer.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby
from typing import NamedTuple

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.assembly import assemble_table, packed
from gemviz.files.tables.cells import class_key
from gemviz.files.tables.layout import split_lines
from gemviz.files.tables.table import Table
from gemviz.model.wording import quoted

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_RELATION = re.compile(r"(?:[\s\ufeff]++|[%#].*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*(\S.*)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|[^\s,]+")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_WEIGHT = re.compile(r",\s*\{[\d.\s]+\}$")


class _Attribute(NamedTuple):
    """A column. Only a nominal one has `values`."""

    name: str
    values: list[str]


def is_arff(text: str) -> bool:
    return _RELATION.match(text) is not None


def read_arff(text: str, notes: tuple[str, ...] = ()) -> Table:
    content = _content(text)
    attributes = _read_header(content)
    rows = dict(content)
    if not rows:
        raise TableError("The ARFF file has no rows below @data.")
    limits.check_size(len(rows), len(attributes))
    grid = packed(_split_rows(rows, attributes))
    table = assemble_table([attribute.name for attribute in attributes], grid, list(rows), notes)
    _check_nominal_values(table, attributes)
    # Weka takes the last attribute for the class.
    return replace(table, declared_label=len(attributes) - 1) if attributes[-1].values else table


def _content(text: str) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each line that has more than a comment."""
    for number, line in enumerate(split_lines(text), start=1):
        if "%" in line and (before := _BEFORE_COMMENT.match(line)):
            line = before[0]
        if line := line.strip():
            yield number, line


def _read_header(content: Iterator[tuple[int, str]]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in content:
        if line.lower() == "@data" and attributes:
            return attributes
        if line.lower().startswith("@attribute"):
            attributes.append(_read_attribute(number, line))
    raise TableError("The ARFF file is cut short or damaged: no @data follows its attributes.")


def _read_attribute(number: int, line: str) -> _Attribute:
    match = _ATTRIBUTE.fullmatch(line)
    if not match or match[2].startswith("{") != match[2].endswith("}"):
        raise TableError(f"The attribute on line {number} is cut short or damaged.")
    name, kind = match.groups()
    if kind.lower() == "relational":
        raise TableError(f"The attribute on line {number} is relational, which gemviz cannot read.")
    values = _VALUE.findall(kind[1:-1]) if kind.startswith("{") else []
    return _Attribute(_unquoted(name), list(map(_unquoted, values)))


def _unquoted(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if re.fullmatch(_QUOTED, word) else word


def _split_rows(rows: dict[int, str], attributes: list[_Attribute]) -> Iterator[list[str]]:
    import arff

    header = ["@relation r", *(f"@attribute {i} string" for i in range(len(attributes))), "@data"]
    # What a sparse row omits is 0, which for a nominal attribute means its first value.
    omitted = [attribute.values[0] if attribute.values else "0" for attribute in attributes]
    done = 0
    for sparse, group in groupby(rows.values(), key=lambda line: line.startswith("{")):
        lines = list(group)
        shape = arff.LOD_GEN if sparse else arff.DENSE_GEN
        try:
            parsed = arff.load(chain(header, map(_regular, lines)), return_type=shape)["data"]
            # The library passes over a line with no values, which would shift all later ones.
            for row, _line in zip(parsed, lines, strict=True):
                cells = [row.get(i, zero) for i, zero in enumerate(omitted)] if sparse else row
                yield ["?" if cell is None else cell.strip() for cell in cells]
                done += 1
        except Exception as error:
            raise TableError(
                f"Line {list(rows)[done]} is cut short or damaged: it should hold "
                f"{len(attributes)} values, with quotes around any that has a space."
            ) from error


def _regular(line: str) -> str:
    """Drop a row's weight, and put commas between values, where Weka also takes spaces."""
    if line.endswith("}"):
        line = _WEIGHT.sub("", line)
    if line.startswith("{"):
        return re.sub(r"\s\}$", "}", line)
    return line.removesuffix(",") if "," in line else ",".join(_VALUE.findall(line))


def _check_nominal_values(table: Table, attributes: list[_Attribute]) -> None:
    for column, attribute in zip(table.columns, attributes, strict=True):
        if attribute.values:
            allowed = set(map(class_key, [*attribute.values, "?"]))
            texts = column.texts.tolist()
            for text in dict.fromkeys(texts):
                if class_key(text) not in allowed:
                    raise TableError(
                        f"Line {table.lines[texts.index(text)]} is cut short or damaged: "
                        f"{quoted(text)} is not a declared value of {quoted(attribute.name)}."
                    )
