"""Compare Mechanisms: each data set as a picture above its histogram, all on one scale."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from gemviz.analysis.validate import UNLIKE_POPULATIONS
from gemviz.model.data.population import Population
from gemviz.model.outlines import error_range
from gemviz.state.monte_carlo import Run
from gemviz.state.sampler import thumbnail_points
from gemviz.state.workspace import Workspace
from gemviz.ui.canvas.thumbnail import paint_thumbnail
from gemviz.ui.charts.law import ABOUT_LAW, LawFigures
from gemviz.ui.plots.chart import Chart
from gemviz.ui.theme import Theme
from gemviz.ui.widgets import Text, described


class SamplePicture(QWidget):
    def __init__(self, population: Population) -> None:
        super().__init__()
        described(self, population.mechanism.title, "What this mechanism's points look like.")
        self.points = thumbnail_points(population)

    def sizeHint(self) -> QSize:
        return QSize(0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_thumbnail(painter, QRectF(self.rect()), self.points, Theme.of(self))


class RunChart(Chart):
    """One of the compared runs, on the scale that holds them all."""

    def __init__(self, workspace: Workspace, position: int) -> None:
        super().__init__("The errors on one data set", ABOUT_LAW, x_suffix="%")
        self._workspace, self._position = workspace, position
        self._drawn: LawFigures | None = None
        self.name_axes("error", "")
        self.y_axis.show_ticks(False)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        for source in (workspace.monte_carlo, workspace.law_view, workspace.fitting):
            source.changed.connect(self.redraw)
        self.restyle()

    def minimumSizeHint(self) -> QSize:
        return QSize(100, 5 * self.fontMetrics().height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._drawn:
            run, place = self._workspace.monte_carlo.runs[self._position], event.position()
            errors = run.errors(self._workspace.law_view.options).values()
            in_bar = self._drawn.trials_at(self.place_of(place).x(), run, errors)
            self._workspace.trial_viewer.show_one_of(in_bar, run)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def draw(self) -> None:
        self._drawn, monte_carlo = None, self._workspace.monte_carlo
        if not monte_carlo.comparing:
            return
        runs, style = monte_carlo.runs, self._workspace.law_view.options
        recipe, law = self._workspace.document.recipe, runs[-1].experiment.law
        bound = law.bound(**recipe.level)
        span = error_range([law], [e for run in runs for e in run.errors(style).values()], bound)
        every = [self._figures(run, span, bound) for run in runs]
        drawn = self._drawn = every[self._position]
        # An axis without a name would leave no room for the other's first label.
        self.y_axis.setWidth(10 * self.theme.scale)
        # The three share one key, which is spread over them: the trials, the law and the bound.
        key = [drawn.key[:-2], drawn.key[-2:-1], drawn.key[-1:]][self._position]
        self.show_chart(drawn.figures, key, drawn.x_range, max(each.y_range for each in every))

    def _figures(self, run: Run, span: tuple[float, float], bound: float) -> LawFigures:
        theme, style = self.theme, self._workspace.law_view.options
        drawn = LawFigures(theme, span, style.cumulative, mirrored=False)
        for kind, errors in run.errors(style).items():
            colour = theme.accent if kind == "real GEM" else theme.series[0]
            colour = theme.hatch if self._workspace.monte_carlo.outdated else colour
            name = kind.removesuffix(" GEM") if style.ideal and style.real else kind
            drawn.add_trials(run, errors, theme.pen(colour, 1.2), name, filled=True)
        drawn.add_law(run.experiment.law, theme.pen(theme.ink, 1.8))
        drawn.add_mean_and_bound(run.experiment.law, bound, with_mean=False)
        return drawn


class Comparison(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._monte_carlo = workspace.monte_carlo
        self.pictures = [SamplePicture(population) for population in UNLIKE_POPULATIONS]
        self.titles = [Text(bold=True) for _ in self.pictures]
        self.charts = [RunChart(workspace, position) for position in range(len(self.pictures))]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        for column, title in enumerate(self.titles):
            title.setAlignment(Qt.AlignmentFlag.AlignCenter)
            grid.addWidget(title, 0, column)
            grid.addWidget(self.pictures[column], 1, column)
            grid.addWidget(self.charts[column], 2, column)
            grid.setColumnStretch(column, 1)
        grid.setRowStretch(1, 2)
        grid.setRowStretch(2, 3)

    def showEvent(self, event: QShowEvent) -> None:
        for title, run in zip(self.titles, self._monte_carlo.runs, strict=False):
            title.setText(run.title)
