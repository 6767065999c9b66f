"""The TCM's map: the p-values that the next example would get, wherever it fell."""

from collections.abc import Callable
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from gemviz.model.arrays import Floats, as_points
from gemviz.model.tcm.examples import as_examples
from gemviz.model.tcm.measures import Measure
from gemviz.model.tcm.online import as_measure

# Places are taken so many at a time that their distances to the examples stay in the cache.
PAIRS_AT_ONCE = 2**16


def p_value_field(
    measure: Measure | None, X: ArrayLike, y: ArrayLike, label_count: int, tau: float
) -> Callable[[ArrayLike], Floats]:
    """Return a function from places (m, d) to p-values (m, label_count).

    They are what `OnlineTcm.predict` gives with this `tau` after learning `X` (n, d) and `y` (n,),
    whose labels are indices. There may be no examples.

    >>> field = p_value_field(None, [[0], [1], [7], [8]], [0, 0, 1, 1], 2, tau=1)
    >>> field([[0.5], [7.5]])
    array([[0.8, 0.2],
           [0.2, 0.8]])
    """
    measure = as_measure(measure)
    points, labels = as_examples(X, y, label_count)
    if not (isinstance(tau, Real) and 0 < float(tau) <= 1):
        raise ValueError(f"tau must lie above 0 and be at most 1, got {tau!r}")
    n, dimension = len(labels) + 1, points.shape[1] or None
    if n == 1:
        # Alone, a candidate ties with itself, whatever the measure.
        return lambda places: np.full((len(as_points(places, dimension)), label_count), float(tau))
    measure.check(n, points.shape[1], label_count)
    ranks = measure.field(points, labels, label_count)
    batch = max(1, PAIRS_AT_ONCE // n)

    def p_values(places: ArrayLike) -> Floats:
        places = as_points(places, dimension)
        found = np.empty((len(places), label_count))
        for start in range(0, len(places), batch):
            found[start : start + batch] = ranks(places[start : start + batch]).p_values(tau, n)
        return found

    return p_values
