"""The work of `gemviz crossval`: from the arguments to a report, and from that to a plot."""

import argparse
from pathlib import Path

from gemviz.cli.errors import FAILED, MISUSED, CommandError
from gemviz.cli.inputs.table import ALL_FEATURES, load_points
from gemviz.cli.progress import progress_bar
from gemviz.files.writing import write_atomically
from gemviz.model.crossval.protocol import FOLDS, Protocol
from gemviz.model.crossval.results import CrossValidation
from gemviz.model.crossval.run import cross_validate
from gemviz.state.background.workers import Workers
from gemviz.state.crossval.report import Report


def report_of(arguments: argparse.Namespace) -> Report:
    if (arguments.features, arguments.x, arguments.y) == (None, None, None):
        arguments.features = ALL_FEATURES
    points = load_points(arguments)
    try:
        protocol = Protocol(
            points.X,
            points.y,
            ks=arguments.k,
            seed=arguments.seed,
            standardise=arguments.standardise,
            compare=arguments.compare,
            ladder=arguments.ladder,
        )
    except ValueError as error:
        raise CommandError(f"{error}.", FAILED if len(points.y) < FOLDS else MISUSED) from None
    result = _run_on_workers(protocol)
    return Report(result, arguments.file.name, points.feature_names, points.class_names)


def write_plot(report: Report, path: Path, file_format: str) -> None:
    from gemviz.ui.crossval.figure import figure_of

    write_atomically(path, figure_of(report, file_format))


def _run_on_workers(protocol: Protocol) -> CrossValidation:
    try:
        with Workers() as workers, progress_bar(100, "percent") as show:
            return cross_validate(protocol, workers, lambda share: show(int(100 * share)))
    except ValueError as error:
        raise CommandError(f"A fold failed: {error}.") from None
