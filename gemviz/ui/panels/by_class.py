"""The certificate in words: a line for each class, and what holds of all new points."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from gemviz.analysis.fit import FitResult
from gemviz.drawing.marks import class_symbol
from gemviz.drawing.palette import MOST_CLASSES
from gemviz.model.statements.guarantee import ABOUT_CERTIFICATE, overall_lines
from gemviz.model.wording import joined
from gemviz.ui.plots.painter import paint_symbol
from gemviz.ui.theme import Theme
from gemviz.ui.widgets import Text

ABOUT_BASIS = "The starting point is not counted. Few rows, or many support points, loosen a bound."
# Past this many classes, only the tooltips have room to say what the certificate is.
MOST_WITH_EXPLANATION = 6


class ByClass(QWidget):
    def __init__(self) -> None:
        super().__init__()
        # Ten classes must not make the window taller.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.promises = [Text(explanation=ABOUT_CERTIFICATE) for _ in range(MOST_CLASSES)]
        self.bases = [Text(muted=True, explanation=ABOUT_BASIS) for _ in range(MOST_CLASSES)]
        self.overall = Text(lines=4, explanation=ABOUT_CERTIFICATE)
        self.about = Text(lines=3, muted=True)
        self.about.setText(ABOUT_CERTIFICATE)
        rows = QVBoxLayout()
        rows.setContentsMargins(20, 0, 0, 0)
        rows.setSpacing(0)
        for promise, basis in zip(self.promises, self.bases, strict=True):
            rows.addWidget(promise)
            rows.addWidget(basis)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        column.addLayout(rows)
        column.addWidget(self.overall)
        column.addWidget(self.about)
        column.addStretch()

    def show_of(self, result: FitResult | None) -> None:
        lines = result.class_lines if result else []
        for label, (promise, basis) in enumerate(zip(self.promises, self.bases, strict=True)):
            promise.setVisible(label < len(lines))
            basis.setVisible(label < len(lines))
            if label < len(lines):
                promise.setText(lines[label].promise)
                basis.setText(lines[label].basis)
        self.overall.setText(_overall(result) if result else "")
        self.about.setVisible(0 < len(lines) <= MOST_WITH_EXPLANATION)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = Theme.of(self)
        with QPainter(self) as painter:
            for label, promise in enumerate(self.promises):
                if promise.isVisible():
                    centre = QPointF(8, promise.y() + promise.height() / 2)
                    paint_symbol(painter, class_symbol(label, 10), centre, theme)


def _overall(result: FitResult) -> str:
    if result.certificate is None:
        return result.guarantee.statement
    own_bounds = result.guarantee.statement if result.by_class else ""
    return joined(own_bounds, *overall_lines(result.certificate))
