"""Keeps the fit and its guarantee in step with the document."""

from gemviz.analysis.fit import FitResult, Fitting
from gemviz.errors import UserError
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.recipe import Recipe
from gemviz.model.work import Work
from gemviz.state.document.document import Document
from gemviz.state.jobs import Jobs
from gemviz.state.signal import Signal

# A fit that takes less than this many seconds is drawn together with the change that caused it.
AT_ONCE = 0.03
CANCELLED = "Building the regions was cancelled. Move the k slider to go on."


class LiveFit:
    """Fits again whenever the points or the recipe change.

    `result` is the latest finished fit. While `pending`, it lags behind the document.

    Attributes:
        problem: Why there is no result for two or more points, or "".
    """

    def __init__(self, document: Document, jobs: Jobs) -> None:
        self._document = document
        self._jobs = jobs
        self._fitting: Fitting | None = None
        self.result: FitResult | None = None
        self.pending = False
        self.problem = ""
        self.changed: Signal[[]] = Signal()
        document.points_changed.connect(self._on_points_changed)
        self._listen()

    @property
    def recipe(self) -> Recipe | None:
        """What to fit, if anything."""
        return self._document.recipe if len(self._document.points) >= 2 else None

    @property
    def settled(self) -> FitResult | None:
        """The result, unless it lags behind."""
        return None if self.pending else self.result

    def _listen(self) -> None:
        """Connect to the signal that calls for a new fit. A subclass may choose another."""
        self._document.recipe_changed.connect(self._refit)

    def another_fitting(self) -> Fitting | None:
        """Return a way to fit other values of k that shares this one's work."""
        return self._fitting.another() if self._fitting else None

    def _on_points_changed(self, replaced: bool) -> None:
        # An earlier fit may stand in for the next only among the same classes and coordinates.
        new = self._document.data.points
        old = self.result.data.points if self.result else new
        alike = (old.features, old.class_names) == (new.features, new.class_names)
        if replaced or not alike or len(new) < 2:
            self._fitting = self.result = None
        self._refit()

    def _refit(self) -> None:
        recipe = self.recipe
        if recipe is None:
            self._jobs.stop(self)
            self._publish(None)
            return
        self.pending = True
        self.problem = ""
        self._jobs.start(
            self,
            "Building regions",
            self._fit(recipe),
            head_start=AT_ONCE,
            on_cancel=lambda: self._publish(None, CANCELLED),
        )
        if self.pending:
            self.changed.emit()

    def _fit(self, recipe: Recipe) -> Work[None]:
        try:
            data = yield from self._data(recipe)
            if not (self._fitting and self._fitting.suits(data, recipe.method)):
                self._fitting = Fitting(data, recipe.method, self._fitting)
            result = yield from self._fitting.result(recipe)
        except UserError as error:
            self._publish(None, str(error))
        else:
            self._publish(result)

    def _data(self, recipe: Recipe) -> Work[Prepared]:
        """Return the data to fit."""
        yield from ()  # Makes this a generator, since a subclass has slow work to do here.
        return self._document.data

    def _publish(self, result: FitResult | None, problem: str = "") -> None:
        self.result = result
        self.pending = False
        self.problem = problem
        self.changed.emit()
