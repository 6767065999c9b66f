"""The launcher without a console, where Python has no standard output and no standard error."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SCRIPT = """
import json, pkgutil, sys, traceback
from pathlib import Path

entry, folder = sys.argv.pop(1), Path(sys.argv.pop(1))
if sys.platform != "win32":
    sys.stdout = sys.stderr = None
seen = {"streams": [repr(sys.stdout), repr(sys.stderr)]}

import multiprocessing
from PySide6.QtCore import QSettings, QTimer
from gemviz.analysis.validate import TrialOptions
from gemviz.ui import app
from gemviz.ui.dialogs.columns import ColumnsDialog

def new_window(workspace):
    settings = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)
    window = app.MainWindow(workspace, settings, folder / "recovery")
    window.show()

    def work():
        try:
            workspace.jobs.finish()
            window.findChild(ColumnsDialog).accept()
            workspace.jobs.finish()
            workspace.monte_carlo.start(TrialOptions(trials=3))
            workspace.jobs.finish()
            seen["rows"] = len(workspace.document.points)
            seen["trials"] = len(workspace.monte_carlo.current.trials)
            seen["workers"] = bool(multiprocessing.active_children())
        except Exception:
            seen["error"] = traceback.format_exc()
        window.close_without_asking()

    QTimer.singleShot(0, work)
    return window

app.new_window = new_window
seen["status"] = pkgutil.resolve_name(entry)()
(folder / "seen.json").write_text(json.dumps(seen))
"""


@pytest.mark.slow
def test_the_window_opens_a_file_and_starts_its_workers(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    table = tmp_path / "points.csv"
    rows = (f"{row * 7 % 61}.5,{row * row % 67}.5,{'ab'[row % 2]}\n" for row in range(60))
    table.write_text("x,y,kind\n" + "".join(rows))
    python, flags = Path(sys.executable), 0
    if sys.platform == "win32":
        python, flags = python.with_name("pythonw.exe"), subprocess.DETACHED_PROCESS
    command = [python, "-c", SCRIPT, project["gui-scripts"]["gemviz-window"], tmp_path, table]
    subprocess.run(command, check=True, timeout=300, creationflags=flags)
    assert json.loads((tmp_path / "seen.json").read_text()) == {
        "streams": ["None", "None"],
        "rows": 60,
        "trials": 3,
        "workers": True,
        "status": 0,
    }
