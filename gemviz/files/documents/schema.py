"""The layout of a document. msgspec checks a file against these types as it reads.

A change that old readers would misread needs a new VERSION, and a migration from this one.
"""

from collections.abc import Sized
from typing import Annotated, Literal

from msgspec import Meta, Struct

from gemviz.files.tables.limits import MOST_ROWS
from gemviz.model.arrays import LARGEST_COORDINATE
from gemviz.model.gem.ladders import PAPERS_LADDER
from gemviz.model.validation.trials import MOST_TRIALS

FORMAT = "gemviz"
VERSION = 1
MOST_CLASSES = 6
LARGEST_SEED = 2**31 - 1
# Twice the limit on tables, which leaves room for points added by hand.
MOST_POINTS = 2 * MOST_ROWS

Coordinate = Annotated[float, Meta(ge=-LARGEST_COORDINATE, le=LARGEST_COORDINATE)]
Span = Annotated[float, Meta(gt=0, le=10 * LARGEST_COORDINATE)]
Share = Annotated[float, Meta(ge=0, le=1)]
Probability = Annotated[float, Meta(gt=0, lt=1)]
Count = Annotated[int, Meta(ge=1, le=MOST_POINTS)]
Seed = Annotated[int, Meta(ge=0, le=LARGEST_SEED)]
CaveatName = Literal["edited", "start_chosen"]
SourceName = Literal["automatic", "mechanism", "smoothed", "splits", "interval"]


def _lengths_differ(*columns: Sized) -> bool:
    return len(set(map(len, columns))) > 1


class Header(Struct):
    """What every version has in common."""

    format: str = ""
    version: int = 0


class SavedPopulation(Struct):
    mechanism: str
    noise: Share = 0.0
    skewed: bool = False


class SavedClasses(Struct):
    names: Annotated[list[str], Meta(min_length=2, max_length=MOST_CLASSES)]
    of_row: list[Annotated[int, Meta(ge=0, lt=MOST_CLASSES)]]


class SavedPoints(Struct):
    x: Annotated[list[Coordinate], Meta(max_length=MOST_POINTS)]
    y: list[Coordinate]
    labels: list[Literal[0, 1]]
    title: str = "Untitled"
    axis_names: tuple[str, str] = ("x", "y")
    class_names: tuple[str, str] = ("0", "1")
    caveats: list[CaveatName] = []
    standardised: bool = False
    population: SavedPopulation | None = None
    seed: Seed | None = None
    shuffle_seed: Seed | None = None
    all_classes: SavedClasses | None = None

    def __post_init__(self) -> None:
        classes = self.all_classes
        if _lengths_differ(self.x, self.y, self.labels, classes.of_row if classes else self.x):
            raise ValueError("The lists of coordinates and labels differ in length")
        if classes and max(classes.of_row, default=0) >= len(classes.names):
            raise ValueError("A row's class has no name")


class SavedGem(Struct):
    k: Count
    confidence: Probability
    risk: Probability | None = None
    any_k: bool = False
    ladder: str = PAPERS_LADDER


class SavedTcm(Struct):
    delta: Probability
    measure: str
    randomised: bool
    shuffled: bool
    seed: Seed
    as_walk: bool


class SavedView(Struct):
    centre: tuple[Coordinate, Coordinate]
    spans: tuple[Span, Span]
    round: bool


class SavedOptions(Struct):
    source: SourceName
    population: SavedPopulation
    draws: Count
    trials: Annotated[int, Meta(ge=0, le=MOST_TRIALS)]
    seed: Seed
    shifted: bool


class SavedRun(Struct):
    """`points` are those that the run drew from, if they are not the document's own."""

    options: SavedOptions
    n: Count
    k: Count
    points: SavedPoints | None
    ideal_errors: Annotated[list[Share], Meta(max_length=MOST_TRIALS)]
    real_errors: list[Share]
    unknown: list[Share]
    complete: list[bool]
    tied: list[bool]
    ladder: str = PAPERS_LADDER

    def __post_init__(self) -> None:
        columns = self.ideal_errors, self.real_errors, self.unknown, self.complete, self.tied
        if _lengths_differ(*columns):
            raise ValueError("A run's lists differ in length")


class SavedValidation(Struct):
    options: SavedOptions
    kept: Annotated[list[SavedRun], Meta(max_length=20)]
    current: SavedRun | None
    outdated: bool
    show_ideal: bool
    show_real: bool
    cumulative: bool
    pinned: Annotated[list[tuple[Count, Count]], Meta(max_length=20)]


class SavedWork(Struct, kw_only=True):
    """`illustrative` repeats, for other programs, whether `points.caveats` has anything."""

    format: str = FORMAT
    version: int = VERSION
    illustrative: bool
    gem: SavedGem
    tcm: SavedTcm
    view: SavedView
    points: SavedPoints
    validation: SavedValidation
