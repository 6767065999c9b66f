"""Data sets as pictures beside the canvas, with sliders for N and noise."""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QGridLayout,
    QSizePolicy,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from gemviz.drawing.marks import Pen
from gemviz.files.resources import SAMPLES, Sample
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.population import Population
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.wording import counted, exact_percent
from gemviz.state.document.loading import FIRST_N
from gemviz.state.document.sampler import (
    MAX_SLIDER_POINTS,
    MIN_POINTS,
    USUAL_POINTS,
    thumbnail_points,
)
from gemviz.state.workspace import Workspace
from gemviz.ui.plots.painter import paint_thumbnail
from gemviz.ui.theme import Theme
from gemviz.ui.widgets import Text, described, silently, text_button

# Round numbers, about evenly spaced on a logarithmic scale.
SIZES = sorted(
    {
        MIN_POINTS,
        *(
            int(float(f"{10 ** (step / 24):.2g}"))
            for step in range(12, round(24 * math.log10(MAX_SLIDER_POINTS)) + 1)
        ),
        FIRST_N,
        USUAL_POINTS,
    }
)
SHORT_NAMES = {"checkerboard": "checks", "gaussians": "overlap"}
ONLY_GENERATED = f"For generated points that you have not edited, up to {MAX_SLIDER_POINTS:,}."
ABOUT_N = f"How many points. More keep the earlier ones, and tighten the bound. {ONLY_GENERATED}"
ABOUT_NOISE = f"The chance that a label is changed to another. {ONLY_GENERATED}"
ABOUT_AGAIN = f"Another sample of the same mechanism, from the next seed. {ONLY_GENERATED}"


class Tile(QAbstractButton):
    """A button that shows a data set's thumbnail and name."""

    def __init__(self, name: str, explanation: str, points: Dataset) -> None:
        super().__init__()
        self._points = points
        self.is_open = False
        self.setText(SHORT_NAMES.get(name, name).capitalize())
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        described(self, self.text(), explanation)

    def show_open(self, is_open: bool) -> None:
        if is_open != self.is_open:
            self.is_open = is_open
            self.update()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        width = max(4 * metrics.height(), metrics.horizontalAdvance("Penguins") + 4)
        return QSize(width, round(4.9 * metrics.height()))

    def minimumSizeHint(self) -> QSize:
        return QSize(self.sizeHint().width(), 2 * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = Theme.of(self)
        marked = self.is_open or self.hasFocus()
        area = QRectF(self.rect()).adjusted(1, 1, -1, -self.fontMetrics().height() - 2)
        with QPainter(self) as painter:
            paint_thumbnail(painter, area, self._points, theme)
            painter.setPen(
                theme.pen(Pen("accent" if self.is_open else "hatch", 2 if marked else 1))
            )
            painter.drawRect(area)
            painter.setPen(QColor(theme.ink if marked else theme.muted))
            below = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter
            painter.drawText(self.rect(), below, self.text())


class Gallery(QWidget):
    """The tiles of data sets, and the controls for generated points."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document = workspace.document
        self._display = workspace.display
        self._sampler = workspace.sampler
        self._gesture = object()
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.tiles: dict[str, Tile] = {}

        def add(
            name: str, about: str, source: Population | Sample, take: Callable[[], None]
        ) -> None:
            tile = self.tiles[source.title if isinstance(source, Sample) else name] = Tile(
                name, about, thumbnail_points(source)
            )
            tile.clicked.connect(lambda: workspace.store.guard_points(take))

        for name, mechanism in MECHANISMS.items():
            about = f"Generate points: {mechanism.title}"
            add(name, about, Population(mechanism), partial(self._sampler.choose, mechanism))
        for sample in SAMPLES:
            if sample.mechanism is None:
                about = f"Open a table: {sample.title}"
                add(sample.name, about, sample, partial(workspace.loader.open_sample, sample))

        self.count_text = Text(explanation=ABOUT_N)
        self.noise_text = Text(explanation=ABOUT_NOISE)
        self.count = self._slider("N", ABOUT_N, len(SIZES) - 1, self._resize)
        self.noise = self._slider("Label noise", ABOUT_NOISE, 50, self._set_noise)
        self.again = text_button("Draw Again", ABOUT_AGAIN, self._sampler.draw_again)
        self.again.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._controls = self.count_text, self.count, self.noise_text, self.noise, self.again

        grid = QGridLayout()
        grid.setSpacing(4)
        for index, tile in enumerate(self.tiles.values()):
            grid.addWidget(tile, *divmod(index, 2))
        column = QVBoxLayout(self)
        column.setContentsMargins(5, 8, 5, 4)
        column.setSpacing(2)
        column.addLayout(grid)
        for control, gap in zip(self._controls, (14, 0, 8, 0, 10), strict=True):
            column.addSpacing(gap)
            column.addWidget(control)
        column.addStretch(1)
        self._document.points_changed.connect(lambda _replaced: self._show())
        self._display.tab_changed.connect(self._show)
        self._show()

    def _slider(
        self, name: str, explanation: str, most: int, moved: Callable[[int, object], None]
    ) -> QSlider:
        """Make a slider of which one drag is one step to undo."""
        slider = described(QSlider(Qt.Orientation.Horizontal), name, explanation)
        slider.setMaximum(most)
        slider.setPageStep(5)
        slider.sliderPressed.connect(lambda: setattr(self, "_gesture", object()))
        slider.valueChanged.connect(
            lambda value: moved(value, self._gesture if slider.isSliderDown() else None)
        )
        return slider

    def _resize(self, notch: int, gesture: object) -> None:
        self._sampler.resize(SIZES[notch], gesture)

    def _set_noise(self, percent: int, gesture: object) -> None:
        self._sampler.set_noise(percent / 100, gesture)

    def _show(self) -> None:
        points = self._document.points
        population = self._sampler.population
        table = "" if points.hand_edits else points.title
        for key, tile in self.tiles.items():
            tile.show_open(key == (population.mechanism.name if population else table))
        for sample in SAMPLES:
            if sample.is_pictures:
                tile = self.tiles[sample.title]
                tile.setVisible(tile.is_open or self._display.tab == "online")
        for control in self._controls:
            control.setEnabled(population is not None)
        self.count_text.setText(f"N = {counted(len(points), 'point')}")
        self.noise_text.setText(
            f"Label noise {exact_percent(population.noise)}" if population else "Label noise"
        )
        with silently(self.count, self.noise):
            self.count.setValue(bisect_left(SIZES, len(points)))
            self.noise.setValue(round(100 * population.noise) if population else 0)
