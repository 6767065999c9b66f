import json
from contextlib import closing, suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gemviz.errors import DocumentError
from gemviz.files.resources import TOUR
from gemviz.state.workspace import Workspace
from tests.cli.test_models import places_in


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 10**6), st.sampled_from([None, "x", -1, 99, 1e308, [], {}, True, "delete"]))
@pytest.mark.slow
def test_a_damaged_lesson_gets_a_clear_error_or_still_plays(tmp_path, at, junk):
    document = json.loads(TOUR.path.read_text("utf-8"))
    lesson = document["window"]["lesson"]
    lesson["steps"] = [lesson["steps"][at % len(lesson["steps"])]]
    parent, key = (places := list(places_in(lesson)))[at // 7 % len(places)]
    parent.pop(key) if junk == "delete" else parent.__setitem__(key, junk)
    (path := tmp_path / "damaged.gemviz").write_text(json.dumps(document), "utf-8")
    with closing(Workspace()) as workspace, suppress(DocumentError):
        workspace.store.restore(workspace.store.read(path))
        for index, step in enumerate(workspace.lessons.lesson.steps):
            workspace.lessons.go_to(index)
            assert workspace.document.recipe == step.state.recipe
