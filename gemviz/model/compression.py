"""Littlestone and Warmuth's bound on the error of an SVM, as Vovk's slides state it."""

import math

from gemviz.model.arrays import as_count, as_probability
from gemviz.model.law import LARGEST_N


def littlestone_warmuth_bound(n: int, support: int, *, confidence: float | None) -> float:
    """Return (d·ln(e·n/d) + ln(n/δ)) / (n − d), where d is `support` and δ is 1 − `confidence`.

    With that confidence it bounds the error of an SVM that gets all `n` rows right with d support
    vectors. It may exceed 1. A `confidence` of None leaves out ln(n/δ), as the slides' figures do.

    >>> round(littlestone_warmuth_bound(7291, 274, confidence=None), 2)
    0.17
    """
    n = as_count("n", n, least=2, most=LARGEST_N)
    support = as_count("support", support, least=1, most=n - 1)
    cost = support * (1 + math.log(n / support))
    if confidence is not None:
        cost += math.log(n) - math.log1p(-as_probability("confidence", confidence))
    return cost / (n - support)
