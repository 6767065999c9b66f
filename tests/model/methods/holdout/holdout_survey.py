"""The law with rows set aside: `python -m tests.model.methods.holdout.holdout_survey TRIALS`.

Each trial learns everything anew. It prints a table, and exits with 1 if a row falls short.
"""

import sys

import numpy as np
from scipy import special, stats
from sklearn.linear_model import LogisticRegression

from gemviz.model import HoldOutClassifier, fit_gem
from gemviz.model.data.encoding import View
from gemviz.model.data.population import Population
from gemviz.model.data.preparation import Partition, aside_rows
from gemviz.model.methods.gem.method import ideal_fit
from gemviz.model.methods.holdout.method import HoldOut
from gemviz.model.validation.experiment import Experiment, inspect_trial
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.scoring import Probes, normal_lattices, tally_of_answers
from gemviz.model.validation.sources import MechanismSource

ROWS, N, K = 150, 101, 5
LEVEL = 1e-3
FEATURES = 20
# Two classes are normal around plus and minus this.
CENTRE = np.linspace(0, 0.35, FEATURES)
OVERLAP = Experiment(
    MechanismSource(Population(MECHANISMS["gaussians"]), ROWS), K, method=HoldOut()
)


def wide_sample(index, centre=CENTRE):
    rng = np.random.default_rng(index)
    y = rng.integers(2, size=ROWS)
    return rng.normal(size=(ROWS, len(centre))) + (2 * y - 1)[:, None] * centre, y, rng


def hold_out(index):
    return inspect_trial(OVERLAP, index).real_error


def gem_in_the_view(index):
    X, y, rng = wide_sample(index)
    aside = aside_rows(ROWS, 1 / 3, seed=0)
    view = View.learned(X[aside], y[aside])
    rows = Partition.of(view.apply(X), y, aside).rows
    points, labels = view.apply(X)[rows], y[rows]
    # In the view, each class is normal in the plane.
    linear = view.axes / view.scales[:, None]
    spread = np.linalg.cholesky(linear.T @ linear)
    means = view.apply(np.array([-CENTRE, CENTRE]))
    normals = normal_lattices(2, 8000, rng)
    probes = [Probes(spread @ normals[:, c] + means[c, :, None], np.full(8000, c)) for c in (0, 1)]
    ideal = ideal_fit(fit_gem(points, labels, K), points, labels)
    return tally_of_answers(ideal, probes, 2).errors()[0, 0]


def same_rows_twice(index):
    """The control: a learner is certified on the rows that trained it."""
    X, y, _ = wide_sample(index)
    X, y = X[: N - 1], y[: N - 1]
    learner = LogisticRegression().fit(X, y)
    threshold = max(HoldOutClassifier(learner, K, set_aside=0).fit(X, y)._fit.threshold, 0)
    (weights,), (offset,) = learner.coef_, learner.intercept_
    beyond = (-weights @ CENTRE + np.array([offset, -offset]) - threshold) / np.linalg.norm(weights)
    return special.ndtr(beyond).mean()


def p_values(trial, count):
    """Return the mean error, and the p-values of the law and of that for k + 1."""
    errors = np.array([trial(index) for index in range(count)])
    tests = (stats.kstest(errors, stats.beta(k, N - k).cdf) for k in (K, K + 1))
    return errors.mean(), *(test.pvalue for test in tests)


def main(count):
    print("| Trials of | Mean error | p | p for k + 1 |\n|---|---|---|---|")
    good = True
    for name, trial, holds in (
        ("The logistic hold-out, on two Gaussians", hold_out, True),
        (f"Ideal GEM, in the learned view of {FEATURES} features", gem_in_the_view, True),
        ("The control, which learns and certifies on the same rows", same_rows_twice, False),
    ):
        mean, own, other = p_values(trial, count)
        good &= (own > LEVEL > other) if holds else own < LEVEL
        print(f"| {name} | {mean:.2%} | {own:.2g} | {other:.0e} |", flush=True)
    return 0 if good else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
