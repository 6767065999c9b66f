import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gemviz.errors import TableError
from gemviz.files.tables import delimited, rectangle
from gemviz.files.tables.reader import read_text
from gemviz.model.statements.notes import notes_of
from tests.driving import class_counts, prepared

BODY = "1.5,2.25,cat\n-3.5,40,dog\n0.5,6.75,cat\n7,8.5,dog\n"
CLEAN = "u,v,pet\n" + BODY
POINTS = [[1.5, 2.25], [-3.5, 40], [0.5, 6.75], [7, 8.5]]
LABELS = [0, 1, 0, 1]


def each_line(form, text=CLEAN):
    return "".join(form.format(line, n=n) + "\n" for n, line in enumerate(text.splitlines()))


def european(separator, text=CLEAN):
    return text.replace(",", separator).replace(".", ",")


SAME_TABLE = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "padded commas": CLEAN.replace(",", " , "),
    "aligned": each_line("  {}", CLEAN.replace(",", "    ")),
    "aligned with tabs": CLEAN.replace(",", "\t").replace("7\t", "7\t\t"),
    "decimal commas": european(";"),
    "decimal commas and tabs": european("\t"),
    "decimal commas and spaces": european(" "),
    "quoted decimal commas": each_line('"{}"', european('","'.replace(",", "@"))).replace("@", ","),
    "one decimal comma": CLEAN.replace(",", ";").replace("0.5", "0,5"),
    "single quotes": each_line("'{}'", CLEAN.replace(",", "','")),
    "each line in quotes": each_line('"{}"'),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "no final newline": CLEAN.strip(),
    "empty rows": "\n,,\n" + CLEAN.replace("dog\n", "dog\n\n,,\n"),
    "titles": "Pets, 2024\nMeasured by Ann\n\n" + CLEAN,
    "padded title": "Pets,,\n2024,,\n,,\n" + CLEAN,
    "sep line": "sep=;\n" + european(";"),
    "comments": '# a 5" pet\n' + CLEAN.replace("0.5", "% no\n#9,9,cat\n// no\n0.5"),
    "remark after a row": CLEAN.replace("40,dog", "40,dog  # checked, twice"),
    "commented header": "# " + CLEAN.replace(",", " "),
    "units": CLEAN.replace("pet\n", "pet\n(cm),(kg),(kind)\n"),
    "footnote": CLEAN + "\nSource: the vet\n",
    "total": CLEAN + "Total,57.5,\n",
    "header repeated": CLEAN.replace("0.5", "u,v,pet\n0.5"),
    "trailing separators": each_line("{},,"),
    "trailing separators on rows": "u,v,pet\n" + each_line("{},", BODY),
    "empty first column": each_line(",{}"),
    "note beside a row": each_line("{},,").replace("40,dog,,", "40,dog,,heavy"),
    "markdown": each_line("| {} |", CLEAN.replace(",", " | ")).replace("|\n", "|\n|-|-|-|\n", 1),
    "pandas index": ",u,v,pet\n" + each_line("{n},{}", BODY),
    "r row names": "u,v,pet\n" + each_line('"1{n}",{}', BODY),
    "r row names and spaces": ('"u","v","pet"\n' + each_line('"p{n}",{}', BODY)).replace(",", " "),
    "id column": "PetId,u,v,pet\n" + each_line("{n}7,{}", BODY),
    "number sign column": "#,u,v,pet\n" + each_line("{n},{}", BODY),
    "note across lines": "u,v,pet,note\n" + each_line('{},"said ""hi"",\n\n# {n}"', BODY),
    "case and spaces": CLEAN.replace("6.75,cat", "6.75, CAT "),
    "typeset numbers": CLEAN.replace("-", "−").replace("1.5", "１．５"),
    "accounting": CLEAN.replace("-3.5", "(3.5)").replace("40", "$40"),
    "trailing minus": CLEAN.replace("-3.5", "3.5-"),
    "exponents": CLEAN.replace("40", "+4.0E+01").replace("0.5", ".5"),
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_the_way_a_table_is_saved_makes_no_difference(data_of, text):
    data = data_of(text)
    assert (data.points.X.tolist(), data.points.y.tolist()) == (POINTS, LABELS)
    assert (data.points.feature_names, data.points.label.name) == (("u", "v"), "pet")
    assert (data.points.class_names, data.skipped_lines) == (("cat", "dog"), [])


@pytest.mark.parametrize(
    "top", ["", "My pets\n", "# made by hand\n", "0,1,2\n", "2019,2020,class\n", "0,1,pet\n"]
)
def test_rows_start_at_the_right_line_without_worded_headings(points_of, top):
    assert points_of(top + BODY).X.tolist() == POINTS


def test_a_first_row_that_counts_is_data_among_whole_numbers(points_of):
    assert points_of("0,1,2\n5,3,1\n4,9,2\n").X.tolist() == [[0, 1], [5, 3], [4, 9]]


@pytest.mark.parametrize("row", ["NA,3,cat", "oops,3,cat", "?,?,dog", "1.2.3,4.5,cat", "1,2,"])
def test_a_faulty_first_row_is_not_a_header(table_of, row):
    data = prepared(table_of(f"{row}\n{BODY}"), set_aside=0)
    assert (data.points.feature_names, data.skipped_lines) == (("column 1", "column 2"), [1])


def test_aligned_cells_may_hold_single_spaces(points_of):
    points = points_of("leg length  body mass  pet\n1.5   2.5   big cat\n3.5   4.5   old dog\n")
    assert points.feature_names == ("leg length", "body mass")
    assert points.class_names == ("big cat", "old dog")


def test_tabs_keep_a_label_that_ends_in_a_number(points_of):
    assert points_of("1.5\t2\tType 1\n3.5\t4\tType 2\n").class_names == ("Type 1", "Type 2")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_letters_survive(points_of, encoding):
    points = points_of(CLEAN.replace("u,", "Größe €,").replace("cat", "año").encode(encoding))
    assert (points.feature_names[0], points.class_names[0]) == ("Größe €", "año")


@pytest.mark.parametrize("name", ["Beë Vügä-Biçtévî", "👨‍🎨 ✅", "猫", "кошка", "♀"])
def test_utf8_is_never_taken_for_another_encoding(points_of, name):
    assert name in points_of(CLEAN.replace("cat", name)).class_names


@pytest.mark.parametrize(
    ("encoding", "header", "name"),
    [
        ("cp1252", "Länge,Größe,Klasse", "Männchen"),
        ("cp1252", "preço,área,classe", "não"),
        ("cp1250", "délka,šířka,třída", "kočka"),
        ("cp1251", "длина,ширина,класс", "кошка"),
        ("shift_jis", "長さ,幅,種類", "ねこ"),
        ("gbk", "长度,宽度,类别", "小狗"),
        ("euc_kr", "길이,너비,종류", "고양이"),
    ],
)
def test_code_pages_keep_their_letters(data_of, encoding, header, name):
    data = data_of(f"{header}\n{BODY.replace('dog', name)}".encode(encoding))
    assert (data.points.X.tolist(), data.points.y.tolist()) == (POINTS, LABELS)
    assert (",".join(data.dataset.column_names), data.points.class_names[1]) == (header, name)
    assert "UTF-8" in notes_of(data)[0]


def test_a_letter_far_down_the_file_decides_its_encoding(data_of):
    assert "kočka" in data_of(CLEAN + BODY * 5000 + "1,2,kočka\n").rows.class_names


@pytest.mark.parametrize(
    "ids", [("#1", "#2", "#3", "#4"), ("#A1", "#b", "#c-3", "#d"), ("A1", "#12", "B7", "C2")]
)
@pytest.mark.parametrize("separator", ",;\t ")
def test_an_id_may_start_with_a_number_sign(points_of, ids, separator):
    rows = (f"{id},{row}\n" for id, row in zip(ids, BODY.splitlines(), strict=True))
    text = ("id,u,v,pet\n" + "".join(rows)).replace(",", separator)
    points = points_of("# 2 cats, 2 dogs\n" + text)
    assert (points.X.tolist(), points.feature_names) == (POINTS, ("u", "v"))


def test_a_row_that_is_commented_out_stays_out(points_of):
    assert len(points_of("cat,1.5,2\n#cat,9,9\ndog,3.5,4\ncat,5.5,6\n").y) == 3


@pytest.mark.parametrize("name", SAME_TABLE)
def test_the_strict_way_and_the_search_agree(table_of, monkeypatch, name):
    def read():
        table = table_of(SAME_TABLE[name])
        return table.names, table.preview(100), table.lines.tolist(), table.notes, table.reading

    strict_first = read()
    monkeypatch.setattr(delimited, "_as_it_stands", lambda *_: None)
    assert read() == strict_first


@pytest.mark.parametrize(
    "cell", ["1.50", " 1.5 ", '"1.5"', '"1,5"', "NA", "inf", "1e999", "1_0", "x"]
)
def test_a_long_table_reads_like_a_short_one(table_of, cell):
    short, long = (table_of(CLEAN.replace("1.5", cell) + BODY * n) for n in (1, delimited.LONG))
    for few, many in zip(short.columns, long.columns, strict=True):
        np.testing.assert_array_equal(many.numbers[:8], few.numbers)
        assert many.texts[:8] == few.texts
        np.testing.assert_array_equal(many.classes.of_row[:8], few.classes.of_row)


@pytest.mark.slow
@pytest.mark.parametrize("cell", ["", '""', '"a,,b"', " cat ", rectangle.FILLER])
def test_cells_keep_their_text_across_batches(table_of, monkeypatch, cell):
    monkeypatch.setattr(rectangle, "BATCH_ROWS", 3)
    table = table_of(CLEAN + f",1,{cell}\n" + BODY * delimited.LONG)
    pets = ["cat", "dog"] * 2
    assert table.columns[2].texts == [*pets, cell.strip('" '), *pets * delimited.LONG]
    np.testing.assert_array_equal(table.columns[0].numbers[3:6], [7, np.nan, 1.5])


def test_a_pasted_nul_among_numbers_does_not_abort_the_parser():
    table = read_text(CLEAN + "1\0,2,cat\n" + BODY * delimited.LONG)
    assert table.columns[0].texts[4] == "1\0"


@pytest.mark.parametrize("extra", [0, 1])
def test_the_longest_line_is_measured_exactly(monkeypatch, extra):
    monkeypatch.setattr(delimited, "LONGEST_LINE", 20)
    text = CLEAN + "1,2," + "x" * (16 + extra) + "\n" + BODY
    if extra:
        with pytest.raises(TableError, match="longer than the limit"):
            read_text(text)
    else:
        assert read_text(text).row_count == 9


@pytest.mark.parametrize("top", ["", "A title\n"])
@pytest.mark.parametrize("cell", ["lot # 1", "'tis'", "Total", "% fat", "// a", "pet"])
def test_no_cell_of_a_whole_row_is_altered(table_of, top, cell):
    table = table_of(f"{top}{CLEAN}9,9.5,{cell}\n")
    assert table.columns[2].texts == ["cat", "dog", "cat", "dog", cell]


def test_a_row_named_total_stays_unless_it_adds_up(table_of):
    assert table_of("firm,u,v\nShell,1,2\nBP,3,4\nTotal,2.5,9\n").row_count == 3


def test_a_remark_that_is_cut_off_is_reported(table_of):
    notes = table_of(SAME_TABLE["remark after a row"]).notes
    assert notes == ("Ignored the remarks after # on line 3.",)


def test_pasted_cells_read_like_a_file():
    table = read_text(european("\t").strip().replace("\n", "\r\n"))
    assert (table.names, table.columns[0].numbers.tolist()) == (
        ("u", "v", "pet"),
        [1.5, -3.5, 0.5, 7],
    )


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ('"1,234.5",1,a\n"2,000",2,b\n', [1234.5, 2000]),
        ('"1,234",1.5,a\n987,2.5,b\n', [1234, 987]),
        ("1.234,5;1;a\n2.000;2;b\n", [1234.5, 2000]),
        ("1.234;1,5;a\n987;2,5;b\n", [1234, 987]),
        ("1 234,5;1;a\n2\u00a0000;2;b\n", [1234.5, 2000]),
        ("1'234.5;1;a\n2'000'000;2;b\n", [1234.5, 2e6]),
        ("1,234;1;a\n2,500;2;b\n", [1.234, 2.5]),
        ("1.234;1;a\n2.500;2;b\n", [1.234, 2.5]),
        ("1,234\t1\ta\n0,500\t2\tb\n", [1.234, 0.5]),
        ("12%,1,a\n7.5%,2,b\n", [12, 7.5]),
    ],
)
def test_other_cells_settle_what_a_mark_means(points_of, text, values):
    assert points_of(text).X[:, 0].tolist() == values


def test_an_assumed_mark_is_reported(data_of):
    assert "as 1234" in notes_of(data_of("1.234;1,5;a\n987;2,5;b\n"))[0]


@pytest.mark.parametrize(
    "gap", ["", "NA", "?", "NaN", "n/a", "inf", "-Infinity", "-", "#N/A", "#DIV/0!", "null", "1_0"]
)
def test_a_row_without_a_needed_value_is_skipped_with_its_line(table_of, gap):
    data = prepared(table_of("# pets\n\n" + CLEAN.replace("-3.5", gap)), set_aside=0)
    assert data.points.X.tolist() == [POINTS[0], *POINTS[2:]]
    assert (data.skipped_lines, data.points.lines.tolist()) == ([5], [4, 6, 7])
    assert any("1 row" in note and "line 5" in note for note in notes_of(data))


def test_a_gap_in_an_unused_column_skips_nothing(points_of):
    assert len(points_of("x,y,z,label\n1,2,NA,a\n3,4,5,b\n").y) == 2


def test_a_short_row_between_spaces_is_not_shifted(data_of):
    data = data_of("a 1.5 2.5 3.5\nb 5.5 6.5\nb 7.5 8.5 9.5\na 0.5 0.5 0.5\n")
    assert data.skipped_lines == [2]


def test_one_feature_is_enough(points_of):
    assert points_of("x,label\n1.5,a\n2.5,b\n").X.tolist() == [[1.5], [2.5]]


def test_a_total_is_not_a_class(table_of):
    assert class_counts(table_of("a,1,2\nb,3,4\nTotal,4,6\n"), 0) == {"a": 1, "b": 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("# nothing\n", "only comments"),
        ("x,y,label\n", "nothing follows the header"),
        ("1.5\n2.5\n", "single cell"),
        (bytes(range(256)), "binary"),
        (CLEAN.encode("utf-16")[:-1], "damaged"),
        (b"PK\x03\x04abc", "Excel"),
        ('{"x": [1, 2, 3]}', "JSON"),
        (CLEAN + "9.5,1", "cut short.*line 6"),
        (CLEAN + BODY + "9.5,1,do", "cut short.*line 10"),
        (CLEAN + '9.5,1,"do', "line 6 is not closed"),
        (CLEAN.replace(",cat", ',"cat'), "line 2 is not closed"),
        (CLEAN.replace("0.5", "0,5"), "Line 4 has 4 cells"),
        ("x,y,label\n1,5,2,5,a\n3,5,4,5,b\n", "decimal commas"),
        ("1,234\t5\ta\n2,345\t6\tb\n", "decimals or thousands"),
        ("5%,1,a\n0.07,2,b\n", "percentages"),
        (CLEAN.replace("40", "2e50"), r"line 3\) is too large"),
        (CLEAN.replace("40", "-1e999"), "too large"),
        ("x,y,label\n1,NA,a\nNA,2,b\n", "No row has a value"),
        ("x,y,label\n1.5,2,\n3.5,4,\n", "label column .* is empty"),
        ("1.5,2.5,3.5\n4.5,5.5,6.5\n7.5,8.5,9.5\n", "class labels"),
    ],
)
def test_a_refusal_names_its_cause(table_of, content, cause):
    with pytest.raises(TableError, match=cause):
        _ = prepared(table_of(content), set_aside=0).points


quick = settings(derandomize=True, deadline=None, max_examples=150)
coordinates = st.floats(-1e50, 1e50)
labels = st.sampled_from(["a b", "c,d", 'e"f', "g;h|i", "ü"])


@pytest.mark.slow
@quick
@given(
    rows=st.lists(st.tuples(coordinates, coordinates, labels), min_size=1, max_size=12),
    separator=st.sampled_from(",;\t| "),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    header=st.sampled_from([[], [("x", "y", "label")]]),
)
def test_what_the_csv_module_writes_is_read_exactly(table_of, rows, separator, quoting, header):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(header + rows)
    x, y, label = table_of(text.getvalue()).columns
    assert list(zip(x.numbers, y.numbers, label.texts, strict=True)) == rows


@quick
@given(
    st.binary(max_size=60)
    | st.lists(st.sampled_from([*'12.,;\t "#-a\n\n', "1,2,a\n", "1e999", "NA"])).map("".join)
)
def test_any_content_gives_points_or_a_sentence(points_of, content):
    try:
        outcome = (abs(points_of(content).X) <= 1e50).all()
    except TableError as error:
        outcome = str(error)[0].isupper() and str(error).endswith(".")
    assert outcome


@pytest.mark.parametrize("header", ["", "u,v,code\n"])
def test_a_long_table_keeps_the_spelling_of_its_codes(table_of, header):
    codes = ["1.1", "1.10", "007"] * delimited.LONG
    rows = (f"{row}.5,{row}.25,{code}\n" for row, code in enumerate(codes))
    assert table_of(header + "".join(rows)).columns[2].texts == codes


@pytest.mark.slow
@pytest.mark.parametrize("every", [3, 1500])
@pytest.mark.parametrize("cell", ["", "NA", "?", "nan", "inf", "1e999", "1_0", ">60", '"1,5"', "x"])
def test_a_long_column_of_measurements_reads_as_it_does_line_by_line(
    table_of, monkeypatch, cell, every
):
    rows = (f"{row}.125,{cell if row % every == 2 else row / 8},cat\n" for row in range(1500))
    text = "u,v,pet\n" + "".join(rows)
    quick = table_of(text)
    monkeypatch.setattr(delimited, "_as_it_stands", lambda *_: None)
    for one, other in zip(quick.columns, table_of(text).columns, strict=True):
        np.testing.assert_array_equal(one.numbers, other.numbers)
        assert one.kind == other.kind
