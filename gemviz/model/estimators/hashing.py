"""A second score for rows of any kind, which orders those that an estimator is equally sure of.

Importing this module loads scikit-learn.
"""

import hashlib
import math
from collections.abc import Mapping, Set
from datetime import date, time, timedelta
from decimal import Decimal
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import _safe_indexing

from gemviz.model.arrays import MISSING_TYPES, Floats

Bits = NDArray[np.uint64]


def row_hashes(X: Any, seed: int) -> Floats:
    """Give each row of anything that an estimator takes a number from 0 to 1, by its content.

    The container does not count: 1 equals 1.0, every kind of gap is the same, and a sparse row
    equals its dense form. For that, a row's hash is a sum over its cells, to which a zero adds 0.
    """
    if sparse.issparse(X):
        sums = _sums_of_sparse(X)
    elif hasattr(X, "columns"):
        sums = _sums_of_frame(X)
    elif hasattr(X, "__array__"):
        sums = _sums_of_array(np.asarray(X))
    else:
        sums = _sums_of_list(list(X))
    key = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    return _scrambled(sums + key) / 2.0**64


def _sums_of_sparse(X: Any) -> Bits:
    cells = sparse.coo_array(X, copy=True)
    cells.sum_duplicates()
    sums = np.zeros(cells.shape[0], np.uint64)
    np.add.at(sums, cells.row, _terms(cells.data, cells.col))
    return sums


def _sums_of_frame(X: Any) -> Bits:
    sums = np.zeros(len(X), np.uint64)
    for position in range(len(X.columns)):
        column = _safe_indexing(X, position, axis=1)
        sums += _terms(np.asarray(column), position)
    return sums


def _sums_of_array(X: NDArray[Any]) -> Bits:
    if X.ndim == 1 and X.dtype == object:
        return _sums_of_list(X.tolist())
    sums = np.zeros(len(X), np.uint64)
    for position, column in enumerate(X.reshape(len(X), math.prod(X.shape[1:])).T):
        sums += _terms(column, position)
    return sums


def _sums_of_list(X: list[Any]) -> Bits:
    """The rows may differ in length, and a text or a mapping is a row of one cell."""
    rows = [row if isinstance(row, list | tuple | np.ndarray) else [row] for row in X]
    cells = np.fromiter((cell for row in rows for cell in row), object)
    positions = [position for row in rows for position in range(len(row))]
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    sums = np.zeros(len(rows), np.uint64)
    np.add.at(sums, owners, _terms(cells, positions))
    return sums


def _terms(cells: NDArray[Any], positions: Any) -> Bits:
    """Hash each cell with its position in the row."""
    if cells.dtype.kind in "biuf":
        numbers = cells.astype(np.float64)
    else:
        if cells.dtype.kind in "Mm":
            # Whatever their unit, they then become Python's own dates and durations.
            cells = cells.astype(f"{cells.dtype.kind}8[us]")
        numbers = np.array([_as_number(cell) for cell in cells.tolist()], np.float64)
    # NaN and zero can each be written in bits in more than one way.
    bits = np.where(np.isnan(numbers), np.nan, numbers + 0.0).view(np.uint64)
    odd_factors = 2 * np.asarray(positions, np.uint64) + 1
    return _scrambled(_scrambled(bits) * odd_factors)


def _as_number(cell: object) -> float:
    """Return a number that stands for a cell in every process, as Python's `hash` would not."""
    if isinstance(cell, str):
        digest = hashlib.blake2b(cell.encode(errors="surrogatepass"), digest_size=8).digest()
        return float(int.from_bytes(digest, "big"))
    if type(cell).__name__ in MISSING_TYPES:
        return math.nan
    if isinstance(cell, Real | Decimal | np.bool_):
        return float(cell)
    return _as_number(_as_text(cell))


def _as_text(cell: object) -> str:
    if isinstance(cell, Mapping):
        return _as_text({(key, _as_number(value)) for key, value in cell.items()})
    if isinstance(cell, Set):
        return str(sorted(str(_as_number(part)) for part in cell))
    if isinstance(cell, np.ndarray):
        return _as_text(cell.ravel().tolist())
    if isinstance(cell, list | tuple):
        return str([_as_number(part) for part in cell])
    if isinstance(cell, bytes | date | time | timedelta | PathLike):
        return str(cell)
    # Any other object's text may hold its address. Rows that differ only in those stay tied.
    return type(cell).__name__


def _scrambled(bits: Bits) -> Bits:
    """SplitMix64's last step: each bit changes about half of the result's, and 0 stays 0."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
