"""How to get a classifier from a dataset: what the window edits, and commands and files state."""

from dataclasses import dataclass, field, replace
from typing import Literal

from gemviz.model.arrays import as_count, as_probability
from gemviz.model.data.partition import USUAL_SHARE
from gemviz.model.gem.method import Gem
from gemviz.model.holdout.method import HoldOut
from gemviz.model.law import largest_k
from gemviz.model.method import Method

METHODS: dict[str, type[Method]] = {method.name: method for method in (Gem, HoldOut)}


def check_view(view: object) -> None:
    if view not in (None, "learned"):
        raise ValueError(f"view must be None or 'learned', got {view!r}")


def check_one_goal(k: object, risk: object) -> None:
    if k is not None and risk is not None:
        raise ValueError(f"give either k or risk, got k={k!r} and risk={risk!r}")


@dataclass(frozen=True)
class Preparation:
    """The part of a recipe that decides which rows a method sees, and in what form.

    Attributes:
        features: Their names, in the order of the axes. None means all the measured ones.
        positive: The class that becomes 1 of two. None means the rest, if there is a `negative`.
        negative: The class that becomes 0 of two. None means the rest, if there is a `positive`.
        all_classes: Without those two, whether all classes stay apart, or the first is set against
            the rest. With one of them, whether online prediction still tells "the rest" apart.
        shuffle_seed: Of a random order of the rows, or None for the dataset's own.
        standardised: Whether each feature is divided by its standard deviation.
        set_aside: The share of the rows that the scaling, fillings, codes, view and start are
            learned from. None leaves it to the view and the method.
        aside_seed: Of the choice of those rows.
        view: "learned" maps all the features to a plane. None leaves them as they are.
    """

    features: tuple[str, ...] | None = None
    positive: str | None = None
    negative: str | None = None
    all_classes: bool = True
    shuffle_seed: int | None = None
    standardised: bool = False
    set_aside: float | None = None
    aside_seed: int = 0
    view: Literal["learned"] | None = None

    def __post_init__(self) -> None:
        check_view(self.view)
        as_count("aside_seed", self.aside_seed, least=0)
        if self.set_aside is not None:
            as_probability("set_aside", self.set_aside)
        if self.shuffle_seed is not None:
            as_count("shuffle_seed", self.shuffle_seed, least=0)

    @property
    def share(self) -> float:
        """The share of the rows that is set aside, whatever the method."""
        return self.set_aside or (USUAL_SHARE if self.view else 0.0)

    @property
    def remaining(self) -> "Preparation":
        """The same for rows that were already prepared: without what must not be done twice."""
        return replace(self, shuffle_seed=None)


@dataclass(frozen=True)
class Recipe:
    """Everything that fixes a classifier and its guarantee, given a dataset.

    Attributes:
        k: Kept even while there are too few rows for it.
        risk: If set, k is chosen as the largest whose bound is at most this.
        any_k: Whether the bound must also cover a k picked by looking.
    """

    preparation: Preparation = Preparation()
    method: Method = field(default_factory=Gem)
    k: int = 10
    risk: float | None = None
    confidence: float = 0.95
    any_k: bool = False

    def __post_init__(self) -> None:
        as_count("k", self.k, least=1)
        as_probability("confidence", self.confidence)
        if self.risk is not None:
            as_probability("risk", self.risk)

    def k_for(self, n: int) -> int:
        """Return the k in force for `n` rows, which lies from 1 to n − 1 if anything does."""
        wanted = self.k_for_risk(n)
        return max(min(self.k, n - 1) if wanted is None else wanted, 1)

    def k_for_risk(self, n: int) -> int | None:
        """Return the largest k that meets the risk: 0 if none does, None without a risk."""
        if self.risk is None or n < 2:
            return None
        return largest_k(n, risk=self.risk, confidence=self.confidence, any_k=self.any_k)


def other_method(method: Method) -> Method:
    """Return the next method in the registry, with its usual options, to compare this one with."""
    names = list(METHODS)
    return METHODS[names[(names.index(method.name) + 1) % len(names)]]()
