"""How the law and the trials under it are shown."""

from dataclasses import dataclass, replace
from typing import Any

from gemviz.model.law import ErrorLaw
from gemviz.state.signal import Signal

MOST_PINNED = 5


@dataclass(frozen=True)
class LawStyle:
    ideal: bool = True
    real: bool = False
    cumulative: bool = False
    pinned: tuple[ErrorLaw, ...] = ()


class LawView:
    def __init__(self) -> None:
        self.style = LawStyle()
        self.changed: Signal[[]] = Signal()

    def change(self, **changes: Any) -> None:
        """Change fields of `LawStyle`."""
        self.style = replace(self.style, **changes)
        self.changed.emit()

    def show_ideal(self, wanted: bool) -> None:
        self.change(ideal=wanted, real=self.style.real or not wanted)

    def show_real(self, wanted: bool) -> None:
        self.change(real=wanted, ideal=self.style.ideal or not wanted)

    def pin(self, law: ErrorLaw) -> None:
        if law not in self.style.pinned:
            self.change(pinned=(*self.style.pinned, law)[-MOST_PINNED:])
