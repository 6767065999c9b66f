"""The Monte-Carlo runs on show, which follow k and the method on the same samples."""

import time
from concurrent.futures import Executor
from dataclasses import replace
from itertools import zip_longest

import numpy as np
from msgspec import Raw

from gemviz.analysis.runs import Run, honest_behind
from gemviz.analysis.validate import (
    UNLIKE_POPULATIONS,
    SourceKind,
    TrialOptions,
    more_trials,
)
from gemviz.drawing.charts.trials import LawStyle
from gemviz.errors import UsageError, UserError
from gemviz.model.data.population import Population
from gemviz.model.data.prepared import Prepared
from gemviz.model.guarantee.law import ErrorLaw
from gemviz.model.methods.base import Method
from gemviz.model.validation.cheats import Cheat
from gemviz.model.validation.sources import MechanismSource
from gemviz.model.validation.trials import MAX_TRIALS
from gemviz.model.work import Work
from gemviz.state.document.display import Display
from gemviz.state.document.document import Document
from gemviz.state.document.snapshots import SavedOptions, SavedPart
from gemviz.state.jobs import Jobs
from gemviz.state.monte_carlo.saved_runs import Runs, decoded_runs, encoded_runs
from gemviz.state.signal import Signal

# While a finished histogram is in view, a new k waits up to this long for its first bars, so that a
# drag of the slider shows no empty chart between two full ones.
SECONDS_FOR_FIRST_BARS = 0.06
SECONDS_BETWEEN_UPDATES = 0.04
MAX_KEPT = 5
MAX_PINNED = 5


class MonteCarlo(SavedPart[Runs]):
    """Starts Monte-Carlo runs, and keeps them in step with the document.

    `current` is the latest run, and `kept` are earlier ones to compare it with.
    """

    key = "monte_carlo"

    def __init__(self, document: Document, display: Display, jobs: Jobs, workers: Executor) -> None:
        self._document = document
        self._display = display
        self._jobs = jobs
        self._workers = workers
        self._tested: Prepared | None = None
        self._lineage = document.points.lineage
        self.options = TrialOptions()
        self.current: Run | None = None
        self.kept: list[Run] = []
        self.outdated = False
        self.running = False
        self.changed: Signal[[]] = Signal()
        self.started: Signal[[]] = Signal()
        self.failed: Signal[[str]] = Signal()
        document.recipe_changed.connect(self._follow_recipe)
        document.points_changed.connect(lambda _replaced: self._follow_points())

    @property
    def runs(self) -> list[Run]:
        return [*self.kept, self.current] if self.current else list(self.kept)

    @property
    def shown(self) -> list[Run]:
        """The runs that a chart holds. The interval example has an axis of its own."""
        if self.current and self.current.is_interval:
            return [self.current]
        return [run for run in self.runs if not run.out_of_reach]

    @property
    def with_trials(self) -> list[Run]:
        return [run for run in self.shown if run.trials]

    @property
    def comparing(self) -> bool:
        """Whether the runs are those of `compare_mechanisms`."""
        if self.current is None or any(r.experiment.cheat or r.out_of_reach for r in self.runs):
            return False
        sources = [run.experiment.source for run in self.runs]
        n = self.current.experiment.source.n
        return sources == [MechanismSource(population, n) for population in UNLIKE_POPULATIONS]

    def start(self, options: TrialOptions | None = None) -> None:
        """Run on the open points, with these options in place of the usual ones."""
        # Documents of version 1 may hold options in which the control is ticked.
        self._add(replace(options or self.options, cheat=None))

    def start_cheat(self, cheat: Cheat, population: Population | None = None) -> None:
        """Cheat, with the honest run behind: on the usual source, or else on this `population`."""
        options = replace(self.options, cheat=cheat)
        if population:
            options = replace(options, kind=SourceKind.MECHANISM, population=population)
        elif options.kind is SourceKind.INTERVAL:
            options = replace(options, kind=SourceKind.AUTOMATIC)
        run = self._new_run(options)
        if run is None:
            return
        honest = next((earlier for earlier in self.runs if earlier.is_honest_twin_of(run)), None)
        if honest is None:
            plan = replace(run.plan, options=replace(run.plan.options, cheat=None))
            honest = Run(plan, *self._k_and_method)
        honest.wanted = max(honest.wanted, run.wanted)
        self.show([honest, run])

    def compare_mechanisms(self) -> None:
        """Run on three unlike mechanisms, at the open points' N and k."""
        usual = replace(self.options, kind=SourceKind.MECHANISM, cheat=None)
        runs = []
        for population in UNLIKE_POPULATIONS:
            run = self._new_run(replace(usual, population=population))
            if run is None:
                return
            runs.append(run)
        self.show(runs)

    def show(self, runs: list[Run]) -> None:
        """Take these runs, the last as the current one, and finish any that need it."""
        *self.kept, self.current = runs
        for run in self.kept:
            run.follow(*self._k_and_method)
        self._tested = self._document.data
        self.outdated = False
        self.started.emit()
        self._resume()

    def snapshot(self) -> Runs:
        kept = tuple(run.record for run in self.kept)
        current = self.current.record if self.current else None
        return Runs(self.options, kept, current, self.outdated)

    def restore(self, saved: Runs) -> None:
        self.clear()
        self.options = saved.options
        self.outdated = saved.outdated
        self.kept = [Run(*run) for run in saved.kept]
        self.current = Run(*saved.current) if saved.current else None
        self._tested = None if saved.outdated else self._document.data
        self._follow_recipe()
        self.changed.emit()

    def restore_settings(self, saved: Runs, data: Prepared) -> None:
        self.options = saved.options
        self.changed.emit()

    def encoded(self, saved: Runs, data: Prepared) -> object:
        return encoded_runs(saved, data)

    def decoded(self, raw: Raw | None, data: Prepared) -> Runs:
        return Runs() if raw is None else decoded_runs(raw, data)

    def keep(self) -> None:
        """Leave the current run on show when the next one starts."""
        if self.current and not self.current.is_interval:
            self.kept = [*self.kept, self.current][-MAX_KEPT:]
            self.current = None
            self.outdated = False
            self._follow_recipe()
            self.changed.emit()

    def go_on(self) -> None:
        """Finish runs that were saved while they were under way."""
        for run in self.runs:
            run.wanted = max(run.wanted, run.plan.options.trials)
        self._resume()

    def add_trial(self) -> int:
        """Ask for one more trial of the last run, and return its index."""
        run = self.runs[-1]
        index = run.wanted if run.unfinished and self.running else len(run.trials)
        index = min(index, MAX_TRIALS - 1)
        run.wanted = index + 1
        self._resume()
        return index

    def clear(self) -> None:
        self._jobs.stop(self)
        self.current = None
        self.kept = []
        self.outdated = False
        self._halt()

    @property
    def _k_and_method(self) -> tuple[int, Method]:
        return self._document.k, self._document.recipe.method

    def _add(self, options: TrialOptions) -> None:
        if run := self._new_run(options):
            # The user did not ask to keep a comparison's first runs, or the one behind a cheat.
            is_unasked = self.comparing or (self.current and honest_behind(self.runs))
            self.show([run] if is_unasked else [*self.kept, run])

    def _new_run(self, options: TrialOptions) -> Run | None:
        try:
            return Run(options.plan(self._document.data), *self._k_and_method)
        except UsageError as error:
            self.failed.emit(str(error))
            return None

    def _follow_recipe(self) -> None:
        switched = [run.follow(*self._k_and_method) for run in self.runs]
        if any(switched):
            is_in_view = self._display.tab == "monte_carlo"
            are_warm = all(run.is_warm for run in self.runs)
            self._resume(SECONDS_FOR_FIRST_BARS if is_in_view and are_warm else 0.0)

    def _follow_points(self) -> None:
        points = self._document.points
        unrelated = points.lineage is not self._lineage
        self._lineage = points.lineage
        # Generated points may be the next mechanism of a comparison. Other data start afresh.
        if unrelated and points.population is None and self.runs:
            self.clear()
        if self.current and not self.current.is_interval:
            self.outdated = not self._still_tested(self.current)
        if self.runs:
            self.changed.emit()
        if not self.outdated:
            self._follow_recipe()

    def _still_tested(self, run: Run) -> bool:
        """Tell whether the run is about the open points. A mechanism's samples are never scaled."""
        tested = self._tested
        data = self._document.data
        if tested is None or not tested.points.same_rows(data.points):
            return False
        if run.plan.set_aside != data.own_share:
            return False
        return run.plan.data is None or np.array_equal(tested.X, data.X)

    def _resume(self, patience: float = 0.0) -> None:
        """Compute what the runs lack, and wait up to `patience` seconds for the first of it."""
        self.running = any(run.unfinished for run in self.runs)
        if self.running:
            self._jobs.start(
                self,
                "Running trials",
                self._fill(),
                head_start=patience,
                until=lambda: all(run.trials for run in self.shown),
                on_cancel=self._halt,
            )
        else:
            self._jobs.stop(self)
        self.changed.emit()

    def _halt(self) -> None:
        """End the workers. The trials so far stay."""
        self._workers.shutdown()
        self.running = False
        self.changed.emit()

    def _fill(self) -> Work[None]:
        """Compute the trials that the unfinished runs still lack."""
        try:
            yield from self._fill_together([run for run in self.runs if run.unfinished])
        except UserError as error:
            self._halt()
            self.failed.emit(f"{error} The trials so far are kept.")
            return
        self.running = False
        self.changed.emit()

    def _fill_together(self, runs: list[Run]) -> Work[None]:
        streams = [more_trials(r.experiment, len(r.trials), r.wanted, self._workers) for r in runs]
        due = 0.0
        unshown = False
        try:
            for batches in zip_longest(*streams):
                for run, trials in zip(runs, batches, strict=True):
                    if trials:
                        run.extend(trials)
                        unshown = True
                if unshown and time.perf_counter() > due:
                    self.changed.emit()
                    due = time.perf_counter() + SECONDS_BETWEEN_UPDATES
                    unshown = False
                yield sum(len(r.trials) for r in runs) / sum(r.wanted for r in runs)
        finally:
            for stream in streams:
                stream.close()


class LawView(SavedOptions[LawStyle]):
    """The user's options for the chart of the law."""

    key = "law"
    kind = LawStyle

    def show_ideal(self, wanted: bool) -> None:
        self.change(ideal=wanted, real=self.options.real or not wanted)

    def suit(self, run: Run) -> None:
        """Add real GEM on hand-drawn points, where it often errs far less than ideal GEM."""
        if run.has_ideal and run.plan.data and run.plan.data.points.hand_edits:
            self.change(real=True)

    def pin(self, law: ErrorLaw) -> None:
        if law not in self.options.pinned:
            self.change(pinned=(*self.options.pinned, law)[-MAX_PINNED:])
