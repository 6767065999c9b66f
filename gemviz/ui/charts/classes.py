"""Each class's measured error against its own bound, in every trial of a run."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from gemviz.model.arrays import Floats
from gemviz.model.methods.gem.outline import Frame
from gemviz.model.outlines import round_up
from gemviz.state.figures import CLASSES
from gemviz.state.monte_carlo import Run
from gemviz.state.workspace import Workspace
from gemviz.ui.canvas.symbols import Symbol, class_symbol
from gemviz.ui.plots.chart import Area, Chart, Curve, Figure
from gemviz.ui.plots.legend import Entry, fill_swatch
from gemviz.ui.theme import translucent

ABOUT_BY_CLASS = "Plot each class's measured error against the bound that its trial gave it"
# More would cover one another. The count of broken bounds takes in all trials.
MOST_MARKS = 4000


@dataclass(frozen=True, eq=False)
class Marks:
    places: Floats
    symbol: Symbol

    def draw(self, painter: QPainter, frame: Frame) -> None:
        self.symbol.stamp(painter, frame.to_pixels(self.places))


def run_with_classes(workspace: Workspace) -> Run | None:
    runs = workspace.monte_carlo.runs
    usable = runs and runs[-1].trials and not (runs[-1].is_interval or runs[-1].out_of_reach)
    return runs[-1] if usable else None


class ClassErrorsChart(Chart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(CLASSES.title, ABOUT_BY_CLASS, "%", "%")
        self._workspace = workspace
        self.name_axes("the class's bound in that trial", "the class's measured error")
        workspace.monte_carlo.changed.connect(self.redraw)
        workspace.document.recipe_changed.connect(self.redraw)
        self.restyle()

    def draw(self) -> None:
        theme, marks, key = self.theme, list[Marks](), list[Entry]()
        if run := run_with_classes(self._workspace):
            bounds = run.result(self._workspace.document.recipe).class_bounds
            pairs = 100 * np.stack((bounds, run.trials.class_errors), axis=-1)
            for label, title in enumerate(run.plan.classes.class_titles):
                places = pairs[~np.isnan(pairs[:, label]).any(axis=1), label]
                early = np.arange(len(places)) < MOST_MARKS / bounds.shape[1]
                # No broken bound is left out.
                shown = places[early | (places[:, 1] > places[:, 0])][:MOST_MARKS]
                marks.append(Marks(shown, class_symbol(label, theme, 6)))
                key.append(Entry(title, class_symbol(label, theme).swatch, f"Trials, for {title}."))
        largest = max((each.places.max(initial=0.1) for each in marks), default=100)
        top = 1.03 * min(round_up(largest), 100)
        over = Area([0, top], [0, top], top, translucent(theme.error, 0.12))
        diagonal = Curve([0, top], [0, top], theme.pen(theme.error, 1.4, Qt.PenStyle.DashLine))
        key.append(Entry("over the bound", fill_swatch(over.colour), "Here a bound was broken."))
        figures: list[Figure] = [over, diagonal, *marks]
        self.show_chart(figures, key, (0, top), (-0.02 * top, top))
