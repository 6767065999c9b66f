"""A cross-validation's shares against k, as two charts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QPen

from gemviz.analysis import crossvalidate
from gemviz.model.outlines import round_up
from gemviz.model.validation.folds import Score
from gemviz.ui.plots.chart import Chart, Curve, Dots, Figure
from gemviz.ui.plots.legend import Entry, line_swatch

# Keeps the dots at the ends of the axes whole.
PADDING = 0.03


class Series(NamedTuple):
    heading: crossvalidate.Heading
    share: Callable[[Score], float | None]
    pen: QPen


class ScoreChart(Chart):
    def __init__(self, name: str, explanation: str, y_name: str, scores: Sequence[Score]) -> None:
        super().__init__(name, explanation, y_suffix="%")
        self.scores = scores
        self.name_axes("k", y_name)
        self.x_axis.whole_numbers = True
        self.restyle()

    def show_scores(self, scores: Sequence[Score]) -> None:
        self.scores = scores
        self.redraw()

    def series(self) -> list[Series]:
        raise NotImplementedError

    def top(self) -> float:
        """Return the percentage at which the axis ends."""
        return 100

    def draw(self) -> None:
        figures: list[Figure] = []
        key = []
        for heading, share, pen in self.series():
            known = {s.k: 100 * value for s in self.scores if (value := share(s)) is not None}
            x, y = list(known), list(known.values())
            if known:
                figures += [Curve(x, y, pen), Dots(x, y, pen)]
            key.append(Entry(heading.text, line_swatch(pen), heading.explanation))
        last_k, top = self.scores[-1].k if self.scores else 10, self.top()
        x_range, y_range = (0, (1 + PADDING) * last_k), (-PADDING * top, (1 + PADDING) * top)
        self.show_chart(figures, key, x_range, y_range)


class ErrorChart(ScoreChart):
    def __init__(self, scores: Sequence[Score] = ()) -> None:
        about = "The error rate on the test rows should follow k/N, give or take chance."
        super().__init__("Error rate against k", about, "share of test rows", scores)

    def series(self) -> list[Series]:
        theme = self.theme
        dashed = theme.pen(theme.muted, 1.4, Qt.PenStyle.DashLine)
        return [
            Series(crossvalidate.EXPECTED, lambda score: score.expected_rate, dashed),
            Series(
                crossvalidate.ERROR_RATE,
                lambda score: score.error_rate,
                theme.pen(theme.error, 1.8),
            ),
        ]

    def top(self) -> float:
        rates = [max(score.error_rate, score.expected_rate) for score in self.scores]
        return round_up(100 * max(rates, default=1.0))


class AnswersChart(ScoreChart):
    def __init__(self, scores: Sequence[Score] = ()) -> None:
        about = "A larger k leaves fewer test rows without an answer."
        super().__init__("Answers against k", about, "share", scores)

    def series(self) -> list[Series]:
        theme = self.theme
        dotted = theme.pen(theme.error, 1.4, Qt.PenStyle.DotLine)
        return [
            Series(
                crossvalidate.UNKNOWN, lambda s: s.unknown / s.tested, theme.pen(theme.ink, 1.8)
            ),
            Series(
                crossvalidate.CORRECT, lambda s: s.correct / s.tested, theme.pen(theme.accent, 1.8)
            ),
            Series(crossvalidate.WRONG_ANSWERS, lambda s: s.wrong_among_answers, dotted),
        ]
