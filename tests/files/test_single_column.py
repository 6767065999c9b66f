import pytest
from openpyxl import Workbook

from gemviz.errors import TableError
from gemviz.files.tables.reader import read_table


def columns_of(path):
    table = read_table(path, single_column=True)
    return {n: c.numbers.tolist() for n, c in zip(table.names, table.columns, strict=True)}


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("mass\n1,5\n-2,25\n3\n", {"mass": [1.5, -2.25, 3]}),
        ("mass;\n1,5;\n2,5e-1;\n", {"mass": [1.5, 0.25]}),
        ("a,b\n1,5\n2,25\n", {"a": [1, 2], "b": [5, 25]}),
        ("1,5\n2,25\n", {"column 1": [1, 2], "column 2": [5, 25]}),
        ("A title\n1.5,5\n2,25\n", {"column 1": [1.5, 2], "column 2": [5, 25]}),
    ],
)
def test_commas_mark_decimals_only_below_a_lone_heading(tmp_path, text, columns):
    (tmp_path / "values").write_text(text)
    assert columns_of(tmp_path / "values") == columns


def test_decimal_commas_are_reported(tmp_path):
    (tmp_path / "values").write_text("mass\n1,5\n3\n")
    notes = read_table(tmp_path / "values", single_column=True).notes
    assert notes == ("Took the commas on line 2 for decimal marks.",)


def test_a_sheet_of_one_column_is_read_only_when_asked_for(tmp_path):
    book = Workbook()
    for cell in ("mass", 1.234, -2, 3.5):
        book.active.append([cell])
    book.save(tmp_path / "values.xlsx")
    assert columns_of(tmp_path / "values.xlsx") == {"mass": [1.234, -2, 3.5]}
    with pytest.raises(TableError, match="single cell"):
        read_table(tmp_path / "values.xlsx")
