"""Checks an installed gemviz. Run it with that environment's Python, from outside the checkout.

It has no `__main__` guard, like many users' scripts: the workers must not run it again.
"""

import os
import sys
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

home = tempfile.TemporaryDirectory()
os.environ.update(XDG_CONFIG_HOME=home.name, XDG_DATA_HOME=home.name)
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import gemviz  # noqa: E402
from gemviz.analysis.validate import TrialOptions  # noqa: E402
from gemviz.cli.main import main  # noqa: E402
from gemviz.files.resources import LESSONS, SAMPLES  # noqa: E402
from gemviz.ui.app import QApplication, open_window  # noqa: E402

assert Path(gemviz.__file__).is_relative_to(sys.prefix), gemviz.__file__
application = QApplication([])
window = open_window(None)
workspace = window.workspace
for sample in SAMPLES:
    workspace.loader.open_sample(sample)
    workspace.jobs.finish()
    assert workspace.fitting.result.fit.regions, sample.name
for icon in (window.windowIcon(), window.commands["Brush"].icon()):
    assert any(icon.pixmap(24).toImage().constBits())
window.commands["Guide"].trigger()
workspace.monte_carlo.start(TrialOptions(trials=10))
workspace.jobs.finish()
application.processEvents()
assert len(workspace.monte_carlo.current.trials) == 10
for lesson in LESSONS:
    assert workspace.store.read(lesson.path).parts["lesson"].steps, lesson.name
window.close()

table = next(sample.path for sample in SAMPLES if sample.name == "penguins")
with chdir(home.name):
    Path("t.csv").write_bytes(table.read_bytes())
    for line in (
        "fit t.csv -o model.json --report report.pdf",
        "predict model.json t.csv -o answers.csv",
        "render t.csv -k 10 -o figure.png",
        "render t.csv -k 10 -o page.html",
        "validate t.csv -k 10 --trials 5",
        "crossval t.csv -k 10",
        "tcm t.csv",
    ):
        with redirect_stdout(StringIO()), redirect_stderr(notes := StringIO()):
            assert main(line.split()) == 0, (line, notes.getvalue())
    assert all(Path(name).stat().st_size for name in ("report.pdf", "figure.png", "page.html"))
    assert gemviz.load_model("model.json").bound <= 0.05
print(f"gemviz {gemviz.__version__} works as installed, with {len(SAMPLES)} samples.")
