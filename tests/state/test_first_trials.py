import numpy as np
import pytest

from gemviz.analysis.validate import SourceKind, TrialOptions
from gemviz.drawing.layers import Interval, WrongArea
from gemviz.state.monte_carlo.verdict_text import verdict_text
from tests.driving import generate
from tests.running import run_trials

OPTIONS = TrialOptions(trials=40)


@pytest.fixture
def viewer(workspace):
    generate(workspace, "square", 40, k=3)
    return workspace.trial_viewer


def test_five_trials_play_and_the_rest_pour_in_unchanged(workspace, viewer):
    viewer.run(OPTIONS)
    errors, counts = {}, []
    while viewer.moving:
        workspace.jobs.finish()
        assert workspace.display.scene.layer(WrongArea)
        assert "law" not in verdict_text(workspace).headline
        errors[viewer.index] = viewer.view.ideal_error
        counts.append(viewer.first_trials.landed)
        viewer.tick(0.1)
    run = workspace.monte_carlo.current
    assert np.array_equal(run.trials.ideal_errors, run_trials(run.experiment, 40).ideal_errors)
    assert list(errors.values()) == run.trials.ideal_errors[:5].tolist()
    assert counts == sorted(counts)
    assert {0, 1, 2, 3, 4, 5, 6} <= set(counts)
    assert workspace.display.scene.points is workspace.document.points


def test_a_trial_waits_until_it_is_drawn(viewer):
    viewer.run(OPTIONS)
    viewer.tick(60)
    assert (viewer.index, viewer.first_trials.landed) == (0, 0)


def test_a_plain_start_has_no_slow_start(workspace, viewer):
    viewer.run(OPTIONS)
    workspace.monte_carlo.start(OPTIONS)
    assert viewer.first_trials is viewer.index is None


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda workspace: workspace.trial_viewer.skip(),
        lambda workspace: workspace.document.set_k(4),
        lambda workspace: workspace.display.open_tab("guarantee"),
    ],
)
def test_the_run_goes_on_when_its_slow_start_ends_early(workspace, viewer, interrupt):
    viewer.run(OPTIONS)
    interrupt(workspace)
    workspace.jobs.finish()
    assert viewer.first_trials is workspace.display.presenter is None
    assert len(workspace.monte_carlo.current.trials) == 40


@pytest.mark.parametrize("owner", ["monte_carlo", "trial_viewer"])
def test_cancel_ends_both_the_run_and_its_slow_start(workspace, viewer, owner):
    viewer.run(OPTIONS)
    workspace.jobs.cancel(workspace.jobs.of(getattr(workspace, owner)))
    assert not viewer.moving
    assert not workspace.monte_carlo.running


def test_a_clicker_steps_through_the_trials(workspace, viewer):
    workspace.monte_carlo.options = OPTIONS
    viewer.forward()
    workspace.jobs.finish()
    viewer.tick(60)
    assert (viewer.index, viewer.first_trials.landed, viewer.moving) == (0, 1, False)
    for step in (viewer.forward, viewer.forward, viewer.back):
        step()
    assert viewer.index == 1
    for _ in range(4):
        viewer.forward()
    assert viewer.first_trials.pouring
    viewer.forward()
    assert viewer.first_trials is viewer.index is None
    shown = []
    for step in (viewer.forward, viewer.forward, viewer.back, viewer.back):
        step()
        shown.append(viewer.index)
    assert shown == [0, 1, 0, None]


def test_the_interval_stays_on_the_canvas(workspace, viewer):
    viewer.run(TrialOptions(SourceKind.INTERVAL, trials=40))
    viewer.skip()
    workspace.jobs.finish()
    assert workspace.display.scene.layer(Interval)
