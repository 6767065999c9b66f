"""What the user has asked of the two methods."""

from dataclasses import dataclass, replace

from gemviz.model.arrays import as_count, as_probability
from gemviz.model.gem.ladders import PAPERS_LADDER, as_ladder
from gemviz.model.tcm.measures import MEASURES


@dataclass(frozen=True)
class GemSettings:
    """The settings of GEM.

    Attributes:
        k: Kept even while there are too few points for it.
        risk: If set, k is chosen as the largest whose bound is at most this.
        any_k: Whether the bound must also cover a k picked by looking.
        ladder: As for `fit_gem`.
    """

    k: int = 10
    confidence: float = 0.95
    risk: float | None = None
    any_k: bool = False
    ladder: str = PAPERS_LADDER

    def __post_init__(self) -> None:
        as_count("k", self.k, least=1)
        as_ladder(self.ladder)
        as_probability("confidence", self.confidence)
        if self.risk is not None:
            as_probability("risk", self.risk)


@dataclass(frozen=True)
class TcmSettings:
    """The settings of TCM.

    Attributes:
        delta: The significance level.
        seed: Of the shuffle and of the random tie-breaks.
        as_walk: Whether the errors are plotted less δ·n.
    """

    delta: float = 0.05
    measure: str = next(iter(MEASURES))
    randomised: bool = True
    shuffled: bool = False
    seed: int = 0
    as_walk: bool = False

    def __post_init__(self) -> None:
        as_probability("delta", self.delta)
        as_count("seed", self.seed, least=0)
        if self.measure not in MEASURES:
            raise ValueError(f"measure must be one of {', '.join(MEASURES)}, got {self.measure!r}")

    @property
    def of_the_run(self) -> "TcmSettings":
        """These settings without those that leave the p-values alone."""
        return replace(self, delta=0.5, as_walk=False)
