"""A step's slides hold what its window shows."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from gemviz.analysis.validate import SourceKind, TrialOptions
from gemviz.model.data.population import Population
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.work import completed
from gemviz.state.charts import PromiseChart
from gemviz.state.document.exercises import Exercise
from gemviz.state.document.lessons import Lesson, LessonStep
from gemviz.state.guarantee.why_text import tally_of
from gemviz.state.online.step_text import step_text
from gemviz.state.workspace import Workspace
from gemviz.web.page import page_html
from tests.web.conftest import content_of


@pytest.fixture
def workspace():
    with closing(Workspace()) as workspace:
        workspace.loader.generate(Population(MECHANISMS["square"]), n=24, seed=0)
        workspace.jobs.finish()
        workspace.document.set_k(4)
        workspace.jobs.finish()
        yield workspace


class Page:
    """The page of a lesson whose only step is the workspace as it stands."""

    def __init__(self, workspace, exercise=None):
        workspace.jobs.finish()
        state = workspace.state.snapshot()
        lesson = Lesson((LessonStep("Look.", "", state, exercise),))
        self.content = content_of(completed(page_html(replace(state, parts={"lesson": lesson}))))
        (self.step,) = self.content["steps"]
        (view,) = self.step["views"]
        self.slides = view["slides"]
        self.saved = self.slides[view["at"]]

    def lines(self, slide):
        return [self.content["texts"][text] for text, _ in slide["summary"] + slide["details"]]

    def legend(self, plot):
        keys = self.content["legends"][plot["legend"]]
        return [self.content["keys"][key]["name"] for key in keys]


def test_the_law_has_the_error_on_new_points(workspace):
    workspace.try_out.draw(3)
    page = Page(workspace)
    legend = [entry.text for entry in PromiseChart(workspace).draw().legend]
    assert any(name.startswith("measured") for name in legend)
    assert page.legend(page.saved["plots"][1]) == legend
    assert page.saved["plots"][0]["title"] == workspace.display.scene.caption


def test_the_replay_has_every_moment_with_the_windows_counts(workspace):
    workspace.display.open_tab("online")
    workspace.replay.show_page("errors")
    workspace.jobs.finish()
    workspace.replay.playhead.go_to(20)
    page = Page(workspace)
    assert page.saved is page.slides[20]
    assert len(page.slides) == 48
    assert "95% band" in page.legend(page.saved["plots"][1])
    for moment, slide in enumerate(page.slides):
        workspace.replay.playhead.go_to(moment)
        reading, sums, _ = step_text(workspace)
        so_far = workspace.replay.so_far
        assert {reading.prediction, *sums, so_far.tally, so_far.notice.text} <= {*page.lines(slide)}


def test_numbers_are_replayed_in_their_band(workspace):
    workspace.online.change(model="gaussian", column=workspace.document.points.feature_names[0])
    workspace.display.open_tab("online")
    page = Page(workspace)
    chart = workspace.display.scene.chart
    assert page.legend(page.saved["plots"][0]) == [entry.text for entry in chart.legend]


def test_the_interval_follows_its_slider(workspace):
    workspace.monte_carlo.start(TrialOptions(kind=SourceKind.INTERVAL, trials=3))
    page = Page(workspace)
    captions = [slide["plots"][0]["title"] for slide in page.slides]
    assert captions[0] == workspace.display.scene.caption
    assert [caption.split(":")[0] for caption in captions] == [f"Trial {n}" for n in range(1, 41)]


def test_a_trial_on_the_canvas_follows_k(workspace):
    workspace.monte_carlo.start(TrialOptions(trials=3))
    workspace.jobs.finish()
    workspace.trial_viewer.show(1)
    page = Page(workspace)
    assert page.saved["plots"][0]["title"] == workspace.display.scene.caption
    workspace.document.set_k(1)
    workspace.jobs.finish()
    assert page.slides[0]["plots"][0]["title"] == workspace.display.scene.caption
    assert "Beta(1, 23)" in page.legend(page.slides[0]["plots"][1])


def test_leaving_one_out_runs_to_its_tally(workspace):
    workspace.why.open("leave_one_out")
    workspace.jobs.finish()
    workspace.why.forward()
    page = Page(workspace)
    assert page.saved["plots"][0]["title"] == workspace.display.scene.caption
    workspace.why.skip()
    assert tally_of(workspace.why) in page.lines(page.slides[-1])


def test_the_ghost_is_at_its_place_and_an_exercise_has_its_solution(workspace):
    workspace.why.open("ghost")
    workspace.why.move_ghost(np.array([0.9, 0.9]), 0)
    page = Page(workspace, Exercise(0, ("k < N", "no")))
    assert page.saved["plots"][0]["title"] == workspace.display.scene.caption
    assert page.step["answer"] == "<p><strong>k &lt; N.</strong></p>"
