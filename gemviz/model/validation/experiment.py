"""What a Monte-Carlo run repeats, the law that its errors should follow, and one trial in full."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from scipy import special

from gemviz.model.arrays import UNKNOWN, Floats, Ints, as_count, as_points
from gemviz.model.data.preparation import Partition, aside_rows, n_of_law
from gemviz.model.guarantee.certificate import class_counts
from gemviz.model.guarantee.law import ErrorLaw, SplitLaw
from gemviz.model.methods.base import IdealFit, Method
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
from gemviz.model.validation.lattices import TRIALS_ON_A_LATTICE, LatticeKey, tally_on_lattice
from gemviz.model.validation.scoring import (
    Probes,
    before_shift,
    shifted,
    tally_by_k,
    tally_of_answers,
    touches_boundary,
)
from gemviz.model.validation.sources import (
    IntervalSource,
    MechanismSource,
    SmoothedSource,
    Source,
    SplitSource,
)

# Each class takes a set of all the test points, so many classes are scored by their answers.
MAX_CLASSES_IN_CELLS = 16
# A nested method's errors are worked out for at least so many values of k at once.
FEWEST_K_AT_ONCE = 128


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

    @property
    def probe_count(self) -> int:
        """How many test points a trial draws, if any."""
        is_drawn = isinstance(self.source, MechanismSource | SmoothedSource)
        return cast(MechanismSource, self.source).probe_count(self.k) if is_drawn else 0

    @property
    def is_scored_in_cells(self) -> bool:
        """Whether the answers are regions of the plane, on test points that trials share."""
        source = self.source
        return (
            isinstance(source, MechanismSource | SmoothedSource)
            and source.dimension == 2
            and source.class_count <= MAX_CLASSES_IN_CELLS
            and self.method.grows_regions
            and self.cheat != ANSWER_ALL
        )

    @property
    def is_nested(self) -> bool:
        """Whether a larger k only adds to a trial's answers."""
        is_fitted = not isinstance(self.source, IntervalSource)
        return is_fitted and self.method.is_nested and self.cheat not in (ANSWER_ALL, BEST_START)

    def lattice_key(self, index: int) -> LatticeKey:
        """Name the test points of trial `index`, if it `is_scored_in_cells`."""
        source = cast(MechanismSource | SmoothedSource, self.source)
        return LatticeKey(source, self.probe_count, self.seed, index // TRIALS_ON_A_LATTICE)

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
        test_rows: Those of a split.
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
    test_rows: Probes | None = None

    @cached_property
    def wrong_points(self) -> Floats:
        """The test rows of a split that the real classifier gets wrong, (count, d)."""
        if self.test_rows is None or self.tested is None:
            return self.X[:0]
        points = self.test_rows.columns.T
        answers = self.tested.predict(points)
        wrong: Floats = points[(answers != UNKNOWN) & (answers != self.test_rows.labels)]
        return wrong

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
    """Run trial `index`, counted from 0, by itself. In a batch it has the same numbers."""
    source = experiment.source
    if isinstance(source, IntervalSource):
        X = experiment.generator(index).standard_normal((source.draws, 1))
        outside = float(special.ndtr(X.min()) + special.ndtr(-X.max()))
        y = np.zeros(len(X), dtype=np.intp)
        rows = np.arange(len(y))
        return TrialView(
            experiment, X, y, rows, None, None, None, outside, outside, 0.0, np.empty(0), tied=False
        )
    return Trial(experiment, index).view(experiment)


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


class Trial:
    """One trial's sample with its fitter. Unless the best start is kept, they serve any k.

    Attributes:
        errors_by_k: For a nested method, the errors of the fits from k = 1 on.
    """

    def __init__(self, experiment: Experiment, index: int) -> None:
        source = cast(MechanismSource | SmoothedSource | SplitSource, experiment.source)
        self._index = index
        self._rng = experiment.generator(index)
        self._test_rows: Probes | None = None
        if isinstance(source, SplitSource):
            X, y, self._test_rows = source.split(self._rng)
        else:
            X, y = source.draw(self._rng)
        self._X, self._y = _as_fitted(experiment, X, y)
        partition = Partition.of(self._X, self._y, experiment.aside)
        self._rows = partition.rows
        self._shifted_to = self._X[self._rows[0]] if experiment.shifted else None
        if self._test_rows and self._shifted_to is not None:
            self._test_rows = shifted(self._test_rows, self._shifted_to)
        self._fitter = experiment.method.fitter_for(partition, self._X, self._y)
        self.errors_by_k: Floats = np.empty((0, 0))
        self._probe_count = 0

    def view(self, experiment: Experiment) -> TrialView:
        """Fit and score it with the k of this `experiment`, which is otherwise the same."""
        X = self._X
        y = self._y
        rows = self._rows
        own = experiment.method.ideal(self._fitter.fit(experiment.k), X[rows], y[rows])
        fit = own
        if experiment.cheat == ANSWER_ALL:
            # A fit that guesses has no ideal form.
            fit = own._replace(real=Guessing(own.real, X, y), ball=None)
        errors = self._errors(experiment, fit)
        ideal, real, unknown = errors[:3].tolist()
        tied = fit.tied or bool(self._test_rows and touches_boundary(fit, self._test_rows))
        return TrialView(
            experiment,
            X,
            y,
            rows,
            own.real,
            fit.real,
            fit.ball,
            ideal,
            real,
            unknown,
            errors[3:],
            tied,
            self._test_rows,
        )

    def _errors(self, experiment: Experiment, fit: IdealFit) -> Floats:
        k = experiment.k
        class_count = experiment.source.class_count
        if experiment.is_scored_in_cells:
            key = experiment.lattice_key(self._index)
            errors = tally_on_lattice(fit, key, self._shifted_to).errors()
        elif experiment.is_nested:
            if k > len(self.errors_by_k) or experiment.probe_count != self._probe_count:
                last_k = min(max(2 * k, FEWEST_K_AT_ONCE), experiment.n - 1)
                tally = tally_by_k(self._fitter, last_k, self._probes(experiment), class_count)
                self.errors_by_k = tally.errors()
                self._probe_count = experiment.probe_count
            errors = self.errors_by_k[k - 1 :]
        else:
            errors = tally_of_answers(fit, self._probes(experiment), class_count).errors()
        return np.array(errors[0])

    def _probes(self, experiment: Experiment) -> Iterable[Probes]:
        """Return the trial's own test points, which follow its sample in its random numbers."""
        if self._test_rows:
            return [self._test_rows]
        source = cast(MechanismSource | SmoothedSource, experiment.source)
        chunks = source.probes(experiment.probe_count, deepcopy(self._rng))
        start = self._shifted_to
        return chunks if start is None else (shifted(chunk, start) for chunk in chunks)
