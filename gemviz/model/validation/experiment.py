"""What a Monte-Carlo run repeats, the law that its errors should follow, and one trial in full."""

from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from gemviz.model.arrays import UNKNOWN, Floats, Ints, as_count, as_points
from gemviz.model.data.preparation import Partition, aside_rows, n_of_law
from gemviz.model.guarantee.certificate import class_counts
from gemviz.model.guarantee.law import ErrorLaw, SplitLaw
from gemviz.model.methods.base import Fitter, IdealFit, Method
from gemviz.model.methods.classifier import Classifier
from gemviz.model.methods.region import Region
from gemviz.model.methods.registry import PAPERS_METHOD
from gemviz.model.validation.cheats import (
    ANSWER_ALL,
    BEST_START,
    COPIES,
    SHIFTED,
    Cheat,
    Guessing,
    why_impossible,
    with_best_start,
    with_copies,
)
from gemviz.model.validation.scoring import (
    TrialError,
    before_shift,
    score_on_density,
    score_on_rows,
    shifted,
    touches_boundary,
)
from gemviz.model.validation.sources import (
    IntervalSource,
    MechanismSource,
    SmoothedSource,
    Source,
    SplitSource,
)

# These are scored on test points, so that the first bars need not wait for a table of lines.
FIRST_TRIALS = 8
# The fits for all k share their work, so each process keeps that of the first trials for the next
# k: of up to three runs, and only for small samples of a mechanism. That is at most about 60 MB.
KEPT_TRIALS = 128
MAX_ROWS_KEPT = 500
_kept_fitters: OrderedDict[object, Fitter] = OrderedDict()


@dataclass(frozen=True)
class Experiment:
    """Draw a sample from `source`, fit `method` with `k`, and measure its error.

    Attributes:
        source: An `IntervalSource` has its own k of 2, and ignores this one.
        k: From 1 to N − 1.
        seed: With the source and a trial's number, it alone fixes that trial's sample.
        cheat: How each trial breaks a premise, if it does. It starts from the honest sample.
        method: What is fitted. It does not change the samples.
        set_aside: The share of each sample to set aside, if not what the method needs.
    """

    source: Source
    k: int
    seed: int = 0
    cheat: Cheat | None = None
    method: Method = PAPERS_METHOD
    set_aside: float = 0.0

    def __post_init__(self) -> None:
        as_count("seed", self.seed, least=0)
        if not isinstance(self.source, IntervalSource):
            as_count("k", self.k, least=1, most=self.n - 1)
        elif self.cheat:
            raise ValueError("the interval example has no cheats")
        if reason := why_impossible(self.cheat, self.method, self.set_aside):
            raise ValueError(reason)

    @property
    def shifted(self) -> bool:
        """Whether the test points come from another distribution than the sample."""
        return self.cheat == SHIFTED

    @property
    def share(self) -> float:
        """The share of each sample that is set aside."""
        if isinstance(self.source, IntervalSource):
            return 0.0
        return self.set_aside or self.method.default_set_aside

    @property
    def n(self) -> int:
        """The N of the law."""
        return n_of_law(self.source.n, self.share)

    @cached_property
    def aside(self) -> Ints:
        return aside_rows(self.source.n, self.share, seed=0)

    @cached_property
    def law(self) -> ErrorLaw | SplitLaw:
        """The law of ideal GEM's measured error, if the theorem's assumptions hold."""
        if isinstance(self.source, SplitSource):
            return SplitLaw(self.n, self.k, self.source.test_rows)
        return ErrorLaw(self.n, 2 if isinstance(self.source, IntervalSource) else self.k)

    @property
    def step(self) -> float:
        """The spacing of the possible errors, or 0 if they are continuous."""
        return 1 / self.source.test_rows if isinstance(self.source, SplitSource) else 0.0

    def generator(self, index: int) -> np.random.Generator:
        """Return the random numbers of trial `index`, which no other trial shares."""
        key = (as_count("index", index, least=0),)
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=key))


@dataclass(frozen=True, eq=False)
class TrialView:
    """Everything about one trial.

    Attributes:
        X: The sample (rows, d), with any rows set aside, or the interval's draws (M, 1).
        y: Their labels; zeros for the interval.
        rows: The N of them that were fitted, the starting point first.
        fit: The real classifier; None for the interval.
        tested: The classifier whose errors count. It is `fit`, unless a cheat adds guesses.
        ball: The ideal algorithm's ball, if it needed one.
        unknown: The probability of no answer.
        class_errors: The real error among each class's points; NaN if none was tested.
        tied: Whether the trial met a coincidence that data with a density rule out.
        wrong_points: The test rows of a split that the real classifier gets wrong, (count, d).
    """

    experiment: Experiment
    X: Floats
    y: Ints
    rows: Ints
    fit: Classifier | None
    tested: Classifier | None
    ball: Region | None
    ideal_error: float
    real_error: float
    unknown: float
    class_errors: Floats
    tied: bool
    wrong_points: Floats

    @property
    def complete(self) -> bool:
        """Whether the real algorithm answered everywhere before it had used up k."""
        return self.tested is not None and self.tested.complete

    @property
    def class_counts(self) -> tuple[list[int], list[int]]:
        """Each class's rows and support points, from which its bound follows."""
        count = self.experiment.source.class_count
        return class_counts(self.fit.support, self.y[self.rows], count) if self.fit else ([], [])


def inspect_trial(experiment: Experiment, index: int) -> TrialView:
    """Run trial `index`, counted from 0. Every run gets its numbers from here."""
    source = experiment.source
    rng = experiment.generator(index)
    if isinstance(source, IntervalSource):
        return _interval_trial(experiment, source, rng)
    if isinstance(source, SplitSource):
        return _split_trial(experiment, source, rng, index)
    return _drawn_trial(experiment, source, rng, index)


def wrong_chance(view: TrialView, places: Floats) -> Floats | None:
    """Return the probability that the real classifier answers wrongly at `places` (m, 2).

    Splits and the interval have no law for the labels, and give None.
    """
    source = view.experiment.source
    if view.tested is None or isinstance(source, SplitSource | IntervalSource):
        return None
    places = as_points(places, dimension=2)
    answers = view.tested.predict(places)
    answered = answers != UNKNOWN
    origins = before_shift(places, view.X[view.rows[0]]) if view.experiment.shifted else places
    chances = source.label_chances(origins[answered])
    chances[answers[answered], np.arange(chances.shape[1])] = 0
    chance = np.zeros(len(places))
    chance[answered] = chances.sum(axis=0).clip(max=1)
    return chance


def _as_fitted(experiment: Experiment, X: Floats, y: Ints) -> tuple[Floats, Ints]:
    """Return a trial's sample as the method gets it, which some cheats tamper with."""
    if experiment.cheat == COPIES:
        return with_copies(X, y)
    if experiment.cheat == BEST_START:
        return with_best_start(X, y, experiment.method, experiment.k)
    return X, y


def _as_tested(experiment: Experiment, fit: IdealFit, X: Floats, y: Ints) -> IdealFit:
    """Return the fit whose errors are measured. One that guesses has no ideal form."""
    if experiment.cheat == ANSWER_ALL:
        return fit._replace(real=Guessing(fit.real, X, y), ball=None)
    return fit


def _fit(experiment: Experiment, X: Floats, y: Ints, index: int) -> tuple[IdealFit, Ints]:
    """Fit one trial's sample. Return the ideal fit, and the rows that were not set aside."""
    source = experiment.source
    method = experiment.method
    partition = Partition.of(X, y, experiment.aside)
    key = (source, experiment.seed, method, index)
    small = isinstance(source, MechanismSource) and source.n <= MAX_ROWS_KEPT
    keep = small and index < KEPT_TRIALS and not experiment.share and not experiment.cheat
    # Taken out while in use, since another thread may be fitting another k.
    kept = _kept_fitters.pop(key, None) if keep else None
    fitter = kept or method.fitter_for(partition, X, y)
    fit = fitter.fit(experiment.k)
    rows = partition.rows
    if keep:
        _kept_fitters[key] = fitter
        if len(_kept_fitters) > 3 * KEPT_TRIALS:
            _kept_fitters.popitem(last=False)
    return method.ideal(fit, X[rows], y[rows]), rows


def _drawn_trial(
    experiment: Experiment,
    source: MechanismSource | SmoothedSource,
    rng: np.random.Generator,
    index: int,
) -> TrialView:
    X, y = _as_fitted(experiment, *source.draw(rng))
    own, fitted = _fit(experiment, X, y, index)
    fit = _as_tested(experiment, own, X, y)
    by_lines = index >= FIRST_TRIALS and fit.real.regions and not experiment.shifted
    lines = None
    if by_lines and isinstance(source, MechanismSource):
        lines = source.lines(experiment.k)
    if lines:
        score = lines.score(fit)
    else:
        probes = source.probes(experiment.k, rng)
        if experiment.shifted:
            probes = (shifted(chunk, X[fitted[0]]) for chunk in probes)
        score = score_on_density(fit, probes, source.class_count)
    return TrialView(
        experiment, X, y, fitted, own.real, fit.real, fit.ball, *score, fit.tied, X[:0]
    )


def _split_trial(
    experiment: Experiment, source: SplitSource, rng: np.random.Generator, index: int
) -> TrialView:
    X, y, rows = source.split(rng)
    X, y = _as_fitted(experiment, X, y)
    own, fitted = _fit(experiment, X, y, index)
    fit = _as_tested(experiment, own, X, y)
    if experiment.shifted:
        rows = shifted(rows, X[fitted[0]])
    points = rows.columns.T
    answers = fit.real.predict(points)
    wrong = (answers != UNKNOWN) & (answers != rows.labels)
    tied = fit.tied or touches_boundary(fit, rows)
    score = score_on_rows(fit, rows, source.class_count)
    return TrialView(
        experiment, X, y, fitted, own.real, fit.real, fit.ball, *score, tied, points[wrong]
    )


def _interval_trial(
    experiment: Experiment, source: IntervalSource, rng: np.random.Generator
) -> TrialView:
    X = rng.standard_normal((source.draws, 1))
    outside = float(special.ndtr(X.min()) + special.ndtr(-X.max()))
    y = np.zeros(len(X), dtype=np.intp)
    score = TrialError(outside, outside, 0.0, np.empty(0))
    return TrialView(
        experiment,
        X,
        y,
        np.arange(len(y)),
        None,
        None,
        None,
        *score,
        tied=False,
        wrong_points=X[:0],
    )
