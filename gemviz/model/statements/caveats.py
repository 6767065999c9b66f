"""The reasons why a guarantee is less than it seems, in the words that are used everywhere."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from gemviz.model.data.columns import NO_CLASS
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.prepared import Prepared
from gemviz.model.wording import quoted

# What a caveat makes of the guarantee. Without an effect it may hold, but need not.
Effect = Literal["", "approximate", "illustrative", "withheld"]


class Caveat(NamedTuple):
    """`name` is for programs, `title` for a badge, and `text` for a reader.

    The title of one that withholds the guarantee reads after "There is no guarantee:".
    """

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
    """Return the caveats that come from the data, whatever the method."""
    scaled = (STANDARDISED,) if data.scaled_by_itself else ()
    return (*reasons_to_withhold(data), *of_hand_edits(data.points), *_of_sorting(data), *scaled)


def reasons_to_withhold(data: Prepared) -> Iterator[Caveat]:
    """Yield what breaks the theorems' premises, and was not repaired."""
    if data.drift is not None:
        order = f"in the order of {quoted(data.drift)}" if data.drift else "down the table"
        text = (
            f"The rows drift {order}: what holds of the early ones holds less and less of the "
            "later ones, and so may not hold of new rows. Use only rows that are like the new "
            "ones or, if the order means nothing, shuffle them."
        )
        yield Caveat(ORDER, "the rows drift", text, "withheld")
    elif data.premises.has_runs:
        text = (
            "Each row is much like the one before it, as repeated measurements are. Name the "
            "column that makes the groups or, if the order means nothing, shuffle the rows."
        )
        yield Caveat("dependent_rows", "the rows come in runs", text, "withheld")
    # A caller that can ask the user, such as a command, has already asked this question.
    if question := group_question(data):
        yield Caveat("dependent_rows", "the rows may come in groups", question, "withheld")
    if copies := data.premises.unrepaired_copies:
        text = f"{copies:,} rows repeat others. Open the table again, and each will count once."
        yield Caveat("dependent_rows", "rows are copied", text, "withheld")
    if problem := one_class_problem(data):
        yield Caveat("one_class", "only one class is left", problem, "withheld")


def group_question(data: Prepared) -> str:
    """Ask what a column is that may make groups, if there is one."""
    names = data.premises.doubtful_columns
    if not names:
        return ""
    feature = data.dataset.features[data.dataset.feature_names.index(names[0])]
    sign = "is an id that repeats" if feature.role == "id" else "has one label for each value"
    return (
        f"Column {quoted(feature.name)} {sign}. If rows with the same value belong together, "
        "as repeated measurements do, make it the group. If not, leave it out or name it as a "
        "feature."
    )


def one_class_problem(data: Prepared) -> str:
    """Say so if all the usable rows of a table have the same class."""
    points = data.points
    if points.population or points.hand_edits or np.count_nonzero(points.counts) != 1:
        return ""
    name = quoted(points.class_names[points.y[0]])
    unlabelled = int(np.count_nonzero(data.dataset.y == NO_CLASS))
    problem = f"Only one class is left in {quoted(points.label.name)}: every usable row is {name}."
    if unlabelled:
        return f"{problem} If the {unlabelled:,} without a label are of another, write it there."
    return f"{problem} A classifier needs two."


def _of_sorting(data: Prepared) -> tuple[Caveat, ...]:
    """Return a caveat if the fit starts from the first of sorted rows.

    Only a document of gemviz 0.2.0 does that.
    """
    sorted_by = data.premises.sorted_by
    if not sorted_by or data.order_is_mended or data.share:
        return ()
    return of_order(f"the rows are sorted or grouped by {quoted(sorted_by)}")


def of_hand_edits(points: Dataset) -> tuple[Caveat, ...]:
    return tuple(caveat for caveat in (EDITED, START_CHOSEN) if caveat.name in points.hand_edits)


def of_order(sign: str) -> tuple[Caveat, ...]:
    """Return the caveat for a `sign` that the order is not random, or none without a sign."""
    text = f"The order does not look random: {sign}."
    return (Caveat(ORDER, "order not random", text),) if sign else ()


def of_ties(text: str, approximate: bool) -> tuple[Caveat, ...]:
    """Return the caveat that says what ties did, or none if `text` is empty."""
    if not text:
        return ()
    return (Caveat("tied", "tied points", text, "approximate" if approximate else ""),)


def caveat_texts(caveats: Iterable[Caveat]) -> list[str]:
    return [caveat.text for caveat in caveats]


def caveat_fields(caveats: Iterable[Caveat]) -> list[dict[str, str]]:
    return [{"name": caveat.name, "text": caveat.text} for caveat in caveats]
