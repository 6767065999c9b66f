"""Monte-Carlo runs at one moment, and their form in a document."""

from dataclasses import fields, replace
from typing import Annotated, Literal, NamedTuple, cast

import msgspec
import numpy as np
from msgspec import Meta, Raw, Struct

from gemviz.analysis.runs import RunRecord
from gemviz.analysis.validate import Plan, SourceKind, TrialOptions
from gemviz.files.documents import (
    MAX_POINTS,
    Count,
    SavedDataset,
    SavedPopulation,
    Seed,
    Share,
    restored_method,
    saved_method,
)
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.validation.cheats import SHIFTED, cheat_named
from gemviz.model.validation.trials import MAX_TRIALS, Trials
from gemviz.state.document.loading import for_the_canvas

_SourceName = Literal["automatic", "mechanism", "smoothed", "splits", "interval"]


_Rows = Annotated[float, Meta(ge=0, le=MAX_POINTS)]


class Runs(NamedTuple):
    """The state of `MonteCarlo` at one moment."""

    options: TrialOptions = TrialOptions()
    kept: tuple[RunRecord, ...] = ()
    current: RunRecord | None = None
    outdated: bool = False


class _Options(Struct, omit_defaults=True):
    """`TrialOptions`, with its kind as `source`.

    `shifted` is set for every cheat, and `cheat` names any but the shifted one.
    """

    source: _SourceName
    population: SavedPopulation
    draws: Count
    trials: Annotated[int, Meta(ge=0, le=MAX_TRIALS)]
    seed: Seed
    shifted: bool
    cheat: str | None = None

    @staticmethod
    def of(options: TrialOptions) -> "_Options":
        source = cast(_SourceName, options.kind.name.lower())
        population = SavedPopulation.of(options.population)
        cheat = options.cheat
        saved = _Options(
            source, population, options.draws, options.trials, options.seed, bool(cheat)
        )
        if cheat and cheat != SHIFTED:
            saved.cheat = cheat.name
        return saved

    def restored(self) -> TrialOptions:
        kind = SourceKind[self.source.upper()]
        population = self.population.restored()
        cheat = cheat_named(self.cheat or SHIFTED.name) if self.shifted else None
        return TrialOptions(kind, population, self.draws, self.trials, self.seed, cheat)


class _Run(Struct):
    """The lists are those of `Trials`, with null where a class was not measured.

    `dataset` and `preparation` are those that the run drew from, if not the document's own.
    """

    options: _Options
    n: Count
    k: Count
    method: dict[str, str]
    ideal_errors: Annotated[list[Share], Meta(max_length=MAX_TRIALS)]
    real_errors: list[Share]
    unknown: list[Share]
    complete: list[bool]
    tied: list[bool]
    class_errors: list[list[Share | None]] = []
    class_rows: list[list[_Rows | None]] = []
    class_support: list[list[_Rows | None]] = []
    set_aside: Annotated[float, Meta(ge=0, lt=1)] = 0.0
    dataset: SavedDataset | None = None
    preparation: Preparation = Preparation()

    @staticmethod
    def of(run: RunRecord, own: Prepared) -> "_Run":
        plan = run.plan
        columns = {field.name: getattr(run.trials, field.name).tolist() for field in fields(Trials)}
        saved = _Run(_Options.of(plan.options), plan.n, run.k, saved_method(run.method), **columns)
        saved.set_aside = plan.set_aside
        if plan.data and not plan.data.same_as(own):
            rows = plan.data.rows.taken(plan.data.file_order)
            saved.dataset = SavedDataset.of(replace(rows, source=None))
            saved.preparation = plan.data.remaining
        return saved

    def restored(self, own: Prepared) -> RunRecord:
        shares = [np.array(c, float) for c in (self.ideal_errors, self.real_errors, self.unknown)]
        flags = [np.array(column, bool) for column in (self.complete, self.tied)]
        if len(set(map(len, (*shares, *flags)))) > 1:
            raise ValueError("a run's lists differ in length")
        options = self.options.restored()
        method = restored_method(self.method)
        data = None
        if options.kind in (SourceKind.SMOOTHED, SourceKind.SPLITS):
            data = (
                for_the_canvas(self.dataset.restored(), self.preparation) if self.dataset else own
            )
        plan = Plan(options, self.n, data, self.set_aside)
        shape = len(self.tied), plan.experiment(self.k, method).source.class_count
        by_class = [
            np.array(table, float).reshape(shape) if table else np.full(shape, np.nan)
            for table in (self.class_errors, self.class_rows, self.class_support)
        ]
        return RunRecord(plan, self.k, method, Trials(*shares, *flags, *by_class))


class _Runs(Struct):
    options: _Options
    kept: Annotated[list[_Run], Meta(max_length=20)]
    current: _Run | None
    outdated: bool


def encoded_runs(runs: Runs, own: Prepared) -> object:
    kept = [_Run.of(run, own) for run in runs.kept]
    current = _Run.of(runs.current, own) if runs.current else None
    return _Runs(_Options.of(runs.options), kept, current, runs.outdated)


def decoded_runs(raw: Raw, own: Prepared) -> Runs:
    saved = msgspec.json.decode(raw, type=_Runs)
    kept = tuple(run.restored(own) for run in saved.kept)
    current = saved.current.restored(own) if saved.current else None
    return Runs(saved.options.restored(), kept, current, saved.outdated and bool(current))
