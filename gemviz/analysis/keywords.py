"""Turning the arguments of Python's interface into a table and `Choices`, as the commands use."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np

from gemviz.analysis.choices import Choices
from gemviz.files.tables.reading import DECIMAL_MARKS, NO_HEADER, SEPARATORS, Reading, missing_words
from gemviz.files.tables.table import Table, assemble_columns
from gemviz.model.arrays import as_count, as_probability
from gemviz.model.data.frames import columns_of, group_column, label_column
from gemviz.model.methods.recipe import check_one_goal
from gemviz.model.methods.registry import option_names

READING_KEYWORDS = tuple(field.name for field in fields(Reading))
_AS_IN_CHOICES = ("method", "k", "risk", "confidence", "any_k", "set_aside", "view")
_NAMES = ("label", "group", "positive", "negative")
_OTHERS = (
    "features",
    "exclude",
    "scores",
    "groups",
    "standardise",
    "shuffle",
    "seed",
    "random_state",
)


def table_of_frame(frame: Any, reading: Reading) -> Table:
    """Return a data frame as a table, whose lines are its rows counted from 1."""
    if not hasattr(frame, "columns") or not len(frame.columns) or not len(frame):
        raise ValueError("table must be a file's path, or a data frame with rows and columns")
    return assemble_columns(columns_of(frame, reading.spelling), range(1, len(frame) + 1))


def table_of_arrays(X: Any, y: Any) -> Table:
    """Return the columns of `X` (n, d), and then `y` (n,) as the label."""
    columns = columns_of(X)
    rows = len(columns[0])
    labels = label_column(y, rows)
    if not labels.classes.names:
        raise ValueError(f"X and y must have a row with a label, got none of {rows}")
    return assemble_columns([*columns, labels], range(1, rows + 1), declared_label=len(columns))


def choices_of_keywords(keywords: Mapping[str, Any]) -> Choices:
    """Read keywords that are named as the commands' options, or as the classifiers' parameters.

    Raises:
        ValueError: If one is unknown or out of range.
    """
    unknown_names = keywords.keys() - {*_AS_IN_CHOICES, *_NAMES, *_OTHERS, *option_names()}
    if unknown_names:
        raise ValueError(f"there is no option {', '.join(sorted(unknown_names))}")
    given = {name: value for name, value in keywords.items() if value is not None}
    check_one_goal(given.get("k"), given.get("risk"))
    if "k" in given:
        as_count("k", given["k"], least=1)
    class_risks = None
    if isinstance(given.get("risk"), Mapping):
        risks = given.pop("risk").items()
        class_risks = tuple((str(name), as_probability("risk", risk)) for name, risk in risks)
    elif "risk" in given:
        as_probability("risk", given["risk"])
    if "groups" in given:
        given["group"] = given["groups"]
    plain: dict[str, Any] = {name: given[name] for name in _AS_IN_CHOICES if name in given}
    plain |= {name: str(given[name]) for name in _NAMES if name in given}
    choices = Choices(
        features=_columns(given.get("features")),
        exclude=_columns(given.get("exclude")),
        scores=_columns(given.get("scores")),
        class_risks=class_risks,
        standardised=bool(given.get("standardise")),
        aside_seed=given.get("random_state"),
        method_options={name: given[name] for name in option_names() if name in given},
        **plain,
    )
    return choices.seeded(given.get("seed"), bool(given.get("shuffle")))


def _columns(names: Any) -> str | list[str] | None:
    return names if isinstance(names, str | None) else [str(name) for name in names]


def with_groups(table: Table, keywords: dict[str, Any]) -> tuple[Table, dict[str, Any]]:
    """If `groups` has a value for each row, add those as a column, and name that in its place."""
    groups = keywords.get("groups")
    if groups is None or np.ndim(groups) == 0:
        return table, keywords
    columns = [*table.columns, group_column(groups, table.row_count)]
    wider = assemble_columns(columns, table.lines, table.declared_label)
    table = replace(table, names=wider.names, columns=wider.columns)
    return table, keywords | {"groups": table.names[-1]}


def reading_of_keywords(keywords: Mapping[str, Any]) -> Reading:
    """Read those keywords that overrule the reader's guesses, by the names that the flags take."""
    given = {name: keywords[name] for name in READING_KEYWORDS if keywords.get(name) is not None}
    if "separator" in given:
        given["separator"] = SEPARATORS.get(given["separator"], given["separator"])
    if "decimal" in given:
        given["decimal"] = DECIMAL_MARKS.get(given["decimal"], given["decimal"])
        if given["decimal"] not in DECIMAL_MARKS.values():
            raise ValueError(f"decimal must be 'point' or 'comma', got {given['decimal']!r}")
    if "header" in given:
        line = given["header"]
        given["header"] = NO_HEADER if line == "none" else as_count("header", line, least=1)
    if "sheet" in given:
        given["sheet"] = str(given["sheet"])
    if "missing" in given:
        words = given["missing"]
        is_list = isinstance(words, list | tuple | set)
        given["missing"] = tuple(map(str, words)) if is_list else missing_words(str(words))
    return Reading(**given)


def keywords_of_estimator(model: Any) -> dict[str, Any]:
    """Return the keywords that give the same fit as one of our fitted classifiers."""
    from gemviz.model import GEMClassifier, HoldOutClassifier

    if not (isinstance(model, GEMClassifier | HoldOutClassifier) and hasattr(model, "k_")):
        raise ValueError(f"model must be a fitted classifier of gemviz's, got {model!r}")
    given: dict[str, Any] = model.get_params(deep=False)
    if given.pop("estimator", None) is not None:
        raise ValueError("only the default learner can be shown")
    if getattr(model, "view_", None) is not None:
        raise ValueError('only view="learned" can be shown')
    del given["unknown"]
    given["seed"] = given.pop("random_state")
    if given["features"] is not None:
        given["features"] = model.features_
    method = model.method_name
    return given | {"method": method, "k": None if model.risk else model.k_}
