"""Workbooks in xlsx, xls and ods. Cells keep their types, and a sheet's rows count as lines."""

import re
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import numpy as np

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.labels import has_points
from gemviz.files.tables.layout import Layout, Record, sampled
from gemviz.files.tables.reading import Reading
from gemviz.files.tables.search import search_table
from gemviz.files.tables.table import Table
from gemviz.model.wording import listed, listed_names, number_name, quoted

KIND = "Excel workbook or zip archive"
ZIP = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
# A sheet with less than this share of the longest one's rows is a cover or a summary.
LEAST_SHARE_OF_ROWS = 0.1

# Excel's own empty result is marked as a string.
_FORMULA = re.compile(
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f(?:[^<>]*/>|[^<>]*>[^<]*</f>)'
    rb"(?:<v ?/>|<v>([^<]*)</v>)?</c>"
)
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)[^<>]*(?<!/)>""")

Cells = list[list[Any]]


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_EXCEL))


def read_workbook(data: bytes, reading: Reading, single_column: bool) -> Table:
    """Read the sheet that is asked for, or else the first that holds labelled points."""
    with limits.reporting_damage(KIND):
        data, formulas = _checked_archive(data) if data.startswith(ZIP) else (data, [])
        titles, sheets = _sheets(data, reading.sheet)
    tables = {}
    faults = []
    for title, cells in sheets.items():
        try:
            tables[title] = _table(cells, replace(reading, sheet=title), single_column)
        except TableError as error:
            faults.append(f"Sheet {quoted(title)} cannot be read. {error}")
    uncomputed = ""
    if formulas:
        uncomputed = (
            f"The formulas in {listed(formulas)} were never computed, and so read as empty. "
            "Recalculate the workbook in a spreadsheet program and save it again."
        )
    likely = [title for title, table in tables.items() if has_points(table)]
    if not tables or (uncomputed and not (likely or reading.every_row or single_column)):
        if uncomputed:
            raise TableError(uncomputed)
        if faults:
            raise TableError(faults[0])
        raise TableError("The sheet is empty." if reading.sheet else "The workbook is empty.")
    title = _first_with_data({title: tables[title] for title in likely or tables})
    table = replace(tables[title], sheets=titles).noting(uncomputed)
    if others := [other for other in sheets if other != title]:
        return table.noting(f"Read sheet {quoted(title)}, and not {listed_names(others)}.")
    return table


def _first_with_data(tables: dict[str, Table]) -> str:
    """Return the title of the first sheet that is not much shorter than the longest.

    A sheet of words must be the longest, or else it only explains another.
    """
    most_rows = max(table.row_count for table in tables.values())
    return next(
        title
        for title, table in tables.items()
        if table.row_count >= most_rows * (LEAST_SHARE_OF_ROWS if table.numeric_columns else 1)
    )


def _checked_archive(data: bytes) -> tuple[bytes, list[str]]:
    """Return the archive without the formulas that were never computed, and name their cells."""
    formulas: list[str] = []
    checked = BytesIO()
    with ZipFile(BytesIO(data)) as archive, ZipFile(checked, "w") as copy:
        if not any(re.fullmatch(r"xl/workbook.*|content\.xml", n) for n in archive.namelist()):
            raise TableError("The file is a zip archive, but no workbook. Unpack it first.")
        # `zipfile` never yields more of a member than the size that it declares.
        limits.check_unpacked_bytes(sum(member.file_size for member in archive.infolist()))
        parts = {name: archive.read(name) for name in archive.namelist()}
        stale = b'fullCalcOnLoad="1"' in parts.get("xl/workbook.xml", b"")
        for name, xml in parts.items():
            if name.startswith("xl/worksheets/"):
                _check_extent(xml)
                results = dict(_FORMULA.findall(xml))
                # Scripts store no result, or else 0 for each and a request to recalculate.
                if stale and set(results.values()) == {b"0"}:
                    xml = _FORMULA.sub(b"", xml)
                    results = dict.fromkeys(results, b"")
                formulas += [cell.decode() for cell, result in results.items() if not result]
            copy.writestr(name, xml)
    return checked.getvalue(), formulas


def _check_extent(xml: bytes) -> None:
    """Refuse a sheet whose cells span too large a rectangle.

    The library allocates all of it, and ends the process if it cannot.
    """
    rows = 0
    columns = {b"A"}
    for cell in _FILLED_CELL.finditer(xml):
        rows = max(rows, int(cell[2]))
        columns.add(cell[1].upper())
    last = max(columns, key=lambda letters: (len(letters), letters))
    # Column letters count in base 26, with A (byte 65) for 1.
    width = sum((letter - 64) * 26**place for place, letter in enumerate(last[::-1]))
    limits.check_cells(rows * width)


def _sheets(data: bytes, wanted: str | None) -> tuple[tuple[str, ...], dict[str, Cells]]:
    """Return all titles, and the cells of the wanted sheet or else of each visible one."""
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(BytesIO(data))
    except calamine.CalamineError:
        if data.startswith(ZIP):
            raise
        raise TableError("The file is protected by a password, damaged or no workbook.") from None
    worksheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    titles = tuple(sheet.name for sheet in worksheets)
    chosen = [
        sheet.name for sheet in worksheets if sheet.visible == calamine.SheetVisibleEnum.Visible
    ]
    if wanted is not None:
        chosen = [title for title in titles if title.casefold() == wanted.casefold()]
        chosen = chosen or [title for n, title in enumerate(titles, 1) if str(n) == wanted]
        if not chosen:
            raise TableError(f"There is no sheet {quoted(wanted)}, only {listed_names(titles)}.")
    sheets = {}
    for sheet in map(book.get_sheet_by_name, chosen):
        if sheet.end is not None:
            limits.check_cells((sheet.end[0] + 1) * (sheet.end[1] + 1))
            cells = sheet.to_python(skip_empty_area=False)
            sheets[sheet.name] = cells
            # The library cannot tell which cells of an ods file are merged.
            with suppress(calamine.CalamineError):
                _fill_merged(cells, sheet.merged_cell_ranges or [])
    return titles, sheets


def _fill_merged(cells: Cells, ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """Copy a merged cell into each row that it spans.

    It is not copied across columns, since such a cell is a title.
    """
    for (top, left), (bottom, _) in ranges:
        if left < len(cells[0]):
            for row in cells[top + 1 : bottom + 1]:
                row[left] = cells[top][left]


def _table(cells: Cells, reading: Reading, single_column: bool) -> Table:
    stored = np.array([[x if type(x) in (int, float) else np.nan for x in row] for row in cells])
    records = [Record(line, list(map(_cell_text, row))) for line, row in enumerate(cells, start=1)]
    records = [record for record in records if any(record.cells)]
    sample = [record.cells for record in sampled(records)] or [[""]]
    layout = Layout.of(sample, "", single_column, reading.every_row)
    return search_table(iter(records), layout, reading, 0, stored.astype(np.float64))


def _cell_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return number_name(value) if isinstance(value, float) else str(value).strip()
