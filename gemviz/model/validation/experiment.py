"""What a Monte-Carlo run repeats, and the law that its errors should follow."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gemviz.model.arrays import as_count
from gemviz.model.gem.ladders import PAPERS_LADDER, as_ladder
from gemviz.model.law import ErrorLaw
from gemviz.model.validation.sources import IntervalSource, Source, SplitSource
from gemviz.model.validation.split_law import SplitLaw


@dataclass(frozen=True)
class Experiment:
    """Draw a sample from `source`, fit GEM with `k`, and measure its error.

    Attributes:
        source: An `IntervalSource` has its own k of 2, and ignores this one.
        k: From 1 to N − 1.
        seed: With the source and a trial's number, it alone fixes that trial's sample.
        shifted: The control: test points come from another distribution, so the law must fail.
        ladder: As for `fit_gem`. It changes neither the samples nor the law.
    """

    source: Source
    k: int
    seed: int = 0
    shifted: bool = False
    ladder: str = PAPERS_LADDER

    def __post_init__(self) -> None:
        as_count("seed", self.seed, least=0)
        as_ladder(self.ladder)
        if not isinstance(self.source, IntervalSource):
            as_count("k", self.k, least=1, most=self.source.n - 1)
        elif self.shifted:
            raise ValueError("the interval example has no shifted control")

    @cached_property
    def law(self) -> ErrorLaw | SplitLaw:
        """The law of ideal GEM's measured error, if the theorem's assumptions hold."""
        if isinstance(self.source, SplitSource):
            return SplitLaw(self.source.n, self.k, self.source.test_rows)
        return ErrorLaw(self.source.n, 2 if isinstance(self.source, IntervalSource) else self.k)

    @property
    def step(self) -> float:
        """The spacing of the possible errors, or 0 if they are continuous."""
        return 1 / self.source.test_rows if isinstance(self.source, SplitSource) else 0.0

    def generator(self, index: int) -> np.random.Generator:
        """Return the random numbers of trial `index`, which no other trial shares."""
        key = (as_count("index", index, least=0),)
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=key))
