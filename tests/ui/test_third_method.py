"""A method that is only put in the registry works everywhere."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

import gemviz
from gemviz.analysis.validate import TrialOptions
from gemviz.cli.main import main
from gemviz.drawing.layers import Regions
from gemviz.files.resources import SAMPLES
from gemviz.model import UNKNOWN
from gemviz.model.methods.registry import METHODS
from tests.third_method import Bubble
from tests.ui.test_painting import assert_painting_agrees
from tests.web.conftest import content_of

RINGS = str(SAMPLES[0].path)


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    monkeypatch.setitem(METHODS, Bubble.name, Bubble)
    for command in ("crossval", "validate"):
        monkeypatch.setattr(f"gemviz.cli.{command}.Workers", lambda: ThreadPoolExecutor(1))


def choose(box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def test_the_window_fits_paints_tests_and_saves_it(user, tmp_path):
    lists, workspace = user.window.k_controls.method, user.workspace
    choose(lists.methods, "bubble")
    user.settle()
    assert [key for key, box in lists.options.items() if box.isVisible()] == [("bubble", "ladder")]
    choose(lists.options["bubble", "ladder"], "wide")
    assert [region.shape for region in user.fit.regions] == ["ellipse"]
    assert_painting_agrees(user, {int(user.points.y[0]), UNKNOWN})
    assert "decided by region 1" in user.canvas.shown.probe(user.points.X[0]).text
    assert not user.window.k_controls.construct.isEnabled()

    workspace.monte_carlo.start(TrialOptions(trials=100))
    user.settle()
    errors = workspace.monte_carlo.current.trials.real_errors
    assert stats.kstest(errors, stats.beta(18, 382).cdf).pvalue > 1e-4
    assert stats.kstest(errors, stats.beta(23, 377).cdf).pvalue < 1e-4

    workspace.store.save(tmp_path / "bubble.gemviz")
    user.settle()
    assert workspace.store.read(tmp_path / "bubble.gemviz").recipe.method == Bubble("wide")


def test_compare_offers_it(user):
    panel = user.guarantee
    assert not panel.compare_with.isVisible()
    user.push(panel.compare)
    user.settle()
    assert panel.compare_with.isVisible()
    choose(panel.compare_with, "bubble")
    user.settle()
    assert len(user.window.second_canvas.shown.layer(Regions).regions) == 1
    assert [entry.text for entry in panel.comparison_chart.legend.entries][:2] == ["GEM", "Bubble"]
    assert user.workspace.state.snapshot().parts["position"].compare_with == "bubble"


@pytest.mark.slow
def test_the_commands_a_model_and_the_page_take_it(tmp_path, capsys):
    def run(*words):
        assert main([str(word) for word in words]) == 0
        return capsys.readouterr().out

    model = tmp_path / "model.json"
    fit = json.loads(run("fit", RINGS, "--ladder", "wide", "-k", 9, "--json", "-o", model))
    assert (fit["method"], fit["ladder"], len(fit["support"])) == ("bubble", "wide", 9)
    (region,) = fit["regions"]
    answers = gemviz.load_model(model).predict(np.array([region["origin"], (1e3, 1e3)]))
    assert str(answers[0]) == fit["classes"][region["label"]] != str(answers[1])

    assert json.loads(run("fit", RINGS, "--ladder", "balls", "--json"))["method"] == "gem"
    assert main(["fit", RINGS, "--method", "gem", "--ladder", "wide"]) == 2
    assert "--ladder wide does not go with --method gem" in capsys.readouterr().err

    flags = "--method", "bubble", "-k", 9
    assert "Bubble" in run("crossval", RINGS, *flags)
    assert "Bubble" in run("validate", RINGS, *flags, "--trials", 10)
    run("render", RINGS, *flags, "-o", tmp_path / "page.html")
    texts = content_of((tmp_path / "page.html").read_text("utf-8"))["texts"]
    assert any(text.startswith("Bubble with k = 9") for text in texts)
