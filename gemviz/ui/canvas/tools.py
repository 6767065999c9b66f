"""The mouse tools. Each turns a gesture into edits, which make one undo step together."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt

from gemviz.drawing.geometry import Frame
from gemviz.model.arrays import Floats
from gemviz.state.document.document import Document
from gemviz.state.document.edits import Add, Flip, Move, Remove, StartFrom
from gemviz.state.signal import Signal

# In pixels: how near a point a click must be, and how far a click may slip and stay a click.
PICK_RADIUS = 10.0
CLICK_SLIP = 4.0


NOT_EDITABLE = "Points cannot be edited here: one place in this view stands for many rows."


class Pointer(NamedTuple):
    """Where the mouse is, and the class that its button stands for."""

    pixel: Floats
    frame: Frame
    label: int

    @property
    def place(self) -> Floats:
        return self.frame.to_data(self.pixel)

    def distances(self, X: Floats, start: "Pointer | None" = None) -> Floats:
        """Return each point's distance in pixels from here, or from the segment to `start`."""
        offsets = self.frame.to_pixels(X) - self.pixel
        if start is not None:
            way = start.pixel - self.pixel
            if way.any():
                offsets -= np.outer((offsets @ way / (way @ way)).clip(0, 1), way)
        distances: Floats = np.hypot(offsets[:, 0], offsets[:, 1])
        return distances

    def moved_from(self, other: "Pointer") -> float:
        return float(np.linalg.norm(self.pixel - other.pixel))

    def trail(self, start: "Pointer", spacing: float) -> Floats:
        """Return evenly spaced pixels after `start`, up to here. A fast mouse reports few."""
        count = max(int(self.moved_from(start) / spacing), 1)
        return np.linspace(start.pixel, self.pixel, count + 1)[1:]


# Runs up to its first `yield` when a button goes down, and is sent each later position.
Drag = Generator[None, Pointer, None]


class Tool:
    """The base class of the mouse tools."""

    title: str
    icon: str
    shortcut: str
    explanation: str
    cursor = Qt.CursorShape.CrossCursor
    # The radius, in pixels, of the ring that previews the tool's reach.
    radius = 0.0

    def __init__(self, document: Document) -> None:
        self._document = document

    @property
    def obstacle(self) -> str:
        """Why the tool makes no sense for the open points, if it does not."""
        return "" if self._document.data.is_editable else NOT_EDITABLE

    def press(self, pointer: Pointer) -> Drag | None:
        """Begin a gesture. None means that the tool has no use for it, and the view pans."""
        raise NotImplementedError

    def target(self, pointer: Pointer) -> int | None:
        """Return the row that a press would act on."""
        return None


class PointTool(Tool):
    """Reads the answer under the mouse, and edits nothing."""

    title = "Point"
    icon = "point"
    shortcut = "O"
    explanation = "Point at a place to read its answer. A click changes nothing"
    cursor = Qt.CursorShape.ArrowCursor

    @property
    def obstacle(self) -> str:
        return ""

    def press(self, pointer: Pointer) -> None:
        return None


class AddTool(Tool):
    """Adds a point, which follows the mouse until the button is released."""

    title = "Add"
    icon = "add"
    shortcut = "A"
    explanation = "Left-click adds a point of the chosen class, right-click one of the next"

    def press(self, pointer: Pointer) -> Drag:
        gesture = object()
        edit = Add(pointer.place[None], np.array([pointer.label]))
        self._document.edit("Add Point", edit, gesture)
        row = len(self._document.points) - 1
        yield from _carry(self._document, row, pointer, "Add Point", gesture)


class BrushTool(Tool):
    """Scatters points along the mouse's path."""

    title = "Brush"
    icon = "brush"
    shortcut = "B"
    explanation = "Drag to scatter points of the chosen class; the right button gives the next"
    radius = 26.0
    POINTS_PER_DAB = 2

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._rng = np.random.default_rng(0)

    def press(self, pointer: Pointer) -> Drag:
        gesture = object()
        dabbed = pointer
        while True:
            centres = pointer.trail(dabbed, self.radius / 2).repeat(self.POINTS_PER_DAB, axis=0)
            share, turn = self._rng.random((2, len(centres)))
            spread = self.radius * np.sqrt(share) * np.exp(2j * np.pi * turn)
            X = pointer.frame.to_data(centres + np.column_stack((spread.real, spread.imag)))
            self._document.edit("Brush", Add(X, np.full(len(X), pointer.label)), gesture)
            dabbed = pointer
            pointer = yield
            while pointer.moved_from(dabbed) < self.radius / 2:
                pointer = yield


class EraseTool(Tool):
    """Removes the points near the mouse's path."""

    title = "Erase"
    icon = "erase"
    shortcut = "E"
    explanation = "Click or drag to remove the points inside the ring"
    radius = 14.0

    def press(self, pointer: Pointer) -> Drag:
        gesture = object()
        before = pointer
        while True:
            rows = np.flatnonzero(pointer.distances(self._document.points.X, before) <= self.radius)
            if rows.size:
                self._document.edit("Erase", Remove(rows), gesture)
            before = pointer
            pointer = yield


class PickingTool(Tool):
    """Acts on the point under the mouse."""

    cursor = Qt.CursorShape.ArrowCursor

    def target(self, pointer: Pointer) -> int | None:
        distances = pointer.distances(self._document.points.X)
        return int(distances.argmin()) if (distances <= PICK_RADIUS).any() else None

    def press(self, pointer: Pointer) -> Drag | None:
        row = self.target(pointer)
        return None if row is None else self._pick(row, pointer)

    def _pick(self, row: int, pointer: Pointer) -> Drag:
        raise NotImplementedError


class MoveTool(PickingTool):
    """Drags a point."""

    title = "Move"
    icon = "move"
    shortcut = "M"
    explanation = "Drag a point to move it, or the background to pan"

    def _pick(self, row: int, pointer: Pointer) -> Drag:
        return _carry(self._document, row, pointer, "Move Point", object())


class FlipTool(PickingTool):
    """Changes a point's class."""

    title = "Flip"
    icon = "flip"
    shortcut = "F"
    explanation = "Click a point to give it the chosen class or, if it has that, the next"

    def _pick(self, row: int, pointer: Pointer) -> Drag:
        points = self._document.points
        label = pointer.label
        if points.y[row] == label:
            label += 1
        label %= len(points.class_names)
        self._document.edit("Flip Label", Flip(row, int(label)))
        yield


class StartTool(PickingTool):
    """Makes a point the starting point."""

    title = "Start"
    icon = "start"
    shortcut = "S"
    explanation = "Click a point to make it the starting point, from which the first region grows"

    @property
    def obstacle(self) -> str:
        learned = "With rows set aside, the starting point is learned from them."
        return super().obstacle or (learned if self._document.data.share else "")

    def _pick(self, row: int, pointer: Pointer) -> Drag:
        if row:
            self._document.edit("Choose Starting Point", StartFrom(row))
        yield


def _carry(document: Document, row: int, grabbed: Pointer, name: str, gesture: object) -> Drag:
    """Keep a point at the same distance from the mouse as when it was grabbed."""
    offset = document.points.X[row] - grabbed.place
    pointer = yield
    while pointer.moved_from(grabbed) < CLICK_SLIP:
        pointer = yield
    while True:
        document.edit(name, Move(row, pointer.place + offset), gesture)
        pointer = yield


TOOLS = (PointTool, AddTool, BrushTool, MoveTool, EraseTool, FlipTool, StartTool)


class Toolbox:
    """The tool in hand, and the class that the left button adds."""

    def __init__(self, document: Document) -> None:
        self.tools: list[Tool] = [tool(document) for tool in TOOLS]
        self.pointing, self.adding = self.tools[:2]
        self.tool = self.adding
        self._document = document
        self._chosen = 0
        self.changed: Signal[[]] = Signal()
        # What is predicted under the mouse; empty when the mouse has left.
        self.hovered: Signal[[str]] = Signal()
        document.points_changed.connect(self._follow_points)
        self._follow_points(replaced=True)

    @property
    def left_label(self) -> int:
        """The chosen class, or class 0 if other data or an undo have removed it."""
        return self._chosen if self._chosen < len(self._document.points.class_names) else 0

    def take(self, tool: Tool) -> None:
        self.tool = tool
        self.changed.emit()

    def choose_class(self, label: int) -> None:
        self._chosen = label
        self.changed.emit()

    def _follow_points(self, replaced: bool) -> None:
        """Take the Point tool for a newly loaded table, where a stray click would add a row."""
        if not replaced:
            return
        dataset = self._document.data.whole
        if dataset.label_position is not None and dataset.population is None:
            self.take(self.pointing)
        elif self.tool is self.pointing:
            self.take(self.adding)
