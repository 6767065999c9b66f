"""The canvas, or two side by side, under one legend and over one caption."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from gemviz.drawing.scenes import legend_of
from gemviz.model.wording import joined
from gemviz.state.document.display import Display
from gemviz.state.guarantee.comparison import ABOUT_COMPARING
from gemviz.state.online.charts import CanvasChart
from gemviz.state.workspace import Workspace
from gemviz.ui.bars import NoticeBar
from gemviz.ui.canvas.canvas import Canvas
from gemviz.ui.canvas.tools import Toolbox
from gemviz.ui.controls import ConstructionSteps
from gemviz.ui.plots.chart import LiveChartView
from gemviz.ui.plots.legend import Legend
from gemviz.ui.theme import Theme
from gemviz.ui.widgets import Text, row_of, text_button

# A stage that is narrower than so many heights of a line gives its caption a third line.
NARROW_IN_LINES = 36


class LegendBar(pg.GraphicsView):
    """The legend, two rows tall so that a new entry moves nothing. Many classes may need more."""

    def __init__(self, display: Display) -> None:
        super().__init__()
        self._display = display
        self.setAccessibleName("Legend")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.legend = Legend(column=False, large=True)
        self.addItem(self.legend)
        display.changed.connect(self._show)
        self._restyle()

    def event(self, event: QEvent) -> bool:
        handled: bool = super().event(event)
        looks = (QEvent.Type.PaletteChange, QEvent.Type.FontChange, QEvent.Type.Resize)
        if event.type() in looks and hasattr(self, "_theme"):
            self._restyle()
        return handled

    def _restyle(self) -> None:
        self._theme = Theme.of(self)
        self.setBackground(self._theme.paper)
        self.legend.setFixedWidth(self.width())
        self._show()

    def _show(self) -> None:
        scene = self._display.scene
        self.legend.show_entries(legend_of(scene.side_by_side), self._theme)
        usual = round(2.9 * self.fontMetrics().height())
        needed = round(self.legend.minimumHeight()) if len(scene.points.class_names) > 2 else 0
        self.setFixedHeight(max(usual, needed))
        self.legend.setY(max(self.height() - self.legend.minimumHeight(), 0) / 2 + 1)


class Stage(QWidget):
    """Holds the legend, the canvases, their captions and the notice."""

    def __init__(self, workspace: Workspace, toolbox: Toolbox) -> None:
        super().__init__()
        self._workspace = workspace
        self._display = workspace.display
        self._document = workspace.document
        self._comparison = workspace.comparison
        self.key = LegendBar(workspace.display)
        self.canvas = Canvas(workspace, toolbox)
        self.second_canvas = Canvas(workspace, toolbox, second=True)
        self.caption = Text(lines=2)
        self.second_caption = Text(lines=2)
        self.steps = ConstructionSteps(workspace.construction)
        self.offer = text_button(
            "Compare", ABOUT_COMPARING, lambda: workspace.comparison.show(True)
        )
        # It floats over the canvas, so that nothing moves when it comes or goes.
        self.notice = NoticeBar(workspace)
        self.notice.setParent(self)
        self.notice.installEventFilter(self)

        # It stands in for the canvas in some replays, and is made when first needed.
        self.chart: LiveChartView | None = None

        canvases = self._canvases = row_of(self.canvas, self.second_canvas)
        canvases.setSpacing(0)
        captions = row_of(self.caption, self.second_caption, self.steps, self.offer)
        captions.setContentsMargins(12, 0, 12, 4)
        for index, caption in enumerate((self.caption, self.second_caption)):
            caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
            captions.setStretch(index, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.key)
        column.addLayout(canvases, stretch=1)
        column.addLayout(captions)
        self.notice.raise_()
        self._display.changed.connect(self._show)
        self._show()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(Theme.of(self).paper))

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_narrow = self.width() < NARROW_IN_LINES * self.fontMetrics().height()
        for caption in (self.caption, self.second_caption):
            caption.set_lines(3 if is_narrow else 2)
        self._place_notice()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.LayoutRequest):
            self._place_notice()
        return False

    def _place_notice(self) -> None:
        height = max(
            self.notice.heightForWidth(self.width()), self.notice.minimumSizeHint().height()
        )
        self.notice.setGeometry(0, self.key.height(), self.width(), height)

    def _show(self) -> None:
        scene = self._display.scene
        if scene.chart and self.chart is None:
            self.chart = LiveChartView(CanvasChart(self._workspace), with_legend=False)
            self._canvases.addWidget(self.chart)
        if self.chart:
            self.canvas.setVisible(scene.chart is None)
            self.chart.setVisible(scene.chart is not None)
        caption = ": ".join(filter(None, (scene.caption, scene.statement)))
        method = self._document.recipe.method
        few = scene.result.why_few_answers if scene.result and not caption else ""
        usual = joined(*scene.small_print, few) or method.summary
        self.caption.setText(caption or usual)
        self.offer.setText(f"Compare with {self._comparison.method.title}")
        self.offer.setVisible(bool(few))
        self.second_caption.setText(scene.beside.caption if scene.beside else "")
        self.second_caption.setVisible(scene.beside is not None)
