"""The fits of many samples of the plane at once, as arrays."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.methods.region import Region

# Larger samples are as quick one at a time.
MAX_ROWS_IN_BATCH = 2000


class RegionBatch(NamedTuple):
    """One region each for some of the samples.

    Attributes:
        origins: Shape (regions, 2).
        conics: Shape (regions, 5): the entries xx, xy and yy of A, and then those of b.
    """

    samples: Ints
    labels: Ints
    origins: Floats
    conics: Floats

    @staticmethod
    def of(regions: Sequence[Region]) -> "RegionBatch":
        """Put some regions of one fit side by side, as if it were sample 0."""
        A = np.reshape([region.A for region in regions], (-1, 4))
        b = np.reshape([region.b for region in regions], (-1, 2))
        return RegionBatch(
            np.zeros(len(regions), np.intp),
            np.array([region.label for region in regions], np.intp),
            np.reshape([region.origin for region in regions], (-1, 2)),
            np.hstack((A[:, [0, 1, 3]], b)),
        )

    def taken(self, regions: Mask | Ints | slice) -> "RegionBatch":
        return RegionBatch(
            self.samples[regions], self.labels[regions], self.origins[regions], self.conics[regions]
        )


class SharedRegions(NamedTuple):
    """Regions that are part of their sample's fit for every k from their `least_k` on."""

    regions: RegionBatch
    least_k: Ints


class BatchFits(NamedTuple):
    """The fits of all samples for one k. Each sample's regions come in their order.

    Attributes:
        shared: The first regions. The list only grows, and may go on past this k.
        tail: The regions after those.
        balls: The ideal algorithm's ball, for the samples that need one.
        support: Marks each sample's support points, shape (samples, N).
        answered: How many of its own rows each fit answers.
        doubtful: The samples that came near a tie. Nothing else here holds for them.
    """

    shared: Sequence[SharedRegions]
    tail: Sequence[RegionBatch]
    balls: RegionBatch
    support: Mask
    answered: Ints
    complete: Mask
    doubtful: Mask


class BatchFitter(ABC):
    """Fits many samples for any k, and keeps what their fits have in common."""

    @abstractmethod
    def fit(self, k: int) -> BatchFits: ...

    @property
    @abstractmethod
    def nbytes(self) -> int:
        """About how much memory it holds."""
