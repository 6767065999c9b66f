"""Turns the user's choices into Monte-Carlo experiments."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

from gemviz.model.mechanisms import MECHANISMS, Population
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.sources import (
    IntervalSource,
    MechanismSource,
    SmoothedSource,
    Source,
    SplitSource,
)
from gemviz.state.points import Points

# Unlike in shape, in the law of x and in noise, and yet alike in the law of their error.
UNLIKE_POPULATIONS = (
    Population(MECHANISMS["square"]),
    Population(MECHANISMS["rings"], skewed=True),
    Population(MECHANISMS["moons"], noise=0.1),
)


class SourceKind(Enum):
    AUTOMATIC = "The mechanism of my points, else my points smoothed"
    MECHANISM = "A built-in mechanism"
    SMOOTHED = "My points, smoothed into a distribution"
    SPLITS = "Random splits of my points"
    INTERVAL = "The interval example"


@dataclass(frozen=True)
class TrialOptions:
    """`population` is for `SourceKind.MECHANISM`, and `draws` for the interval example."""

    kind: SourceKind = SourceKind.AUTOMATIC
    population: Population = UNLIKE_POPULATIONS[0]
    draws: int = 10
    trials: int = 1000
    seed: int = 0
    shifted: bool = False

    def plan(self, points: Points) -> "Plan":
        """Settle what an automatic source means for these points."""
        options = self
        if self.kind is SourceKind.AUTOMATIC:
            known = points.known_population
            kind = SourceKind.MECHANISM if known else SourceKind.SMOOTHED
            options = replace(self, kind=kind, population=known or self.population)
        if self.kind is SourceKind.INTERVAL:
            return Plan(replace(self, shifted=False), self.draws + 1, None)
        if len(points) < 3:
            raise ValueError("A Monte-Carlo run needs at least 3 points.")
        return Plan(options, len(points), None if options.kind is SourceKind.MECHANISM else points)


@dataclass(frozen=True, eq=False)
class Plan:
    """All that fixes a run's samples. `points` are there if the samples are made from them."""

    options: TrialOptions
    n: int
    points: Points | None

    @cached_property
    def source(self) -> Source:
        if self.options.kind is SourceKind.INTERVAL:
            return IntervalSource(self.options.draws)
        if self.points is None:
            return MechanismSource(self.options.population, self.n)
        make = SplitSource if self.options.kind is SourceKind.SPLITS else SmoothedSource
        return make(self.points.scaled_X, self.points.y)

    def experiment(self, k: int, ladder: str) -> Experiment:
        if isinstance(self.source, IntervalSource):
            k = 2
        elif k >= self.source.n:
            raise ValueError(
                f"Each trial trains on {self.source.n:,} points, so k must be smaller."
            )
        return Experiment(self.source, k, self.options.seed, self.options.shifted, ladder)
