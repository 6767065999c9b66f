"""Trying one classifier on labelled points that it has never seen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gemviz.analysis.classify import features_in
from gemviz.analysis.prepare import REST, Prepared
from gemviz.errors import TableError
from gemviz.files.tables.cells import class_key, folded
from gemviz.files.tables.table import Table
from gemviz.model import UNKNOWN
from gemviz.model.arrays import Floats, Ints
from gemviz.model.dataset import NO_CLASS, Dataset
from gemviz.model.method import Classifier
from gemviz.model.validation.sources import SmoothedPoints
from gemviz.model.wording import counted, joined, listed_names, quoted, three_digit_percent

COUNT = 1000
OUTCOMES = ("right", "wrong", "no answer")
SMOOTHED = (
    "They are blurred copies of your own points, not truly new ones, so the count may flatter."
)


@dataclass(frozen=True, eq=False)
class NewPoints:
    """Points (m, d), labelled in a classifier's two classes.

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


def outcomes(fit: Classifier, new: NewPoints) -> Outcomes:
    answers = fit.predict(new.X)
    right, unanswered = answers == new.y, answers == UNKNOWN
    return Outcomes(new.X[right], new.X[~right & ~unanswered], new.X[unanswered])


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
    X, y = SmoothedPoints(points.X, points.y).draw(COUNT, rng)
    return NewPoints(X, y, "near yours", (SMOOTHED,))


def table_points(data: Prepared, table: Table, name: str) -> NewPoints:
    """Take the labelled rows of a second table, or `COUNT` of them at random.

    Raises:
        TableError: If its features or labels cannot be matched with those of `data`.
    """
    X, usable, notes = features_in(table, data)
    classes = table.columns[_label_column(table, data.whole)].classes
    sides = [_side_of(class_name, data) for class_name in classes.names]
    y = np.array([*sides, NO_CLASS])[classes.of_row]
    rows = np.flatnonzero(usable & (y != NO_CLASS))
    if not len(rows):
        wanted = listed_names(data.points.class_names)
        raise TableError(f"No complete row of the new table is labelled with one of {wanted}.")
    if left_out := int(usable.sum()) - len(rows):
        notes.append(f"Left out {counted(left_out, 'row')} with no label, or of another class.")
    if len(rows) > COUNT:
        notes.insert(0, f"They were picked at random from its {len(rows):,} rows.")
        rows = np.sort(np.random.default_rng(0).choice(rows, COUNT, replace=False))
    own = {*map(tuple, data.points.X.tolist())}
    if seen := sum(tuple(row) in own for row in X[rows].tolist()):
        notes.insert(0, f"{seen:,} of them coincide with your own points, and may not be new.")
    return NewPoints(X[rows], y[rows], f"from {name}", tuple(filter(None, notes)))


def _label_column(table: Table, whole: Dataset) -> int:
    names = [*map(folded, table.names)]
    if names.count(folded(whole.label.name)) == 1:
        return names.index(folded(whole.label.name))
    # Points that came from no table have no heading to go by.
    if whole.label_position is None and len(names) == len(whole.column_names):
        features = {*map(folded, whole.feature_names)}
        others = [index for index, name in enumerate(names) if name not in features]
        if len(others) == 1:
            return others[0]
    raise TableError(
        f"The new table needs one column {quoted(whole.label.name)}, with the true labels. "
        "File > Classify a File takes a table without them."
    )


def _side_of(name: str, data: Prepared) -> int:
    """Return which of the two classes a new table's class is, or NO_CLASS for a third one."""
    two, known = data.points.class_names, data.whole.class_names
    alike = [each for each in (*two, *known) if class_key(each) == class_key(name)]
    if not alike:
        raise TableError(
            f"The new table has the class {quoted(name)}, which is none of {listed_names(known)}."
        )
    name = name if name in alike else alike[0]
    if name in two:
        return two.index(name)
    return two.index(REST) if REST in two and REST not in known else NO_CLASS
