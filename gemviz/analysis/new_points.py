"""Trying one classifier on labelled points that it has never seen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gemviz.analysis.classify import new_rows, overlap_note
from gemviz.analysis.fit import FitResult
from gemviz.errors import TableError
from gemviz.files.tables.table import Table
from gemviz.model import UNKNOWN
from gemviz.model.arrays import Floats, Ints
from gemviz.model.data.prepared import Prepared
from gemviz.model.deployment.batch import refutation_by_labels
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
        declined: Those that get no answer, since they are unlike the training rows.
        is_real: Whether they are a table's rows, and not drawn here.
    """

    X: Floats
    y: Ints
    origin: str
    notes: tuple[str, ...] = ()
    declined: tuple[int, ...] = ()
    is_real: bool = False


class Outcomes(NamedTuple):
    """The positions of the new points, split into right, wrong and unanswered."""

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
    right = answers == y
    unanswered = answers == UNKNOWN
    return Outcomes(places[right], places[~right & ~unanswered], places[unanswered])


def outcome_text(new: NewPoints, tried: Outcomes, bound: float | None) -> str:
    """Say how many new points got a wrong label, and whether that is over the bound."""
    found = (
        f"Of {counted(len(new.y), 'new point')} {new.origin}, {len(tried.wrong):,} got a wrong "
        f"label: {three_digit_percent(tried.error)}."
    )
    over = ""
    if bound is not None and tried.error > bound:
        over = refutation_by_labels(len(tried.wrong), len(new.y), bound) if new.is_real else ""
        over = over or "That is over the bound, as an unlucky sample or an unlucky count can be."
    return joined(found, *new.notes, over)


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


def table_points(result: FitResult, table: Table, name: str) -> NewPoints:
    """Take the labelled rows of a second table, or `COUNT` of them at random.

    Raises:
        TableError: If its features or labels cannot be matched with those of the fit.
    """
    data = result.data
    new = new_rows(table, result.model)
    batch = new.checked.batch
    truth = new.checked.truth
    if truth is None:
        raise TableError(
            f"The new table needs one column {quoted(data.whole.label.name)}, with the true "
            "labels. File > Classify a File takes a table without them."
        )
    rows = np.flatnonzero(new.scored)
    notes = [*new.notes, new.left_out_note]
    if truth.strangers:
        known = listed_names(data.whole.class_names)
        raise TableError(
            f"The new table has the class {quoted(truth.strangers[0])}, which is none of {known}. "
            "File > Classify a File scores such a table."
        )
    if not len(rows):
        wanted = listed_names(data.points.class_names)
        raise TableError(f"No complete row of the new table is labelled with one of {wanted}.")
    if len(rows) > COUNT:
        notes.insert(0, f"They were picked at random from its {len(rows):,} rows.")
        rows = np.sort(np.random.default_rng(0).choice(rows, COUNT, replace=False))
    picked = np.isin(np.arange(len(batch.X)), rows)
    notes = [batch.refutation(), overlap_note(batch, picked, data), *notes]
    X = result.model.intake.coordinates(batch.X[rows])
    declined = tuple(np.flatnonzero(batch.is_declined[rows]).tolist())
    kept_notes = tuple(filter(None, notes))
    return NewPoints(X, truth.y[rows], f"from {name}", kept_notes, declined, is_real=True)
