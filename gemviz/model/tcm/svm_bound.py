"""What the slides set against TCM: Littlestone and Warmuth's bound on the error of an SVM."""

from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.guarantee.law import littlestone_warmuth_bound
from gemviz.model.tcm.measures.refitted import fitted_svm

# The bound is for an SVM that gets all its rows right, so a wrong row must cost it dearly.
COST_OF_AN_ERROR = 1000.0


class SvmBound(NamedTuple):
    """An SVM with so many `support` vectors, which gets `wrong` of its own `rows` wrong.

    `bound` holds with `confidence` only if none is wrong. It may exceed 1, or be infinite.
    """

    rows: int
    support: int
    wrong: int
    confidence: float
    bound: float


def svm_bound(X: Floats, y: Ints, confidence: float) -> SvmBound:
    """Fit an SVM to rows of at least two labels, and bound its error."""
    svm, scaled = fitted_svm(X, y, COST_OF_AN_ERROR)
    rows = len(y)
    support = len(svm.support_)
    wrong = int(np.count_nonzero(svm.predict(scaled) != y))
    bound = np.inf
    if support < rows:
        bound = littlestone_warmuth_bound(rows, support, confidence=confidence)
    return SvmBound(rows, support, wrong, confidence, bound)
