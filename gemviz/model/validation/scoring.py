"""A fit's errors, averaged over test points."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.gem.classifier import UNKNOWN
from gemviz.model.gem.program import CENTRED_BALL, squared_lengths
from gemviz.model.gem.region import MOST_DENSE_FEATURES, Region, column_products
from gemviz.model.method import IdealFit
from gemviz.model.validation.probes import Probes

# With fewer regions than this, testing all of them is quicker than choosing among them.
FEW_REGIONS = 8


class Score(NamedTuple):
    """The probabilities that the ideal algorithm errs, that the real one errs, and of no answer."""

    ideal_error: float
    real_error: float
    unknown: float


def chance_of_error(answers: Ints, chance_of_one: Floats) -> Floats:
    """Return the probability that each answer is wrong. Unknown is not an error."""
    return np.where(answers == UNKNOWN, 0.0, np.abs(answers - chance_of_one))


def score_on_rows(fit: IdealFit, rows: Probes) -> Score:
    """Score a fit on test rows, which may lie on boundaries, exactly as `predict` answers."""
    answers = fit.real.predict(rows.columns.T)
    wrong = chance_of_error(answers, rows.chance_of_one)
    ideal = np.maximum(wrong, fit.ball.contains(rows.columns)) if fit.ball else wrong
    return Score(float(ideal.mean()), float(wrong.mean()), float((answers == UNKNOWN).mean()))


def touches_boundary(fit: IdealFit, rows: Probes) -> bool:
    """Tell whether a test row lies on a boundary, a tie that the fit itself cannot see."""
    columns = rows.columns
    if fit.ball and (fit.ball.reaches(columns) != fit.ball.contains(columns)).any():
        return True
    for region in fit.real.regions:
        outside = ~region.contains(columns)
        if (outside & region.reaches(columns)).any():
            return True
        columns = columns[:, outside]
    return False


def score_on_density(fit: IdealFit, chunks: Iterable[Probes]) -> Score:
    """Score a fit on probes of a distribution with a density, where boundaries have no mass."""
    regions = _RegionFinder(fit.real.regions)
    count, unknown, real, added_by_ball = 0, 0, 0.0, 0.0
    for columns, chance_of_one in chunks:
        if fit.real.regions and len(columns) <= MOST_DENSE_FEATURES:
            ones, unanswered = _answers_of(regions.near(columns), columns)
        else:
            answers = fit.real.predict(columns.T)
            ones, unanswered = answers == 1, answers == UNKNOWN
        wrong = ones.astype(np.float64)
        wrong -= chance_of_one
        np.abs(wrong, out=wrong)
        np.putmask(wrong, unanswered, 0.0)
        count += len(wrong)
        unknown += int(np.count_nonzero(unanswered))
        real += float(wrong.sum())
        if fit.ball:
            added_by_ball += float((1 - wrong[_inside(fit.ball, columns)]).sum())
    return Score((real + added_by_ball) / count, real / count, unknown / count)


def _answers_of(regions: Sequence[Region], columns: Floats) -> tuple[Mask, Mask]:
    """Mark the points that get the answer 1, and those that get none."""
    unanswered = np.ones(columns.shape[1], dtype=np.bool_)
    ones = ~unanswered
    for region in regions:
        answered = _inside(region, columns) & unanswered
        unanswered ^= answered
        if region.label:
            ones |= answered
    return ones, unanswered


def _inside(region: Region, columns: Floats) -> Mask:
    """Do as `Region.contains` without its tolerance, which would take most of the time."""
    A = region.compact_A
    if not np.count_nonzero(A):
        return region.b @ columns < 1 + region.b @ region.origin
    offsets = columns - region.origin[:, None]
    if region.step == CENTRED_BALL.step:
        return squared_lengths(offsets) < 1 / A.item(0)
    slopes = region.A @ offsets
    slopes += region.b[:, None]
    return column_products(slopes, offsets) < 1


class _RegionFinder:
    """Rules out the regions that cannot reach a chunk of probes."""

    def __init__(self, regions: Sequence[Region]) -> None:
        self._regions = regions

    def near(self, columns: Floats) -> Sequence[Region]:
        """Return, in order, the regions that may meet the bounding box of `columns` (d, m)."""
        if len(self._regions) < FEW_REGIONS:
            return self._regions
        low, high = columns.min(axis=1), columns.max(axis=1)
        A, b, origins = self._stacked
        z = (low + high) / 2 - origins
        Az = np.einsum("rij,rj->ri", A, z)
        # A convex level is nowhere below its tangent plane at the box's centre.
        least = ((Az + b) * z).sum(axis=1) - np.abs(2 * Az + b) @ (high - low) / 2
        return [self._regions[index] for index in np.flatnonzero(least < 1).tolist()]

    @cached_property
    def _stacked(self) -> tuple[Floats, ...]:
        return tuple(
            map(np.array, zip(*((r.A, r.b, r.origin) for r in self._regions), strict=True))
        )
