"""Both methods' shares of no answer, against the bound."""

from PySide6.QtCore import Qt

from gemviz.model.outlines import round_up
from gemviz.state.workspace import Workspace
from gemviz.ui.plots.chart import Chart, Curve, Dots, Figure, Upright
from gemviz.ui.plots.legend import Entry, line_swatch

ABOUT_COMPARING = "Show both methods side by side, at the same error bound"
ABOUT = "At the same bound, the lower curve answers more of your points."
# In percent. The axis goes at least this far.
USUAL_BOUND = 20


class RivalsChart(Chart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("No answer against the bound, for both methods", ABOUT, "%", "%")
        self._pairs = (
            (workspace.fitting, workspace.tradeoff),
            (workspace.rival, workspace.rival.tradeoff),
        )
        self.name_axes("error bound", "points with no answer")
        for live, tradeoff in self._pairs:
            live.changed.connect(self.redraw)
            tradeoff.changed.connect(self.redraw)
        self.restyle()

    def draw(self) -> None:
        theme, figures, key = self.theme, list[Figure](), list[Entry]()
        own = self._pairs[0][0].result
        if own and own.guarantee.withheld:
            self.show_note(own.guarantee.statement)
            return
        bound = 100 * own.guarantee.bound if own and own.guarantee.bound else 0
        end = min(round_up(max(1.2 * bound, USUAL_BOUND)), 100)
        for live, tradeoff in self._pairs:
            result = live.result
            if result and result.guarantee.bound is not None:
                method, rows = result.recipe.method, list(tradeoff.rows)
                colour = theme.ink if method.has_ideal else theme.series[0]
                pen = theme.pen(colour, 2)
                x = [100 * each for each in tradeoff.bounds(rows)]
                y = [100 * row.unknown_points for row in rows]
                here = Dots(
                    100 * result.guarantee.bound, 100 * result.unknown_points, theme.pen(colour, 3)
                )
                # Past its last k, a method's answers stay as they are.
                more = [100] * tradeoff.finished
                figures += [Curve([*x, *more], [*y, *y[-1:] * len(more)], pen), here]
                key.append(Entry(method.title, line_swatch(pen), method.summary))
        mark = Upright(bound, theme.pen(theme.error, 1.4, Qt.PenStyle.DashLine))
        key.append(Entry("this bound", line_swatch(mark.pen), "The slider sets it."))
        self.show_chart([mark, *figures], key, (0, end), (-2, 104))
