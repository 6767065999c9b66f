"""Right, wrong and no answer as the three parts of one bar."""

from collections.abc import Sequence
from typing import NamedTuple

from gemviz.analysis.new_points import OUTCOMES
from gemviz.model.wording import percent_rounded_up, rough_percent


class BarParts(NamedTuple):
    """Unless `is_judged`, the first part holds all answers, right or wrong."""

    shares: Sequence[float]
    words: Sequence[str]
    is_judged: bool = True


def promised_parts(bound: float | None, unanswered: float) -> BarParts:
    rough = rough_percent(unanswered)
    about = "≈ " if unanswered and rough[0].isdigit() else ""
    no_answer = f"{about}{rough} no answer"
    if bound is None:
        words = "answered, with no guarantee", "", no_answer
        return BarParts((1 - unanswered, 0, unanswered), words, is_judged=False)
    wrong = min(bound, 1 - unanswered)
    words = "right", f"≤ {percent_rounded_up(bound)} wrong", no_answer
    return BarParts((1 - wrong - unanswered, wrong, unanswered), words)


def counted_parts(counts: Sequence[int]) -> BarParts:
    words = [f"{count:,} {outcome}" for count, outcome in zip(counts, OUTCOMES, strict=True)]
    return BarParts([count / sum(counts) for count in counts], words)
