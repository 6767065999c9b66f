"""Text that declares its columns, so that nothing is guessed: Weka's ARFF and Orange's files."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from gemviz.errors import TableError
from gemviz.files.tables.delimited import LONGEST_LINE, split_cells, split_lines
from gemviz.files.tables.layout import trimmed
from gemviz.files.tables.reading import Reading
from gemviz.files.tables.table import Table, assemble_table, packed
from gemviz.model.data.cells import CodedTexts, Texts, class_key
from gemviz.model.data.columns import Column, Kind
from gemviz.model.wording import listed_lines, quoted

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_DECLARATION = re.compile(r"^\ufeff?[ \t]*@attribute\s+\S+\s*[\s{]\S", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*(\S.*)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|[^\s,]+")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_WEIGHT = re.compile(r"[,\s]\{\s*[\d.]+(?:[eE][+-]?\d+)?\s*\}$")
_ESCAPE = re.compile(r"\\(u00[0-9a-fA-F]{2}|.)")
_ESCAPED = {"t": "\t", "n": "\n", "r": "\r"}

# Orange's header is looked for among so many lines, in case a title was put above it.
TOP_LINES = 10
_LINE_END = re.compile(r"\r{0,2}\n|\r")
_ORANGE_FLAGS = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|[^\s=]+=\S*)(?: +|$))*+")
_ORANGE_KINDS: dict[str, Kind | None] = {
    "": None,
    "c": "number",
    "continuous": "number",
    "d": "category",
    "discrete": "category",
    "s": "text",
    "string": "text",
    "text": "text",
    "t": "date",
    "time": "date",
}


class _Attribute(NamedTuple):
    """A column. Only a nominal one in ARFF has `values`."""

    name: str
    kind: Kind | None
    values: list[str]


class OrangeHeader(NamedTuple):
    """Orange's three rows. `names_line` and `flags_line` are the first and last of their lines."""

    separator: str
    names_line: int
    flags_line: int
    names: list[str]
    types: list[str]
    flags: list[str]


def is_arff(text: str) -> bool:
    return "@" in text and _DECLARATION.search(text) is not None


def read_arff(text: str, reading: Reading) -> Table:
    content = _content(text)
    attributes: list[_Attribute] = []
    prose: list[int] = []
    for number, line in content:
        if line.lower() == "@data" and attributes:
            break
        if line.lower().startswith("@attribute"):
            attributes.append(_attribute(number, line))
        elif not line.startswith("@"):
            prose.append(number)
    else:
        raise TableError("The ARFF file is cut short or damaged: no @data follows its attributes.")
    rows = dict(content)
    if not rows:
        raise TableError("The ARFF file has no rows below @data.")
    grid = packed((_cells(*row, attributes) for row in rows.items()), len(attributes))
    arff_reading = Reading(decimal=reading.decimal or ".", missing=("?",))
    table = _assembled(attributes, grid, list(rows), reading, arff_reading)
    if attributes[-1].values:
        # Weka takes the last attribute for the class.
        table = replace(table, declared_label=len(attributes) - 1)
    return table.noting(f"Ignored the text on {listed_lines(prose)}.") if prose else table


def _content(text: str) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each line that has more than a comment."""
    for number, line in enumerate(split_lines(text), start=1):
        before = _BEFORE_COMMENT.match(line) if "%" in line else None
        if before:
            line = before[0]
        line = line.strip()
        if line:
            yield number, line


def _attribute(number: int, line: str) -> _Attribute:
    match = _ATTRIBUTE.fullmatch(line)
    if not match or match[2].startswith("{") != match[2].endswith("}"):
        raise TableError(f"The attribute on line {number} is cut short or damaged.")
    name, kind = match.groups()
    if kind.lower() == "relational":
        raise TableError(f"The attribute on line {number} is relational, which gemviz cannot read.")
    if name[0] in "'\"":
        name = _values(name)[0]
    if kind.startswith("{"):
        return _Attribute(name, "category", _values(kind[1:-1]))
    if kind.lower().startswith("string"):
        return _Attribute(name, "text", [])
    return _Attribute(name, "date" if kind.lower().startswith("date") else "number", [])


def _values(text: str) -> list[str]:
    """Split ARFF values at commas and spaces, and undo their quotes and escapes."""
    return [
        _ESCAPE.sub(_unescaped, word[1:-1]) if word[0] in "'\"" and word[0] == word[-1] else word
        for word in _VALUE.findall(text)
    ]


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)


def _cells(number: int, line: str, attributes: list[_Attribute]) -> list[str]:
    """Return the cells of a dense or sparse ARFF row, without its weight."""
    if line.endswith("}"):
        line = _WEIGHT.sub("", line).rstrip(", \t")
    cells = _values(line.strip("{}"))
    if line.startswith("{"):
        given = dict(zip(cells[::2], cells[1::2], strict=False))
        whole = line.endswith("}") and 2 * len(given) == len(cells)
        # What a sparse row omits is 0, which for a nominal attribute means its first value.
        cells = [
            given.pop(str(i), each.values[0] if each.values else "0")
            for i, each in enumerate(attributes)
        ]
        if given or not whole:
            cells = []
    if len(cells) != len(attributes):
        raise TableError(
            f"Line {number} is cut short or damaged: it should hold {len(attributes)} values, "
            "with quotes around any that has a space."
        )
    return cells


def orange_header(text: str) -> OrangeHeader | None:
    """Find a row of names, one of types and one of flags at the top of a text."""
    top = _LINE_END.split(text[:LONGEST_LINE].lstrip("\ufeff"), maxsplit=TOP_LINES)[:-1]
    for separator in "\t;,":
        rows = [split_cells(line, separator) for line in top]
        for at in range(len(rows) - 2):
            names, types = rows[at : at + 2]
            if len(names) < 2 or len(types) < 2:
                continue
            # The flags may all be empty. Otherwise an empty line may stand before them.
            filled = next((i for i in range(at + 2, len(rows)) if any(rows[i])), at + 2)
            for last in (filled, at + 2):
                if _are_types_and_flags(types, rows[last], on_top=at == 0):
                    cells = map(trimmed, (names, types, rows[last]))
                    return OrangeHeader(separator, at + 1, last + 1, *cells)
    return None


def _are_types_and_flags(types: list[str], flags: list[str], on_top: bool) -> bool:
    # In place of "discrete", a type may list the values.
    if not all(kind in _ORANGE_KINDS or len(kind.split()) > 1 for kind in types):
        return False
    if not all(map(_ORANGE_FLAGS.fullmatch, flags)):
        return False
    if "class" in flags and any(types):
        return True
    if {"continuous", "discrete"} & set(types):
        return True
    # Single letters could also be two rows of a table of words. Those have few gaps or titles.
    return on_top and bool({"c", "d"} & set(types)) and "" in flags


def read_orange(text: str, header: OrangeHeader, reading: Reading) -> Table:
    """Read the cells below the header, with the types and roles that it gives them."""
    separator, names_line, flags_line, names, types, flags = header
    width = max(len(names), len(types))
    lines = split_lines(text)
    try:
        records = csv.reader(lines[flags_line:], delimiter=separator, skipinitialspace=True)
        rows = (trimmed(list(map(str.strip, row))) for row in records)
        body = {line: row for line, row in enumerate(rows, start=flags_line + 1) if row}
        grid = packed((_padded(row, width) for row in body.values()), width)
    except TableError:
        raise
    except (csv.Error, ValueError):
        raise TableError("A row of the Orange file has too many cells or a stray quote.") from None
    if not body:
        raise TableError("The Orange file has no rows below its types and flags.")
    attributes = [
        _Attribute(name, _ORANGE_KINDS.get(kind, "category"), [])
        for name, kind in zip(_padded(names, width), _padded(types, width), strict=True)
    ]
    # Orange writes decimal points, but a spreadsheet may have saved the file since.
    orange_reading = Reading(separator, reading.decimal, missing=("?", "~", "nan"))
    table = _assembled(attributes, grid, list(body), reading, orange_reading)

    # Each flag is known by its first letter, and "c" marks the class.
    roles = [
        {flag[0] for flag in cell.split() if "=" not in flag} for cell in _padded(flags, width)
    ]
    label = next((index for index in range(width) if "c" in roles[index]), None)
    columns = tuple(
        replace(column, is_label=index == label, ignored=bool(roles[index]) and index != label)
        for index, column in enumerate(table.columns)
    )
    table = replace(table, columns=columns, declared_label=label)
    titles = [number for number in range(1, names_line) if lines[number - 1].strip(separator)]
    return table.noting(f"Ignored the text on {listed_lines(titles)}.") if titles else table


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def _assembled(
    attributes: list[_Attribute],
    grid: Texts,
    lines: list[int],
    asked: Reading,
    format_reading: Reading,
) -> Table:
    """Read the cells as the format has them, with any further gaps that the user names."""
    missing = (*(format_reading.missing or ()), *(asked.missing or ()))
    reading = replace(format_reading, encoding=asked.encoding, missing=missing)
    table = assemble_table([attribute.name for attribute in attributes], grid.T, lines, reading)
    pairs = zip(table.columns, attributes, strict=True)
    return replace(table, columns=tuple(_as_declared(*pair, lines) for pair in pairs))


def _as_declared(column: Column, attribute: _Attribute, lines: list[int]) -> Column:
    """Give a column the type that its attribute declares."""
    if attribute.kind in (None, "number"):
        return replace(column, declared=attribute.kind)
    if attribute.values:
        column = replace(column, written=_declared_values(column.texts, attribute, lines))
    column = replace(column, exact=True)
    # Only for true and false is there no difference between categories and numbers.
    if attribute.kind == "category" and (column.is_flag or set(attribute.values) == {"0", "1"}):
        return replace(column, declared="number")
    return replace(column, declared=attribute.kind)


def _declared_values(texts: list[str], attribute: _Attribute, lines: list[int]) -> CodedTexts:
    """Map each cell to its declared value, which it may spell otherwise, as 1.0 for 1."""
    spelt = {class_key(value): value for value in (*attribute.values, "?")}
    meant = {value: value for value in attribute.values}
    for text in dict.fromkeys(texts):
        if text not in meant and class_key(text) not in spelt:
            raise TableError(
                f"Line {lines[texts.index(text)]} is cut short or damaged: "
                f"{quoted(text)} is not a declared value of {quoted(attribute.name)}."
            )
        meant.setdefault(text, spelt[class_key(text)])
    return CodedTexts.of(meant[text] for text in texts)
