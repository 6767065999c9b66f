"""A risk for each class, as the opening dialog and the Guarantee tab both ask for it."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QWidget

from gemviz.drawing.palette import MOST_CLASSES
from gemviz.model.wording import quoted
from gemviz.ui.widgets import described, percent_box, plain_label, share_in, silently

ABOUT_CLASS_RISKS = (
    "Promise a limit on the wrong labels within each class, so that a rare one cannot hide in the "
    "total. Only the hold-out can do that."
)
LONGEST_NAME = 14


class ClassRisks(QWidget):
    """A box for each class. One that is turned down to "any" gets no promise of its own."""

    def __init__(self, per_row: int, changed: Callable[[], object]) -> None:
        super().__init__()
        self._names: Sequence[str] = ()
        self._labels = [plain_label() for _ in range(MOST_CLASSES)]
        self.boxes: list[QDoubleSpinBox] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        for index, label in enumerate(self._labels):
            box = percent_box("Risk of a class", ABOUT_CLASS_RISKS, 0, 99, 0, decimals=2)
            box.setSpecialValueText("any")
            box.valueChanged.connect(lambda: changed())
            self.boxes.append(box)
            row, column = divmod(index, per_row)
            grid.addWidget(label, row, 2 * column)
            grid.addWidget(box, row, 2 * column + 1)
        grid.setColumnStretch(2 * per_row, 1)
        self.show_risks((), ())

    def risks(self) -> tuple[tuple[str, float], ...]:
        pairs = zip(self._names, self.boxes, strict=False)
        return tuple((name, share_in(box)) for name, box in pairs if box.value())

    def show_risks(self, names: Sequence[str], risks: Sequence[tuple[str, float]]) -> None:
        """List the classes with these `names`, of which some have `risks`."""
        self._names = names
        for index, (label, box) in enumerate(zip(self._labels, self.boxes, strict=True)):
            label.setVisible(index < len(names))
            box.setVisible(index < len(names))
        for name, label, box in zip(names, self._labels, self.boxes, strict=False):
            label.setText(name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…")
            about = f"The largest share of {quoted(name)} cases that may get a wrong label"
            described(box, f"Risk of {name}", about)
            with silently(box):
                box.setValue(100 * dict(risks).get(name, 0))
