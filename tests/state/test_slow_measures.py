"""Measures that could hold up the window."""

import threading
from dataclasses import replace

import numpy as np

from gemviz.drawing.layers import TcmMap
from gemviz.model import run_tcm
from gemviz.model.tcm.measures import MEASURES, SvmMargin
from tests.driving import generate


def choose(workspace, measure):
    generate(workspace, "gaussians", 20, k=2)
    workspace.online.change(measure=measure)
    workspace.jobs.finish()


def test_the_svm_runs_off_the_windows_thread_and_draws_no_map(workspace, monkeypatch):
    threads, scores = set(), SvmMargin.scores

    def spy(*arguments):
        threads.add(threading.current_thread())
        return scores(*arguments)

    monkeypatch.setattr(SvmMargin, "scores", spy)
    choose(workspace, "svm-margin")
    workspace.replay.playhead.seek(10)
    assert threads
    assert threading.current_thread() not in threads
    points, scene = workspace.document.points, workspace.display.scene
    expected = run_tcm(points.X, points.y, measure=SvmMargin())
    np.testing.assert_array_equal(workspace.tcm.result.run.p_values, expected.p_values)
    assert (len(scene.points), scene.layer(TcmMap)) == (10, None)
    assert "a new fit for every place" in scene.hint


def test_a_map_ends_at_its_limit(workspace, monkeypatch):
    monkeypatch.setitem(MEASURES, "universal", replace(MEASURES["universal"], most_rows_for_map=8))
    choose(workspace, "universal")
    workspace.replay.playhead.seek(7)
    assert workspace.display.scene.layer(TcmMap)
    assert not workspace.display.scene.hint
    workspace.replay.playhead.seek(8)
    assert workspace.display.scene.layer(TcmMap) is None
    assert "after step 8" in workspace.display.scene.hint


def test_too_many_classes_are_an_obstacle(workspace, monkeypatch):
    monkeypatch.setitem(MEASURES, "svm-margin", replace(MEASURES["svm-margin"], most_labels=1))
    choose(workspace, "svm-margin")
    assert workspace.tcm.result is None
    assert "at most 1 classes" in workspace.tcm.obstacle
