"""From a table's columns to a method's coordinates: filling gaps, coding categories, and the view.

scikit-learn learns each step. Only plain numbers are kept, so a saved model repeats it exactly.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.data.dataset import MOST_CATEGORIES, Feature

# Learning a view takes the cube of this.
MOST_VIEWED = 2000
NAMED_ON_AN_AXIS = 2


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

        if not 2 <= X.shape[1] <= MOST_VIEWED:
            raise ValueError(f"a view needs from 2 to {MOST_VIEWED:,} features, got {X.shape[1]:,}")
        scaler = StandardScaler().fit(X)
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
        # Unlike a matrix product, this gives a row the same digits in any company.
        Z = np.ascontiguousarray((X - self.centre) / self.scales)
        return np.column_stack([(Z * axis).sum(axis=1) for axis in self.axes.T])

    def names(self, features: Sequence[str]) -> tuple[str, ...]:
        """Name each axis by its heaviest features, with a minus for those that count against it."""

        def name(number: int, axis: Floats) -> str:
            heaviest = np.argsort(-np.abs(axis), kind="stable")[:NAMED_ON_AN_AXIS]
            terms = (f"{'−' if axis[i] < 0 else '+'} {features[i]}" for i in heaviest)
            return f"axis {number}: {' '.join(terms).removeprefix('+ ')}{' …' * (len(axis) > 2)}"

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
    """

    fills: Floats
    categories: dict[int, tuple[int, ...]]
    view: View | None = None

    @staticmethod
    def learned(X: Floats, y: Ints, words: Sequence[int], with_view: bool) -> "Encoding":
        """Learn from rows set aside. `words` are the positions of the columns of words."""
        from sklearn.impute import SimpleImputer
        from sklearn.preprocessing import OneHotEncoder

        fills, categories = np.zeros(X.shape[1]), {}
        numbers = np.delete(np.arange(X.shape[1]), list(words))
        for columns, strategy in ((numbers, "median"), (list(words), "most_frequent")):
            if len(columns):
                imputer = SimpleImputer(strategy=strategy, keep_empty_features=True)
                fills[columns] = np.nan_to_num(imputer.fit(X[:, columns]).statistics_)
        for column in words:
            values = np.nan_to_num(X[:, [column]], nan=fills[column])
            coder = OneHotEncoder(max_categories=MOST_CATEGORIES + 1).fit(values)
            (seen,), (rare,) = coder.categories_, coder.infrequent_categories_
            kept = seen if rare is None else np.setdiff1d(seen, rare)
            categories[column] = tuple(kept.astype(int).tolist())
        plain = Encoding(fills, categories)
        return Encoding(fills, categories, View.learned(plain.apply(X), y)) if with_view else plain

    def apply(self, X: Floats) -> Floats:
        """Return the coordinates of rows (m, d). A category never seen gets zeros only."""
        filled = np.where(np.isnan(X), self.fills, X)
        if self.categories:
            columns = enumerate(filled.T[:, :, None])
            parts = (x == self.categories[i] if i in self.categories else x for i, x in columns)
            filled = np.hstack(list(parts), dtype=np.float64)
        return self.view.apply(filled) if self.view else filled

    def unseen(self, X: Floats) -> Mask:
        """Mark the rows that have a category which was not learned."""
        marks = np.zeros(len(X), np.bool_)
        for column, known in self.categories.items():
            marks |= ~np.isnan(X[:, column]) & ~np.isin(X[:, column], known)
        return marks

    def names(self, features: Sequence[Feature]) -> tuple[str, ...]:
        """Name the coordinates that `apply` gives."""
        names = []
        for column, feature in enumerate(features):
            codes = self.categories.get(column)
            coded = [f"{feature.name} = {feature.categories[code]}" for code in codes or ()]
            names += coded or [feature.name]
        return self.view.names(names) if self.view else tuple(names)
