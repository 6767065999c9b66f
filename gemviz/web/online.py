"""The view of the Online tab: the replay, with each step's prediction and then its label."""

from gemviz.analysis.replay import TcmResult
from gemviz.drawing.captions import tcm_small_print
from gemviz.drawing.charts.online import RUN_CHARTS
from gemviz.model.wording import joined
from gemviz.model.work import Work
from gemviz.state.live_chart import LiveChart
from gemviz.state.online.charts import StrangenessChart, SvmChart, TcmChart
from gemviz.state.online.replay import ABOUT_TCM
from gemviz.state.online.step_text import step_text
from gemviz.state.workspace import Workspace
from gemviz.web.slides import Camera, Line, PageView, Slide, headline

FEWEST_STEPS = 10
# A step's map takes the longer, the more points there are. This bounds steps times points.
MAX_MAPPED = 100_000
# A step's ranking compares all pairs of points. This bounds steps times pairs times features.
MAX_COMPARED = 2 * 10**9
# Of the steps on the page, this share comes before the saved one.
SHARE_BEFORE = 0.25


def replay_view(camera: Camera, most_steps: int) -> Work[PageView | None]:
    """Make the view of up to `most_steps` consecutive steps around the one on show."""
    workspace = camera.workspace
    head = workspace.replay.playhead
    result = workspace.online_run.result
    if result is None:
        return None
    if head.moment is None:
        workspace.replay.go_to_opening()
    start = head.moment or 0
    total = head.steps
    count = min(max(min(most_steps, _affordable_steps(workspace)), FEWEST_STEPS), total)
    first = min(max(head.step - round(SHARE_BEFORE * count), 0), total - count)
    charts = _charts(workspace)
    slides = []
    for moment in range(2 * first, 2 * (first + count)):
        head.go_to(moment)
        slide = yield from _slide(camera, charts)
        slides.append(slide)
    note = f"At each step, {ABOUT_TCM}" if isinstance(result, TcmResult) else ""
    if count < total:
        steps = f"steps {first + 1:,} to {first + count:,} of the {total:,}"
        note = joined(note, f"To keep the page small, it has {steps}.")
    note = joined(note, camera.about_points)
    charts_first = camera.workspace.replay.page in ("drift", "limits")
    return PageView("online", "Online (TCM)", "Step", slides, start - 2 * first, note, charts_first)


def _affordable_steps(workspace: Workspace) -> int:
    """Return how many steps near the one on show can be worked out in some seconds."""
    result = workspace.online_run.result
    head = workspace.replay.playhead
    if not isinstance(result, TcmResult):
        return MAX_MAPPED // head.steps
    # The limits have an SVM, which is fitted anew at each step.
    if result.info.slow_steps or workspace.replay.page == "limits":
        return FEWEST_STEPS
    compared = (head.step + 1) ** 2 * int(result.X.shape[1])
    return min(MAX_MAPPED // head.steps, MAX_COMPARED // compared)


def _charts(workspace: Workspace) -> list[LiveChart]:
    """Return the charts of the tab's open page."""
    of_run: dict[str, LiveChart] = {kind.name: TcmChart(workspace, kind) for kind in RUN_CHARTS}
    options = workspace.online.options
    match workspace.replay.page:
        case "p-values":
            return [StrangenessChart(workspace)]
        case "errors":
            return [of_run["walk" if options.as_walk else "counts"]]
        case "drift":
            return [of_run["martingale"], of_run["p-values"]]
        case "limits" if options.model:
            return [of_run["rates"]]
        case _:
            return [of_run["predictability"], of_run["rates"], SvmChart(workspace)]


def _slide(camera: Camera, charts: list[LiveChart]) -> Work[Slide]:
    workspace = camera.workspace
    replay = workspace.replay
    head = replay.playhead
    # Asking starts the ranking of the points, which the sums need.
    replay.asking.answer()
    yield from camera.settle()
    plots = yield from camera.plots(charts)
    reading, sums, about_p_values = step_text(workspace)
    result = workspace.online_run.result
    so_far = replay.so_far
    assert result
    assert so_far
    summary = [
        headline(reading.prediction),
        Line(reading.outcome, "alarming" if reading.is_error else "plain"),
        Line(so_far.tally, "strong"),
    ]
    details = [Line(each) for each in sums]
    if replay.page == "p-values":
        details.append(Line(joined(*about_p_values), "small"))
    elif replay.page == "errors":
        details.append(Line(so_far.tally_by_class))
    notice = so_far.notice
    setting = tcm_small_print(result, so_far.delta, head.seen)[0]
    details += [
        Line(notice.text, "caveat" if notice.urgent else "small"),
        Line(joined(setting, workspace.display.scene.hint), "small"),
    ]
    label = f"{head.step + 1:,}" if head.revealed else f"{head.step + 1:,} ?"
    return camera.slide(label, summary, details, plots)
