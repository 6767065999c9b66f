"""Checks an installed gemviz. Run it with that environment's Python, from outside the checkout.

It has no `__main__` guard, like many users' scripts: the workers must not run it again.
"""

import os
import sys
import tempfile
from pathlib import Path

home = tempfile.TemporaryDirectory()
os.environ.update(XDG_CONFIG_HOME=home.name, XDG_DATA_HOME=home.name)
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import gemviz  # noqa: E402
from gemviz.analysis.validate import TrialOptions  # noqa: E402
from gemviz.files.resources import SAMPLES  # noqa: E402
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
window.close()
print(f"gemviz {gemviz.__version__} works as installed, with {len(SAMPLES)} samples.")
