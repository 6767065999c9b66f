"""What Orange's header, ARFF's attributes and MATLAB's tags say of a table."""

import struct

import pytest

from gemviz.errors import TableError
from tests.files.test_formats import X, Y, mat

ORANGE = [
    ["length", "grade", "batch", "made", "remark", "weight", "metal"],
    ["continuous", "discrete", "c", "time", "string", "", "tin zinc"],
    ["", "", "meta", "", "", "", "class"],
    ["1.5", "1", "7", "2020", "ok", "3", "tin"],
    ["2.25", "2", "8", "2021", "ok", "?", "zinc"],
    ["3", "3", "9", "2022", "ok", "5", "tin"],
]


@pytest.mark.parametrize(("separator", "mark"), ["\t.", ",.", ";.", ";,"])
def test_oranges_header_declares_types_and_roles_with_any_separator(table_of, separator, mark):
    table = table_of("".join(separator.join(row) + "\n" for row in ORANGE).replace(".", mark))
    kinds = [column.kind for column in table.columns]
    assert kinds == ["number", "category", "number", "date", "text", "number", "category"]
    assert [column.heading for column in table.columns if column.ignored] == ["batch"]
    assert (table.declared_label, table.lines.tolist(), table.notes) == (6, [4, 5, 6], ())
    assert table.columns[0].numbers.tolist() == [1.5, 2.25, 3]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_title_or_an_empty_row_does_not_hide_oranges_header(table_of, end):
    rows = [["Metals"], *ORANGE[:2], [""] * 7, *ORANGE[2:]]
    table = table_of("".join(",".join(row) + end for row in rows))
    assert (table.declared_label, table.lines.tolist()) == (6, [6, 7, 8])
    assert table.notes == ("Ignored the text on line 1.",)


def test_rows_of_single_letters_are_not_oranges_types_and_flags(table_of):
    assert table_of("cap,gill,kind\n" + "c,d,s\nc,m,w\nd,m,s\n" * 2).row_count == 6


def test_arff_declares_each_type(table_of):
    types = ["real", "{1,2}", "{y,n}", "string", "date yyyy"]
    header = "".join(f"@attribute a{at} {kind}\n" for at, kind in enumerate(types))
    table = table_of(header + "@data\n" + "1,1,y,a,2020\n2,2,n,a,2021\n" * 2)
    kinds = [column.kind for column in table.columns]
    assert kinds == ["number", "category", "number", "text", "date"]


def test_arff_escapes_stand_for_their_characters(table_of):
    values = r"'a\tb', 'atb', 'c\nd', 'it\'s', 'e\\t', '5\%', 'f\u001Eg'"
    rows = "".join(f"1,{value}\n" for value in values.split(", "))
    table = table_of(f"@attribute x real\n@attribute c {{{values}}}\n@data\n{rows}")
    assert table.columns[1].texts == ["a\tb", "atb", "c\nd", "it's", "e\\t", "5%", "f\x1eg"]


@pytest.mark.parametrize("weight", [",{1.0E-4}", ", { 2 }", "\t{1e+3}"])
@pytest.mark.parametrize("row", ["1.5,b", "{0 1.5, 1 b}"])
def test_an_arff_weight_is_no_cell(table_of, row, weight):
    table = table_of(f"@attribute x real\n@attribute c {{a,b}}\n@data\n{row}{weight}\n")
    assert table.preview(2) == [["1.5", "b"]]


def matlab_object(name, kind):
    """Write a variable as MATLAB writes a table, whose content lies elsewhere in the file."""

    def element(tag, content):
        return struct.pack("<II", tag, len(content)) + content + bytes(-len(content) % 8)

    texts = b"".join(element(1, text.encode()) for text in (name, "MCOS", kind))
    return element(14, element(6, struct.pack("<II", 17, 0)) + texts + element(14, b""))


def test_matlab_objects_are_named_in_the_refusal(table_of):
    content = mat() + matlab_object("patients", "table") + matlab_object("who", "string")
    with pytest.raises(TableError, match=r'"patients" \(table\) and "who" \(string\)'):
        table_of(content)


def test_matlab_objects_beside_arrays_are_named_in_a_note(table_of):
    table = table_of(mat(X=X, y=Y) + matlab_object("species", "categorical"))
    assert table.names == ("X(:,1)", "X(:,2)", "y")
    assert '"species" (categorical)' in table.notes[0]
