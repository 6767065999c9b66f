"""Which views a page has. Each is a list of slides, which a slider runs through."""

from dataclasses import replace
from typing import Any

from gemviz.model.work import Work
from gemviz.state.document.snapshots import Snapshot
from gemviz.state.online.tcm import MAX_ROWS_UNASKED
from gemviz.state.position import Position
from gemviz.state.workspace import without_a_window
from gemviz.web.guarantee import construction_view, fit_view, why_view
from gemviz.web.marks import Pools
from gemviz.web.monte_carlo import monte_carlo_view
from gemviz.web.online import replay_view
from gemviz.web.slides import Camera, PageView

# With more points, trying every k for the chart of the trade-off takes too long.
MAX_POINTS_FOR_TRADEOFF = 2_000


def saved_view(snapshot: Snapshot, pools: Pools, replay_steps: int) -> Work[PageView | None]:
    """Make the view of what a snapshot has on show, if it shows anything."""
    at: Position = snapshot.parts["position"]
    view = yield from _view(snapshot, pools, replay_steps)
    if view is None and _name_of(at) != "guarantee":
        view = yield from _view(_at(snapshot, tab="guarantee"), pools, replay_steps)
    return view


def all_views(
    snapshot: Snapshot, pools: Pools, replay_steps: int
) -> Work[tuple[list[PageView], int]]:
    """Make the views of all tabs, and tell which of them is on show."""
    at: Position = snapshot.parts["position"]
    wanted = [
        _at(snapshot, tab="guarantee"),
        _at(snapshot, tab="guarantee", regions=at.regions or 0),
    ]
    if at.why:
        wanted.append(snapshot)
    runs = snapshot.parts["monte_carlo"]
    if runs.current or runs.kept:
        wanted.append(_at(snapshot, tab="monte_carlo", trial=at.trial))
    if len(snapshot.data.points) <= MAX_ROWS_UNASKED:
        wanted.append(_at(snapshot, tab="online", moment=at.moment))
    views: list[PageView] = []
    for each in wanted:
        # With the same values in every view, k can stay when the tab changes.
        ks = tuple(slide.k for slide in views[0].slides if slide.k) if views else ()
        if view := (yield from _view(each, pools, replay_steps, ks)):
            views.append(view)
    names = [view.name for view in views]
    return views, names.index(_name_of(at)) if _name_of(at) in names else 0


def _at(snapshot: Snapshot, **place: Any) -> Snapshot:
    """Return the snapshot at another place, with nothing else played."""
    plain = replace(snapshot.parts["position"], regions=None, moment=None, trial=None, why=None)
    return replace(snapshot, parts={**snapshot.parts, "position": replace(plain, **place)})


def _name_of(at: Position) -> str:
    if at.tab != "guarantee":
        return at.tab.replace("_", "-")
    if at.why:
        return "why"
    return "guarantee" if at.regions is None else "construction"


def _view(
    snapshot: Snapshot, pools: Pools, replay_steps: int, ks: tuple[int, ...] = ()
) -> Work[PageView | None]:
    """Make one view in a workspace of its own, since taking slides moves k and stops jobs."""
    at: Position = snapshot.parts["position"]
    name = _name_of(at)
    is_small = len(snapshot.data.points) <= MAX_POINTS_FOR_TRADEOFF
    with_tradeoff = name in ("guarantee", "construction") and (is_small or at.compare)
    with without_a_window() as workspace:
        camera = Camera(workspace, pools)
        yield from camera.restore(snapshot, with_tradeoff)
        match name:
            case "guarantee":
                return (yield from fit_view(camera, with_tradeoff))
            case "construction":
                return (yield from construction_view(camera, with_tradeoff))
            case "why":
                return (yield from why_view(camera))
            case "monte-carlo":
                return (yield from monte_carlo_view(camera, ks))
            case _:
                return (yield from replay_view(camera, replay_steps))
