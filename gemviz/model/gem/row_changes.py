"""Works out which rows an edit left alone."""

from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints, Mask


class RowChanges(NamedTuple):
    """An edit as removals and additions. A changed row is both.

    Attributes:
        new_row: The new number of each old row, or −1 if it is gone. Survivors keep their order.
        added: The new rows that stand for no old one.
        shifted: Whether any survivor has a new number.
    """

    new_row: Ints
    added: Ints
    shifted: bool


def compare_rows(old: Floats, old_labels: Ints, new: Floats, new_labels: Ints) -> RowChanges:
    """Match the points `old` (d, n) with `new` (d, m), in place or from both ends."""

    def same(part: slice) -> Mask:
        equal: Mask = old_labels[part] == new_labels[part]
        equal &= (old[:, part] == new[:, part]).all(axis=0)
        return equal

    n, m = len(old_labels), len(new_labels)
    if n == m:
        unchanged = same(slice(None))
        return RowChanges(np.where(unchanged, np.arange(n), -1), np.flatnonzero(~unchanged), False)

    common = min(n, m)
    head = _leading_true(same(slice(common)))
    tail = min(_leading_true(same(slice(-common, None))[::-1]), common - head)
    new_row = np.full(n, -1, dtype=np.intp)
    new_row[:head] = np.arange(head)
    new_row[n - tail :] = np.arange(m - tail, m)
    return RowChanges(new_row, np.arange(head, m - tail), shifted=tail > 0)


def _leading_true(flags: Mask) -> int:
    return len(flags) if flags.all() else int(flags.argmin())
