"""The online protocol, which predicts a label and then learns it, and its map of the plane."""

from array import array
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, partial
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import MAX_LABELS, Floats, as_points, check_present, frozen_copy
from gemviz.model.data.order import Purpose, stream
from gemviz.model.tcm.examples import as_examples, as_object
from gemviz.model.tcm.martingale import draw_taus, log_mixture_at, log_simple_mixture
from gemviz.model.tcm.measures import Measure, NearestNeighbourRatio
from gemviz.model.tcm.measures.base import RankField, peer_counts
from gemviz.model.tcm.run import TcmRun


class OnlineTcm:
    """A TCM for examples that come one at a time.

    Args:
        labels: All possible labels, in the order of the p-values. Some may never occur.
        measure: The strangeness measure, or None for the nearest-neighbour ratio.
        randomised: Whether ties count for a random share τ, which makes the error rate exactly δ.
            Otherwise they count in full, and it is at most δ.
        seed: The seed of the random τ.
        by_class: Whether an object is ranked only among the examples with the label that is tried.
            Each class is then missed at the rate δ. This form is ours: the slides lack it.

    >>> tcm = OnlineTcm(["cat", "dog"], randomised=False)
    >>> for x, y in [(0, "cat"), (1, "cat"), (7, "dog"), (8, "dog")]:
    ...     _ = tcm.predict([x])
    ...     tcm.learn(y)
    >>> tcm.predict([0.5])
    array([0.8, 0.2])
    """

    def __init__(
        self,
        labels: Iterable[Hashable],
        *,
        measure: Measure | None = None,
        randomised: bool = True,
        seed: int = 0,
        by_class: bool = False,
    ) -> None:
        self.labels = _as_labels(labels)
        self._index = {label: index for index, label in enumerate(self.labels)}
        self._measure = as_measure(measure)
        self._scorer = self._measure.scorer(len(self.labels), by_class)
        self._by_class = by_class
        self._peer_counts = np.ones(len(self.labels), np.intp)
        self._randomised = randomised
        self._random = stream(Purpose.TAU, seed)
        self._tau = self._draw_tau()
        self._dimension: int | None = None
        self._pending: tuple[list[float], list[float]] | None = None
        self._p_values = array("d")
        self._truth = array("q")
        self._taus = array("d")
        # The true labels' randomised p-values, on which the martingale bets.
        self._bets = array("d")
        self._log_martingale: Floats = np.empty(0)

    def __len__(self) -> int:
        """Return the number of examples learnt."""
        return len(self._truth)

    def predict(self, x: ArrayLike) -> Floats:
        """Return each label's p-value for the object `x` (features,).

        The prediction at significance δ is the labels with p > δ. Calling again before `learn`
        replaces the object.
        """
        self._pending = None
        point = as_object(x, self._dimension)
        n = len(self) + 1
        self._measure.check(n, len(point), len(self.labels))
        ranks = self._scorer.try_labels(point)
        peers = self._peer_counts if self._by_class else n
        bets = ranks.p_values(self._tau, peers)
        p_values = bets if self._randomised else ranks.p_values(1.0, peers)
        self._dimension = len(point)
        self._pending = (p_values.tolist(), bets.tolist())
        return p_values

    def learn(self, y: Hashable) -> None:
        """Take the true label of the object last predicted."""
        if self._pending is None:
            raise ValueError("learn must follow predict, once for each example")
        label = _index_of(y, self._index)
        p_values, bets = self._pending
        self._scorer.accept(label)
        self._peer_counts[label] += 1
        self._p_values.extend(p_values)
        self._truth.append(label)
        self._taus.append(self._tau if self._randomised else 1.0)
        self._bets.append(bets[label])
        self._tau = self._draw_tau()
        self._pending = None

    def result(self) -> TcmRun:
        """Return the record of the steps so far. Later steps do not change it."""
        done = len(self._log_martingale)
        surprise = -np.cumsum(np.log(self._bets))
        latest = log_mixture_at(np.arange(done, len(self)) + 1, surprise[done:])
        self._log_martingale = np.concatenate((self._log_martingale, latest))
        return TcmRun(
            self.labels,
            p_values=frozen_copy(np.reshape(self._p_values, (-1, len(self.labels)))),
            truth=frozen_copy(np.array(self._truth, dtype=np.intp)),
            taus=frozen_copy(np.array(self._taus)),
            log_martingale=frozen_copy(self._log_martingale),
        )

    def _draw_tau(self) -> float:
        """Draw the next τ, in the same sequence as `draw_taus`."""
        return 1 - self._random.random()


def run_tcm(
    X: ArrayLike,
    y: ArrayLike,
    *,
    measure: Measure | None = None,
    randomised: bool = True,
    seed: int = 0,
    labels: Iterable[Hashable] | None = None,
    by_class: bool = False,
) -> TcmRun:
    """Predict each row of `X` (n, d) from the rows before it, and then learn its label in `y`.

    `labels` defaults to those in `y`, sorted. The options are those of `OnlineTcm`.

    >>> run = run_tcm([[0], [1], [7], [8], [0.5]], list("aabba"), randomised=False)
    >>> run.labels, run.p_values[-1], run.regions(0.2)[-1]
    (('a', 'b'), array([0.8, 0.2]), array([ True, False]))
    """
    check_present("y", y, times_allowed=True)
    points = as_points(X)
    given = np.asarray(y, dtype=object)
    if given.shape != (len(points),):
        raise ValueError(
            f"y must have shape ({len(points)},), one label per row, got {given.shape}"
        )
    truth = given.tolist()
    measure = as_measure(measure)
    labels = _as_labels(_sorted_labels(truth) if labels is None else labels)
    measure.check(len(points), points.shape[1], len(labels))
    index = {label: position for position, label in enumerate(labels)}
    indices = np.array([_index_of(label, index) for label in truth], dtype=np.intp)
    taus = draw_taus(len(points), seed)
    steps = np.arange(len(points))

    ranks = measure.ranks_in_turn(points, indices, len(labels), by_class)
    arrivals = indices[:, None] == np.arange(len(labels))
    peers = peer_counts(arrivals.cumsum(axis=0) - arrivals, by_class)
    p_values = ranks.p_values(taus[:, None], peers)
    log_martingale = log_simple_mixture(p_values[steps, indices])
    if not randomised:
        p_values = ranks.p_values(1.0, peers)
        taus = np.ones(len(points))
    return TcmRun(
        labels,
        frozen_copy(p_values),
        frozen_copy(indices),
        frozen_copy(taus),
        frozen_copy(log_martingale),
    )


def as_measure(measure: Measure | None) -> Measure:
    """Return the measure, checked, or the nearest-neighbour ratio for None."""
    if measure is None:
        return NearestNeighbourRatio()
    if not isinstance(measure, Measure):
        raise ValueError(f"measure must be an instance of Measure, got {measure!r}")
    return measure


def _index_of(y: Hashable, index: dict[Hashable, int]) -> int:
    try:
        return index[y]
    except (KeyError, TypeError):
        raise ValueError(f"y must be one of the labels {tuple(index)}, got {y!r}") from None


def _sorted_labels(y: list[Hashable]) -> list[Hashable]:
    try:
        return sorted(set(y))  # type: ignore[type-var]
    except TypeError as error:
        raise ValueError(f"y must hold labels of one kind, which can be sorted: {error}") from None


def _as_labels(labels: Iterable[Hashable]) -> tuple[Hashable, ...]:
    try:
        listed = tuple(label.item() if isinstance(label, np.generic) else label for label in labels)
        distinct = set(listed)
    except TypeError as error:
        raise ValueError(f"labels must list values such as numbers or names: {error}") from None
    check_present("labels", listed, times_allowed=True)
    if any(label != label for label in listed):
        raise ValueError("labels must not be missing, got nan")
    if not 1 <= len(listed) <= MAX_LABELS:
        raise ValueError(f"there must be from 1 to {MAX_LABELS:,} labels, got {len(listed):,}")
    if len(distinct) < len(listed):
        raise ValueError(f"labels must all differ, got {listed}")
    return listed


# Places are taken so many at a time that their distances to the examples stay in the cache.
PAIRS_AT_ONCE = 2**16


class NextExample:
    """Tries any number of objects, each as the next after the examples, and learns none of them.

    The examples are `X` (n, d) and `y` (n,), whose labels are indices. There may be none.
    """

    def __init__(
        self, measure: Measure | None, X: ArrayLike, y: ArrayLike, label_count: int, by_class: bool
    ) -> None:
        self._measure = as_measure(measure)
        self._X, self._y = as_examples(X, y, label_count)
        self._label_count = label_count
        self._by_class = by_class
        if len(self._y):
            self._measure.check(len(self._y) + 1, self._X.shape[1], label_count)

    def __getstate__(self) -> dict[str, object]:
        """Leave out the measure's function, which cannot be pickled and is made again."""
        return {name: value for name, value in vars(self).items() if name != "_ranks"}

    @cached_property
    def _ranks(self) -> RankField:
        return self._measure.field(self._X, self._y, self._label_count, self._by_class)

    def p_values(self, places: ArrayLike, taus: float | Floats) -> Floats:
        """Return the p-values (m, labels) of `places` (m, d), with one τ or one for each."""
        places = as_points(places, self._X.shape[1] or None)
        column = np.broadcast_to(taus, len(places))[:, None]
        found = np.empty((len(places), self._label_count))
        if not len(self._y):
            # Alone, a candidate ties with itself, whatever the measure.
            found[:] = column
            return found
        peers = peer_counts(np.bincount(self._y, minlength=self._label_count), self._by_class)
        size = max(1, PAIRS_AT_ONCE // (len(self._y) + 1))
        for start in range(0, len(places), size):
            batch = slice(start, start + size)
            found[batch] = self._ranks(places[batch]).p_values(column[batch], peers)
        return found


def p_value_field(
    measure: Measure | None,
    X: ArrayLike,
    y: ArrayLike,
    label_count: int,
    tau: float,
    by_class: bool = False,
) -> Callable[[ArrayLike], Floats]:
    """Return a function from places (m, d) to p-values (m, label_count).

    They are what `OnlineTcm.predict` gives with this `tau` after learning `X` (n, d) and `y` (n,),
    whose labels are indices. There may be no examples.

    >>> field = p_value_field(None, [[0], [1], [7], [8]], [0, 0, 1, 1], 2, tau=1)
    >>> field([[0.5], [7.5]])
    array([[0.8, 0.2],
           [0.2, 0.8]])
    """
    tcm = NextExample(measure, X, y, label_count, by_class)
    if not (isinstance(tau, Real) and 0 < float(tau) <= 1):
        raise ValueError(f"tau must lie above 0 and be at most 1, got {tau!r}")
    return partial(tcm.p_values, taus=float(tau))
