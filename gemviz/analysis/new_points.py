"""Trying one classifier on labelled points that it has never seen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gemviz.analysis.new_rows import new_rows, overlap_note
from gemviz.errors import TableError
from gemviz.files.tables.table import Table
from gemviz.model import UNKNOWN
from gemviz.model.arrays import Floats, Ints
from gemviz.model.data.prepared import Prepared
from gemviz.model.validation.sources import SmoothedPoints
from gemviz.model.wording import counted, joined, listed_names, quoted, three_digit_percent

COUNT = 1000
OUTCOMES = ("right", "wrong", "no answer")
SMOOTHED = (
    "They are blurred copies of your own points, not truly new ones, so the count may flatter."
)


@dataclass(frozen=True, eq=False)
class NewPoints:
    """Points (m, d), labelled in a classifier's classes.

    Attributes:
        origin: Where they are from, as it reads after "1,000 new points".
        notes: What must be said with any count of them.
    """

    X: Floats
    y: Ints
    origin: str
    notes: tuple[str, ...] = ()


class Outcomes(NamedTuple):
    """The places of the new points, by what became of them."""

    right: Floats
    wrong: Floats
    unanswered: Floats

    @property
    def counts(self) -> tuple[int, int, int]:
        return len(self.right), len(self.wrong), len(self.unanswered)

    @property
    def error(self) -> float:
        return len(self.wrong) / sum(self.counts)


def outcomes(places: Floats, y: Ints, answers: Ints) -> Outcomes:
    right, unanswered = answers == y, answers == UNKNOWN
    return Outcomes(places[right], places[~right & ~unanswered], places[unanswered])


def outcome_text(new: NewPoints, tried: Outcomes, bound: float) -> str:
    found = (
        f"Of {counted(len(new.y), 'new point')} {new.origin}, {len(tried.wrong):,} got a wrong "
        f"label: {three_digit_percent(tried.error)}."
    )
    over = "That is over the bound, as an unlucky sample or an unlucky count can be."
    return joined(found, *new.notes, over if tried.error > bound else "")


def drawn_points(data: Prepared, seed: int) -> NewPoints:
    """Draw from the mechanism behind two or more points or, if none is known, around them."""
    # The spawn key keeps these apart from the sample that the same seed generates.
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(COUNT, COUNT)))
    points = data.points
    if population := points.known_population:
        return NewPoints(*population.draw(COUNT, rng), "from the same mechanism")
    points = points.taken(data.file_order[~np.isin(data.file_order, data.aside)])
    X, y = SmoothedPoints(points.X, points.y, len(points.class_names)).draw(COUNT, rng)
    return NewPoints(X, y, "near yours", (SMOOTHED,))


def table_points(data: Prepared, table: Table, name: str) -> NewPoints:
    """Take the labelled rows of a second table, or `COUNT` of them at random.

    Raises:
        TableError: If its features or labels cannot be matched with those of `data`.
    """
    new = new_rows(table, data.schema, data.encoding)
    if new.truth is None:
        raise TableError(
            f"The new table needs one column {quoted(data.whole.label.name)}, with the true "
            "labels. File > Classify a File takes a table without them."
        )
    if new.truth.strangers:
        known = listed_names(data.whole.class_names)
        stranger = quoted(new.truth.strangers[0])
        raise TableError(f"The new table has the class {stranger}, which is none of {known}.")
    rows, notes = np.flatnonzero(new.scored), [*new.notes, new.left_out_note]
    if not len(rows):
        wanted = listed_names(data.points.class_names)
        raise TableError(f"No complete row of the new table is labelled with one of {wanted}.")
    if len(rows) > COUNT:
        notes.insert(0, f"They were picked at random from its {len(rows):,} rows.")
        rows = np.sort(np.random.default_rng(0).choice(rows, COUNT, replace=False))
    notes.insert(0, overlap_note(new.X[rows], data.rows))
    X = data.encoding.apply(new.X[rows]) if data.encoding else new.X[rows]
    return NewPoints(X, new.truth.y[rows], f"from {name}", tuple(filter(None, notes)))
