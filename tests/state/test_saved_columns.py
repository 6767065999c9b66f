"""A document holds the columns in use and its trained learner, and gives the same fit again."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gemviz.files.tables.labels import guessed_dataset
from gemviz.files.tables.reader import read_table
from gemviz.model.data.preparation import Preparation
from gemviz.model.methods.holdout.method import HoldOut
from gemviz.model.methods.recipe import Recipe
from gemviz.state.document.edits import Move
from gemviz.state.document.loading import for_the_canvas

SECRETS = ("@example.com", "patient-", "987654")
PLANE = Preparation(("a", "b"))


@pytest.fixture
def table(tmp_path):
    """Each of 150 patients has two rows, and they are sorted by a salary."""
    rng = np.random.default_rng(0)
    a, b, c = rng.normal(size=(3, 300))
    frame = pd.DataFrame({"a": a, "b": b, "c": c, "label": a > b})
    frame["mail"] = [f"p{row}@example.com" for row in range(300)]
    frame["patient_id"] = [f"patient-{row // 2}" for row in range(300)]
    frame["salary"] = 987654 + np.arange(300) / 1000
    frame.to_csv(tmp_path / "table.csv", index=False)
    return guessed_dataset(read_table(tmp_path / "table.csv"))


def show(workspace, dataset, recipe):
    workspace.document.open(for_the_canvas(dataset, recipe.preparation, recipe.method), recipe)
    workspace.jobs.finish()


def saved(workspace, path):
    workspace.store.save(path, overwrite=True)
    workspace.jobs.finish()
    return path.read_text()


def reopened(workspace, path):
    workspace.start_empty()
    workspace.store.open(path)
    workspace.jobs.finish()
    return workspace.fitting.result


@pytest.mark.parametrize("edited", [False, True])
def test_unused_columns_stay_out_and_the_fit_is_the_same(workspace, table, tmp_path, edited):
    notes = []
    workspace.store.noted.connect(notes.append)
    show(workspace, table, Recipe(PLANE))
    if edited:
        workspace.document.edit("Move", Move(3, np.zeros(2)))
        workspace.jobs.finish()
    before = workspace.fitting.result.fields()
    text = saved(workspace, path := tmp_path / "work.gemviz")
    assert [secret for secret in (*SECRETS, '"c"') if secret in text] == []
    assert '"c", "mail", "patient_id" and "salary"' in notes[0]
    assert reopened(workspace, path).fields() == before
    assert (before["n"], "shuffle" in before) == (150, not edited)


def test_all_columns_on_request_and_a_document_keeps_what_it_has(workspace, table, tmp_path):
    show(workspace, table, Recipe(PLANE))
    workspace.store.save_all_columns(True)
    saved(workspace, path := tmp_path / "work.gemviz")
    reopened(workspace, path)
    assert all(secret in saved(workspace, path) for secret in SECRETS)
    workspace.store.save_all_columns(False)
    assert not any(secret in saved(workspace, path) for secret in SECRETS)


def test_a_lessons_steps_keep_their_own_features(workspace, table, tmp_path):
    show(workspace, table, Recipe(Preparation(("a", "c"))))
    workspace.lessons.add("Other features", "")
    show(workspace, replace(table, lineage=object()), Recipe(Preparation(("b", "c"))))
    workspace.lessons.add("Another table", "")
    show(workspace, table, Recipe(PLANE))
    text = saved(workspace, path := tmp_path / "work.gemviz")
    assert not any(secret in text for secret in SECRETS)
    reopened(workspace, path)
    features = [data.rows.feature_names for data in workspace.lessons.lesson.data]
    assert features == [("a", "c"), ("b", "c")]


def test_the_trees_are_not_trained_again(workspace, table, tmp_path, monkeypatch):
    show(workspace, table, Recipe(PLANE, HoldOut("trees")))
    grid = np.random.default_rng(1).normal(size=(500, 2))
    answers = workspace.fitting.result.fit.predict(grid)
    assert json.loads(saved(workspace, path := tmp_path / "work.gemviz"))["learned"]["trees"]
    monkeypatch.delattr("sklearn.ensemble.HistGradientBoostingClassifier")
    assert (reopened(workspace, path).fit.predict(grid) == answers).all()
    assert len(set(answers.tolist())) > 1
