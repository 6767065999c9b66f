"""Why the mean error is k/N, shown by fitting again with rows taken away or added."""

from dataclasses import dataclass
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from gemviz.analysis.failures import reporting_failure
from gemviz.analysis.fit import FitResult
from gemviz.errors import UserError
from gemviz.model.arrays import UNKNOWN, Floats, Ints
from gemviz.model.methods.base import Fitter, Rows
from gemviz.model.methods.classifier import Classifier
from gemviz.model.methods.coverage import Coverage, answers_at, box_probes
from gemviz.model.wording import counted, joined, three_digit_percent
from gemviz.model.work import Work, reporting, stepped_in_thread

NO_SINGLE_K = "With a risk for each class there is no single k, and so no k/N. Choose a k instead."
# So many rows are left out slowly, each with a picture of its own fit.
SLOW_ROWS = 4
# So many support points are searched for those whose absence shows best.
MAX_CANDIDATES = 30


class Refitter:
    """Fits other rows just as a result's were: with its k, its scaling and its rows set aside.

    Raises:
        UserError: If the result has no single k.
    """

    def __init__(self, result: FitResult) -> None:
        if result.by_class:
            raise UserError(NO_SINGLE_K)
        self.result = result
        self._method = result.recipe.method
        data = result.data
        self._scaling = data.scaling if self._method.depends_on_scale else None
        self._aside = None
        if len(data.aside):
            self._aside = Rows(self._scaled(data.points.X[data.aside]), data.points.y[data.aside])
        self._whole: Fitter | None = None
        self._step_lock = Lock()

    def of_rows(self, rows: Ints) -> Work[Classifier]:
        """Fit only these of the result's rows, of which the first must be row 0."""
        points = self.result.points
        return self.fit(points.X[rows], points.y[rows])

    def fit(self, X: Floats, y: Ints) -> Work[Classifier]:
        """Fit rows in the result's own units, or raise `UserError` if the solver fails."""
        work = self._fit(X, y)
        return work if X.shape[1] <= 2 else stepped_in_thread(work, self._step_lock)

    def _fit(self, X: Floats, y: Ints) -> Work[Classifier]:
        k = self.result.fit.k
        with reporting_failure("Fitting again"):
            # A fitter of all the rows lends each later one the work that they have in common.
            self._whole = self._whole or self._fitter(self.result.points.X, self.result.points.y)
            yield from self._whole.grow(k)
            fitter = self._fitter(X, y)
            yield from fitter.grow(k)
            fit = fitter.fit(k)
        return self._method.in_original_units(fit, self._scaling) if self._scaling else fit

    def _fitter(self, X: Floats, y: Ints) -> Fitter:
        return self._method.refitter(self.result.fit, self._scaled(X), y, self._whole, self._aside)

    def _scaled(self, X: Floats) -> Floats:
        return self._scaling.apply(X) if self._scaling else X


def what_stays(result: FitResult) -> str:
    """Name what every refit keeps, since the guarantee does not rest on it."""
    if result.recipe.method.grows_regions:
        return "the starting point"
    return "what was learned beforehand"


class SupportOnly(NamedTuple):
    """The `fit` of row 0 and the support alone.

    It `is_same` if it answers as the whole fit does, at every point and all over their box.
    """

    fit: Classifier
    is_same: bool


def support_only(refitter: Refitter) -> Work[SupportOnly]:
    result = refitter.result
    fit = yield from refitter.of_rows(np.array([0, *result.fit.support]))
    coverage = Coverage(np.vstack((result.points.X, box_probes(result.points.X))))
    before = answers_at(result.fit, (yield from coverage.follow(result.fit)))
    after = answers_at(fit, (yield from coverage.follow(fit)))
    return SupportOnly(fit, np.array_equal(before, after))


@dataclass(frozen=True, eq=False)
class Ghost:
    """A point that is not among the rows, the `answer` that it gets, and the `fit` with it.

    In that fit it is the last row.
    """

    place: Floats
    label: int
    answer: int
    fit: Classifier

    @property
    def is_support(self) -> bool:
        return self.fit.n - 1 in self.fit.support


def ghost_at(refitter: Refitter, place: Floats, label: int) -> Work[Ghost]:
    result = refitter.result
    points = result.points
    fit = yield from refitter.fit(np.vstack((points.X, place)), np.append(points.y, label))
    return Ghost(place, label, int(result.fit.predict(place[None])[0]), fit)


class Tally(NamedTuple):
    """How many rows got which kind of answer when they were left out."""

    right: int
    wrong: int
    unanswered: int


class LeaveOneOut:
    """Leaves out each row but row 0 in turn, fits the others, and asks about that row.

    Attributes:
        order: The rows, in the order of their turns.
        done: How many have had their turn.
        first_fits: The fits of the first `SLOW_ROWS` turns.
    """

    def __init__(self, refitter: Refitter) -> None:
        self._refitter = refitter
        self.result = refitter.result
        self.order = _varied_first(self.result)
        self.done = 0
        self.first_fits: list[Classifier] = []
        self._answers = np.full(len(self.order), UNKNOWN)

    @property
    def total(self) -> int:
        return len(self.order)

    def work(self) -> Work[None]:
        """Take the turns that are left. It raises `UserError` if the solver fails."""
        X = self.result.points.X
        while self.done < self.total:
            row = self.order[self.done]
            others = np.delete(np.arange(len(X)), row)
            fit = yield from reporting(self._refitter.of_rows(others), self.done / self.total)
            self._answers[self.done] = fit.predict(X[row][None])[0]
            if self.done < SLOW_ROWS:
                self.first_fits.append(fit)
            self.done += 1
            yield self.done / self.total

    def answer(self, turn: int) -> int:
        return int(self._answers[turn])

    def wrong(self, turns: int) -> list[int]:
        """Return the sorted rows that got a wrong answer in the first so many turns."""
        rows = self.order[:turns]
        answers = self._answers[:turns]
        is_wrong = (answers != UNKNOWN) & (answers != self.result.points.y[rows])
        return sorted(rows[is_wrong].tolist())

    def tally(self, turns: int) -> Tally:
        wrong = len(self.wrong(turns))
        unanswered = int(np.count_nonzero(self._answers[:turns] == UNKNOWN))
        return Tally(turns - wrong - unanswered, wrong, unanswered)

    @property
    def wrong_are_support(self) -> bool:
        return self.wrong(self.total) == list(self.result.fit.support)

    @property
    def finding(self) -> str:
        """What the finished tally shows."""
        count = len(self.wrong(self.total))
        start = f"Left out in turn, {count:,} of {counted(self.total, 'point')} got a wrong answer"
        support = counted(len(self.result.fit.support), "support point")
        if not self.wrong_are_support:
            return f"{start}. Because of ties, those are not just the {support}."
        return f"{start}: exactly the {support}." if count else f"{start}: there is no support."

    @property
    def mean_error(self) -> str:
        """The formula for the mean error, with its numbers, or "" if it does not hold here."""
        fit = self.result.fit
        if self.result.guarantee.withheld or len(fit.support) > fit.k:
            return ""
        return f"{self._at_most}k/N = {fit.k:,}/{fit.n:,} = {three_digit_percent(fit.k / fit.n)}"

    @property
    def _at_most(self) -> str:
        """The words that make k a limit, unless the tally ends on just k support points."""
        fit = self.result.fit
        return "" if self.wrong_are_support and len(fit.support) == fit.k else "at most "

    @property
    def argument(self) -> str:
        """The steps from the tally to the mean error."""
        if self.result.guarantee.withheld:
            return "But new points may be unlike these, so the tally says nothing about them."
        if not self.mean_error:
            return "Ties gave more than k support points, so k/N does not hold here."
        fit = self.result.fit
        return joined(
            "A new point is just one more point that was left out.",
            f"Besides {what_stays(self.result)}, you have {self.total:,} points.",
            f"With the new one there are N = {fit.n:,} to leave out,",
            f"and {self._at_most}k = {fit.k:,} of them would be support points, and so be wrong.",
            "If it comes from the same source, it is as likely as any other to be one of those.",
            f"So on average its chance of a wrong answer is {self.mean_error}.",
        )

    def fields(self) -> dict[str, Any]:
        """Return the `leave_one_out` of `gemviz fit --json`."""
        return {"rows": self.total, "wrong": self.wrong(self.total)}


def _varied_first(result: FitResult) -> Ints:
    """Order the rows after row 0 so that the first few turns are likely to differ in outcome."""
    rows = np.arange(1, result.fit.n)
    is_support = np.isin(rows, result.fit.support)
    is_answered = result.deciding[result.data.partition.rows[1:]] != UNKNOWN
    support = _loneliest_first(result, rows[is_support][:MAX_CANDIDATES])
    answered = rows[is_answered & ~is_support]
    unanswered = rows[~is_answered & ~is_support]
    first = np.concatenate((answered[:1], support[:1], unanswered[:1], support[1:2]))
    return np.concatenate((first, np.setdiff1d(rows, first)))


def _loneliest_first(result: FitResult, rows: Ints) -> Ints:
    """Sort rows by the gap to the next of their class. Without such a row, regions move far."""
    places = result.places
    y = result.points.y

    def gap(row: int) -> float:
        distances = np.linalg.norm(places[y == y[row]] - places[row], axis=1)
        return float(distances[distances > 0].min(initial=np.inf))

    return np.array(sorted(rows, key=gap, reverse=True), np.intp)
