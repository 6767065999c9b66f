"""A replay of pictures: the new one with its neighbours and p-values, and a gallery of cases."""

import numpy as np

from gemviz.analysis.replay import TcmResult
from gemviz.drawing.charts.limits import OUTCOME_COLOURS
from gemviz.drawing.charts.strangeness import DELTA_LINE
from gemviz.drawing.marks import NO_AXIS, Area, Chart, Curve, Entry, Fill, Image, Label, Mark, Pen
from gemviz.drawing.palette import class_colour
from gemviz.drawing.scenes import class_styles
from gemviz.model.arrays import Floats, Ints
from gemviz.model.tcm.examples import nearest_of_each_label

# The chart runs from 0 to 100 both ways. The step is left of the gallery.
STEP_WIDTH = 60
GALLERY_LEFT = 64
GALLERY_COLUMNS = 6
GALLERY_ROWS = 2
BARS_BOTTOM = 7
BARS_HEIGHT = 33
FRAME = Pen("hatch")
KEPT = Fill("accent", 0.8)
RULED_OUT = Fill("muted", 0.6)


def pictures_chart(result: TcmResult, step: int, revealed: bool, delta: float) -> Chart:
    """Show one step of a table of square pictures, and the cases up to it."""
    marks = [
        *_new_picture(result, step, revealed),
        *_p_value_bars(result, step, revealed, delta),
        *_gallery(result, step + 1 if revealed else step, delta),
    ]
    legend = [
        Entry("p-value above δ: predicted", KEPT, "These labels make up the predicted set."),
        Entry("ruled out", RULED_OUT, "With this label the picture would look too strange."),
        Entry("δ", DELTA_LINE, "The error rate that you accept."),
    ]
    return Chart(NO_AXIS, NO_AXIS, marks, legend)


def step_at(chart: Chart, x: float, y: float) -> int | None:
    """Return the step of the picture at a place of such a chart, if there is one."""
    for mark in chart.marks:
        if isinstance(mark, Image):
            (left, bottom), (right, top) = mark.corners
            if left <= x <= right and bottom <= y <= top:
                return mark.step
    return None


def _new_picture(result: TcmResult, step: int, revealed: bool) -> list[Mark]:
    """Put it between the nearest with its label, and with another. A hidden label is guessed."""
    y = result.points.y
    titles = result.points.class_titles
    label = int(y[step] if revealed else result.run.p_values[step].argmax())
    colour = _colour_of(result, step) if revealed else "ink"
    marks: list[Mark] = [
        Label(30, 97, "New", 22, bold=True),
        Image(result.pictures[step], _box(19, 63, 22, 31), colour, Pen("accent", 3)),
        Label(30, 59.5, titles[label] if revealed else "label hidden", 22),
    ]
    nearest = nearest_of_each_label(result.X[:step], y[:step], result.X[step])
    distances = np.linalg.norm(result.X[nearest] - result.X[step], axis=1)
    is_same = y[nearest] == label
    own_heading = "Same label" if revealed else "Best label"
    sides = (9, is_same, own_heading), (51, ~is_same, "Other label")
    for middle, group, heading in sides:
        marks.append(Label(middle, 92, heading, 19, bold=True))
        if not group.any():
            marks.append(Label(middle, 78, "none yet", 19, "muted"))
            continue
        row = int(nearest[group][distances[group].argmin()])
        box = _box(middle - 7.5, 68, 15, 21)
        marks += [
            Image(result.pictures[row], box, _colour_of(result, row), FRAME, row),
            Label(middle, 64.5, titles[y[row]], 19),
            Label(middle, 59.5, f"distance {distances[group].min():.3g}", 19, "muted"),
        ]
    return marks


def _p_value_bars(result: TcmResult, step: int, revealed: bool, delta: float) -> list[Mark]:
    p_values = result.run.p_values[step]
    names = result.points.class_names
    kept = [name for name, p in zip(names, p_values, strict=True) if p > delta]
    heading = f"Predicted set: {{{', '.join(kept)}}}" if kept else "The predicted set is empty"
    is_error = revealed and p_values[result.points.y[step]] <= delta
    marks: list[Mark] = [
        Label(STEP_WIDTH / 2, 49, heading, STEP_WIDTH, "error" if is_error else "ink", bold=True)
    ]
    width = STEP_WIDTH / len(names)
    level = BARS_BOTTOM + BARS_HEIGHT * delta
    for label, (name, p) in enumerate(zip(names, p_values.tolist(), strict=True)):
        middle = (label + 0.5) * width
        ends = [middle - 0.38 * width, middle + 0.38 * width]
        top = BARS_BOTTOM + BARS_HEIGHT * p
        colour = class_colour(class_styles(result)[label])
        digits = f"{p:.3f}".removeprefix("0") if p >= 0.0005 else "≈ 0"
        marks += [
            Area(ends, BARS_BOTTOM, BARS_BOTTOM + BARS_HEIGHT, Fill("muted", 0.07)),
            Area(ends, BARS_BOTTOM, top, KEPT if p > delta else RULED_OUT),
            Label(middle, max(top, level) + 2.5, digits, width, "ink" if p > delta else "muted"),
            Label(middle, BARS_BOTTOM - 3.5, name, width, colour, bold=True),
        ]
    return [*marks, Curve([0, STEP_WIDTH], level, DELTA_LINE)]


def _gallery(result: TcmResult, seen: int, delta: float) -> list[Mark]:
    regions = result.run.p_values[:seen] > delta
    sizes = regions.sum(axis=1)
    missed = ~regions[np.arange(seen), result.points.y[:seen]]
    shelves = (
        ("Wrong labels", "errors", missed & (sizes > 0)),
        ("Empty, so errors too", "empty", sizes == 0),
        ("Uncertain", "uncertain", sizes > 1),
    )
    marks: list[Mark] = [Curve(GALLERY_LEFT - 2, [0, 100], FRAME)]
    room = 100 - GALLERY_LEFT
    for index, (title, outcome, cases) in enumerate(shelves):
        top = 97 - 33 * index
        steps = np.flatnonzero(cases)
        heading = f"{title}: {len(steps):,}"
        colour = OUTCOME_COLOURS[outcome]
        marks.append(Label(GALLERY_LEFT + room / 2, top, heading, room, colour, bold=True))
        marks += _shelf(result, steps[::-1][: GALLERY_COLUMNS * GALLERY_ROWS], top - 3)
    return marks


def _shelf(result: TcmResult, steps: Ints, top: float) -> list[Mark]:
    """Lay out the pictures of these steps in rows, each over its true label."""
    width = (100 - GALLERY_LEFT) / GALLERY_COLUMNS
    marks: list[Mark] = []
    for index, step in enumerate(steps.tolist()):
        row, column = divmod(index, GALLERY_COLUMNS)
        left = GALLERY_LEFT + column * width
        bottom = top - 8.5 - 13.5 * row
        box = _box(left + 0.3, bottom, width - 0.6, 8.5)
        name = result.points.class_names[result.points.y[step]]
        marks.append(Image(result.pictures[step], box, _colour_of(result, step), FRAME, step))
        marks.append(Label(left + width / 2, bottom - 2.2, name, width, "muted"))
    return marks


def _colour_of(result: TcmResult, step: int) -> str:
    return class_colour(class_styles(result)[result.points.y[step]])


def _box(left: float, bottom: float, width: float, height: float) -> Floats:
    return np.array(((left, bottom), (left + width, bottom + height)))
