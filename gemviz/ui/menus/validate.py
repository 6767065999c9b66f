"""The Validate menu."""

from functools import partial

from gemviz.model.law import ErrorLaw
from gemviz.state import lessons
from gemviz.state.workspace import Workspace
from gemviz.ui.commands import Command, Menu
from gemviz.ui.dialogs.prompts import Prompts


def validate_menu(workspace: Workspace, prompts: Prompts) -> Menu:
    document, monte_carlo, law_view = workspace.document, workspace.monte_carlo, workspace.law_view
    return Menu(
        "V&alidate",
        [
            Command(
                "&Run Monte Carlo",
                "Fit many fresh samples, and compare their errors with the law",
                monte_carlo.start,
                "Ctrl+R",
            ),
            Command(
                "One More &Trial",
                "Fit one fresh sample, and show it on the canvas",
                workspace.trial_viewer.one_more,
                "T",
            ),
            Command("&Options…", "Choose the source, the trials and the seed", prompts.trials),
            Command(
                "&Keep This Run",
                "Leave it on show under the next runs",
                monte_carlo.keep,
                enabled=lambda: monte_carlo.current and not monte_carlo.current.is_interval,
            ),
            Command(
                "C&lear Runs",
                "Remove the histograms",
                monte_carlo.clear,
                enabled=lambda: monte_carlo.runs,
            ),
            None,
            Command(
                "&Cross-validate…",
                "Test GEM on unseen rows with all the table's features, and compare other methods",
                prompts.cross_validate,
            ),
            None,
            Command(
                "&Pin This Curve",
                "Keep the law for this k on show while k moves, as in the paper's Figure 3",
                lambda: law_view.pin(ErrorLaw(len(document.points), document.k)),
                "P",
                enabled=lambda: len(document.points) >= 2,
            ),
            Command(
                "&Unpin Curves",
                "Remove the pinned laws",
                lambda: law_view.change(pinned=()),
                enabled=lambda: law_view.style.pinned,
            ),
            None,
            Command(
                "Paper's Figure &4",
                "Generate the square with N = 200, set k = 5 and run 1,000 trials",
                partial(workspace.keeper.guard, partial(lessons.FIGURE_4.begin, workspace)),
            ),
            Command(
                "Compare &Mechanisms",
                "Run three unlike mechanisms at this N and k, and see one law",
                monte_carlo.compare_mechanisms,
            ),
            Command(
                "&Interval Example",
                "The law's simplest case: the mass between the smallest and largest of M draws",
                partial(lessons.interval_example, workspace),
            ),
        ],
    )
