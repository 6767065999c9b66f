"""Which region answers each of a fixed set of points, kept up to date from fit to fit."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import cast

import numpy as np

from gemviz.model.arrays import UNKNOWN, Floats, Ints
from gemviz.model.methods.classifier import Classifier, RegionClassifier, Scored
from gemviz.model.methods.rating import Rating, Scorer
from gemviz.model.methods.region import BLOCK_CELLS, MAX_DENSE_FEATURES, Region
from gemviz.model.work import Once, Work

# An even lattice of this size measures a share of the box to a few tenths of a percent.
BOX_PROBES = 8192


def shared_prefix(first: Sequence[Region], second: Sequence[Region]) -> int:
    """Count the leading regions that two fits took from the same chain."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((i for i, (a, b) in pairs if a is not b), min(len(first), len(second)))


class KeptRating:
    """Caches a scorer's rating of the points that `blocks` gives. It is the same for every k."""

    def __init__(self, blocks: Callable[[], Iterable[Floats]]) -> None:
        self._blocks = blocks
        self._kept: tuple[Scorer, Once[Rating]] | None = None

    def answers(self, fit: Scored) -> Work[Ints]:
        """Return the fit's answer at each point. The points are rated once for each scorer."""
        scorer = fit.scorer

        def rate() -> Rating:
            return Rating.joined([scorer.rate(block) for block in self._blocks()])

        if self._kept is None or self._kept[0] is not scorer:
            self._kept = scorer, Once(rate)
        rating = yield from self._kept[1].awaited()
        return fit.answers(rating)


class Coverage:
    """Follows successive fits, testing only the regions in which they differ."""

    def __init__(self, X: Floats, like: "Coverage | None" = None) -> None:
        """`like` is another `Coverage` of the same points, whose cached rating is shared."""
        self._X = X
        self._rating: KeptRating = like._rating if like else KeptRating(lambda: [X])
        self._regions: list[Region] = []
        self._first: Ints = np.full(len(X), UNKNOWN, dtype=np.intp)

    @cached_property
    def _columns(self) -> Floats:
        return np.array(self._X.T, order="C")

    def follow(self, fit: Classifier) -> Work[Ints]:
        """Return the region that answers each point, or UNKNOWN, yielding the share done.

        For a classifier without regions, it is the answer itself.
        """
        if not isinstance(fit, RegionClassifier):
            return (yield from self._rating.answers(cast(Scored, fit)))
        shared = shared_prefix(self._regions, fit.regions)
        del self._regions[shared:]
        self._first[self._first >= shared] = UNKNOWN
        undecided = np.flatnonzero(self._first == UNKNOWN)
        columns = self._columns.take(undecided, axis=1)
        for index, region in enumerate(fit.regions[shared:], start=shared):
            inside = region.contains(columns)
            if inside.any():
                self._first[undecided[inside]] = index
                undecided = undecided[~inside]
                columns = columns.compress(~inside, axis=1)
            self._regions.append(region)
            yield (index + 1) / len(fit.regions)
        return fit.without_contested(self._first.copy(), self._columns)


class BoxCoverage:
    """Follows the share of the bounding box of `X` (n, d) that successive fits leave unknown."""

    def __init__(self, X: Floats) -> None:
        self._X = X
        # Probes with many features are too large to keep.
        self._kept = Coverage(box_probes(X)) if X.shape[1] <= MAX_DENSE_FEATURES else None
        self._rating = KeptRating(self._blocks)

    def follow(self, fit: Classifier) -> Work[float]:
        """Return the share that gets no answer, yielding the share done."""
        if self._kept:
            return unknown_share((yield from self._kept.follow(fit)))
        if not isinstance(fit, RegionClassifier):
            return unknown_share((yield from self._rating.answers(cast(Scored, fit))))
        answers: list[Ints] = []
        for block in self._blocks():
            answers.append(fit.predict(block))
            yield sum(map(len, answers)) / BOX_PROBES
        return unknown_share(np.concatenate(answers))

    def _blocks(self) -> Iterator[Floats]:
        """Yield the probes of the box, a block at a time."""
        corners = np.array((self._X.min(axis=0), self._X.max(axis=0)))
        size = max(BLOCK_CELLS // corners.shape[1], 1)
        for start in range(0, BOX_PROBES, size):
            yield box_probes(corners, start, min(start + size, BOX_PROBES))


def answers_at(fit: Classifier, deciding: Ints) -> Ints:
    """Turn what `Coverage.follow` gives into a class or UNKNOWN for each point."""
    labels = [region.label for region in fit.regions]
    return np.array([*labels, UNKNOWN])[deciding] if labels else deciding


def unknown_share(answers: Ints) -> float:
    """Return the share of UNKNOWN among predictions or region indices."""
    return int(np.count_nonzero(answers == UNKNOWN)) / len(answers)


def box_probes(X: Floats, start: int = 0, stop: int = BOX_PROBES) -> Floats:
    """Spread points evenly over the bounding box of `X` (n, d), by a Kronecker sequence."""
    dimension = X.shape[1]
    # The positive root of r^(d+1) = r + 1 generalises the golden ratio.
    ratio = 2.0
    for _ in range(60):
        ratio = (1 + ratio) ** (1 / (dimension + 1))
    steps = np.outer(ratio ** -np.arange(1.0, dimension + 1), np.arange(start, stop)) + 0.5
    columns = np.array(X.T, order="C")
    low, high = columns.min(axis=1, keepdims=True), columns.max(axis=1, keepdims=True)
    probes: Floats = low + (high - low) * (steps - np.floor(steps))
    return probes.T
