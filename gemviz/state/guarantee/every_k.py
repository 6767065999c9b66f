"""Every k in turn: the trade-off between error and unknown, and the sweep."""

import time
from collections.abc import Sequence
from dataclasses import replace

from gemviz.drawing.charts.tradeoff import TradeoffRow
from gemviz.drawing.scales import next_k
from gemviz.drawing.storyboard import seconds_at
from gemviz.errors import UserError
from gemviz.model.data.prepared import Prepared
from gemviz.model.guarantee.law import ErrorLaw
from gemviz.model.methods.base import Method
from gemviz.model.methods.recipe import Recipe
from gemviz.model.work import Work, reporting
from gemviz.state.document.document import Document
from gemviz.state.document.fitting import LiveFit
from gemviz.state.jobs import Jobs
from gemviz.state.signal import Signal

SECONDS_BETWEEN_UPDATES = 0.4


class Tradeoff:
    """Fits every k in the background, for the chart of error against no answer.

    `rows` runs from k = 1 to where the regions stop changing.
    """

    def __init__(self, document: Document, live: LiveFit, jobs: Jobs) -> None:
        self._document = document
        self._live = live
        self._jobs = jobs
        self._swept: tuple[Prepared, Method] | None = None
        self._is_held = False
        self.finished = False
        self._method = document.recipe.method
        self.rows: tuple[TradeoffRow, ...] = ()
        self.changed: Signal[[]] = Signal()
        document.points_changed.connect(self._on_points_changed)
        live.changed.connect(self._follow)

    def rows_up_to(self, last_k: int) -> list[TradeoffRow]:
        """Return `rows`, continued past the k at which the regions stop changing."""
        rows = list(self.rows)
        while self.finished:
            last = rows[-1]
            limit = min(last_k, last.law.n - 1)
            if last.k >= limit:
                break
            k = next_k(last.k, limit)
            law = ErrorLaw(last.law.n, self._method.law_k(k, last.support_size))
            rows.append(last._replace(k=k, law=law))
        return rows

    def bounds(self, rows: Sequence[TradeoffRow]) -> list[float]:
        """Return the error bound of each row, under the document's recipe."""
        level = self._document.recipe.level
        return [row.law.bound(**level) for row in rows]

    def hold(self, wanted: bool) -> None:
        """Drop an unfinished sweep and start no other, or else go on again."""
        self._is_held = wanted
        if wanted and self._jobs.of(self):
            self._jobs.stop(self)
            self._swept = None
        self._follow()

    def _on_points_changed(self, replaced: bool) -> None:
        points = self._document.points
        if self._swept and self._swept[0] is not self._document.data:
            self._jobs.stop(self)
            self._swept = None
        # After an edit the old curves stay up until the new ones are ready, to avoid flicker.
        if replaced or len(points) < 2:
            self._publish([])

    def _follow(self) -> None:
        recipe = self._live.recipe
        wanted = (self._document.data, recipe.method) if recipe else None
        if wanted != self._swept:
            self._jobs.stop(self)
            self._swept = None
            if recipe and self._live.settled and not self._is_held:
                if recipe.method != self._method:
                    self._method = recipe.method
                    self._publish([])
                self._swept = wanted
                self._jobs.start(self, "Trying every k", self._sweep(recipe.with_k(recipe.k)))

    def _sweep(self, recipe: Recipe) -> Work[None]:
        fitting = self._live.another_fitting()
        if fitting is None:
            return
        rows: list[TradeoffRow] = []
        k = 1
        progress = 0.0
        published = time.perf_counter()
        while True:
            try:
                result = yield from reporting(fitting.result(replace(recipe, k=k)), progress)
            except UserError:
                # The slider tells of the failure when it gets there.
                self._publish(rows)
                return
            shares = result.unknown_area, result.unknown_points
            rows.append(TradeoffRow(k, result.guarantee.law, *shares, len(result.fit.support)))
            if result.is_last:
                break
            # The sweep ends when every point has an answer, so that share is its progress.
            progress = 1 - result.unknown_points
            yield progress
            if time.perf_counter() - published > SECONDS_BETWEEN_UPDATES:
                self._publish(rows)
                published = time.perf_counter()
            k = next_k(k, result.fit.n - 1)
        self._publish(rows, finished=True)

    def _publish(self, rows: list[TradeoffRow], finished: bool = False) -> None:
        self.rows = tuple(rows)
        self.finished = finished
        self.changed.emit()


class KSweep:
    """Plays the k slider upwards, until the regions stop changing or the user takes over."""

    def __init__(self, document: Document, live: LiveFit) -> None:
        self._document = document
        self._live = live
        self._waited = 0.0
        self._k = 0
        self._paused_at: int | None = None
        self.moving = False
        self.changed: Signal[[]] = Signal()
        document.recipe_changed.connect(self._yield_to_user)
        document.points_changed.connect(lambda _replaced: self._stop())

    def toggle_play(self) -> None:
        if self.moving:
            self._stop(paused_at=self._k)
        elif len(self._document.points) >= 2:
            self.moving = True
            self._go_to(self._paused_at or 1)
            self.changed.emit()

    def forward(self) -> None:
        self._step_to(next_k(self._document.k, self._document.largest_k))

    def back(self) -> None:
        k = 1
        largest = self._document.largest_k
        after = next_k(k, largest)
        while k < after < self._document.k:
            k = after
            after = next_k(k, largest)
        self._step_to(k)

    def _step_to(self, k: int) -> None:
        if len(self._document.points) >= 2:
            k = min(k, self._document.largest_k)
            self._go_to(k)
            self._stop(paused_at=k)

    def tick(self, seconds: float) -> None:
        """Let time pass. The sweep never runs ahead of the fits."""
        self._waited += seconds
        if not self.moving or self._live.pending or self._waited < seconds_at(self._k):
            return
        result = self._live.result
        if result is None or result.is_last:
            self._stop()
        else:
            self._go_to(next_k(self._k, self._document.largest_k))

    def _go_to(self, k: int) -> None:
        self._k = k
        self._waited = 0.0
        self._document.set_k(k)

    def _yield_to_user(self) -> None:
        if self._document.k != self._k:
            self._stop()

    def _stop(self, paused_at: int | None = None) -> None:
        was_moving = self.moving
        self.moving = False
        self._paused_at = paused_at
        if was_moving:
            self.changed.emit()
