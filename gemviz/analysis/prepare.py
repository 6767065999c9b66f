"""From a dataset to the rows that a method sees, with what was assumed or skipped on the way."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from gemviz.analysis.caveats import (
    STANDARDISED,
    Caveat,
    drifts,
    of_hand_edits,
    of_order,
    sorting_column,
)
from gemviz.errors import TableError
from gemviz.model.arrays import LARGEST_COORDINATE, Floats, Ints, Mask
from gemviz.model.data.cells import class_key
from gemviz.model.data.dataset import NO_CLASS, REST, Dataset, Feature, named
from gemviz.model.data.encoding import Encoding, View
from gemviz.model.data.partition import Partition, aside_rows, n_of_law
from gemviz.model.method import Method
from gemviz.model.recipe import Preparation
from gemviz.model.scaling import Scaling
from gemviz.model.tcm.order import ALARM, shuffled_order
from gemviz.model.wording import counted, listed_lines, listed_names, quoted

# Stands for the class of which a one-class table has no rows.
ABSENT = "other"


class Prepared:
    """A dataset under the first part of a recipe. Immutable.

    Attributes:
        rows: The usable rows with the chosen features, in order, and in the dataset's own classes.
        labelled: The same in the classes that a method tells apart.
        points: The same in a method's coordinates: with gaps filled, words coded, or in the view.
            Each of the three is the one before it, if nothing had to change.
        share: Of the rows, that is set aside: the preparation's, or else `usual_share`.
        aside: Those rows.

    Raises:
        TableError: If the preparation does not suit the dataset, or leaves no rows.
    """

    def __init__(
        self, dataset: Dataset, preparation: Preparation | None = None, usual_share: float = 0.0
    ) -> None:
        self.dataset, self.preparation = dataset, preparation or Preparation()
        self.share = self.preparation.share or usual_share
        self._by_share = {self.share: self}
        self._columns = _columns_of(dataset, self.preparation.features, bool(self.share))
        self._groups = _groups(dataset, self.preparation)
        chosen = self._chosen_features()
        wanted = _marked(dataset, [*chain(*self._groups)])[dataset.y]
        self._skipped = (dataset.y == NO_CLASS) | (wanted & has_gaps(chosen.X) & (not self.share))
        self._kept = wanted & ~self._skipped
        if len(dataset) and not self._kept.any():
            names = listed_names([*chosen.feature_names, dataset.label.name])
            raise TableError(f"No row has a value in each of {names}.")
        rows = chosen if self._kept.all() else chosen.taken(np.flatnonzero(self._kept))
        check_sizes(rows.features, rows.X, rows.lines)
        if (seed := self.preparation.shuffle_seed) is not None:
            rows = rows.taken(shuffled_order(len(rows), seed))
            rows = replace(rows, shuffle_seed=seed, hand_edits=rows.hand_edits - {"start_chosen"})
        self.rows, self.labelled = rows, self._merged(rows)
        self.aside = aside_rows(len(rows), self.share, self.preparation.aside_seed)
        self.points = self._encoded(self.labelled)

    def under(self, method: Method) -> "Prepared":
        """Return the same, with the rows set aside that a method needs."""
        share = self.preparation.share or method.usual_share
        if share not in self._by_share:
            other = self._by_share[share] = Prepared(self.dataset, self.preparation, share)
            other._by_share = self._by_share
        return self._by_share[share]

    @property
    def n(self) -> int:
        """The N that the guarantee rests on."""
        return n_of_law(len(self.points), self.share)

    @cached_property
    def encoding(self) -> Encoding | None:
        if not (self.share and len(rows := self.labelled)):
            return None
        rows = rows.taken(self.aside) if len(self.aside) else rows
        with _refusing_the_view():
            return Encoding.learned(rows.X, rows.y, rows.word_columns, bool(self.preparation.view))

    @cached_property
    def partition(self) -> Partition:
        return Partition.of(self.X, self.points.y, self.aside)

    @cached_property
    def fitted_points(self) -> Dataset:
        """The N points that a method fits. Row 0 is the starting point."""
        return self.points.taken(self.partition.rows) if len(self.aside) else self.points

    @cached_property
    def fresh(self) -> Ints:
        """The rows that had no part in making the coordinates."""
        learned = self.points is not self.labelled or self.scaling is not None
        return np.delete(np.arange(len(self.points)), self.aside if learned else [])

    @property
    def is_flat(self) -> bool:
        """Whether the points lie in a plane, where a picture can show the classifier itself."""
        return len(self.points.features) == 2

    @property
    def is_editable(self) -> bool:
        """Whether a place on the canvas stands for one row of the table."""
        return self.is_flat and self.points.features == self.rows.features

    @cached_property
    def shown(self) -> Dataset:
        """The points as the canvas has them."""
        return self.flattened(self.points)

    def flattened(self, points: Dataset) -> Dataset:
        """Map points in a method's coordinates to those of the canvas."""
        if self.is_flat:
            return points
        features = named(*self._flat_view.names(points.feature_names))
        return replace(points, X=self._flat_view.apply(points.X), features=features)

    @cached_property
    def _flat_view(self) -> View:
        """It only makes a picture, so it may learn from all rows."""
        points = self.points.taken(self.aside) if self.preparation.share else self.points
        with _refusing_the_view():
            return View.learned(points.X, points.y)

    @cached_property
    def features_used(self) -> str:
        used = len(self.rows.features)
        offered = len({*self.whole.learnable, *self.rows.feature_names})
        count = counted(used, "feature") if used == offered else f"{used:,} of {offered:,} features"
        return f"a view of {count}" if self.preparation.view else count

    @cached_property
    def scaling(self) -> Scaling | None:
        standardised = self.preparation.standardised and not self.preparation.view
        return Scaling.of(self.points.X, self.aside) if standardised and len(self.points) else None

    @cached_property
    def X(self) -> Floats:
        """The coordinates that the methods see."""
        return self.scaling.apply(self.points.X) if self.scaling else self.points.X

    @property
    def whole(self) -> Dataset:
        """The dataset or, if that is an edited part of a table, the table."""
        return self.dataset if self.dataset.source is None else self.dataset.source

    @property
    def sets_one_against_rest(self) -> bool:
        return any(len(group) > 1 for group in self._groups)

    @property
    def shuffled(self) -> bool:
        """Whether the order is a random one. It no longer is once a hand has changed the rows."""
        earlier = self.dataset.shuffle_seed is not None and not self.dataset.hand_edits
        return earlier or self.preparation.shuffle_seed is not None

    @property
    def skipped_lines(self) -> list[int]:
        """The lines of the rows that miss a needed value."""
        lines: list[int] = self.dataset.lines[self._skipped].tolist()
        return lines

    @property
    def notes(self) -> tuple[str, ...]:
        """Short sentences on what was assumed or skipped."""
        return tuple(filter(None, (*self.dataset.notes, *self._notes(), self.merging_note)))

    @property
    def merging_note(self) -> str:
        """The one of `notes`, if any, that says how many classes were made two."""
        if not self.sets_one_against_rest:
            return ""
        single = self.points.class_names[len(self._groups[0]) > 1]
        return (
            f"Column {quoted(self.dataset.label.name)} has {len(self.dataset.class_names):,} "
            f"classes: {quoted(single)} is set against the rest."
        )

    @cached_property
    def sorted_by(self) -> str:
        """The label or feature by which the rows are plainly grouped or sorted, or ""."""
        if self.shuffled or len(self.rows) < 2:
            return ""
        dataset = self.dataset
        measured = (i for i, feature in enumerate(dataset.features) if feature.kind == "number")
        columns = {
            dataset.features[index].name: dataset.X[:, index][self._kept]
            for index in (*self._columns, *measured)
        }
        return sorting_column(dataset.label.name, self.rows.without_empty_classes().y, columns)

    @cached_property
    def caveats(self) -> tuple[Caveat, ...]:
        """What the data take from any guarantee. For a table, the first call takes some 30 ms."""
        scaled = (STANDARDISED,) if self.preparation.standardised and not self.share else ()
        return (*of_hand_edits(self.points), *of_order(self._sign_of_order()), *scaled)

    def changed(self, **changes: Any) -> "Prepared":
        """Prepare the same dataset with other values for these fields of `Preparation`."""
        return Prepared(self.dataset, replace(self.preparation, **changes))

    def same_as(self, other: "Prepared") -> bool:
        return self.preparation == other.preparation and self.dataset.same_as(other.dataset)

    def _chosen_features(self) -> Dataset:
        dataset, columns = self.dataset, self._columns
        if columns == list(range(len(dataset.features))):
            return dataset
        features = tuple(dataset.features[index] for index in columns)
        X = dataset.X.take(columns, axis=1)
        return replace(dataset, X=X, features=features, label_position=None, population=None)

    def _merged(self, rows: Dataset) -> Dataset:
        if self._groups == [[label] for label in range(len(rows.class_names))]:
            return rows
        names = tuple(_side_name(rows.class_names, side) for side in self._groups)
        y = _marked(rows, self._groups[1])[rows.y].astype(np.intp)
        return replace(rows, y=y, class_names=names, population=None)

    def _encoded(self, rows: Dataset) -> Dataset:
        recoded = self.preparation.view or rows.word_columns
        if not (self.share and (recoded or np.isnan(rows.X).any()) and self.encoding):
            return rows
        features = named(*self.encoding.names(rows.features)) if recoded else rows.features
        check_sizes(features, X := self.encoding.apply(rows.X), rows.lines)
        return replace(rows, X=X, features=features, population=None)

    def _notes(self) -> Iterator[str]:
        chosen, ids = set(self._columns), []
        for index, feature in enumerate(self.dataset.features):
            if index in chosen or feature.kind == "word":
                yield feature.note
            elif feature.kind == "id":
                ids.append(feature.name)
        if ids:
            yield f"Took {listed_names(ids)} for row numbers or ids."
        yield self.dataset.label.class_note
        yield missing_value_note("Skipped", self.rows.features, self.skipped_lines)
        if self.points is not self.labelled:
            yield from encoding_notes(
                self.encoding, self.rows.features, self.rows.X, self.rows.lines
            )
        if left_out := np.count_nonzero(~self._kept & ~self._skipped):
            yield f"Left out {counted(int(left_out), 'row')} of other classes."

    def _sign_of_order(self) -> str:
        points = self.points
        if points.known_population or self.shuffled or len(points) < 2:
            return ""
        if self.sorted_by:
            # With rows set aside at random, the start is not the first row.
            return (
                "" if self.share else f"the rows are sorted or grouped by {quoted(self.sorted_by)}"
            )
        fresh = self.fresh
        # The test would hold up every edit, and edited points have no guarantee to lose.
        if "edited" not in points.hand_edits and drifts(self.X[fresh], points.y[fresh]):
            return f"the rows seem to drift, since TCM's martingale passes {ALARM}"
        return ""


def default_positive(names: Sequence[str]) -> int | None:
    """Of two classes the later becomes 1, and of more the first. A lone class is 0 unless "1"."""
    if len(names) == 2:
        return 1
    return 0 if len(names) > 2 or tuple(names) == ("1",) else None


def has_gaps(X: Floats) -> Mask:
    """Mark the rows that miss a value."""
    missing = np.isnan(X)
    return np.asarray(missing.any(axis=1)) if missing.any() else np.zeros(len(X), np.bool_)


def check_numbers(features: Sequence[Feature]) -> None:
    """Refuse a column of words, or of numbers that can be read in two ways."""
    for feature in features:
        if feature.kind == "word":
            raise TableError(f"Column {quoted(feature.name)} does not hold numbers.")
        if feature.doubt:
            raise TableError(feature.doubt)


def check_sizes(features: Sequence[Feature], X: Floats, lines: Ints) -> None:
    """Refuse a value that is too large to compute with."""
    if (too_large := np.abs(X) > LARGEST_COORDINATE).any():
        row, column = np.argwhere(too_large)[0]
        raise TableError(
            f"The value in column {quoted(features[column].name)} (line {lines[row]}) is too "
            f"large: the limit is {LARGEST_COORDINATE:g} in size."
        )


def missing_value_note(verb: str, features: Sequence[Feature], lines: Sequence[int]) -> str:
    """Say what became of the rows on these `lines`, which miss a value."""
    if not lines:
        return ""
    note = f"{verb} {counted(len(lines), 'row')} with a missing value: {listed_lines(lines)}."
    for feature in (feature for feature in features if feature.words):
        if line := next((line for line in lines if line in feature.words), 0):
            return f"{note} {quoted(feature.words[line])} on line {line} is not a number."
    return note


def encoding_notes(
    encoding: Encoding | None, features: Sequence[Feature], X: Floats, lines: Ints
) -> Iterator[str]:
    """Count the rows that had a gap filled, and those with a category that was not learned."""
    if encoding:
        yield missing_value_note("Filled in", features, lines[has_gaps(X)].tolist())
        if unseen := lines[encoding.unseen(X)].tolist():
            yield (
                f"Coded a category that the rows set aside lack as none, in "
                f"{counted(len(unseen), 'row')}: {listed_lines(unseen)}."
            )


@contextmanager
def _refusing_the_view() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise TableError(f"These features cannot be used: {error}.") from None


def _columns_of(dataset: Dataset, names: Sequence[str] | None, with_words: bool) -> list[int]:
    if names is None:
        usual = {*(dataset.learnable if with_words else dataset.measured)}
        columns = [i for i, name in enumerate(dataset.feature_names) if name in usual]
    else:
        position = {name: index for index, name in enumerate(dataset.feature_names)}
        uses = Counter([*names, *[dataset.label.name] * (dataset.label.name not in position)])
        for name in names:
            if uses[name] > 1:
                raise TableError(f"Column {quoted(name)} is chosen twice.")
            if name not in position:
                raise no_such_column(name, dataset.column_names)
        columns = [position[name] for name in names]
    if not columns:
        raise TableError("At least one feature is needed.")
    chosen = (dataset.features[index] for index in columns)
    check_numbers([each for each in chosen if not (with_words and each.categories)])
    return columns


def no_such_column(name: str, names: Sequence[str]) -> TableError:
    return TableError(f"There is no column {quoted(name)}: the table has {listed_names(names)}.")


def _groups(dataset: Dataset, preparation: Preparation) -> list[list[int]]:
    """Return, for each label that a method sees, the dataset's classes that get it."""
    names = dataset.class_names
    positive, negative = (
        None if name is None else _find_class(dataset, name)
        for name in (preparation.positive, preparation.negative)
    )
    if positive is None and negative is None:
        if preparation.all_classes and len(names) > 2:
            return [[label] for label in range(len(names))]
        positive = default_positive(names)
    elif positive is not None and positive == negative:
        raise TableError(f"The class {quoted(names[positive])} cannot be set against itself.")
    rest = [index for index in range(len(names)) if index not in (positive, negative)]
    if negative is None:
        return [rest, [] if positive is None else [positive]]
    return [[negative], rest if positive is None else [positive]]


def _find_class(dataset: Dataset, wanted: str) -> int:
    names = dataset.class_names
    if wanted in names:
        return names.index(wanted)
    for index, name in enumerate(names):
        if class_key(name) == class_key(wanted):
            return index
    raise TableError(
        f"Column {quoted(dataset.label.name)} has no class {quoted(wanted)}: "
        f"it has {listed_names(names) or 'none'}."
    )


def _marked(dataset: Dataset, classes: list[int]) -> Mask:
    """Return a mask to index by labels. Its last entry, for NO_CLASS, is never set."""
    marked = np.zeros(len(dataset.class_names) + 1, np.bool_)
    marked[classes] = True
    return marked


def _side_name(names: tuple[str, ...], side: list[int]) -> str:
    if len(side) == 1:
        return names[side[0]]
    name = REST if side else ABSENT
    return f"not {name}" if name in names else name
