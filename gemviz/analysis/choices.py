"""From what a user chose, or left open, to prepared data and a recipe.

The commands and Python both come through here, so they have the same defaults.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from gemviz.analysis.fit import check_rows, shortfall
from gemviz.analysis.scores import scores_note, with_scores
from gemviz.errors import DocumentError, TableError, UsageError, UserError
from gemviz.files.documents import SavedWork
from gemviz.files.tables.labels import label_candidates
from gemviz.files.tables.table import Table, dataset_of
from gemviz.model.arrays import MAX_LABELS
from gemviz.model.data.dataset import Dataset, no_such_column
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.base import Method
from gemviz.model.methods.recipe import Recipe
from gemviz.model.methods.registry import (
    GIVEN_SCORES,
    METHODS,
    method_for_class_risks,
    other_methods,
    usual_method,
)
from gemviz.model.statements.caveats import group_question, one_class_problem
from gemviz.model.statements.notes import notes_of
from gemviz.model.wording import folded, joined, listed_names, quoted

DEFAULT_RISK = 0.05
ALL_FEATURES = "all"


@dataclass(frozen=True)
class Choices:
    """What the user has said. None leaves a choice to the document, or else to the default.

    Most are fields of `Preparation` or `Recipe`. A column is a name, or a position from 1.

    Attributes:
        features: Columns, or one text that lists them between commas, or ALL_FEATURES.
        exclude: Columns, likewise.
        scores: In place of `features`, the columns in which another model has scored the rows.
        x, y: In place of `features`, one or both of two columns.
        method_options: Such as the ladder. Without a `method`, they choose the one that has them.
    """

    label: str | None = None
    features: Sequence[str] | None = None
    exclude: Sequence[str] | None = None
    group: str | None = None
    scores: Sequence[str] | None = None
    x: str | None = None
    y: str | None = None
    positive: str | None = None
    negative: str | None = None
    all_classes: bool | None = None
    shuffle_seed: int | None = None
    standardised: bool | None = None
    set_aside: float | None = None
    aside_seed: int | None = None
    view: Literal["learned"] | None = None
    keep_order: bool | None = None
    method: str | None = None
    method_options: Mapping[str, str] = field(default_factory=dict)
    k: int | None = None
    risk: float | None = None
    class_risks: tuple[tuple[str, float], ...] | None = None
    confidence: float | None = None
    any_k: bool | None = None

    def given(self, *names: str) -> dict[str, Any]:
        """Return the named choices that are not None."""
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    def seeded(self, seed: int | None, shuffle: bool) -> "Choices":
        """Give a seed to the shuffle or, without one, to the rows set aside."""
        if shuffle:
            return replace(self, shuffle_seed=seed or 0)
        return self if self.aside_seed is not None else replace(self, aside_seed=seed)


class Settled(NamedTuple):
    """Data and a recipe with nothing left open, and `notes` on what was assumed.

    `label_candidates` are the columns that could be the label, if that had to be guessed.
    """

    data: Prepared
    recipe: Recipe
    notes: tuple[str, ...]
    choices: Choices
    label_candidates: tuple[str, ...] = ()


def settle_table(
    table: Table,
    title: str,
    choices: Choices,
    method: Method | None = None,
    *,
    may_guess: bool = False,
) -> Settled:
    """Fill in what a careful person would choose for this table.

    Args:
        method: The default, if it is not to follow from the table's columns.
        may_guess: Whether to go on where the label, or a column that may make groups, is in doubt.

    Raises:
        UserError: If the choices do not suit the table, or its label is in doubt.
    """
    asked = _asked_features(choices, table.names)
    ruled_out = _with_columns_ruled_out(choices, table.names, Preparation())
    if choices.label is None:
        named = (*(asked or ()), *ruled_out.exclude, ruled_out.group)
        taken = [table.names.index(name) for name in named if name]
        candidates = tuple(table.names[index] for index in label_candidates(table, taken))
        if len(candidates) > 1 and not may_guess:
            raise UsageError(
                f"Each of {listed_names(candidates)} could be the label. "
                "Name the right one with --label, or with label= in Python."
            )
        label = candidates[0]
        notes = [f"Took {quoted(candidates[0])} as the label."]
    else:
        label = find_column(table.names, choices.label)
        candidates = ()
        notes = []
    dataset = dataset_of(table, table.names.index(label), title)
    features = _features(dataset, asked, ruled_out)
    if features and asked and None in asked:
        notes.append(f"Took {listed_names(features)} as the features.")

    preparation = _preparation(choices, replace(ruled_out, features=features))
    if method is None:
        used = set(features or dataset.learnable) - {*ruled_out.exclude, ruled_out.group}
        columns = [feature for feature in dataset.features if feature.name in used]
        method = usual_method(columns, bool(choices.view))
    if choices.class_risks and not method.takes_class_risks:
        method = method_for_class_risks()
    recipe = Recipe(preparation, method_of(choices, method, is_default=True), risk=DEFAULT_RISK)
    settled = _settled(dataset, recipe, choices, notes)
    if not may_guess:
        _ask_about_groups(settled.data)
    return settled._replace(label_candidates=candidates)


def settle_document(saved: SavedWork, title: str, choices: Choices) -> Settled:
    """Override a document's settings with the choices.

    Raises:
        UserError: If the choices do not suit the document.
    """
    dataset = replace(saved.dataset, title=title)
    preparation = saved.recipe.preparation
    if not len(dataset):
        raise DocumentError(f"{title} has no points.")
    try:
        asked = _asked_features(choices, dataset.column_names)
        label = choices.label and find_column(dataset.column_names, choices.label)
    except UsageError as error:
        edited = "The points were edited, so the table's other columns no longer go with them."
        raise UsageError(joined(str(error), "" if dataset.source is None else edited)) from None
    if label:
        dataset = dataset.relabelled(label)
        preparation = replace(preparation, positive=None, negative=None)

    preparation = _with_columns_ruled_out(choices, dataset.column_names, preparation)
    saved_features = preparation.features
    if asked or choices.features or (choices.view and not preparation.view):
        preparation = replace(
            preparation, features=_features(dataset, asked, preparation, saved_features or ())
        )
    elif saved_features and label in saved_features:
        others = tuple(name for name in saved_features if name != label)
        wanted = [None, None] if len(saved_features) == 2 else list(others)
        preparation = replace(preparation, features=_features(dataset, wanted, preparation, others))
    elif saved_features:
        ruled_out = {*preparation.exclude, preparation.group}
        kept = tuple(name for name in saved_features if name not in ruled_out)
        preparation = replace(preparation, features=kept)
    method = method_of(choices, saved.recipe.method)
    recipe = replace(saved.recipe, preparation=_preparation(choices, preparation), method=method)
    settled = _settled(dataset, recipe, choices, ["Took the document's settings."])
    # A learner is of use only with the very rows that it was trained on.
    if not label and settled.recipe.preparation == saved.recipe.preparation and saved.learned:
        settled.data.learned[saved.recipe.training] = saved.learned
    return settled


def method_of(choices: Choices, base: Method, *, is_default: bool = False) -> Method:
    """Override `base` with the chosen method and options.

    If `base` is only a default, an option that it does not take selects a method that does.
    """
    name = choices.method
    if name is None and is_default and choices.method_options:
        candidates = (base, *other_methods(base))
        suited = [each for each in candidates if _takes_options(each, choices.method_options)]
        named = [each for each in candidates if choices.method_options.keys() & each.settings]
        name = (suited or named)[0].name
    if name is not None and name not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, got {name!r}")
    method = base if name is None or name == base.name else METHODS[name]()
    for option, value in choices.method_options.items():
        if option not in method.settings:
            raise UsageError(f"--{option} does not go with --method {method.name}.")
        suits_another = any(_takes_options(each, {option: value}) for each in other_methods(method))
        if suits_another and not _takes_options(method, {option: value}):
            raise UsageError(f"--{option} {value} does not go with --method {method.name}.")
    return method.changed(**choices.method_options)


def _takes_options(method: Method, values: Mapping[str, str]) -> bool:
    choices = {option.name: list(option.choices) for option in method.options}
    return all(value in choices.get(name, ()) for name, value in values.items())


def check_goal(settled: Settled) -> None:
    """Refuse rows that allow no fit, or not the k or the risk that the user named."""
    data = settled.data
    choices = settled.choices
    check_rows(data)
    if problem := one_class_problem(data):
        raise TableError(problem)
    if choices.k is not None and not 1 <= choices.k < data.n:
        raise UsageError(
            f"k must be from 1 to {data.n - 1} for {data.n} usable rows, got {choices.k}."
        )
    missed = shortfall(settled.recipe, data)
    if choices.risk is not None and missed:
        raise TableError(missed)


def find_column(names: Sequence[str], wanted: str) -> str:
    """Find a column by its exact name, or else its name in any case, or else its position."""
    if wanted in names:
        return wanted
    folded_names = [folded(name) for name in names]
    positions = [str(index + 1) for index in range(len(names))]
    for keys in (folded_names, positions):
        if folded(wanted) in keys:
            return names[keys.index(folded(wanted))]
    raise UsageError(str(no_such_column(wanted, names)))


def _settled(dataset: Dataset, recipe: Recipe, choices: Choices, notes: list[str]) -> Settled:
    """Apply the remaining choices to the recipe, and prepare the data."""
    if choices.scores is not None:
        recipe = _on_scores(dataset, recipe, choices)
    if choices.given("risk", "class_risks"):
        recipe = replace(recipe, risk=None, class_risks=())
    if choices.class_risks and not recipe.method.takes_class_risks:
        raise UsageError(f"A risk for each class does not go with --method {recipe.method.name}.")
    if choices.k is not None:
        # `check_goal` refuses a k that is out of range, once it can say what the range is.
        recipe = recipe.with_k(max(choices.k, 1))
    recipe = replace(recipe, **choices.given("risk", "class_risks", "confidence", "any_k"))
    if choices.set_aside == 0 and (recipe.preparation.view or recipe.method.default_set_aside):
        learner = "A learned view" if recipe.preparation.view else f"--method {recipe.method.name}"
        advice = "" if recipe.preparation.view else " GEM does without: add --method gem."
        raise UsageError(f"{learner} needs rows set aside, so their share cannot be 0.{advice}")
    data = Prepared(dataset, recipe.preparation, recipe.method.default_set_aside)
    if choices.scores is not None:
        notes.append(scores_note(data))
    return Settled(data, recipe, (*notes, *notes_of(data)), choices)


def _on_scores(dataset: Dataset, recipe: Recipe, choices: Choices) -> Recipe:
    """Change the recipe so that it certifies another model's scores."""
    learning = choices.given("view", "set_aside", "standardised")
    if (
        any(learning.values())
        or choices.method_options
        or choices.method not in (None, GIVEN_SCORES.name)
    ):
        raise UsageError("--scores are certified as they are, so nothing can be learned with them.")
    preparation = with_scores(dataset, recipe.preparation, recipe.preparation.features or ())
    return replace(recipe, preparation=preparation, method=GIVEN_SCORES)


def _ask_about_groups(data: Prepared) -> None:
    """Raise a `UsageError` if a column may make groups, and the user has not said."""
    if question := group_question(data):
        raise UsageError(f"{question} Say which with --group, --exclude or --features.")


def _with_columns_ruled_out(
    choices: Choices, names: Sequence[str], base: Preparation
) -> Preparation:
    """Add to `base` the columns to leave out, and the one that makes groups."""
    if choices.exclude is not None:
        left_out = (find_column(names, name) for name in _listed_columns(choices.exclude, names))
        base = replace(base, exclude=tuple(dict.fromkeys((*base.exclude, *left_out))))
    if choices.group is not None:
        base = replace(base, group=find_column(names, choices.group))
    return base


def _listed_columns(columns: Sequence[str], names: Sequence[str]) -> list[str]:
    """Split any text that lists several columns between commas."""
    texts = [columns] if isinstance(columns, str) else columns
    parts = []
    for text in texts:
        parts += [text] if text in names else text.split(",")
    return parts


def check_class_count(data: Prepared) -> None:
    count = len(data.points.class_names)
    if count > MAX_LABELS:
        label = quoted(data.dataset.label.name)
        raise UserError(f"Column {label} has {count:,} classes, and the limit is {MAX_LABELS:,}.")


def _preparation(choices: Choices, base: Preparation) -> Preparation:
    """Override `base` with the choices of classes, scaling, order and rows set aside."""
    classes = choices.given("positive", "negative")
    if classes and choices.all_classes:
        raise UsageError(f"--{next(iter(classes))} does not go with --all-classes.")
    if classes or choices.all_classes:
        base = replace(base, positive=None, negative=None, all_classes=not classes)
    if choices.standardised:
        base = base.standardising()
    learning = choices.given("shuffle_seed", "set_aside", "aside_seed", "view", "keep_order")
    return replace(base, **classes, **learning)


def _asked_features(choices: Choices, names: Sequence[str]) -> list[str | None] | None:
    """Return the names, with None for an axis that is left open; or None for all features."""
    wanted: Sequence[str | None] | None = choices.features
    if choices.scores is not None:
        if choices.given("features", "x", "y"):
            raise UsageError("--scores take the place of --features, --x and --y.")
        wanted = _listed_columns(choices.scores, names)
    if wanted is not None and choices.given("x", "y"):
        raise UsageError("Give either --features, or --x and --y.")
    if choices.given("x", "y"):
        wanted = [choices.x, choices.y]
    if wanted is None or (isinstance(wanted, str) and wanted == ALL_FEATURES):
        return None
    if isinstance(wanted, str):
        wanted = _listed_columns(wanted, names)
    return [None if name is None else find_column(names, name) for name in wanted]


def _features(
    dataset: Dataset,
    asked: Sequence[str | None] | None,
    preparation: Preparation,
    usual: Sequence[str] = (),
) -> tuple[str, ...] | None:
    """Fill each open axis with its `usual` feature, or else with the first that is free."""
    if asked is None:
        return None
    ruled_out = {*preparation.exclude, preparation.group}
    if both := [name for name in asked if name and name in ruled_out]:
        raise UsageError(f"Column {quoted(both[0])} is a feature, and also left out or the group.")
    kept = [name for name, axis in zip(usual, asked, strict=False) if axis is None]
    free = (name for name in (*kept, *dataset.measured) if name in dataset.feature_names)
    spare = [name for name in dict.fromkeys(free) if name not in {*asked, *ruled_out}]
    if len(spare) < asked.count(None):
        measured = f"only {listed_names(dataset.measured)}" if dataset.measured else "none"
        raise TableError(
            f"Two columns of numbers are needed besides the label {quoted(dataset.label.name)}, "
            f"but there is {measured}."
        )
    return tuple(spare.pop(0) if name is None else name for name in asked)
