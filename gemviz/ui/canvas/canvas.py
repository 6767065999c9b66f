"""The canvas: draws the stage's scene, and hands mouse gestures to the current tool."""

import contextlib

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from gemviz.model.gem.classifier import UNKNOWN
from gemviz.state.narration import readout
from gemviz.state.workspace import Workspace
from gemviz.ui.canvas.caption import CaptionLayer
from gemviz.ui.canvas.desk import Desk
from gemviz.ui.canvas.key import key_of
from gemviz.ui.canvas.marks_layer import MarksLayer
from gemviz.ui.canvas.points_layer import PointsLayer
from gemviz.ui.canvas.regions_layer import RegionsLayer
from gemviz.ui.canvas.tools import PICK_RADIUS, Drag, Pointer
from gemviz.ui.canvas.view import View, suits_equal_scales
from gemviz.ui.plots.layer import frame_of
from gemviz.ui.plots.legend import Legend
from gemviz.ui.plots.plot import Plot

ZOOM_PER_NOTCH = 1.2
NOTCH = 120
PAN_BY_KEY = {
    Qt.Key.Key_Left: (40, 0),
    Qt.Key.Key_Right: (-40, 0),
    Qt.Key.Key_Up: (0, 40),
    Qt.Key.Key_Down: (0, -40),
}


class Canvas(Plot):
    def __init__(self, workspace: Workspace, desk: Desk) -> None:
        super().__init__("Points and regions", "")
        self.setToolTip("")
        self.setAcceptDrops(False)
        self.setMinimumHeight(200)
        self._document, self._stage, self._desk = workspace.document, workspace.stage, desk
        self._drag: Drag | None = None
        self._button = Qt.MouseButton.NoButton
        self._editing = False
        self._mouse: QPointF | None = None
        self._key_for: object = None

        self.view = View(self.box)
        self.regions = RegionsLayer(self.box)
        self.points = PointsLayer(self.box)
        self.marks = MarksLayer(self.box)
        self.caption = CaptionLayer(self.box)
        self.legend = Legend(column=True)
        self.grid.addItem(self.legend, 1, 2)

        self._stage.changed.connect(self._show_scene)
        self._document.points_changed.connect(self._on_points_changed)
        desk.changed.connect(self._follow_desk)
        desk.fit_wanted.connect(lambda: self.view.fit(self._stage.scene.points))
        desk.zoom_wanted.connect(self.view.zoom)
        self.restyle()
        self._on_points_changed(replaced=True)

    def restyle(self) -> None:
        super().restyle()
        for layer in (self.regions, self.points, self.marks, self.caption):
            layer.restyle(self.theme)
        self._key_for = None
        self._show_scene()

    def _show_scene(self) -> None:
        scene = self._stage.scene
        self.regions.show_regions(scene.regions if scene.fit else None)
        self.points.show_points(scene.points, scene.faded)
        self.marks.show_scene(scene)
        self.caption.show_text(scene.caption)
        self.name_axes(*scene.points.axis_names)
        key_for = scene.points.class_names, scene.faded is None
        if key_for != self._key_for:
            self._key_for = key_for
            self.legend.show_entries(key_of(scene, self.theme), self.theme)
        self._hover()

    def _on_points_changed(self, replaced: bool) -> None:
        if not self._editing:
            # An undo or a load in mid-gesture may have taken away the dragged row.
            self._drag = None
        if replaced:
            points = self._document.points
            self._desk.keep_circles_round(suits_equal_scales(points))
            self.view.fit(points)

    def _follow_desk(self) -> None:
        self.view.keep_circles_round(self._desk.round_circles)
        self._hover()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer(event.position(), event.button())
        if self._drag or not self._is_inside(pointer):
            return
        self._button = event.button()
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        drag = None
        if self._button in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton) and not shifted:
            drag = self._desk.tool.press(pointer)
        self._drag = drag or self._pan(pointer)
        self._continue_drag(None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse = event.position()
        if self._drag:
            self._continue_drag(self._pointer(self._mouse, self._button))
        else:
            super().mouseMoveEvent(event)
        self._hover()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            self._drag = None
            self._hover()

    def wheelEvent(self, event: QWheelEvent) -> None:
        factor = ZOOM_PER_NOTCH ** (event.angleDelta().y() / NOTCH)
        self.view.zoom(factor, self._pointer(event.position()).place)
        self._hover()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in PAN_BY_KEY:
            self.view.pan(np.array(PAN_BY_KEY[Qt.Key(event.key())]))
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self._hover()

    def _continue_drag(self, pointer: Pointer | None) -> None:
        if self._drag:
            self._editing = True
            try:
                with contextlib.suppress(StopIteration):
                    next(self._drag) if pointer is None else self._drag.send(pointer)
            finally:
                self._editing = False

    def _pan(self, pointer: Pointer) -> Drag:
        while True:
            before, pointer = pointer, (yield)
            self.view.pan(pointer.pixel - before.pixel)

    def _pointer(
        self, position: QPointF, button: Qt.MouseButton = Qt.MouseButton.LeftButton
    ) -> Pointer:
        pixel = self.box.mapFromScene(self.in_scene(position))
        label = self._desk.left_label ^ (button == Qt.MouseButton.RightButton)
        return Pointer(np.array((pixel.x(), pixel.y())), frame_of(self.box), label)

    def _is_inside(self, pointer: Pointer) -> bool:
        return bool(self.box.rect().contains(*pointer.pixel))

    def _hover(self) -> None:
        pointer = None if self._mouse is None else self._pointer(self._mouse)
        if pointer is None or not self._is_inside(pointer):
            self.viewport().unsetCursor()
            self.marks.show_pointer(None, None)
            self._desk.hovered.emit("")
            return
        scene, tool = self._stage.scene, self._desk.tool
        index = scene.region_at(pointer.place)
        ring = (QPointF(*pointer.pixel), tool.radius) if tool.radius else None
        if (row := tool.target(pointer)) is not None:
            ring = QPointF(*pointer.frame.to_pixels(self._document.points.X[row])), PICK_RADIUS
        traced = None if index == UNKNOWN or self._drag else scene.regions[index]
        self.viewport().setCursor(tool.cursor)
        self.marks.show_pointer(traced, ring)
        self._desk.hovered.emit(readout(scene, pointer.place, index))
