"""How to get a classifier from a dataset: what the window edits, and commands and files state."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from gemviz.model.arrays import as_count, as_probability
from gemviz.model.data.preparation import Preparation
from gemviz.model.guarantee.law import largest_k
from gemviz.model.methods.base import Method
from gemviz.model.methods.registry import PAPERS_METHOD


def check_one_goal(k: object, risk: object) -> None:
    """Raise ValueError if both k and a risk are given."""
    if k is not None and risk is not None:
        raise ValueError(f"give either k or risk, got k={k!r} and risk={risk!r}")


@dataclass(frozen=True)
class Looking:
    """What was changed, besides k, after a result was shown. `looking.py` keeps it up to date.

    Attributes:
        settings: Each one's name, and the number of values that it offers.
        seeds: How many seeds have been tried.
    """

    settings: tuple[tuple[str, int], ...] = ()
    seeds: int = 1

    def __post_init__(self) -> None:
        as_count("seeds", self.seeds, least=1, most=10**9)
        as_count("the number of settings", len(self.settings), least=0, most=14)
        for name, values in self.settings:
            as_count(f"the values of {name}", values, least=1, most=2**64)

    @property
    def tries(self) -> float:
        """What 1 − confidence is divided by. The shares 1/(j(j + 1)) of all seeds add up to 1."""
        of_seeds = self.seeds * (self.seeds + 1) if self.seeds > 1 else 1
        return float(of_seeds * math.prod(values for _, values in self.settings))

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the changed settings, with "seed" if several seeds were tried."""
        names = tuple(name for name, _ in self.settings)
        return (*names, "seed") if self.seeds > 1 else names


@dataclass(frozen=True)
class Recipe:
    """Everything that fixes a classifier and its guarantee, given a dataset.

    Attributes:
        k: Kept even while there are too few rows for it.
        risk: If set, k is chosen as the largest whose bound is at most this.
        any_k: Whether the bound must also cover a k picked by looking.
        class_risks: In place of k and the risk: some classes by name, each with a risk of its own.
    """

    preparation: Preparation = field(default_factory=Preparation)
    method: Method = PAPERS_METHOD
    k: int = 10
    risk: float | None = None
    confidence: float = 0.95
    any_k: bool = False
    looking: Looking = field(default_factory=Looking)
    class_risks: tuple[tuple[str, float], ...] = ()

    def __post_init__(self) -> None:
        as_count("k", self.k, least=1)
        as_probability("confidence", self.confidence)
        if self.risk is not None:
            as_probability("risk", self.risk)
        for name, risk in self.class_risks:
            as_probability(f"the risk of {name!r}", risk)

    @property
    def level(self) -> dict[str, Any]:
        """The keywords that say how sure a bound must be, as `ErrorLaw.bound` takes them."""
        return {"confidence": self.confidence, "any_k": self.any_k, "tries": self.looking.tries}

    @property
    def goes_by_class(self) -> bool:
        """Whether the `class_risks` are in force. Not every method can meet them."""
        return bool(self.class_risks) and self.method.takes_class_risks

    @property
    def training(self) -> tuple[Method, bool]:
        """All that a learner depends on besides its rows: the method, and whether it balances."""
        return self.method, self.goes_by_class

    def with_k(self, k: int) -> "Recipe":
        """Return the same with this k, in place of any risk."""
        return replace(self, k=k, risk=None, class_risks=())

    @property
    def looked_at(self) -> tuple[str, ...]:
        """The names of all the settings that may have been picked by looking."""
        return ("k", *self.looking.names) if self.any_k else self.looking.names

    def k_for(self, n: int) -> int:
        """Return the k in force for `n` rows, which lies from 1 to n − 1 if anything does."""
        wanted = self.k_for_risk(n)
        return max(min(self.k, n - 1) if wanted is None else wanted, 1)

    def k_for_risk(self, n: int) -> int | None:
        """Return the largest k that meets the risk: 0 if none does, None without a risk."""
        if self.risk is None or n < 2:
            return None
        return largest_k(n, risk=self.risk, **self.level)
