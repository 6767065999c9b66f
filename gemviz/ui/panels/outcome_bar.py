"""The bar that shows what becomes of new points."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gemviz.analysis.new_points import OUTCOMES
from gemviz.model.wording import percent_rounded_up, rough_percent
from gemviz.ui.plots.painter import paint_hatching
from gemviz.ui.theme import Theme
from gemviz.ui.widgets import described

ABOUT_BAR = (
    "What becomes of new points. Only the share of wrong ones is guaranteed. The share with no "
    "answer is estimated from your own points, and the rest is right."
)


class OutcomeBar(QWidget):
    """Right, wrong and no answer as parts of one bar, each with its words underneath."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "Right, wrong and no answer", ABOUT_BAR)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.shares: Sequence[float] = ()
        self.words: Sequence[str] = ()
        self._is_judged = True

    def show_promise(self, bound: float | None, unanswered: float) -> None:
        rough = rough_percent(unanswered)
        about = "≈ " if unanswered and rough[0].isdigit() else ""
        no_answer = f"{about}{rough} no answer"
        if bound is None:
            words = "answered, with no guarantee", "", no_answer
            self.show_parts((1 - unanswered, 0, unanswered), words, is_judged=False)
            return
        wrong = min(bound, 1 - unanswered)
        words = "right", f"≤ {percent_rounded_up(bound)} wrong", no_answer
        self.show_parts((1 - wrong - unanswered, wrong, unanswered), words)

    def show_counts(self, counts: Sequence[int]) -> None:
        words = [f"{count:,} {outcome}" for count, outcome in zip(counts, OUTCOMES, strict=True)]
        self.show_parts([count / sum(counts) for count in counts], words)

    def show_parts(
        self, shares: Sequence[float], words: Sequence[str], is_judged: bool = True
    ) -> None:
        """Unless it `is_judged`, the first part holds all answers, right or wrong."""
        self.shares, self.words, self._is_judged = shares, words, is_judged
        self.setAccessibleDescription(", ".join(filter(None, words)))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, round(2.6 * self.fontMetrics().height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line = Theme.of(self), self.fontMetrics().height()
        bar = QRectF(0, 0, self.width() - 1, 1.35 * line)
        below = QRectF(0, self.height() - line, self.width(), line)
        colours = theme.accent if self._is_judged else theme.muted, theme.error, theme.muted
        with QPainter(self) as painter:
            paint_hatching(painter, bar, theme)
            left = 0.0
            for share, colour in zip(self.shares[:2], colours, strict=False):
                painter.fillRect(QRectF(left, 0, share * bar.width(), bar.height()), QColor(colour))
                left += share * bar.width()
            painter.setPen(QColor(theme.muted))
            painter.drawRect(bar)
            widths = [self.fontMetrics().horizontalAdvance(words) for words in self.words]
            for words, start, colour in zip(
                self.words, self._starts(widths), colours, strict=False
            ):
                painter.setPen(QColor(colour))
                painter.drawText(below.translated(start, 0), Qt.AlignmentFlag.AlignLeft, words)

    def _starts(self, widths: Sequence[int]) -> tuple[float, ...]:
        """Put the outer words at the ends, and the middle one as near its part as they allow."""
        if not widths:
            return ()
        (first, middle, last), gap = widths, self.fontMetrics().averageCharWidth() * 2
        wanted = (self.shares[0] + self.shares[1] / 2) * self.width() - middle / 2
        return (
            0,
            max(min(wanted, self.width() - last - gap - middle), first + gap),
            self.width() - last,
        )
