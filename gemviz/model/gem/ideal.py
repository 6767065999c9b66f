"""The ideal GEM algorithm (Campi 2010, section 2): the real one, plus a ball of wrong answers."""

from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.gem.classifier import GemFit
from gemviz.model.gem.program import CENTRED_BALL, squared_lengths
from gemviz.model.gem.region import Region
from gemviz.model.gem.step import TWIN_DISTANCE


class IdealFit(NamedTuple):
    """A classifier whose error is exactly Beta(k, N − k).

    Attributes:
        real: Answers outside the ball.
        ball: Every new point in it counts as an error, whatever its label. None if the real
            algorithm used up k by itself. Its `active` row is the one that fixes its radius.
        support: The paper's Q, as sorted row numbers. Without ties it has k rows.
        tied: Whether the fit or the ball met a coincidence that data with a density rule out.
    """

    real: GemFit
    ball: Region | None
    support: tuple[int, ...]
    tied: bool


def ideal_fit(fit: GemFit, X: Floats, y: Ints) -> IdealFit:
    """Fill Q up to k ≤ N − 1 with the rows nearest to row 0, for a `fit` of `X` (N, d) and `y`."""
    missing = fit.k - len(fit.support)
    if missing < 1:
        return IdealFit(fit, None, fit.support, fit.tied)

    spare = np.delete(np.arange(fit.n), [0, *fit.support])
    origin, columns = X[0].copy(), X[spare].T
    lengths = squared_lengths(columns - origin[:, None])
    nearest = np.argpartition(lengths, missing - 1)[:missing]
    support = tuple(sorted((*fit.support, *spare[nearest].tolist())))
    squared_radius = lengths[nearest[-1]]
    if squared_radius < TWIN_DISTANCE**2:
        return IdealFit(fit, None, support, tied=True)

    A, b = np.eye(len(origin)) / squared_radius, np.zeros(len(origin))
    edge = (int(spare[nearest[-1]]),)
    ball = Region(A, b, 0, origin, int(y[0]), edge, CENTRED_BALL.step)
    shared_edge = np.count_nonzero(ball.reaches(columns) & ~ball.contains(columns)) > 1
    return IdealFit(fit, ball, support, fit.tied or bool(shared_edge))
