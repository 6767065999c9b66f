"""One entry in the registry is all that a method needs."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from scipy import stats

from gemviz.cli.main import main
from gemviz.model.law import ErrorLaw
from gemviz.model.recipe import METHODS
from gemviz.model.validation.verdict import FALSE_ALARM
from gemviz.state.replay import Backdrop
from tests.driving import generate
from tests.toy_method import Sides
from tests.ui.user import pixels_of


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    monkeypatch.setitem(METHODS, Sides.name, Sides)


def test_the_window_fits_draws_replays_and_saves_it(user, tmp_path, capsys):
    generate(user.workspace, "gaussians", 200, k=6)
    chooser = user.window.k_controls.method
    QTest.keyClick(chooser.methods, Qt.Key.Key_Down)
    QTest.keyClick(chooser.options["axis"], Qt.Key.Key_Down)
    assert user.document.recipe.method == Sides("last")
    assert not chooser.options["ladder"].isVisible()
    user.choose("Standardise Features")
    fit = user.fit
    assert len(fit.support) == 6
    assert user.workspace.tradeoff.rows[5].unknown_points == np.mean(fit.predict(user.points.X) < 0)

    user.canvas.points.hide()
    theme, pixels = user.canvas.theme, pixels_of(user.canvas.viewport())
    for place, colour in (((0, 2.5), theme.fill(1)), ((0, 0), QColor(theme.hatch))):
        at = user.position_of(place)
        assert pixels[at.y(), at.x()] == colour.rgba()
    user.hover((0, 2.5))
    assert user.window.status.message.text().endswith("class 1")
    user.workspace.replay.playhead.seek(50)
    user.workspace.replay.show_backdrop(Backdrop.GEM)
    user.settle()
    assert user.caption.startswith("Sides on the first 50 points, k = 6: at most about")

    user.workspace.store.save(path := tmp_path / "sides.gemviz")
    user.settle()
    assert user.workspace.store.read(path).recipe.method == Sides("last")
    assert main(["fit", str(path)]) == 0
    assert "Sides with k = 6 on N = 200 points, with the last axis" in capsys.readouterr().out
    assert main(["fit", str(path), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["axis"], report["support"]) == ("last", list(fit.support))


def test_monte_carlo_finds_its_law_and_not_that_of_a_larger_k(capsys, monkeypatch):
    monkeypatch.setattr("gemviz.cli.validate.Workers", lambda: ThreadPoolExecutor(1))
    words = "validate --mechanism gaussians -n 200 -k 4 --trials 300 --method sides --json"
    assert main(words.split()) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["summary"]["passed"]
    assert stats.kstest(report["ideal_errors"], ErrorLaw(200, 5).cdf).pvalue < FALSE_ALARM


def test_another_methods_option_is_refused(capsys):
    words = "validate --mechanism square -k 4 --method sides --ladder balls"
    assert main(words.split()) == 2
    assert "--ladder does not go with --method sides" in capsys.readouterr().err
