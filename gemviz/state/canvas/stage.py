"""What the canvas shows: normally the document's fit, at times a guest such as an animation."""

from dataclasses import replace
from typing import Protocol

from gemviz.state.canvas.scene import Scene, fitted_scene
from gemviz.state.document import Document
from gemviz.state.gem.analysis import Analysis, GemResult
from gemviz.state.points import Points
from gemviz.state.signal import Signal


class Guest(Protocol):
    def leave(self) -> None:
        """Stop showing anything, and call `Stage.release`."""


class Stage:
    def __init__(self, document: Document, analysis: Analysis) -> None:
        self._document = document
        self._analysis = analysis
        self.guest: Guest | None = None
        self.scene = self._own_scene()
        self.changed: Signal[[]] = Signal()
        analysis.changed.connect(self._refresh)

    def present(self, guest: Guest, scene: Scene) -> None:
        """Show a guest's scene, sending any other guest away."""
        earlier, self.guest, self.scene = self.guest, guest, scene
        if earlier and earlier is not guest:
            earlier.leave()
        self.changed.emit()

    def release(self, guest: Guest) -> None:
        if self.guest is guest:
            self.guest = None
            self._refresh()

    def dismiss(self) -> None:
        """Go back to the document's own fit."""
        if self.guest:
            self.guest.leave()

    def _refresh(self) -> None:
        if self.guest is None:
            self.scene = self._own_scene()
            self.changed.emit()

    def _own_scene(self) -> Scene:
        points, result = self._document.points, self._analysis.result
        hint = _next_move(points, result, self._analysis.pending)
        if result is None:
            return Scene(points, hint=hint)
        return replace(fitted_scene(points, result.fit, result.points), hint=hint)


def _next_move(points: Points, result: GemResult | None, pending: bool) -> str:
    if not len(points):
        return (
            "Left-click to add points of one class, right-click for the other. "
            "Or drop a table here, or pick a sample from the Data menu."
        )
    if len(points) == 1:
        return "That is the starting point. Add a point of the other class with the other button."
    if 0 in points.counts:
        missing = points.class_title(points.counts.index(0))
        return f"With one class, one region covers everything. Add points of {missing}."
    if result is None and not pending:
        return "Building the regions was cancelled. Move the k slider to go on."
    return ""
