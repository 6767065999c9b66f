"""Where a step's p-values come from: a row for each label, of all points by strangeness."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from gemviz.model.arrays import Floats
from gemviz.model.methods.gem.outline import Frame
from gemviz.model.tcm.measures.base import Ranking
from gemviz.model.wording import counted
from gemviz.state.online import class_styles
from gemviz.state.workspace import Workspace
from gemviz.ui.plots.chart import Area, Chart, Curve, Dots, Figure, Upright
from gemviz.ui.plots.legend import Entry, dot_swatch, fill_swatch, line_swatch
from gemviz.ui.theme import Theme, translucent

ABOUT = (
    "TCM tries each label on the new point, and ranks all points by how strange they then look. "
    "The label's p-value is the share that is stranger than the new point, plus its ties."
)
ABOUT_NEW = "Where the new point ranks with this label. Heights keep the order, but not the scale."
ABOUT_SHARE = (
    "The share of points that are stranger than the new one. Those that tie with it, itself "
    "included, count too: in full, or for a random part if ties are broken at random."
)
ABOUT_LINE = "A label is ruled out if its p-value is δ or less."

# Of a row's height: the least strange point's bar, and the strangest one's.
LOWEST, HIGHEST = 0.08, 0.84
# More bars than this would be about a pixel wide.
MOST_BARS = 250
# More rows than this would be lower than their titles.
MOST_ROWS = 6
ACROSS = "all points so far, the strangest first"


@dataclass(frozen=True, eq=False)
class RowTitle:
    """A bold line and, if there is room, a plain one, at the right of the row below `top`."""

    top: int
    name: str
    verdict: str
    detail: str
    theme: Theme

    def draw(self, painter: QPainter, frame: Frame) -> None:
        (_, top), (_, bottom) = frame.to_pixels(np.array([[0.0, self.top], [0.0, self.top - 1]]))
        bold = QFont(self.theme.font)
        bold.setBold(True)
        metrics = QFontMetricsF(bold)
        room = 0.9 * frame.width - metrics.horizontalAdvance(self.verdict)
        name = metrics.elidedText(self.name, Qt.TextElideMode.ElideRight, room)
        line = QRectF(0, top + 2, frame.width, metrics.height())
        painter.setFont(bold)
        painter.setPen(self.theme.pen(self.theme.ink))
        painter.drawText(line, Qt.AlignmentFlag.AlignRight, name + self.verdict)
        if bottom - top > 2.4 * line.height():
            painter.setFont(self.theme.font)
            line.translate(0, line.height())
            painter.drawText(line, Qt.AlignmentFlag.AlignRight, self.detail)


class StrangenessChart(Chart):
    """`rows` has each label's style, title and p-value, from the top down."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Where the p-values come from", ABOUT, "%")
        self._workspace = workspace
        self.rows: list[tuple[int, str, float]] = []
        self.name_axes(ACROSS, "strangeness")
        self.y_axis.show_ticks(False)
        workspace.ranking.changed.connect(self.redraw)
        workspace.online.changed.connect(self.redraw)
        self.restyle()

    def draw(self) -> None:
        workspace, theme = self._workspace, self.theme
        result, head = workspace.tcm.result, workspace.replay.playhead
        delta, ranking = workspace.online.options.delta, workspace.ranking.result
        line = Upright(100 * delta, theme.pen(theme.error, 1.4, Qt.PenStyle.DashLine))
        figures: list[Figure] = [line]
        self.rows = []
        if result and head.replaying:
            styles, heights = class_styles(result), ranking.heights() if ranking else None
            likeliest = np.argsort(-result.run.p_values[head.step], kind="stable")[:MOST_ROWS]
            labels = sorted(likeliest.tolist(), key=styles.__getitem__)
            some = f" ({MOST_ROWS} best labels)" * (len(labels) < len(styles))
            self.name_axes(ACROSS + some, "strangeness")
            for row, label in enumerate(labels):
                title = result.points.class_titles[label]
                p, top = float(result.run.p_values[head.step, label]), len(labels) - row
                self.rows.append((styles[label], title, p))
                if heights is not None:
                    figures += self._bars(heights[label], p, top - 1, theme.classes[styles[label]])
                value = f"= {p:.3f}" if p >= 0.001 else "< 0.001"
                verdict = f": p {value}, {'kept' if p > delta else 'ruled out'}"
                detail = _counts(ranking, label) if ranking else ""
                figures.append(RowTitle(top, f"As {title}", verdict, detail, theme))
        key = [
            Entry("new point", dot_swatch(theme.ink, 7 * theme.scale), ABOUT_NEW),
            Entry("stranger share (p)", fill_swatch(translucent(theme.muted, 0.8)), ABOUT_SHARE),
            Entry("δ", line_swatch(line.pen), ABOUT_LINE),
        ]
        self.show_chart(figures, key, (-1, 101), (0, max(len(self.rows), 1)))

    def _bars(self, heights: Floats, p: float, floor: int, colour: str) -> Iterator[Figure]:
        n, theme = len(heights), self.theme
        tops = floor + LOWEST + (HIGHEST - LOWEST) * heights
        # The p-value ends within the new point's own bar, or among its ties, which are as high.
        own = min(max(int(np.ceil(round(p * n, 9))) - 1, 0), n - 1)
        starts = np.union1d(np.linspace(0, n - 1, min(n, MOST_BARS)).round().astype(int), own)
        x, y = np.append(starts, n).repeat(2)[1:-1] * 100 / n, tops[starts].repeat(2)
        yield Area(x, floor, y, translucent(colour, 0.2))
        yield Area(np.minimum(x, 100 * p), floor, y, translucent(colour, 0.6))
        yield Curve([100 * p] * 2, [floor, tops[own]], theme.pen(theme.ink, 1.5))
        yield Dots(100 * p, tops[own], theme.pen(theme.ink, 2.2))


def _counts(ranking: Ranking, label: int) -> str:
    stranger, ties = ranking.ranks.stranger[label], ranking.ranks.equal[label] - 1
    equals = f"itself and {counted(ties, 'tie')}" if ties else "itself"
    return f"{stranger:,} of {ranking.scores.shape[1]:,} stranger, plus {equals}"
