"""Single options that mean the same in every command that takes them."""

import argparse

from gemviz.cli.options.types import probability, seed, whole_number

USUAL_CONFIDENCE = 0.95
# Repeated from the model, so that --help need not load numpy.
LADDER_NAMES = ("ellipsoids", "axis-aligned", "spheres", "balls")


def add_k_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-k",
        type=whole_number,
        required=True,
        help="the number of support points, from 1 to N - 1; a larger k answers and errs more",
    )


def add_ladder_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ladder",
        choices=LADDER_NAMES,
        default=LADDER_NAMES[0],
        metavar="NAME",
        help="the freest regions to use: %(choices)s (default: %(default)s, as in the paper)",
    )


def add_confidence_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--confidence",
        type=probability(USUAL_CONFIDENCE),
        default=USUAL_CONFIDENCE,
        metavar="C",
        help=f"of the error bound, between 0 and 1 (default: {USUAL_CONFIDENCE})",
    )


def add_seed_option(parser: argparse.ArgumentParser, of: str) -> None:
    parser.add_argument("--seed", type=seed, default=0, metavar="S", help=f"of {of} (default: 0)")


def add_standardise_option(parser: argparse.ArgumentParser, remark: str) -> None:
    parser.add_argument(
        "--standardise",
        "--standardize",
        action="store_true",
        help=f"divide each feature by its standard deviation ({remark})",
    )


def add_json_option(parser: argparse.ArgumentParser, instead_of: str = "text") -> None:
    parser.add_argument("--json", action="store_true", help=f"print JSON instead of {instead_of}")
