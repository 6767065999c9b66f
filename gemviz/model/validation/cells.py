"""Scores regions of the plane on test points that are sorted into small cells of 64.

A set of test points is then one bit for each, and one machine word for each cell. Most cells lie
wholly inside a region or outside it, so only the points along its edge are tested one by one.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gemviz.model.arrays import Floats, Ints
from gemviz.model.methods.batches import RegionBatch
from gemviz.model.validation.scoring import Probes, Tally

Words = NDArray[np.uint64]

CELL = 64
# A point's chance of a label is a whole number of parts. Rounding errors are passed on to the
# next point, so that they cancel in any area.
PARTS = 15
# So many pairs of a region and a cell stay in the processor's cache.
PAIRS_AT_ONCE = 2**15


class Cells:
    """The test points of some `chunks`, in cells that are about square.

    Attributes:
        everyone: The bits of all the points. The last cells are filled up with others.
    """

    def __init__(self, chunks: Sequence[Probes], class_count: int) -> None:
        columns = np.hstack([chunk.columns for chunk in chunks])
        self.count = columns.shape[1]
        self.class_count = class_count
        self._centre = columns.mean(axis=1)
        self._scales = columns.std(axis=1)
        self._scales[self._scales == 0] = 1
        columns = (columns - self._centre[:, None]) / self._scales[:, None]
        self._bounds = np.array((columns.min(axis=1), columns.max(axis=1)))

        order, is_real = _in_cells(columns)
        self.everyone = _packed(is_real)
        points = columns[:, order]
        low = points.min(axis=2)
        high = points.max(axis=2)
        self._middles = (low + high) / 2
        self._offsets = (points - self._middles[:, :, None]).astype(np.float32)
        self._terms = _box_terms(self._middles, (high - low) / 2)

        chances = np.hstack([chunk.chances(class_count) for chunk in chunks])
        self._parts = 1 if ((chances == 0) | (chances == 1)).all() else PARTS
        running = np.floor(self._parts * np.cumsum(chances[:, order] * is_real, None) + 0.5)
        parts = np.diff(running, prepend=0).clip(0, self._parts).astype(np.uint8)
        parts = parts.reshape(class_count, -1, CELL)
        # For each class, the points that have each binary digit in their number of parts.
        self._digits = [_packed(parts >> digit & 1) for digit in range(self._parts.bit_length())]
        self.masses = parts.sum(axis=(1, 2)) / self._parts

    def __len__(self) -> int:
        return len(self.everyone)

    def may_meet(self, regions: RegionBatch) -> RegionBatch:
        """Leave out the regions that cannot reach any of the points."""
        low, high = self._bounds[:, :, None]
        levels, reach, _ = _levels(
            self._expanded(regions), _box_terms((low + high) / 2, (high - low) / 2)
        )
        return regions.taken((levels < reach)[:, 0])

    def inside(self, regions: RegionBatch, wanted: Words) -> Words:
        """Return which of the `wanted` points (regions, cells) lie in each region."""
        conics = self._expanded(regions)
        words = np.zeros(wanted.shape, np.uint64)
        size = max(PAIRS_AT_ONCE // len(self), 1)
        for start in range(0, len(conics), size):
            part = slice(start, start + size)
            self._mark_inside(conics[part], wanted[part], words[part])
        return words

    def mass_of(self, words: Words, label: int) -> Floats:
        """Return how many of the points in each set (sets, cells) have this label."""
        counts = (count_of(words & bits[label]) << digit for digit, bits in enumerate(self._digits))
        return np.asarray(sum(counts), np.float64) / self._parts

    def _expanded(self, regions: RegionBatch) -> Floats:
        """Write each region as xx·x² + 2·xy·x·y + yy·y² + bx·x + by·y + c < 0, in our units."""
        sx, sy = self._scales
        x, y = ((regions.origins - self._centre) / self._scales).T
        xx, xy, yy, bx, by = (regions.conics * (sx * sx, sx * sy, sy * sy, sx, sy)).T
        along_x = xx * x + xy * y
        along_y = xy * x + yy * y
        constant = (along_x - bx) * x + (along_y - by) * y - 1
        return np.column_stack((xx, xy, yy, bx - 2 * along_x, by - 2 * along_y, constant))

    def _mark_inside(self, conics: Floats, wanted: Words, words: Words) -> None:
        levels, reach, bulge = _levels(conics, self._terms)
        # A convex level is nowhere below its tangent plane at the middle of a cell.
        is_met = levels < reach
        bulge += reach
        bulge += levels
        is_whole = bulge < 0
        np.multiply(wanted, is_whole, out=words)

        pairs = np.flatnonzero(is_met & ~is_whole & (wanted != 0))
        regions, cells = np.divmod(pairs, len(self))
        xx, xy, yy, bx, by, _ = conics.T.take(regions, axis=1)
        x, y = self._middles.take(cells, axis=1)
        slopes = 2 * (xx * x + xy * y) + bx, 2 * (xy * x + yy * y) + by
        local = np.array((xx, 2 * xy, yy, *slopes, -levels.take(pairs)), np.float32)
        xx, twice_xy, yy, bx, by, limits = local[:, :, None]
        x, y = self._offsets.take(cells, axis=1)
        is_inside = (xx * x + twice_xy * y + bx) * x + (yy * y + by) * y < limits
        words.put(pairs, _packed(is_inside) & wanted[regions, cells])


def _in_cells(columns: Floats) -> tuple[Ints, NDArray[np.bool_]]:
    """Sort points into strips, and those into cells. Return their numbers, and which are real."""
    count = columns.shape[1]
    strips = max(round(math.sqrt(count / CELL)), 1)
    length = CELL * math.ceil(count / CELL / strips)
    ranks = np.arange(strips * length).reshape(strips, length)
    by_y = columns[1].argsort()[np.minimum(ranks, count - 1)]
    by_x = columns[0, by_y].argsort(axis=1)
    order = np.take_along_axis(by_y, by_x, axis=1)
    is_real = ranks[:, :1] + by_x < count
    return order.reshape(-1, CELL), is_real.reshape(-1, CELL)


def _box_terms(middles: Floats, halves: Floats) -> Floats:
    """Return what `_levels` multiplies conics by, for boxes with these middles and half sides."""
    x, y = middles
    across, up = halves
    zero = np.zeros_like(x)
    return np.array(
        (
            (x * x, 2 * x * y, y * y, x, y, zero + 1),
            (2 * x * across, 2 * y * across, zero, across, zero, zero),
            (zero, 2 * x * up, 2 * y * up, zero, up, zero),
            (across * across, 2 * across * up, up * up, zero, zero, zero),
        )
    )


def _levels(conics: Floats, terms: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the level in the middle of each box, and the most that slope and curvature add."""
    levels, across, up = conics @ terms[:3]
    reach = np.abs(across, out=across)
    reach += np.abs(up, out=up)
    return levels, reach, np.abs(conics[:, :3]) @ terms[3, :3]


def _packed(bits: NDArray[np.generic]) -> Words:
    """Turn each 64 bits along the last axis into one word."""
    return np.packbits(bits, axis=None).view(np.uint64).reshape(bits.shape[:-1])  # type: ignore[arg-type]


def count_of(words: Words) -> Ints:
    """Count the points in each set (sets, cells)."""
    counts: Ints = np.bitwise_count(words).sum(axis=-1, dtype=np.int32)
    return counts


class Answers:
    """Which label each of some samples' fits gives at each test point, region after region.

    Attributes:
        given: The points that get each label, shape (classes, samples, cells).
    """

    def __init__(self, cells: Cells, given: Words) -> None:
        self._cells = cells
        self.given = given
        self._open: Words = cells.everyone ^ np.bitwise_or.reduce(given)

    def add(self, regions: RegionBatch) -> Words:
        """Give some samples one more region. Return the points that each is first to answer."""
        taken = self._cells.inside(regions, self._open[regions.samples])
        self._open[regions.samples] ^= taken
        self.given[regions.labels, regions.samples] |= taken
        return taken

    def add_in_turn(self, regions: RegionBatch) -> None:
        """Give the only sample all these regions, of which an earlier one wins."""
        size = max(PAIRS_AT_ONCE // len(self._cells), 8)
        for start in range(0, len(regions.samples), size):
            part = regions.taken(slice(start, start + size))
            taken = self._cells.inside(part, self._open.repeat(len(part.samples), axis=0))
            for label, words in zip(part.labels.tolist(), taken, strict=True):
                words &= self._open[0]
                self._open[0] ^= words
                self.given[label, 0] |= words

    def tally(self, balls: RegionBatch) -> Tally:
        """Count each sample's errors. All the points in its ball, if any, count as ideal errors."""
        cells = self._cells
        in_ball = cells.inside(balls, np.tile(cells.everyone, (len(balls.samples), 1)))
        answered = cells.everyone ^ self._open
        wrong = np.empty((len(answered), cells.class_count))
        added = np.zeros(len(answered))
        added[balls.samples] = count_of(in_ball)
        for label, given in enumerate(self.given):
            given_another = answered ^ given
            wrong[:, label] = cells.mass_of(given_another, label)
            added[balls.samples] -= cells.mass_of(given_another[balls.samples] & in_ball, label)
        unanswered = count_of(self._open).astype(np.float64)
        return Tally(cells.count, cells.masses, wrong, unanswered, np.maximum(added, 0))
