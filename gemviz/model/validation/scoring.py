"""A fit's errors, averaged over test points."""

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from operator import iadd
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gemviz.model.arrays import Floats, Mask
from gemviz.model.gem.classifier import UNKNOWN
from gemviz.model.gem.program import CENTRED_BALL
from gemviz.model.gem.region import MOST_DENSE_FEATURES, Region, column_products
from gemviz.model.method import IdealFit
from gemviz.model.validation.probes import Probes

# With fewer regions than this, testing all of them is quicker than choosing among them.
FEW_REGIONS = 8
Answers = NDArray[np.signedinteger]


class Score(NamedTuple):
    """The probabilities that the ideal algorithm errs, that the real one errs, and of no answer.

    `class_errors` has the real one's error among each class's points, or NaN if it has none.
    """

    ideal_error: float
    real_error: float
    unknown: float
    class_errors: Floats


class _Tally:
    """Adds up the answers on one chunk of test points after another."""

    def __init__(self, class_count: int) -> None:
        self._count = self._unknown = 0
        self._added_by_ball = 0.0
        self._masses, self._wrong = np.zeros((2, class_count))

    def add(self, probes: Probes, answers: Answers, in_ball: Mask | None) -> None:
        classes = len(self._masses)
        self._count += len(answers)
        self._unknown += int(np.count_nonzero(answers == UNKNOWN))
        self._masses += probes.masses(classes)
        self._wrong += probes.wrong_masses(answers, classes)
        if in_ball is not None and len(rows := np.flatnonzero(in_ball)):
            inside = probes._replace(labels=probes.labels.take(rows, axis=-1))
            counted = inside.wrong_masses(answers[rows], classes).sum()
            self._added_by_ball += max(len(rows) - counted, 0.0)

    def score(self) -> Score:
        wrong, count = self._wrong.tolist(), self._count
        ideal = min((real := sum(wrong)) + float(self._added_by_ball), count)
        pairs = zip(wrong, self._masses.tolist(), strict=True)
        by_class = np.array([min(part / whole, 1.0) if whole else np.nan for part, whole in pairs])
        return Score(ideal / count, min(real, ideal) / count, self._unknown / count, by_class)


def score_on_rows(fit: IdealFit, rows: Probes, class_count: int) -> Score:
    """Score a fit on test rows, which may lie on boundaries, exactly as `predict` answers."""
    tally = _Tally(class_count)
    tally.add(
        rows,
        fit.real.predict(rows.columns.T),
        fit.ball.contains(rows.columns) if fit.ball else None,
    )
    return tally.score()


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


def score_on_density(fit: IdealFit, chunks: Iterable[Probes], class_count: int) -> Score:
    """Score a fit on probes of a distribution with a density, where boundaries have no mass."""
    regions, tally = _RegionFinder(fit.real.regions), _Tally(class_count)
    for chunk in chunks:
        columns = chunk.columns
        if fit.real.regions and len(columns) <= MOST_DENSE_FEATURES:
            answers = _answers_of(regions.near(columns), columns)
        else:
            answers = fit.real.predict(columns.T)
        tally.add(chunk, answers, _inside(fit.ball, columns) if fit.ball else None)
    return tally.score()


def _answers_of(regions: Sequence[Region], columns: Floats) -> Answers:
    unanswered = np.ones(columns.shape[1], dtype=np.bool_)
    # Adding to small integers is several times faster than assigning through a mask.
    answers = np.full(columns.shape[1], UNKNOWN, dtype=np.int16)
    for region in regions:
        answered = _inside(region, columns) & unanswered
        unanswered ^= answered
        answers += answered * np.int16(region.label - UNKNOWN)
    return answers


def _inside(region: Region, columns: Floats) -> Mask:
    """Do as `Region.contains` without its tolerance, which would take most of the time."""
    A = region.compact_A
    if not np.count_nonzero(A):
        return region.b @ columns < 1 + region.b @ region.origin
    offsets = columns - region.origin[:, None]
    if region.step == CENTRED_BALL.step:
        offsets *= offsets
        lengths: Floats = reduce(iadd, offsets)
        return lengths < 1 / A.item(0)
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
