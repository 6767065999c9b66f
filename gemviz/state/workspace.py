"""All the state behind one window, wired together."""

import time
from contextlib import closing
from dataclasses import replace
from typing import Any, Protocol

from gemviz.analysis.runs import Run
from gemviz.analysis.validate import SourceKind, TrialOptions
from gemviz.analysis.workers import NumberedWorkers
from gemviz.errors import FigureError
from gemviz.model.data.population import Population
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.recipe import Recipe
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.state.document.display import Display, Tab
from gemviz.state.document.document import Document
from gemviz.state.document.fitting import LiveFit
from gemviz.state.document.lessons import Lesson, LessonPlayer
from gemviz.state.document.loading import Loaded, Loader, drawable
from gemviz.state.document.sampler import Sampler
from gemviz.state.document.snapshots import SavedPart, WindowState
from gemviz.state.document.store import DocumentStore
from gemviz.state.document.viewport import Viewport
from gemviz.state.guarantee.comparison import Comparison
from gemviz.state.guarantee.construction import ConstructionPlayer
from gemviz.state.guarantee.crossval import CrossValidator
from gemviz.state.guarantee.every_k import KSweep, Tradeoff
from gemviz.state.guarantee.try_out import TryOut
from gemviz.state.guarantee.why import Why
from gemviz.state.jobs import Jobs
from gemviz.state.monte_carlo.runs import LawView, MonteCarlo
from gemviz.state.monte_carlo.trial_viewer import TrialViewer
from gemviz.state.online.replay import Replay
from gemviz.state.online.tcm import LiveTcm, OnlineChoices, RunOnShow
from gemviz.state.position import Positioner

SECONDS_FOR_A_STEP = 0.25


class Player(Protocol):
    """Anything that can be stepped forward and back."""

    def forward(self) -> None: ...

    def back(self) -> None: ...


class Workspace:
    """Creates and connects every part of one window's state.

    Data flow one way: an edit changes the document, the analyses follow, the views redraw.
    """

    def __init__(self) -> None:
        self.jobs = Jobs()
        self.document = Document()
        self.fitting = LiveFit(self.document, self.jobs)
        self.fitting.changed.connect(self._note_result)
        self.tradeoff = Tradeoff(self.document, self.fitting, self.jobs)
        self.display = Display(self.document, self.fitting)
        self.viewport = Viewport(self.document, self.display)
        self.construction = ConstructionPlayer(self.fitting, self.display)
        self.workers = NumberedWorkers()
        self.monte_carlo = MonteCarlo(self.document, self.display, self.jobs, self.workers)
        self.monte_carlo.started.connect(lambda: self.display.open_tab("monte_carlo"))
        self.law_view = LawView()
        self.monte_carlo.started.connect(lambda: self.law_view.suit(self.monte_carlo.runs[-1]))
        self.trial_viewer = TrialViewer(
            self.document, self.monte_carlo, self.display, self.jobs, self.workers
        )
        self.cross_validator = CrossValidator(self.document, self.jobs)
        self.online = OnlineChoices()
        self.tcm = LiveTcm(self.document, self.online, self.jobs)
        self.online_run = RunOnShow(self.document, self.online, self.tcm, self.jobs)
        self.replay = Replay(self.document, self.online, self.online_run, self.display, self.jobs)
        # In many features, trying every k would slow TCM down for a chart that is not in view.
        self.display.tab_changed.connect(lambda: self.tradeoff.hold(self.display.tab == "online"))
        self.loader = Loader(self.document, self.jobs, lambda: self.store.guard_from_now())
        self.loader.loaded.connect(self._show_loaded)
        self.k_sweep = KSweep(self.document, self.fitting)
        self.sampler = Sampler(self.document, self.loader)
        self.try_out = TryOut(self.document, self.fitting, self.display, self.jobs, self.loader)
        self.comparison = Comparison(self.document, self.fitting, self.display, self.jobs)
        self.why = Why(self.fitting, self.display, self.jobs, self.try_out, self.comparison)
        self.positioner = Positioner(
            self.document,
            self.display,
            self.jobs,
            self.fitting,
            self.construction,
            self.tcm,
            self.online_run,
            self.replay,
            self.monte_carlo,
            self.trial_viewer,
            self.try_out,
            self.comparison,
            self.why,
        )
        parts: list[SavedPart[Any]] = [self.online, self.viewport, self.law_view, self.monte_carlo]
        self.state = WindowState(self.document, self.display, [*parts, self.positioner])
        self.lessons = LessonPlayer(
            self.document, self.state, lambda move: self.store.guard_points(move)
        )
        self.lessons.turned.connect(self._finish_the_picture)
        with_lesson = WindowState(self.document, self.display, [*self.state.parts, self.lessons])
        self.document.way_back = with_lesson.way_back
        self.store: DocumentStore = DocumentStore(
            self.document, self.jobs, with_lesson, self.lessons
        )

    def _finish_the_picture(self) -> None:
        """Work on a lesson's step before it is painted, so that it opens complete if it can."""
        owners = self.fitting, self.positioner, self.try_out, self.why, self.comparison
        deadline = time.perf_counter() + SECONDS_FOR_A_STEP
        while any(map(self.jobs.of, owners)) and time.perf_counter() < deadline:
            self.jobs.advance(0.01)

    def _note_result(self) -> None:
        if self.fitting.settled:
            self.document.note_shown()

    def _show_loaded(self, loaded: Loaded) -> None:
        """Keep a replay of other numbers from hiding the data that were just opened."""
        if self.online.options.column not in loaded.data.dataset.measured:
            self.online.use_model("")
        if loaded.sample and loaded.sample.is_pictures:
            self.display.open_tab("online")

    def open(self, data: Prepared, recipe: Recipe, trials: TrialOptions | None = None) -> None:
        """Show what a command or a program has prepared, and start any `trials` on it."""
        data = drawable(data, recipe.method)
        self.document.open(data, recipe)
        if trials:
            self.monte_carlo.show([Run(trials.plan(data), self.document.k, recipe.method)])

    def start_empty(self) -> None:
        with self.document.replacing("New"):
            self.lessons.restore(Lesson())
            self.loader.start_empty()

    def run_figure_4(self) -> None:
        """Redo the test that Campi's paper shows."""
        with self.document.replacing("Figure 4"):
            self.display.dismiss()
            self.monte_carlo.clear()
            self.law_view.change(ideal=True, cumulative=False, pinned=())
            self.loader.generate(Population(MECHANISMS["square"]), n=200, seed=0)
            self.document.use(Recipe(k=5))
        self.monte_carlo.start(TrialOptions(trials=1000, seed=self.monte_carlo.options.seed))

    def run_interval_example(self) -> None:
        self.trial_viewer.run(replace(self.monte_carlo.options, kind=SourceKind.INTERVAL))

    def step(self, forward: bool) -> None:
        """Step the lesson, or else whatever the open tab plays, for a presenter's remote."""
        players: dict[Tab, Player] = {
            "guarantee": self.k_sweep if self.construction.count is None else self.construction,
            "monte_carlo": self.trial_viewer,
            "online": self.replay.playhead,
        }
        if self.why.step:
            players["guarantee"] = self.why
        player = self.lessons if self.lessons.lesson.step else players[self.display.tab]
        if forward:
            player.forward()
        else:
            player.back()

    def go_back(self) -> None:
        """Take away what lies over the user's own classifier, the topmost first."""
        if self.replay.asking.kept:
            self.replay.asking.keep(None)
            return
        self.why.close()
        if self.display.presenter is None and self.display.tab == "guarantee":
            if self.comparison.on and self.try_out.points is None:
                self.comparison.show(False)
            self.try_out.clear()
        self.display.go_back()

    def close(self) -> None:
        self.cross_validator.close()
        self.jobs.stop_all()
        self.workers.shutdown()
        self.store.close()


def without_a_window() -> closing[Workspace]:
    """Return a workspace for a figure or a page. A failed run raises FigureError."""

    def fail(problem: str) -> None:
        raise FigureError(problem)

    workspace = Workspace()
    workspace.monte_carlo.failed.connect(fail)
    return closing(workspace)
