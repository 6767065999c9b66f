"""Reading the table that a command was given, and saying what was assumed."""

import argparse
import sys
from collections.abc import Iterator

from gemviz.cli.errors import MISUSED, CommandError
from gemviz.cli.options.table import TABLE_OPTIONS
from gemviz.files.documents.selection import document_points
from gemviz.files.documents.storage import is_document
from gemviz.files.tables.cells import folded
from gemviz.files.tables.reader import read_table
from gemviz.files.tables.roles import Roles, feature_columns, guess_label, too_few_features
from gemviz.files.tables.selection import Selection, select_points
from gemviz.files.tables.table import Table
from gemviz.files.tables.wording import listed_names, quoted

ALL_FEATURES = "all"


def load_points(arguments: argparse.Namespace, *, all_classes: bool = False) -> Selection:
    """Return the points that the options of `add_table_options` ask for, and print the notes.

    A command that uses `all_classes` is spared the note that one is set against the rest.
    """
    if arguments.features is not None and (arguments.x, arguments.y) != (None, None):
        raise CommandError("Give either --features, or --x and --y.", MISUSED)
    if is_document(arguments.file):
        return _document_points(arguments)
    table = read_table(arguments.file)
    roles = _roles(table, arguments)
    points = select_points(table, roles)
    for note in (*_assumptions(table, roles, points, arguments), *points.notes):
        if not (all_classes and note == points.merging_note):
            print(note, file=sys.stderr)
    return points


def _document_points(arguments: argparse.Namespace) -> Selection:
    for option in TABLE_OPTIONS:
        if getattr(arguments, option) not in (None, ALL_FEATURES):
            raise CommandError(f"--{option} is for tables, and this is a document.", MISUSED)
    points = document_points(arguments.file)
    print(*points.notes, file=sys.stderr)
    return points


def _roles(table: Table, arguments: argparse.Namespace) -> Roles:
    take_all = arguments.features == ALL_FEATURES
    if arguments.features is None or take_all:
        wanted = [arguments.x, arguments.y]
    else:
        wanted = [arguments.features]
        if arguments.features not in table.names:
            wanted = arguments.features.split(",")
    asked = [None if name is None else find_column(table, name) for name in wanted]
    given = tuple(index for index in asked if index is not None)

    if arguments.label is None:
        label = guess_label(table, given)
    else:
        label = find_column(table, arguments.label)
    spare = [index for index in feature_columns(table, label) if index not in given]
    if take_all:
        features = tuple(spare)
    elif len(spare) < asked.count(None):
        raise too_few_features(table, label)
    else:
        features = tuple(spare.pop(0) if index is None else index for index in asked)
    return Roles(features, label, arguments.positive, arguments.negative)


def find_column(table: Table, wanted: str) -> int:
    """Find a column by its exact name, or else its name in any case, or else its position."""
    if wanted in table.names:
        return table.names.index(wanted)
    positions = [str(position + 1) for position in range(len(table.names))]
    for keys in (list(map(folded, table.names)), positions):
        if folded(wanted) in keys:
            return keys.index(folded(wanted))
    raise CommandError(
        f"There is no column {quoted(wanted)}: the table has {listed_names(table.names)}.", MISUSED
    )


def _assumptions(
    table: Table, roles: Roles, points: Selection, arguments: argparse.Namespace
) -> Iterator[str]:
    if arguments.features is None and None in (arguments.x, arguments.y):
        available = len({*feature_columns(table, roles.label), *roles.features})
        advice = f", out of {available}; choose with --x and --y, or --features"
        yield f"Took {listed_names(points.feature_names)} as the features" + (
            f"{advice}." if available > 2 else "."
        )
    if arguments.label is None:
        yield f"Took {quoted(points.label_name)} as the label."
