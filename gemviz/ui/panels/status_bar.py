"""The status bar: the readout under the mouse, notes on the data, and background progress."""

import time

from PySide6.QtWidgets import QProgressBar, QStatusBar

from gemviz.state.background.jobs import Job
from gemviz.state.workspace import Workspace
from gemviz.ui.canvas.desk import Desk
from gemviz.ui.labels import ElidedLabel
from gemviz.ui.widgets import described, plain_label, text_button

# Shorter jobs would only make the bar flicker.
SECONDS_BEFORE_PROGRESS = 0.25


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace, desk: Desk) -> None:
        super().__init__()
        self._jobs, self._desk = workspace.jobs, desk
        self._stage, self._document = workspace.stage, workspace.document
        self._job: Job | None = None
        self._readout = ""
        self.message = ElidedLabel()
        self.message.setContentsMargins(6, 3, 6, 3)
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
        desk.hovered.connect(self._show_message)
        for signal in (desk.changed, self._stage.changed):
            signal.connect(lambda: self._show_message(self._readout))
        self._show_job()
        self._show_message("")

    def _show_message(self, readout: str) -> None:
        self._readout = readout
        hint = f"{self._desk.tool.explanation}. Scroll to zoom, Shift-drag to pan."
        if self._stage.scene.points is not self._document.points:
            hint = "Drag to pan, scroll to zoom. Esc brings back your points, to edit them."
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
