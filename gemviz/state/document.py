"""The open points and the settings that apply to them."""

from dataclasses import replace
from typing import Any

from gemviz.model.arrays import as_count
from gemviz.model.law import largest_k
from gemviz.state.edits import Edit, Replace
from gemviz.state.history import History
from gemviz.state.points import Points
from gemviz.state.settings import GemSettings, TcmSettings
from gemviz.state.signal import Signal


class Document:
    """Holds the user's work. It changes only through these methods, which announce each change."""

    def __init__(self) -> None:
        self.points = Points()
        self.settings = GemSettings()
        self.tcm = TcmSettings()
        self.history = History()
        # Says whether other data took the place of the points, as opposed to an edit.
        self.points_changed: Signal[[bool]] = Signal()
        self.settings_changed: Signal[[]] = Signal()
        self.tcm_changed: Signal[[]] = Signal()

    @property
    def largest_k(self) -> int:
        return max(len(self.points) - 1, 1)

    @property
    def k(self) -> int:
        """The k in force, which lies from 1 to N − 1."""
        wanted = self.k_for_risk()
        return min(self.settings.k, self.largest_k) if wanted is None else max(wanted, 1)

    def k_for_risk(self) -> int | None:
        """Return the largest k that meets the stated risk: 0 if none does, None without a risk."""
        wanted = self.settings
        if wanted.risk is None or len(self.points) < 2:
            return None
        return largest_k(
            len(self.points), risk=wanted.risk, confidence=wanted.confidence, any_k=wanted.any_k
        )

    def set_k(self, k: int) -> None:
        """Take k from the user, in place of any stated risk."""
        self.change_settings(k=as_count("k", k, least=1, most=self.largest_k), risk=None)

    def change_settings(self, **changes: Any) -> None:
        """Change fields of `GemSettings`."""
        settings = replace(self.settings, **changes)
        if settings != self.settings:
            self.settings = settings
            self.settings_changed.emit()

    def change_tcm(self, **changes: Any) -> None:
        """Change fields of `TcmSettings`."""
        settings = replace(self.tcm, **changes)
        if settings != self.tcm:
            self.tcm = settings
            self.tcm_changed.emit()

    def edit(self, name: str, edit: Edit, gesture: object = None) -> None:
        """Apply an edit. `name` and `gesture` are for `History.record`."""
        self.points, inverse = edit.apply(self.points)
        self.history.record(name, inverse, gesture)
        self.points_changed.emit(isinstance(edit, Replace))

    def clear(self) -> None:
        if len(self.points):
            self.edit("Clear", Replace(Points(lineage=self.points.lineage)))

    def undo(self) -> None:
        if self.history.done:
            self._travel(forward=False)

    def redo(self) -> None:
        if self.history.undone:
            self._travel(forward=True)

    def _travel(self, forward: bool) -> None:
        self.points, edits = self.history.travel(self.points, forward=forward)
        self.points_changed.emit(isinstance(edits[0], Replace))
