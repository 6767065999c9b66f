"""The words under an exported figure, which has to speak for itself away from the window."""

from typing import NamedTuple

from gemviz.model.guarantee import Guarantee, exact_percent, unknown_statement
from gemviz.model.scaling import STANDARDISED_NOTE
from gemviz.model.tcm.measures import MEASURES
from gemviz.state.online.analysis import TcmResult
from gemviz.state.online.reading import order_warning
from gemviz.state.points import Caveat, Points
from gemviz.state.settings import TcmSettings


class Words(NamedTuple):
    """A heading goes above the figure, and a statement below it with its small print."""

    heading: str = ""
    statement: str = ""
    small_print: str = ""


def gem_words(points: Points, k: int, guarantee: Guarantee, unknown: float) -> Words:
    statement = f"{guarantee.statement} {unknown_statement(unknown)}"
    setting = f"GEM with k = {k:,} on N = {len(points):,} points."
    return Words("", statement, _joined(setting, *_reservations(points, guarantee)))


def gem_chart_words(points: Points, guarantee: Guarantee) -> Words:
    confidence = exact_percent(guarantee.confidence)
    setting = f"GEM on N = {len(points):,} points, with bounds at {confidence} confidence."
    return Words(small_print=_joined(setting, *_reservations(points, guarantee)))


def tcm_words(result: TcmResult, settings: TcmSettings, seen: int) -> Words:
    setting = (
        f"TCM at δ = {exact_percent(settings.delta)}, after {seen:,} of {len(result.points):,} "
        f"points. Measure: {MEASURES[settings.measure].title}."
    )
    return Words(small_print=_joined(setting, _illustrative(result.points), order_warning(result)))


def _reservations(points: Points, guarantee: Guarantee) -> list[str]:
    return [
        "The bound also covers a k picked by looking." if guarantee.any_k else "",
        _illustrative(points),
        STANDARDISED_NOTE if points.standardised else "",
        guarantee.tie_note,
    ]


def _illustrative(points: Points) -> str:
    reasons = " and ".join(caveat.value for caveat in Caveat if caveat in points.caveats)
    return f"The guarantee is only illustrative: {reasons}." if reasons else ""


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
