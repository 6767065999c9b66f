import numpy as np
import pytest

from gemviz.drawing.layers import Faded, NextBase, Regions, Support
from gemviz.drawing.scales import k_at, position_of
from gemviz.drawing.scenes import construction_scene
from gemviz.model import UNKNOWN, fit_gem
from gemviz.state.document.edits import Flip
from tests.driving import generate, open_points


def test_tradeoff_rows_equal_fresh_fits_after_an_edit(workspace):
    generate(workspace, "moons", 120, k=5, noise=0.05)
    workspace.document.edit("Flip", Flip(7, 0))
    workspace.jobs.finish()
    points, rows = workspace.document.points, workspace.tradeoff.rows
    assert [row.k for row in rows[:20]] == list(range(1, 21))
    for row in rows:
        answers = fit_gem(points.X, points.y, row.k).predict(points.X)
        assert row.unknown_points == np.mean(answers == UNKNOWN)
    last, widest = (fit_gem(points.X, points.y, k) for k in (rows[-1].k, 119))
    assert last.support == widest.support


def test_a_cancelled_fit_shows_no_regions_and_says_so(workspace, monkeypatch):
    generate(workspace, "square", 300, k=2, noise=0.2)
    monkeypatch.setattr("gemviz.state.document.fitting.AT_ONCE", 0)
    workspace.document.set_k(200)
    assert workspace.fitting.pending
    workspace.jobs.cancel(workspace.jobs.running[-1])
    assert workspace.display.scene.layer(Regions).regions is None
    assert "cancelled" in workspace.display.scene.hint


@pytest.mark.parametrize("largest", [2, 7, 399, 99_999])
def test_every_small_k_has_its_own_place_on_the_slider(largest):
    for k in (*range(1, min(largest, 300)), largest):
        assert k_at(round(position_of(k, largest), 4), largest) == k
    assert position_of(min(100, largest), largest) > 0.25


def test_captions_of_a_worked_example(workspace):
    X = [(0, 0), (2, 0), (3, 4), (-1, 1), (5, 1), (6, -2), (0, 5), (4, -3)]
    open_points(workspace, X, [0, 1, 1, 0, 1, 0, 0, 1])
    workspace.document.set_k(3)
    workspace.jobs.finish()
    scene = construction_scene(workspace.fitting.result, 2)
    assert scene.caption == "Region 2: a disc, because only 2 of k = 3 support points are left."
    assert scene.layer(Support).places.tolist() == [[2, 0], [6, -2]]
    assert scene.layer(NextBase).places.tolist() == [[6, -2]]
    assert np.flatnonzero(~scene.layer(Faded).rows).tolist() == [5]
    assert "whole plane" in construction_scene(workspace.fitting.result, 3).caption


def test_playing_the_construction_shows_each_region_once(workspace):
    generate(workspace, "rings", 200, k=17)
    construction, seen = workspace.construction, []
    construction.toggle_play()
    while construction.moving:
        seen.append(len(workspace.display.scene.layer(Regions).regions))
        construction.tick(0.5)
    assert sorted(set(seen)) == list(range(construction.total + 1))
    assert workspace.display.scene.layer(Regions).regions == workspace.fitting.result.fit.regions


def test_the_sweep_visits_each_k_and_stops_when_nothing_changes(workspace):
    generate(workspace, "square", 100, k=5)
    sweep, seen = workspace.k_sweep, []
    sweep.toggle_play()
    while sweep.moving:
        seen.append(workspace.document.k)
        workspace.jobs.finish()
        sweep.tick(1)
    assert seen == [row.k for row in workspace.tradeoff.rows]
    assert seen[-1] < 99
