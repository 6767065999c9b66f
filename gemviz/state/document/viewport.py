"""Which part of the plane is in view: fitting, panning and zooming."""

from dataclasses import replace
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Raw, Struct

from gemviz.drawing.geometry import Extent
from gemviz.model.arrays import LARGEST_COORDINATE, Floats
from gemviz.model.data.dataset import generated
from gemviz.model.data.prepared import Prepared
from gemviz.state.document.display import Display
from gemviz.state.document.document import Document
from gemviz.state.document.snapshots import SavedPart
from gemviz.state.signal import Signal

POINTS_FRAMED = 1000
WIDEST_SPAN = LARGEST_COORDINATE / 100


_Coordinate = Annotated[float, Meta(ge=-LARGEST_COORDINATE, le=LARGEST_COORDINATE)]
_Span = Annotated[float, Meta(gt=0, le=10 * LARGEST_COORDINATE)]


class _SavedExtent(Struct):
    """An `Extent` as plain numbers."""

    centre: tuple[_Coordinate, _Coordinate]
    spans: tuple[_Span, _Span]
    round: bool


class Viewport(SavedPart[Extent]):
    """The part of the plane that the canvas shows.

    Follows new data. While a scene has points of its own, the user's extent waits in `home`.
    """

    key = "view"
    is_work = False

    def __init__(self, document: Document, display: Display) -> None:
        self._document = document
        self._display = display
        self._viewpoint: object = None
        self._halved = False
        self._axes = document.points.feature_names
        self.extent = self.home = Extent.of(document.points)
        self.changed: Signal[[]] = Signal()
        document.points_changed.connect(self._on_points_changed)
        display.changed.connect(self._follow_display)

    def snapshot(self) -> Extent:
        return self.home

    def restore(self, saved: Extent) -> None:
        self.look(saved)

    def encoded(self, saved: Extent, data: Prepared) -> object:
        centre, spans, equal = saved
        return _SavedExtent(tuple(centre.tolist()), tuple(spans.tolist()), equal)

    def decoded(self, raw: Raw | None, data: Prepared) -> Extent:
        if raw is None:
            return Extent.of(data.shown)
        saved = msgspec.json.decode(raw, type=_SavedExtent)
        return Extent(np.array(saved.centre), np.array(saved.spans), saved.round)

    def look(self, extent: Extent) -> None:
        """Show this extent, and remember it as `home` if the points are the user's own."""
        self.extent = extent
        if self._viewpoint is None:
            self.home = extent
        self.changed.emit()

    def keep_circles_round(self, wanted: bool) -> None:
        self.look(self.extent._replace(round=wanted))

    def fit(self) -> None:
        """Bring all the points into view."""
        scene = self._display.scene
        points = (scene.framed or scene.points) if self._viewpoint else self._document.points
        self.look(Extent.of(points)._replace(round=self.extent.round))

    def pan(self, shift: Floats) -> None:
        self.look(self.extent._replace(centre=self.extent.centre + shift))

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        """Magnify, keeping the place `about` (by default the centre) where it is."""
        centre = self.extent.centre
        spans = self.extent.spans / factor
        if factor > 1:
            within_limits = bool((spans >= self.extent.narrowest).all())
        else:
            within_limits = bool(spans.max() < WIDEST_SPAN)
        if within_limits:
            centre = centre if about is None else about + (centre - about) / factor
            self.look(Extent(centre, spans, self.extent.round))

    def _on_points_changed(self, replaced: bool) -> None:
        points = self._document.points
        before = self._axes
        self._axes = points.feature_names
        # Other rows set aside give a learned view other axes.
        if replaced or self._axes != before:
            if points.known_population and len(points) < POINTS_FRAMED:
                # The view is of the mechanism, so that it still suits when N grows.
                drawn = generated(points.known_population, POINTS_FRAMED, points.seed or 0)
                points = replace(drawn, X=np.vstack((points.X, drawn.X[len(points) :])))
            self.home = Extent.of(points)
            if self._viewpoint is None:
                self.look(self.home)

    def _follow_display(self) -> None:
        scene = self._display.scene
        # Half the width may no longer show points that were drawn outside the extent.
        if scene.beside and not self._halved:
            self.fit()
        self._halved = scene.beside is not None
        if scene.viewpoint is not self._viewpoint:
            self._viewpoint = scene.viewpoint
            extent = Extent.of(scene.framed or scene.points)
            # Without a fit there are no circles to keep round.
            extent = extent._replace(round=extent.round and scene.result is not None)
            self.look(extent if scene.viewpoint else self.home)
