"""Our four ways on six real tables: `python -m tests.paper.real_tables`."""

import warnings

import numpy as np
from sklearn import datasets
from sklearn.model_selection import train_test_split

from gemviz.model import GEMClassifier, HoldOutClassifier
from tests.paper.campi import TABLES

RISK = 0.05
SPLITS = 20
# Each with the number of features that it is given.
WAYS = {
    "GEM, first two features": (lambda: GEMClassifier(risk=RISK), 2),
    "GEM, all, unscaled": (lambda: GEMClassifier(risk=RISK), None),
    "GEM, learned view": (lambda: GEMClassifier(risk=RISK, view="learned"), None),
    "Hold-out, logistic": (lambda: HoldOutClassifier(risk=RISK), None),
}
LOADERS = {
    "Breast cancer": lambda: datasets.load_breast_cancer(return_X_y=True),
    "Wine": lambda: datasets.load_wine(return_X_y=True),
    "Digits 0 to 3": lambda: datasets.load_digits(n_class=4, return_X_y=True),
    **{t.title: t.load for t in TABLES if t.title in ("Pima", "BreastW", "Credit")},
}


def splits(X, y):
    return (train_test_split(X, y, test_size=0.3, random_state=seed) for seed in range(SPLITS))


def right_and_wrong(way, X, y):
    """Return the mean shares of the test rows."""
    make, width = WAYS[way]
    shares = []
    for train, test, labels, truth in splits(X[:, :width], y):
        # Ties may push a bound past the risk. The table gives the errors that were measured.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            model = make().fit(train, labels)
        answers = model.predict(test)
        right = np.mean(answers == truth)
        shares.append((right, np.mean(answers != model.unknown_) - right))
    return np.mean(shares, axis=0)


if __name__ == "__main__":
    print(f"| Table | {' | '.join(WAYS)} |\n|---|{'--:|' * len(WAYS)}")
    for title, load in LOADERS.items():
        if data := load():
            cells = ("{:.0%} ({:.1%})".format(*right_and_wrong(way, *data)) for way in WAYS)
            name = f"{title}, {data[0].shape[1]} features"
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
