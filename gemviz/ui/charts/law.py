"""The Beta(k, N − k) law with its mean and tail, over any Monte-Carlo histograms.

Errors are shares in the code, and percent on the axis.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import cycle

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QMouseEvent, QPen

from gemviz.model.arrays import Floats
from gemviz.model.guarantee.law import ErrorLaw, SplitLaw, law_name
from gemviz.model.outlines import BINS, Bins, error_range, in_percent, law_places, staircase
from gemviz.model.wording import percent_rounded_up, three_digit_percent
from gemviz.state.figures import ERROR_AXIS, INTERVAL_AXIS
from gemviz.state.monte_carlo import Run
from gemviz.state.workspace import Workspace
from gemviz.ui.charts.bricks import Brick
from gemviz.ui.plots.chart import Area, Chart, Curve, Figure, Upright
from gemviz.ui.plots.legend import Entry, fill_swatch, line_swatch
from gemviz.ui.theme import Theme, translucent

ABOUT_LAW = (
    "Another sample of the same size would give another classifier, with another probability of "
    "a wrong label. This curve shows how that probability varies, whatever makes the data."
)
ABOUT_MEAN = "The error to expect: k divided by the number of points, N."
ABOUT_TAIL = "The unlucky samples, whose classifier errs more often than the bound says."
# While there are few trials, this many bricks reach the top of the law.
BRICKS_TO_TOP = 12

Law = ErrorLaw | SplitLaw


class LawFigures:
    """Collects figures and their key over one range of errors.

    With `mirrored`, the axis shows one minus the error, as the interval example wants.
    """

    def __init__(
        self, theme: Theme, span: tuple[float, float], cumulative: bool, mirrored: bool
    ) -> None:
        self._theme, self._span = theme, span
        self._cumulative, self._mirrored = cumulative, mirrored
        self._law_top = self._bar_top = 0.0
        self.room_for_bars = False
        self.figures: list[Figure] = []
        self.key: list[Entry] = []

    @property
    def x_range(self) -> tuple[float, float]:
        low, high = sorted(self._x(np.array(self._span)).tolist())
        return low, high

    @property
    def y_range(self) -> tuple[float, float]:
        """Real GEM's errors can pile up near zero. That bar is cut to keep the law legible."""
        # Room for the bars' usual scatter keeps the axis still while they grow.
        room = self._law_top * (1.2 if self.room_for_bars and not self._cumulative else 1.0)
        top = min(max(room, self._bar_top), 2 * self._law_top)
        return 0.0, 1.06 * top

    def bins(self, run: Run) -> Bins:
        return Bins.across(*self._span, BINS, run.experiment.step)

    def add_law(self, law: Law, pen: QPen, pinned: bool = False, name: str = "") -> None:
        errors = law_places(law, *self._span)
        heights = self._share(law.cdf(errors)) if self._cumulative else law.density(errors)
        self._law_top = max(self._law_top, float(heights.max()), float(self._cumulative))
        self.figures.append(Curve(self._x(errors), heights, pen))
        name = name or law_name(law, self._mirrored) + (", pinned" if pinned else "")
        self.key.append(Entry(name, line_swatch(pen), ABOUT_LAW))

    def add_mean_and_bound(self, law: Law, bound: float, with_mean: bool) -> None:
        theme = self._theme
        tint = translucent(theme.error, 0.45)
        if with_mean:
            mean = Upright(100 * law.mean, theme.pen(theme.muted, 1.4, Qt.PenStyle.DashLine))
            self.figures.append(mean)
            self.key.append(Entry(f"mean {100 * law.mean:.3g}%", line_swatch(mean.pen), ABOUT_MEAN))
        if not self._cumulative:
            beyond = np.linspace(bound, self._span[1], 40)
            self.figures.append(Area(100 * beyond, 0, law.density(beyond), tint))
        self.figures.append(Upright(100 * bound, theme.pen(theme.error, 1.8)))
        self.key.append(Entry(f"over {percent_rounded_up(bound)}", fill_swatch(tint), ABOUT_TAIL))

    def add_trials(
        self, run: Run, errors: Floats, pen: QPen, name: str, filled: bool, growing: bool = False
    ) -> None:
        """A `growing` histogram is built of bricks, until it has the law's area."""
        if self._cumulative:
            places, shares = staircase(errors, *self._span)
            heights = self._share(shares)
        else:
            places, heights = self.bins(run).outline(errors)
            if growing:
                width = float(np.diff(self.bins(run).edges)[0])
                heights = heights * min(len(errors) * width * self._brick_height(run), 1.0)
        self._bar_top, self.room_for_bars = max(self._bar_top, float(heights.max())), True
        swatch = line_swatch(pen)
        if filled and not self._cumulative:
            tint = translucent(pen.color().name(), 0.35)
            self.figures.append(Area(self._x(places), 0, heights, tint))
            swatch = fill_swatch(tint)
        self.figures.append(Curve(self._x(places), heights, pen))
        form = "The distribution function" if self._cumulative else "The histogram"
        about = f"{form} of {len(errors):,} trials: {run.title}, N = {run.experiment.n:,}."
        self.key.append(Entry(name, swatch, about))

    def brick(self, run: Run, errors: Floats, colour: QColor) -> Brick:
        """Return the last of these errors as a brick, on top of the others in its bin."""
        bins = self.bins(run)
        places = bins.index_of(errors).clip(0)
        pile = np.count_nonzero(places == places[-1])
        sides = self._x(bins.edges[places[-1] : places[-1] + 2])
        levels = np.array((pile - 1, pile)) * self._brick_height(run)
        return Brick(np.column_stack((sides, levels)), colour, self._theme)

    def trials_at(self, x: float, run: Run, errors: Iterable[Floats]) -> list[int]:
        """Return the trials in the bar at this place of the axis."""
        bins = self.bins(run)
        (wanted,) = bins.index_of(self.error_at(x))
        in_bar = np.any([bins.index_of(values) == wanted for values in errors], axis=0)
        return np.flatnonzero(in_bar).tolist()

    def _brick_height(self, run: Run) -> float:
        peak = run.experiment.law.density(np.linspace(*self._span, 160)).max()
        return float(peak) / BRICKS_TO_TOP

    def marker(self, error: float) -> Upright:
        return Upright(float(self._x(np.array(error))), self._theme.pen(self._theme.classes[1], 2))

    def error_at(self, x: float) -> float:
        return 1 - x / 100 if self._mirrored else x / 100

    def _x(self, errors: Floats) -> Floats:
        return in_percent(errors, self._mirrored)

    def _share(self, shares: Floats) -> Floats:
        return 1 - shares if self._mirrored else shares


class LawChart(Chart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("The law of the error", ABOUT_LAW, x_suffix="%")
        self._workspace = workspace
        self._monte_carlo, self._view = workspace.monte_carlo, workspace.law_view
        self._drawn: LawFigures | None = None
        self._drawn_for: object = None
        for source in (workspace.fitting, self._monte_carlo, self._view):
            source.changed.connect(self._follow)
        workspace.trial_viewer.changed.connect(self._follow)
        workspace.trial_viewer.changed.connect(self._mark_trial)
        self.restyle()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Show a trial from the clicked bar."""
        if event.button() == Qt.MouseButton.LeftButton and self._drawn and self._monte_carlo.shown:
            run = self._monte_carlo.shown[-1]
            x, errors = self.place_of(event.position()).x(), self._errors(run).values()
            self._workspace.trial_viewer.show_one_of(self._drawn.trials_at(x, run, errors))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _follow(self) -> None:
        """A move of k is announced by the fit and by the runs, and is drawn once."""
        runs, settings = self._monte_carlo.shown, self._workspace.document.recipe
        state = (
            self._main_law(runs),
            [run.record for run in runs],
            (self._monte_carlo.current, self._monte_carlo.outdated, self._view.options),
            (settings.level, self._why_no_law()),
            self._landed(runs[-1]) if runs else None,
        )
        if state != self._drawn_for:
            self._drawn_for = state
            self.redraw()

    def draw(self) -> None:
        runs = self._monte_carlo.shown
        cumulative = self._view.options.cumulative and bool(self._monte_carlo.runs)
        interval = bool(runs) and runs[-1].is_interval
        across = INTERVAL_AXIS if interval else ERROR_AXIS
        self.name_axes(across, "share of trials" if cumulative else "density")
        self.y_axis.show_ticks(cumulative)
        hand = Qt.CursorShape.PointingHandCursor if runs else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(hand)
        drawn = self._drawn = self._figures(runs, cumulative, interval)
        if not runs and (reason := self._why_no_law()):
            self.show_note(reason)
        elif drawn:
            self.show_chart(drawn.figures, drawn.key, drawn.x_range, drawn.y_range)
        else:
            self.show_chart([], [], (0, 100), (0, 1))
        self._mark_trial()

    def _figures(self, runs: list[Run], cumulative: bool, interval: bool) -> LawFigures | None:
        law = self._main_law(runs)
        if law is None:
            return None
        theme, settings = self.theme, self._workspace.document.recipe
        bound = law.bound(**settings.level)
        # Every histogram keeps its own law in sight, whatever the slider and the points say.
        laws = *(run.experiment.law for run in runs), *self._view.options.pinned * (not interval)
        others = [other for other in dict.fromkeys(laws) if other != law]
        # The brick that is on its way needs room too.
        errors = [values for run in runs for values in self._errors(run, ahead=1).values()]
        drawn = LawFigures(theme, error_range([law, *others], errors, bound), cumulative, interval)
        drawn.room_for_bars = True

        colours = cycle(theme.series)
        for run in runs:
            self._add_run(drawn, run, next(colours), alone=len(runs) == 1)
        for other in others:
            pinned = other in self._view.options.pinned
            drawn.add_law(other, theme.pen(next(colours), 1.5, Qt.PenStyle.DashLine), pinned)
        drawn.add_law(law, theme.pen(theme.ink, 1.8))
        if not interval:
            drawn.add_mean_and_bound(law, bound, with_mean=len(runs) < 2)
        return drawn

    def _add_run(self, drawn: LawFigures, run: Run, colour: str, alone: bool) -> None:
        outdated = self._monte_carlo.outdated and run is self._monte_carlo.current
        for position, (kind, errors) in enumerate(self._errors(run).items()):
            shade = self.theme.accent if alone and kind == "real GEM" else colour
            style = Qt.PenStyle.DotLine if position and not alone else Qt.PenStyle.SolidLine
            pen = self.theme.pen(self.theme.hatch if outdated else shade, 1.4, style)
            name = run.legend(kind, alone) + " (outdated)" * outdated
            drawn.add_trials(run, errors, pen, name, alone, growing=self._landed(run) is not None)
            slow = self._workspace.trial_viewer.slow_start
            if slow and not (slow.pouring or position) and self._in_bricks(run):
                piles = (errors[: count + 1] for count in range(len(errors)))
                drawn.figures += [drawn.brick(run, pile, pen.color()) for pile in piles]

    def _main_law(self, runs: list[Run]) -> Law | None:
        if self._monte_carlo.current in runs and not self._monte_carlo.outdated:
            return runs[-1].experiment.law
        result = self._workspace.fitting.result
        if result is None:
            return None
        if self._why_no_law():
            return runs[-1].experiment.law if runs else None
        if result.by_class:
            # The trials have one k for all classes.
            return ErrorLaw(result.fit.n, result.recipe.k_for(result.fit.n))
        return result.guarantee.law

    def _why_no_law(self) -> str:
        result = self._workspace.fitting.result
        return result.guarantee.statement if result and result.guarantee.withheld else ""

    def _landed(self, run: Run) -> int | None:
        """Return how many trials a slow start has uncovered, or None if the run has none."""
        slow = self._workspace.trial_viewer.slow_start
        return slow.landed if slow and run is self._monte_carlo.runs[-1] else None

    def _in_bricks(self, run: Run) -> bool:
        return self._landed(run) is not None and not self._view.options.cumulative

    def _errors(self, run: Run, ahead: int = 0) -> dict[str, Floats]:
        landed = self._landed(run)
        count = None if landed is None else landed + ahead
        return {kind: errors[:count] for kind, errors in run.errors(self._view.options).items()}

    def _mark_trial(self) -> None:
        self.markers.show_figures(self._marks(self._drawn) if self._drawn else [])

    def _marks(self, drawn: LawFigures) -> list[Figure]:
        viewer, runs = self._workspace.trial_viewer, self._monte_carlo.shown
        view, slow = viewer.view, viewer.slow_start
        if not (view and runs) or (slow and slow.pouring):
            return []
        error = view.ideal_error if self._view.options.ideal else view.real_error
        if not (slow and self._in_bricks(run := runs[-1])):
            return [drawn.marker(error)]
        earlier = next(iter(run.errors(self._view.options).values()))[: slow.index]
        # It has the colour of the area that it stands for.
        colour = self.theme.classes[0] if run.is_interval else self.theme.error
        brick = drawn.brick(run, np.append(earlier, error), QColor(colour))
        share = three_digit_percent(1 - error) if run.is_interval else f"{error:.2%}"
        return [replace(brick, label=f"trial {slow.index + 1}: {share}", flown=slow.flown)]
