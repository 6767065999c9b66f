"""The histogram of finished Monte-Carlo runs, as it stood after any number of trials."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

from gemviz.model.arrays import Floats
from gemviz.model.methods.recipe import Recipe
from gemviz.model.outlines import BINS, Bins, error_range, in_percent
from gemviz.state.animations import ONE_BY_ONE
from gemviz.state.figures import ERROR_AXIS, INTERVAL_AXIS
from gemviz.state.law_view import LawStyle
from gemviz.state.monte_carlo import Run
from gemviz.ui.charts.law import LawFigures
from gemviz.ui.plots.chart import Area, Chart, Curve, Dots, Figure
from gemviz.ui.plots.legend import Entry, fill_swatch, line_swatch
from gemviz.ui.theme import Theme, translucent


class Pile(NamedTuple):
    errors: Floats
    bins: Bins
    pen: QPen
    tint: QColor

    def outline(self, trials: int) -> tuple[Floats, Floats]:
        """Each trial adds the same area, so that the bars only grow, and end as a density."""
        so_far = self.errors[:trials]
        places, heights = self.bins.outline(so_far)
        return places, heights * len(so_far) / len(self.errors)


class GrowingHistogram(Chart):
    """Its axes are those of the whole runs. It keeps their trials, and follows no changes."""

    def __init__(self, runs: Sequence[Run], recipe: Recipe, style: LawStyle, theme: Theme) -> None:
        super().__init__("The growing histogram", "", x_suffix="%")
        self.use_theme(theme)
        self._mirrored, law = runs[-1].is_interval, runs[-1].experiment.law
        laws = [*dict.fromkeys([law, *(run.experiment.law for run in runs)])]
        bound = law.bound(**recipe.level)
        series = [(run, *each) for run in runs for each in run.errors(style).items()]
        span = error_range(laws, [errors for _, _, errors in series], bound)

        self._piles, key, colours = [], [], cycle(theme.series)
        crowded = len(series) > 2
        for run, kind, errors in series:
            colour = next(colours)
            pen, tint = theme.pen(colour, 1.4), translucent(colour, 0.15 if crowded else 0.35)
            bins = Bins.across(*span, BINS, run.experiment.step)
            self._piles.append(Pile(errors, bins, pen, tint))
            name = run.legend(kind, alone=len(runs) == 1)
            key.append(Entry(name, line_swatch(pen) if crowded else fill_swatch(tint), ""))
        over = LawFigures(theme, span, cumulative=False, mirrored=self._mirrored)
        for other in laws[1:]:
            over.add_law(other, theme.pen(next(colours), 1.5, Qt.PenStyle.DashLine))
        over.add_law(law, theme.pen(theme.ink, 1.8))
        if not self._mirrored:
            over.add_mean_and_bound(law, bound, with_mean=len(runs) == 1)

        # As in the window, a bar of real GEM's errors near zero is cut to keep the law legible.
        tallest = max(pile.outline(len(pile.errors))[1].max() for pile in self._piles)
        top = min(max(over.y_range[1], 1.06 * tallest), 2 * over.y_range[1])
        self.markers.show_figures(over.figures)
        self.show_chart([], [*key, *over.key], over.x_range, (0, top))
        self.y_axis.show_ticks(False)
        self.name_axes(INTERVAL_AXIS if self._mirrored else ERROR_AXIS, "trials")

    def draw(self) -> None:
        """Keep what `show_first` gave."""

    def show_first(self, trials: int) -> None:
        figures: list[Figure] = []
        for pile in self._piles:
            places, heights = pile.outline(trials)
            x = in_percent(places, self._mirrored)
            figures += [Area(x, 0, heights, pile.tint), Curve(x, heights, pile.pen)]
            if trials <= ONE_BY_ONE and trials < len(pile.errors):
                # One trial's share of a bar is too thin to see.
                above = 0.06 * self.box.viewRange()[1][1]
                newest = in_percent(pile.errors[trials - 1 : trials], self._mirrored)
                figures.append(Dots(newest, above, self.theme.pen(pile.pen.color(), 3)))
        self.curves.show_figures(figures)
