"""The choices that decide which rows a method sees, and in what form."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Literal

from gemviz.model.arrays import as_count

NO_GROUPS = ""


@dataclass(frozen=True)
class Preparation:
    """The first part of a recipe. Its defaults suit any table.

    Attributes:
        features: Their names, in the order of the axes. None means all that can be learned from.
        positive: The class that becomes 1 of two. None means the rest, if there is a `negative`.
        negative: The class that becomes 0 of two. None means the rest, if there is a `positive`.
        all_classes: Without those two, whether all classes stay apart, or the first is set against
            the rest. With one of them, whether online prediction still tells "the rest" apart.
        shuffle_seed: Of a random order of the rows, or None for the dataset's own.
        standardised: Whether each feature is divided by its standard deviation.
        set_aside: The share of the rows that the scaling, fillings, codes, view and start are
            learned from. None means a third if there is something to learn, and else none.
            With 0, only a view or a method that cannot do without them gets any.
        aside_seed: Of the choice of those rows, of each group's row, and of the shuffle that
            mends a sorted table.
        view: "learned" maps all the features to a plane. None leaves them as they are.
        keep_order: Whether rows that are plainly sorted or grouped stay so.
        exclude: Columns that are no features, and make no groups.
        group: The column whose equal values make a group of rows, or NO_GROUPS. None means a
            column of ids that repeat, if there is one.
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
    keep_order: bool = False
    exclude: tuple[str, ...] = ()
    group: str | None = None

    def __post_init__(self) -> None:
        if self.view not in (None, "learned"):
            raise ValueError(f"view must be None or 'learned', got {self.view!r}")
        as_count("aside_seed", self.aside_seed, least=0)
        if self.set_aside is not None:
            as_share(self.set_aside)
        if self.shuffle_seed is not None:
            as_count("shuffle_seed", self.shuffle_seed, least=0)

    def standardising(self) -> "Preparation":
        """Turn standardising on. It sets rows aside, whatever was said of that before."""
        if self.standardised:
            return self
        return replace(self, standardised=True, set_aside=self.set_aside or None)


def as_share(value: object) -> float:
    """Return `value` as a share of the rows to set aside."""
    if isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) < 1:
        return float(value)
    raise ValueError(f"set_aside must lie from 0 to below 1, got {value!r}")
