"""Writes out the data behind the plots, and other files, in the background."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gemviz.analysis.replay import classed_points
from gemviz.errors import UserError
from gemviz.files import exports
from gemviz.files.models import model_bytes
from gemviz.files.writing import write_atomically
from gemviz.model.work import Work, in_thread
from gemviz.state.workspace import Workspace

# Holds only immutable values, so that it can run in another thread.
Writer = Callable[[], str]


class DataExport(NamedTuple):
    """A kind of data file. `prepare` returns its writer, or None if there is nothing to write."""

    title: str
    file_name: str
    explanation: str
    prepare: Callable[[Workspace], Writer | None]


def _points(workspace: Workspace) -> Writer | None:
    data = workspace.document.data
    return (lambda: exports.points_csv(classed_points(data))) if len(data.points) else None


def _regions(workspace: Workspace) -> Writer | None:
    result = workspace.fitting.settled
    if result is None:
        return None
    return lambda: exports.json_text(result.fields()) + "\n"


def _trials(workspace: Workspace) -> Writer | None:
    runs = workspace.monte_carlo.runs
    return partial(exports.trials_csv, runs[-1].trials) if runs and runs[-1].trials else None


def _tcm_trace(workspace: Workspace) -> Writer | None:
    result = workspace.tcm.result
    if result is None or len(result.run) < len(result.points):
        return None
    return partial(exports.tcm_csv, result.run, result.points, workspace.online.options.delta)


def _model(workspace: Workspace) -> Writer | None:
    result = workspace.fitting.settled
    if result is None:
        return None
    return lambda: model_bytes(result.model).decode()


MODEL_EXPORT = DataExport(
    "Model", "model.json", "The classifier and its guarantee, for gemviz predict or Python", _model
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
        try:
            data = yield from in_thread(lambda: writer().encode())
            yield from in_thread(lambda: write_atomically(path, data))
        except UserError as error:
            workspace.store.failed.emit(str(error))

    workspace.jobs.start(object(), f"Writing {path.name}", work(), writes=True)
