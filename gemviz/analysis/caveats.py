"""The reasons why a guarantee is less than it seems, in the words that are used everywhere."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from gemviz.model.data.dataset import Dataset
from gemviz.model.data.prepared import Prepared
from gemviz.model.tcm.order import ALARM
from gemviz.model.wording import quoted

# What a caveat makes of the guarantee. Without an effect it may hold, but need not.
Effect = Literal["", "approximate", "illustrative"]


class Caveat(NamedTuple):
    """`name` is for programs, `title` for a badge, and `text` for a reader."""

    name: str
    title: str
    text: str
    effect: Effect = ""


EDITED = Caveat(
    "edited",
    "placed or edited points",
    "Points were placed or edited, so the guarantee is only illustrative: it needs random draws.",
    "illustrative",
)
START_CHOSEN = Caveat(
    "start_chosen",
    "chosen start",
    "The starting point was chosen, so the guarantee is only illustrative: it needs a start "
    "that was fixed before seeing the points.",
    "illustrative",
)
STANDARDISED = Caveat(
    "standardised",
    "standardised",
    "The features were standardised on the training points, which the theorem does not cover, "
    "so the guarantee is approximate.",
    "approximate",
)
ORDER = "order_not_random"


def caveats_of(data: Prepared) -> tuple[Caveat, ...]:
    """Return what the data take from any guarantee."""
    scaled = (STANDARDISED,) if data.scaled_by_itself else ()
    return (*of_hand_edits(data.points), *of_order(_sign_of_order(data)), *scaled)


def _sign_of_order(data: Prepared) -> str:
    # With rows set aside at random, the start is not the first row.
    if data.sorted_by and not (data.order_is_mended or data.share):
        return f"the rows are sorted or grouped by {quoted(data.sorted_by)}"
    if data.drifts:
        return f"the rows seem to drift, since TCM's martingale passes {ALARM}"
    return ""


def of_hand_edits(points: Dataset) -> tuple[Caveat, ...]:
    return tuple(caveat for caveat in (EDITED, START_CHOSEN) if caveat.name in points.hand_edits)


def of_order(sign: str) -> tuple[Caveat, ...]:
    """Return the caveat for a `sign` that the order is not random, or none without a sign."""
    text = f"The order does not look random: {sign}."
    return (Caveat(ORDER, "order not random", text),) if sign else ()


def of_ties(text: str, approximate: bool) -> tuple[Caveat, ...]:
    """Return the caveat that says what ties did, or none if `text` is empty."""
    return (Caveat("tied", "tied points", text, "approximate" if approximate else ""),) * bool(text)


def caveat_texts(caveats: Iterable[Caveat]) -> list[str]:
    return [caveat.text for caveat in caveats]


def caveat_fields(caveats: Iterable[Caveat]) -> list[dict[str, str]]:
    return [{"name": caveat.name, "text": caveat.text} for caveat in caveats]
