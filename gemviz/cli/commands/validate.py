"""`gemviz validate (FILE | --mechanism NAME) -k K`: test the error's law by Monte Carlo."""

import argparse

from gemviz.cli.options.common import (
    add_confidence_option,
    add_json_option,
    add_k_option,
    add_ladder_option,
    add_seed_option,
)
from gemviz.cli.options.table import add_table_options
from gemviz.cli.options.types import whole_number

SUMMARY = "Fit GEM to many samples, and compare its errors with the Beta law."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_k_option(parser)
    add_ladder_option(parser)
    parser.add_argument(
        "-n", type=whole_number, help="the size of each sample (default: 200, or FILE's rows)"
    )
    parser.add_argument(
        "--trials",
        type=whole_number,
        default=1000,
        metavar="M",
        help="how many samples to fit (default: %(default)s)",
    )
    add_seed_option(parser, of="the samples")
    add_confidence_option(parser)
    parser.add_argument(
        "--shifted", action="store_true", help="the control: shift the test points, and see it fail"
    )
    add_json_option(parser)
    parser.add_argument(
        "--source",
        choices=("smoothed", "splits"),
        help="draw from a small Gaussian around each of FILE's rows (default), or split the rows",
    )
    generated = parser.add_argument_group("generated samples, instead of FILE")
    generated.add_argument(
        "--mechanism", metavar="NAME", help="such as square, rings, moons or spirals"
    )
    generated.add_argument(
        "--noise", type=float, metavar="P", help="the chance that a label is flipped, up to 0.5"
    )
    generated.add_argument("--non-uniform", action="store_true", help="crowd x towards one side")
    add_table_options(parser, optional=True)


def run(arguments: argparse.Namespace) -> int:
    from gemviz.cli.inputs.experiment import experiment_of
    from gemviz.cli.reports.validation import ValidationReport
    from gemviz.cli.runs.validation import run_on_workers

    experiment = experiment_of(arguments)
    trials = run_on_workers(experiment, arguments.trials)
    report = ValidationReport(experiment, trials, arguments.confidence)
    print(report.as_json() if arguments.json else report.as_text())
    return 0
