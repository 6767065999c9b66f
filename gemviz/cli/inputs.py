"""From the shared options to a dataset and a recipe, saying what was assumed."""

import argparse
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from gemviz.analysis.fit import check_rows, shortfall
from gemviz.analysis.prepare import Prepared, no_such_column
from gemviz.cli.options import READING_OPTIONS, USUAL, reading_of, refuse
from gemviz.cli.output import tell
from gemviz.errors import DocumentError, UsageError, UserError
from gemviz.files.documents import is_document, read_document
from gemviz.files.tables.reader import read_table
from gemviz.files.tables.roles import dataset_of, guess_label, rivals_note, too_few_features
from gemviz.files.tables.table import Table
from gemviz.model.arrays import MOST_LABELS
from gemviz.model.data.dataset import Dataset
from gemviz.model.recipe import METHODS, Preparation, Recipe
from gemviz.model.wording import counted, folded, joined, listed_names, quoted

ALL_FEATURES = "all"
MOST_NAMED = 40


def load(
    arguments: argparse.Namespace,
    *,
    all_features: bool = False,
    all_classes: bool = False,
    table: Table | None = None,
) -> tuple[Prepared, Recipe]:
    """Read FILE, and put the options over its recipe, or over the usual one for a table.

    Args:
        all_features: Whether a table gives all its features by default, and not the first two.
        all_classes: Whether the command tells all classes apart by default.
        table: FILE, if it has been read already.
    """
    if arguments.features is not None and (arguments.x, arguments.y) != (None, None):
        raise UsageError("Give either --features, or --x and --y.")
    if table is None and is_document(arguments.file):
        # With a table to classify, they have something to act on.
        refuse(arguments, () if "new" in arguments else READING_OPTIONS, "goes only with a table")
        dataset, recipe, notes = _from_document(arguments)
    else:
        table = table or read_table(arguments.file, reading_of(arguments))
        dataset, recipe, notes = _from_table(
            arguments, table, all_features or bool(getattr(arguments, "view", None))
        )
        recipe = replace(recipe, preparation=replace(recipe.preparation, all_classes=all_classes))
    recipe = recipe_of(arguments, recipe)
    data = Prepared(dataset, recipe.preparation, recipe.method.usual_share)
    if getattr(arguments, "aside_seed", None) is not None and not data.share:
        raise UsageError("--aside-seed goes only with rows set aside.")
    if recipe.preparation.features is None:
        notes.append(_words_left_out(data))
    if not all_classes and (count := len(data.points.class_names)) > MOST_LABELS:
        label = quoted(dataset.label.name)
        raise UserError(f"Column {label} has {count:,} classes, and the limit is {MOST_LABELS:,}.")
    notes += [note for note in data.notes if note != data.merging_note]
    if data.merging_note and not (all_classes and data.preparation.all_classes):
        notes.append(f"{data.merging_note} --all-classes tells them all apart.")
    tell(*filter(None, notes))
    return data, recipe


def load_for_a_fit(arguments: argparse.Namespace) -> tuple[Prepared, Recipe]:
    """Do as `load`, for the options of `add_fit_options`, and check that they can be met."""
    require_k(arguments)
    if arguments.shuffle:
        arguments.shuffle_seed = arguments.seed or 0
    elif arguments.seed is not None:
        method = METHODS[arguments.method or USUAL.method.name]
        if not (arguments.set_aside or arguments.view or method.usual_share):
            raise UsageError("--seed goes only with --shuffle, or with rows set aside.")
        if arguments.aside_seed is None:
            arguments.aside_seed = arguments.seed
    data, recipe = load(arguments)
    check_rows(data)
    n = data.n
    if arguments.k is not None:
        if not 1 <= arguments.k < n:
            raise UsageError(f"k must be from 1 to {n - 1} for {n} usable rows, got {arguments.k}.")
        recipe = replace(recipe, k=arguments.k)
    if arguments.risk is not None and (missed := shortfall(recipe, n)):
        raise UserError(f"{missed} There are {n:,}.")
    if data.sorted_by and not data.share:
        tell(f"The rows are sorted or grouped by {quoted(data.sorted_by)}: try --shuffle.")
    return data, recipe


def require_k(arguments: argparse.Namespace) -> None:
    """Insist on -k or --risk, unless there is a document to take them from."""
    stated = arguments.k is not None or getattr(arguments, "risk", None) is not None
    if not (stated or (arguments.file and is_document(arguments.file))):
        alternative = " or --risk" * hasattr(arguments, "risk")
        raise UsageError(f"-k{alternative} is required, unless FILE is a document.")


def recipe_of(arguments: argparse.Namespace, base: Recipe) -> Recipe:
    """Put the options that were given over `base`. What -k means is left to the command."""

    def given(*names: str) -> dict[str, Any]:
        values = {name: getattr(arguments, name, None) for name in names}
        return {name: value for name, value in values.items() if value is not None}

    def given_fields(kind: type[Any], *but: str) -> dict[str, Any]:
        return given(*(field.name for field in fields(kind) if field.name not in but))

    chosen = given("method").get("method", base.method.name)
    method = base.method if chosen == base.method.name else METHODS[chosen]()
    others = [o.name for m in METHODS.values() for o in m.options if o.name not in method.settings]
    refuse(arguments, list(given(*others)), f"does not go with --method {method.name}")
    preparation = base.preparation
    if given("all_classes"):
        refuse(arguments, ("positive", "negative"), "does not go with --all-classes")
    if given("positive", "negative", "all_classes"):
        preparation = replace(preparation, positive=None, negative=None, all_classes=False)
    return replace(
        base,
        preparation=replace(preparation, **given_fields(Preparation, "features")),
        method=method.changed(**given(*method.settings)),
        **given_fields(Recipe, "method", "k"),
    )


def find_column(names: Sequence[str], wanted: str) -> str:
    """Find a column by its exact name, or else its name in any case, or else its position."""
    if wanted in names:
        return wanted
    for keys in (list(map(folded, names)), [str(place + 1) for place in range(len(names))]):
        if folded(wanted) in keys:
            return names[keys.index(folded(wanted))]
    raise UsageError(str(no_such_column(wanted, names)))


def _from_table(
    arguments: argparse.Namespace, table: Table, all_features: bool
) -> tuple[Dataset, Recipe, list[str]]:
    asked, notes = _asked_features(arguments, table.names), []
    if arguments.label is None:
        label = guess_label(table, tuple(table.names.index(name) for name in asked or () if name))
    else:
        label = table.names.index(find_column(table.names, arguments.label))
    dataset = dataset_of(table, label, arguments.file.name)
    asked = None if all_features and asked == [None, None] else asked
    features = _features(dataset, asked, (), table.preview(1)[0])
    if features and asked and None in asked:
        available = len({*dataset.measured, *features})
        advice = f", out of {available}; choose with --x and --y, or --features" * (available > 2)
        notes.append(f"Took {listed_names(features)} as the features{advice}.")
    if asked == [None, None] and (better := dataset.likeliest_axes) != features:
        notes.append(f"{listed_names(better)} may make better axes: they have more values.")
    if arguments.label is None:
        rivals = rivals_note(
            table, label, features if features and asked and None not in asked else ()
        )
        notes.append(joined(f"Took {quoted(dataset.label.name)} as the label.", rivals))
    return dataset, Recipe(Preparation(features)), notes


def _words_left_out(data: Prepared) -> str:
    used = {*data.rows.feature_names}
    words = [f.name for f in data.dataset.features if f.kind == "word" and f.name not in used]
    # A list that was cut short would not name them all.
    names = ", ".join(map(quoted, words[:MOST_NAMED])) + ", ..." * (len(words) > MOST_NAMED)
    note = f"Left out {counted(len(words), 'column')} of categories or text: {names}."
    return joined(note, "--set-aside codes categories." * (not data.share)) * bool(words)


def _from_document(arguments: argparse.Namespace) -> tuple[Dataset, Recipe, list[str]]:
    dataset, recipe, _ = read_document(arguments.file)
    if not len(dataset):
        raise DocumentError(f"{arguments.file.name} has no points.")
    dataset, preparation = replace(dataset, title=arguments.file.name), recipe.preparation
    try:
        asked = _asked_features(arguments, dataset.column_names)
        label = arguments.label and find_column(dataset.column_names, arguments.label)
    except UsageError as error:
        edited = "The points were edited, so the table's other columns no longer go with them."
        raise UsageError(joined(str(error), edited * (dataset.source is not None))) from None
    if label:
        dataset = dataset.relabelled(label)
        preparation = replace(preparation, positive=None, negative=None)
    if getattr(arguments, "view", None) and not preparation.view and asked == [None, None]:
        asked = None
    if label or asked != [None, None]:
        features = _features(dataset, asked, preparation.features or (), dataset.cells(1)[0])
        preparation = replace(preparation, features=features)
    if getattr(arguments, "k", "not an option") is None:
        return dataset, replace(recipe, preparation=preparation), ["Took the document's recipe."]
    note = "Took the document's features, classes, order and scaling, and no other setting."
    return dataset, Recipe(preparation), [note]


def _asked_features(arguments: argparse.Namespace, names: Sequence[str]) -> list[str | None] | None:
    """Return the names, with None for an axis that is left open; or None for all features."""
    if arguments.features == ALL_FEATURES:
        return None
    wanted = [arguments.x, arguments.y]
    if arguments.features is not None:
        whole = arguments.features in names
        wanted = [arguments.features] if whole else arguments.features.split(",")
    return [None if name is None else find_column(names, name) for name in wanted]


def _features(
    dataset: Dataset, asked: list[str | None] | None, usual: Sequence[str], first_row: list[str]
) -> tuple[str, ...] | None:
    """Fill each open axis with its `usual` feature, or else with the first that is free."""
    if asked is None:
        return None
    kept = [name for name, axis in zip(usual, asked, strict=False) if axis is None]
    free = (name for name in (*kept, *dataset.measured) if name in dataset.feature_names)
    spare = [name for name in dict.fromkeys(free) if name not in asked]
    if len(spare) < asked.count(None):
        raise too_few_features(dataset, first_row)
    return tuple(spare.pop(0) if name is None else name for name in asked)
