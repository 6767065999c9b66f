"""The words under an exported figure, which has to speak for itself away from the window."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gemviz.files.tables.wording import counted
from gemviz.model.gem.classifier import GemFit
from gemviz.model.gem.ladders import PAPERS_LADDER
from gemviz.model.guarantee import Guarantee, exact_percent, unknown_statement
from gemviz.model.scaling import STANDARDISED_NOTE
from gemviz.model.tcm.measures import MEASURES
from gemviz.state.canvas.narration import LADDER_WORDS
from gemviz.state.gem.analysis import GemResult
from gemviz.state.online.analysis import TcmResult
from gemviz.state.online.reading import order_warning
from gemviz.state.points import Points
from gemviz.state.settings import TcmSettings
from gemviz.state.validation.run import Run


class Words(NamedTuple):
    """A heading goes above the figure, and a statement below it with its small print."""

    heading: str = ""
    statement: str = ""
    small_print: str = ""

    def when_finished(self) -> "Words":
        """The guarantee is not about a construction that is still under way."""
        return self._replace(statement=f"When finished, w{self.statement.removeprefix('W')}")

    def beside(self, tcm: "Words") -> "Words":
        """Join GEM's words with TCM's, saying only once what holds for both."""
        sentences = re.split(r"(?<=\.) ", _joined(self.small_print, tcm.small_print))
        return Words("", f"GEM: {self.statement}", _joined(*dict.fromkeys(sentences)))


def gem_words(points: Points, fit: GemFit, guarantee: Guarantee, unknown: float) -> Words:
    statement = f"{guarantee.statement} {unknown_statement(unknown)}"
    return Words("", statement, _joined(_gem_setting(fit), *_reservations(points, guarantee)))


def law_words(result: GemResult | None, confidence: float, runs: Sequence[Run]) -> Words:
    trials = [f"{run.title}: {counted(len(run.trials), 'trial')}." for run in runs]
    setting = trials or ([_gem_setting(result.fit)] if result else [])
    bound = f"The bound is for {exact_percent(confidence)} confidence."
    reservations = _reservations(result.points, result.guarantee) if result else []
    if runs and runs[-1].is_interval:
        return Words(small_print=trials[-1])
    return Words(small_print=_joined(*setting, bound, *reservations))


def tradeoff_words(result: GemResult) -> Words:
    setting = (
        f"The upright line marks {_gem_setting(result.fit)} "
        f"The bounds are for {exact_percent(result.guarantee.confidence)} confidence."
    )
    return Words(small_print=_joined(setting, *_reservations(result.points, result.guarantee)))


def tcm_words(result: TcmResult, settings: TcmSettings, seen: int) -> Words:
    setting = (
        f"TCM at δ = {exact_percent(settings.delta)}, after {seen:,} of {len(result.points):,} "
        f"points. Measure: {MEASURES[settings.measure].title}."
    )
    return Words(small_print=_joined(setting, _illustrative(result.points), order_warning(result)))


def _gem_setting(fit: GemFit) -> str:
    ladder = "" if fit.ladder == PAPERS_LADDER else f", with {LADDER_WORDS[fit.ladder][0].lower()}"
    return f"GEM with k = {fit.k:,} on N = {fit.n:,} points{ladder}."


def _reservations(points: Points, guarantee: Guarantee) -> list[str]:
    return [
        "The bound also covers a k picked by looking." if guarantee.any_k else "",
        _illustrative(points),
        STANDARDISED_NOTE if points.standardised else "",
        guarantee.tie_note,
    ]


def _illustrative(points: Points) -> str:
    reasons = " and ".join(points.why_illustrative)
    return f"The guarantee is only illustrative: {reasons}." if reasons else ""


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
