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

    # The tab of the side panel that describes its scene.
    tab: ClassVar[Tab]

    def leave(self) -> None:
        """Stop showing anything, and call `Display.release`."""


class Display:
    """Holds the scene on the canvas, and knows which tab is open."""

    def __init__(self, document: Document, live: LiveFit) -> None:
        self._document = document
        self._live = live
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
        earlier = self.presenter
        self.presenter = presenter
        self.scene = scene
        if earlier and earlier is not presenter:
            earlier.leave()
        self.changed.emit()
        self.open_tab(presenter.tab)

    def open_tab(self, tab: Tab) -> None:
        """Switch to a tab, and dismiss any presenter that belongs to another."""
        if tab != self.tab:
            self.tab = tab
            if self.presenter and self.presenter.tab != tab:
                self.presenter.leave()
            self.tab_changed.emit()

    def release(self, presenter: Presenter) -> None:
        """Return to the document's own fit, if this presenter has the canvas."""
        if self.presenter is presenter:
            self.presenter = None
            self.refresh()

    def dismiss(self) -> None:
        """Go back to the document's own fit."""
        if self.presenter:
            self.presenter.leave()

    def go_back(self) -> None:
        """Dismiss any presenter, and leave the Online tab, which shows only a replay."""
        if self.tab == "online":
            self.open_tab("guarantee")
        self.dismiss()

    def refresh(self) -> None:
        """Rebuild the scene of the document's own fit, unless a presenter has the canvas."""
        if self.presenter is None:
            self.scene = self._own_scene()
            self.changed.emit()

    def _own_scene(self) -> Scene:
        points = self._document.points
        result = self._live.result
        scene = fitted_scene(result, self._document.data) if result else unfitted_scene(points)
        for decorate in self.decorators:
            scene = decorate(scene)
        return replace(scene, hint=_drawing_hint(points) or self._live.problem)


def _drawing_hint(points: Dataset) -> str:
    """Say what to add if the points are too few or all of one class, or else return ""."""
    if not len(points):
        return (
            "Left-click to add points of one class, right-click for another. "
            "Or pick a picture, or drop a table."
        )
    if len(points) == 1:
        return "That is the starting point. Add a point of another class with the other button."
    counts = points.counts
    if max(counts) == len(points):
        missing = points.class_titles[counts.index(0)]
        return f"With one class, one region covers everything. Add points of {missing}."
    return ""
