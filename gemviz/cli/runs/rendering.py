"""The work of `gemviz render`: from the arguments to a workspace, and from that to a file."""

import argparse
from contextlib import closing
from dataclasses import replace

from gemviz.cli.display import check_offscreen
from gemviz.cli.errors import MISUSED, CommandError
from gemviz.cli.inputs.table import load_points
from gemviz.cli.progress import progress_bar
from gemviz.cli.runs.training import in_fitting_order
from gemviz.files.writing import write_atomically
from gemviz.state.edits import Replace
from gemviz.state.figures.options import TCM_CHARTS, TRADEOFF, FigureOptions, Subject
from gemviz.state.loading import points_of
from gemviz.state.workspace import Workspace


def write_figure(arguments: argparse.Namespace, options: FigureOptions) -> None:
    check_offscreen()
    with closing(Workspace()) as workspace:
        _load(workspace, arguments)
        _compute_only(options.subject, workspace)

        from gemviz.ui.export.headless import render

        with progress_bar(100, "percent") as show:
            data = render(workspace, options, lambda share: show(int(100 * share)))
    write_atomically(arguments.output, data)


def _load(workspace: Workspace, arguments: argparse.Namespace) -> None:
    selection = load_points(arguments)
    if (count := len(selection.feature_names)) != 2:
        raise CommandError(f"A figure needs exactly 2 features, got {count}.", MISUSED)
    selection, seed = in_fitting_order(selection, arguments)
    points = points_of(selection, arguments.file.name)
    points = replace(
        points, standardised=arguments.standardise or points.standardised, shuffle_seed=seed
    )
    workspace.document.change_settings(
        k=arguments.k, confidence=arguments.confidence, ladder=arguments.ladder
    )
    workspace.document.edit("Open", Replace(points))


def _compute_only(subject: Subject, workspace: Workspace) -> None:
    """A workspace starts on everything that a window would show."""
    jobs = workspace.jobs
    if subject not in TCM_CHARTS:
        jobs.stop(workspace.tcm)
    elif workspace.tcm.can_go_on:
        workspace.tcm.compute()
    if subject != TRADEOFF:
        jobs.stop(workspace.tradeoff)
        workspace.analysis.changed.connect(lambda: jobs.stop(workspace.tradeoff))
