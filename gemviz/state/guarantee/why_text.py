"""What "Why?" says at each of its steps, in the window and on the page."""

from typing import NamedTuple

from gemviz.analysis.why import LeaveOneOut, what_stays
from gemviz.model.wording import exact_percent, joined
from gemviz.state.guarantee.why import Step, Why


class StepWords(NamedTuple):
    """How a step is named and explained."""

    title: str
    explanation: str


WRONG_IS_SUPPORT = (
    "So the new points that get a wrong answer are just those that would be support points."
)
WORDS: dict[Step, StepWords] = {
    "support": StepWords(
        "Only the support matters",
        "A few points decide where the regions end. They are ringed, and called support points. "
        "There may be up to k of them.\n\n"
        "Throw all the others away, fit again, and see whether anything moves.",
    ),
    "ghost": StepWords(
        "A new point matters only if it is wrong",
        "A ghost point of the chosen class follows your pointer.\n\n"
        "Move it into a region of another class, where it gets a wrong answer. It becomes a "
        "support point, and the regions give way. Anywhere else, nothing moves.\n\n"
        + WRONG_IS_SUPPORT,
    ),
    "leave_one_out": StepWords(
        "Leave one out, and count",
        "How often is a new point wrong? Let each of your points play the new one: take it out, "
        "fit the others again, and ask about it.\n\n"
        "Watch which points get a cross for a wrong answer.",
    ),
}


def explanation_of(why: Why) -> str:
    """Explain the open step, in paragraphs."""
    if why.step is None or why.obstacle:
        return why.obstacle
    run = why.run
    usual = WORDS[why.step].explanation
    if run and why.moment and why.moment.stage == "over":
        return "\n\n".join((run.finding, run.argument, _about_headline(run))).rstrip()
    if why.step == "ghost" and why.result and why.result.data.is_editable:
        return joined(usual, "A click keeps the ghost.")
    if run:
        return joined(usual, f"Only {what_stays(run.result)} always stays.")
    return usual


def tally_of(why: Why) -> str:
    """Count the points that were wrong when left out, or return "" at another step."""
    if why.run is None or why.moment is None:
        return ""
    if why.moment.stage == "over" and why.run.mean_error:
        return why.run.mean_error
    turns = why.moment.turns
    return f"{why.run.tally(turns).wrong:,} wrong of {turns:,} left out"


def _about_headline(run: LeaveOneOut) -> str:
    fit = run.result.fit
    guarantee = run.result.guarantee
    if not run.mean_error or (guarantee.bound or 0) <= fit.k / fit.n:
        return ""
    return (
        "One set of points errs more than that, and another less. The headline is higher, "
        f"so that it is true of {exact_percent(guarantee.confidence)} of all such sets."
    )
