"""How the law and the trials under it are shown."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from gemviz.model.guarantee.law import ErrorLaw
from gemviz.state.snapshots import SavedOptions

MOST_PINNED = 5


@dataclass(frozen=True)
class LawStyle:
    """Whether `ideal` and `real` GEM's errors are drawn, in what form, and under which laws."""

    ideal: bool = True
    real: bool = False
    cumulative: bool = False
    by_class: bool = False
    pinned: Annotated[tuple[ErrorLaw, ...], Meta(max_length=20)] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "ideal", self.ideal or not self.real)


class LawView(SavedOptions[LawStyle]):
    key = "law"
    kind = LawStyle

    def show_ideal(self, wanted: bool) -> None:
        self.change(ideal=wanted, real=self.options.real or not wanted)

    def pin(self, law: ErrorLaw) -> None:
        if law not in self.options.pinned:
            self.change(pinned=(*self.options.pinned, law)[-MOST_PINNED:])
