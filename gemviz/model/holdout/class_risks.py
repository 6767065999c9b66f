"""A risk for each class: each named class gets its own k and threshold, from its own rows."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gemviz.model.arrays import Ints
from gemviz.model.certificate import Certificate, certificate_of
from gemviz.model.gem.classifier import UNKNOWN
from gemviz.model.holdout.fit import NO_THRESHOLD, HoldOutFit, Mistakes, law_k
from gemviz.model.law import ErrorLaw, largest_k, smallest_n
from gemviz.model.rating import Scorer


@dataclass(frozen=True)
class ClassBound:
    """Of one class's new points, at most `bound` get a wrong answer.

    Attributes:
        k: The largest that meets the class's risk.
        law: For the class's own rows, and for k, unless they hold fewer mistakes than that.
    """

    k: int
    law: ErrorLaw
    bound: float


@dataclass(frozen=True, eq=False)
class ClassRiskFit:
    """A classifier whose bounds for the named classes hold together, with `confidence`.

    Attributes:
        classifier: Its k only counts its support, and may be 0. No Beta law goes with it.
        by_class: For the label of each named class.
    """

    classifier: HoldOutFit
    by_class: dict[int, ClassBound]
    class_names: tuple[Hashable, ...]
    confidence: float
    any_k: bool
    tries: float

    def certificate(self, y: Ints, answers: Ints) -> Certificate:
        """Certify all classes, named or not, from the N rows' labels and answers.

        Its `wrong` is the largest class line, which is the overall bound. Answers may have been
        turned into UNKNOWN by a rule that was fixed beforehand.
        """
        # No threshold guards a class that is not named, so wrong answers count as support.
        wrong = 1 + np.flatnonzero((answers[1:] != UNKNOWN) & (answers[1:] != y[1:]))
        support = tuple(sorted({*self.classifier.support, *wrong.tolist()}))
        lines = certificate_of(
            replace(self.classifier, support=support),
            y,
            answers,
            self.class_names,
            self.confidence,
            any_k=self.any_k,
            tries=self.tries,
            approximate=True,
        )
        worst = max(lines.wrong_by_class.values())
        among = worst / (worst + lines.right)
        return replace(lines, wrong=worst, wrong_among_answers=among)


def fit_by_class(
    scorer: Scorer,
    mistakes: Mistakes,
    y: Ints,
    risks: Mapping[int, float],
    class_names: Sequence[Hashable],
    confidence: float,
    any_k: bool = False,
    tries: float = 1,
) -> ClassRiskFit:
    """Give each class in `risks` a threshold, which any answer but that class must pass.

    `y` holds the N rows' labels. The other arguments are those of `Fitter.fit_by_class`.
    """
    if not risks or not set(risks) <= set(range(len(class_names))):
        raise ValueError(
            f"risks must name some of the labels 0 to {len(class_names) - 1}, got {dict(risks)}"
        )
    level: dict[str, Any] = {"confidence": confidence, "any_k": any_k, "tries": len(risks) * tries}
    thresholds = [NO_THRESHOLD] * scorer.class_count
    support: list[int] = []
    by_class = {}
    for label, risk in risks.items():
        # As in the whole sample, N is one more than the rows that count.
        n = int(np.count_nonzero(y[1:] == label)) + 1
        k = _k_for_class(class_names[label], n, risk, level)
        own = mistakes.only(y[mistakes.rows] == label)
        for answer in range(scorer.class_count):
            if answer != label:
                thresholds[answer] = max(thresholds[answer], own.threshold(k))
        support += own.rows[:k].tolist()
        law = ErrorLaw(n, law_k(k, len(own.rows[:k])))
        by_class[label] = ClassBound(k, law, law.bound(**level))

    classifier = HoldOutFit(
        len(y),
        len(support),
        tuple(sorted(support)),
        scorer,
        np.array([threshold.sureness for threshold in thresholds]),
        np.array([threshold.tiebreak for threshold in thresholds]),
        equally_sure=mistakes.tied,
    )
    return ClassRiskFit(classifier, by_class, tuple(class_names), confidence, any_k, tries)


def _k_for_class(name: Hashable, n: int, risk: float, level: dict[str, Any]) -> int:
    k = largest_k(n, risk=risk, **level) if n > 1 else 0
    if not k:
        needed = smallest_n(1, risk=risk, **level) - 1
        raise ValueError(
            f"a risk of {risk} for class {name!r} needs {needed} of its rows besides those set "
            f"aside, got {n - 1}"
        )
    return k
