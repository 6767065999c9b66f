"""Turns the user's choices into Monte-Carlo experiments."""

from dataclasses import dataclass
from enum import Enum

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

    def experiment(self, points: Points, k: int) -> Experiment:
        """Raises ValueError if the points are too few."""
        if self.kind is SourceKind.INTERVAL:
            return Experiment(IntervalSource(self.draws), 2, self.seed)
        if len(points) < 3:
            raise ValueError("A Monte-Carlo run needs at least 3 points.")
        source = self._source(points)
        if k >= source.n:
            raise ValueError(f"Each trial trains on {source.n:,} points, so k must be smaller.")
        return Experiment(source, k, self.seed, self.shifted)

    def _source(self, points: Points) -> Source:
        if self.kind is SourceKind.SPLITS:
            return SplitSource(points.X, points.y)
        if self.kind is SourceKind.MECHANISM:
            return MechanismSource(self.population, len(points))
        if self.kind is SourceKind.AUTOMATIC and points.known_population:
            return MechanismSource(points.known_population, len(points))
        return SmoothedSource(points.X, points.y)
