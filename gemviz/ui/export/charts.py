"""Which chart draws which subject."""

from collections.abc import Callable

from gemviz.state.figures import options as subjects
from gemviz.state.workspace import Workspace
from gemviz.ui.online.rate_charts import PValuesChart, RatesChart
from gemviz.ui.online.step_charts import CountsChart, MartingaleChart
from gemviz.ui.panels.law_plot import LawPlot
from gemviz.ui.panels.tradeoff_plot import TradeoffPlot
from gemviz.ui.plots.chart import Chart

CHARTS: dict[subjects.Subject, Callable[[Workspace], Chart]] = {
    subjects.LAW: LawPlot,
    subjects.TRADEOFF: TradeoffPlot,
    subjects.COUNTS: CountsChart,
    subjects.MARTINGALE: MartingaleChart,
    subjects.RATES: RatesChart,
    subjects.P_VALUES: PValuesChart,
}
