"""The data behind the plots, as the text of files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gemviz.files import exports
from gemviz.files.errors import WriteError
from gemviz.files.writing import write_atomically
from gemviz.state.background.jobs import Work, in_thread
from gemviz.state.workspace import Workspace

# Holds only immutable values, so that it can run in another thread.
Writer = Callable[[], str]


class DataExport(NamedTuple):
    title: str
    file_name: str
    explanation: str
    prepare: Callable[[Workspace], Writer | None]


def _points(workspace: Workspace) -> Writer | None:
    points = workspace.document.points
    names, of_row = points.all_classes or points.two_classes

    def write() -> str:
        labels = [names[label] for label in of_row.tolist()]
        return exports.points_csv(points.X, labels, points.axis_names, "label")

    return write if len(points) else None


def _regions(workspace: Workspace) -> Writer | None:
    result = workspace.analysis.result
    if result is None or workspace.analysis.pending:
        return None
    points = result.points
    names = points.axis_names, points.class_names
    return partial(exports.regions_json, result.fit, result.guarantee, *names, bool(points.caveats))


def _trials(workspace: Workspace) -> Writer | None:
    runs = workspace.monte_carlo.runs
    return partial(exports.trials_csv, runs[-1].trials) if runs and runs[-1].trials else None


def _tcm_trace(workspace: Workspace) -> Writer | None:
    result = workspace.tcm.result
    if result is None or len(result.run) < len(result.points):
        return None
    names = result.points.axis_names, result.classes.names
    return partial(
        exports.tcm_csv, result.run, result.points.X, *names, workspace.document.tcm.delta
    )


DATA_EXPORTS = (
    DataExport("Points", "points.csv", "The points and their labels, as CSV", _points),
    DataExport("Regions", "regions.json", "The regions and their guarantee, as JSON", _regions),
    DataExport("Trials", "trials.csv", "The latest Monte-Carlo run, as CSV", _trials),
    DataExport("TCM Trace", "tcm.csv", "Each step's p-values and outcome, as CSV", _tcm_trace),
)


def write_out(workspace: Workspace, path: Path, writer: Writer) -> None:
    """Write a file in the background. A failure is reported like that of a save."""

    def work() -> Work[None]:
        data = yield from in_thread(lambda: writer().encode())
        try:
            yield from in_thread(lambda: write_atomically(path, data))
        except WriteError as error:
            workspace.keeper.failed.emit(str(error))

    workspace.jobs.start(object(), f"Writing {path.name}", work())
