"""A cross-validation's charts as a file."""

from functools import partial

from gemviz.state.crossval.report import Report
from gemviz.state.figures.options import FigureOptions, Subject
from gemviz.state.figures.words import Words
from gemviz.ui.crossval.charts import AnswersChart, ErrorChart
from gemviz.ui.export.headless import render_charts

SUBJECT = Subject("crossval", "Cross-validation")
SIZE = 2000, 900


def figure_of(report: Report, file_format: str) -> bytes:
    small_print = " ".join([*report.caveats, report.failure_note]).strip()
    return render_charts(
        [partial(chart, report.result.scores) for chart in (ErrorChart, AnswersChart)],
        Words(report.subject, report.method, small_print),
        FigureOptions(SUBJECT, file_format, *SIZE),
    )
