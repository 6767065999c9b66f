"""The answers for the rows of another table: labels from the fit on show, or TCM's sets."""

from contextlib import closing
from enum import Enum, auto
from pathlib import Path
from threading import Lock

from gemviz.analysis.classify import Classified, classify_table, table_to_classify
from gemviz.analysis.sets import PredictionSets, predicting_sets
from gemviz.errors import UserError
from gemviz.files.tables.table import Table
from gemviz.model.work import Work, in_thread, stepped_in_thread
from gemviz.state.signal import Signal
from gemviz.state.workspace import Workspace


class AnswerKind(Enum):
    LABELS = auto()
    SETS = auto()


class FileAnswers:
    """Works out each kind of answer for one file, in the background, when it is first chosen.

    It keeps to the points, the fit and the Online tab's `options` as they were when it was made.
    While there is neither a `result` nor a `problem`, the work is going on, and `progress` is the
    share that is done.
    """

    def __init__(self, workspace: Workspace, path: Path, labels: Classified | None = None) -> None:
        """Pass the file's `labels` if they are known already."""
        self.path = path
        self.options = workspace.online.options
        self.kind = AnswerKind.LABELS
        self.problem = ""
        self.progress = 0.0
        self.changed: Signal[[]] = Signal()
        self._jobs = workspace.jobs
        self._data = workspace.document.data
        self._fit = workspace.fitting.result
        self._reading = workspace.loader.reading_of(self._data.dataset)
        self._turn = Lock()
        self._results: dict[AnswerKind, Classified | PredictionSets] = {}
        if labels:
            self._results[AnswerKind.LABELS] = labels

    @property
    def result(self) -> Classified | PredictionSets | None:
        return self._results.get(self.kind)

    @property
    def csv_name(self) -> str:
        """The name to offer for the saved answers."""
        ending = "sets" if self.kind is AnswerKind.SETS else "classified"
        return f"{self.path.stem} {ending}.csv"

    def choose(self, kind: AnswerKind) -> None:
        self.stop()
        self.kind = kind
        self.problem = ""
        self.progress = 0.0
        if self.result is None:
            title = f"Classifying {self.path.name}"
            self._jobs.start(self, title, self._answer(kind), on_cancel=self._cancelled)
        self.changed.emit()

    def stop(self) -> None:
        if job := self._jobs.of(self):
            self._jobs.cancel(job)

    def _cancelled(self) -> None:
        self.problem = "The work was cancelled."
        self.changed.emit()

    def _answer(self, kind: AnswerKind) -> Work[None]:
        try:
            if kind is AnswerKind.SETS:
                self._results[kind] = yield from self._sets()
            else:
                self._results[kind] = yield from in_thread(self._labels)
        except UserError as error:
            self.problem = str(error)
        self.changed.emit()

    def _labels(self) -> Classified:
        if self._fit is None:
            raise UserError("There is no classifier yet.")
        table = table_to_classify(self.path, self._fit.data.schema, self._reading)
        return classify_table(self._fit.model, table, self._fit.data)

    def _sets(self) -> Work[PredictionSets]:
        def read() -> Table:
            return table_to_classify(self.path, self._data.schema, self._reading)

        table = yield from in_thread(read)
        work = predicting_sets(self._data, self.options.of_the_run, self.options.delta, table)
        with closing(stepped_in_thread(work, self._turn)) as steps:
            while True:
                try:
                    share = next(steps)
                except StopIteration as end:
                    sets: PredictionSets = end.value
                    return sets
                # While a step is under way the share is unknown, so the last one is kept.
                if share:
                    self.progress = share
                    self.changed.emit()
                yield self.progress or None
