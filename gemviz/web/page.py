"""Puts a page together: one file with its style, script and data, which asks for nothing else."""

import base64
import hashlib
import html
from collections.abc import Mapping, Sequence
from string import Template

import msgspec

from gemviz.analysis.validate import TrialOptions
from gemviz.drawing.palette import DARK, LIGHT, Palette, colour_names
from gemviz.drawing.rich_text import caption_html
from gemviz.errors import FigureError
from gemviz.files.resources import asset
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.recipe import Recipe
from gemviz.model.work import Work, reporting
from gemviz.state.document.lessons import Lesson, LessonPlayer, LessonStep
from gemviz.state.document.snapshots import Snapshot
from gemviz.state.workspace import without_a_window
from gemviz.version import __version__
from gemviz.web.marks import Pools
from gemviz.web.views import Views


def snapshot_of(data: Prepared, recipe: Recipe, trials: TrialOptions | None = None) -> Snapshot:
    """Return the state of a window that has just opened these data, and started any `trials`."""
    with without_a_window() as workspace:
        workspace.open(data, recipe, trials)
        workspace.display.open_tab("guarantee")
        return workspace.state.snapshot()


def page_html(snapshot: Snapshot) -> Work[str]:
    """Make the page of a snapshot's lesson or, without one, of the snapshot itself.

    Raises:
        UserError: If there is nothing to show, or a fit or a trial fails.
    """
    lesson: Lesson = snapshot.parts.get(LessonPlayer.key, Lesson())
    wanted = lesson.steps or (LessonStep("", "", snapshot),)
    pools = Pools()
    steps = []
    with without_a_window() as workspace:
        for done, step in enumerate(wanted):
            work = Views(workspace, pools).of(step.state, in_lesson=bool(lesson.steps))
            views, at = yield from reporting(work, done / len(wanted))
            if not (views or step.caption):
                raise FigureError("There is nothing to show yet. Add or open some points.")
            texts = {"caption": caption_html(step.caption), "answer": caption_html(step.answer)}
            steps.append({**texts, "title": step.state.data.points.title, "views": views, "at": at})
    return assembled(wanted[0].state.data.points.title, pools, steps)


def assembled(title: str, pools: Pools, steps: Sequence[Mapping[str, object]]) -> str:
    """Put the style, the script and the content into the page's template."""
    content = {name: pool.items for name, pool in vars(pools).items()} | {"steps": steps}
    script = asset("page/page.js").read_text("utf-8")
    return Template(asset("page/page.html").read_text("utf-8")).substitute(
        title=html.escape(title),
        version=__version__,
        light=_colours(LIGHT),
        dark=_colours(DARK),
        style=asset("page/page.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With "<" escaped, no name in the data can close the element that holds the JSON.
        content=msgspec.json.encode(content).decode().replace("<", "\\u003c"),
    )


def _colours(palette: Palette) -> str:
    return "".join(f"--{name}:{palette.colour(name)};" for name in colour_names())
