"""Asks which figure to export, in which format and at which size, and previews it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QComboBox, QFrame, QLabel, QWidget

from gemviz.drawing import figures
from gemviz.drawing.figures import FigureOptions, Subject
from gemviz.errors import FigureError
from gemviz.model.work import Work
from gemviz.state.jobs import Jobs
from gemviz.ui.dialogs.basic import FormDialog
from gemviz.ui.export.renderer import FigureRenderer
from gemviz.ui.widgets import check_box, count_box, described, plain_label, row_of, silently

SUBJECTS = (*figures.PLOTS, *figures.ANIMATIONS)
FORMAT_TITLES = {
    "png": "PNG picture",
    "svg": "SVG drawing",
    "pdf": "PDF drawing",
    "gif": "Animated GIF",
}
ABOUT_SIZE = "Text and marks grow with the size."
USUAL = "Usual"
CUSTOM = "Custom"
PREVIEW_SIZE = QSize(600, 400)


class ExportDialog(FormDialog):
    """The settings of a figure, above its preview."""

    def __init__(self, parent: QWidget, renderer: FigureRenderer, jobs: Jobs) -> None:
        super().__init__(parent, "Export Figure", "Export…")
        self._renderer = renderer
        self._jobs = jobs
        self._usual_size = 0, 0
        self.subject = described(QComboBox(), "Figure", "The plot or the animation to export")
        self.subject.addItems([subject.title for subject in SUBJECTS])
        self.format = described(QComboBox(), "Format", "Drawings stay sharp at any size")
        self.preset = described(QComboBox(), "Preset", "16:9 and 4:3 fill a slide")
        self.preset.addItems([USUAL, *figures.PRESETS, CUSTOM])
        sides = figures.SHORTEST_SIDE, figures.LONGEST_SIDE
        self.across = count_box("Width", ABOUT_SIZE, *sides, sides[0])
        self.down = count_box("Height", ABOUT_SIZE, *sides, sides[0])
        self.unit = plain_label()
        self.dark = check_box("Dark background", "For dark slides", lambda _on: self._preview())
        about = "The words above and under the plot. Without them, any caveats are still named."
        self.caption = check_box("Caption", about, lambda _on: self._preview())
        self.legend = check_box("Legend", "What the marks mean", lambda _on: self._preview())
        self.caption.setChecked(True)
        self.legend.setChecked(True)
        self.preview = plain_label(wrap=True)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFrameShape(QFrame.Shape.StyledPanel)
        self.preview.setFixedSize(PREVIEW_SIZE + QSize(2, 2) * self.preview.frameWidth())
        self.preview.setAccessibleName("Preview")

        self.add(self.subject, self.format)
        size = row_of(self.preset, self.across, QLabel("×"), self.down, self.unit, None)
        self.form.addRow("Size", size)
        self.form.addRow("Show", row_of(self.caption, self.legend, self.dark, None))
        self.body.addWidget(self.preview, alignment=Qt.AlignmentFlag.AlignCenter)
        self._follow_subject()
        self.subject.currentIndexChanged.connect(self._follow_subject)
        self.format.currentIndexChanged.connect(self._preview)
        self.preset.currentIndexChanged.connect(self._follow_subject)
        self.across.valueChanged.connect(self._follow_size)
        self.down.valueChanged.connect(self._follow_size)
        self.finished.connect(lambda _result: jobs.stop(self))

    def ask(self, subject: Subject | None) -> None:
        """Open on this subject, or on the last one."""
        if subject:
            self.subject.setCurrentIndex(SUBJECTS.index(subject))
        self.open()
        self._follow_subject()

    def options(self) -> FigureOptions:
        subject = self._subject
        size = (self.across.value(), self.down.value())
        dark, caption, legend = (box.isChecked() for box in (self.dark, self.caption, self.legend))
        return FigureOptions(subject, self.format.currentData(), *size, dark, caption, legend)

    @property
    def _subject(self) -> Subject:
        return SUBJECTS[self.subject.currentIndex()]

    def _follow_subject(self) -> None:
        subject = self._subject
        with silently(self.format, self.preset, self.across, self.down):
            if self.format.currentData() not in subject.formats:
                self.format.clear()
                for name in subject.formats:
                    self.format.addItem(FORMAT_TITLES[name], name)
            # The user's size stays for as long as the figures have the same usual size.
            usual = self._renderer.usual_size(subject)
            if usual != self._usual_size and self.preset.currentText() == CUSTOM:
                self.preset.setCurrentText(USUAL)
            self._usual_size = usual
            preset = self.preset.currentText()
            if preset != CUSTOM:
                width, height = usual if preset == USUAL else figures.preset_size(preset, subject)
                self.across.setValue(width)
                self.down.setValue(height)
        self._preview()

    def _follow_size(self) -> None:
        with silently(self.preset):
            self.preset.setCurrentText(CUSTOM)
        self._preview()

    def _preview(self) -> None:
        self.unit.setText("points" if self.format.currentData() == "pdf" else "pixels")
        if self.isVisible():
            self.ok.setEnabled(True)
            self.preview.setText("Drawing…")
            self._jobs.start(self, "Drawing the preview", self._draw(), head_start=0.05)

    def _draw(self) -> Work[None]:
        ratio = self.devicePixelRatioF()
        try:
            picture = yield from self._renderer.picture(self.options(), PREVIEW_SIZE * ratio)
        except FigureError as error:
            self.preview.setText(str(error))
            self.ok.setEnabled(False)
        else:
            picture.setDevicePixelRatio(ratio)
            self.preview.setPixmap(QPixmap.fromImage(picture))
