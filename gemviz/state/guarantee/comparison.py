"""Compare: another method, fitted to the same bound and shown beside the user's."""

from dataclasses import replace

from gemviz.analysis.fit import FitResult
from gemviz.drawing.captions import brief_promise, goal_of
from gemviz.drawing.scenes import Scene, fitted_scene
from gemviz.errors import TableError
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.base import Method
from gemviz.model.methods.recipe import Recipe
from gemviz.model.methods.registry import other_methods
from gemviz.model.work import Work, in_thread
from gemviz.state.document.display import Display
from gemviz.state.document.document import Document
from gemviz.state.document.fitting import LiveFit
from gemviz.state.document.loading import ready
from gemviz.state.guarantee.every_k import Tradeoff
from gemviz.state.jobs import Jobs

ABOUT_COMPARING = "Show both methods side by side, at the same error bound"
CHOOSING = "Choosing between the two methods by looking is covered by neither bound."


class Comparison(LiveFit):
    """The live fit of the other method. It has a result only while it is `on`."""

    def __init__(self, document: Document, live: LiveFit, display: Display, jobs: Jobs) -> None:
        self._live = live
        self._display = display
        self.on = False
        # The name of the method that the user picked to compare with, if any.
        self.picked = ""
        super().__init__(document, jobs)
        self.tradeoff = Tradeoff(document, self, jobs)
        display.decorators.append(self._decorate)
        self.changed.connect(display.refresh)

    @property
    def method(self) -> Method:
        """The method to compare with: the one picked, or else the first of the others."""
        others = other_methods(self._document.recipe.method)
        return next((other for other in others if other.name == self.picked), others[0])

    @property
    def recipe(self) -> Recipe | None:
        own = self._live.result
        if not self.on or own is None or len(self._document.points) < 2:
            return None
        recipe = self._document.recipe
        # Without a guarantee, the two still get the k of the same law.
        bound = own.guarantee.bound or own.guarantee.law.bound(**recipe.level)
        # Rounding must not rule out a k whose bound is the very same.
        risk = min(bound * (1 + 1e-9), 1 - 1e-12)
        return replace(recipe, method=self.method, risk=risk, class_risks=())

    @property
    def is_covered(self) -> bool:
        """Whether the bound covers choosing between the methods, as it does on a table."""
        return "method" in self._document.recipe.looked_at

    def show(self, wanted: bool) -> None:
        self._document.compare(wanted)
        self.on = wanted
        if wanted:
            self._display.open_tab("guarantee")
            self._display.dismiss()
        else:
            self._fitting = None
        super()._refit()

    def pick(self, name: str) -> None:
        self.picked = name
        self._refit()

    def _listen(self) -> None:
        self._live.changed.connect(self._refit)

    def _refit(self) -> None:
        if self.on:
            super()._refit()

    def _data(self, recipe: Recipe) -> Work[Prepared]:
        data = self._document.data
        if self._fitting and self._fitting.suits(data, recipe.method):
            return data
        # A method that sets no rows aside cannot fill gaps, so it may have fewer rows.
        theirs = yield from in_thread(
            lambda: ready(data.with_default_set_aside(recipe.method.default_set_aside))
        )
        if len(theirs.points) < 2:
            self._fitting = None
            raise TableError(f"{recipe.method.title} needs at least 2 rows without gaps.")
        return theirs

    def _decorate(self, scene: Scene) -> Scene:
        if not self.on or scene.result is None or self._display.tab != "guarantee":
            return scene
        beside = Scene(scene.points, hint=self.problem, caption="…")
        result = self.result
        if result and result.recipe.method.name != scene.result.recipe.method.name:
            beside = fitted_scene(result, caption=_caption(result))
            choosing = () if self.is_covered else (CHOOSING,)
            beside = replace(beside, small_print=(*result.small_print, *choosing))
        return replace(scene, beside=beside, caption=scene.caption or _caption(scene.result))


def _caption(result: FitResult) -> str:
    return f"{result.recipe.method.title}, {goal_of(result)}: {brief_promise(result)}"
