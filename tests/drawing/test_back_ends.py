"""Every chart and layer goes through every back end, and each paints what its legend names."""

import inspect
import re
from contextlib import closing
from typing import get_args

import numpy as np
import pytest

from gemviz.analysis.replay import TcmSettings, replayed
from gemviz.analysis.steps import RunSoFar, svm_on
from gemviz.analysis.validate import TrialOptions
from gemviz.analysis.why import LeaveOneOut, Refitter, ghost_at
from gemviz.drawing import layers
from gemviz.drawing.captions import FigureText
from gemviz.drawing.charts import law, limits, numbers, online, strangeness, tradeoff, trials
from gemviz.drawing.charts import pictures as picture_charts
from gemviz.drawing.figures import CANVAS, LAW, FigureOptions
from gemviz.drawing.geometry import Extent
from gemviz.drawing.marks import Mark, Symbol, note_chart
from gemviz.drawing.palette import LIGHT
from gemviz.drawing.scenes import (
    Scene,
    construction_scene,
    interval_scene,
    legend_of,
    map_at,
    replay_scene,
    with_map,
)
from gemviz.drawing.why import Moment, ghost_scene, leave_one_out_scene
from gemviz.model import run_value_tcm
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.schema import named
from gemviz.model.validation.folds import FoldCounts, ScoreAtK
from gemviz.model.work import completed
from gemviz.state import charts as live
from gemviz.state.workspace import Workspace
from gemviz.ui.export.formats import STILL_FORMATS, picture_of
from gemviz.ui.export.renderer import canvas_page, chart_page
from gemviz.web.marks import PageCanvas, Pools, chart_plot
from gemviz.web.page import PageStep, assembled
from gemviz.web.slides import PageView, Slide
from tests.driving import generate
from tests.web.conftest import chromium, reader  # noqa: F401

COLOURS_ON_PAGE = """const canvas = document.querySelector("#maps figure > canvas");
const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
copy.fillStyle = "white";
copy.fillRect(0, 0, canvas.width, canvas.height);
copy.drawImage(canvas, 0, 0);
const {data} = copy.getImageData(0, 0, canvas.width, canvas.height);
return [...new Set(new Uint32Array(data.buffer))];"""


@pytest.fixture
def pictures():
    """Return charts and scenes by name. A chart has that of its function, if it has one."""
    with closing(Workspace()) as workspace:
        generate(workspace, "square", 60, k=6, noise=0.05)
        workspace.try_out.draw(seed=1)
        workspace.try_out.show_truth(True)
        workspace.comparison.show(True)
        workspace.jobs.finish()
        result, tcm = workspace.fitting.result, workspace.tcm.result
        found = {
            "promise_chart": live.PromiseChart(workspace).draw(),
            "tradeoff_chart": live.TradeoffChart(workspace).draw(),
            "comparison_chart": live.ComparisonChart(workspace).draw(),
            "strangeness_chart": strangeness.strangeness_chart(
                workspace.replay.asking.answer(), 0.05
            ),
            "a fit": workspace.display.scene,
            "contours": workspace.display.scene.beside,
            "a construction": construction_scene(result, 1),
            "a replay": with_map(replay_scene(tcm, 20, True), map_at(tcm, 20), 0.2),
        }
        workspace.comparison.show(False)
        workspace.trial_viewer.run(TrialOptions(trials=20))
        workspace.trial_viewer.forward()
        workspace.jobs.finish()
        workspace.trial_viewer.tick(60)
        runs, recipe = workspace.monte_carlo.runs, workspace.document.recipe
        found["a trial"] = workspace.display.scene
        found["bricks"] = live.chart_for_figure(workspace, LAW)
    style = trials.LawStyle(real=True)
    found["compared"] = trials.ComparedHistograms(runs, recipe, style, False).chart(0)
    found["growing_histogram_chart"] = trials.growing_histogram_chart(runs, recipe, style, 5)
    found["class_errors_chart"] = trials.class_errors_chart(runs[0], recipe)
    found["empty_law_chart"] = trials.empty_law_chart()
    found["a note"] = note_chart("There is no guarantee.")
    for kind in online.RUN_CHARTS:
        found[kind.draw.__name__] = kind.draw(RunSoFar(tcm, 0.02))
    values = np.random.default_rng(0).normal(size=50)
    run = run_value_tcm(values, "gaussian")
    found["band_chart"] = numbers.band_chart(run, 0.2, "height", step=45)
    found["candidates_chart"] = numbers.candidates_chart(run, 0.2, 45, revealed=True)
    found["svm_chart"] = limits.svm_chart(svm_on(tcm, 60), 0.05)
    squares = Dataset(
        np.random.default_rng(0).random((40, 16)), np.arange(40) % 2, named(*"abcdefghijklmnop")
    )
    of_squares = replayed(Prepared(squares), TcmSettings())
    delta = of_squares.run.p_values[30].mean()
    found["pictures_chart"] = picture_charts.pictures_chart(of_squares, 30, True, delta)
    scores = [ScoreAtK(k, 45, (FoldCounts(k, 30 - k, 20),), tied=False) for k in (2, 9)]
    for draw in (tradeoff.cross_validated_errors_chart, tradeoff.cross_validated_answers_chart):
        found[draw.__name__] = draw(scores)
    found["an interval"] = interval_scene(0, values[:10], 0.2)
    X = result.points.X
    rest = layers.Unanswered(X[:5]), layers.WrongPoints(X[5:9]), layers.Ball(result.fit.regions[0])
    found["outcomes"] = Scene(result.points, rest)
    refitter = Refitter(result)
    found["a ghost"] = ghost_scene(result, completed(ghost_at(refitter, X.mean(axis=0), 1)))
    left_out = LeaveOneOut(refitter)
    completed(left_out.work())
    found["left out"] = leave_one_out_scene(left_out, Moment("asked", 2, 1.0))
    return found


def named_colours(picture):
    """Return the colour of each entry of the legend as it looks on paper, as red, green, blue."""
    is_scene = isinstance(picture, Scene)
    colours = {}
    for entry in legend_of([picture]) if is_scene else picture.legend:
        look = entry.look
        name = (look.fill or look.edge.colour) if isinstance(look, Symbol) else look.colour
        ink = np.array(list(bytes.fromhex(LIGHT.colour(name.replace("hatched", "unknown"))[1:])))
        colours[entry.text] = 255 + getattr(look, "opacity", 1) * (ink - 255)
    # Its swatch stands for lines in each class's colour.
    colours.pop("its neighbours", None)
    return colours


def assert_all_are_painted(name, picture, painted):
    for text, colour in named_colours(picture).items():
        # Thin lines are smoothed, and some areas lie over others.
        assert np.abs(painted - colour).max(axis=1).min() < 40, (name, text)


def test_no_chart_mark_or_layer_is_left_out_here(pictures):
    functions = {
        name
        for module in (law, limits, numbers, online, picture_charts, strangeness, tradeoff, trials)
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if name.endswith("_chart") and function.__module__ == module.__name__
    }
    assert functions <= pictures.keys()
    scenes = [each for each in pictures.values() if isinstance(each, Scene)]
    marks = [mark for each in pictures.values() if each not in scenes for mark in each.marks]
    for scene in scenes:
        marks += scene.marks(Extent.of(scene.points).frame(400, 300))
    assert {type(mark) for mark in marks} == set(get_args(Mark))
    kinds = {kind for _, kind in inspect.getmembers(layers, inspect.isclass)}
    wanted = {kind for kind in kinds if issubclass(kind, layers.Layer)}
    shown = {type(layer) for scene in scenes for layer in scene.layers}
    assert wanted - shown == {layers.Layer, layers.FieldLayer}


@pytest.mark.usefixtures("qapp")
def test_qt_paints_them_as_pixels_and_as_shapes(pictures):
    for name, picture in pictures.items():
        # Without the legend, a colour can only come from a mark.
        options = FigureOptions(CANVAS, "png", 900, 600, legend=False)
        if isinstance(picture, Scene):
            extent = Extent.of(picture.framed or picture.points)
            page = canvas_page([picture], [FigureText()], extent, options)
        else:
            page = chart_page([picture], [FigureText()], options)
        with closing(page):
            image = completed(picture_of(page))
            svg, pdf = (completed(STILL_FORMATS[form](page)) for form in ("svg", "pdf"))
        pixels = np.unique(np.frombuffer(image.constBits(), np.uint32))
        assert_all_are_painted(name, picture, (pixels[:, None] >> [16, 8, 0]) & 255)
        assert pdf.startswith(b"%PDF")
        assert re.search(rb"<(polyline|path|text)", svg)


@pytest.mark.thorough
def test_the_page_paints_them(pictures, reader):  # noqa: F811
    pools, slides = Pools(), []
    for name, picture in pictures.items():
        if isinstance(picture, Scene):
            extent = Extent.of(picture.framed or picture.points)
            plot = PageCanvas(pools, extent, picture.points).scene_plot(picture)
        else:
            plot = chart_plot(pools, picture, "canvas")
        slides.append(Slide(name, [], [], [plot]))
    step = PageStep("", [PageView("all", "All", "Picture", slides, 0, "")])
    # At this scale, even a thin line covers whole pixels.
    reader.open(assembled("Every picture", pools, [step]), scale=2)
    for name, picture in pictures.items():
        assert reader["#label"].text == name
        legend = legend_of([picture]) if isinstance(picture, Scene) else picture.legend
        assert all(entry.text in reader[".key"].text for entry in legend)
        pixels = np.array(reader.browser.execute_script(COLOURS_ON_PAGE))
        assert_all_are_painted(name, picture, (pixels[:, None] >> [0, 8, 16]) & 255)
        reader.browser.execute_script("slider.stepUp(); slider.oninput();")
