import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from scipy import stats

from gemviz.drawing.marks import Dots
from gemviz.model.tcm.values import MODELS
from tests.driving import generate


def pick(user, box, text):
    assert box.isVisible()
    box.setCurrentIndex(box.findText(text, Qt.MatchFlag.MatchExactly))
    box.activated.emit(box.currentIndex())
    user.settle()


def values_on_canvas(user):
    inside, outside = (m for m in user.window.stage.chart.chart.marks if isinstance(m, Dots))
    return dict(zip(inside.x, inside.y, strict=True)), dict(zip(outside.x, outside.y, strict=True))


def test_values_arrive_in_the_band_of_students_law(user):
    panel = user.online
    pick(user, panel.subject.model, "Gaussian model")
    user.replay_bar.scrub.setValue(99)
    inside, outside = values_on_canvas(user)
    assert sorted(inside | outside) == list(range(1, 101))
    assert panel.tally.text().startswith(f"{len(outside)} error")

    user.push(user.replay_bar.forward)
    assert values_on_canvas(user) == (inside, outside)
    seen = np.array(list((inside | outside).values()))
    low, high = stats.t.interval(0.95, 99, seen.mean(), seen.std(ddof=1) * np.sqrt(1.01))
    assert panel.readout.prediction.text() == f"From {low:.3g} to {high:.3g}"
    assert not panel.readout.sums.text()
    QTest.keyClick(user.window, Qt.Key.Key_BracketRight)
    assert panel.readout.sums.text().startswith("p(")


@pytest.mark.parametrize("model", MODELS)
def test_each_model_keeps_its_rate_on_its_own_draws_and_fails_on_rising_counts(user, model):
    panel = user.online
    user.workspace.online.use_model(model)
    user.settle()
    user.push(user.replay_bar.last)
    low, high = stats.binom.interval(0.999, 400, 0.05)
    assert low <= len(values_on_canvas(user)[1]) <= high
    assert "does not seem to hold" not in panel.notice.text.text()
    pick(user, panel.subject.values, "Rising counts")
    assert len(values_on_canvas(user)[1]) > high
    assert "does not seem to hold" in panel.notice.text.text()
    for page in panel.buttons.values():
        user.push(page)
        user.settle()
    assert panel.charts["rates"].chart.legend[0].text.startswith("errors")


def test_a_column_that_is_not_in_use_is_replayed_and_saved(user, tmp_path):
    user.choose("Iris: three species")
    panel = user.online
    pick(user, panel.subject.model, "Poisson model")
    pick(user, panel.subject.values, "Column sepal_width_cm")
    assert 'column "sepal_width_cm" has "3.5" on line 2' in panel.notice.text.text()
    assert not user.canvas.isVisible()
    user.tab("guarantee")
    assert user.canvas.isVisible()
    pick(user, user.online.subject.model, "Gaussian model")
    user.replay_bar.scrub.setValue(4)
    user.workspace.store.save(tmp_path / "iris.gemviz")
    user.settle()
    assert b"sepal_length_cm" not in (tmp_path / "iris.gemviz").read_bytes()

    generate(user.workspace, "moons", 50, k=3)
    user.settle()
    assert user.canvas.isVisible()
    user.workspace.store.open(tmp_path / "iris.gemviz")
    user.settle()
    inside, outside = values_on_canvas(user)
    assert inside | outside == {1: 3.5, 2: 3.0, 3: 3.2, 4: 3.1, 5: 3.6}
