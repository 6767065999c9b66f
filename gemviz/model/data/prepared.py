"""The one way from a dataset to the points that a method fits.

The window, the commands, the scikit-learn classifiers and the folds of a cross-validation all take
it, so they agree.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from gemviz.errors import TableError
from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.data.cells import class_key
from gemviz.model.data.columns import NO_CLASS
from gemviz.model.data.dataset import REST, Dataset
from gemviz.model.data.encoding import Encoding, View
from gemviz.model.data.partition import USUAL_SHARE, Partition, aside_rows, n_of_law
from gemviz.model.data.premises import drifts, sorting_column
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.schema import Schema, check_numbers, check_sizes, named
from gemviz.model.method import Method
from gemviz.model.scaling import Scaling
from gemviz.model.tcm.order import shuffled_order
from gemviz.model.wording import counted, listed_names, quoted

# Stands for the class of which a one-class table has no rows.
ABSENT = "other"


class Prepared:
    """A dataset under a preparation. Immutable.

    Attributes:
        rows: The usable rows with the chosen features, in order, and in the dataset's own classes.
        labelled: The same in the classes that a method tells apart.
        points: The same in a method's coordinates: with gaps filled, words coded, or in the view.
            Each of the three is the one before it, if nothing had to change.
        own_share: The share of the rows that the preparation sets aside, whatever the method.
        share: That or, if it is 0, the method's `usual_share`.
        aside: The rows that are set aside.
        sorted_by: The label or feature by which the dataset is plainly grouped or sorted, or "".
        order_is_mended: Whether the rows were shuffled because of that.
        file_order: All the rows, in their order before it was mended.

    Raises:
        TableError: If the preparation does not suit the dataset, or leaves no rows.
    """

    def __init__(
        self, dataset: Dataset, preparation: Preparation | None = None, usual_share: float = 0.0
    ) -> None:
        self.dataset = dataset
        self.preparation = preparation or Preparation()
        self._groups = _groups(dataset, self.preparation)
        wanted = _marked(dataset, [*chain(*self._groups)])[dataset.y]
        may_learn = bool(self.preparation.set_aside != 0 or self.preparation.view or usual_share)
        chosen = _with_features(dataset, self.preparation.features, may_learn)
        incomplete = wanted & has_gaps(chosen.X)
        self.own_share = _share(self.preparation, bool(chosen.word_columns or incomplete.any()))
        self.share = self.own_share or usual_share
        self._by_share = {self.share: self}

        self._skipped = dataset.y == NO_CLASS
        if not self.share:
            self._skipped |= incomplete
        self._kept = wanted & ~self._skipped
        if len(dataset) and not self._kept.any():
            names = listed_names([*chosen.feature_names, dataset.label.name])
            raise TableError(f"No row has a value in each of {names}.")
        rows = chosen if self._kept.all() else chosen.taken(np.flatnonzero(self._kept))
        check_sizes(rows.features, rows.X, rows.lines)

        self.sorted_by = self._sorting_column(rows)
        self.order_is_mended = bool(self.sorted_by) and not self.preparation.keep_order
        self.rows, self.file_order = self._ordered(rows)
        # Mending the order does not change which rows a seed sets aside.
        self.aside = self.file_order[aside_rows(len(rows), self.share, self.preparation.aside_seed)]
        self.labelled = self._merged(self.rows)
        self.points = self._encoded(self.labelled)

    def under(self, method: Method) -> "Prepared":
        """Return the same, with the rows set aside that a method needs."""
        share = self.own_share or method.usual_share
        if share not in self._by_share:
            other = self._by_share[share] = Prepared(self.dataset, self.preparation, share)
            other._by_share = self._by_share
        return self._by_share[share]

    def changed(self, **changes: Any) -> "Prepared":
        """Prepare the same dataset with other values for these fields of `Preparation`."""
        return Prepared(self.dataset, replace(self.preparation, **changes))

    def same_as(self, other: "Prepared") -> bool:
        return self.preparation == other.preparation and self.dataset.same_as(other.dataset)

    @property
    def remaining(self) -> Preparation:
        """The preparation for these rows as a dataset of their own, which are in order already."""
        set_aside = self.own_share or self.preparation.set_aside
        return replace(self.preparation, shuffle_seed=None, set_aside=set_aside)

    @property
    def n(self) -> int:
        """The N that the guarantee rests on."""
        return n_of_law(len(self.points), self.share)

    @cached_property
    def schema(self) -> Schema:
        whole = self.whole
        return Schema(
            self.rows.features,
            whole.label,
            whole.column_names,
            whole.label_position is not None,
            self.points.class_names,
            whole.class_names,
        )

    @cached_property
    def encoding(self) -> Encoding | None:
        """How gaps are filled, words are coded and the view is made. It needs rows set aside."""
        if not (self.share and len(self.labelled)):
            return None
        rows = self.labelled.taken(self.aside) if len(self.aside) else self.labelled
        with _refusing_the_features():
            return Encoding.learned(rows.X, rows.y, rows.word_columns, bool(self.preparation.view))

    @cached_property
    def scaling(self) -> Scaling | None:
        standardised = self.preparation.standardised and not self.preparation.view
        return Scaling.of(self.points.X, self.aside) if standardised and len(self.points) else None

    @property
    def scaled_by_itself(self) -> bool:
        """Whether the scaling comes from the fitted rows, which the theorem does not cover."""
        return self.preparation.standardised and not self.share

    @cached_property
    def X(self) -> Floats:
        """The coordinates that the methods see."""
        return self.scaling.apply(self.points.X) if self.scaling else self.points.X

    def coordinates_of(self, new_rows: Floats) -> Floats:
        """Take other rows with the same features to the coordinates of `X`."""
        points = self.encoding.apply(new_rows) if self.encoding else new_rows
        return self.scaling.apply(points) if self.scaling else points

    @cached_property
    def partition(self) -> Partition:
        return Partition.of(self.X, self.points.y, self.aside)

    @cached_property
    def fitted_points(self) -> Dataset:
        """The N points that a method fits. Row 0 is the starting point."""
        return self.points.taken(self.partition.rows) if len(self.aside) else self.points

    @cached_property
    def fresh(self) -> Ints:
        """Those of `file_order` that had no part in making the coordinates."""
        if self.points is self.labelled and self.scaling is None:
            return self.file_order
        return self.file_order[~np.isin(self.file_order, self.aside)]

    @property
    def whole(self) -> Dataset:
        """The dataset or, if that is an edited part of a table, the table."""
        return self.dataset if self.dataset.source is None else self.dataset.source

    @property
    def single_class(self) -> str:
        """The class that is set against several others, or "" if none are merged."""
        if all(len(group) < 2 for group in self._groups):
            return ""
        return self.points.class_names[len(self._groups[0]) > 1]

    @property
    def shuffled(self) -> bool:
        """Whether the user asked for a random order, and no hand has changed the rows since."""
        earlier = self.dataset.shuffle_seed is not None and not self.dataset.hand_edits
        return earlier or self.preparation.shuffle_seed is not None

    @property
    def shuffle_seed(self) -> int | None:
        """The seed by which the rows were shuffled here, on request or to mend their order."""
        return (
            self.preparation.aside_seed if self.order_is_mended else self.preparation.shuffle_seed
        )

    @property
    def skipped_lines(self) -> list[int]:
        """The lines of the rows that miss a needed value."""
        lines: list[int] = self.dataset.lines[self._skipped].tolist()
        return lines

    @property
    def rows_of_other_classes(self) -> int:
        """How many rows are left out, since two other classes were chosen."""
        return int(np.count_nonzero(~self._kept & ~self._skipped))

    @cached_property
    def drifts(self) -> bool:
        """Whether the rows change as the table goes on. For a table, this takes some 30 ms."""
        points = self.points
        if points.known_population or self.shuffled or self.sorted_by or len(points) < 2:
            return False
        # The test would hold up every edit, and edited points have no guarantee to lose.
        return "edited" not in points.hand_edits and drifts(self.X, points.y, self.fresh)

    @cached_property
    def features_used(self) -> str:
        used = len(self.rows.features)
        offered = len({*self.whole.learnable, *self.rows.feature_names})
        count = counted(used, "feature") if used == offered else f"{used:,} of {offered:,} features"
        return f"a view of {count}" if self.preparation.view else count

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
        points = self.points.taken(self.aside) if self.own_share else self.points
        with _refusing_the_features():
            return View.learned(points.X, points.y)

    def _sorting_column(self, rows: Dataset) -> str:
        # A hand places its points in the order that it wants.
        if self.shuffled or rows.known_population or rows.hand_edits or len(rows) < 2:
            return ""
        dataset = self.dataset
        position = {name: index for index, name in enumerate(dataset.feature_names)}
        names = (*rows.feature_names, *dataset.measured)
        columns = {name: dataset.X[:, position[name]][self._kept] for name in names}
        return sorting_column(dataset.label.name, rows.without_empty_classes().y, columns)

    def _ordered(self, rows: Dataset) -> tuple[Dataset, Ints]:
        """Return the rows after any shuffle, and their `file_order`."""
        if self.shuffle_seed is None:
            # An edit keeps the rows in their mended order, so only their lines tell the file's.
            may_be_mended = rows.hand_edits == {"edited"} and rows.shuffle_seed is None
            return rows, np.argsort(rows.lines) if may_be_mended else np.arange(len(rows))
        order = shuffled_order(len(rows), self.shuffle_seed)
        rows = rows.taken(order)
        if self.order_is_mended:
            return rows, np.argsort(order)
        hand_edits = rows.hand_edits - {"start_chosen"}
        rows = replace(rows, shuffle_seed=self.shuffle_seed, hand_edits=hand_edits)
        return rows, np.arange(len(rows))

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
        with _refusing_the_features():
            X = self.encoding.apply(rows.X)
        X.flags.writeable = False
        check_sizes(features, X, rows.lines)
        return replace(rows, X=X, features=features, population=None)


def default_positive(names: Sequence[str]) -> int | None:
    """Of two classes the later becomes 1, and of more the first. A lone class is 0 unless "1"."""
    if len(names) == 2:
        return 1
    return 0 if len(names) > 2 or tuple(names) == ("1",) else None


def has_gaps(X: Floats) -> Mask:
    """Mark the rows that miss a value."""
    missing = np.isnan(X)
    return np.asarray(missing.any(axis=1)) if missing.any() else np.zeros(len(X), np.bool_)


def _share(preparation: Preparation, has_words_or_gaps: bool) -> float:
    """Return the share of the rows that a preparation sets aside."""
    if preparation.set_aside:
        return preparation.set_aside
    has_to_learn = has_words_or_gaps or preparation.standardised
    if preparation.view or (has_to_learn and preparation.set_aside is None):
        return USUAL_SHARE
    return 0.0


@contextmanager
def _refusing_the_features() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise TableError(f"These features cannot be used: {error}.") from None


def _with_features(dataset: Dataset, names: Sequence[str] | None, with_words: bool) -> Dataset:
    """Keep the named features, or else all that can be learned from."""
    if names is None:
        names = dataset.learnable if with_words else dataset.measured
    if not names:
        raise TableError(_why_no_feature(dataset))
    position = {name: index for index, name in enumerate(dataset.feature_names)}
    uses = Counter(names)
    for name in names:
        if uses[name] > 1 or (name == dataset.label.name and name not in position):
            raise TableError(f"Column {quoted(name)} is chosen twice.")
        if name not in position:
            raise no_such_column(name, dataset.column_names)
    columns = [position[name] for name in names]
    features = tuple(dataset.features[index] for index in columns)
    check_numbers([feature for feature in features if not (with_words and feature.categories)])
    if columns == list(range(len(dataset.features))):
        return dataset
    X = dataset.X.take(columns, axis=1)
    X.flags.writeable = False
    return replace(dataset, X=X, features=features, label_position=None, population=None)


def _why_no_feature(dataset: Dataset) -> str:
    problem = f"At least one feature is needed besides the label {quoted(dataset.label.name)}."
    if dataset.learnable and not dataset.measured:
        return f"{problem} The table has only categories, which need rows set aside."
    if dataset.features and not dataset.learnable:
        names = listed_names(dataset.feature_names)
        return f"{problem} In {names} there are only ids, dates, or words that hardly repeat."
    return problem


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
    alike = [index for index, name in enumerate(names) if class_key(name) == class_key(wanted)]
    if len(alike) == 1:
        return alike[0]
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
