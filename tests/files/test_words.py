"""Tables with no column of numbers, or with words and limits among their numbers."""

from itertools import product

import numpy as np
import pytest

from gemviz.errors import TableError
from gemviz.files.tables import delimited
from gemviz.files.tables.reader import read_table, read_text
from gemviz.files.tables.reading import Reading
from tests.files.test_formats import xlsx

HEADER = ["colour", "size", "vote", "kind"]
CHOICES = (["red", "blue", "green"], ["small", "big"], ["y", "n", "?"], ["tin", "zinc"])
UNNAMED = tuple(f"column {number}" for number in range(1, 8))


def random_rows(count, choices=CHOICES):
    rng = np.random.default_rng(0)
    return [[str(rng.choice(words)) for words in choices] for _ in range(count)]


def text_of(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def contents(table):
    return table.names, table.preview(table.row_count)


@pytest.mark.slow
@pytest.mark.parametrize("count", [6, 40, 1500])
@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", "|", " ", "   "])
@pytest.mark.parametrize("header", [[HEADER], []])
def test_words_are_read_with_any_separator_and_with_or_without_a_header(
    table_of, count, separator, header
):
    rows = random_rows(count)
    table = table_of(text_of(header + rows, separator))
    assert contents(table) == (tuple(HEADER) if header else UNNAMED[:4], rows)
    assert table.notes == ()


ROWS = random_rows(40)
AROUND = {
    "titles": [["Survey 2024 wave 2"], ["Metals", "2024"], [], HEADER, *ROWS],
    "padded titles": [["Survey", "", "", ""], ["", "", "", ""], HEADER, *ROWS],
    "a title as wide as the table": [["By Ann", "Bob", "Cy", "Di"], HEADER, *ROWS],
    "empty rows": [HEADER, *ROWS[:9], [], ["", "", "", ""], *ROWS[9:]],
    "repeated headers": [HEADER, *ROWS[:9], HEADER, *ROWS[9:20], HEADER, *ROWS[20:]],
    "units": [HEADER, ["(name)", "(class)", "(y/n)", "(metal)"], *ROWS],
    "footnotes": [HEADER, *ROWS, ["Source: the club"], ["Asked by Ann", "in May"]],
    "a total": [HEADER, *ROWS, ["Total", "40", "38", "40"]],
}


@pytest.mark.parametrize("save", [text_of, xlsx])
@pytest.mark.parametrize("name", AROUND)
def test_what_surrounds_a_table_of_words_is_left_out(table_of, save, name):
    assert contents(table_of(save(AROUND[name]))) == (tuple(HEADER), ROWS)


@pytest.mark.parametrize("name", AROUND)
def test_the_strict_way_and_the_search_agree_on_words(table_of, monkeypatch, name):
    strict_first = table_of(text_of(AROUND[name]))
    monkeypatch.setattr(delimited, "_as_it_stands", lambda *_: None)
    searched = table_of(text_of(AROUND[name]))
    assert (contents(searched), searched.notes) == (contents(strict_first), strict_first.notes)


@pytest.mark.parametrize("first", [["?", "?", "?", "tin"], ["pink", "big", "y", "tin"], ["?"] * 4])
def test_a_first_row_with_gaps_or_a_rare_word_is_no_header(table_of, first):
    assert contents(table_of(text_of([first, *ROWS]))) == (UNNAMED[:4], [first, *ROWS])


def test_a_heading_may_be_a_value_of_its_column(table_of):
    table = table_of(text_of([["w", "x", "y", "z"], *ROWS]))
    assert contents(table) == (("w", "x", "y", "z"), ROWS)
    assert table.notes == ("Took line 1 for the header, but it may be a row.",)


def test_the_numbers_that_pandas_writes_above_words_are_a_header(table_of):
    assert table_of(text_of([["0", "1", "2", "3"], *ROWS])).preview(50) == ROWS


@pytest.mark.parametrize(
    ("separator", "words"),
    [
        (",", ["size 1 kg", "size 2 kg"]),
        (";", ["red, dark", "blue, pale"]),
        ("  ", ["big cat", "dog"]),
    ],
)
def test_words_may_hold_other_separators_and_digits(table_of, separator, words):
    rows = random_rows(30, (words, words, ["tin", "zinc"]))
    table = table_of(text_of([["a", "b", "kind"], *rows], separator))
    assert contents(table) == (("a", "b", "kind"), rows)


@pytest.mark.parametrize("header", [[["price", "doors", "seats", "boot", "class"]], []])
@pytest.mark.parametrize("top", ["", "Cars\n"])
def test_a_row_needs_no_number_where_words_recur_among_numbers(table_of, header, top):
    levels = (["vhigh", "low"], ["5more", "2", "3", "4"], ["more", "2", "4"], ["small", "big"])
    rows = [[*cells, "unacc" if "2" in cells else "acc"] for cells in product(*levels)]
    table = table_of(top + text_of(header + rows))
    assert contents(table) == (tuple(header[0]) if header else UNNAMED[:5], rows)


def test_a_rare_word_in_the_only_column_of_numbers_costs_no_row(table_of):
    rows = [[str(20 + age), *row] for age, row in enumerate(ROWS)]
    rows[7][0] = "refused"
    assert table_of(text_of([["age", *HEADER], *rows])).preview(50) == rows


@pytest.mark.parametrize("header", [[["rate", "dose", "state"]], []])
@pytest.mark.parametrize("save", [text_of, xlsx])
def test_limits_stand_for_numbers_even_in_the_first_row(table_of, header, save):
    rows = [[">60", "<0.1", "well"], ["38", "2.5", "ill"], ["≥ 90", "3+", "new"], ["5", "1", "ill"]]
    table = table_of(save(header + rows))
    assert contents(table) == (tuple(header[0]) if header else UNNAMED[:3], rows)


def test_a_sheet_that_explains_the_columns_is_passed_over(table_of):
    legend = [["name", "unit", "type"], *([name, "none", "word"] for name in "abcde")]
    legend += [["f", "cm", "number"], ["g", "cm", "number"]]
    assert table_of(xlsx(legend, [HEADER, *ROWS])).reading.sheet == "S2"


PROSE = """Dear reader, the table that you asked for
is not in this file, and the one that is
in the other file is not the one that you want.
We are sorry, and will send the right one
in the morning.
"""


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PROSE, "prose"),
        (PROSE.replace("the morning", "2 days"), "prose"),
        ("Dear Ann, hello\nThank you, Bob\nYours, Cy\n", "prose"),
        ("colour\nred\nblue\nred\n", "single cell"),
        (text_of([HEADER]), "nothing follows the header"),
        (text_of([HEADER, *ROWS]).replace(",tin", ',"tin', 2), "quote .* is not closed"),
    ],
)
def test_words_that_are_no_table_are_refused(table_of, text, cause):
    with pytest.raises(TableError, match=cause):
        table_of(text)


def test_two_rows_to_classify_need_no_word_that_recurs():
    table = read_text("colour,vote\nred,y\nblue,n\n", Reading(every_row=True))
    assert contents(table) == (("colour", "vote"), [["red", "y"], ["blue", "n"]])


@pytest.mark.parametrize(
    ("text", "names", "first_cells", "doubtful"),
    [
        ("town\nOslo\nNew York\nOslo\nNew York\n", ("town",), ["Oslo", "New York"] * 2, False),
        ("Oslo\nRome\nOslo\n", ("column 1",), ["Oslo", "Rome", "Oslo"], False),
        ("town\nOslo\nRome\n", ("town",), ["Oslo", "Rome"], True),
        ("doors\n" + "5more\n2\n4\n" * 3, ("doors",), ["5more", "2", "4"] * 3, False),
        ("town,kind\nOslo,a\nRome,a\nOslo,b\n", ("town", "kind"), ["Oslo", "Rome", "Oslo"], True),
    ],
)
def test_a_table_to_classify_may_be_one_column_of_words(
    tmp_path, text, names, first_cells, doubtful
):
    (tmp_path / "new").write_text(text)
    table = read_table(tmp_path / "new", Reading(every_row=True), single_column=True)
    assert (table.names, table.columns[0].texts) == (names, first_cells)
    assert any("may be a row" in note for note in table.notes) == doubtful
