"""gemviz in a notebook: the page, the summaries and the plot."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from IPython.lib.pretty import pretty
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from nbclient import NotebookClient
from sklearn.datasets import load_iris
from sklearn.svm import SVC

import gemviz
from gemviz.drawing.palette import LIGHT
from gemviz.model import UNKNOWN, ErrorLaw, GEMClassifier, HoldOutClassifier, fit_gem, run_tcm
from tests.ui.tables import shop

X, Y = load_iris(return_X_y=True, as_frame=True)
PETALS = X.iloc[:, 2:]

pytestmark = pytest.mark.slow


@pytest.mark.thorough
def test_the_example_runs_without_a_display_or_qt(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    notebook = nbformat.read(Path(__file__).parents[2] / "docs" / "example.ipynb", 4)
    check = "import sys; assert not {'PySide6', 'pyqtgraph'} & {*sys.modules}"
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    NotebookClient(notebook, timeout=300, startup_timeout=300).execute()
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())
    ]
    assert any("<iframe" in data.get("text/html", "") for data in shown)
    assert any("image/png" in data for data in shown)


def test_results_are_displayed_in_words():
    model = GEMClassifier(k=9).fit(PETALS, Y)
    assert "at most 7.8% with 95% confidence" in pretty(ErrorLaw(200, 10))
    assert "GEM with k = 9 on N = 150 points" in pretty(model.gem_)
    assert "coincide" in pretty(model.gem_) or "Tied points" in pretty(model.gem_)
    assert "of class 2 cases get a wrong label" in pretty(model.certificate_)
    assert "The martingale passed 100" in pretty(run_tcm(PETALS, Y))


@pytest.mark.parametrize("model", [fit_gem(PETALS, Y, 2), HoldOutClassifier(k=1).fit(PETALS, Y)])
def test_the_plot_has_the_colours_of_the_answers(model):
    ax = gemviz.plot(model, PETALS, Y, Figure().subplots())
    assert ax.get_xlabel() == PETALS.columns[0]
    (canvas := FigureCanvasAgg(ax.figure)).draw()
    places = PETALS.sample(600, replace=True, random_state=0)
    places[:] = np.random.default_rng(0).uniform(PETALS.min(), PETALS.max(), places.shape)
    columns, rows = ax.transData.transform(places).astype(int).T
    pixels = np.asarray(canvas.buffer_rgba())[::-1][rows, columns, :3]
    meanings = {LIGHT.tint(colour): label for label, colour in enumerate(LIGHT.classes)}
    meanings[LIGHT.unknown] = UNKNOWN
    painted = np.array([meanings.get(f"#{bytes(pixel).hex()}", 99) for pixel in pixels])
    plain = painted != 99
    assert {UNKNOWN, 0} <= {*painted.tolist()}
    # Only a pixel on an edge can differ.
    assert (painted == model.predict(places))[plain].mean() > 0.98


def test_many_features_get_the_learned_view():
    assert "a view of 4 features" in gemviz.page(X, Y, risk=0.1).html


@pytest.mark.thorough
def test_a_page_takes_words_gaps_and_categories_at_a_risk_of_5_percent():
    frame = shop(300).assign(zone=pd.Categorical(np.arange(300) % 3 * 10))
    rows, labels = frame.drop(columns="class"), frame["class"]
    html = gemviz.page(rows, labels).html
    assert "a view of 4 features" in html
    assert html == gemviz.page(rows, labels, risk=0.05, view="learned").html
    assert html != gemviz.page(rows.astype({"zone": int}), labels).html
    assert html != gemviz.page(rows, labels, risk=0.1).html


@pytest.mark.parametrize("function", ["page", "show"])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"k": 150}, "k must be from 1 to 149"),
        ({"k": 3, "risk": 0.1}, "either k or risk"),
        ({"risk": 0.001}, "No k gives 0.1%"),
        ({"method": "gem", "learner": "svm"}, "learner does not go with"),
        ({"features": ["leaf"]}, 'no column "leaf"'),
        ({"model": GEMClassifier()}, "must be a fitted classifier"),
        ({"model": GEMClassifier(k=3).fit(PETALS[:90], Y[:90])}, "the rows that the model"),
        ({"model": HoldOutClassifier(SVC()).fit(PETALS, Y)}, "only the default learner"),
    ],
)
def test_wrong_options_are_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(gemviz, function)(PETALS, Y, **arguments)


SHOWING = """
from PySide6.QtWidgets import QApplication
from sklearn.datasets import load_iris
import gemviz, gemviz.model

application, (X, y) = QApplication([]), load_iris(return_X_y=True)
model = gemviz.model.GEMClassifier(risk=0.1, view="learned", ladder="spheres").fit(X, y)
gemviz.show(X, y, model)
(window,) = (each for each in application.topLevelWidgets() if hasattr(each, "workspace"))
window.workspace.jobs.finish()
result = window.workspace.fitting.result
assert (result.fit.support, result.guarantee.bound) == (model.gem_.support, model.bound_)
window.close_without_asking()
"""


def test_the_window_shows_a_fitted_estimator(tmp_path):
    folders = {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", SHOWING], env=os.environ | folders, check=True)
