"""The arguments of every command that reads a table. `inputs.table` acts on them."""

import argparse
from pathlib import Path

TABLE_OPTIONS = ("x", "y", "features", "label", "positive", "negative")


def add_table_options(
    parser: argparse.ArgumentParser, *, optional: bool = False, metavar: str = "FILE"
) -> None:
    parser.add_argument(
        "file",
        type=Path,
        nargs="?" if optional else None,
        metavar=metavar,
        help="a table, such as a CSV file",
    )
    group = parser.add_argument_group(
        "columns and classes", "A COLUMN is a name, or a position counted from 1."
    )
    for option, value, meaning in (
        ("--x", "COLUMN", "the first feature"),
        ("--y", "COLUMN", "the second feature"),
        ("--features", "COLUMN,...", "any number of features, or 'all', instead of --x and --y"),
        ("--label", "COLUMN", "the column of class labels"),
        ("--positive", "CLASS", "the class that becomes 1"),
        ("--negative", "CLASS", "the class that becomes 0 (default: all the rest)"),
    ):
        group.add_argument(option, metavar=value, help=meaning)
