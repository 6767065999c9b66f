"""The work at one moment, and its translation to and from a document."""

from dataclasses import asdict, dataclass, fields
from typing import cast

import numpy as np
from msgspec import structs

from gemviz.files.documents import schema
from gemviz.model.law import ErrorLaw
from gemviz.model.mechanisms import MECHANISMS, Population
from gemviz.model.validation.trials import Trials
from gemviz.state.canvas.view import Sight
from gemviz.state.points import Labelling, Points, caveats_named
from gemviz.state.settings import GemSettings, TcmSettings
from gemviz.state.validation.experiments import Plan, SourceKind, TrialOptions
from gemviz.state.validation.law_view import LawStyle
from gemviz.state.validation.run import RunRecord


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Immutable throughout, so another thread can save it while the user goes on."""

    points: Points
    gem: GemSettings
    tcm: TcmSettings
    sight: Sight
    options: TrialOptions
    kept: tuple[RunRecord, ...]
    current: RunRecord | None
    outdated: bool
    style: LawStyle

    def same_work(self, other: "Snapshot") -> bool:
        """Compare everything but the view, which is saved and yet is no work to lose."""
        names = "gem", "tcm", "options", "kept", "current", "style"
        same_settings = all(getattr(self, name) == getattr(other, name) for name in names)
        return same_settings and self.points.same_as(other.points)


def to_saved(snapshot: Snapshot) -> schema.SavedWork:
    own, style, sight = snapshot.points, snapshot.style, snapshot.sight
    return schema.SavedWork(
        illustrative=bool(own.caveats),
        gem=schema.SavedGem(**asdict(snapshot.gem)),
        tcm=schema.SavedTcm(**asdict(snapshot.tcm)),
        view=schema.SavedView(
            tuple(sight.centre.tolist()), tuple(sight.spans.tolist()), sight.round
        ),
        points=_saved_points(own),
        validation=schema.SavedValidation(
            _saved_options(snapshot.options),
            [_saved_run(run, own) for run in snapshot.kept],
            _saved_run(snapshot.current, own) if snapshot.current else None,
            snapshot.outdated,
            style.ideal,
            style.real,
            style.cumulative,
            [(law.n, law.k) for law in style.pinned],
        ),
    )


def from_saved(saved: schema.SavedWork) -> Snapshot:
    """Raises ValueError if the document's parts do not fit together."""
    own, validation, view = points_from_saved(saved.points), saved.validation, saved.view
    pinned = tuple(ErrorLaw(n, k) for n, k in validation.pinned)
    ideal = validation.show_ideal or not validation.show_real
    return Snapshot(
        own,
        GemSettings(**structs.asdict(saved.gem)),
        TcmSettings(**structs.asdict(saved.tcm)),
        Sight(np.array(view.centre), np.array(view.spans), view.round),
        _options(validation.options),
        tuple(_run(run, own) for run in validation.kept),
        _run(validation.current, own) if validation.current else None,
        validation.outdated and validation.current is not None,
        LawStyle(ideal, validation.show_real, validation.cumulative, pinned),
    )


def _saved_points(points: Points) -> schema.SavedPoints:
    classes = points.all_classes
    return schema.SavedPoints(
        points.X[:, 0].tolist(),
        points.X[:, 1].tolist(),
        points.y.tolist(),
        points.title,
        points.axis_names,
        points.class_names,
        sorted(cast(schema.CaveatName, caveat.name.lower()) for caveat in points.caveats),
        points.standardised,
        _saved_population(points.population) if points.population else None,
        points.seed,
        points.shuffle_seed,
        schema.SavedClasses(list(classes.names), classes.of_row.tolist()) if classes else None,
    )


def points_from_saved(saved: schema.SavedPoints) -> Points:
    classes = saved.all_classes
    return Points(
        np.column_stack((saved.x, saved.y)),
        np.array(saved.labels, dtype=np.intp),
        saved.title,
        saved.axis_names,
        saved.class_names,
        population=_population(saved.population) if saved.population else None,
        caveats=caveats_named(saved.caveats),
        all_classes=Labelling(tuple(classes.names), np.array(classes.of_row, np.intp))
        if classes
        else None,
        standardised=saved.standardised,
        seed=saved.seed,
        shuffle_seed=saved.shuffle_seed,
    )


def _saved_population(population: Population) -> schema.SavedPopulation:
    return schema.SavedPopulation(population.mechanism.name, population.noise, population.skewed)


def _population(saved: schema.SavedPopulation) -> Population:
    if saved.mechanism not in MECHANISMS:
        raise ValueError(f"there is no mechanism {saved.mechanism!r}")
    return Population(MECHANISMS[saved.mechanism], saved.noise, saved.skewed)


def _saved_options(options: TrialOptions) -> schema.SavedOptions:
    source = cast(schema.SourceName, options.kind.name.lower())
    population = _saved_population(options.population)
    return schema.SavedOptions(
        source, population, options.draws, options.trials, options.seed, options.shifted
    )


def _options(saved: schema.SavedOptions) -> TrialOptions:
    kind, population = SourceKind[saved.source.upper()], _population(saved.population)
    return TrialOptions(kind, population, saved.draws, saved.trials, saved.seed, saved.shifted)


def _saved_run(run: RunRecord, own: Points) -> schema.SavedRun:
    plan = run.plan
    other = plan.points if plan.points is not None and not plan.points.same_as(own) else None
    columns = {field.name: getattr(run.trials, field.name).tolist() for field in fields(Trials)}
    points = None if other is None else _saved_points(other)
    options = _saved_options(plan.options)
    return schema.SavedRun(options, plan.n, run.k, points, ladder=run.ladder, **columns)


def _run(saved: schema.SavedRun, own: Points) -> RunRecord:
    options, points = _options(saved.options), None
    if options.kind in (SourceKind.SMOOTHED, SourceKind.SPLITS):
        points = points_from_saved(saved.points) if saved.points else own
    plan = Plan(options, saved.n, points)
    plan.experiment(saved.k, saved.ladder)
    shares = (
        np.array(column, float) for column in (saved.ideal_errors, saved.real_errors, saved.unknown)
    )
    ideal, real, unknown = shares
    trials = Trials(
        ideal, real, unknown, np.array(saved.complete, bool), np.array(saved.tied, bool)
    )
    return RunRecord(plan, saved.k, saved.ladder, trials)
