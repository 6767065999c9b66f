"""Excel workbooks. A sheet goes the way of a pasted one, so titles and headers read alike."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from io import BytesIO
from zipfile import ZipFile

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.cells import reads_two_ways
from gemviz.files.tables.delimited import parse_delimited, parse_single_column
from gemviz.files.tables.limits import reporting_damage
from gemviz.files.tables.roles import has_points
from gemviz.files.tables.table import Table
from gemviz.model.wording import listed_names, quoted

EXCEL_ROWS = 1_048_576
# A sheet with less than this share of the longest one's rows is a cover or a summary.
LEAST_SHARE_OF_ROWS = 0.1
UNCOMPUTED_NOTE = (
    "The workbook has formulas that were never computed, and so read as empty. "
    "Open it in a spreadsheet program and save it again."
)

# Scripts write a formula with no result. Excel's own empty result is marked as a string.
_UNCOMPUTED = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read_workbook(data: bytes, *, single_column: bool = False) -> Table:
    """Read the first sheet that holds labelled points. Its rows count as lines."""
    with reporting_damage("Excel workbook or zip archive"):
        _check_archive(data)
        uncomputed = _has_uncomputed_formulas(data)
        texts = dict(_sheet_texts(data))
    if not texts:
        raise TableError("The workbook is empty.")
    tables, faults = {}, []
    for title, text in texts.items():
        try:
            column = parse_single_column(text) if single_column else None
            tables[title] = column or parse_delimited(text, separators=("\t",))
        except TableError as error:
            faults.append(f"Sheet {quoted(title)} cannot be read. {error}")
    if uncomputed and not any(map(has_points, tables.values())):
        raise TableError(UNCOMPUTED_NOTE)
    if not tables:
        raise TableError(faults[0])
    title = _likeliest(tables)
    others = [other for other in texts if other != title]
    notes = (f"Read sheet {quoted(title)}, and not {listed_names(others)}.",) if others else ()
    return replace(
        tables[title], notes=notes + (UNCOMPUTED_NOTE,) * uncomputed + tables[title].notes
    )


def _check_archive(data: bytes) -> None:
    with ZipFile(BytesIO(data)) as archive:
        if not any(re.fullmatch(r"xl/workbook\d*\.xml", name) for name in archive.namelist()):
            raise TableError(
                "The file is a zip archive, but no xlsx workbook. Unpack it, or save it as xlsx."
            )
        # `zipfile` never yields more of a member than the size that it declares.
        limits.check_unpacked_bytes(sum(member.file_size for member in archive.infolist()))


def _has_uncomputed_formulas(data: bytes) -> bool:
    with ZipFile(BytesIO(data)) as archive:
        sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
        return any(_UNCOMPUTED.search(archive.read(name)) for name in sheets)


def _sheet_texts(data: bytes) -> Iterator[tuple[str, str]]:
    """Yield the title and the cells of each visible sheet that has any."""
    from openpyxl import load_workbook

    book = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)
    with closing(book):
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                # Some programs declare a wrong size, at which the rows would be cut off.
                sheet.reset_dimensions()
                if text := _tab_separated(sheet.iter_rows(values_only=True)):
                    yield sheet.title, text


def _tab_separated(rows: Iterable[Iterable[object]]) -> str:
    lines, filled, width = [], 0, 0
    for row in rows:
        lines.append(line := "\t".join(map(_cell_text, row)).rstrip("\t"))
        if line:
            filled, width = filled + 1, max(width, line.count("\t") + 1)
            limits.check_size(filled - limits.SPARE_LINES, width)
        if len(lines) > EXCEL_ROWS:
            raise ValueError("a row lies past the end of the sheet")
    padded = (line and line + "\t" * (width - 1 - line.count("\t")) for line in lines)
    return "\n".join(padded).rstrip("\n") + "\n" if filled else ""


def _cell_text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float():
            # With a fourth decimal, 1.234 is not read as thousands beside text such as "1,5".
            text = repr(value)
            return text + "0" if text[-4:-3] == "." and reads_two_ways(text) else text
        case datetime():
            return str(value).removesuffix(" 00:00:00")
    text = " ".join(str(value).split())
    return '"' + text.replace('"', '""') + '"' if re.search('["#%/]', text) else text


def _likeliest(tables: dict[str, Table]) -> str:
    titles = [title for title, table in tables.items() if has_points(table)] or list(tables)
    enough = LEAST_SHARE_OF_ROWS * max(tables[title].row_count for title in titles)
    return next(title for title in titles if tables[title].row_count >= enough)
