"""Plays k from 1 to where the regions stop changing."""

from gemviz.state.document import Document
from gemviz.state.gem.analysis import Analysis
from gemviz.state.gem.k_scale import is_last, next_k
from gemviz.state.signal import Signal


def seconds_at(k: int) -> float:
    """Linger on the first few values, where each step changes most."""
    return max(0.55 * 0.95**k, 0.1)


class KSweep:
    def __init__(self, document: Document, analysis: Analysis) -> None:
        self._document = document
        self._analysis = analysis
        self._waited = 0.0
        self._k = 0
        self._paused_at: int | None = None
        self.moving = False
        self.changed: Signal[[]] = Signal()
        document.settings_changed.connect(self._yield_to_user)
        document.points_changed.connect(lambda _replaced: self._stop())

    def toggle_play(self) -> None:
        if self.moving:
            self._stop(paused_at=self._k)
        elif len(self._document.points) >= 2:
            self.moving = True
            self._go_to(self._paused_at or 1)
            self.changed.emit()

    def tick(self, seconds: float) -> None:
        """Let time pass. The sweep never runs ahead of the fits."""
        self._waited += seconds
        if not self.moving or self._analysis.pending or self._waited < seconds_at(self._k):
            return
        result = self._analysis.result
        if result is None or is_last(result.fit):
            self._stop()
        else:
            self._go_to(next_k(self._k, self._document.largest_k))

    def _go_to(self, k: int) -> None:
        self._k, self._waited = k, 0.0
        self._document.set_k(k)

    def _yield_to_user(self) -> None:
        if self._document.k != self._k:
            self._stop()

    def _stop(self, paused_at: int | None = None) -> None:
        was_moving, self.moving, self._paused_at = self.moving, False, paused_at
        if was_moving:
            self.changed.emit()
