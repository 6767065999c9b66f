"""The bars around the canvas: the tools, the notes on the data, and the status."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QMessageBox, QProgressBar, QStatusBar, QToolBar, QToolButton

from gemviz.drawing.marks import class_symbol
from gemviz.drawing.palette import MAX_CLASSES
from gemviz.files.resources import TOUR
from gemviz.model.wording import counted
from gemviz.state.jobs import Job
from gemviz.state.workspace import Workspace
from gemviz.ui.canvas.tools import TOOLS, Toolbox
from gemviz.ui.commands import Actions
from gemviz.ui.dialogs.basic import ask
from gemviz.ui.plots.painter import paint_symbol
from gemviz.ui.theme import Theme
from gemviz.ui.widgets import Strip, Text, described, plain_label, text_button, tool_button


class Toolbar(QToolBar):
    """Buttons for files, mouse tools, classes and undoing."""

    def __init__(self, actions: Actions) -> None:
        super().__init__("Tools", movable=False)
        self.setObjectName("tools")
        self._actions = actions
        self._with_text: list[QToolButton] = []
        self._class_names: tuple[str, ...] = ()
        self.toggleViewAction().setVisible(False)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._add("Open")
        self._add("Save", with_text=False)
        self.addSeparator()
        self._add(*(tool.title for tool in TOOLS))
        self.addSeparator()
        self._add(*(f"Class {label}" for label in range(MAX_CLASSES)))
        self._add("Add Class", with_text=False)
        self.addSeparator()
        self._add("Undo", "Redo", "Clear", "Fit to View", with_text=False)
        self._restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_texts()

    def show_classes(self, names: tuple[str, ...]) -> None:
        if names != self._class_names:
            self._class_names = names
            self._fit_texts()

    def _fit_texts(self) -> None:
        """Hide button texts until all buttons fit. Class names go first: the legend has them."""
        style = Qt.ToolButtonStyle
        for bare in (0, MAX_CLASSES, len(self._with_text)):
            for from_end, button in enumerate(reversed(self._with_text)):
                worded = from_end >= bare
                button.setToolButtonStyle(
                    style.ToolButtonTextBesideIcon if worded else style.ToolButtonIconOnly
                )
            if self.sizeHint().width() <= self.width():
                return

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._restyle()

    def _add(self, *names: str, with_text: bool = True) -> None:
        for name in names:
            self.addAction(self._actions[name])
            button = self.widgetForAction(self._actions[name])
            if isinstance(button, QToolButton):
                button.setAccessibleName(name)
                if with_text:
                    self._with_text.append(button)
                else:
                    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)

    def _restyle(self) -> None:
        theme = Theme.of(self)
        self.setIconSize(QSize(18, 18) * theme.scale)
        for label in range(MAX_CLASSES):
            pixmap = QPixmap(64, 64)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                symbol = class_symbol(label, size=40 / theme.scale)
                # The triangle stands lower, to look centred.
                paint_symbol(painter, symbol, QPointF(32, 38 if label == 1 else 32), theme)
            self._actions[f"Class {label}"].setIcon(QIcon(pixmap))
        self._fit_texts()


ABOUT_NOTES = "Show all that was assumed, mended or left out in opening the table"


class NoticeBar(Strip):
    """Shows a table's last note, since notes on its rows come last. A button shows them all."""

    def __init__(self, workspace: Workspace) -> None:
        self.more = text_button("More Notes", ABOUT_NOTES, lambda: self._show_all())
        self.tour = text_button("Take the Tour", TOUR.about)
        dismiss = tool_button("close", "Dismiss", "Hide this note", lambda: self.hide())
        super().__init__(self.more, self.tour, dismiss)
        self._notes: tuple[str, ...] = ()
        self.hide()
        workspace.document.points_changed.connect(self._on_points_changed)
        workspace.loader.loaded.connect(lambda loaded: self._show(loaded.notes))
        workspace.store.noted.connect(lambda note: self._show((note,)))

    def offer_tour(self, take: Callable[[], object]) -> None:
        self.tour.clicked.connect(lambda: take())
        self.more.hide()
        self.say("New here? A tour takes two minutes. It is also in the Lesson menu.")

    def _show(self, notes: tuple[str, ...]) -> None:
        self._notes = notes
        others = notes[:-1]
        self.tour.hide()
        self.more.setText(counted(len(others), "More Note"))
        self.more.setVisible(bool(others))
        self.say(notes[-1] if notes else "")

    def _show_all(self) -> None:
        answers = [("Close", QMessageBox.ButtonRole.RejectRole, None)]
        text = "\n\n".join(self._notes)
        ask(self.window(), "Notes on the Table", text, answers, QMessageBox.Icon.NoIcon)

    def _on_points_changed(self, replaced: bool) -> None:
        if replaced:
            self.hide()


# Shorter jobs would only make the bar flicker.
SECONDS_BEFORE_PROGRESS = 0.25


class StatusBar(QStatusBar):
    """Shows a hint or the answer under the mouse, and the progress of a slow job."""

    def __init__(self, workspace: Workspace, toolbox: Toolbox) -> None:
        super().__init__()
        self._jobs = workspace.jobs
        self._toolbox = toolbox
        self._display = workspace.display
        self._document = workspace.document
        self._replay = workspace.replay
        self._job: Job | None = None
        self._readout = ""
        self.message = Text(muted=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.setContentsMargins(8, 0, 4, 0)
        self.task = plain_label()
        self.progress = QProgressBar(textVisible=False)
        self.progress.setMaximumSize(140, 12)
        described(self.progress, "Progress", "How far the background work has come")
        self.cancel = text_button("Cancel", "Stop this work")
        self.cancel.clicked.connect(lambda: self._job and self._jobs.cancel(self._job))
        self.message.setMinimumHeight(self.cancel.sizeHint().height())
        self.addWidget(self.message, stretch=1)
        for widget in (self.task, self.progress, self.cancel):
            self.addPermanentWidget(widget)

        self._jobs.changed.connect(self._show_job)
        toolbox.hovered.connect(self._show_message)
        for signal in (toolbox.changed, self._display.changed):
            signal.connect(lambda: self._show_message(self._readout))
        self._show_job()
        self._show_message("")

    def changeEvent(self, event: QEvent) -> None:
        # On a change of font, Qt would show the hint on top of a passing message.
        if event.type() == QEvent.Type.FontChange:
            self.clearMessage()
        super().changeEvent(event)

    def _show_message(self, readout: str) -> None:
        self._readout = readout
        tool = self._toolbox.tool
        hint = f"{tool.obstacle or tool.explanation + '.'} Scroll to zoom, Shift-drag to pan."
        if self._display.scene.points is not self._document.points:
            hint = "Drag to pan, scroll to zoom. Esc brings back your points, to edit them."
        if self._replay.takes_questions:
            hint = "Point at a place to ask TCM about it, and click to keep it. Drag to pan."
        elif self._display.scene.chart:
            hint = "Click to go to a step. [ and ] go back and on."
        self.message.setText(readout or hint)

    def _show_job(self) -> None:
        long_ago = time.perf_counter() - SECONDS_BEFORE_PROGRESS
        slow = [job for job in self._jobs.running if job.started < long_ago]
        job = self._job = slow[-1] if slow else None
        for widget in (self.task, self.progress, self.cancel):
            widget.setVisible(job is not None)
        if job:
            self.task.setText(job.title)
            self.progress.setMaximum(0 if job.progress is None else 100)
            self.progress.setValue(round(100 * (job.progress or 0)))
