"""Data frames and arrays with gaps and words, as the tables that `Encoding` takes."""

from collections.abc import Iterable, Sequence
from itertools import starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemviz.model.arrays import MISSING_TYPES, Floats, check_present
from gemviz.model.data.dataset import MOST_CATEGORIES, Feature
from gemviz.model.wording import folded, number_name

# The code of a word that is none of a feature's categories.
UNSEEN = -1


def not_plain(X: Any) -> bool:
    """Tell whether a table may hold something other than numbers and NaN."""
    array = np.asarray(X)
    return array.ndim == 2 and (array.dtype.kind not in "biufc" or np.ma.isMaskedArray(X))


def features_of(X: Any) -> tuple[Feature, ...]:
    """Describe each column of a table that is `not_plain`. One with text holds categories."""

    def feature(number: int, cells: NDArray[Any]) -> Feature:
        if not any(isinstance(cell, str) for cell in cells):
            return Feature(str(number))
        words = {_word(cell) for cell in cells if not _is_gap(cell)}
        numbers = {word for word in words if _number(word) is not None}
        if len(numbers) > MOST_CATEGORIES and (strays := words - numbers):
            raise ValueError(f"column {number} of X mixes numbers with text: {min(strays)!r}")
        if len(numbers) > MOST_CATEGORIES:
            return Feature(str(number))
        return Feature(str(number), "word", tuple(sorted(words)))

    return tuple(starmap(feature, enumerate(_cells(X).T))) if not_plain(X) else ()


def as_table(X: Any, features: Sequence[Feature], missing: Sequence[str] = ()) -> Floats:
    """Return numbers, with NaN for gaps and each word's index among its feature's categories.

    `missing` has further words or numbers that stand for a gap.
    """
    numbers = [number for number in map(_number, missing) if number is not None]
    cells, codes = _cells(X), {*missing, *numbers}
    if cells.ndim != 2 or cells.shape[1] != len(features):
        raise ValueError(f"X must have shape (rows, {len(features)}), got {cells.shape}")
    table = np.full(cells.shape, np.nan)
    for values, column, feature in zip(table.T, cells.T, features, strict=True):
        if column.dtype != object and feature.kind != "word":
            values[:] = np.where(np.isin(column, numbers), np.nan, column)
            continue
        column = column.astype(object)
        filled = np.array([not (_is_gap(c) or (codes and c in codes)) for c in column], np.bool_)
        if feature.kind == "word":
            values[filled] = category_codes(map(_word, column[filled]), feature)
        else:
            check_present("X", column[filled])
            try:
                values[filled] = column[filled]
            except ValueError as error:
                raise ValueError(f"column {feature.name} of X must hold numbers: {error}") from None
    return table


def category_codes(words: Iterable[str], feature: Feature) -> list[int]:
    """Find each word among the categories: as it is, or else in any letter case and spacing."""
    codes = {word: code for code, word in enumerate(feature.categories)}
    alike = {folded(word): code for word, code in codes.items()}
    return [codes[word] if word in codes else alike.get(folded(word), UNSEEN) for word in words]


def _cells(X: Any) -> NDArray[Any]:
    if np.ma.isMaskedArray(X):
        return np.where(np.ma.getmaskarray(X), np.nan, np.asarray(X, object))
    if hasattr(X, "__array__") and (array := np.asarray(X)).dtype.kind in "biuf":
        return array
    if isinstance(X, np.ndarray) and X.dtype.kind in "Mm":
        check_present("X", X)
    return np.asarray(X, object)


def _is_gap(cell: object) -> bool:
    return type(cell).__name__ in MISSING_TYPES or (isinstance(cell, float) and cell != cell)


def _number(word: str) -> float | None:
    try:
        return float(word)
    except ValueError:
        return None


def _word(cell: object) -> str:
    return number_name(cell) if isinstance(cell, float) else str(cell)
