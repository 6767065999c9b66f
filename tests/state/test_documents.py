import json
from contextlib import closing
from pathlib import Path
from threading import Event

import numpy as np
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from gemviz.analysis.validate import SourceKind
from gemviz.errors import DocumentError
from gemviz.files.documents import is_document
from gemviz.model.data.schema import named
from gemviz.state.workspace import Workspace
from tests.driving import open_points, open_rings
from tests.release.comparing import differences, lost_since_version_2, plain
from tests.release.opening import opened

VERSION_1 = Path(__file__).parent / "version_1.gemviz"
# Saved by gemviz 0.2.0, and never again.
VERSION_2 = VERSION_1.with_name("version_2.gemviz")
reusing_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def saved_again(workspace, path):
    workspace.store.save(path)
    workspace.jobs.finish()
    return path


def test_a_document_of_version_1_opens_whole(workspace, tmp_path):
    workspace.store.open(VERSION_1)
    workspace.jobs.finish()
    document, monte_carlo = workspace.document, workspace.monte_carlo
    assert document.points.class_names == ("the rest", "=1+1")
    assert document.data.rows.class_names == ("=1+1", "<b>x</b>", "Ünï")
    assert document.points.hand_edits == {"edited"}
    assert (document.k, document.recipe.confidence, workspace.online.options.delta) == (
        4,
        0.99,
        0.1,
    )
    kinds = [run.plan.options.kind for run in monte_carlo.runs]
    assert kinds == [SourceKind.MECHANISM, SourceKind.SMOOTHED]
    assert monte_carlo.outdated
    old, kept = json.loads(VERSION_1.read_bytes()), plain(opened(VERSION_1)["saved"])
    assert differences(old, kept | {"format": "gemviz", "version": 1}) == []


def test_a_document_of_version_2_opens_whole(workspace, tmp_path):
    workspace.store.open(VERSION_2)
    workspace.jobs.finish()
    result = workspace.fitting.result
    assert (result.fit.support, result.guarantee.bound) == ((2, 16, 21), pytest.approx(0.36132481))
    old = json.loads(VERSION_2.read_bytes())
    again = json.loads(saved_again(workspace, tmp_path / "again.gemviz").read_bytes())
    assert len(old["window"]["lesson"]["steps"]) == 3
    assert lost_since_version_2(old, again) == []


coordinates = st.floats(-1e50, 1e50)
names = st.text(st.characters(exclude_categories=["Cs"]), max_size=8)


@pytest.mark.slow
@reusing_fixtures
@given(st.lists(st.tuples(coordinates, coordinates), max_size=1), names, names)
def test_coordinates_and_names_come_back_exactly(tmp_path, rows, name, other):
    assume(name != other)
    workspace = Workspace()
    names = {"title": name, "features": named(name, other), "class_names": (other, name)}
    open_points(workspace, np.reshape(rows, (-1, 2)), [1] * len(rows), **names)
    points = workspace.document.points
    back = workspace.store.read(saved_again(workspace, tmp_path / "a.gemviz")).data.points
    workspace.close()
    assert back.X.tobytes() == points.X.tobytes()
    assert (back.title, back.feature_names, back.class_names) == (
        name,
        (name, other),
        (other, name),
    )


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text.replace('"version":1', '"version":4'), "saved by a newer gemviz"),
        (lambda text: text[: len(text) // 2], "truncated"),
        (lambda text: "", "is empty"),
        (lambda text: '{"a": 1}', "not a gemviz document"),
        (lambda text: '{"a":' + "[" * 100_000, "damaged"),
        (lambda text: text.replace('"labels":[', '"labels":[1,', 1), "differ in length"),
        (lambda text: text.replace('"k":4', '"k":0', 1), r"\$\.gem\.k"),
        (lambda text: text.replace('"moons"', '"moon"'), "no mechanism 'moon'"),
    ],
)
def test_a_spoilt_document_names_the_cause(workspace, tmp_path, spoil, message):
    (tmp_path / "a.gemviz").write_text(spoil(VERSION_1.read_text("utf-8")), "utf-8")
    with pytest.raises(DocumentError, match=message):
        workspace.store.read(tmp_path / "a.gemviz")


def test_a_document_is_known_under_any_name(workspace, tmp_path):
    (tmp_path / "renamed.json").write_bytes(b"\xef\xbb\xbf" + VERSION_1.read_bytes())
    assert is_document(tmp_path / "renamed.json")
    assert len(workspace.store.read(tmp_path / "renamed.json").data.points) == 12
    assert not is_document(Path(__file__))


@pytest.mark.parametrize("save_first", [True, False])
def test_opening_a_file_that_is_being_saved_gives_what_was_saved(tmp_path, monkeypatch, save_first):
    path, conflicts, may_write = tmp_path / "work.gemviz", [], Event()
    with closing(Workspace()) as workspace:
        store, jobs = workspace.store, workspace.jobs
        store.conflict.connect(lambda *asked: conflicts.append(asked))
        open_rings(workspace)
        store.save(path)
        jobs.finish()
        write, read, has_read = store._write, store.read, Event()

        def slow_read(path):
            found = read(path)
            has_read.set()
            may_write.wait()
            return found

        monkeypatch.setattr(store, "_write", lambda *what: may_write.wait() and write(*what))
        monkeypatch.setattr(store, "read", slow_read)
        workspace.document.set_k(7)
        if save_first:
            store.save(path)
        store.open(path)
        if not save_first:
            next(jobs.of(workspace.document).work)
            has_read.wait()
            store.save(path)
        jobs.advance(0.2)
        may_write.set()
        jobs.finish()
        store.save(path)
        jobs.finish()
        assert (workspace.document.k, conflicts) == (7, [])
