"""Which part of the plane is in view: fitting, panning and zooming."""

from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import LARGEST_COORDINATE, Floats
from gemviz.model.gem.outline import Frame
from gemviz.state.canvas.stage import Stage
from gemviz.state.document import Document
from gemviz.state.points import Points
from gemviz.state.signal import Signal

# With one range this many times the other, equal scales would squeeze the points into a line.
FAR_APART = 8.0
MARGIN = 0.06
# Zooming stops while a pixel is still many floats wide.
NARROWEST_SHARE = 1e-11
NARROWEST_SPAN = 1e-40
WIDEST_SPAN = LARGEST_COORDINATE / 100


class Sight(NamedTuple):
    """A rectangle that must be visible. If `round`, both axes get the same scale."""

    centre: Floats
    spans: Floats
    round: bool

    @staticmethod
    def of(points: Points) -> "Sight":
        low, high = points.bounds()
        centre, spans = (low + high) / 2, high - low
        spans[spans == 0] = spans.max() or max(np.abs(centre).max() * 1e-3, 1.0)
        alike = bool(spans.max() <= FAR_APART * spans.min())
        return Sight(centre, spans * (1 + 2 * MARGIN), alike)

    @property
    def narrowest(self) -> Floats:
        return np.maximum(np.abs(self.centre) * NARROWEST_SHARE, NARROWEST_SPAN)

    def frame(self, width: float, height: float) -> Frame:
        """Return what a picture of this many pixels shows."""
        spans, pixels = np.maximum(self.spans, self.narrowest), np.array((width, height))
        if self.round:
            spans = pixels * (spans / pixels).max()
        (left, bottom), (right, top) = self.centre - spans / 2, self.centre + spans / 2
        return Frame(left, right, bottom, top, width, height)


class View:
    """Follows new data. While a scene has points of its own, the user's sight waits in `home`."""

    def __init__(self, document: Document, stage: Stage) -> None:
        self._document, self._stage = document, stage
        self._viewpoint: object = None
        self._halved = False
        self.sight = self.home = Sight.of(document.points)
        self.changed: Signal[[]] = Signal()
        document.points_changed.connect(self._on_points_changed)
        stage.changed.connect(self._follow_stage)

    def look(self, sight: Sight) -> None:
        self.sight = sight
        if self._viewpoint is None:
            self.home = sight
        self.changed.emit()

    def keep_circles_round(self, wanted: bool) -> None:
        self.look(self.sight._replace(round=wanted))

    def fit(self) -> None:
        points = self._stage.scene.points if self._viewpoint else self._document.points
        self.look(Sight.of(points)._replace(round=self.sight.round))

    def pan(self, shift: Floats) -> None:
        self.look(self.sight._replace(centre=self.sight.centre + shift))

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        """Magnify, keeping the place `about` (by default the centre) where it is."""
        centre, spans = self.sight.centre, self.sight.spans / factor
        if (spans >= self.sight.narrowest).all() if factor > 1 else spans.max() < WIDEST_SPAN:
            centre = centre if about is None else about + (centre - about) / factor
            self.look(Sight(centre, spans, self.sight.round))

    def _on_points_changed(self, replaced: bool) -> None:
        if replaced:
            self.home = Sight.of(self._document.points)
            if self._viewpoint is None:
                self.look(self.home)

    def _follow_stage(self) -> None:
        scene = self._stage.scene
        # Half the width may no longer show points that were drawn outside the sight.
        if scene.beside and not self._halved:
            self.fit()
        self._halved = scene.beside is not None
        if scene.viewpoint is not self._viewpoint:
            self._viewpoint = scene.viewpoint
            sight = Sight.of(scene.points)
            # Without a fit there are no circles to keep round.
            sight = sight._replace(round=sight.round and scene.fit is not None)
            self.look(sight if scene.viewpoint else self.home)
