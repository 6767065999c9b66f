"""What the replay is asked about: the step's own point, or a place that the user points at."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

import numpy as np

from gemviz.analysis.replay import TcmResult
from gemviz.analysis.steps import Answer, Question, svm_on
from gemviz.drawing.layers import Field
from gemviz.drawing.scenes import map_at, why_no_map
from gemviz.model.arrays import Floats
from gemviz.model.tcm.measures.base import Ranking
from gemviz.model.tcm.svm_bound import SvmBound
from gemviz.model.work import Work, in_thread
from gemviz.state.jobs import Jobs
from gemviz.state.online.playhead import Playhead
from gemviz.state.online.tcm import RunOnShow
from gemviz.state.signal import Signal

Result = TypeVar("Result")
Place = tuple[float, ...]

# Up to this step, ranking the points takes a few milliseconds.
MAX_RANKED_AT_ONCE = 300


class Latest(Generic[Result]):
    """A slow result for the latest wish. It is never that of an earlier one."""

    def __init__(self, title: str, jobs: Jobs) -> None:
        self._title = title
        self._jobs = jobs
        self._key: object = None
        self._pending: Callable[[], Result] | None = None
        self._result: Result | None = None
        self.arrived: Signal[[]] = Signal()

    @property
    def is_ready(self) -> bool:
        return self._pending is None

    def of(self, key: object, compute: Callable[[], Result], quick: bool = False) -> Result | None:
        """Return the result for this key or, while it is being computed in a thread, None."""
        if key != self._key:
            self._key = key
            self._pending = None if quick else compute
            self._result = compute() if quick else None
        if self._pending and not self._jobs.of(self):
            self._jobs.start(self, self._title, self._catch_up())
        return self._result

    def _catch_up(self) -> Work[None]:
        """A thread cannot be stopped, so each is waited for, and wishes in between are skipped."""
        while compute := self._pending:
            result = yield from in_thread(compute)
            if compute is self._pending:
                self._pending = None
                self._result = result
                self.arrived.emit()


class Asking:
    """Holds the place under the pointer, and one that a click has kept until the step changes."""

    def __init__(self, run: RunOnShow, playhead: Playhead, jobs: Jobs) -> None:
        self._run = run
        self._playhead = playhead
        self._hovered: Place | None = None
        self._step: object = None
        self._map: tuple[object, Field] | None = None
        self._answer: Answer | None = None
        self.kept: Place | None = None
        self.rankings = Latest[Ranking]("Ranking the points", jobs)
        self.svms = Latest[SvmBound | None]("Fitting an SVM", jobs)
        # The first tells of another place. The second tells of any change of the answer.
        self.moved: Signal[[]] = Signal()
        self.changed: Signal[[]] = Signal()
        playhead.changed.connect(self._follow_step)
        for signal in (self.moved, self.rankings.arrived):
            signal.connect(self.changed.emit)

    @property
    def place(self) -> Place | None:
        return self.kept or (None if self._playhead.moving else self._hovered)

    @property
    def question(self) -> Question | None:
        result = self._run.result
        if not isinstance(result, TcmResult) or not len(result.run):
            return None
        return Question(result, self._playhead.step, self.place if result.data.is_flat else None)

    def hover(self, place: Floats | None) -> None:
        before = self.place
        self._hovered = None if place is None else tuple(place.tolist())
        if self.place != before:
            self.moved.emit()

    def keep(self, place: Floats | None) -> None:
        """Go on asking about this place when the pointer leaves it. None lets it go."""
        self.kept = None if place is None else tuple(place.tolist())
        self._hovered = None
        self.moved.emit()

    def map_of(self, question: Question) -> Field:
        """Return the step's map. It is kept, so that δ and the place move without a new one."""
        key = question.result.data, question.result.settings, question.step
        if self._map is None or self._map[0] != key:
            self._map = key, map_at(question.result, question.step)
        return self._map[1]

    def answer(self) -> Answer | None:
        """Return as much of the answer as is ready, and start on the rest."""
        question = self.question
        if question is None:
            return None
        result = question.result
        is_quick = question.step <= MAX_RANKED_AT_ONCE and not result.info.slow_steps
        ranking = self.rankings.of(question.key, question.ranking, is_quick)
        last = self._answer
        if last and last.question.key == question.key and last.ranking is ranking:
            return last
        p_values = None
        if question.place is None:
            p_values = result.run.p_values[question.step]
        elif ranking:
            p_values = ranking.p_values
        elif not why_no_map(result, question.step):
            p_values = self.map_of(question)(np.array([question.place]))[0]
        self._answer = Answer(question, p_values, ranking)
        return self._answer

    def svm(self) -> SvmBound | None:
        """Return the bound of an SVM on the points seen, if it is ready."""
        result = self._run.result
        if not isinstance(result, TcmResult):
            return None
        seen = self._playhead.seen
        return self.svms.of((result.data, result.settings, seen), partial(svm_on, result, seen))

    def _follow_step(self) -> None:
        step = self._playhead.moment, self._run.subject
        if step != self._step:
            self._step = step
            self.kept = self._hovered = None
        self.changed.emit()
