"""Columns of dates, which tell the earlier rows from the later ones whatever the file's order."""

import re

import numpy as np

from gemviz.model.arrays import Floats
from gemviz.model.data.roles import heading_words
from gemviz.model.data.schema import Feature

_BIRTH_WORDS = {"birth", "birthdate", "birthday", "born", "dob"}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def is_date_of_row(feature: Feature) -> bool:
    """Tell dates that may say when a row was made. A date of birth says how old somebody is."""
    is_date = feature.role == "date" or feature.kind == "date"
    return is_date and not _BIRTH_WORDS & {*heading_words(feature.name)}


def in_time_order(feature: Feature, values: Floats) -> Floats:
    """Return a column's values or, for dates that are written as text, their ranks in time."""
    if feature.kind != "date":
        return values
    numbers = [[*map(int, re.findall(r"\d{1,9}", text))] for text in feature.categories]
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
