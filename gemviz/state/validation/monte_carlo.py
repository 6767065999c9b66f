"""The Monte-Carlo runs on show, and the job that fills them."""

import time
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Executor
from dataclasses import replace

from gemviz.model import SolverError
from gemviz.model.validation.trials import MOST_TRIALS, TrialRun
from gemviz.state.background.jobs import PATIENCE, Jobs, Work
from gemviz.state.document import Document
from gemviz.state.points import Points
from gemviz.state.signal import Signal
from gemviz.state.validation.experiments import UNLIKE_POPULATIONS, SourceKind, TrialOptions
from gemviz.state.validation.run import Run, RunRecord

SECONDS_BETWEEN_UPDATES = 0.08
MOST_KEPT = 5


class MonteCarlo:
    """`current` is the latest run, and `kept` are earlier ones to compare it with."""

    def __init__(self, document: Document, jobs: Jobs, workers: Executor) -> None:
        self._document, self._jobs, self._workers = document, jobs, workers
        self._tested = Points()
        self._lineage = document.points.lineage
        self.options = TrialOptions()
        self.current: Run | None = None
        self.kept: list[Run] = []
        self.outdated = False
        self.running = False
        self.changed: Signal[[]] = Signal()
        self.failed: Signal[[str]] = Signal()
        document.settings_changed.connect(self._follow_settings)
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
            run.follow(*self._k_and_ladder)
        self._tested, self.outdated = self._document.points, False
        self._resume()

    def restore(self, kept: Sequence[RunRecord], current: RunRecord | None, outdated: bool) -> None:
        self.kept, self.current = [Run(*run) for run in kept], Run(*current) if current else None
        self._tested, self.outdated = Points() if outdated else self._document.points, outdated
        self._follow_settings()
        self.changed.emit()

    def keep(self) -> None:
        """Leave the current run on show when the next one starts."""
        if self.current and not self.current.is_interval:
            self.kept = [*self.kept, self.current][-MOST_KEPT:]
            self.current, self.outdated = None, False
            self._follow_settings()
            self.changed.emit()

    def add_trial(self) -> int:
        """Ask for one more trial of the last run, and return its index."""
        run = self.runs[-1]
        index = run.wanted if run.unfinished and self.running else len(run.trials)
        index = min(index, MOST_TRIALS - 1)
        run.wanted = index + 1
        self._resume()
        return index

    def clear(self) -> None:
        self._jobs.stop(self)
        self.current, self.kept, self.outdated = None, [], False
        self._halt()

    @property
    def _k_and_ladder(self) -> tuple[int, str]:
        return self._document.k, self._document.settings.ladder

    def _new_run(self, options: TrialOptions) -> Run | None:
        try:
            return Run(options.plan(self._document.points), *self._k_and_ladder)
        except ValueError as error:
            self.failed.emit(str(error))
            return None

    def _follow_settings(self) -> None:
        switched = [run.follow(*self._k_and_ladder) for run in self.runs]
        if any(switched):
            self._resume()

    def _follow_points(self) -> None:
        points = self._document.points
        unrelated, self._lineage = points.lineage is not self._lineage, points.lineage
        # Generated points may be the next mechanism of a comparison. Other data start afresh.
        if unrelated and points.population is None and self.runs:
            self.clear()
        if self.current and not self.current.is_interval:
            self.outdated = not self._tested.same_rows(points)
        if self.runs:
            self.changed.emit()
        if not self.outdated:
            self._follow_settings()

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
        except (BrokenExecutor, SolverError, ValueError) as error:
            self._halt()
            died = isinstance(error, BrokenExecutor)
            cause = "A worker process ended unexpectedly" if died else f"A trial failed: {error}"
            self.failed.emit(f"{cause}. The trials so far are kept.")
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
