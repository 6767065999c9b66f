"""New points on one classifier, and the truth behind generated data."""

import numpy as np
import pytest
from scipy import stats
from scipy.spatial import KDTree

from gemviz.drawing.layers import TruthLayer
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.population import Population
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.recipe import Recipe
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.state.document.edits import Flip
from tests.driving import generate


def try_table(workspace, tmp_path, text):
    (tmp_path / "new.csv").write_text(text, encoding="utf-8")
    failures = []
    workspace.loader.failed.connect(failures.append)
    workspace.try_out.read(tmp_path / "new.csv")
    workspace.jobs.finish()
    return workspace.try_out.points, failures


@pytest.fixture
def three_classes(workspace):
    rng = np.random.default_rng(0)
    names = "cat", "dog", "emu"
    table = Dataset(rng.random((30, 2)), np.arange(30) % 3, class_names=names, label_position=2)
    workspace.document.open(Prepared(table, Preparation(positive="dog")), Recipe(k=3))
    workspace.jobs.finish()
    return workspace


def test_new_points_are_fresh_and_stay_while_k_moves(workspace):
    generate(workspace, "square", 1000, k=5)
    workspace.try_out.draw()
    first, wrong = workspace.try_out.points, workspace.try_out.outcomes.counts
    for seed in range(4):
        own, _ = Population(MECHANISMS["square"]).draw(1000, np.random.default_rng(seed))
        assert not np.isin(first.X, own).any()
    workspace.document.set_k(1)
    workspace.jobs.finish()
    assert workspace.try_out.points is first
    assert workspace.try_out.outcomes.counts != wrong
    workspace.try_out.draw()
    assert not np.isin(first.X, workspace.try_out.points.X).any()


def test_an_edit_removes_them_and_the_next_are_said_to_be_smoothed(workspace):
    generate(workspace, "square", 100, k=5)
    workspace.try_out.draw()
    assert "blurred" not in workspace.display.scene.caption
    workspace.document.edit("Flip", Flip(3, 0))
    workspace.jobs.finish()
    assert workspace.try_out.outcomes is None
    workspace.try_out.draw()
    assert "blurred copies of your own points" in workspace.display.scene.caption


def test_the_wrong_area_holds_as_much_as_new_points_find(workspace):
    generate(workspace, "checkerboard", 200, k=20)
    workspace.try_out.show_truth(True)
    codes = workspace.display.scene.layer(TruthLayer).values
    grid = (np.indices((600, 600)).reshape(2, -1).T + 0.5) / 200 - 1
    area, wrong = (codes(grid) % 2).sum() / 200**2, 0
    for _ in range(20):
        workspace.try_out.draw()
        wrong += len(workspace.try_out.outcomes.wrong)
    assert stats.binomtest(wrong, 20_000, area).pvalue > 1e-3
    assert stats.binomtest(wrong, 20_000, 1.25 * area).pvalue < 1e-3


@pytest.mark.slow
@pytest.mark.parametrize("mechanism", MECHANISMS.values(), ids=MECHANISMS)
def test_a_mechanism_covers_where_its_points_fall_and_little_else(mechanism):
    rng = np.random.default_rng(0)
    X, _ = Population(mechanism).draw(400_000, rng)
    assert mechanism.covers(X).mean() >= 0.9985
    reach = np.abs(X).max()
    places = rng.uniform(-2 * reach, 2 * reach, (40_000, 2))
    covered = places[mechanism.covers(places)]
    assert KDTree(X).query(covered)[0].max() < 0.06 * reach


def test_a_second_table_is_matched_by_names(three_classes, tmp_path):
    text = "LABEL;Y;X\nDog;0,2;0,1\nemu;0,4;0,3\n;0,5;0,5\ncat;0,6;0,7\n"
    points, failures = try_table(three_classes, tmp_path, text)
    assert not failures
    assert points.X.tolist() == [[0.1, 0.2], [0.3, 0.4], [0.7, 0.6]]
    assert points.y.tolist() == [1, 0, 0]
    assert "3 new points from new.csv" in three_classes.display.scene.caption
    assert "Left out 1 row" in three_classes.display.scene.caption


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y,owner\n1,2,dog\n3,4,cat\n", 'column "label"'),
        ("x,z,label\n1,2,dog\n3,4,cat\n", '"y"'),
    ],
)
def test_a_second_table_that_does_not_match_is_refused(three_classes, tmp_path, text, cause):
    points, (failure,) = try_table(three_classes, tmp_path, text)
    assert points is None
    assert cause in failure


def test_a_class_that_is_not_known_is_named_and_not_drawn(three_classes, tmp_path):
    three_classes.document.prepare("Classes", positive=None)
    three_classes.jobs.finish()
    judged = []
    three_classes.try_out.judged.connect(lambda _path, classified: judged.append(classified))
    assert try_table(three_classes, tmp_path, "x,y,label\n1,2,dog\n3,4,dgo\n") == (None, [])
    assert 'does not know "dgo"' in judged[0].score.summary


def test_a_long_table_is_sampled_and_training_rows_in_it_are_owned_up_to(workspace, tmp_path):
    generate(workspace, "square", 1500, k=5)
    own = workspace.document.points
    rows = (f"{x!r},{y!r},{c}" for (x, y), c in zip(own.X.tolist(), own.y, strict=True))
    points, _ = try_table(workspace, tmp_path, "\n".join(["x,y,class", *rows]))
    assert len(points.y) == 1000
    assert points.notes[0].startswith("1,000 of its rows coincide with your own points")
    assert "1,500 rows" in points.notes[1]
