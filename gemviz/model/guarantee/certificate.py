"""Bounds for each class that need no density, from Campi and Garatti's theory of compression.

The theorem is in "Compression, Generalization and Learning", JMLR 24 (2023). These uses are ours.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import special

from gemviz.model.arrays import UNKNOWN, Ints, as_count, as_probability
from gemviz.model.guarantee.law import LARGEST_N
from gemviz.model.wording import display_in_words

# A class whose bound is over this many times the overall one is worth a warning.
MUCH_WORSE = 3
# The limit on steps of Newton's method, which usually needs about eight.
MAX_NEWTON_STEPS = 60


def compression_bound(n: int, size: int, *, confidence: float) -> float:
    """Bound the probability that a new row changes a result that `size` of `n` rows determine.

    The rows must be independent, and dropping any of the others must change nothing. The bound is
    1, which says nothing, if `size` ≥ `n`. See also `Certificate`, and Campi and Garatti (2023).

    >>> round(compression_bound(199, 10, confidence=0.95), 6)
    0.106251
    """
    n = as_count("n", n, least=0, most=LARGEST_N)
    size = as_count("size", size, least=0)
    return _bound(n, size, 1 - as_probability("confidence", confidence))


@lru_cache(maxsize=2**14)
def _bound(n: int, s: int, delta: float) -> float:
    """Solve (δ/n) Σₘ C(m, s)/C(n, s) (1 − ε)^(m − n) = 1 for ε, with m from s to n − 1.

    The sum is a negative binomial's distribution function, so its cost does not grow with n. Its
    log is convex and rising in u = −log(1 − ε), where Newton's method cannot go astray.
    """
    if s >= n:
        return 1.0
    log_beta = float(special.betaln(s + 1, n - s))
    constant = math.log(delta / n) + math.log(n - s) + log_beta
    u = -math.log1p(-(s + 1) / (n + 1))
    for _ in range(MAX_NEWTON_STEPS):
        risk = -math.expm1(-u)
        share = float(special.betainc(s + 1, n - s, risk))
        log_power = (s + 1) * math.log(risk) - (n - s) * u
        slope = n - s + (math.exp(log_power - log_beta) / share - (s + 1) * math.exp(-u)) / risk
        step = (constant + math.log(share) - log_power) / slope
        u -= step
        if abs(step) <= 1e-11 * u:
            break
    return -math.expm1(-u)


@dataclass(frozen=True)
class Certificate:
    """What holds of new points, all at once, with `confidence`. It allows for ties.

    It is usually looser than the bound of `ErrorLaw`. Neither covers quoting the smaller one.

    Attributes:
        wrong: The most that get a wrong answer, as a share of all.
        wrong_by_class: For each label, the same among the points of that class. 1 says nothing.
        right: The least that get the right answer.
        wrong_among_answers: The most that get a wrong answer, among those that get one.
        rows_by_class: The rows that it rests on, which do not include the starting point.
        support_by_class: The support points among them.
        approximate: Whether the scaling came from these rows, or a tie was broken inexactly. With
            a risk for each class it is set too, but then only for the lines that use `right`.
    """

    wrong: float
    wrong_by_class: dict[Any, float]
    right: float
    wrong_among_answers: float
    rows_by_class: dict[Any, int]
    support_by_class: dict[Any, int]
    confidence: float
    approximate: bool

    _repr_pretty_ = display_in_words


def certificate_of(
    support: Sequence[int],
    y: Ints,
    answers: Ints,
    classes: Sequence[Hashable],
    confidence: float,
    *,
    any_k: bool = False,
    tries: float = 1,
    approximate: bool = False,
    also_support: Sequence[int] = (),
) -> Certificate:
    """Certify a fit of rows with the labels `y`, which its `support` rows determine.

    Of its `answers` for those rows, only UNKNOWN matters. `also_support` are further rows that
    decide where it gives no answer.
    """
    delta = _delta(len(y), len(classes), confidence, any_k) / tries
    rows, support_counts = class_counts(support, y, len(classes))
    answered_support = np.count_nonzero(answers[list({*support, *also_support} - {0})] != UNKNOWN)
    not_plainly_right = int(answered_support + np.count_nonzero(answers[1:] == UNKNOWN))
    wrong = _bound(len(y) - 1, len(support), delta)
    right = 1 - _bound(len(y) - 1, not_plainly_right, delta)
    by_class = class_bounds(rows, support_counts, confidence, any_k, tries)
    return Certificate(
        wrong,
        dict(zip(classes, by_class, strict=True)),
        right,
        wrong / (wrong + right),
        dict(zip(classes, rows, strict=True)),
        dict(zip(classes, support_counts, strict=True)),
        confidence,
        approximate,
    )


def class_counts(support: Sequence[int], y: Ints, class_count: int) -> tuple[list[int], list[int]]:
    """Count each class's rows after the starting point, and its support points."""
    rows = np.bincount(y[1:], minlength=class_count)
    support_points = np.bincount(y[list(support)], minlength=class_count)
    return rows.tolist(), support_points.tolist()


def class_bounds(
    rows: Sequence[int], support: Sequence[int], confidence: float, any_k: bool, tries: float = 1
) -> list[float]:
    """Return each class's bound, given `class_counts`. It follows by fixing the others' rows."""
    delta = _delta(sum(rows) + 1, len(rows), confidence, any_k) / tries
    return [_bound(n, size, delta) for n, size in zip(rows, support, strict=True)]


def _delta(n: int, class_count: int, confidence: float, any_k: bool) -> float:
    """Share the chance of failure among the classes, `wrong` and `right`, and any values of k."""
    return (1 - confidence) / (class_count + 2) / (n - 1 if any_k else 1)
