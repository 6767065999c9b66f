"""Why the law holds, in the window, and the canvas under the keyboard."""

from io import BytesIO

import numpy as np
from PIL import Image

from gemviz.drawing.figures import CANVAS, LEAVE_ONE_OUT, FigureOptions
from gemviz.drawing.layers import WrongWhenLeftOut
from gemviz.model.methods.holdout.method import HoldOut
from gemviz.model.work import completed
from gemviz.ui.export.renderer import FigureRenderer
from tests.driving import generate


def test_the_three_steps_end_on_k_over_n_and_change_nothing(user):
    generate(user.workspace, "square", 60, k=6)
    why = user.workspace.why
    panel = user.guarantee.why_panel
    before = user.document.data, user.document.recipe
    user.push(user.guarantee.why)
    user.settle()
    user.push(panel.switch)
    user.settle()
    assert np.count_nonzero(~user.canvas.shown.faded) == 1 + len(user.fit.support)
    assert "The regions are the same" in user.caption
    user.push(panel.steps["leave_one_out"])
    user.settle()
    while why.moving:
        why.tick(60)
    user.settle()
    crosses = user.canvas.shown.layer(WrongWhenLeftOut).places
    np.testing.assert_array_equal(crosses, user.points.X[list(user.fit.support)])
    # This fit answers everywhere with a support point to spare.
    assert panel.tally.text() == "at most k/N = 6/60 = 10%"
    assert panel.words.fitted()[1] == panel.words.text()
    assert (user.window.width(), user.window.height()) == (1366, 768)
    svg = completed(FigureRenderer(user.workspace).file(FigureOptions(CANVAS, "svg", 900, 600)))
    assert b"6/60" in svg
    user.press("Esc")
    assert user.guarantee.law_chart.isVisible()
    assert (user.document.data, user.document.recipe) == before


def test_a_click_keeps_the_ghost_with_its_regions(user):
    why = user.workspace.why
    user.window.toolbox.choose_class(1 - int(user.points.y[0]))
    why.open("ghost")
    place = user.points.X[0] + 0.1
    user.hover(place)
    user.settle()
    ghost = why.ghost
    assert ghost.is_support
    assert "wrong answer" in user.caption
    user.click(place)
    assert user.fit.support == ghost.fit.support


def test_it_can_be_cancelled_and_says_why_it_cannot_work(user):
    generate(user.workspace, "gaussians", 3000, k=20)
    why = user.workspace.why
    panel = user.guarantee.why_panel
    why.open("leave_one_out")
    panel.cancel.click()
    assert not user.workspace.jobs.of(why)
    assert "cancelled" in panel.words.text()
    user.document.change(method=HoldOut(), class_risks=((user.points.class_names[0], 0.2),))
    user.settle()
    assert "no single k" in panel.words.text()
    user.press("N")
    assert why.step is None


def test_leave_one_out_as_a_gif(user):
    generate(user.workspace, "square", 9, k=2)
    options = FigureOptions(LEAVE_ONE_OUT, "gif", 480, 320)
    with Image.open(BytesIO(completed(FigureRenderer(user.workspace).file(options)))) as gif:
        assert gif.n_frames > 8


def test_keys_place_points_at_a_cursor(user):
    canvas = user.canvas
    count = len(user.points)
    assert not canvas.focus.isVisible()
    canvas.setFocus()
    assert canvas.focus.isVisible()
    for key in ("Right", "Space", "Up", "Shift+Return"):
        user.press(key)
    assert user.points.y[count:].tolist() == [0, 1]
    off = user.position_of(user.points.X[-1]) - canvas.mapFromScene(
        canvas.box.mapToScene(canvas.focus.cursor_at)
    )
    assert off.manhattanLength() <= 2
    user.window.k_controls.slider.setFocus()
    assert not canvas.focus.isVisible()
