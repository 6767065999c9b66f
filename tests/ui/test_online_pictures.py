import numpy as np
import pytest
from sklearn.datasets import load_digits

from gemviz.drawing.marks import Image, Label
from gemviz.model import run_tcm
from gemviz.state.online.replay import Backdrop
from tests.driving import generate


@pytest.fixture
def digits(user):
    user.tab("online")
    user.push(user.window.gallery.tiles["Handwritten digits"])
    user.settle()
    return user.points


def marks_of(user, kind):
    return [mark for mark in user.window.stage.chart.chart.marks if isinstance(mark, kind)]


def test_the_digits_replay_as_pictures_with_a_gallery_to_click(user, digits):
    source = load_digits()
    order = np.random.default_rng(0).permutation(1797)
    X, y = source.data[order], source.target[order]
    assert user.workspace.display.tab == "online"
    assert (user.window.stage.chart.isVisible(), user.canvas.isVisible()) == (True, False)

    user.replay_bar.scrub.setValue(500)
    new, same, other, *gallery = marks_of(user, Image)
    distances = np.linalg.norm(X[:500] - X[500], axis=1)
    assert np.array_equal(16 * new.shades, source.images[order[500]])
    assert same.step == np.where(y[:500] == y[500], distances, np.inf).argmin()
    assert other.step == np.where(y[:500] != y[500], distances, np.inf).argmin()

    run = run_tcm(X[:501], y[:501])
    regions = run.regions(0.05)
    sizes = regions.sum(axis=1)
    cases = ((run.true_p_values <= 0.05) & (sizes > 0), sizes == 0, sizes > 1)
    latest = [step for marks in cases for step in np.flatnonzero(marks)[::-1][:12]]
    assert [image.step for image in gallery] == latest
    texts = [label.text for label in marks_of(user, Label)]
    assert f"Empty, so errors too: {cases[1].sum()}" in texts
    assert f"Predicted set: {{{', '.join(map(str, np.flatnonzero(regions[500])))}}}" in texts
    assert [text for text in texts if text.startswith(".")] == [
        f"{p:.3f}"[1:] for p in run.p_values[500] if p >= 0.0005
    ]

    user.click(gallery[3].corners.mean(axis=0), plot=user.window.stage.chart)
    assert user.workspace.replay.playhead.step == gallery[3].step

    generate(user.workspace, "moons", 50, k=3)
    user.settle()
    assert (user.canvas.isVisible(), user.workspace.replay.backdrop) == (True, Backdrop.TCM)


def test_a_table_of_pictures_opens_with_its_pixels_and_is_saved_so(user, tmp_path):
    source = load_digits()
    rows = np.column_stack((source.target, source.data / 8 - 1))[:200]
    np.savetxt(tmp_path / "zip.txt", rows, fmt="%g")
    user.workspace.loader.open_file(tmp_path / "zip.txt")
    user.confirm_columns()
    user.replay_bar.scrub.setValue(150)
    user.workspace.store.save(tmp_path / "zip.gemviz")
    user.settle()
    generate(user.workspace, "moons", 50, k=3)
    user.workspace.store.open(tmp_path / "zip.gemviz")
    user.settle()
    assert np.array_equal(16 * marks_of(user, Image)[0].shades, source.images[150])
