"""Draws a scene, with its axes, caption and legend. It knows nothing of the mouse."""

from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter

from gemviz.model.data.dataset import Dataset
from gemviz.state.scene import Contours, Regions, Scene, TcmMap, WrongArea
from gemviz.state.viewport import Extent
from gemviz.ui.canvas.areas import ContourItem, FieldItem, RegionsItem
from gemviz.ui.canvas.looks import MarksItem, colours, key_of
from gemviz.ui.canvas.points import PointsItem
from gemviz.ui.plots.item import PlotItem, frame_of
from gemviz.ui.plots.legend import Legend
from gemviz.ui.plots.plot import Plot
from gemviz.ui.theme import LIGHT, Theme, translucent

WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


def _larger(theme: Theme) -> QFont:
    font = QFont(theme.font)
    font.setPointSizeF(QFontInfo(font).pointSizeF() * 1.1)
    return font


class Caption(pg.GraphicsWidget):
    """Has a row of its own, so it hides no point. The row only grows until the caption ends."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self._theme = LIGHT
        self._height = 0.0
        self.setFixedHeight(0)
        self.widthChanged.connect(self._fit)

    def show_text(self, text: str, theme: Theme) -> None:
        if text != self.text or theme is not self._theme:
            self._height *= theme is self._theme
            self.text, self._theme = text, theme
            self._make_room()
            self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setFont(_larger(self._theme))
        painter.setPen(QColor(self._theme.ink))
        painter.drawText(self.rect().adjusted(0, 0, 0, -4), WRAPPED, self.text)

    def _fit(self) -> None:
        self._height = 0.0
        if self.text:
            self._make_room()

    def _make_room(self) -> None:
        room = QRectF(0, 0, max(self.width(), 100), 0)
        needed = QFontMetricsF(_larger(self._theme)).boundingRect(room, WRAPPED, self.text).height()
        self._height = max(self._height, needed + 4) if self.text else 0.0
        self.setFixedHeight(self._height)


class HintItem(PlotItem):
    """Floats over the plot, so that the view holds still under the user's first clicks."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box, depth=20)
        self.text = ""

    def show_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        if not self.text:
            return
        font, pad = _larger(self.theme), 5 * self.theme.scale
        room = self.boundingRect().adjusted(4 * pad, 0, -4 * pad, 0)
        size = QFontMetricsF(font).boundingRect(room, WRAPPED, self.text).size()
        area = QRectF(room.center().x() - size.width() / 2, 2 * pad, size.width(), size.height())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self.theme.pen(self.theme.hatch))
        painter.setBrush(translucent(self.theme.paper, 0.92))
        painter.drawRoundedRect(area.adjusted(-2 * pad, -pad, 2 * pad, pad), pad, pad)
        painter.setFont(font)
        painter.setPen(QColor(self.theme.ink))
        painter.drawText(area.adjusted(-1, 0, 1, 0), WRAPPED, self.text)


class Picture(Plot):
    def __init__(self, *, with_words: bool = True) -> None:
        """`with_words` gives it a caption and a legend of its own."""
        super().__init__("Points and regions", "")
        self._with_words = with_words
        self.setToolTip("")
        self.shown = Scene(Dataset())
        self._extent = Extent.of(self.shown.points)
        self._framed_for: object = None
        self.regions = RegionsItem(self.box)
        self.shading = FieldItem(self.box, depth=-15, cell_sizes=(6, 1))
        self.backdrop = FieldItem(self.box, depth=-25, cell_sizes=(12, 4, 2))
        self.contours = ContourItem(self.box)
        self.points = PointsItem(self.box)
        self.marks = MarksItem(self.box)
        self.hint = HintItem(self.box)
        self.caption = Caption()
        self.legend = Legend(column=True)
        if with_words:
            self.grid.addItem(self.caption, 0, 0, 1, 3)
            self.grid.addItem(self.legend, 1, 2)
        self.box.sigResized.connect(lambda _box: self.show_extent(self._extent))
        self.restyle()

    @property
    def busy(self) -> bool:
        """Whether the picture is still being refined."""
        return any(item.busy for item in (self.regions, self.shading, self.backdrop, self.contours))

    def restyle(self) -> None:
        super().restyle()
        for layer in (self.regions, self.contours, self.points, self.marks, self.hint):
            layer.restyle(self.theme)
        self.show_scene(self.shown)

    def show_scene(self, scene: Scene) -> None:
        wrong, regions, scored = scene.layer(WrongArea), scene.layer(Regions), scene.layer(Contours)
        if wrong is not self.shown.layer(WrongArea):
            self.shading.forget()
        self.shown = scene
        self.regions.show_regions(regions.regions if regions else None)
        self.contours.show_contours(*((scored.values, scored.leads) if scored else (None, None)))
        for item, layer in (
            (self.shading, wrong),
            (self.backdrop, scene.layer(TcmMap)),
        ):
            colouring = partial(colours, layer, theme=self.theme) if layer else None
            item.show_field(layer.values if layer else None, colouring)
        self.points.show_points(scene.points, scene.styles, scene.faded)
        self.marks.show_scene(scene)
        self.hint.show_text(scene.hint)
        self.name_axes(*scene.points.feature_names)
        if not self._with_words:
            return
        self.caption.show_text(scene.caption, self.theme)
        self.legend.show_entries(key_of([scene], self.theme), self.theme)

    def show_extent(self, extent: Extent) -> None:
        self._extent = extent
        # The y axis's width moves the range and so its own labels, which could swing for ever.
        view = *extent.centre, *extent.spans, extent.round, self.size(), self.theme
        if view != self._framed_for:
            self._framed_for = view
            self.y_axis.fit_then_only_grow()
        size = frame_of(self.box)
        frame = extent.frame(size.width, size.height)
        self.box.setRange(xRange=frame[0:2], yRange=frame[2:4], padding=0)
