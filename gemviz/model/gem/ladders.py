"""The variants of GEM (Campi 2010, section 3, remark v): which constructions it may use."""

from dataclasses import dataclass
from functools import cached_property

from gemviz.model.gem.program import AXIS_ALIGNED, CENTRED_BALL, ELLIPSOID, SPHERE, Construction


@dataclass(frozen=True)
class Ladder:
    """Constructions from the freest down. Each step takes the first for which Q has room."""

    name: str
    upper_rungs: tuple[Construction, ...]

    @cached_property
    def rungs(self) -> tuple[Construction, ...]:
        """The last has one degree of freedom, so that |Q| lands on k exactly."""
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
