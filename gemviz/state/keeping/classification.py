"""Labels the rows of another file with the fit on show."""

from collections.abc import Callable
from pathlib import Path

from gemviz.files.classifying import Classified, classify_table
from gemviz.files.errors import TableError
from gemviz.files.tables.matching import TrainingColumns
from gemviz.files.tables.wording import counted
from gemviz.state.background.jobs import Work, in_thread
from gemviz.state.gem.analysis import GemResult
from gemviz.state.loading import table_at
from gemviz.state.workspace import Workspace


def classify_file(
    workspace: Workspace, path: Path, done: Callable[[Classified, str], object]
) -> None:
    """Classify in the background, and pass the answers and a summary to `done`."""

    def work(result: GemResult) -> Work[None]:
        points, source = result.points, result.points.source
        columns = source and TrainingColumns(
            source.table.names, source.table.names[source.roles.label]
        )
        names = points.axis_names, result.fit, points.class_names, columns
        try:
            classified = yield from in_thread(lambda: classify_table(table_at(path), *names))
        except TableError as error:
            workspace.loader.failed.emit(str(error))
            return
        done(classified, _summary(classified, result))

    if workspace.analysis.result:
        workspace.jobs.start(
            classify_file, f"Classifying {path.name}", work(workspace.analysis.result)
        )


def _summary(classified: Classified, result: GemResult) -> str:
    counts = [f"{answer}: {counted(count, 'row')}" for answer, count in classified.counts.items()]
    promise = f"{result.guarantee.statement} That holds for rows from the same source."
    if result.points.caveats:
        promise = "The open points were edited by hand, so no guarantee holds for these answers."
    return "\n\n".join(filter(None, ("\n".join(counts), promise, " ".join(classified.notes))))
