"""From the shared options to prepared data and a recipe."""

import argparse
from dataclasses import fields

from gemviz.analysis.choices import (
    Choices,
    Settled,
    check_class_count,
    check_goal,
    settle_document,
    settle_table,
)
from gemviz.cli.options import READING_OPTIONS, reading_of, refuse
from gemviz.cli.output import tell
from gemviz.errors import UsageError, UserError
from gemviz.files.documents import is_document, read_document
from gemviz.files.tables.reader import read_table
from gemviz.model.methods.base import Method
from gemviz.model.methods.registry import option_names


def choices_of(arguments: argparse.Namespace) -> Choices:
    """Collect the options that this command has, and that were given."""
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    choices = {field.name: given[field.name] for field in fields(Choices) if field.name in given}
    options = {name: given[name] for name in option_names() if name in given}
    return Choices(**choices, method_options=options)


def load(arguments: argparse.Namespace, choices: Choices, method: Method | None = None) -> Settled:
    """Read FILE, and settle what the `choices` leave open. `method` is as for `settle_table`."""
    file = arguments.file
    if is_document(file):
        # In `gemviz predict`, the reading options still apply to the table to classify.
        if "new" not in arguments:
            refuse(arguments, READING_OPTIONS, "goes only with a table")
        settled = settle_document(read_document(file), file.name, choices)
    else:
        settled = settle_table(read_table(file, reading_of(arguments)), file.name, choices, method)
    if getattr(arguments, "aside_seed", None) is not None and not settled.data.share:
        raise UsageError("--aside-seed goes only with rows set aside.")
    return settled


def load_for_a_fit(arguments: argparse.Namespace) -> Settled:
    """Do as `load`, for the options of `add_fit_options`, and check that they can be met."""
    choices = choices_of(arguments).seeded(arguments.seed, arguments.shuffle)
    settled = load(arguments, choices)
    try:
        check_class_count(settled.data)
        check_goal(settled)
    except UserError:
        # The notes may say where the rows went.
        tell(*settled.notes)
        raise
    return settled
