"""Our four ways on seven real tables: `python -m tests.paper.real_tables`."""

import warnings

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.model_selection import train_test_split

import gemviz
from tests.paper.campi import TABLES

RISK = 0.05
SPLITS = 20
# Each with its options, and the number of features that it is given.
WAYS = {
    "GEM, first two features": ({"method": "gem"}, 2),
    "GEM, all, unscaled": ({"method": "gem"}, None),
    "GEM, learned view": ({"view": "learned"}, None),
    "Hold-out, logistic": ({"method": "hold-out"}, None),
}
LOADERS = {
    "Breast cancer": lambda: datasets.load_breast_cancer(return_X_y=True),
    "Wine": lambda: datasets.load_wine(return_X_y=True),
    "Digits 0 to 3": lambda: datasets.load_digits(n_class=4, return_X_y=True),
    **{t.title: t.load for t in TABLES if t.title in ("Glass", "Pima", "BreastW", "Credit")},
}


def splits(X, y):
    return (train_test_split(X, y, test_size=0.3, random_state=seed) for seed in range(SPLITS))


def right_and_wrong(way, X, y):
    """Return the mean shares of the test rows."""
    options, width = WAYS[way]
    shares = []
    for train, test, labels, truth in splits(X[:, :width], y):
        table = pd.DataFrame(train).add_prefix("x").assign(label=labels)
        # Chance may withhold or refute a bound. The table gives the errors that were measured.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            model = gemviz.certify(table, "label", risk=RISK, **options)
            answers = model.predict(test)
        right = np.mean(answers == truth)
        shares.append((right, np.mean(answers != model.unknown) - right))
    return np.mean(shares, axis=0)


if __name__ == "__main__":
    print(f"| Table | {' | '.join(WAYS)} |\n|---|{'--:|' * len(WAYS)}")
    for title, load in LOADERS.items():
        if data := load():
            cells = ("{:.0%} ({:.1%})".format(*right_and_wrong(way, *data)) for way in WAYS)
            name = f"{title}, {data[0].shape[1]} features"
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
