"""The experiment that the arguments of `gemviz validate` ask for."""

import argparse

from gemviz.cli.errors import MISUSED, CommandError
from gemviz.cli.inputs.table import load_points
from gemviz.cli.options.table import TABLE_OPTIONS
from gemviz.model.arrays import as_count
from gemviz.model.mechanisms import MECHANISMS, Population
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.sources import MechanismSource, SmoothedSource, Source, SplitSource
from gemviz.model.validation.trials import MOST_TRIALS

USUAL_N = 200
FOR_FILES = ("source", *TABLE_OPTIONS)
FOR_MECHANISMS = ("noise", "non_uniform")


def experiment_of(arguments: argparse.Namespace) -> Experiment:
    if (arguments.file is None) == (arguments.mechanism is None):
        raise CommandError("Give either a FILE or --mechanism NAME.", MISUSED)
    try:
        as_count("--trials", arguments.trials, least=1, most=MOST_TRIALS)
        source = _generated(arguments) if arguments.file is None else _from_file(arguments)
        if not 1 <= arguments.k < source.n:
            raise CommandError(
                f"k must be from 1 to {source.n - 1} for samples of {source.n} points, "
                f"got {arguments.k}.",
                MISUSED,
            )
        return Experiment(source, arguments.k, arguments.seed, arguments.shifted, arguments.ladder)
    except ValueError as error:
        raise CommandError(f"Cannot run trials: {error}.", MISUSED) from None


def _generated(arguments: argparse.Namespace) -> Source:
    _refuse(arguments, FOR_FILES, "a FILE")
    if arguments.mechanism not in MECHANISMS:
        raise CommandError(
            f"There is no mechanism {arguments.mechanism!r}: choose from {', '.join(MECHANISMS)}.",
            MISUSED,
        )
    mechanism = MECHANISMS[arguments.mechanism]
    population = Population(mechanism, arguments.noise or 0.0, arguments.non_uniform)
    return MechanismSource(population, USUAL_N if arguments.n is None else arguments.n)


def _from_file(arguments: argparse.Namespace) -> Source:
    _refuse(arguments, FOR_MECHANISMS, "--mechanism")
    points = load_points(arguments)
    if arguments.source != "splits":
        return SmoothedSource(points.X, points.y, arguments.n)
    source = SplitSource(points.X, points.y)
    if arguments.n not in (None, source.n):
        raise CommandError(
            f"Splits train on two thirds of the rows, so N is {source.n}. Leave out -n.", MISUSED
        )
    return source


def _refuse(arguments: argparse.Namespace, options: tuple[str, ...], partner: str) -> None:
    for option in options:
        value = getattr(arguments, option)
        if value is not None and value is not False:
            raise CommandError(f"--{option.replace('_', '-')} goes only with {partner}.", MISUSED)
