"""What a view needs to know of a chart that changes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from gemviz.drawing.figures import Subject
from gemviz.drawing.marks import Chart, Mark
from gemviz.state.signal import Signal


class LiveChart:
    """A chart that keeps up with a workspace. `ui/plots/chart.py` shows it.

    Attributes:
        subject: The figure that a right-click on it exports, if any.
        mouse: Whether a click or a drag calls `pick`.
        follows: The signals after which it may have to be drawn again.
    """

    title = ""
    explanation = ""
    subject: Subject | None = None
    mouse: Literal["", "click", "drag"] = ""
    follows: Sequence[Signal[...]] = ()

    def draw(self) -> Chart:
        raise NotImplementedError

    def markers(self, chart: Chart) -> list[Mark]:
        """Return what moves often, to lie over the `chart` that was drawn last."""
        return []

    def with_markers(self, chart: Chart) -> Chart:
        """Return the `chart` that was drawn last as one still picture, with its markers."""
        return replace(chart, marks=[*chart.marks, *self.markers(chart)])

    def inputs(self) -> object:
        """Return all that `draw` depends on. While that stays equal, only the markers move."""
        return object()

    def pick(self, x: float, y: float) -> None:
        """Act on the place that the mouse chose."""
