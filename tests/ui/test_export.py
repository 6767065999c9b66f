import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QContextMenuEvent, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox

from gemviz.analysis.runs import Run
from gemviz.analysis.validate import TrialOptions
from gemviz.drawing import storyboard
from gemviz.drawing.figures import (
    CANVAS,
    CONSTRUCTION,
    HISTOGRAM,
    LAW,
    PLOTS,
    REPLAY,
    SWEEP,
    FigureOptions,
)
from gemviz.errors import FigureError
from gemviz.model.arrays import UNKNOWN
from gemviz.model.data.population import Population
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.schema import named
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.work import completed
from gemviz.state.document.edits import Replace
from gemviz.state.online.replay import Backdrop
from gemviz.ui.export.dialog import ExportDialog
from gemviz.ui.export.formats import for_pillow, picture_of
from gemviz.ui.plots.plot import frame_of
from gemviz.ui.theme import DARK, LIGHT
from tests.running import run_trials
from tests.ui.user import pixels_of


def renderer_of(user):
    return user.window.figures._renderer


def exported(user, subject, format, size=(900, 600), dark=False, **parts):
    return completed(renderer_of(user).file(FigureOptions(subject, format, *size, dark, **parts)))


def pixels_in(data, format, size=(900, 600)):
    if format != "svg":
        return np.array(Image.open(io.BytesIO(data)).convert("RGB"))
    image = QImage(*size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(data).render(painter)
    return np.array(for_pillow(image))


def has_colour(pixels, colour):
    return (pixels == QColor(colour).getRgb()[:3]).all(axis=-1)


def frames_in(data):
    gif = Image.open(io.BytesIO(data))
    return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]


def show_trials(user, count):
    document = user.document
    plan, method = TrialOptions().plan(document.data), document.recipe.method
    trials = run_trials(plan.experiment(document.k, method), count)
    user.workspace.monte_carlo.show([Run(plan, document.k, method, trials)])
    user.settle()


def text_in(svg):
    return " ".join(node.text or "" for node in ElementTree.fromstring(svg).findall(".//{*}text"))


def assert_agrees(user, pixels, options, fit):
    """Check that pixels with a region's or the unknown's colour lie where `predict` says so."""
    page = completed(renderer_of(user).page(options))
    box = page.plots[0].box
    corner, frame = (page.plot_areas[0].topLeft() + box.scenePos()).toTuple(), frame_of(box)
    page.close()
    inside = np.random.default_rng(0).uniform(0.02, 0.98, (20_000, 2)) * frame[4:6]
    at = ((inside + corner) * page.scale).astype(int)
    answers = fit.predict(frame.to_data((at + 0.5) / page.scale - corner))
    for answer, colour in (
        (0, LIGHT.colour("tint0")),
        (1, LIGHT.colour("tint1")),
        (UNKNOWN, LIGHT.unknown),
    ):
        painted = has_colour(pixels[at[:, 1], at[:, 0]], colour)
        assert (answers[painted] == answer).all()
        assert painted.sum() >= 0.1 * (answers == answer).sum()


@pytest.mark.parametrize(("format", "size"), [("png", (1600, 800)), ("svg", (900, 600))])
def test_exported_pixels_agree_with_predict(user, format, size):
    user.scroll((2, 1), 2)
    pixels = pixels_in(exported(user, CANVAS, format, size), format, size)
    assert pixels.shape == (size[1], size[0], 3)
    assert_agrees(user, pixels, FigureOptions(CANVAS, format, *size), user.fit)


def test_every_plot_is_true_vector_while_hidden_and_leaves_the_window_as_it_was(user):
    show_trials(user, 3)
    user.tab("guarantee")
    before = pixels_of(user.window)
    shown = [exported(user, subject, "svg", dark=True) for subject in PLOTS]
    user.settle()
    assert np.array_equal(pixels_of(user.window), before)
    user.workspace.display.open_tab("monte_carlo")
    for subject, earlier in zip(PLOTS, shown, strict=True):
        svg, pdf = exported(user, subject, "svg", dark=True), exported(user, subject, "pdf")
        assert text_in(svg) == text_in(earlier)
        assert len(text_in(svg).split()) > 20
        assert b"<image" not in svg
        assert b"/Subtype /Image" not in pdf
        assert b"/FontFile" in pdf
        assert re.search(rb"/MediaBox \[0 0 900(\.0+)? 600(\.0+)?\]", pdf)
    assert len({text_in(svg) for svg in shown}) == len(PLOTS)


def test_many_points_and_regions_stay_shapes(user):
    user.workspace.loader.generate(Population(MECHANISMS["square"], 0.3), 6000, 0)
    user.document.set_k(1400)
    jobs = user.workspace.jobs
    jobs.stop(user.workspace.tcm)
    while user.workspace.fitting.pending:
        jobs.advance(0.01)
    assert len(user.workspace.fitting.result.fit.regions) > 250
    svg = exported(user, CANVAS, "svg")
    assert b"<image" not in svg
    dots = ElementTree.fromstring(svg).findall(".//*[@stroke-linecap='round']/{*}path")
    assert 5000 < sum(path.get("d").count("M") for path in dots) <= 6000


def test_only_the_map_of_two_canvases_is_an_image(user):
    user.workspace.replay.playhead.seek(60)
    user.workspace.replay.show_backdrop(Backdrop.BOTH)
    user.settle()
    svg = exported(user, CANVAS, "svg")
    assert svg.count(b"<image") == 1
    assert b"/Subtype /Image" in exported(user, CANVAS, "pdf")
    for words in ("support point", "uncertain", "N = 60 points", "δ = 5%"):
        assert words in text_in(svg)
    assert text_in(svg).count("new point ") == 1
    assert "…" not in text_in(exported(user, CANVAS, "svg", (480, 320)))
    assert "support point" not in text_in(exported(user, CANVAS, "svg", legend=False))


def test_without_a_caption_only_the_caveats_titles_stay(user):
    def words(subject):
        return text_in(exported(user, subject, "svg", caption=False))

    show_trials(user, 3)
    assert not any(re.search("Caveat|confidence|Measure", words(subject)) for subject in PLOTS)
    points = replace(user.points, hand_edits=frozenset({"edited"}))
    user.document.edit("Edit", Replace(Prepared(points, Preparation())))
    show_trials(user, 3)
    assert all("placed or edited points" in words(subject) for subject in PLOTS)
    user.workspace.replay.playhead.seek(20)
    user.settle()
    assert "placed or edited points" in words(CANVAS)
    show_trials(user, 3)
    for subject in (CONSTRUCTION, REPLAY, HISTOGRAM):
        page = completed(
            renderer_of(user).page(FigureOptions(subject, "gif", 600, 400, caption=False))
        )
        assert "placed or edited points" in page.text.small_print
        assert not page.text.heading
        page.close()


def test_outdated_trials_say_so_even_without_caption_and_legend(user):
    show_trials(user, 3)
    user.document.edit("Keep", Replace(Prepared(user.points.taken(np.arange(99)), Preparation())))
    user.settle()
    assert "outdated" in text_in(exported(user, LAW, "svg", caption=False, legend=False))


def test_a_chart_can_go_without_its_legend(user):
    assert "Beta(" in text_in(exported(user, LAW, "svg", caption=False))
    assert "Beta(" not in text_in(exported(user, LAW, "svg", caption=False, legend=False))


def test_names_stay_text_and_reservations_are_stated(user):
    assert not re.search("illustrative|approximate", text_in(exported(user, CANVAS, "svg")))
    names = {"features": named("<b>x</b>", "a & b"), "class_names": ("<i>in\x01", "R&D")}
    points = replace(user.points, hand_edits=frozenset({"edited"}), **names)
    scaled_by_itself = Preparation(standardised=True, set_aside=0)
    user.document.edit("Rename", Replace(Prepared(points, scaled_by_itself)))
    user.settle()
    text = text_in(exported(user, CANVAS, "svg"))
    for words in (
        "<b>x</b>",
        "a & b",
        "<i>in",
        "R&D",
        user.guarantee.headline.accessibleDescription(),
    ):
        assert words in text
    for text in (text_in(exported(user, subject, "svg")) for subject in PLOTS[:3]):
        assert "illustrative" in text
        assert "approximate" in text


def test_exports_ignore_the_mouse_and_the_windows_theme(user):
    plain = exported(user, CANVAS, "png")
    user.hover(user.points.X[0])
    user.canvas.use_theme(DARK)
    assert exported(user, CANVAS, "png") == plain
    assert has_colour(pixels_in(plain, "png")[0, 0], LIGHT.paper)
    assert has_colour(pixels_in(exported(user, CANVAS, "png", dark=True), "png")[0, 0], DARK.paper)


def test_marks_grow_with_the_size(user):
    small, large = (
        has_colour(pixels_in(exported(user, CANVAS, "png", size), "png"), LIGHT.classes[0]).mean()
        for size in ((1200, 800), (2100, 1400))
    )
    assert small < large < 1.6 * small


@pytest.mark.parametrize("subject", [CONSTRUCTION, SWEEP], ids=lambda subject: subject.name)
def test_an_animation_holds_still_and_ends_on_the_classifier(user, subject):
    user.document.set_k(user.workspace.tradeoff.rows[-1].k)
    gif = Image.open(io.BytesIO(exported(user, subject, "gif", (600, 400))))
    frames = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    assert gif.info["loop"] == 0
    assert len(frames) == user.fit.k if subject == SWEEP else len(frames) > len(user.fit.regions)
    assert len({has_colour(frame[80:320, :50], LIGHT.muted).tobytes() for frame in frames}) == 1
    assert not np.array_equal(frames[0], frames[-1])
    assert_agrees(user, frames[-1], FigureOptions(subject, "gif", 600, 400), user.fit)


@pytest.mark.parametrize("last", [1, 60, 61, 999_999])
def test_a_sweep_has_few_steps_for_any_k(last):
    values = storyboard.swept_values(last)
    assert (values[0], values[-1]) == (1, last)
    assert len(values) <= storyboard.MAX_SHOTS


@pytest.mark.parametrize("total", [1, 60, 61, 1000, 100_000])
def test_growing_counts_are_few_and_reach_the_end(total):
    counts = storyboard.growing_counts(total)
    assert (counts[0], counts[-1], len(counts)) == (1, total, min(total, storyboard.MAX_SHOTS))
    assert (np.diff(counts) > 0).all()


def test_the_replay_keeps_its_colours_and_leaves_the_window_alone(user):
    points = replace(user.points.taken(np.arange(30)), population=None)
    user.document.edit("Keep", Replace(Prepared(points, Preparation())))
    user.settle()
    user.workspace.online.change(delta=0.3)
    user.workspace.replay.playhead.seek(5)
    user.settle()
    scene = user.workspace.display.scene
    frames = frames_in(exported(user, REPLAY, "gif", (600, 400), caption=False, legend=False))
    assert user.workspace.display.scene is scene
    assert len(frames) == 30 + storyboard.ONE_BY_ONE
    for colour in (LIGHT.uncertain, LIGHT.empty, LIGHT.colour("tint0"), LIGHT.colour("tint1")):
        assert max(has_colour(frame, colour).mean() for frame in frames) > 0.01


def test_the_histogram_grows_on_still_axes_and_in_its_own_colours(user):
    with pytest.raises(FigureError, match="Run Monte Carlo first"):
        exported(user, HISTOGRAM, "gif")
    show_trials(user, 20)
    frames = frames_in(exported(user, HISTOGRAM, "gif", (600, 400), caption=False))
    assert len(frames) == 20 == len(user.workspace.monte_carlo.current.trials)
    page = completed(
        renderer_of(user).page(FigureOptions(HISTOGRAM, "gif", 600, 400, caption=False))
    )
    bottom = int((page.plot_areas[0].top() + page.plots[0].x_axis.y()) * page.scale)
    middle = np.array(for_pillow(completed(picture_of(page))))
    page.close()
    assert np.abs(frames[10].astype(int) - middle).max() < 48
    assert (frames[10] == middle).all(axis=-1).mean() > 0.9
    assert len({frame[bottom + 4 :].tobytes() for frame in frames}) == 1
    blank = [has_colour(frame, LIGHT.paper).sum() for frame in frames]
    assert blank[9] > blank[14] > blank[19]


def test_a_preset_follows_the_subject_until_a_size_is_typed(user):
    def size():
        return dialog.options().width, dialog.options().height

    user.choose("Export Figure")
    dialog = user.dialog(ExportDialog)
    dialog.preset.setCurrentText("16:9")
    assert size() == (1920, 1080)
    dialog.subject.setCurrentText(SWEEP.title)
    assert size() == (1280, 720)
    dialog.across.setValue(1000)
    dialog.subject.setCurrentText(CONSTRUCTION.title)
    assert (dialog.preset.currentText(), size()) == ("Custom", (1000, 720))
    dialog.caption.click()
    assert (dialog.options().caption, dialog.options().legend) == (False, True)
    dialog.reject()


def test_the_dialog_previews_and_exports(user, tmp_path):
    user.choose("Export Figure")
    dialog = user.dialog(ExportDialog)
    dialog.subject.setCurrentText(SWEEP.title)
    dialog.across.setValue(5000)
    assert "from 240 to 2000" in dialog.preview.text()
    assert not dialog.ok.isEnabled()
    dialog.subject.setCurrentText(LAW.title)
    dialog.across.setValue(1200)
    user.settle()
    assert dialog.preview.pixmap().size().toTuple() == (400, 400)
    user.push(dialog.ok)
    chooser = user.dialog(QFileDialog)
    chooser.setDirectory(str(tmp_path))
    chooser.accept()
    user.settle()
    with Image.open(tmp_path / "law.png") as picture:
        assert picture.size == (1200, 1200)


def test_copying_the_canvas_and_a_chart(user):
    def copied():
        user.settle()
        return np.array(for_pillow(QApplication.clipboard().image()))

    user.choose("Copy Figure")
    assert has_colour(copied(), LIGHT.colour("tint1")).any()
    viewport, at = user.guarantee.law_chart.viewport(), QPoint(60, 40)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, viewport.mapToGlobal(at))
    QApplication.sendEvent(viewport, event)
    menu = user.dialog(QMenu)
    menu.actions()[0].trigger()
    menu.close()
    assert np.array_equal(copied(), pixels_in(exported(user, LAW, "png", (1800, 1200)), "png"))
    QApplication.clipboard().clear()


@pytest.mark.parametrize(
    ("subject", "format"), [(CONSTRUCTION, "gif"), (REPLAY, "gif"), (CANVAS, "pdf")]
)
def test_cancelling_leaves_no_file(user, tmp_path, subject, format):
    (folder := tmp_path / "figures").mkdir()
    user.window.figures.export(FigureOptions(subject, format, 600, 400), folder / "figure")
    jobs = user.workspace.jobs
    for _ in range(3):
        jobs.advance(0)
    (job,) = jobs.running
    jobs.cancel(job)
    user.settle()
    assert not list(folder.iterdir())


def test_failures_are_explained(user, tmp_path):
    user.window.figures.export(FigureOptions(LAW, "svg", 600, 400), tmp_path / "gone" / "law.svg")
    box = user.dialog(QMessageBox)
    assert "its folder does not exist" in box.text()
    box.close()
    user.choose("Clear")
    user.choose("Copy Figure")
    assert "The canvas is empty" in user.dialog(QMessageBox).text()
