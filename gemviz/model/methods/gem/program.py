"""GEM's convex programs, the ladders that order them, and what a solver returns."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats
from gemviz.model.methods.region import (
    level_and_margin,
    multiple_of_identity,
    squared_lengths,
)


class Curvature(Enum):
    """The matrices A that a program chooses from."""

    ANY = "any positive semidefinite matrix"
    DIAGONAL = "a diagonal matrix"
    ROUND = "a multiple of the identity"

    def freedom(self, dimension: int) -> int:
        """Return the number of free parameters in such a matrix."""
        match self:
            case Curvature.ANY:
                return dimension * (dimension + 1) // 2
            case Curvature.DIAGONAL:
                return dimension
            case Curvature.ROUND:
                return 1


@dataclass(frozen=True)
class Construction:
    """Minimise trace(A), then ‖b‖, then A₁₁, A₁₂, …, with zᵀAz + bᵀz ≥ 1 for every offset z."""

    step: str
    curvature: Curvature
    centred: bool = False

    def freedom(self, dimension: int) -> int:
        """The number of free parameters: without ties, the most points that can be active."""
        return self.curvature.freedom(dimension) + (0 if self.centred else dimension)


ELLIPSOID = Construction("2a", Curvature.ANY)
SPHERE = Construction("2b", Curvature.ROUND)
CENTRED_BALL = Construction("2c", Curvature.ROUND, centred=True)
# The paper allows for further constructions, but names no step after them.
AXIS_ALIGNED = Construction("axis", Curvature.DIAGONAL)


class Solution(NamedTuple):
    """A region that contains none of the offsets.

    Attributes:
        A: Shape (d, d), or as `multiple_of_identity` gives it.
        b: Shape (d,).
        basis: The offsets known to hold the region back. They are active even where rounding
            leaves them just outside the boundary.
        optimal: False when the offsets were too degenerate for floating point to settle the
            optimum. The fit then counts as tied.
    """

    A: Floats
    b: Floats
    basis: list[int]
    optimal: bool = True


# Takes at least one offset, as the columns of a (d, n) array. None of them is zero.
Solver = Callable[[Construction, Floats], Solution]


def centred_ball(offsets: Floats) -> Solution:
    """Solve step 2c, whose ball ends at the nearest offset."""
    lengths = squared_lengths(offsets)
    nearest = int(lengths.argmin())
    dimension = len(offsets)
    A = multiple_of_identity(1 / lengths.item(nearest), dimension)
    return Solution(A, np.zeros(dimension), [nearest])


def shrunk_to_fit(A: Floats, b: Floats, offsets: Floats) -> Solution:
    """Curve a nearly optimal region just enough to leave every offset outside."""
    level, _ = level_and_margin(A, b, offsets)
    needed = (1 - level) / squared_lengths(offsets)
    worst = int(needed.argmax())
    return Solution(A + max(needed[worst], 0.0) * np.eye(len(b)), b, [worst], optimal=False)


@dataclass(frozen=True)
class Ladder:
    """Constructions from the freest down. Each step takes the first for which Q has room."""

    name: str
    upper_rungs: tuple[Construction, ...]

    @cached_property
    def rungs(self) -> tuple[Construction, ...]:
        """All the constructions. The last has one degree of freedom, so |Q| lands on k exactly."""
        return (*self.upper_rungs, CENTRED_BALL)

    @property
    def top(self) -> Construction:
        return self.rungs[0]

    def freest(self, room: int, dimension: int) -> Construction:
        """Return the first construction that cannot add more than `room` ≥ 1 points to Q."""
        return next(rung for rung in self.rungs if rung.freedom(dimension) <= room)


LADDERS = {
    ladder.name: ladder
    for ladder in (
        Ladder("ellipsoids", (ELLIPSOID, SPHERE)),
        Ladder("axis-aligned", (AXIS_ALIGNED, SPHERE)),
        Ladder("spheres", (SPHERE,)),
        Ladder("balls", ()),
    )
}
PAPERS_LADDER = "ellipsoids"


def as_ladder(name: object) -> Ladder:
    """Return the ladder called `name`."""
    if isinstance(name, str) and name in LADDERS:
        return LADDERS[name]
    raise ValueError(f"ladder must be one of {', '.join(map(repr, LADDERS))}, got {name!r}")
