"""Strangeness measures, and the list from which the window and the command offer them."""

from collections.abc import Callable
from dataclasses import dataclass

from gemviz.model.mechanisms import Population
from gemviz.model.tcm.measures import universal
from gemviz.model.tcm.measures.base import Measure
from gemviz.model.tcm.measures.known import KnownDistribution
from gemviz.model.tcm.measures.nearest import NearestNeighbourRatio
from gemviz.model.tcm.measures.universal import UniversalMeasure

__all__ = [
    "MEASURES",
    "KnownDistribution",
    "Measure",
    "MeasureInfo",
    "NearestNeighbourRatio",
    "UniversalMeasure",
]


@dataclass(frozen=True)
class MeasureInfo:
    """A measure as it is offered.

    Attributes:
        title: As shown in menus.
        explanation: In plain words, for a tooltip.
        make: Builds it, given the population that drew the data if that is known.
        needs_population: Whether it suits only generated data.
        most_rows: The most examples that it takes, or None for any number.
    """

    title: str
    explanation: str
    make: Callable[[Population | None], Measure]
    needs_population: bool = False
    most_rows: int | None = None


def _known_distribution(population: Population | None) -> Measure:
    if population is None:
        raise ValueError("the P-TCM needs the population that drew the data")
    return KnownDistribution(population)


MEASURES = {
    "nearest": MeasureInfo(
        "Nearest-neighbour ratio",
        "A point is strange if it lies far from the nearest point with its own label and close "
        "to one with another.",
        lambda _: NearestNeighbourRatio(),
    ),
    "universal": MeasureInfo(
        "Universal (K neighbours)",
        "A point is strange if its √n nearest neighbours firmly vote for another label. In the "
        "long run no valid method is uncertain less often.",
        lambda _: UniversalMeasure(),
        most_rows=universal.MOST_ROWS,
    ),
    "p-tcm": MeasureInfo(
        "P-TCM (knows the mechanism)",
        "A point is strange if the mechanism that generated the data makes the other label "
        "likelier there. It is the ideal that other measures try to reach.",
        _known_distribution,
        needs_population=True,
    ),
}
