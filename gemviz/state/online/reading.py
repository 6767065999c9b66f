"""One step of the replay, and the order of the points, in plain words."""

from typing import NamedTuple

from gemviz.model.guarantee import rough_percent
from gemviz.model.tcm.order import ALARM, alarm_step
from gemviz.state.canvas.narration import region_in_words
from gemviz.state.online.analysis import TcmResult


class Reading(NamedTuple):
    prediction: str
    certainty: str
    outcome: str
    is_error: bool


def reading_of(result: TcmResult, step: int, revealed: bool, delta: float) -> Reading:
    run, titles = result.run, result.classes.titles
    region = run.p_values[step] > delta
    prediction = region_in_words(region, result.classes)
    certainty = (
        f"Confidence {rough_percent(run.confidence(step))}, "
        f"credibility {rough_percent(run.credibility(step))}"
    )
    if not revealed:
        return Reading(prediction, certainty, "The true label is still hidden.", False)
    truth = int(run.truth[step])
    verdict = "no error" if region[truth] else "an error"
    return Reading(prediction, certainty, f"It was {titles[truth]}: {verdict}.", not region[truth])


def order_warning(result: TcmResult) -> str:
    """Say why the order does not look random; nothing if there is no sign of that."""
    if step := alarm_step(result.run.log_martingale):
        return f"The order does not look random: the martingale passed {ALARM:g} at step {step:,}."
    if result.in_blocks:
        return "The order does not look random: the labels come in blocks."
    return ""
