"""The Monte-Carlo runs on show, and the job that fills them."""

import time
from concurrent.futures import BrokenExecutor, Executor
from dataclasses import replace

from gemviz.model.validation.trials import TrialRun
from gemviz.state.document import Document
from gemviz.state.experiments import UNLIKE_POPULATIONS, SourceKind, TrialOptions
from gemviz.state.jobs import PATIENCE, Jobs, Work
from gemviz.state.points import Points
from gemviz.state.run import Run
from gemviz.state.signal import Signal

SECONDS_BETWEEN_UPDATES = 0.08
MOST_KEPT = 5


class MonteCarlo:
    """`current` is the latest run, and `kept` are earlier ones to compare it with."""

    def __init__(self, document: Document, jobs: Jobs, workers: Executor) -> None:
        self._document, self._jobs, self._workers = document, jobs, workers
        self._tested = Points()
        self.options = TrialOptions()
        self.current: Run | None = None
        self.kept: list[Run] = []
        self.outdated = False
        self.running = False
        self.changed: Signal[[]] = Signal()
        self.failed: Signal[[str]] = Signal()
        document.settings_changed.connect(self._follow_k)
        document.points_changed.connect(lambda _replaced: self._follow_points())

    @property
    def runs(self) -> list[Run]:
        return [*self.kept, *filter(None, [self.current])]

    def start(self, options: TrialOptions | None = None) -> None:
        """Run on the open points, with these options in place of the usual ones."""
        if run := self._new_run(options or self.options):
            self.show([*self.kept, run])

    def compare_mechanisms(self) -> None:
        """Overlay runs on three unlike mechanisms, at the open points' N and k."""
        usual = replace(self.options, kind=SourceKind.MECHANISM, shifted=False)
        runs = []
        for population in UNLIKE_POPULATIONS:
            if (run := self._new_run(replace(usual, population=population))) is None:
                return
            runs.append(run)
        self.show(runs)

    def show(self, runs: list[Run]) -> None:
        """Take these runs, the last as the current one, and finish any that need it."""
        *self.kept, self.current = runs
        for run in self.kept:
            run.follow(self._document.k)
        self._tested, self.outdated = self._document.points, False
        self._resume()

    def keep(self) -> None:
        """Leave the current run on show when the next one starts."""
        if self.current and not self.current.is_interval:
            self.kept = [*self.kept, self.current][-MOST_KEPT:]
            self.current, self.outdated = None, False
            self.changed.emit()

    def add_trial(self) -> int:
        """Ask for one more trial of the last run, and return its index."""
        run = self.runs[-1]
        index = run.wanted if run.unfinished and self.running else len(run.trials)
        run.wanted = index + 1
        self._resume()
        return index

    def clear(self) -> None:
        self._jobs.stop(self)
        self.current, self.kept, self.outdated = None, [], False
        self._halt()

    def _new_run(self, options: TrialOptions) -> Run | None:
        try:
            experiment = options.experiment(self._document.points, self._document.k)
        except ValueError as error:
            self.failed.emit(str(error))
            return None
        return Run(experiment, options.trials)

    def _follow_k(self) -> None:
        switched = [run.follow(self._document.k) for run in self.runs]
        if any(switched):
            self._resume()

    def _follow_points(self) -> None:
        if self.current and not self.current.is_interval:
            self.outdated = not self._tested.same_rows(self._document.points)
        if self.runs:
            self.changed.emit()
        if not self.outdated:
            self._follow_k()

    def _resume(self) -> None:
        self.running = any(run.unfinished for run in self.runs)
        if self.running:
            self._jobs.start(self, "Running trials", self._fill(), on_cancel=self._halt)
        else:
            self._jobs.stop(self)
        self.changed.emit()

    def _halt(self) -> None:
        """End the workers. The trials so far stay."""
        self._workers.shutdown()
        self.running = False
        self.changed.emit()

    def _fill(self) -> Work[None]:
        try:
            yield from self._fill_together([run for run in self.runs if run.unfinished])
        except BrokenExecutor:
            self._halt()
            self.failed.emit("A worker process ended unexpectedly. The trials so far are kept.")
            return
        self.running = False
        self.changed.emit()

    def _fill_together(self, runs: list[Run]) -> Work[None]:
        batches = [TrialRun(r.experiment, r.wanted, self._workers, len(r.trials)) for r in runs]
        shown = 0.0
        try:
            while not all(batch.done for batch in batches):
                for run, batch in zip(runs, batches, strict=True):
                    if not batch.done and (trials := batch.poll(PATIENCE)):
                        run.extend(trials)
                        if time.perf_counter() - shown > SECONDS_BETWEEN_UPDATES:
                            self.changed.emit()
                            shown = time.perf_counter()
                    yield sum(len(r.trials) for r in runs) / sum(r.wanted for r in runs)
        finally:
            for batch in batches:
                batch.cancel()
