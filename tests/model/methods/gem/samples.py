"""Labelled points for the tests: in general position, and as far from it as possible."""

import numpy as np


def shells(rng, n, dimension, noise=0.1):
    """Concentric shells around row 0, so that curved regions are common in any dimension."""
    X = rng.normal(size=(n, dimension))
    X[0] /= 10
    shell = np.linalg.norm(X, axis=1).argsort().argsort() * 4 // n
    return X, (shell + (rng.random(n) < noise)) % 2


def grid(rng, n, dimension=2):
    """Whole numbers with repeats and twins. Row 0 is often in the middle."""
    reach = rng.integers(1, 5)
    X = rng.integers(-reach, reach + 1, (n, dimension)).astype(float)
    X[0] *= rng.integers(2)
    return X


def decimal_grid(rng, n):
    return np.round(grid(rng, n) / 10 + rng.integers(100, size=2) / 10, 1)


def turned_grid(rng, n):
    return grid(rng, n) @ rotation(rng, 2)


def stretched_grid(rng, n):
    return grid(rng, n) * rng.permutation([1, 1e6])


def jittered_grid(rng, n):
    return grid(rng, n) + rng.normal(size=(n, 2)) * 10 ** rng.uniform(-14, -5)


def line(rng, n):
    return np.outer(rng.normal(size=n), rng.normal(size=2)) + rng.normal(size=2)


def nearly_a_line(rng, n):
    return (rng.normal(size=(n, 2)) * [1, 10 ** rng.uniform(-14, -3)]) @ rotation(rng, 2)


def circles(rng, n):
    angles = rng.integers(24, size=n) * np.pi / 12
    X = np.column_stack((np.cos(angles), np.sin(angles))) * rng.integers(1, 3, (n, 1))
    X[0] *= rng.choice([0, 0.3, 1])
    return X


def near_duplicates(rng, n):
    originals = rng.normal(size=(n // 2 + 1, 2))
    return rng.choice(originals, n) + rng.normal(size=(n, 2)) * 10 ** rng.uniform(-16, -5)


def extreme_scale(rng, n):
    return grid(rng, n) * rng.choice([1e-60, 1e-45, 1e48])


def mixed_scales(rng, n):
    return rng.normal(size=(n, 2)) * 10 ** rng.uniform(-6, 6, (n, 1))


AWKWARD = [
    grid,
    decimal_grid,
    turned_grid,
    stretched_grid,
    jittered_grid,
    line,
    nearly_a_line,
    circles,
    near_duplicates,
    extreme_scale,
    mixed_scales,
]


def yes_no(rng, n, dimension):
    return (rng.random((n, dimension)) < rng.choice([0.2, 0.5])).astype(float)


def one_to_five(rng, n, dimension):
    """Row 0 is often in the middle, where no half-space will do."""
    X = rng.integers(1, 6, (n, dimension)).astype(float)
    if rng.integers(2):
        X[0] = 3
    return X


def one_hot(rng, n, dimension):
    """Groups of columns that each sum to 1, at times after a column of small integers."""
    numbers = int(rng.integers(2))
    groups = np.array_split(np.arange(numbers, dimension), rng.integers(1, (dimension + 1) // 2))
    X = one_to_five(rng, n, dimension)
    for group in groups:
        X[:, group] = np.eye(len(group))[rng.integers(len(group), size=n)]
    return X


def dependent(rng, n, dimension):
    """Measurements or scores, some columns of which are others in new units, copies or sums."""
    if rng.integers(2):
        X = one_to_five(rng, n, dimension)
    else:
        X = np.round(rng.normal(size=(n, dimension)), rng.choice([1, 15]))
        X[0] /= 10
    free = int(rng.choice([dimension - 1, rng.integers(2, dimension)]))
    for column in range(free, dimension):
        first, second = X[:, rng.choice(free, 2, replace=False)].T
        X[:, column] = (2.54 * first, 1.8 * first + 32, first, first + second)[rng.integers(4)]
    return X[:, rng.permutation(dimension)]


# Columns as real tables have them, for three or more features.
TABULAR = [yes_no, one_to_five, one_hot, dependent]


def random_labels(rng, n):
    """Balanced, or mostly against row 0 so that its region is hemmed in."""
    y = (rng.random(n) < rng.choice([0.5, 0.85])).astype(int)
    y[0] = 0
    return y


def rotation(rng, dimension):
    return np.linalg.qr(rng.normal(size=(dimension, dimension)))[0]
