"""What it costs to change settings after seeing their results. This use of the union bound is ours.

If a setting offers M values, and each has its bound with 1 − confidence divided by M, then all M
bounds hold together. So the one that was picked by looking holds too.

The first fit keeps all of 1 − confidence, since its settings came before any result. That is true
of that fit as such, and not of "the first fit, if I like it".
"""

import math
from dataclasses import replace

from gemviz.errors import TableError
from gemviz.model.data.classes import ClassChoice
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.preparation import Preparation
from gemviz.model.methods.recipe import Looking, Recipe
from gemviz.model.methods.registry import METHODS

# Subsets of the columns are counted up to 2⁶⁴, the most values that `Looking` accepts.
MAX_COUNTED_COLUMNS = 64


def after_looking(seen: Recipe, new: Recipe, table: Dataset, relabelled: bool = False) -> Recipe:
    """Return the `new` recipe with a bound that covers having `seen` another one's result.

    Args:
        table: The whole table that both are about.
        relabelled: Whether the two have different columns as their label.
    """
    settings = dict(seen.looking.settings) | dict(new.looking.settings)
    for name, values in _changed_settings(seen, new, table, relabelled).items():
        settings[name] = max(values, settings.get(name, 1))
    seeds = seen.looking.seeds
    if _has_other_seed(seen, new):
        seeds += 1
    seeds = max(seeds, new.looking.seeds)
    any_k = seen.any_k or new.any_k or _goal(seen) != _goal(new)
    return replace(new, any_k=any_k, looking=Looking(tuple(sorted(settings.items())), seeds))


def after_comparing(recipe: Recipe) -> Recipe:
    """Return the recipe with a bound that covers having seen every method's result."""
    settings = dict(recipe.looking.settings) | {"method": len(METHODS)}
    return replace(
        recipe, looking=replace(recipe.looking, settings=tuple(sorted(settings.items())))
    )


def _goal(recipe: Recipe) -> object:
    """Return the settings that determine k: the class risks, the risk, or k itself."""
    if recipe.goes_by_class:
        return dict(recipe.class_risks), recipe.confidence
    return recipe.k if recipe.risk is None else (recipe.risk, recipe.confidence)


def _has_other_seed(seen: Recipe, new: Recipe) -> bool:
    seeds = [(each.preparation.shuffle_seed, each.preparation.aside_seed) for each in (seen, new)]
    return seeds[0] != seeds[1]


def _changed_settings(
    seen: Recipe, new: Recipe, table: Dataset, relabelled: bool
) -> dict[str, int]:
    """Name the settings that differ, each with the number of values that it offers."""
    columns = len(table.column_names)
    classes = len(table.class_names)
    before = seen.preparation
    after = new.preparation

    def differ(*fields: str) -> bool:
        return any(getattr(before, name) != getattr(after, name) for name in fields)

    subsets = 2 ** min(columns, MAX_COUNTED_COLUMNS)
    # One column or two, which is as many as pairs with the label among them; the view; or all.
    choices_of_features = math.comb(columns, 2) + 2
    chosen_features, _ = _features(after, table)
    if chosen_features and len(chosen_features) > 2:
        choices_of_features = max(subsets, choices_of_features)
    # For each setting: whether it changed, and how many values it offers.
    offers = {
        "label": (relabelled, columns),
        "features": (_features(before, table) != _features(after, table), choices_of_features),
        "columns left out": (set(before.exclude) != set(after.exclude), subsets),
        "groups": (differ("group"), columns),
        "classes": (_classes(before, table) != _classes(after, table), classes**2 + 1),
        "standardising": (differ("standardised"), 2),
        "rows set aside": (differ("set_aside"), 2),
        # One law for all rows, or that of any class, each of which may be named alone.
        "kind of risk": (_named_classes(seen) != _named_classes(new), classes + 1),
        "method": (seen.method.name != new.method.name, len(METHODS)),
    }
    # A method that was just chosen has its usual options, unless one was changed with it.
    old_method = seen.method if seen.method.name == new.method.name else type(new.method)()
    for option in new.method.options:
        differs = old_method.settings[option.name] != new.method.settings[option.name]
        offers[option.name] = differs, len(option.choices)
    return {name: values for name, (differs, values) in offers.items() if differs}


def _features(preparation: Preparation, table: Dataset) -> tuple[tuple[str, ...] | None, object]:
    """Return the features, or None for the usual ones even if they are named, and the view."""
    ruled_out = {*preparation.exclude, preparation.group}
    usual = tuple(name for name in table.learnable if name not in ruled_out)
    features = None if preparation.features == usual else preparation.features
    return features, preparation.view


def _classes(preparation: Preparation, table: Dataset) -> ClassChoice | None:
    """Return the classes that are told apart, or None if they are those of another label."""
    try:
        return ClassChoice.of(table, preparation)
    except TableError:
        return None


def _named_classes(recipe: Recipe) -> set[str]:
    return {name for name, _ in recipe.class_risks} if recipe.goes_by_class else set()
