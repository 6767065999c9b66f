"""Ready set-ups, each of which makes one point."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from gemviz.analysis.validate import SourceKind, TrialOptions
from gemviz.files.resources import SAMPLES
from gemviz.model.mechanisms import MECHANISMS, Population
from gemviz.model.recipe import Recipe
from gemviz.state.loading import Loaded
from gemviz.state.online import OnlineOptions
from gemviz.state.workspace import Workspace


class Lesson(NamedTuple):
    title: str
    moral: str
    set_up: Callable[[Workspace], None]

    def begin(self, workspace: Workspace) -> None:
        """Replace the open work, and say above the canvas what to look for."""
        workspace.display.dismiss()
        workspace.monte_carlo.clear()
        workspace.document.use(Recipe())
        workspace.law_view.change(ideal=True, cumulative=False, pinned=())
        self.set_up(workspace)
        workspace.loader.loaded.emit(Loaded(workspace.document.data, (self.moral,)))


def _draw(workspace: Workspace, mechanism: str, n: int, k: int, noise: float = 0.0) -> None:
    workspace.loader.generate(Population(MECHANISMS[mechanism], noise), n, seed=0)
    workspace.document.set_k(k)


def _figure_4(workspace: Workspace) -> None:
    _draw(workspace, "square", n=200, k=5)
    workspace.monte_carlo.start(TrialOptions(trials=1000, seed=workspace.monte_carlo.options.seed))


def _universality(workspace: Workspace) -> None:
    _draw(workspace, "square", n=100, k=5)
    workspace.monte_carlo.compare_mechanisms()


def _drift(workspace: Workspace) -> None:
    workspace.online.restore(OnlineOptions())
    workspace.loader.open_sample(next(sample for sample in SAMPLES if sample.name == "drift"))
    workspace.display.open_tab("online")


def interval_example(workspace: Workspace) -> None:
    workspace.trial_viewer.run(replace(workspace.monte_carlo.options, kind=SourceKind.INTERVAL))


FIGURE_4 = Lesson("Paper's Figure 4", "", _figure_4)

LESSONS = (
    Lesson(
        "The Paper's Toy Example",
        "100 points, with class 1 in the upper right quarter, and k = 5. "
        "Press Construction to watch each region grow until the other class stops it.",
        lambda workspace: _draw(workspace, "square", n=100, k=5),
    ),
    Lesson(
        "Risk Against Unknown",
        "These classes overlap. Press Sweep k: each gain in answers is paid for with a higher "
        "error bound.",
        lambda workspace: _draw(workspace, "gaussians", n=300, k=30),
    ),
    Lesson(
        "No Guarantee Without Unknown",
        "These labels are coin flips, so any method that always answers errs half the time. "
        "GEM keeps its bound by answering almost nowhere.",
        lambda workspace: _draw(workspace, "square", n=300, k=10, noise=0.5),
    ),
    Lesson(
        "One Law for All Data",
        "Three unlike mechanisms are being sampled and fitted over and over. "
        "Their errors land on one curve, which depends on N and k alone.",
        _universality,
    ),
    Lesson(
        "What Drift Does",
        "The distribution changes half-way. Press Replay: after the change, errors outrun δ·n "
        "and the martingale sounds its alarm.",
        _drift,
    ),
)
