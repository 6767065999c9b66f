"""The canvas: a picture of the display's scene that hands gestures to the current tool."""

import contextlib

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy

from gemviz.drawing.scenes import Scene
from gemviz.model.arrays import Floats
from gemviz.model.data.dataset import Dataset
from gemviz.state.workspace import Workspace
from gemviz.ui.canvas.picture import Picture
from gemviz.ui.canvas.tools import CLICK_SLIP, PICK_RADIUS, Drag, Pointer, Tool, Toolbox
from gemviz.ui.plots.plot import frame_of

ZOOM_PER_NOTCH = 1.2
NOTCH = 120
NOTHING = Scene(Dataset())
EDITING_BUTTONS = (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton)
ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
CLICKING_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)
# In pixels. The cursor's step is small enough to come within reach of any point.
CURSOR_STEP = 12
PAN_STEP = 40
KEY_HINT = "The arrow keys move the cursor, and Space clicks."
ABOUT_KEYS = (
    "The arrow keys move a cursor, and with Shift the view. "
    "Space or Enter clicks at the cursor, and with Shift for the next class."
)


class Canvas(Picture):
    """The picture in the main window, which the mouse and the keys can edit, pan and zoom."""

    right_margin = 8

    def __init__(self, workspace: Workspace, toolbox: Toolbox, *, second: bool = False) -> None:
        """A `second` canvas shows what a scene has beside it, and hides when there is none."""
        super().__init__(with_words=False)
        self._second = second
        self.setAcceptDrops(False)
        self.setAccessibleDescription(ABOUT_KEYS)
        self.setMinimumSize(200, 200)
        # pyqtgraph's size hint follows the last size, which would keep two canvases unequal.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._document = workspace.document
        self._display = workspace.display
        self._view = workspace.viewport
        self._why = workspace.why
        self._replay = workspace.replay
        self._toolbox = toolbox
        self._drag: Drag | None = None
        self._button = Qt.MouseButton.NoButton
        self._editing = False
        self._pressed: Pointer | None = None
        self._mouse: QPointF | None = None
        # The pixel of the keyboard's cursor, which stands in for the mouse until that moves.
        self._cursor: Floats | None = None

        self._display.changed.connect(self._follow_display)
        self._view.changed.connect(lambda: self.show_extent(self._view.extent))
        self._document.points_changed.connect(lambda _replaced: self._end_drag_unless_editing())
        toolbox.changed.connect(self._hover)
        self.show_extent(self._view.extent)
        self._follow_display()

    def _follow_display(self) -> None:
        scene = self._display.scene
        if self._second:
            self.setVisible(scene.beside is not None)
            scene = scene.beside or NOTHING
        if scene is not self.shown:
            self.show_scene(scene)
        if self._mouse is not None or self._cursor is not None:
            self._hover()

    def _end_drag_unless_editing(self) -> None:
        # An undo or a load in mid-gesture may have taken away the dragged row.
        if not self._editing:
            self._drag = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer(event.position(), event.button())
        if self._drag or not self._is_inside(pointer):
            return
        self._button = event.button()
        self._pressed = pointer
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        drag = None
        if self._button in EDITING_BUTTONS and not shifted and self._shows_own_points():
            drag = self._tool.press(pointer)
        self._drag = drag or self._pan(pointer)
        self._continue_drag(None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse = event.position()
        self._cursor = None
        if self._drag:
            self._continue_drag(self._pointer(self._mouse, self._button))
        else:
            super().mouseMoveEvent(event)
            self._ask(self._pointer(self._mouse))
        self._hover()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            self._drag = None
            pointer = self._pointer(event.position())
            if self._pressed and pointer.moved_from(self._pressed) < CLICK_SLIP:
                self._keep_asking(pointer)
            self._pressed = None
            self._hover()

    def wheelEvent(self, event: QWheelEvent) -> None:
        factor = ZOOM_PER_NOTCH ** (event.angleDelta().y() / NOTCH)
        self._view.zoom(factor, self._pointer(event.position()).place)
        self._hover()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if event.key() in ARROWS:
            direction = np.array(ARROWS[Qt.Key(event.key())])
            if shifted:
                self._shift(-PAN_STEP * direction)
            else:
                self._move_cursor(CURSOR_STEP * direction)
        elif event.key() in CLICKING_KEYS:
            if not event.isAutoRepeat():
                self._click_at_cursor(next_class=shifted)
        else:
            event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focus.show()
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._move_cursor(np.zeros(2))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.focus.hide()
        if self._cursor is not None:
            self._cursor = None
            self._ask(None)
            self._hover()

    def _move_cursor(self, pixels: Floats) -> None:
        """Move the keyboard's cursor, which starts in the middle. At an edge, the view moves."""
        size = np.array((self.box.width(), self.box.height()))
        wanted = (size / 2 if self._cursor is None else self._cursor) + pixels
        self._cursor = wanted.clip(CURSOR_STEP, size - CURSOR_STEP)
        if (self._cursor != wanted).any():
            self._shift(self._cursor - wanted)
        self._ask(self._pointer_at(self._cursor))
        self._hover()

    def _click_at_cursor(self, next_class: bool) -> None:
        """Use the tool at the keyboard's cursor or, if that is not yet in sight, only show it."""
        if self._cursor is None:
            self._move_cursor(np.zeros(2))
        elif not self._drag and self._shows_own_points():
            self._drag = self._tool.press(self._pointer_at(self._cursor, next_class))
            self._continue_drag(None)
            self._drag = None
        else:
            self._keep_asking(self._pointer_at(self._cursor))

    def _keep_asking(self, pointer: Pointer) -> None:
        if self._takes_questions():
            self._replay.asking.keep(pointer.place)

    def _takes_questions(self) -> bool:
        """Tell whether this canvas has TCM's scene. Of two side by side, the second has."""
        is_the_last = self._second or self._display.scene.beside is None
        return is_the_last and self._replay.takes_questions

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self._ask(None)
        self._hover()

    def _ask(self, pointer: Pointer | None) -> None:
        """Ask the replay about a place. Only a move does, so a new step shows its own point."""
        is_wanted = pointer and self._is_inside(pointer) and self._takes_questions()
        self._replay.asking.hover(pointer.place if pointer and is_wanted else None)

    def _continue_drag(self, pointer: Pointer | None) -> None:
        """Send the pointer to the current drag. None starts the drag."""
        if self._drag:
            self._editing = True
            try:
                with contextlib.suppress(StopIteration):
                    if pointer is None:
                        next(self._drag)
                    else:
                        self._drag.send(pointer)
            finally:
                self._editing = False

    def _pan(self, pointer: Pointer) -> Drag:
        while True:
            before = pointer
            pointer = yield
            self._shift(pointer.pixel - before.pixel)

    def _shift(self, pixels: Floats) -> None:
        self._view.pan(-pixels * frame_of(self.box).pixel_size)

    def _pointer(
        self, position: QPointF, button: Qt.MouseButton = Qt.MouseButton.LeftButton
    ) -> Pointer:
        pixel = self.box.mapFromScene(self.in_scene(position))
        is_right = button == Qt.MouseButton.RightButton
        return self._pointer_at(np.array((pixel.x(), pixel.y())), next_class=is_right)

    def _pointer_at(self, pixel: Floats, next_class: bool = False) -> Pointer:
        label = self._toolbox.left_label
        if next_class:
            label += 1
        label %= len(self._document.points.class_names)
        return Pointer(pixel, frame_of(self.box), label)

    @property
    def _tool(self) -> Tool:
        """The tool in hand, unless there is a ghost point, which a click adds."""
        return self._toolbox.adding if self._why.has_ghost else self._toolbox.tool

    def _shows_own_points(self) -> bool:
        return self.shown.points is self._document.points and not self._tool.obstacle

    def _is_inside(self, pointer: Pointer) -> bool:
        return bool(self.box.rect().contains(*pointer.pixel))

    def _hover(self) -> None:
        pointer = None if self._mouse is None else self._pointer(self._mouse)
        if self._cursor is not None:
            pointer = self._pointer_at(self._cursor)
        self.focus.show_cursor(None if self._cursor is None else QPointF(*self._cursor))
        if pointer is None or not self._is_inside(pointer):
            self.viewport().unsetCursor()
            self.marks.show_pointer(None, None)
            self._toolbox.hovered.emit("")
            return
        if not self._drag:
            self._why.move_ghost(pointer.place, pointer.label)
        # The regions on show are those after the ghost, and would contradict the answer it got.
        scene = Scene(self.shown.points) if self._why.has_ghost else self.shown
        tool = self._tool
        probe = scene.probe(pointer.place)
        editable = self._shows_own_points()
        ring = (QPointF(*pointer.pixel), tool.radius) if editable and tool.radius else None
        row = tool.target(pointer) if editable else None
        if row is not None:
            ring = QPointF(*pointer.frame.to_pixels(self._document.points.X[row])), PICK_RADIUS
        traced = None if self._drag else probe.region
        shapes = Qt.CursorShape
        idle = shapes.CrossCursor if self._takes_questions() else shapes.OpenHandCursor
        self.viewport().setCursor(tool.cursor if editable else idle)
        self.marks.show_pointer(traced, ring)
        is_by_keys = self._cursor is not None
        self._toolbox.hovered.emit(f"{probe.text}.  {KEY_HINT}" if is_by_keys else probe.text)
