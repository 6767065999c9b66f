"""Works a window through real mouse and key events."""

import time

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from gemviz.ui.dialogs.answers import AnswersDialog
from gemviz.ui.dialogs.columns import ColumnsDialog

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


def pixels_of(widget):
    """Return what a widget paints, as 0xAARRGGBB of shape (height, width)."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_ARGB32)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.canvas, self.workspace = window.canvas, window.workspace
        self.document = window.workspace.document

    def tab(self, name):
        """Open a tab, and return its panel."""
        if self.workspace.display.tab != name:
            self.workspace.display.open_tab(name)
            self.settle()
        return self.window.side.widget_of(name)

    guarantee = property(lambda self: self.tab("guarantee"))
    monte_carlo = property(lambda self: self.tab("monte_carlo"))
    online = property(lambda self: self.tab("online"))

    @property
    def replay_bar(self):
        self.tab("online")
        return self.window.replay_controls

    @property
    def legend(self):
        return [entry.text for entry in self.window.stage.key.legend.entries]

    @property
    def caption(self):
        return self.window.stage.caption.text()

    @property
    def points(self):
        return self.document.points

    @property
    def fit(self):
        self.settle()
        return self.workspace.fitting.result.fit

    def settle(self):
        canvases = self.canvas, self.window.second_canvas

        def idle():
            return not self.workspace.jobs.running and not any(c.busy for c in canvases)

        # `waitUntil` looks only every 10 ms, which adds up over thousands of calls.
        deadline = time.monotonic() + 60
        while not idle():
            assert time.monotonic() < deadline, "the window stays busy"
            self.qtbot.wait(1)
        for _ in range(3):
            QApplication.processEvents()

    def position_of(self, place, plot=None):
        plot = plot or self.canvas
        return plot.mapFromScene(plot.box.mapViewToScene(QPointF(*place)))

    def click(self, place, button=LEFT, plot=None):
        plot = plot or self.canvas
        QTest.mouseClick(plot.viewport(), button, NO_KEYS, self.position_of(place, plot))

    def hover(self, place):
        QTest.mouseMove(self.canvas.viewport(), self.position_of(place))

    def drag(self, *places, button=LEFT, keys=NO_KEYS, after_each=lambda: None):
        first, *rest = [self.position_of(place) for place in places]
        QTest.mousePress(self.canvas.viewport(), button, keys, first)
        for position in rest:
            QTest.mouseMove(self.canvas.viewport(), position)
            after_each()
        QTest.mouseRelease(self.canvas.viewport(), button, keys, rest[-1])

    def scroll(self, place, notches):
        at = QPointF(self.position_of(place))
        turn, phase = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(at, at, QPoint(), turn, Qt.MouseButton.NoButton, NO_KEYS, phase, False)
        QApplication.sendEvent(self.canvas.viewport(), event)

    def press(self, keys):
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))

    def push(self, button):
        QTest.mouseClick(button, LEFT, NO_KEYS, QPoint(8, button.height() // 2))

    def type_into(self, box, text):
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, text)
        QTest.keyClick(box, Qt.Key.Key_Tab)

    def choose(self, command):
        self.window.commands.refresh()
        self.window.commands[command].trigger()

    def answer(self, text):
        buttons = self.dialog(QMessageBox).buttons()
        self.push(next(button for button in buttons if button.text() == text))

    def classify(self, path, command="Classify a File"):
        """Return the dialog of a file's answers, once they are there."""
        self.choose(command)
        self.pick_file(path)
        dialog = self.dialog(AnswersDialog)
        self.settle()
        return dialog

    def save_answers(self, path):
        self.push(self.dialog(AnswersDialog).save_button)
        self.pick_file(path)
        self.settle()
        return path

    def confirm_columns(self):
        """Take what the opening dialog proposes."""
        dialog = self.dialog(ColumnsDialog)
        self.settle()
        assert dialog.ok.isEnabled(), dialog.summary.text()
        self.push(dialog.ok)
        self.settle()
        with self.qtbot.waitActive(self.window):
            self.window.activateWindow()

    def pick_file(self, path):
        dialog = self.dialog(QFileDialog)
        # Qt starts in the last test's folder, and from there its dialog may ignore a typed path.
        dialog.setDirectory(str(path.parent))
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def dialog(self, kind):
        """Wait for a dialog of this kind to open, and return it."""

        def shown():
            return [dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()]

        self.qtbot.waitUntil(lambda: bool(shown()), timeout=30_000)
        return shown()[0]
