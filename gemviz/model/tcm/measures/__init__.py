"""Strangeness measures, and the list from which the window and the command offer them."""

from collections.abc import Callable
from dataclasses import dataclass

from gemviz.model.data.population import Population
from gemviz.model.tcm.measures import refitted, universal
from gemviz.model.tcm.measures.base import Measure
from gemviz.model.tcm.measures.known import KnownDistribution
from gemviz.model.tcm.measures.line import UniversalOnLine
from gemviz.model.tcm.measures.nearest import NearestNeighbourRatio
from gemviz.model.tcm.measures.refitted import ClassifierMargin, SvmMargin, SvmMultiplier
from gemviz.model.tcm.measures.universal import UniversalMeasure

__all__ = [
    "MEASURES",
    "ClassifierMargin",
    "KnownDistribution",
    "Measure",
    "MeasureInfo",
    "NearestNeighbourRatio",
    "SvmMargin",
    "SvmMultiplier",
    "UniversalMeasure",
    "UniversalOnLine",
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
        most_labels: The same for labels.
        most_rows_for_map: The most examples, the new one included, whose map is quick enough to
            draw in a window: 0 if none is, and None if all are.
        slow_steps: Whether one step, or the imports of the first, could hold up a window.
    """

    title: str
    explanation: str
    make: Callable[[Population | None], Measure]
    needs_population: bool = False
    most_rows: int | None = None
    most_labels: int | None = None
    most_rows_for_map: int | None = None
    slow_steps: bool = False


def _known_distribution(population: Population | None) -> Measure:
    if population is None:
        raise ValueError("the P-TCM needs the population that drew the data")
    return KnownDistribution(population)


def _svm(title: str, explanation: str, measure: Measure) -> MeasureInfo:
    return MeasureInfo(
        title,
        f"{explanation} It refits at every step, so it takes at most "
        f"{refitted.MAX_REFITTED_ROWS:,} points and draws no map.",
        lambda _: measure,
        most_rows=refitted.MAX_REFITTED_ROWS,
        most_labels=refitted.MAX_SVM_LABELS,
        most_rows_for_map=0,
        slow_steps=True,
    )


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
        most_rows=universal.MAX_ROWS,
        most_rows_for_map=1_000,
    ),
    "svm-margin": _svm(
        "SVM margin",
        "A point is strange if it lies far on the wrong side of a support vector machine's "
        "boundary.",
        SvmMargin(),
    ),
    "svm-multiplier": _svm(
        "SVM multiplier",
        "A point is strange if a support vector machine leans on it heavily: its Lagrange "
        "multiplier is large.",
        SvmMultiplier(),
    ),
    "p-tcm": MeasureInfo(
        "P-TCM (knows the mechanism)",
        "A point is strange if the mechanism that generated the data makes another label "
        "likelier there. It is the ideal that other measures try to reach.",
        _known_distribution,
        needs_population=True,
    ),
}
