"""The paper's way of cutting rows into ten folds, and what a cross-validation finds on them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints, as_count, as_labels, as_points, frozen_copy
from gemviz.model.data.dataset import Dataset, numbered
from gemviz.model.data.order import shuffled_order
from gemviz.model.data.preparation import NO_GROUPS, Partition, Preparation, n_of_law
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.schema import Feature, named
from gemviz.model.methods.base import Method
from gemviz.model.methods.registry import PAPERS_METHOD

FOLDS = 10
# The SVMs keep the distances between all rows, and every k is tried in turn.
MAX_ROWS_COMPARED = 2000
# Expected errors that span those of the paper's tables.
USUAL_RATES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4)


class Fold(NamedTuple):
    """Training rows and test rows, in the method's coordinates."""

    X: Floats
    y: Ints
    test_X: Floats
    test_y: Ints
    partition: Partition


@dataclass(frozen=True, eq=False)
class FoldPlan:
    """Each of ten folds tests ⌊n/10⌋ shuffled rows and trains on all the others.

    Attributes:
        X: Shape (n, d), with n ≥ 10. With rows set aside, it may have gaps and categories.
        y: Labels from 0 up, shape (n,).
        ks: The values of k, each from 1 to N − 1. They are kept sorted and without repeats.
        seed: The seed of the shuffle.
        standardise: Whether each fold divides the features by their standard deviations over its
            rows set aside or, without any, over its training rows.
        compare: Whether to make the comparison of the paper's Table 10 too.
        set_aside: The share of a fold's training rows to set aside, if not what the method needs.
        features: The columns of `X`, unless they are all plain numbers.
        with_view: Whether each fold learns a view.

    Raises:
        ValueError: If an attribute breaks one of these rules.
    """

    X: Floats = field(repr=False)
    y: Ints = field(repr=False)
    ks: tuple[int, ...]
    seed: int = 0
    standardise: bool = False
    compare: bool = False
    method: Method = PAPERS_METHOD
    set_aside: float = 0.0
    features: tuple[Feature, ...] = ()
    with_view: bool = False

    def __post_init__(self) -> None:
        X = np.asarray(self.X, np.float64) if self.share else as_points(self.X)
        object.__setattr__(self, "X", frozen_copy(X))
        object.__setattr__(self, "y", frozen_copy(as_labels(self.y, len(self.X))))
        if self.rows < FOLDS:
            raise ValueError(f"Ten folds need at least {FOLDS} rows, got {self.rows}")
        if self.compare and self.rows > MAX_ROWS_COMPARED:
            raise ValueError(
                f"The comparison takes at most {MAX_ROWS_COMPARED:,} rows, got {self.rows:,}"
            )
        object.__setattr__(self, "ks", _checked_ks(self.ks, self.n))
        as_count("seed", self.seed, least=0)

    @property
    def rows(self) -> int:
        return len(self.y)

    @property
    def share(self) -> float:
        """The share of a fold's training rows that is set aside."""
        return self.set_aside or self.method.default_set_aside

    @property
    def n(self) -> int:
        """The paper's N: the training rows of one fold that its guarantee rests on."""
        return training_size(self.rows, self.share)

    @property
    def tested(self) -> int:
        """The test rows of all folds together. Up to nine rows are never tested."""
        return FOLDS * (self.rows // FOLDS)

    def fold(self, index: int) -> Fold:
        """Return fold `index`, counted from 0, prepared from its own training rows."""
        size = self.rows // FOLDS
        # Training starts just after the test rows, so each fold has a starting point of its own.
        order = np.roll(shuffled_order(self.rows, self.seed), -index * size)
        test = order[:size]
        training = order[size:]
        features = self.features or named(*numbered(self.X.shape[1]))
        classes = numbered(max(int(self.y.max()) + 1, 2))
        dataset = Dataset(self.X[training], self.y[training], features, classes)
        preparation = Preparation(
            dataset.feature_names,
            standardised=self.standardise,
            set_aside=self.share,
            aside_seed=self.seed,
            view="learned" if self.with_view else None,
            keep_order=True,
            group=NO_GROUPS,
        )
        data = Prepared(dataset, preparation)
        test_points = data.coordinates_of(self.X[test])
        return Fold(data.X, data.points.y, test_points, self.y[test], data.partition)


def training_size(rows: int, share: float) -> int:
    """Return the N of one fold, for a table of `rows` with this `share` set aside."""
    return n_of_law(rows - rows // FOLDS, share)


def usual_ks(rows: int, including: int, share: float = 0.0) -> tuple[int, ...]:
    """Suggest values of k for a table, with `including` or the nearest k that the folds allow.

    >>> usual_ks(111, including=18)
    (1, 2, 5, 10, 18, 20, 30, 40)
    """
    n = training_size(rows, share)
    wanted = (including, *(round(rate * n) for rate in USUAL_RATES))
    return tuple(sorted({max(min(k, n - 1), 1) for k in wanted}))


def _checked_ks(ks: Iterable[int], n: int) -> tuple[int, ...]:
    name = f"With {n:,} training rows in a fold, k"
    checked = {as_count(name, k, least=1, most=n - 1) for k in ks}
    if not checked:
        raise ValueError("At least one value of k is needed")
    return tuple(sorted(checked))


class FoldCounts(NamedTuple):
    errors: int
    unknown: int
    correct: int


@dataclass(frozen=True)
class ScoreAtK:
    """The answers at one k: a column of the paper's Tables 2 to 9.

    Attributes:
        n: The training rows of one fold, N.
        by_class: The outcomes for the test rows of each label, up to the largest that occurs.
        tied: Whether some fit met a coincidence that data with a density rule out.
    """

    k: int
    n: int
    by_class: tuple[FoldCounts, ...]
    tied: bool

    @property
    def errors(self) -> int:
        return sum(counts.errors for counts in self.by_class)

    @property
    def unknown(self) -> int:
        return sum(counts.unknown for counts in self.by_class)

    @property
    def correct(self) -> int:
        return sum(counts.correct for counts in self.by_class)

    @property
    def tested(self) -> int:
        return self.errors + self.unknown + self.correct

    @property
    def error_rate(self) -> float:
        """The share of the test rows that got a wrong answer."""
        return self.errors / self.tested

    @property
    def expected_rate(self) -> float:
        """k/N, which the theorem gives as the most that `error_rate` is on average."""
        return self.k / self.n

    @property
    def wrong_among_answers(self) -> float | None:
        """The share of the answers that are wrong, or None if there were no answers."""
        answers = self.errors + self.correct
        return self.errors / answers if answers else None


class Failure(NamedTuple):
    """A fit that the solver could not make. `fold` counts from 1."""

    k: int
    fold: int
    reason: str

    def __str__(self) -> str:
        return f"The fit for k = {self.k} failed in fold {self.fold}: {self.reason}"


class Entrant(NamedTuple):
    """One method in the comparison.

    Attributes:
        errors: Among the test rows, or None if the method has no result.
        detail: The parameters that gave these errors, or why there are none.
    """

    method: str
    errors: int | None
    detail: str = ""


@dataclass(frozen=True)
class CrossValidation:
    """The outcome of a protocol.

    Attributes:
        scores: For each k that was fitted in all ten folds, in rising order.
        failures: For each other k, its first failure.
        comparison: GEM and its rivals, if the protocol asks for them.
    """

    protocol: FoldPlan
    scores: tuple[ScoreAtK, ...]
    failures: tuple[Failure, ...]
    comparison: tuple[Entrant, ...]

    def scaled_errors(self, entrant: Entrant) -> float | None:
        """Scale errors from the test rows to the whole table, as the paper's Table 10 does."""
        if entrant.errors is None:
            return None
        return entrant.errors * self.protocol.rows / self.protocol.tested
