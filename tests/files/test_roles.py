import pytest

from gemviz.errors import TableError
from gemviz.files.tables.table import dataset_of
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.statements.notes import notes_of
from gemviz.state.document.loading import Origin, needs_a_look, proposal
from tests.driving import class_counts, prepared

THREE = "x,y,label\n1,2,b\n3,4,a\n5,6,c\n7,8,B\n9,NA,c\n9,9,\n"


@pytest.mark.parametrize(
    ("text", "features", "label", "clear"),
    [
        ("1.5,2.5,0\n3.5,4.5,1\n5.5,6.5,0\n", (0, 1), 2, True),
        ("0,1.5,2.5\n1,3.5,4.5\n0,5.5,6.5\n", (1, 2), 0, True),
        ("1.5,a,2.5\n3.5,b,4.5\n5.5,a,6.5\n", (0, 2), 1, True),
        ("0,0,0\n0,1,1\n1,0,1\n1,1,0\n", (0, 1), 2, False),
        ("0,0,1\n0,1,1\n1,0,1\n1,1,1\n", (0, 1), 2, True),
        ("1,5,a\n2,3,b\n3,8,a\n", (0, 1), 2, True),
        ("1,5,7,a\n2,3,7.5,b\n3,8,2,a\n", (1, 2), 3, True),
        ("y,x1,x2\n0,1.5,2\n1,3.5,4\n1,5.5,7\n", (1, 2), 0, True),
        ("class,x,y,sex\na,1.5,2,f\nb,3.5,4,m\na,5.5,6,m\n", (1, 2), 0, True),
        ("name,x,y,kind\nAl,1.5,2,f\nBo,3.5,4,m\nCy,5.5,6,m\n", (1, 2), 3, True),
        ("sex,age,pay,bought\nf,19,20,0\nm,35,43,1\nm,26,57,0\n", (1, 2), 3, False),
        ("1.5,2.5,3.5,a\n4.5,5.5,6.5,b\n7.5,8.5,9.5,a\n", (0, 1), 3, False),
        ("class_size,age,passed\n20,1.5,0\n25,1.6,1\n31,1.7,1\n", (0, 1), 2, True),
        ("mass,age,class_id\n2.5,1,0\n3.5,2,1\n4.5,3,1\n", (0, 1), 2, True),
        ("mass,age,fat,pet\n2.5,1,7,a\n3.5,2,8,b\n4.5,3,5,a\n", (0, 1), 3, False),
        (THREE, (0, 1), 2, False),
    ],
)
def test_guessed_columns(table_of, text, features, label, clear):
    table = table_of(text)
    choice = proposal(Origin("table", lambda _reading: table), table)
    dataset = choice.dataset
    found = tuple(map(table.names.index, dataset.measured[:2]))
    is_clear = len(choice.origin.labels) == 1 and not needs_a_look(dataset)
    assert (found, dataset.label_position, is_clear) == (features, label, clear)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["10", "9", "1.0", "1", "+1", "-0", "0"], {"0": 2, "1": 3, "9": 1, "10": 1}),
        (["b", "Big  cat", "big cat", "big cat ", "B", "b"], {"b": 3, "big cat": 3}),
        (["+", "-", "None", "NA", "?"], {"+": 1, "-": 1, "None": 1}),
        ([">50K", ">50K", ">50K.", "low"], {">50K": 3, "low": 1}),
        (["a", "b", "-"], {"a": 1, "b": 1}),
        (["x", "-"], {"-": 1, "x": 1}),
        (["0", "1", "-"], {"0": 1, "1": 1}),
        (["0 ", "0.5", '"0,5"'], {"0": 1, "0.5": 2}),
    ],
)
def test_classes_are_merged_and_sorted(table_of, labels, classes):
    table = table_of("x,y,label\n" + "".join(f"1.5,2.5,{label}\n" for label in labels))
    assert list(class_counts(table, 2).items()) == list(classes.items())


@pytest.mark.parametrize(
    ("positive", "negative", "names", "y", "skipped"),
    [
        (None, None, ("the rest", "a"), [0, 1, 0, 0], (6, 7)),
        (" B", None, ("the rest", "b"), [1, 0, 0, 1], (6, 7)),
        (None, "c", ("c", "the rest"), [1, 1, 0, 1], (6, 7)),
        ("a", "b", ("b", "a"), [0, 1, 0], (7,)),
    ],
)
def test_one_class_against_the_rest_or_a_pair(table_of, positive, negative, names, y, skipped):
    classes = {"positive": positive, "negative": negative, "all_classes": False}
    data = prepared(table_of(THREE), set_aside=0, **classes)
    assert (data.points.class_names, data.points.y.tolist()) == (names, y)
    assert data.skipped_lines == list(skipped)


@pytest.mark.parametrize(
    ("label", "names", "y"), [("a", ("a", "other"), 0), ("1", ("other", "1"), 1)]
)
def test_a_table_of_one_class_opens(points_of, label, names, y):
    points = points_of(f"1.5,2.5,{label}\n3.5,4.5,{label}\n")
    assert (points.class_names, points.y.tolist()) == (names, [y, y])


def test_a_column_passed_over_for_its_text_is_reported(table_of):
    table = table_of("w,x,y,label\n1,2.5,3,a\n2 cm,4.5,5,b\n3 cm,6.5,7,a\n")
    assert notes_of(prepared(table, features=None)) == ('Left out "w": text that hardly repeats.',)


@pytest.mark.parametrize(
    ("label", "preparation", "cause"),
    [
        (2, Preparation(()), "At least one"),
        (2, Preparation(("x", "x")), "twice"),
        (2, Preparation(("x", "z")), 'no column "z"'),
        (1, Preparation(("x", "label"), set_aside=0), "does not hold numbers"),
        (2, Preparation(positive="z"), 'no class "z": it has "a", "b" and "c"'),
        (2, Preparation(positive="a", negative="A"), "against itself"),
    ],
)
def test_unsuitable_roles_are_refused(table_of, label, preparation, cause):
    with pytest.raises(TableError, match=cause):
        Prepared(dataset_of(table_of(THREE), label), preparation)


def test_a_rare_class_is_not_taken_for_a_total(table_of):
    table = table_of("average,1,2\n" + "good,3,4\n" * 20)
    assert class_counts(table, 0) == {"average": 1, "good": 20}
