"""The test points that trials in the plane share, and a fit's errors on them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from itertools import islice
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats
from gemviz.model.methods.base import IdealFit
from gemviz.model.methods.batches import RegionBatch
from gemviz.model.validation.cells import Answers, Cells
from gemviz.model.validation.scoring import MAX_ROUNDED, SHIFT, Tally, before_shift
from gemviz.model.validation.sources import MechanismSource, SmoothedSource

# One lattice errs a little in the same direction for all its trials, so a long run has several.
TRIALS_ON_A_LATTICE = 1000
# No trial's key is this long, so lattices and samples share no random numbers.
LATTICE_STREAM = (0, 0)
MAX_POINTS_IN_TILE = 2**18
CHUNKS_IN_TILE = 8


class LatticeKey(NamedTuple):
    """All that determines a lattice. `group` counts the thousands of trials."""

    source: MechanismSource | SmoothedSource
    size: int
    seed: int
    group: int


def lattice_of(key: LatticeKey) -> Iterable[Cells]:
    """Return the tiles of a lattice. Up to `MAX_POINTS_IN_TILE`, there is only one."""
    # The largest that is kept takes 50 MB. Others are made anew for each trial, a tile at a time.
    return _kept_tiles(key) if key.size <= MAX_ROUNDED else _tiles(key)


@lru_cache(maxsize=4)
def _kept_tiles(key: LatticeKey) -> list[Cells]:
    return list(_tiles(key))


def _tiles(key: LatticeKey) -> Iterator[Cells]:
    seeds = np.random.SeedSequence(key.seed, spawn_key=(*LATTICE_STREAM, key.group))
    chunks = key.source.probes(key.size, np.random.default_rng(seeds))
    most = None if key.size <= MAX_POINTS_IN_TILE else CHUNKS_IN_TILE
    while tile := list(islice(chunks, most)):
        yield Cells(tile, key.source.class_count)


def tally_on_lattice(fit: IdealFit, key: LatticeKey, shifted_to: Floats | None = None) -> Tally:
    """Count the errors of one fit's regions. The points may be shifted towards a start."""
    regions = RegionBatch.of(fit.real.regions)
    balls = RegionBatch.of([fit.ball] if fit.ball else [])
    if shifted_to is not None:
        regions = unshifted(regions, shifted_to)
        balls = unshifted(balls, shifted_to)

    def tally(cells: Cells) -> Tally:
        answers = Answers(cells, np.zeros((cells.class_count, 1, len(cells)), np.uint64))
        answers.add_in_turn(regions if key.size <= MAX_POINTS_IN_TILE else cells.may_meet(regions))
        return answers.tally(balls)

    return reduce(Tally.plus, map(tally, lattice_of(key)))


def unshifted(regions: RegionBatch, starts: Floats) -> RegionBatch:
    """Return where those points come from that a shift towards the `starts` brings inside."""
    shrinking = (1 - SHIFT) ** np.array((2, 2, 2, 1, 1))
    origins = before_shift(regions.origins, starts)
    return regions._replace(origins=origins, conics=regions.conics * shrinking)
