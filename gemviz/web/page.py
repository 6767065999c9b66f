"""Puts a page together: one file with its style, script and data, which asks for nothing else."""

import base64
import hashlib
import html
import zlib
from collections.abc import Sequence
from string import Template

import msgspec
from msgspec import Struct

from gemviz.analysis.validate import TrialOptions
from gemviz.drawing.palette import DARK, LIGHT, Palette, colour_names
from gemviz.drawing.rich_text import answer_html, caption_html, phrase_html
from gemviz.errors import FigureError
from gemviz.files.resources import asset
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.recipe import Recipe
from gemviz.model.work import Work, in_thread, reporting
from gemviz.state.document.exercises import NO_NUMBER, RIGHT, WRONG, Exercise
from gemviz.state.document.lessons import Lesson, LessonPlayer
from gemviz.state.document.snapshots import Snapshot
from gemviz.state.workspace import without_a_window
from gemviz.version import __version__
from gemviz.web.marks import Pools
from gemviz.web.slides import PageView
from gemviz.web.views import all_views, saved_view

# The most steps in one replay, and in all those of a lesson together.
REPLAY_STEPS = 100
REPLAY_STEPS_IN_LESSON = 300


class PageStep(Struct):
    """A lesson's step, or all of a page without a lesson.

    `caption`, `answer` and the exercise's `choices` are HTML, and `at` is the view to start on.
    """

    title: str
    views: list[PageView]
    at: int = 0
    caption: str = ""
    answer: str = ""
    exercise: Exercise | None = None
    choices: list[str] = []


def snapshot_of(data: Prepared, recipe: Recipe, trials: TrialOptions | None = None) -> Snapshot:
    """Return the state of a window that has just opened these data, and started any `trials`."""
    with without_a_window() as workspace:
        workspace.open(data, recipe, trials)
        workspace.display.open_tab("guarantee")
        return workspace.state.snapshot()


def page_html(snapshot: Snapshot, title: str = "", index: str = "") -> Work[str]:
    """Make the page of a snapshot's lesson or, without one, of the snapshot itself.

    Args:
        title: Names the page, in place of the title of its data.
        index: The address of a list of lessons to link to.

    Raises:
        UserError: If there is nothing to show, or a fit or a trial fails.
    """
    lesson: Lesson = snapshot.parts.get(LessonPlayer.key, Lesson())
    pools = Pools()
    if lesson.steps:
        steps = yield from _lesson_steps(lesson, pools)
    else:
        views, at = yield from reporting(all_views(snapshot, pools, REPLAY_STEPS), 0.0)
        if not views:
            raise FigureError("There is nothing to show yet. Add or open some points.")
        steps = [PageStep(snapshot.data.points.title, views, at)]
    return (yield from in_thread(lambda: assembled(title or steps[0].title, pools, steps, index)))


def _lesson_steps(lesson: Lesson, pools: Pools) -> Work[list[PageStep]]:
    replays = sum(step.state.parts["position"].tab == "online" for step in lesson.steps)
    replay_steps = min(REPLAY_STEPS_IN_LESSON // max(replays, 1), REPLAY_STEPS)
    steps = []
    for done, step in enumerate(lesson.steps):
        work = saved_view(step.state, pools, replay_steps)
        view = yield from reporting(work, done / len(lesson.steps))
        page_step = PageStep(
            title=step.state.data.points.title,
            views=[view] if view else [],
            caption=caption_html(step.caption),
            answer=answer_html(step.exercise.solution if step.exercise else "", step.answer),
            choices=[phrase_html(choice) for choice in step.choices],
            exercise=step.exercise,
        )
        steps.append(page_step)
    return steps


def assembled(title: str, pools: Pools, steps: Sequence[PageStep], index: str = "") -> str:
    """Put the style, the script and the content into the page's template."""
    # The tabs' sentences stay readable in the file. The rest, which is most of it, is packed.
    drawings = {
        "marks": pools.marks.items,
        "legends": pools.legends.items,
        "axes": pools.axes.items,
        "steps": steps,
    }
    content = {
        "texts": pools.texts.items,
        "keys": pools.keys.items,
        "replies": {"right": RIGHT, "wrong": WRONG, "no_number": NO_NUMBER},
        "packed": zlib.compress(msgspec.json.encode(drawings)),
    }
    script = asset("page/page.js").read_text("utf-8")
    return Template(asset("page/page.html").read_text("utf-8")).substitute(
        title=html.escape(title),
        index=f'<a href="{html.escape(index)}">All lessons</a>' if index else "",
        version=__version__,
        style=style_sheet(),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With "<" escaped, no name in the data can close the element that holds the JSON.
        content=msgspec.json.encode(content).decode().replace("<", "\\u003c"),
    )


def style_sheet() -> str:
    """Return the page's style, with the colours of both themes."""
    dark = f"@media (prefers-color-scheme: dark) {{ {_colours(DARK)} }}"
    return "\n".join((_colours(LIGHT), dark, asset("page/page.css").read_text("utf-8")))


def _colours(palette: Palette) -> str:
    variables = "".join(f"--{name}:{palette.colour(name)};" for name in colour_names())
    return f":root {{ {variables} }}"
