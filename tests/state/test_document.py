import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gemviz.files.resources import SAMPLES
from gemviz.files.tables.labels import guessed_dataset
from gemviz.files.tables.reader import read_text
from gemviz.model import ErrorLaw, fit_gem
from gemviz.state.document.edits import Add, Flip, Move, Remove, StartFrom
from gemviz.state.document.loading import ColumnChoice
from gemviz.state.workspace import Workspace
from tests.driving import generate


def random_edit(rng, n):
    row = int(rng.integers(n))
    return [
        Add(rng.random((3, 2)), rng.integers(0, 2, 3)),
        Remove(np.unique(rng.integers(n, size=3))),
        Move(row, rng.random(2)),
        Flip(row, row % 2),
        StartFrom(row),
    ][rng.integers(5)]


def snapshot(document):
    points, rows = document.points, document.data.rows
    return points.X.tolist(), points.y.tolist(), rows.y.tolist(), points.hand_edits, document.recipe


@pytest.mark.slow
@settings(max_examples=30)
@given(st.integers(0, 1000), st.booleans(), st.booleans())
def test_undo_and_redo_retrace_any_edits_and_the_fit_follows(seed, from_a_table, shuffled):
    rng, workspace = np.random.default_rng(seed), Workspace()
    document = workspace.document
    generate(workspace, "square", 40, k=12, noise=0.1, seed=seed)
    if from_a_table:
        workspace.loader.open_sample(next(s for s in SAMPLES if s.name == "penguins"))
        document.prepare("Prepare", set_aside=0, shuffle_seed=seed if shuffled else None)
    states = [snapshot(document)]
    for _ in range(4):
        gesture = object()
        for _ in range(2):
            document.edit("Edit", random_edit(rng, len(document.points)), gesture)
        states.append(snapshot(document))
    for travel, expected in ((document.undo, states[-2::-1]), (document.redo, states[1:])):
        for state in expected:
            travel()
            assert snapshot(document) == state
    workspace.jobs.finish()
    fresh = fit_gem(document.points.X, document.points.y, document.k)
    assert workspace.fitting.result.fit.support == fresh.support


def test_moving_a_point_of_a_sorted_table_keeps_its_orders_and_the_rows_set_aside(workspace):
    workspace.loader.open_sample(next(s for s in SAMPLES if s.name == "penguins"))
    before = workspace.document.data
    assert before.order_is_mended
    assert len(before.aside)
    for step in (1, 2):
        workspace.document.edit("Move", Move(5, before.points.X[5] + step))
        after = workspace.document.data
        assert after.rows.lines.tolist() == before.rows.lines.tolist()
        assert after.file_order.tolist() == before.file_order.tolist()
        assert after.aside.tolist() == before.aside.tolist()


def test_edits_leave_their_caveats(workspace):
    generate(workspace, "square", 20, k=3)
    document = workspace.document
    assert not document.points.hand_edits
    document.edit("Start", StartFrom(4))
    assert document.points.hand_edits == {"start_chosen"}
    document.edit("Flip", Flip(2, 0))
    assert document.points.hand_edits == {"edited", "start_chosen"}


def test_bad_input_changes_nothing(workspace):
    generate(workspace, "square", 20, k=3)
    document = workspace.document
    before = snapshot(document), document.history.undo_name
    with pytest.raises(ValueError, match="X must be finite"):
        document.edit("Move", Move(1, np.array([np.nan, 0])))
    with pytest.raises(ValueError, match="k must be a whole number from 1 to 19, got 20"):
        document.set_k(20)
    assert (snapshot(document), document.history.undo_name) == before
    assert document.k == 3


def test_k_returns_when_there_are_enough_points_again(workspace):
    generate(workspace, "square", 20, k=15)
    workspace.document.edit("Erase", Remove(np.arange(10)))
    assert workspace.document.k == 9
    workspace.document.undo()
    assert workspace.document.k == 15


def test_a_stated_risk_chooses_k_until_k_is_set(workspace):
    generate(workspace, "square", 200, k=3)
    document = workspace.document
    document.change(risk=0.1)
    assert ErrorLaw(200, document.k).bound(0.95) <= 0.1 < ErrorLaw(200, document.k + 1).bound(0.95)
    document.set_k(4)
    assert (document.k, document.recipe.risk) == (4, None)


def open_text(workspace, text):
    workspace.loader.use_choice(ColumnChoice.usual(guessed_dataset(read_text(text))))
    workspace.jobs.finish()


def test_an_edit_brings_back_no_class_whose_rows_were_all_skipped(workspace):
    rows = "".join(f"{n}.5,{n % 5}.5,{'bcdefg'[n % 6]}\n" for n in range(18))
    open_text(workspace, f"x,y,label\n1.5,NA,a\n{rows}")
    workspace.document.prepare("Classes", positive="b", set_aside=0)
    workspace.document.edit("Move", Move(1, np.array([3.0, 3.0])))
    workspace.jobs.finish()
    workspace.replay.playhead.seek(9)
    assert workspace.display.scene.points.class_names == tuple("bcdefg")


def test_columns_start_again_from_the_unedited_table(workspace):
    open_text(workspace, "x,y,label\n1.5,2,a\n3.5,4,b\n5.5,6,c\n7.5,8,a\n")
    document, asked = workspace.document, []
    table = document.data.dataset
    document.edit("Move", Move(1, np.array([0.0, 0.0])))
    document.edit("Add", Add(np.ones((1, 2)), np.array([0])))
    workspace.loader.needs_choice.connect(asked.append)
    workspace.loader.choose_columns()
    assert asked[0].dataset is table
