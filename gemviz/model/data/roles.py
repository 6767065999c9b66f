"""Which columns are features and which only identify the rows, and the dataset that they make."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.data.columns import Column
from gemviz.model.data.dataset import Dataset, label_of
from gemviz.model.data.dependence import (
    FALSE_ALARM_RATE,
    copied_rows,
    is_numeric_date,
    is_serial,
    never_repeats,
)
from gemviz.model.data.order import is_sorted
from gemviz.model.data.schema import Feature, distinct_names, feature_of, values_of
from gemviz.model.wording import folded

_IDENTIFIER = re.compile(
    r"(?:.* )?id|id .*|idx|index|rowid|rownames?|obs|no|nr|#|unnamed 0"
    r"|(?:row|sample|case|serial|record)(?: (?:no|nr|num|number|code number|names?))?|s[lr]? no"
)
_PERSON = re.compile(r"(?:subject|patient|participant)(?: (?:no|nr|num|number))?")
_ADDRESS = re.compile(r"[^@\s]{1,64}@[^@\s.]+\.[^@\s]+")
VALUES_TO_TELL_ADDRESSES = 50
# A sample of a long run of serial numbers is too sparse to be told by its values alone.
_NUMBERING = re.compile(r".* (?:no|nr|number|#)")
_DATE = re.compile(r"(?:.* )?(?:date|datetime|timestamp|time stamp)")
# Such a column may be a measurement, unless it only rises or falls down the table.
_TIME = re.compile(r"(?:.* )?year|quarter|month|week|day|hour|period|time(?: (?:ms|s|sec|min|h))?")
# Unnamed whole numbers from here up that hardly repeat are serial numbers.
SMALLEST_SERIAL = 10_000
# Past the first column, a shorter run of 1, 2, 3, … may well be measured.
SHORTEST_INNER_COUNT = 10


def dataset_of_columns(columns: Sequence[Column], label: int, lines: Ints | None = None) -> Dataset:
    """Return all the rows and columns of a table, with the column at `label` as the label."""
    names = distinct_names([column.heading for column in columns])
    lines = np.arange(len(columns[label])) + 1 if lines is None else lines
    others = [index for index in range(len(columns)) if index != label]
    X = np.empty((len(lines), len(others)), order="F")
    for values, index in zip(X.T, others, strict=True):
        values[:] = values_of(columns[index])
    X.flags.writeable = False
    ids = identifiers(columns, label)

    def feature(index: int) -> Feature:
        described = feature_of(names[index], columns[index], lines)
        return replace(described, role="id") if index in ids else described

    classes = columns[label].classes
    dataset = Dataset(
        X,
        classes.of_row,
        tuple(map(feature, others)),
        classes.names,
        label=label_of(names[label], columns[label], lines),
        lines=lines,
        label_position=label,
    )
    dataset = replace(dataset, copied_lines=copied_lines(dataset))
    return _with_clocks_marked(dataset).with_label_copies_marked()


def copied_lines(dataset: Dataset) -> tuple[int, ...]:
    """Return the lines that repeat an earlier row, as a whole or in all but ids, dates and text."""
    copies = copied_rows(dataset.X, dataset.y)
    learnable = np.isin(dataset.feature_names, dataset.learnable)
    learnable &= np.array([not is_serial(column) for column in dataset.X.T], np.bool_)
    if learnable.any() and not learnable.all():
        copies |= copied_rows(dataset.X[:, learnable], dataset.y)
    return tuple(dataset.lines[copies].tolist())


def _with_clocks_marked(dataset: Dataset) -> Dataset:
    """Rule out the numbers that only say when a row was made. New rows have later ones."""
    distinct = ~np.isin(dataset.lines, dataset.copied_lines or ())

    def marked(feature: Feature, values: Floats) -> Feature:
        if feature.kind != "number" or feature.role != "feature" or feature.is_flag:
            return feature
        heading = " ".join(heading_words(feature.name))
        is_passing_time = _TIME.fullmatch(heading) and is_sorted([values], FALSE_ALARM_RATE)
        if is_numeric_date(values) or _DATE.fullmatch(heading) or is_passing_time:
            return replace(feature, role="date")
        is_numbering = _NUMBERING.fullmatch(heading) and never_repeats(values[distinct])
        if is_numbering or is_serial(values[distinct]):
            return replace(feature, role="serial")
        return feature

    return replace(dataset, features=tuple(map(marked, dataset.features, dataset.X.T)))


def identifiers(columns: Sequence[Column], label: int) -> set[int]:
    """Return the positions of the row numbers and ids."""
    others = [index for index in range(len(columns)) if index != label]
    ids = {index for index in others if is_named_identifier(columns[index])}
    ids |= {index for index in others if _names_people(columns[index])}
    usable = [
        index
        for index in others
        if index not in ids and columns[index].kind in ("number", "category")
    ]
    # Without a telling heading, 1, 2, 3, … is a feature if the table cannot spare it.
    spare = len(usable) - 2
    has_header = any(column.heading for column in columns)
    for index in usable:
        if spare > 0 and _looks_like_identifier(columns[index], index, has_header):
            ids.add(index)
            spare -= 1
    return ids


def is_named_identifier(column: Column) -> bool:
    """Detect a column without fractions that is headed like "id", "PassengerId" or "Row no."."""
    if not _IDENTIFIER.fullmatch(" ".join(heading_words(column.heading))):
        return False
    return is_whole(finite_numbers(column)) and not column.is_flag


def heading_words(heading: str) -> list[str]:
    """Split a heading such as "PassengerId" or "wine_class" into words in lower case."""
    return re.findall(r"[^\W_]+|#", folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)))


def finite_numbers(column: Column) -> Floats:
    return column.numbers[np.isfinite(column.numbers)]


def is_whole(values: Floats) -> bool:
    return bool((values == np.floor(values)).all())


def _names_people(column: Column) -> bool:
    """Detect e-mail addresses, and whole numbers under a heading such as "subject"."""
    if not column.numeric:
        names = column.classes.names
        sample = names[:: len(names) // VALUES_TO_TELL_ADDRESSES + 1]
        return 2 * sum(bool(_ADDRESS.fullmatch(name)) for name in sample) > len(sample)
    if not _PERSON.fullmatch(" ".join(heading_words(column.heading))):
        return False
    return is_whole(finite_numbers(column)) and not column.is_flag


def _looks_like_identifier(column: Column, position: int, has_header: bool) -> bool:
    """Detect row numbers or ids by their values, where the heading does not name them."""
    values = finite_numbers(column)
    if not column.numeric or len(values) < 3 or not is_whole(values):
        return False
    if values[0] in (0, 1) and (np.diff(values) == 1).all():
        return position == 0 or len(values) >= SHORTEST_INNER_COUNT
    if position > 0 or column.heading:
        return False
    distinct = len(np.unique(values))
    if has_header:
        return distinct == len(values) or bool(values[0] == 0)
    # Row numbers stay dense when rows are shuffled or some are removed.
    dense = distinct == len(values) and np.ptp(values) < 2 * len(values)
    return bool(dense or min((values >= SMALLEST_SERIAL).mean(), distinct / len(values)) >= 0.9)


_BIRTH_WORDS = {"birth", "birthdate", "birthday", "born", "dob"}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def is_date_of_row(feature: Feature) -> bool:
    """Detect dates that may say when a row was made. A date of birth says how old somebody is."""
    is_date = feature.role == "date" or feature.kind == "date"
    return is_date and not _BIRTH_WORDS & set(heading_words(feature.name))


def in_time_order(feature: Feature, values: Floats) -> Floats:
    """Return a column's values or, for dates that are written as text, their ranks in time."""
    if feature.kind != "date":
        return values
    numbers = [list(map(int, re.findall(r"\d{1,9}", text))) for text in feature.categories]
    month_first = any(len(each) > 2 and each[0] <= 12 < each[1] for each in numbers)
    keys = [
        _year_first(text, each, month_first)
        for text, each in zip(feature.categories, numbers, strict=True)
    ]
    ranks = np.argsort(sorted(range(len(keys)), key=keys.__getitem__))
    known = ~np.isnan(values)
    times = values.copy()
    times[known] = ranks[values[known].astype(np.intp)]
    return times


def _year_first(text: str, numbers: list[int], month_first: bool) -> list[int]:
    """Put the `numbers` of a date in the order year, month, day. Any time of day follows."""
    named = [month for month, name in enumerate(_MONTHS, start=1) if name in text.lower()]
    if named and numbers:
        # "Jan 2020", or else "5 Jan 2020" and "Jan 5, 2020".
        if numbers[0] > 31 or len(numbers) == 1:
            return [numbers[0], named[0]]
        return [numbers[1], named[0], numbers[0], *numbers[2:]]
    if len(numbers) < 3 or numbers[0] > 31:
        return numbers
    first, second, year, *time = numbers
    return [year, first, second, *time] if month_first else [year, second, first, *time]
