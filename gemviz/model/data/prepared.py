"""The one way from a dataset to the points that a method fits.

The window, the commands, the scikit-learn classifiers and the folds of a cross-validation all take
it, so they agree.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from gemviz.errors import TableError
from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.data.classes import ClassChoice
from gemviz.model.data.columns import NO_CLASS
from gemviz.model.data.dataset import Dataset, no_such_column
from gemviz.model.data.encoding import Encoding, View
from gemviz.model.data.familiar import Familiar, count_outliers, extreme_rows
from gemviz.model.data.order import shuffled_order
from gemviz.model.data.premises import Premises
from gemviz.model.data.preparation import (
    DEFAULT_SET_ASIDE,
    Partition,
    Preparation,
    aside_rows,
    n_of_law,
)
from gemviz.model.data.scaling import Scaling
from gemviz.model.data.schema import Schema, check_numbers, check_sizes, named
from gemviz.model.wording import counted, listed_names, quoted

# The second axis of a picture of one feature, which only keeps its points apart.
SPREAD_AXIS = "random spread (no meaning)"


class Prepared:
    """A dataset under a preparation. Immutable.

    Attributes:
        rows: The usable rows with the chosen features, in order, and in the dataset's own classes.
        labelled: The same in the classes that a method tells apart.
        points: The same in a method's coordinates: with gaps filled, words coded, or in the view.
            Each of the three is the one before it, if nothing had to change.
        own_share: The share of the rows that the preparation sets aside, whatever the method.
        share: `own_share` or, if that is 0, the method's `default_set_aside`.
        aside: The rows that are set aside.
        premises: What was found of copies, groups and the order.
        order_is_mended: Whether the rows were shuffled because they are plainly sorted.
        file_order: The independent rows, in their order before it was mended. Any other rows
            belong to a group that is set aside.
        learned: A cache of what each method has learned from those rows, as plain JSON, by the
            recipe's `training`. A document stores it, so that nothing is trained anew.

    Raises:
        TableError: If the preparation does not suit the dataset, or leaves no rows.
    """

    def __init__(
        self,
        dataset: Dataset,
        preparation: Preparation | None = None,
        default_set_aside: float = 0.0,
    ) -> None:
        self.dataset = dataset
        self.preparation = preparation or Preparation()
        self._classes = ClassChoice.of(dataset, self.preparation)
        wanted = self._classes.wanted(dataset)
        may_learn = bool(
            self.preparation.set_aside != 0 or self.preparation.view or default_set_aside
        )
        chosen = _with_features(dataset, self.preparation, may_learn)
        incomplete = wanted & has_gaps(chosen.X)
        self.own_share = _share(self.preparation, bool(chosen.word_columns or incomplete.any()))
        self.share = self.own_share or default_set_aside
        self._by_share = {self.share: self}
        self.learned: dict[Hashable, dict[str, Any] | None] = {}

        self._skipped = dataset.y == NO_CLASS
        if not self.share:
            self._skipped |= incomplete
        self._kept = wanted & ~self._skipped
        if len(dataset) and not self._kept.any():
            names = listed_names([*chosen.feature_names, dataset.label.name])
            raise TableError(f"No row has a value in each of {names}.")
        self.premises = Premises(dataset, self.preparation, chosen.feature_names, self._kept)
        self.order_is_mended = bool(self.premises.sorted_by) and not self.preparation.keep_order
        self.rows, self.file_order, self.aside = self._arranged(chosen)
        check_sizes(self.rows.features, self.rows.X, self.rows.lines)
        self.labelled = self._classes.applied(self.rows)
        self.points = self._encoded(self.labelled)

    def with_default_set_aside(self, share: float) -> "Prepared":
        """Return the same with this share set aside, unless the preparation has its own."""
        share = self.own_share or share
        if share not in self._by_share:
            other = Prepared(self.dataset, self.preparation, share)
            self._by_share[share] = other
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
        # They no longer have the column that made any groups.
        group = None if self.preparation.group else self.preparation.group
        return replace(self.preparation, shuffle_seed=None, set_aside=set_aside, group=group)

    @property
    def n(self) -> int:
        """The N that the guarantee rests on."""
        return n_of_law(len(self.file_order), self.share)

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
            self.premises.group_column,
        )

    @cached_property
    def encoding(self) -> Encoding | None:
        """How gaps are filled, words are coded and the view is made. It needs rows set aside."""
        if not (self.share and len(self.labelled)):
            return None
        rows = self.labelled.taken(self.aside) if len(self.aside) else self.labelled
        with _as_feature_error():
            return Encoding.learned(rows, bool(self.preparation.view))

    @cached_property
    def familiar(self) -> Familiar:
        """What a row looks like: as those set aside do or, without any, as the fitted rows do."""
        rows = self.labelled
        if len(self.aside):
            familiar = Familiar.learned(rows.taken(self.aside))
            is_odd = familiar.is_odd(rows.X, self.encoding)
            odd_rows = int(np.count_nonzero(np.delete(is_odd, self.aside)))
            fitted = len(rows) - len(self.aside)
            return replace(familiar, declines=self._declines, rows=fitted, odd_rows=odd_rows)
        return replace(
            Familiar.learned(rows),
            declines=self._declines,
            rows=len(rows),
            odd_rows=count_outliers(rows.X),
        )

    @cached_property
    def declined(self) -> Ints:
        """The rows that get no answer, since they are unlike those set aside."""
        if not (len(self.aside) and self._declines):
            return np.arange(0)
        return np.flatnonzero(self.familiar.is_odd(self.labelled.X, self.encoding))

    @property
    def range_rows(self) -> Ints:
        """The fitted rows that decide which new rows are declined, if any do."""
        is_own = not len(self.aside) and self._declines
        return extreme_rows(self.labelled.X) if is_own else np.arange(0)

    @property
    def _declines(self) -> bool:
        """Whether unfamiliar rows get no answer.

        A plain fit in the plane keeps the paper's answers, and an old document keeps its own.
        """
        is_plain = self.is_flat and not len(self.aside)
        return not (is_plain or self.dataset.predates_checks)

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
    def is_table(self) -> bool:
        """Whether the rows are a table's, as opposed to generated or edited by hand."""
        dataset = self.dataset
        return bool(len(dataset)) and not (dataset.population or dataset.hand_edits)

    @property
    def single_class(self) -> str:
        """The class that is set against several others, or "" if none are merged."""
        label = self._classes.single
        return "" if label is None else self.points.class_names[label]

    @property
    def shuffled(self) -> bool:
        """Whether the user asked for a random order, and has not edited the rows since."""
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
    def drift(self) -> str | None:
        """As `Premises.drift` gives it. For a table, the first call takes up to half a second."""
        # In the table's own classes: several that were merged may well follow one another.
        return self.premises.drift(self.points.X, self.rows.y, self.file_order)

    @cached_property
    def features_used(self) -> str:
        """How many features are used, in words such as "2 of 5 features"."""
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
        if len(points.features) == 1:
            # The band is about as flat as the canvas, whose axes share a scale.
            width = float(np.ptp(self.points.X)) if len(self.points) else 0.0
            heights = np.random.default_rng(0).uniform(0, 0.6, len(points)) * (width or 1)
            features = (*points.features, *named(SPREAD_AXIS))
            return replace(points, X=np.column_stack((points.X, heights)), features=features)
        features = named(*self._flat_view.names(points.feature_names))
        return replace(points, X=self._flat_view.apply(points.X), features=features)

    @cached_property
    def _flat_view(self) -> View:
        """The view for the canvas. It only makes a picture, so it may learn from all rows."""
        points = self.points.taken(self.aside) if self.own_share else self.points
        with _as_feature_error():
            return View.learned(points.X, points.y)

    def _arranged(self, chosen: Dataset) -> tuple[Dataset, Ints, Ints]:
        """Return the `rows` after any shuffle, their `file_order`, and those set `aside`."""
        independent = self.premises.independent
        order = file_order = np.arange(len(independent))
        if self.shuffle_seed is not None:
            order = shuffled_order(len(independent), self.shuffle_seed)
        never_shuffled = self.shuffle_seed is None and chosen.shuffle_seed is None
        if self.order_is_mended:
            # Mending the order does not change which rows a seed sets aside.
            file_order = np.argsort(order)
        elif chosen.hand_edits == {"edited"} and never_shuffled:
            # An edit keeps the rows in their mended order, so only their lines tell the file's.
            file_order = np.argsort(chosen.lines[independent])
        aside = file_order[aside_rows(len(order), self.share, self.preparation.aside_seed)]
        companions = self.premises.companions(independent[order[aside]])
        taken = np.append(independent[order], companions)

        rows = chosen if np.array_equal(taken, np.arange(len(chosen))) else chosen.taken(taken)
        if self.preparation.shuffle_seed is not None:
            hand_edits = rows.hand_edits - {"start_chosen"}
            rows = replace(rows, shuffle_seed=self.shuffle_seed, hand_edits=hand_edits)
        return rows, file_order, np.append(aside, len(order) + np.arange(len(companions)))

    def _encoded(self, rows: Dataset) -> Dataset:
        """Fill gaps, code words and apply the view. If none is needed, return `rows` itself."""
        recoded = self.preparation.view or rows.word_columns
        if not (self.share and (recoded or np.isnan(rows.X).any()) and self.encoding):
            return rows
        features = named(*self.encoding.names(rows.features)) if recoded else rows.features
        with _as_feature_error():
            X = self.encoding.apply(rows.X)
        X.flags.writeable = False
        check_sizes(features, X, rows.lines)
        return replace(rows, X=X, features=features, population=None)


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
        return DEFAULT_SET_ASIDE
    return 0.0


@contextmanager
def _as_feature_error() -> Iterator[None]:
    """Turn a ValueError into a TableError that says the features cannot be used."""
    try:
        yield
    except ValueError as error:
        raise TableError(f"These features cannot be used: {error}.") from None


def _with_features(dataset: Dataset, preparation: Preparation, with_words: bool) -> Dataset:
    """Keep the named features, or else all that can be learned from."""
    names = preparation.features
    if names is None:
        ruled_out = {*preparation.exclude, preparation.group}
        usual = dataset.learnable if with_words else dataset.measured
        names = tuple(name for name in usual if name not in ruled_out)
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
        return f"{problem} In {names} there are only ids, dates, copies of the label or free text."
    return problem
