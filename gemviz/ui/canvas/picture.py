"""Draws a scene, with its axes, caption and legend. It knows nothing of the mouse."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter

from gemviz.drawing.geometry import Extent
from gemviz.drawing.layers import Contours, Regions, TcmMap, WrongArea
from gemviz.drawing.marks import Fill, Pen, Shape
from gemviz.drawing.palette import class_colour
from gemviz.drawing.scenes import Scene, legend_of
from gemviz.model.data.dataset import Dataset
from gemviz.model.methods.region import Region
from gemviz.ui.canvas.areas import ContourItem, FieldItem, RegionsItem
from gemviz.ui.canvas.points import PointsItem
from gemviz.ui.plots.legend import Legend
from gemviz.ui.plots.painter import paint_marks
from gemviz.ui.plots.plot import Plot, PlotItem, frame_of
from gemviz.ui.theme import LIGHT, Theme, translucent

WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


def _larger(theme: Theme) -> QFont:
    font = QFont(theme.font)
    font.setPointSizeF(QFontInfo(font).pointSizeF() * 1.1)
    return font


class Caption(pg.GraphicsWidget):
    """Text in its own row, so it hides no point. The row only grows until the text is cleared."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self._theme = LIGHT
        self._height = 0.0
        self.setFixedHeight(0)
        self.widthChanged.connect(self._fit)

    def show_text(self, text: str, theme: Theme) -> None:
        if text != self.text or theme is not self._theme:
            if theme is not self._theme:
                self._height = 0.0
            self.text = text
            self._theme = theme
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
    """A hint that floats over the plot, so the view does not move under the first clicks."""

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
        font = _larger(self.theme)
        pad = 5 * self.theme.scale
        room = self.boundingRect().adjusted(4 * pad, 0, -4 * pad, 0)
        size = QFontMetricsF(font).boundingRect(room, WRAPPED, self.text).size()
        area = QRectF(room.center().x() - size.width() / 2, 2 * pad, size.width(), size.height())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self.theme.pen(Pen("hatch")))
        painter.setBrush(translucent(self.theme.paper, 0.92))
        painter.drawRoundedRect(area.adjusted(-2 * pad, -pad, 2 * pad, pad), pad, pad)
        painter.setFont(font)
        painter.setPen(QColor(self.theme.ink))
        painter.drawText(area.adjusted(-1, 0, 1, 0), WRAPPED, self.text)


class OverlayItem(PlotItem):
    """Paints what lies over the points: the scene's marks, and the feedback to the mouse."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box, depth=10)
        self._scene = Scene(Dataset())
        self._hovered: Region | None = None
        self._ring: tuple[QPointF, float] | None = None

    def show_scene(self, scene: Scene) -> None:
        self._scene = scene
        self.update()

    def show_pointer(self, region: Region | None, ring: tuple[QPointF, float] | None) -> None:
        """Trace the region under the mouse, and ring a tool's reach (centre and radius)."""
        if (region, ring) != (self._hovered, self._ring):
            self._hovered = region
            self._ring = ring
            self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        marks = self._scene.marks(self.frame)
        if self._hovered:
            dashes = Pen(class_colour(self._hovered.label), 2, "dashed")
            marks.insert(0, Shape(self._hovered, dashes, Fill("paper", opacity=0)))
        paint_marks(painter, marks, self.frame, self.theme)
        if self._ring:
            centre, radius = self._ring
            painter.setPen(self.theme.pen(Pen("ink", 1.2, "dotted")))
            painter.drawEllipse(centre, radius, radius)


class FocusItem(PlotItem):
    """Frames the plot while it has the focus, and paints the keyboard's cursor."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(box, depth=15)
        self.cursor_at: QPointF | None = None
        self.hide()

    def show_cursor(self, pixel: QPointF | None) -> None:
        if pixel != self.cursor_at:
            self.cursor_at = pixel
            self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setPen(self.theme.pen(Pen("accent", 2)))
        painter.drawRect(self.boundingRect().adjusted(1, 1, -1, -1))
        if self.cursor_at is None:
            return
        # The pale line under the dark one keeps the cross in sight on any ground.
        for pen in (Pen("paper", 5), Pen("ink", 2)):
            painter.setPen(self.theme.pen(pen))
            for across, down in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                arm = QPointF(across, down) * self.theme.scale
                painter.drawLine(self.cursor_at + arm * 9, self.cursor_at + arm * 20)


class Picture(Plot):
    """A plot of a scene: its points, answers and marks."""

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
        self.marks = OverlayItem(self.box)
        self.hint = HintItem(self.box)
        self.focus = FocusItem(self.box)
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
        areas = self.regions, self.shading, self.backdrop, self.contours
        for item in (*areas, self.points, self.marks, self.hint, self.focus):
            item.restyle(self.theme)
        self.show_scene(self.shown)

    def show_scene(self, scene: Scene) -> None:
        if scene.layer(WrongArea) is not self.shown.layer(WrongArea):
            self.shading.forget()
        self.shown = scene
        regions = scene.layer(Regions)
        self.regions.show_regions(regions.regions if regions else None)
        titles = scene.points.class_titles
        self.contours.show_layer(scene.layer(Contours), titles)
        self.shading.show_layer(scene.layer(WrongArea), titles)
        self.backdrop.show_layer(scene.layer(TcmMap), titles)
        self.points.show_points(scene.points, scene.styles, scene.faded)
        self.marks.show_scene(scene)
        self.hint.show_text(scene.hint)
        self.name_axes(*scene.points.feature_names)
        if not self._with_words:
            return
        self.caption.show_text(scene.caption, self.theme)
        self.legend.show_entries(legend_of([scene]), self.theme)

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
