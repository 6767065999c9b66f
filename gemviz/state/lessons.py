"""Ready set-ups, each of which makes one point."""

from dataclasses import replace

from gemviz.model.mechanisms import MECHANISMS, Population
from gemviz.state.validation.experiments import SourceKind, TrialOptions
from gemviz.state.workspace import Workspace


def figure_4(workspace: Workspace) -> None:
    """The paper's Monte-Carlo test: the square, N = 200, k = 5, 1,000 trials of ideal GEM."""
    workspace.monte_carlo.clear()
    workspace.loader.generate(Population(MECHANISMS["square"]), n=200, seed=0)
    workspace.document.set_k(5)
    workspace.law_view.change(ideal=True, cumulative=False)
    workspace.monte_carlo.start(TrialOptions(trials=1000, seed=workspace.monte_carlo.options.seed))


def interval_example(workspace: Workspace) -> None:
    workspace.monte_carlo.start(replace(workspace.monte_carlo.options, kind=SourceKind.INTERVAL))
