"""The work of `gemviz tcm --model`: from the arguments to a report, and perhaps a figure."""

import argparse
from pathlib import Path

from gemviz.cli.display import check_offscreen
from gemviz.cli.errors import CommandError
from gemviz.cli.inputs.values import load_series
from gemviz.cli.options.output import figure_format
from gemviz.cli.reports.values import ValueReport
from gemviz.files.writing import write_atomically
from gemviz.model import run_value_tcm
from gemviz.model.tcm.order import shuffled_order
from gemviz.model.tcm.values import MODELS
from gemviz.state.figures.options import BAND, FigureOptions, usual_size


def predict_values(arguments: argparse.Namespace) -> ValueReport:
    options = arguments.output and _figure_options(arguments.output)
    series = load_series(arguments, MODELS[arguments.model])
    if arguments.shuffle:
        series = series.in_order(shuffled_order(len(series.values), arguments.seed))
    randomised, seed = not arguments.deterministic, arguments.seed
    try:
        run = run_value_tcm(series.values, arguments.model, randomised=randomised, seed=seed)
    except ValueError as error:
        raise CommandError(f"The TCM cannot run: {error}.") from None
    report = ValueReport(run, arguments.significance, randomised, arguments.shuffle, seed, series)
    if options:
        write_atomically(arguments.output, _figure(report, options))
    return report


def _figure_options(output: Path) -> FigureOptions:
    suffix = figure_format(output, BAND.formats)
    check_offscreen()
    return FigureOptions(BAND, suffix, *usual_size(BAND))


def _figure(report: ValueReport, options: FigureOptions) -> bytes:
    from gemviz.state.figures.words import Words
    from gemviz.ui.export.headless import render_chart
    from gemviz.ui.online.band_chart import BandChart

    setting = f"{report.setting}, under the {MODELS[report.run.model].title} model."
    words = Words("", report.outcome, f"{setting} {report.expectation} {report.verdict}")
    return render_chart(
        lambda: BandChart(report.run, report.significance, report.series.name), words, options
    )
