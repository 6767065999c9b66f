import numpy as np
from PySide6.QtCore import Qt

from gemviz.analysis.validate import TrialOptions
from gemviz.model import fit_gem
from gemviz.state.online.replay import Backdrop
from tests.model.methods.gem.comparing import assert_same_fit
from tests.running import run_trials


def press(user, qtbot, key):
    qtbot.keyClick(user.window.k_controls.method.options["gem", "ladder"], key)
    user.settle()


def test_the_fit_the_tradeoff_and_the_replay_follow_the_ladder(user, qtbot):
    workspace, X, y = user.workspace, user.points.X, user.points.y
    before = workspace.tradeoff.rows
    press(user, qtbot, Qt.Key.Key_Down)
    assert_same_fit(user.fit, fit_gem(X, y, 18, ladder="axis-aligned"))
    row = next(row for row in workspace.tradeoff.rows if row.k == 18)
    assert row.unknown_area == workspace.fitting.result.unknown_area != before[17].unknown_area

    workspace.replay.playhead.seek(100)
    workspace.replay.show_backdrop(Backdrop.GEM)
    press(user, qtbot, Qt.Key.Key_End)
    assert_same_fit(
        workspace.display.scene.result.fit, fit_gem(X[:100], y[:100], 18, ladder="balls")
    )


def test_trials_follow_the_ladder_and_are_saved_with_it(user, qtbot, tmp_path):
    workspace = user.workspace
    workspace.monte_carlo.start(TrialOptions(trials=5))
    workspace.trial_viewer.show(0)
    user.settle()
    run, sample = workspace.monte_carlo.current, workspace.trial_viewer.view.X
    first = run.trials
    press(user, qtbot, Qt.Key.Key_End)
    assert run.experiment.method.ladder == workspace.trial_viewer.view.fit.ladder == "balls"
    assert np.array_equal(workspace.trial_viewer.view.X, sample)
    assert np.array_equal(run.trials.real_errors, run_trials(run.experiment, 5).real_errors)

    workspace.store.save(tmp_path / "balls.gemviz")
    user.settle()
    press(user, qtbot, Qt.Key.Key_Home)
    assert run.trials is first
    workspace.store.restore(workspace.store.read(tmp_path / "balls.gemviz"))
    assert user.window.k_controls.method.options["gem", "ladder"].currentText() == "Centred discs"
    assert len(workspace.monte_carlo.current.trials) == 5
