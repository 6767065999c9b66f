"""The latest cross-validation, and the job that makes it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gemviz.analysis.crossvalidate import CrossValidationResult, cross_validation, rows_to_fold
from gemviz.analysis.workers import Workers
from gemviz.errors import UsageError, UserError
from gemviz.model.wording import quoted
from gemviz.model.work import Work
from gemviz.state.document.document import Document
from gemviz.state.jobs import Jobs
from gemviz.state.signal import Signal

FROM_TABLE = "Uses the rows of the open table, with the classes that are on the canvas."
FROM_CANVAS = "Uses the points on the canvas, with their two features."
AS_EDITED = "The points were edited, so this uses them as they are, with the canvas's two features."
SCALED = "As on the canvas, the features are standardised, each fold on its training rows."
UNSCALED = "As on the canvas, the features keep their own units."
LEARNED = "As on the canvas, each fold learns from rows that it sets aside."


class CrossValidator:
    """Cross-validates the open data in the background.

    A run that fails or is cancelled leaves the last `result` as it was.

    Attributes:
        problem: Why the latest run failed, or "".
    """

    def __init__(self, document: Document, jobs: Jobs) -> None:
        self._document = document
        self._jobs = jobs
        # A fold can be stopped only by ending its process, which would break a shared pool.
        self._workers = Workers()
        self._tested = document.data, document.recipe.method
        self.result: CrossValidationResult | None = None
        self.problem = ""
        self.running = False
        self.changed: Signal[[]] = Signal()

    @property
    def progress(self) -> float:
        job = self._jobs.of(self)
        return job.progress if job and job.progress else 0.0

    @property
    def outdated(self) -> bool:
        """Whether the result is about other points, or another method, than the open ones."""
        data, method = self._tested
        same = data.same_as(self._document.data) and method == self._document.recipe.method
        return self.result is not None and not same

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The features on offer."""
        data = self._document.data
        dataset = rows_to_fold(data.dataset)
        usable = dataset.learnable if data.share else dataset.measured
        wanted = set(usable) | set(data.rows.feature_names)
        return tuple(name for name in dataset.feature_names if name in wanted)

    @property
    def statement(self) -> str:
        """Say which rows a run would use."""
        data = self._document.data
        origin = FROM_CANVAS
        if rows_to_fold(data.dataset).label_position is not None or data.dataset.source is not None:
            origin = FROM_TABLE if rows_to_fold(data.dataset).source is None else AS_EDITED
        scaling = SCALED if data.preparation.standardised else UNSCALED
        return f"{origin} {LEARNED if data.share else scaling}"

    def start(self, features: Sequence[str], ks: str, seed: int, compare: bool) -> None:
        """Run on these of the `feature_names`, at the `ks` that the user typed."""
        self.stop()
        data = self._document.data
        own = self._document.recipe
        recipe = replace(own, preparation=replace(own.preparation, features=tuple(features)))

        def work() -> Work[None]:
            try:
                self.result = yield from cross_validation(
                    data.dataset, recipe, _read_ks(ks), seed, compare, self._workers
                )
            except UserError as error:
                self._end(str(error))
            else:
                self._tested = (data, recipe.method)
                self.running = False
                self.changed.emit()

        self.problem = ""
        self.running = True
        self._jobs.start(self, "Cross-validating", work(), on_cancel=self._end)
        self.changed.emit()

    def stop(self) -> None:
        if job := self._jobs.of(self):
            self._jobs.cancel(job)

    def close(self) -> None:
        """Stop, and end the idle workers too."""
        self.stop()
        self._workers.shutdown()

    def _end(self, problem: str = "") -> None:
        self._workers.shutdown()
        self.problem = problem
        self.running = False
        self.changed.emit()


def _read_ks(text: str) -> tuple[int, ...]:
    """Read whole numbers between commas or spaces."""
    words = text.replace(",", " ").split()
    for word in words:
        if not re.fullmatch(r"[0-9]{1,12}", word):
            raise UsageError(f"Give k as whole numbers, as in 5, 10, 20, not {quoted(word)}.")
    return tuple(map(int, words))
