import gzip
import io
import zipfile
from datetime import date

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import savemat

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.model.statements.notes import notes_of
from tests.driving import class_counts, prepared

POINTS = [[1.5, 2.25], [-3.5, 0], [0.1 + 0.2, 6.75], [1.234, 8.5], [9, 1e-7], [0, 4]]
LABELS = [0, 1, 0, 1, 1, 0]
X, Y = np.array(POINTS), np.array(LABELS)
WORDS = [("big cat", "dog")[label] for label in LABELS]
ROWS = [[*point, label] for point, label in zip(POINTS, LABELS, strict=True)]
SHEET = [["u", "v", "pet"], *ROWS]


def lines(form, rows=ROWS):
    return "".join(form.format(*row) + "\n" for row in rows)


def xlsx(*sheets, change=("", "")):
    """Write a workbook, with one `change` to its sheets' XML."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, start=1):
        sheet = book.create_sheet(f"S{number}")
        for row in rows:
            sheet.append(row)
        if rows and len(rows[0]) == 1:
            sheet.merge_cells("A1:C1")
    saved, changed = io.BytesIO(), io.BytesIO()
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            # openpyxl rounds to 16 digits, where Excel writes 17.
            text = old.read(name).decode().replace(">0.3<", f">{0.1 + 0.2}<")
            new.writestr(
                name, text.replace(" />", "/>").replace("<v></v>", "<v/>").replace(*change)
            )
    return changed.getvalue()


def ods(rows):
    def cell(value):
        kind = "string" if isinstance(value, str) else "float"
        stored = f' office:value="{value}"' * (kind == "float")
        return f'<table:table-cell office:value-type="{kind}"{stored}><text:p>{value}</text:p>'

    cells = ("".join(f"{cell(value)}</table:table-cell>" for value in row) for row in rows)
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{body}</table:table>')
    return file.getvalue()


def mat(compressed=False, **variables):
    file = io.BytesIO()
    savemat(file, variables, do_compression=compressed)
    return file.getvalue()


ARFF = "% pets\n@RELATION pets\n@attribute 'leg length' real\n@attribute v numeric\n"
ARFF += "@attribute pet {1, 0}\n\n@DATA\n"
FORMULA = [SHEET[0], ["=1+0.5", 2.25, 0], *ROWS[1:]]

SAME_POINTS = {
    "gzip": gzip.compress(lines("{} {} {}").encode()),
    "gzip in parts": b"".join(gzip.compress(lines("{},{},{}", [row]).encode()) for row in ROWS),
    "gzipped arff": gzip.compress((ARFF + lines("{},{},{}")).encode()),
    "xlsx": xlsx(SHEET),
    "xlsx without a header": xlsx(ROWS),
    "xlsx with titles": xlsx([["Pets, 2024"], ["Made on", date(2024, 1, 2)], [], *SHEET]),
    "xlsx away from the corner": xlsx([[], [], *([None, None, *row] for row in SHEET)]),
    "xlsx after an empty sheet": xlsx([], SHEET),
    "xlsx after a cover": xlsx([["About"], ["version", 2]], SHEET, SHEET[:4]),
    "xlsx with numbers as text": xlsx([[str(cell) for cell in row] for row in SHEET]),
    "xlsx with commas as text": xlsx([[u, str(v).replace(".", ","), y] for u, v, y in SHEET]),
    "xlsx with dates": xlsx([[date(2024, 1, n + 1), *row] for n, row in enumerate(ROWS)]),
    "xlsx with booleans": xlsx([[u, v, bool(y)] for u, v, y in ROWS]),
    "xlsx with a formula": xlsx(FORMULA, change=("</f><v/>", "</f><v>1.5</v>")),
    "xlsx with a wrong size": xlsx(SHEET, change=('ref="A1:C7"', 'ref="A1:B2"')),
    "ods": ods([["Pets"], *SHEET]),
    "orange": "n\tu\tv\tpet\nc\tc\tc\t0 1\nmeta\t\t\tclass\n" + lines("7.5\t{}\t{}\t{}"),
    "arff": ARFF + lines("{}, {}, {}"),
    "arff with tabs": (ARFF + lines("{}\t{}\t{}")).replace("ute ", "ute\t"),
    "arff with weights and remarks": ARFF + lines("{},{},'{}', {{2}} % it's fine"),
    "arff with a wrong integer": ARFF.replace("real", "integer") + lines("{},{},{}"),
    "arff with a date": ARFF.replace("@attribute v", "@attribute d date 'y M'\n@attribute v")
    + lines("{},'2024 Jan',{},{}"),
    "sparse arff": ARFF + lines("{{0 {}, 1 {}, 2 {}}}").replace(", 1 0,", ",").replace(", 2 1", ""),
    "libsvm": "# pets\n" + lines("{2} 1:{0} 2:{1} # a pet").replace(" 2:0 ", " "),
    "libsvm from zero": lines("+{2}\tqid:7\t0:{0}\t1:{1}\r"),
    "mat": mat(X=X, y=Y[:, None]),
    "mat compressed": mat(compressed=True, gnd=Y.astype(np.uint8), fea=X, k=3, about="pets"),
    "mat transposed": mat(inputs=X.T, out=Y),
    "mat one matrix": mat(data=np.array(ROWS)),
    "mat one matrix transposed": mat(data=np.array(ROWS).T),
    "mat with weights": mat(X=X, w=np.ones(6), g=Y),
    "mat vectors": mat(x=X[:, 0], y=X[:, 1], c=Y),
    "mat sparse": mat(X=sparse.csc_array(X), y=sparse.csc_array(Y[:, None] * 1.0)),
    "mat struct": mat(data={"X": X, "y": Y}),
    "mat cell of words": mat(meas=X, species=np.array(WORDS, dtype=object)),
    "mat characters": mat(meas=X, species=WORDS),
    "mat one-hot": mat(petInputs=X.T, petTargets=np.eye(2)[Y].T),
    "mat with a test set": mat(Xtest=-X, ytest=1 - Y, X=X, y=Y),
}


@pytest.mark.parametrize("name", SAME_POINTS)
def test_the_format_makes_no_difference(data_of, name):
    data = data_of(SAME_POINTS[name])
    assert (data.points.X.tolist(), data.points.y.tolist(), data.skipped_lines) == (
        POINTS,
        LABELS,
        [],
    )


@pytest.mark.parametrize(
    ("content", "names", "skipped"),
    [
        (xlsx([["Pets"], [], *SHEET, ["#N/A", 1, 0]]), ("u", "v", "pet"), (10,)),
        (ARFF + lines("{},{},{}") + "%\n?,1,0\n1,2,?\n", ("leg length", "v", "pet"), (15, 16)),
        ("\n" + lines("{2} 1:{0} 2:{1}") + "1 1:nan\n", ("label", "1", "2"), (8,)),
        (mat(X=np.where(X == 9, np.nan, X), y=Y), ("X(:,1)", "X(:,2)", "y"), (5,)),
    ],
    ids=["xlsx", "arff", "libsvm", "mat"],
)
def test_columns_are_named_and_gaps_are_placed(table_of, content, names, skipped):
    data = prepared(table_of(content), set_aside=0)
    assert (data.dataset.column_names, data.skipped_lines) == (names, list(skipped))


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("xlsx after a cover", 'Read sheet "S2", and not "S1" and "S3".'),
        ("mat with a test set", 'Read "X" and "y", and not "Xtest" and "ytest".'),
    ],
)
def test_what_was_passed_over_is_named(data_of, name, note):
    assert note in notes_of(data_of(SAME_POINTS[name]))


def test_an_uncomputed_formula_is_a_gap_and_is_explained(table_of):
    data = prepared(table_of(xlsx(FORMULA)), set_aside=0)
    assert data.skipped_lines == [2]
    assert "never computed" in notes_of(data)[0]


def test_arff_values_and_types_are_as_declared(table_of):
    header = "@attribute zip string\n@attribute grade {1,2,3}\n@attribute c {BB,Bb,-,null}\n@data\n"
    table = table_of(header + "10115,1,BB\n20095,2,Bb\n50667,3,-\n80331,1,null\n80331,1,?\n")
    assert table.numeric_columns == ()
    assert class_counts(table, 2) == {"-": 1, "BB": 1, "Bb": 1, "null": 1}


def test_a_sheets_numbers_are_not_read_by_the_marks_of_its_text(table_of):
    table = table_of(xlsx([["u", "v", "pet"], [1.234, "1,5", "a"], ["2,5", 2.345, "b"]]))
    assert [each.numbers.tolist() for each in table.columns[:2]] == [[1.234, 2.5], [1.5, 2.345]]


def test_whole_numbers_are_a_likelier_label_than_a_few_grey_values(points_of):
    rows = [(row % 3, row / 7, row / 9, (-1, -1, -0.5, 0.25)[row % 4]) for row in range(12)]
    assert points_of(lines("{} {} {} {}", rows)).label.name == "column 1"


def test_a_declared_label_beats_a_feature_with_two_values(points_of):
    points = points_of(mat(X=np.column_stack([Y, X]), gnd=[1, 2, 3, 1, 2, 3]))
    assert points.label.name == "gnd"


REFUSED = [
    (SAME_POINTS["gzip"][:-9], "gzip archive is cut short"),
    (gzip.compress(b""), "empty"),
    (SAME_POINTS["xlsx"][:-30], "workbook .* cut short"),
    (xlsx([]), "workbook is empty"),
    (xlsx([["only", "words"]]), 'Sheet "S1" .* nothing follows the header'),
    (xlsx([SHEET[0], ["=1+1", 2, 0], ["=1+2", 3, 1]]), "never computed"),
    (xlsx(SHEET, change=('r="C7"', 'r="XFD1048576"')), "20,000,000 cells"),
    (b"\xd0\xcf\x11\xe0" + bytes(600), "password, damaged"),
    (b"<stata_dta><header>", "a Stata file"),
    (b"\x72\x02\x01\x00\x03\x00", "Stata"),
    (gzip.compress(b"X\n\0\0\0\3\0\4"), "an R data file"),
    (gzip.compress(b"RDX3\nX\n"), "write.csv"),
    (b"PAR1\x15\x04", "Parquet file is cut short"),
    (ARFF[:40], "cut short"),
    (ARFF, "no rows"),
    (ARFF + "1,2,0\n3,4", "Line 9 is cut short"),
    (ARFF + "1,2,0\n,\n3,4,1\n", "is cut short or damaged"),
    (ARFF + "{0 1}\n{5 1}\n", "Line 9 is cut short"),
    (ARFF + "1,2,0\n3,4,7\n", 'Line 9 .* "7" is not a declared value'),
    ("1 1:2 2:3\n\n0 1:4 2:\n1 1:1 2:1\n", "Line 3 is cut short"),
    ("1 1:2 2:3\n0 2:4 1:5\n", "Line 2 .* rising"),
    ("1 1:2 2:3\n0 1:4 2000000000:5\n", "10,000 columns"),
    ("1 1:2 2:3\n0 1:4 99999999999999999999:5\n", "line 2 .* 10,000 columns"),
    (SAME_POINTS["mat"][:-9], "MATLAB file is cut short"),
    (SAME_POINTS["mat"].replace(b"\x09\0\0\0\x60", b"\x63\0\0\0\x60"), "damaged"),
    (b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM", "7.3.*-v7"),
    (mat(k=3), "no plain array"),
    (mat(X=X, y=Y[:5]), '5 values of "y" .* 6 by 2'),
    (mat(X=sparse.csc_array((10**6, 100))), "20,000,000 cells"),
]


@pytest.mark.parametrize(("content", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_refusal_names_its_cause(points_of, content, cause):
    with pytest.raises(TableError, match=cause):
        points_of(content)


@pytest.mark.parametrize(
    "content",
    [gzip.compress(b"1,2,a\n" * 9000), xlsx(ROWS * 100), mat(True, X=np.zeros((9000, 3)))],
    ids=["gzip", "xlsx", "mat"],
)
def test_unpacking_stops_at_the_limit(table_of, monkeypatch, content):
    monkeypatch.setattr(limits, "MAX_BYTES", 20_000)
    with pytest.raises(TableError, match="unpacks to more"):
        table_of(content)


@pytest.mark.slow
@settings(max_examples=400)
@given(st.sampled_from(list(SAME_POINTS)), st.floats(0, 1), st.binary(max_size=2), st.booleans())
def test_damage_gives_points_or_a_sentence(points_of, name, where, patch, cut):
    content = SAME_POINTS[name]
    data = content.encode() if isinstance(content, str) else content
    at = int(where * len(data))
    try:
        points = points_of(data[:at] + patch + (b"" if cut else data[at + len(patch) :]))
        outcome = np.isfinite(points.X).all()
    except TableError as error:
        outcome = str(error)[0].isupper() and str(error).endswith(".")
    assert outcome
