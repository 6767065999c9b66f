"""Which scene the canvas shows: the document's fit, unless a feature presents one of its own."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar, Literal, Protocol

from gemviz.drawing.scenes import Scene, fitted_scene, unfitted_scene
from gemviz.model.data.dataset import Dataset
from gemviz.state.document.document import Document
from gemviz.state.document.fitting import LiveFit
from gemviz.state.signal import Signal

Tab = Literal["guarantee", "monte_carlo", "online"]


class Presenter(Protocol):
    """A feature, such as the construction or a replay, that takes over the canvas for a while."""

    # Where the side panel speaks of what it shows.
    tab: ClassVar[Tab]

    def leave(self) -> None:
        """Stop showing anything, and call `Display.release`."""


class Display:
    def __init__(self, document: Document, live: LiveFit) -> None:
        self._document, self._live = document, live
        self.presenter: Presenter | None = None
        self.tab: Tab = "guarantee"
        # Each may add to the scene of the document's own fit.
        self.decorators: list[Callable[[Scene], Scene]] = []
        self.scene = self._own_scene()
        self.changed: Signal[[]] = Signal()
        self.tab_changed: Signal[[]] = Signal()
        live.changed.connect(self.refresh)

    def present(self, presenter: Presenter, scene: Scene) -> None:
        """Show a feature's scene, in place of any other's."""
        earlier, self.presenter, self.scene = self.presenter, presenter, scene
        if earlier and earlier is not presenter:
            earlier.leave()
        self.changed.emit()
        self.open_tab(presenter.tab)

    def open_tab(self, tab: Tab) -> None:
        """Turn to another subject. What the canvas showed of the last one goes."""
        if tab != self.tab:
            self.tab = tab
            if self.presenter and self.presenter.tab != tab:
                self.presenter.leave()
            self.tab_changed.emit()

    def release(self, presenter: Presenter) -> None:
        if self.presenter is presenter:
            self.presenter = None
            self.refresh()

    def dismiss(self) -> None:
        """Go back to the document's own fit."""
        if self.presenter:
            self.presenter.leave()

    def go_back(self) -> None:
        """Dismiss, and leave the tab that has nothing to show but a replay."""
        if self.tab == "online":
            self.open_tab("guarantee")
        self.dismiss()

    def refresh(self) -> None:
        if self.presenter is None:
            self.scene = self._own_scene()
            self.changed.emit()

    def _own_scene(self) -> Scene:
        points, result = self._document.points, self._live.result
        scene = fitted_scene(result, self._document.data) if result else unfitted_scene(points)
        for decorate in self.decorators:
            scene = decorate(scene)
        return replace(scene, hint=_next_move(points) or self._live.problem)


def _next_move(points: Dataset) -> str:
    if not len(points):
        return (
            "Left-click to add points of one class, right-click for another. "
            "Or pick a picture, or drop a table."
        )
    if len(points) == 1:
        return "That is the starting point. Add a point of another class with the other button."
    if max(counts := points.counts) == len(points):
        missing = points.class_titles[counts.index(0)]
        return f"With one class, one region covers everything. Add points of {missing}."
    return ""
