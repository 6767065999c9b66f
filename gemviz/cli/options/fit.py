"""The arguments of every command that fits GEM once. `runs.training` acts on them."""

import argparse

from gemviz.cli.options.common import (
    add_confidence_option,
    add_k_option,
    add_ladder_option,
    add_seed_option,
    add_standardise_option,
)


def add_fit_options(parser: argparse.ArgumentParser) -> None:
    add_k_option(parser)
    add_ladder_option(parser)
    add_confidence_option(parser)
    parser.add_argument(
        "--shuffle",
        action="store_true",
        help="take the rows in a random order, so that GEM starts from a random one",
    )
    add_seed_option(parser, of="the shuffle")
    # A seed without --shuffle is refused, so it has to be told from none.
    parser.set_defaults(seed=None)
    add_standardise_option(parser, "the guarantee becomes approximate")
