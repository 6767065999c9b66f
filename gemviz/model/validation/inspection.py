"""One trial in full: its sample, its fit and its errors."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from gemviz.model.arrays import Floats, Ints, as_points
from gemviz.model.gem.chain import fit_gem
from gemviz.model.gem.classifier import UNKNOWN, GemFit
from gemviz.model.gem.ideal import IdealFit, ideal_fit
from gemviz.model.gem.region import Region
from gemviz.model.validation.control import before_shift, shifted
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.scoring import (
    Score,
    chance_of_error,
    score_on_density,
    score_on_rows,
    touches_boundary,
)
from gemviz.model.validation.sources import (
    IntervalSource,
    MechanismSource,
    SmoothedSource,
    SplitSource,
)


@dataclass(frozen=True, eq=False)
class TrialView:
    """Everything about one trial.

    Attributes:
        X: The training points (N, d), or the interval's draws (M, 1).
        y: Their labels; zeros for the interval.
        fit: The real classifier; None for the interval.
        ball: The ideal algorithm's ball, if it needed one.
        unknown: The probability of no answer.
        tied: Whether the trial met a coincidence that data with a density rule out.
        wrong_points: The test rows of a split that the real classifier gets wrong, (count, d).
    """

    experiment: Experiment
    X: Floats
    y: Ints
    fit: GemFit | None
    ball: Region | None
    ideal_error: float
    real_error: float
    unknown: float
    tied: bool
    wrong_points: Floats

    @property
    def complete(self) -> bool:
        """Whether the real algorithm answered everywhere before it had used up k."""
        return self.fit is not None and self.fit.complete


def inspect_trial(experiment: Experiment, index: int) -> TrialView:
    """Run trial `index`, counted from 0. Every run gets its numbers from here."""
    source, rng = experiment.source, experiment.generator(index)
    if isinstance(source, IntervalSource):
        return _interval_trial(experiment, source, rng)
    if isinstance(source, SplitSource):
        return _split_trial(experiment, source, rng)
    return _drawn_trial(experiment, source, rng)


def wrong_chance(view: TrialView, places: Floats) -> Floats | None:
    """Return the probability that the real classifier answers wrongly at `places` (m, 2).

    Splits and the interval have no law for the labels, and give None.
    """
    source = view.experiment.source
    if view.fit is None or isinstance(source, SplitSource | IntervalSource):
        return None
    places = as_points(places, dimension=2)
    answers = view.fit.predict(places)
    answered = answers != UNKNOWN
    origins = before_shift(places, view.X[0]) if view.experiment.shifted else places
    zero, one = source.label_chances(origins[answered])
    chance = np.zeros(len(places))
    chance[answered] = np.where(answers[answered] == 1, zero, one)
    return chance


def _fit(experiment: Experiment, X: Floats, y: Ints) -> IdealFit:
    return ideal_fit(fit_gem(X, y, experiment.k, ladder=experiment.ladder), X, y)


def _drawn_trial(
    experiment: Experiment, source: MechanismSource | SmoothedSource, rng: np.random.Generator
) -> TrialView:
    X, y = source.draw(rng)
    fit = _fit(experiment, X, y)
    probes = source.probes(experiment.k, rng)
    if experiment.shifted:
        probes = (shifted(chunk, X[0]) for chunk in probes)
    score = score_on_density(fit, probes)
    return TrialView(experiment, X, y, fit.real, fit.ball, *score, fit.tied, X[:0])


def _split_trial(
    experiment: Experiment, source: SplitSource, rng: np.random.Generator
) -> TrialView:
    X, y, rows = source.split(rng)
    fit = _fit(experiment, X, y)
    if experiment.shifted:
        rows = shifted(rows, X[0])
    points = rows.columns.T
    wrong = chance_of_error(fit.real.predict(points), rows.chance_of_one) > 0
    tied = fit.tied or touches_boundary(fit, rows)
    score = score_on_rows(fit, rows)
    return TrialView(experiment, X, y, fit.real, fit.ball, *score, tied, points[wrong])


def _interval_trial(
    experiment: Experiment, source: IntervalSource, rng: np.random.Generator
) -> TrialView:
    X = rng.standard_normal((source.draws, 1))
    outside = float(special.ndtr(X.min()) + special.ndtr(-X.max()))
    y, score = np.zeros(len(X), dtype=np.intp), Score(outside, outside, unknown=0.0)
    return TrialView(experiment, X, y, None, None, *score, tied=False, wrong_points=X[:0])
