"""The replay on the canvas: the points so far with a map, or pictures, or numbers in their band."""

from dataclasses import replace
from enum import Enum
from typing import ClassVar, Literal, cast

from gemviz.analysis.fit import Fitting
from gemviz.analysis.numbers import ValueResult
from gemviz.analysis.replay import TcmResult
from gemviz.analysis.steps import Question, RunSoFar, opening_step
from gemviz.drawing.captions import brief_promise, tcm_small_print
from gemviz.drawing.charts.numbers import band_chart
from gemviz.drawing.charts.pictures import pictures_chart
from gemviz.drawing.layers import NewPoint
from gemviz.drawing.marks import note_chart
from gemviz.drawing.scenes import Scene, fitted_scene, new_point, replay_scene, why_no_map, with_map
from gemviz.errors import UserError
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.pictures import looks_like_pictures, picture_side
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.statements.caveats import ORDER, STANDARDISED, caveats_of
from gemviz.model.wording import exact_percent
from gemviz.model.work import Work
from gemviz.state.document.display import Display, Tab
from gemviz.state.document.document import Document
from gemviz.state.document.fitting import AT_ONCE
from gemviz.state.jobs import Jobs
from gemviz.state.online.asking import Asking
from gemviz.state.online.playhead import Playhead
from gemviz.state.online.tcm import OnlineChoices, RunOnShow
from gemviz.state.signal import Signal

ABOUT_TCM = (
    "the Transductive Confidence Machine tries each label on the new point, and rules it out if "
    "the point is then too unlike its neighbours. It errs at the rate δ."
)
ABOUT_PICTURES = (
    "beside the new picture are its nearest earlier ones. It is strange under a label if that "
    "label's nearest is far, and another's is close. Click a picture to go to its step."
)
ABOUT_NUMBERS = (
    "TCM predicts a band for each value from those before it. If the model holds, a share δ of "
    "the values fall outside, whatever its parameters are."
)

# Which charts the tab shows.
Page = Literal["p-values", "errors", "drift", "limits"]


class Backdrop(Enum):
    """What the canvas shows of a replay of classes."""

    GEM = "GEM's regions"
    TCM = "TCM's map"
    BOTH = "Both, side by side"
    NONE = "Points only"
    PICTURES = "Pictures"


class Replay:
    """Presents the replay's current step on the canvas.

    Both maps are made from the points seen so far, so neither knows the new label.
    """

    tab: ClassVar[Tab] = "online"

    def __init__(
        self,
        document: Document,
        choices: OnlineChoices,
        run: RunOnShow,
        display: Display,
        jobs: Jobs,
    ) -> None:
        self._document = document
        self._choices = choices
        self._run = run
        self._display = display
        self._jobs = jobs
        self._fitting: Fitting | None = None
        # The plain scene of a moment, and the scene on show before any place is asked about.
        self._plain: tuple[object, Scene] | None = None
        self._unasked: Scene | None = None
        self._subject: object = None
        self.playhead = Playhead(run)
        self.asking = Asking(run, self.playhead, jobs)
        self.backdrop = Backdrop.TCM
        self.page: Page = "p-values"
        self.changed: Signal[[]] = Signal()
        for signal in (self.playhead.changed, choices.changed, document.recipe_changed):
            signal.connect(self._show)
        self.asking.moved.connect(self._show_question)
        display.tab_changed.connect(self._follow_tab)
        document.points_changed.connect(self._suit_the_points)
        run.changed.connect(self._follow_run)

    @property
    def so_far(self) -> RunSoFar | None:
        """The run up to the step on show, if there is one."""
        result = self._run.result
        if result is None:
            return None
        return RunSoFar(result.up_to(self.playhead.seen), self._choices.options.delta)

    @property
    def backdrops(self) -> list[Backdrop]:
        """Those that the open data allow."""
        has_pictures = bool(picture_side(self._document.data.rows))
        return [each for each in Backdrop if has_pictures or each is not Backdrop.PICTURES]

    @property
    def shows_a_fit(self) -> bool:
        """Whether the canvas has the regions of the user's method, which depend on k."""
        is_asked_for = self.backdrop in (Backdrop.GEM, Backdrop.BOTH)
        return is_asked_for and self._document.data.is_flat and not self._choices.options.model

    @property
    def takes_questions(self) -> bool:
        """Whether a place on the canvas can be asked about."""
        scene = self._unasked
        is_a_plane = scene is not None and scene.chart is None and self._document.data.is_flat
        return is_a_plane and self.backdrop is not Backdrop.GEM

    def arrange(self, backdrop: Backdrop, page: Page) -> None:
        self.backdrop = backdrop if backdrop in self.backdrops else Backdrop.TCM
        self.page = page
        self.changed.emit()

    def show_page(self, page: Page) -> None:
        self.arrange(self.backdrop, page)

    def show_backdrop(self, backdrop: Backdrop) -> None:
        self.arrange(backdrop, self.page)
        self.asking.keep(None)
        if self.playhead.replaying:
            self._show()
        else:
            self.playhead.seek(self.playhead.step)

    def leave(self) -> None:
        self.playhead.leave()
        self._display.release(self)

    def go_to_opening(self) -> None:
        """Go to a step that is worth seeing, with its truth still hidden."""
        if result := self._run.result:
            self.playhead.go_to(2 * opening_step(result, self._choices.options.delta))

    def go_to_alarm(self) -> None:
        """Go to the step that raises the alarm or, if none does, to the end."""
        step = self._run.result.alarm_step if self._run.result else None
        self.playhead.seek((step or self.playhead.steps) - 1)

    def _follow_tab(self) -> None:
        if self._display.tab != self.tab:
            self.leave()
        elif not self.playhead.replaying:
            self.go_to_opening()
            self._show()

    def _follow_run(self) -> None:
        """While the tab is open, new data start at their opening. New settings keep their step."""
        earlier = self._subject
        self._subject = self._run.subject
        if self._display.tab == self.tab and self._subject != earlier:
            self.go_to_opening()

    def _suit_the_points(self, replaced: bool) -> None:
        is_drawing = not (replaced or self.playhead.replaying) and self._document.points.hand_edits
        if is_drawing and self._display.tab == self.tab:
            # A replay would take the canvas away after the second point.
            self._display.open_tab("guarantee")
        if replaced and looks_like_pictures(self._document.data.rows):
            self.arrange(Backdrop.PICTURES, self.page)
        elif self.backdrop is Backdrop.PICTURES:
            self.arrange(Backdrop.TCM if replaced else self.backdrop, self.page)

    def _show(self) -> None:
        self._jobs.stop(self)
        result = self._run.result
        head = self.playhead
        delta = self._choices.options.delta
        if result is None or not head.replaying:
            self._fitting = self._plain = self._unasked = None
            self._show_nothing()
        elif isinstance(result, ValueResult):
            chart = band_chart(result.run, delta, result.column, head.step, head.revealed)
            caption = f"{result.column} under the {result.model_title} model"
            self._present_chart(Scene(Dataset(), chart=chart), caption, ABOUT_NUMBERS)
        elif self.backdrop is Backdrop.PICTURES and picture_side(result.data.rows):
            chart = pictures_chart(result, head.step, head.revealed, delta)
            caption = f"Picture {head.step + 1:,} of {result.step_count:,}"
            self._present_chart(Scene(Dataset(), chart=chart), caption, ABOUT_PICTURES)
        else:
            self._show_points(result, delta)

    def _show_nothing(self) -> None:
        """Give the canvas back, unless it must say why there are no numbers."""
        is_of_numbers = self._display.tab == self.tab and self._choices.options.model
        if is_of_numbers and self._run.obstacle:
            chart = note_chart(self._run.obstacle)
            scene = Scene(Dataset(), chart=chart, caption="Choose another model, or other values.")
            self._display.present(self, scene)
        else:
            self._display.release(self)

    def _present_chart(self, scene: Scene, caption: str, statement: str) -> None:
        self._present(replace(scene, caption=caption, statement=statement))

    def _show_points(self, result: TcmResult, delta: float) -> None:
        head = self.playhead
        moment = result.points, result.measure, head.step, head.revealed
        if self._plain is None or self._plain[0] != moment:
            self._plain = moment, replay_scene(result, head.step, head.revealed)
        plain = replace(
            self._plain[1],
            caption=f"The points before step {head.step + 1:,}, and the new one",
            small_print=tcm_small_print(result, delta, head.step),
        )
        hint = why_no_map(result, head.step)
        field = self.asking.map_of(Question(result, head.step))
        mapped = plain if hint else with_map(plain, field, delta)
        mapped = replace(mapped, hint=hint, caption=f"TCM's map at δ = {exact_percent(delta)}")
        if self.shows_a_fit:
            scene = replace(plain, beside=mapped if self.backdrop is Backdrop.BOTH else None)
            work = self._add_fit(result, scene, head.revealed)
            self._jobs.start(
                self, "Building regions", work, head_start=AT_ONCE, on_cancel=self.leave
            )
        else:
            alone = plain if self.backdrop is Backdrop.NONE else mapped
            self._present(replace(alone, statement=ABOUT_TCM))

    def _present(self, scene: Scene) -> None:
        self._unasked = scene
        self._show_question()

    def _show_question(self) -> None:
        """Present the scene, with any place that is asked about instead of TCM's new point."""
        scene = self._unasked
        question = self.asking.question
        if scene is None:
            return
        if question and question.place and self.takes_questions:
            asked = new_point(question, revealed=False)
            if scene.beside:
                scene = replace(scene, beside=scene.beside.with_layer(asked))
            else:
                scene = scene.with_layer(asked)
        self._display.present(self, scene)

    def _add_fit(self, result: TcmResult, scene: Scene, revealed: bool) -> Work[None]:
        """Fit the user's method to the points seen so far, and present it with the new point."""
        data = result.data
        recipe = self._document.recipe
        step = len(scene.points)
        method = recipe.method
        if step < 2:
            self._present(replace(scene, caption=f"{method.title} needs two points"))
            return
        scaled = Preparation(standardised=data.scaling is not None, set_aside=0, keep_order=True)
        # Here the method gets the rows in the replay's order.
        caveats = (*(c for c in caveats_of(data) if c.name != ORDER), *result.order_caveats)
        seen = Prepared(data.points.taken(result.rows[:step]), scaled, method.default_set_aside)
        if seen.scaling and not seen.share and STANDARDISED not in caveats:
            caveats += (STANDARDISED,)
        self._fitting = Fitting(seen, method, self._fitting, caveats)
        try:
            fit = yield from self._fitting.result(recipe.with_k(self._document.k))
        except UserError as error:
            self._present(replace(scene, hint=str(error)))
            return
        new = cast(NewPoint, scene.layer(NewPoint))
        if result.points.class_names != data.points.class_names:
            # In this picture, TCM's finer classes have no colours.
            label = int(data.points.y[result.rows[step]])
            new = NewPoint(new.place, label if revealed else None, {})
        caption = f"{method.title} on the first {step:,} points, k = {fit.fit.k:,}"
        fitted = replace(fitted_scene(fit, caption=caption), statement=brief_promise(fit))
        self._present(replace(fitted, layers=(*fitted.layers, new), beside=scene.beside))
