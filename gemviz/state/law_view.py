"""How the law and the trials under it are shown."""

from gemviz.model.law import ErrorLaw
from gemviz.state.signal import Signal

MOST_PINNED = 5


class LawView:
    def __init__(self) -> None:
        self.ideal = True
        self.real = False
        self.cumulative = False
        self.pinned: tuple[ErrorLaw, ...] = ()
        self.changed: Signal[[]] = Signal()

    def show_ideal(self, wanted: bool) -> None:
        self.ideal, self.real = wanted, self.real or not wanted
        self.changed.emit()

    def show_real(self, wanted: bool) -> None:
        self.real, self.ideal = wanted, self.ideal or not wanted
        self.changed.emit()

    def show_cumulative(self, wanted: bool) -> None:
        self.cumulative = wanted
        self.changed.emit()

    def pin(self, law: ErrorLaw) -> None:
        if law not in self.pinned:
            self.pinned = (*self.pinned, law)[-MOST_PINNED:]
            self.changed.emit()

    def unpin_all(self) -> None:
        self.pinned = ()
        self.changed.emit()
