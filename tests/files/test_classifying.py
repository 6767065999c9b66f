import numpy as np
import pytest

from gemviz.analysis.classify import classify_table
from gemviz.analysis.fit import fitted
from gemviz.errors import TableError
from gemviz.files.tables.reader import read_text
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.schema import Feature, named
from gemviz.model.methods.recipe import Recipe

# One disc of radius 3 around (0, 10) answers 0, and the rest is unknown.
COLUMNS = {"u": (0, 3, 50), "v": (10, 10, 50), "w": (0, 0, 0)}
TRAINING = ("pet", "u", "w", "v")


def classified(text, classes=("cat", "dog"), training=None):
    """`training` are the columns of the training table, if there was one."""
    names = [name for name in training or ("u", "v") if name != "pet"]
    X, at = np.transpose([COLUMNS[name] for name in names]), training and training.index("pet")
    dataset = Dataset(X, [0, 1, 0], named(*names), classes, label=Feature("pet"), label_position=at)
    result = fitted(Prepared(dataset, Preparation(("u", "v"))), Recipe(k=1))
    return classify_table(result.model, read_text(text))


@pytest.mark.parametrize(
    ("text", "training"),
    [
        ("u,v\n1,10\n10,1", None),
        ("V;note;U\n10;a;1,5\n1;b;10", None),
        ("1 10\n10 1", None),
        ("1,10,dog\n10,1,cat", None),
        ("1,7,10\n10,7,1", TRAINING),
        ("0,1,7,10\n1,10,7,1", TRAINING),
    ],
)
def test_features_are_found(text, training):
    assert classified(text, training=training).answers == ("cat", "unknown")


@pytest.mark.parametrize("text", ["u,v\n1,10", "1,10", "1.5\t10", "v,u,pet\n10,1,"])
def test_one_row_is_enough(text):
    assert classified(text).counts == {"cat": 1, "dog": 0, "unknown": 0}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("u,w\n1,10", 'lacks "v"'),
        ("a,b\n1,10", 'lacks "u" and "v"'),
        ("u,v,v\n1,10,3", '2 columns named "v"'),
        ("1,10,5\n2,9,4", "cannot be told"),
        ("u,v,w\n1,NA,3", "No row"),
        ("u,v\n1,1e60", "too large"),
    ],
)
def test_a_table_that_does_not_match_is_refused(text, cause):
    with pytest.raises(TableError, match=cause):
        classified(text)


def test_an_id_is_not_taken_for_a_feature_because_the_widths_agree():
    with pytest.raises(TableError, match="cannot be told"):
        classified("1,0.5,10.5\n2,9.5,1.5", training=("u", "v", "pet"))


def test_every_row_is_written_with_an_answer_of_its_own():
    result = classified(
        "id;u;v;prediction\n007;1,5;10;=1+1\n008;NA;2;a\n009;-9;1;b, c\n010;NA;NA;d\n011;;;",
        classes=("Unknown", "dog"),
    )
    assert result.csv_text().splitlines() == [
        "id,u,v,prediction,prediction (GEM)",
        "007,1.5,10,'=1+1,Unknown",
        "008,NA,2,a,missing value",
        '009,-9,1,"b, c",unknown (no answer)',
        "010,NA,NA,d,missing value",
        "011,,,,missing value",
    ]
    assert any("lines 3, 5 and 6" in note for note in result.notes)
