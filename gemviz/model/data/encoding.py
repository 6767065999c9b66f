"""From a table's columns to a method's coordinates: filling gaps, coding categories, and the view.

Only plain numbers are kept, so a saved model repeats it exactly.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.schema import Feature
from gemviz.model.wording import quoted

# The most features for a view. The time to learn one grows with the cube of their number.
MAX_VIEWED = 2000
NAMED_ON_AN_AXIS = 2

# In a column of at most so many categories, each gets a code of its own, however rare it is.
FEW_CATEGORIES = 50
# In any other column, a category needs this many of the rows set aside to get one.
MIN_ROWS_FOR_A_CODE = 2
# Beyond FEW_CATEGORIES, the commonest get codes while the rows set aside come to this many numbers.
ROOM_FOR_CODES = 20_000_000
MAX_CODES = 1000
# The coded table takes 8 bytes for each number, and a fit needs about three times that.
MAX_CODED_NUMBERS = 250_000_000
NUMBERS_AT_ONCE = 2**22


@dataclass(frozen=True, eq=False)
class View:
    """Maps x (d,) to the plane, as ((x − centre) / scales) @ axes, with `axes` of shape (d, 2)."""

    centre: Floats
    scales: Floats
    axes: Floats

    @staticmethod
    def learned(X: Floats, y: Ints) -> "View":
        """Take the axes that best part the classes, and then those of most remaining spread."""
        from sklearn.decomposition import PCA
        from sklearn.preprocessing import StandardScaler

        if not 2 <= X.shape[1] <= MAX_VIEWED:
            raise ValueError(f"a view needs from 2 to {MAX_VIEWED:,} features, got {X.shape[1]:,}")
        scaler = StandardScaler().set_output(transform="default").fit(X)
        Z = scaler.transform(X)
        axes = _discriminants(Z, y)
        while axes.shape[1] < 2:
            # Each feature, less what the axes so far explain of it.
            explained = axes @ np.linalg.lstsq(Z @ axes, Z)[0]
            rest = Z - Z @ explained
            axis = np.eye(len(axes))[axes.shape[1]]
            if np.abs(rest).max() > 1e-9:
                direction = PCA(1, random_state=0).fit(rest).components_[0]
                axis = direction - explained @ direction
            axes = np.column_stack((axes, axis))
        spread = (Z @ axes).std(axis=0)
        heaviest = axes[np.abs(axes).argmax(axis=0), [0, 1]]
        axes = axes * np.sign(heaviest) / np.where(spread > 1e-9, spread, 1)
        return View(scaler.mean_, scaler.scale_, axes)

    def apply(self, X: Floats) -> Floats:
        # Unlike a matrix product, this gives a row the same digits whatever the other rows are.
        Z = np.ascontiguousarray((X - self.centre) / self.scales)
        return np.column_stack([(Z * axis).sum(axis=1) for axis in self.axes.T])

    def names(self, features: Sequence[str]) -> tuple[str, ...]:
        """Name each axis by its heaviest features, with a minus for those that count against it."""

        def term(feature: str) -> str:
            return f"({feature})" if " = " in feature else feature

        def name(number: int, axis: Floats) -> str:
            heaviest = np.argsort(-np.abs(axis), kind="stable")[:NAMED_ON_AN_AXIS]
            terms = (f"{'−' if axis[i] < 0 else '+'} {term(features[i])}" for i in heaviest)
            formula = " ".join(terms).removeprefix("+ ")
            if len(axis) > 2:
                formula += " …"
            return f"axis {number}: {formula}"

        return tuple(name(number, axis) for number, axis in enumerate(self.axes.T, start=1))


def _discriminants(Z: Floats, y: Ints) -> Floats:
    """Return up to two linear discriminant axes (d, ·). Too few rows or classes give none."""
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    classes = len(np.unique(y))
    if 1 < classes < len(y):
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.filterwarnings("ignore", "Only one sample")
            try:
                found = LinearDiscriminantAnalysis("eigen", shrinkage="auto").fit(Z, y)
                return np.array(found.scalings_[:, : min(classes - 1, 2)])
            except np.linalg.LinAlgError:
                pass
    return np.empty((Z.shape[1], 0))


@dataclass(frozen=True, eq=False)
class Encoding:
    """In a table, NaN is a gap, and a column of words holds indices into its categories.

    Attributes:
        fills: For each column, what stands in for a gap: the median, or the commonest category.
        categories: For each column of words, by position, those that get a column of 0 and 1.
            Any other category gets zeros only.
        with_rare: The columns in which those zeros are the shared code of the rare categories.
    """

    fills: Floats
    categories: dict[int, tuple[int, ...]]
    with_rare: frozenset[int] = frozenset()
    view: View | None = None

    @staticmethod
    def learned(rows: Dataset, with_view: bool) -> "Encoding":
        """Learn from rows set aside, or raise ValueError if a column gives nothing to learn."""
        X = rows.X
        y = rows.y
        words = rows.word_columns
        fills = np.zeros(X.shape[1])
        for column in set(range(X.shape[1])) - set(words):
            values = X[~np.isnan(X[:, column]), column]
            fills[column] = np.median(values) if len(values) else 0

        room = ROOM_FOR_CODES // max(len(X) * len(words), 1)
        most_codes = min(max(room, FEW_CATEGORIES), MAX_CODES)
        categories = {}
        with_rare = set()
        for column in words:
            codes = X[~np.isnan(X[:, column]), column].astype(np.intp)
            counts = np.bincount(codes if len(codes) else [0])
            fills[column] = counts.argmax()
            categories[column] = _own_codes(rows.features[column], counts, most_codes)
            if len(categories[column]) < np.count_nonzero(counts):
                with_rare.add(column)
        plain = Encoding(fills, categories, frozenset(with_rare))
        return replace(plain, view=View.learned(plain.apply(X), y)) if with_view else plain

    def apply(self, X: Floats) -> Floats:
        """Return the coordinates of rows (m, d), or raise ValueError if they would not fit."""
        if self.view is None:
            return self._coded(X)
        return np.vstack([self.view.apply(self._coded(block)) for block in self.blocks(X)])

    def blocks(self, X: Floats) -> list[Floats]:
        """Cut rows into blocks whose coordinates take little memory."""
        size = max(NUMBERS_AT_ONCE // self._width, 1)
        return [X[start : start + size] for start in range(0, max(len(X), 1), size)]

    def unseen(self, X: Floats) -> Mask:
        """Mark the cells that hold a category for which nothing was learned."""
        marks = np.zeros(X.shape, np.bool_)
        for column, known in self.categories.items():
            if column not in self.with_rare:
                marks[:, column] = ~np.isnan(X[:, column]) & ~np.isin(X[:, column], known)
        return marks

    @property
    def _width(self) -> int:
        """The number of coordinates before any view."""
        return len(self.fills) + sum(len(codes) - 1 for codes in self.categories.values())

    def _coded(self, X: Floats) -> Floats:
        filled = np.where(np.isnan(X), self.fills, X)
        if not self.categories:
            return filled
        if len(X) * self._width > MAX_CODED_NUMBERS:
            raise ValueError(
                f"with a column for each category, {len(X):,} rows come to {self._width:,} "
                f"columns, which is over the limit of {MAX_CODED_NUMBERS:,} numbers"
            )
        coded = np.empty((len(X), self._width))
        start = 0
        for column, values in enumerate(filled.T[:, :, None]):
            part = values == self.categories[column] if column in self.categories else values
            coded[:, start : start + part.shape[1]] = part
            start += part.shape[1]
        return coded

    def names(self, features: Sequence[Feature]) -> tuple[str, ...]:
        """Name the coordinates that `apply` gives."""
        names = []
        for column, feature in enumerate(features):
            codes = self.categories.get(column)
            coded = [f"{feature.name} = {feature.categories[code]}" for code in codes or ()]
            names += coded or [feature.name]
        return self.view.names(names) if self.view else tuple(names)


def _own_codes(feature: Feature, counts: Ints, most: int) -> tuple[int, ...]:
    """Return the categories that get a code of their own, given each one's count of rows.

    A model lists them. So a name or an address that occurs once never gets one.
    """
    seen = np.flatnonzero(counts)
    if len(seen) > FEW_CATEGORIES or feature.kind != "category" or feature.role == "id":
        commonest = np.argsort(-counts, kind="stable")[:most]
        seen = np.sort(commonest[counts[commonest] >= MIN_ROWS_FOR_A_CODE])
    if not len(seen):
        raise ValueError(f"no value of {quoted(feature.name)} repeats among the rows set aside")
    return tuple(seen.tolist())
