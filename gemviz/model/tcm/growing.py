"""An array that gains a row at each step."""

from typing import Generic

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gemviz.model.arrays import Scalar


class Growing(Generic[Scalar]):
    """Rows of one shape, which the first row settles. Adding one takes constant time on average.

    Attributes:
        rows: A writable view of the rows so far, good until the next `append`.
    """

    def __init__(self, dtype: type[Scalar]) -> None:
        self._store: NDArray[Scalar] = np.empty(0, dtype)
        self.rows = self._store

    def __len__(self) -> int:
        return len(self.rows)

    def append(self, row: ArrayLike) -> None:
        count = len(self.rows)
        if count == len(self._store):
            self._store = np.empty((2 * count + 16, *np.shape(row)), self._store.dtype)
            if count:
                self._store[:count] = self.rows
        self._store[count] = row
        self.rows = self._store[: count + 1]
