"""The latest cross-validation, and the job that makes it."""

from collections.abc import Sequence
from concurrent.futures import BrokenExecutor

from gemviz.model.crossval.protocol import Protocol
from gemviz.model.crossval.run import cross_validating
from gemviz.state.background.jobs import PATIENCE, Jobs, Work, in_thread
from gemviz.state.background.workers import Workers
from gemviz.state.crossval.inputs import Offer, read_ks
from gemviz.state.crossval.report import Report
from gemviz.state.document import Document
from gemviz.state.signal import Signal


class CrossValidator:
    """A run that fails or is cancelled leaves the last `report` as it was.

    Attributes:
        problem: Why the latest run failed, or "".
    """

    def __init__(self, document: Document, jobs: Jobs) -> None:
        self._document, self._jobs = document, jobs
        # A fold can be stopped only by ending its process, which a shared pool would not forgive.
        self._workers = Workers()
        self._tested = document.points, document.settings.ladder
        self.report: Report | None = None
        self.problem = ""
        self.running = False
        self.changed: Signal[[]] = Signal()

    @property
    def progress(self) -> float:
        job = self._jobs.of(self)
        return (job and job.progress) or 0.0

    @property
    def outdated(self) -> bool:
        """Whether the report is about other points, or another ladder, than the open ones."""
        points, ladder = self._tested
        same = points.same_as(self._document.points) and ladder == self._document.settings.ladder
        return self.report is not None and not same

    def start(self, features: Sequence[int], ks: str, seed: int, compare: bool) -> None:
        """Run on these `features` of the open points' `Offer`, at the `ks` that the user typed."""
        self.stop()
        offer, ladder = Offer(self._document.points), self._document.settings.ladder

        def work() -> Work[None]:
            try:
                rows = yield from in_thread(lambda: offer.rows(features))
                standardise = offer.points.standardised
                protocol = Protocol(rows.X, rows.y, read_ks(ks), seed, standardise, compare, ladder)
                result = yield from cross_validating(protocol, self._workers, PATIENCE)
            except BrokenExecutor:
                self._end("A worker process ended unexpectedly.")
            except MemoryError:
                self._end("There is not enough memory.")
            except ValueError as error:
                self._end(f"{str(error).removesuffix('.')}.")
            else:
                title, classes = offer.points.title, offer.points.class_names
                self.report = Report(result, title, rows.feature_names, classes, rows.notes)
                self._tested, self.running = (offer.points, ladder), False
                self.changed.emit()

        self.problem, self.running = "", True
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
        self.problem, self.running = problem, False
        self.changed.emit()
