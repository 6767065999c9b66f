"""The TCM written straight from the slides, in plain Python, to check the quick forms against."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np


def squared_distance(a, b):
    return sum((Fraction(p) - Fraction(q)) ** 2 for p, q in zip(a, b, strict=True))


def distance_table(X):
    """Exact: whole numbers stay so, and other floats become fractions."""
    if np.array_equal(X, np.round(X)):
        X = np.asarray(X).astype(int)
        return ((X[:, None] - X) ** 2).sum(axis=2).tolist()
    return [[squared_distance(a, b) for b in X] for a in X]


def ratio_scores(distances, y):
    def score(i):
        others = [j for j in range(len(y)) if j != i]
        same = min((distances[i][j] for j in others if y[j] == y[i]), default=math.inf)
        other = min((distances[i][j] for j in others if y[j] != y[i]), default=math.inf)
        if same == 0:
            return 0
        if same == math.inf or other == 0:
            return math.inf
        return 0 if other == math.inf else Fraction(same) / other

    return [score(i) for i in range(len(y))]


def universal_scores(distances, y, sigmas, fixed_k=None):
    k = min(len(y) - 1, fixed_k or math.ceil(math.sqrt(len(y))))

    def score(i):
        others = [j for j in range(len(y)) if j != i]
        others.sort(key=lambda j: (distances[i][j], abs(sigmas[i] - sigmas[j])))
        votes = Counter(y[j] for j in others[:k])
        guess = max(sorted(votes), key=votes.get)
        predictability = Fraction(votes[guess], k)
        return -predictability if y[i] == guess else predictability

    return [score(i) for i in range(len(y))] if k else [0]


def known_scores(chances_of_one, y):
    def score(chance, label):
        guess = int(chance > 0.5)
        return 0 if label == guess else max(chance, 1 - chance)

    return [score(chance, label) for chance, label in zip(chances_of_one, y, strict=False)]


def next_p_values(scores_of, y, label_count, tau):
    """`scores_of` scores the first examples, given a label for each of them."""
    p_values = []
    for label in range(label_count):
        scores = scores_of([*y, label])
        stranger = sum(score > scores[-1] for score in scores)
        p_values.append((stranger + tau * scores.count(scores[-1])) / len(scores))
    return p_values


def all_p_values(scores_of, y, label_count, taus):
    return [next_p_values(scores_of, y[:n], label_count, tau) for n, tau in enumerate(taus)]
