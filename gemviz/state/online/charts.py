"""The charts of the Online tab, and the one that a replay may put on the canvas."""

from gemviz.analysis.numbers import ValueResult
from gemviz.analysis.replay import TcmResult
from gemviz.analysis.steps import SVM_NEEDS_CLASSES
from gemviz.drawing import figures
from gemviz.drawing.charts.limits import ABOUT_SVM, svm_chart
from gemviz.drawing.charts.numbers import candidates_chart
from gemviz.drawing.charts.online import RunChart
from gemviz.drawing.charts.pictures import step_at
from gemviz.drawing.charts.strangeness import ABOUT_STRANGENESS, strangeness_chart
from gemviz.drawing.marks import Chart, note_chart
from gemviz.model.tcm.svm_bound import SvmBound
from gemviz.state.live_chart import LiveChart
from gemviz.state.workspace import Workspace

NO_RUN = "The chart appears here once there is a run."


class StrangenessChart(LiveChart):
    title = "Where the p-values come from"
    explanation = ABOUT_STRANGENESS
    subject = figures.STRANGENESS

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.follows = workspace.replay.asking.changed, workspace.online.changed

    def draw(self) -> Chart:
        workspace = self._workspace
        result = workspace.online_run.result
        delta = workspace.online.options.delta
        if isinstance(result, ValueResult):
            head = workspace.replay.playhead
            return candidates_chart(result.run, delta, head.step, head.revealed)
        answer = workspace.replay.asking.answer()
        return strangeness_chart(answer, delta) if answer else note_chart(NO_RUN)


class TcmChart(LiveChart):
    """One of `RUN_CHARTS`. A drag along the steps moves the replay."""

    def __init__(self, workspace: Workspace, kind: RunChart) -> None:
        self._replay = workspace.replay
        self._kind = kind
        self.title = kind.title
        self.explanation = kind.explanation
        self.subject = figures.subject_of(kind)
        self.mouse = "drag" if kind.along_steps else ""
        self.follows = workspace.replay.playhead.changed, workspace.online.changed

    def draw(self) -> Chart:
        so_far = self._replay.so_far
        return self._kind.draw(so_far) if so_far else note_chart(NO_RUN)

    def pick(self, x: float, y: float) -> None:
        self._replay.playhead.seek(max(round(x) - 1, 0))


class SvmChart(LiveChart):
    """While the next SVM is fitted, the last one stays. Its bar says how many points it had."""

    title = "An SVM's bound against δ"
    explanation = ABOUT_SVM
    subject = figures.SVM_BOUND

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._last: tuple[object, SvmBound | None] = None, None
        replay = workspace.replay
        self.follows = replay.playhead.changed, replay.asking.svms.arrived, workspace.online.changed

    def draw(self) -> Chart:
        workspace = self._workspace
        asking = workspace.replay.asking
        if not isinstance(workspace.online_run.result, TcmResult):
            return note_chart("")
        svm = asking.svm()
        subject = workspace.online_run.subject
        if asking.svms.is_ready or subject != self._last[0]:
            self._last = subject, svm
        if shown := self._last[1]:
            return svm_chart(shown, workspace.online.options.delta)
        is_ready = asking.svms.is_ready
        return note_chart(SVM_NEEDS_CLASSES if is_ready else "Fitting an SVM…")


class CanvasChart(LiveChart):
    """The chart that a scene has in place of the plane. A click goes to the step under it."""

    title = "The replay"
    explanation = "Click to go to a step."
    subject = figures.CANVAS

    def __init__(self, workspace: Workspace) -> None:
        self._display = workspace.display
        self._playhead = workspace.replay.playhead
        self.follows = [workspace.display.changed]

    def draw(self) -> Chart:
        chart = self._display.scene.chart or note_chart("")
        self.mouse = "drag" if chart.has_axes else "click"
        return chart

    def pick(self, x: float, y: float) -> None:
        chart = self.draw()
        step = max(round(x) - 1, 0) if chart.has_axes else step_at(chart, x, y)
        if step is not None:
            self._playhead.seek(step)
