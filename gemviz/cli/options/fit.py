"""The arguments of every command that fits GEM once. `training` acts on them."""

import argparse

from gemviz.cli.options.types import probability, seed, whole_number

# Repeated from the model, so that --help need not load numpy.
LADDER_NAMES = ("ellipsoids", "axis-aligned", "spheres", "balls")


def add_fit_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-k",
        type=whole_number,
        required=True,
        help="the number of support points, from 1 to N - 1; a larger k answers and errs more",
    )
    add_ladder_option(parser)
    parser.add_argument(
        "--confidence",
        type=probability(0.95),
        default=0.95,
        metavar="C",
        help="of the error bound, between 0 and 1 (default: %(default)s)",
    )
    parser.add_argument(
        "--shuffle",
        action="store_true",
        help="take the rows in a random order, so that GEM starts from a random one",
    )
    parser.add_argument("--seed", type=seed, metavar="S", help="of the shuffle (default: 0)")
    parser.add_argument(
        "--standardise",
        "--standardize",
        action="store_true",
        help="divide each feature by its standard deviation; the guarantee becomes approximate",
    )


def add_ladder_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ladder",
        choices=LADDER_NAMES,
        default=LADDER_NAMES[0],
        metavar="NAME",
        help="the freest regions to use: %(choices)s (default: %(default)s, as in the paper)",
    )
