"""Generated tables that break the theorems' premises, each with the rows that come afterwards."""

from typing import NamedTuple

import numpy as np
import pandas as pd

LABEL = "outcome"
CLASSES = np.array(["kept", "lost"])
LATER_ROWS = 20_000


class Sample(NamedTuple):
    table: pd.DataFrame
    later: pd.DataFrame


def frame(X, y, decimals=4):
    names = [f"x{column}" for column in range(X.shape[1])]
    return pd.DataFrame(X.round(decimals), columns=names).assign(**{LABEL: CLASSES[y]})


def overlapping(rng, rows, features=4, distance=2.0, decimals=4, y=None):
    """Draw sound rows of two normal classes, whose means are `distance` apart."""
    y = rng.integers(2, size=rows) if y is None else y
    shift = (y[:, None] - 0.5) * distance / np.sqrt(features)
    return frame(rng.normal(size=(rows, features)) + shift, y, decimals)


def shuffled(rng, table):
    return table.iloc[rng.permutation(len(table))].reset_index(drop=True)


def sound(rng, rows=600):
    return Sample(overlapping(rng, rows), overlapping(rng, LATER_ROWS))


def in_the_plane(rng, rows=250):
    return Sample(overlapping(rng, rows, features=2), overlapping(rng, LATER_ROWS, features=2))


def _in_two_campaigns(rng, rows, name, values):
    """Each campaign collected mostly one class. Later rows have both, and later `values`."""
    is_late = np.arange(rows) >= rows // 2
    y = (is_late ^ (rng.random(rows) < 0.01)).astype(int)
    table = overlapping(rng, rows, y=y).assign(**{name: values[:rows]})
    next_values = rng.choice(values[rows:], LATER_ROWS)
    return Sample(shuffled(rng, table), overlapping(rng, LATER_ROWS).assign(**{name: next_values}))


def with_serial(rng, rows=600):
    return _in_two_campaigns(rng, rows, "ticket", 7000 + np.arange(rows + rows // 2))


def with_numeric_date(rng, rows=600):
    days = np.sort(np.append(rng.integers(240, size=rows), rng.integers(240, 330, size=90)))
    dates = pd.Timestamp("2023-01-01") + pd.to_timedelta(days, "D")
    return _in_two_campaigns(rng, rows, "seen", dates.strftime("%Y%m%d").astype(int))


def with_stale_label_copy(rng, rows=600):
    """The copy is filled in once the outcome is known. Until then it says "open"."""
    table, later = sound(rng, rows)
    status = np.where(table[LABEL] == "lost", "closed", "open")
    return Sample(table.assign(status=status), later.assign(status="open"))


def with_absent_label_copy(rng, rows=600):
    table, later = with_stale_label_copy(rng, rows)
    return Sample(table, later.drop(columns="status"))


def with_copies(rng, rows=150, times=4, decimals=4):
    table = overlapping(rng, rows, features=12, decimals=decimals)
    later = overlapping(rng, LATER_ROWS, features=12, decimals=decimals)
    return Sample(shuffled(rng, pd.concat([table] * times)), later)


def with_rounded_copies(rng):
    """No single column is fine enough to tell the copies by."""
    return with_copies(rng, decimals=1)


def in_runs(rng, groups=120, size=8):
    """Each thing is measured several times in a row, and no column says so."""

    def measured(things, times):
        rows = things.loc[things.index.repeat(times)].reset_index(drop=True)
        rows.iloc[:, :-1] += rng.normal(scale=0.3, size=rows.iloc[:, :-1].shape).round(4)
        return rows

    return Sample(
        measured(overlapping(rng, groups, features=12), size),
        measured(overlapping(rng, LATER_ROWS, features=12), 1),
    )


def with_groups(rng, groups=120, size=8, name="pump_id"):
    table, later = in_runs(rng, groups, size)
    table[name] = [f"P{row // size}" for row in range(len(table))]
    later[name] = [f"Q{row}" for row in range(len(later))]
    return Sample(shuffled(rng, table), later)


def drifting(rng, rows=900, degrees=90):
    """The line between the classes turns by so many `degrees` down the table, and then stays."""

    def turned(shares):
        X = rng.normal(size=(len(shares), 3))
        angles = np.radians(degrees) * shares
        return frame(X, (X[:, 0] * np.cos(angles) + X[:, 1] * np.sin(angles) > 0).astype(int))

    return Sample(turned(np.linspace(0, 1, rows)), turned(np.ones(LATER_ROWS)))


def drifting_by_date(rng, rows=900, style="%Y-%m-%d"):
    """Only a column of written dates tells the order."""
    table, later = drifting(rng, rows)
    dates = pd.date_range("2021-03-01", periods=rows).strftime(style)
    return Sample(shuffled(rng, table.assign(entered=dates)), later)


def shop(rng, rows):
    """Draw sound rows with an address, a category and numbers of unlike sizes."""
    table = overlapping(rng, rows, features=3, distance=3)
    table["x0"] = (50 + 8 * table["x0"]).round(2)
    table.insert(0, "contact", [f"buyer{n}@example.org" for n in rng.permutation(rows)])
    table.insert(1, "tariff", rng.choice(["basic", "plus"], rows))
    return table.rename(columns={"x0": "spend"})
