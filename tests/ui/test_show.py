import json
import os
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

import gemviz
from gemviz.files.exports import json_text
from gemviz.ui import embedded
from gemviz.ui.dialogs.columns import ColumnsDialog
from gemviz.ui.window import MainWindow
from tests.ui.tables import shop
from tests.ui.user import User

X = np.random.default_rng(0).normal(size=(30, 3))
Y = (X[:, 0] > 0).astype(int)

# It has no __main__ guard. Each window is driven by a timer, which acts once it has its points.
SCRIPT = """
import signal, sys, types
import numpy as np
from PySide6.QtCore import QTimer
import gemviz
from gemviz.analysis.validate import TrialOptions
from gemviz.ui import embedded

print("start")
X = np.random.default_rng(0).normal(size=(30, 2))
new_window = embedded.new_window

def show(act):
    def driven(workspace):
        window = new_window(workspace)
        timer = QTimer(window, interval=10)
        timer.timeout.connect(lambda: workspace.jobs.running or act(window, workspace.monte_carlo))
        timer.start()
        return window

    embedded.new_window = driven
    gemviz.show(X, X[:, 0] > 0, k=3)

def run_trials(window, monte_carlo):
    if monte_carlo.current is None:
        monte_carlo.start(TrialOptions(trials=3))
    else:
        print("trials", len(monte_carlo.current.trials))
        window.close()

show(run_trials)
print("closed")
try:
    show(lambda *_: signal.raise_signal(signal.SIGINT))
except KeyboardInterrupt:
    print("interrupted")
print(signal.getsignal(signal.SIGINT).__name__, sys.excepthook is sys.__excepthook__)

shell = types.SimpleNamespace(active_eventloop="qt6")
sys.modules["IPython"] = types.SimpleNamespace(get_ipython=lambda: shell)
show(lambda *_: sys.exit("blocked"))
print("open", len(embedded._open_windows))
"""


@pytest.fixture
def shown(qtbot, monkeypatch, tmp_path):
    """Calls `show` under the tests' own QApplication, and returns someone at its window."""
    windows = []

    def new_window(workspace):
        settings = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
        windows.append(MainWindow(workspace, settings, tmp_path))
        windows[-1].show()
        return windows[-1]

    def show(X, y, **options):
        gemviz.show(X, y, **options)
        user = User(qtbot, windows[-1])
        user.settle()
        return user

    monkeypatch.setattr(embedded, "new_window", new_window)
    yield show
    for window in windows:
        window.close_without_asking()
    qtbot.waitUntil(lambda: not embedded._open_windows)


def test_a_script_waits_for_each_window_and_is_left_as_it_was(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
    result = subprocess.run(
        [sys.executable, tmp_path / "script.py"],
        env=os.environ | homes,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.stdout.splitlines() == [
        "start",
        "trials 3",
        "closed",
        "interrupted",
        "default_int_handler True",
        "open 1",
    ], result.stderr
    assert result.returncode == 0
    assert "Traceback" not in result.stderr


def test_a_host_application_gets_two_windows_and_keeps_its_hooks(shown):
    hooks = sys.excepthook, signal.getsignal(signal.SIGINT)
    frame = pd.DataFrame(X[:, :2], columns=["mass", "length"]).astype("Float64")
    frame.loc[4, "mass"] = pd.NA
    first = shown(frame, pd.Series(np.array(["NA", "na"])[Y], name="kind"), k=3)
    second = shown(X[:, :2].tolist(), (2 * Y - 1).tolist(), risk=0.2)
    assert first.points.feature_names == ("mass", "length")
    assert first.points.class_names == ("NA", "na")
    filled = X[:, :2].copy()
    filled[4, 0] = np.nanmedian(frame["mass"].astype(float)[first.document.data.aside])
    assert np.array_equal(first.points.X, filled)
    assert (second.points.class_names, second.points.y.tolist()) == (("-1", "1"), Y.tolist())
    assert {first.window, second.window} <= set(QApplication.topLevelWidgets())
    assert (sys.excepthook, signal.getsignal(signal.SIGINT)) == hooks


@pytest.mark.parametrize(
    ("X", "y", "view"), [(X, Y, "learned"), (X[:, :2], np.arange(30) % 3, None)]
)
def test_more_features_or_classes_lead_to_the_column_dialog(shown, X, y, view):
    user = shown(X, y)
    assert len(user.points) == 0
    user.dialog(ColumnsDialog).accept()
    user.settle()
    data = user.document.data
    assert np.array_equal(data.rows.X, X)
    assert (data.points.y.tolist(), data.preparation.view) == (y.tolist(), view)


def test_a_frame_may_have_words_gaps_and_categories(shown):
    frame = shop(300).assign(zone=pd.Categorical(np.arange(300) % 3 * 10))
    user = shown(frame.drop(columns="class"), frame["class"])
    user.dialog(ColumnsDialog).accept()
    user.settle()
    kinds = [feature.kind for feature in user.document.data.rows.features]
    assert (len(user.points), kinds) == (300, ["number", "number", "category", "category"])
    fields = json.loads(json_text(user.workspace.fitting.result.fields()))
    assert fields == gemviz.certify(frame, "class", view="learned").to_dict()
    assert user.document.recipe.risk == 0.05
    assert user.window.commands["Point"].isChecked()


@pytest.mark.parametrize("features", [1, 2])
def test_the_risk_is_asked_for_unless_it_was_given(shown, features):
    user = shown(X[:, :features], Y)
    assert user.workspace.fitting.result is None
    user.confirm_columns()
    assert (len(user.points), user.document.recipe.risk) == (30, 0.05)


def test_infinity_is_a_gap_as_in_a_file(shown):
    user = shown(np.vstack((X[:, :2], [1, np.inf])), [*Y, 0], k=3)
    assert np.isfinite(user.points.X).all()
    assert user.window.notice.text.text() == "Filled in 1 row with a missing value: line 31."


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (X[:, 0], Y, r"shape \(rows, features\)"),
        (X, Y[1:], r"y must have shape \(30,\)"),
        ([["a", "b"]], [0], "only ids, dates, copies of the label or free text"),
        ([[1j, 2]], [0], "real numbers"),
        ([[1, 2], [3]], [0, 1], r"shape \(rows, features\)"),
        ([[1, 3], [1, 2]], [None, None], "a row with a label"),
    ],
)
def test_unusable_arrays_are_refused(shown, X, y, message):
    with pytest.raises(ValueError, match=message):
        shown(X, y)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_without_a_display_or_a_running_application_it_raises(shown, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    assert len(shown(X[:, :2], Y, k=3).points) == 30
    monkeypatch.setattr(embedded, "has_application", lambda: False)
    with pytest.raises(RuntimeError, match="no display"):
        shown(X, Y)
