"""GEM on the folds: its scores at given k, and the first k at which it always answers."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from gemviz.model.crossval.protocol import FOLDS, Protocol
from gemviz.model.crossval.results import Entrant, Failure, Score
from gemviz.model.gem.chain import GemChain
from gemviz.model.gem.classifier import UNKNOWN
from gemviz.model.gem.program import SolverError

GEM = "GEM"


class FoldScorer:
    """Scores one fold at any k, from one chain."""

    def __init__(self, protocol: Protocol, index: int) -> None:
        self._index, self._fold = index, protocol.fold(index)
        self._chain = GemChain(self._fold.X, self._fold.y, ladder=protocol.ladder)

    def score(self, k: int) -> Score | Failure:
        try:
            fit = self._chain.fit(k)
        except SolverError as error:
            return Failure(k, self._index + 1, str(error))
        answers = fit.predict(self._fold.test_X)
        unknown = int(np.count_nonzero(answers == UNKNOWN))
        correct = int(np.count_nonzero(answers == self._fold.test_y))
        return Score(k, fit.n, len(answers) - unknown - correct, unknown, correct, fit.tied)


def score_fold(protocol: Protocol, index: int) -> list[Score | Failure]:
    scorer = FoldScorer(protocol, index)
    return [scorer.score(k) for k in protocol.ks]


def summed(folds: Sequence[Score | Failure]) -> Score | Failure:
    """Add up the folds at one k. One failure spoils the sum: the rest are no fair sample."""
    scores = []
    for score in folds:
        if isinstance(score, Failure):
            return score
        scores.append(score)
    return Score(
        scores[0].k,
        scores[0].n,
        errors=sum(score.errors for score in scores),
        unknown=sum(score.unknown for score in scores),
        correct=sum(score.correct for score in scores),
        tied=any(score.tied for score in scores),
    )


def gem_without_unknowns(protocol: Protocol) -> Entrant:
    """Score GEM at the first k at which every test row of every fold gets an answer.

    Unknowns may come back at a larger k, so bisection would not find it.
    """
    scorers = deque(FoldScorer(protocol, index) for index in range(FOLDS))
    for k in range(1, protocol.n):
        errors = 0
        for _ in range(FOLDS):
            score = scorers[0].score(k)
            if isinstance(score, Failure):
                return Entrant(GEM, None, str(score))
            if score.unknown:
                # This fold stays in front, since it will probably rule out the next k too.
                break
            errors += score.errors
            scorers.rotate(-1)
        else:
            return Entrant(GEM, errors, f"k = {k}")
    return Entrant(GEM, None, "every k leaves some test row unknown")
