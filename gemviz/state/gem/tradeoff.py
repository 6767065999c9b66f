"""The error bound and the unknown share against k, filled in the background."""

import time
from typing import NamedTuple

from gemviz.model.law import ErrorLaw
from gemviz.state.background.jobs import Jobs, Work, reporting
from gemviz.state.document import Document
from gemviz.state.gem.analysis import Analysis
from gemviz.state.gem.k_scale import is_last, next_k
from gemviz.state.points import Points
from gemviz.state.signal import Signal

SECONDS_BETWEEN_UPDATES = 0.4


class TradeoffRow(NamedTuple):
    k: int
    law: ErrorLaw
    unknown_area: float
    unknown_points: float


class Tradeoff:
    """`rows` runs from k = 1 to where the regions stop changing."""

    def __init__(self, document: Document, analysis: Analysis, jobs: Jobs) -> None:
        self._document = document
        self._analysis = analysis
        self._jobs = jobs
        self._swept: Points | None = None
        self._ladder = document.settings.ladder
        self._finished = False
        self.rows: tuple[TradeoffRow, ...] = ()
        self.changed: Signal[[]] = Signal()
        document.points_changed.connect(self._on_points_changed)
        analysis.changed.connect(self._follow)

    def rows_up_to(self, last_k: int) -> list[TradeoffRow]:
        """Return `rows`, continued past the k at which the regions stop changing."""
        rows = list(self.rows)
        while self._finished and (last := rows[-1]).k < min(last_k, last.law.n - 1):
            k = next_k(last.k, min(last_k, last.law.n - 1))
            rows.append(last._replace(k=k, law=ErrorLaw(last.law.n, max(k, last.law.k))))
        return rows

    def bounds(self, rows: list[TradeoffRow]) -> list[float]:
        """Return the error bound of each row, under the document's settings."""
        wanted = self._document.settings
        return [row.law.bound(wanted.confidence, any_k=wanted.any_k) for row in rows]

    def _on_points_changed(self, replaced: bool) -> None:
        points = self._document.points
        if points is not self._swept:
            self._jobs.stop(self)
            self._swept = None
        # After an edit the old curves stay up until the new ones are ready, to avoid flicker.
        if replaced or len(points) < 2:
            self._publish([])

    def _follow(self) -> None:
        result, ladder = self._analysis.result, self._document.settings.ladder
        if ladder != self._ladder:
            self._jobs.stop(self)
            self._swept, self._ladder = None, ladder
        if result and not self._analysis.pending and result.points is not self._swept:
            self._swept = result.points
            self._jobs.start(self, "Trying every k", self._sweep())

    def _sweep(self) -> Work[None]:
        fitter = self._analysis.second_fitter()
        if fitter is None:
            return
        rows: list[TradeoffRow] = []
        settings = self._document.settings
        k, progress, published = 1, 0.0, time.perf_counter()
        while True:
            work = fitter.fit(k, settings.confidence, settings.any_k)
            result = yield from reporting(work, progress)
            law = result.guarantee.law
            rows.append(TradeoffRow(k, law, result.unknown_area, result.unknown_points))
            if is_last(result.fit):
                break
            # The sweep ends when every point has an answer, so that share is its progress.
            yield (progress := 1 - result.unknown_points)
            if time.perf_counter() - published > SECONDS_BETWEEN_UPDATES:
                self._publish(rows)
                published = time.perf_counter()
            k = next_k(k, len(fitter.points) - 1)
        self._publish(rows, finished=True)

    def _publish(self, rows: list[TradeoffRow], finished: bool = False) -> None:
        self.rows, self._finished = tuple(rows), finished
        self.changed.emit()
