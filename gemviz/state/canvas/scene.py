"""Everything that the canvas draws, as one value."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Mask
from gemviz.model.gem.classifier import UNKNOWN, GemFit
from gemviz.model.gem.region import Region
from gemviz.state.points import Labelling, Points

# Values at places of shape (m, 2).
Field = Callable[[Floats], Floats]


class Newcomer(NamedTuple):
    """The point being predicted: its label once revealed, and its nearest point of each label."""

    place: Floats
    label: int | None
    neighbours: dict[int, Floats]


class TcmMap(NamedTuple):
    p_values: Field
    delta: float


def _no_places() -> Floats:
    return np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Scene:
    """Marks are coordinates, shape (count, 2).

    Attributes:
        regions: The first of `fit`'s regions, or all of them.
        faded: Which of `points` to draw faintly.
        spotlight: The point that matters next.
        hint: What to do next, if there is too little to show.
        ball: The ideal algorithm's ball.
        wrong_chance: The probability of a wrong answer at given places, where that is known.
        mistakes: Test points that got a wrong answer.
        viewpoint: Set if the points are not the user's. Scenes that share one share a view.
        classes: The classes to draw, if not the points' two.
        plain: Whether to show the points alone, with nothing of GEM.
        beside: A second scene, to show next to this one in the same view.
    """

    points: Points
    fit: GemFit | None = None
    regions: tuple[Region, ...] = ()
    bases: Floats = field(default_factory=_no_places)
    support: Floats = field(default_factory=_no_places)
    spotlight: Floats = field(default_factory=_no_places)
    faded: Mask | None = None
    caption: str = ""
    hint: str = ""
    ball: Region | None = None
    wrong_chance: Field | None = None
    mistakes: Floats | None = None
    viewpoint: object = None
    classes: Labelling | None = None
    newcomer: Newcomer | None = None
    tcm_map: TcmMap | None = None
    plain: bool = False
    beside: "Scene | None" = None

    @property
    def labelling(self) -> Labelling:
        return self.classes or self.points.two_classes

    @property
    def has_start(self) -> bool:
        """Whether row 0 is a starting point of GEM."""
        return len(self.points) > 0 and not self.plain

    def region_at(self, place: Floats) -> int:
        """Return the index of the shown region that answers at `place`, or UNKNOWN."""
        index = UNKNOWN if self.fit is None else int(self.fit.deciding_region([place])[0])
        return index if index < len(self.regions) else UNKNOWN


def fitted_scene(points: Points, fit: GemFit, fitted: Points, caption: str = "") -> Scene:
    """Show `points` over a fit of the points `fitted`, which may be an edit behind."""
    bases = fitted.X[[region.base for region in fit.regions]]
    return Scene(points, fit, fit.regions, bases, fitted.X[list(fit.support)], caption=caption)
