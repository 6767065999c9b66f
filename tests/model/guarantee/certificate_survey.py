"""How often the certificate is broken: `python -m tests.model.guarantee.certificate_survey TRIALS`.

It prints a Markdown table, and exits with 1 if the certificate fails or a control is not caught.
"""

import sys
from functools import partial

import numpy as np
from scipy import special, stats

from gemviz.model import UNKNOWN, compression_bound, fit_gem
from gemviz.model.data.population import Mechanism, Population
from gemviz.model.guarantee.certificate import certificate_of
from gemviz.model.validation.experiment import Experiment, inspect_trial
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import MechanismSource

CONFIDENCE = 0.95


def on_a_grid(side, dimension, classes, n, k, index):
    """A distribution on a few places, where ties abound and every error is known exactly."""
    places = np.indices((side,) * dimension).reshape(dimension, -1).T.astype(float)
    usual = (places.sum(axis=1) * classes // (dimension * side)).astype(int)
    mass = np.where(usual == np.arange(classes)[:, None], 1, 0.02)
    mass /= mass.sum()
    y, rows = np.divmod(
        np.random.default_rng(index).choice(mass.size, n, p=mass.ravel()), len(places)
    )
    fit = fit_gem(places[rows], y, k)
    answers = fit.predict(places)
    right = answers == np.arange(classes)[:, None]
    wrong = mass * ((answers != UNKNOWN) & ~right)
    return fit, places[rows], y, wrong.sum(), wrong.sum(1) / mass.sum(1), (mass * right).sum()


def from_a_mechanism(population, n, k, index):
    trial = inspect_trial(Experiment(MechanismSource(population, n), k), index)
    right = 1 - trial.real_error - trial.unknown
    return trial.fit, trial.X, trial.y, trial.real_error, trial.class_errors, right


def rare_chances(X):
    rare = special.expit(20 * (X.sum(axis=1) - 1.75))
    return np.array([1 - rare, rare])


RARE = Population(Mechanism("rare", "4% in one corner", np.copy, rare_chances))
SETTINGS = {
    "A 5 × 5 grid, 2 classes, N = 200, k = 10": partial(on_a_grid, 5, 2, 2, 200, 10),
    "An 8 × 8 grid, 3 classes, N = 200, k = 20": partial(on_a_grid, 8, 2, 3, 200, 20),
    "A class of 4%, N = 500, k = 15": partial(from_a_mechanism, RARE, 500, 15),
    "Complete fits of the square, N = 100, k = 60": partial(
        from_a_mechanism, Population(MECHANISMS["square"]), 100, 60
    ),
    "The flower, 6 classes, N = 300, k = 30": partial(
        from_a_mechanism, Population(MECHANISMS["flower"]), 300, 30
    ),
}
FOR_THE_CONTROL = partial(from_a_mechanism, Population(MECHANISMS["checkerboard"], 0.05), 1000, 50)


def broken_lines(trial):
    """Tell for `wrong`, `right`, `wrong_among_answers` and each class whether it is broken.

    The second row is for the control, which halves every s.
    """
    fit, X, y, wrong, by_class, right = trial
    classes, answers = range(len(by_class)), fit.predict(X)
    own = certificate_of(fit.support, y, answers, classes, CONFIDENCE)
    level = 1 - (1 - CONFIDENCE) / (len(classes) + 2)

    def halved(n, s):
        return compression_bound(int(n), int(s) // 2, confidence=level)

    not_right = {*fit.support, *np.flatnonzero(answers == UNKNOWN)} - {0}
    most, least = halved(fit.n - 1, len(fit.support)), 1 - halved(fit.n - 1, len(not_right))
    control = [halved(own.rows_by_class[c], own.support_by_class[c]) for c in classes]
    among = wrong / (wrong + right) if wrong else 0
    return [
        [wrong > most, right < least, among > among_most, *(by_class > np.array(bounds))]
        for most, least, among_most, bounds in (
            (own.wrong, own.right, own.wrong_among_answers, [*own.wrong_by_class.values()]),
            (most, least, most / (most + least), control),
        )
    ]


def survey(setting, trials):
    """Return the broken lines of the certificate and of the control, each as (trials, lines)."""
    return np.array([broken_lines(setting(index)) for index in range(trials)]).swapaxes(0, 1)


def is_caught(broken):
    test = stats.binomtest(int(broken.sum()), len(broken), 1 - CONFIDENCE, alternative="greater")
    return test.pvalue < 1e-3


def main(trials):
    print("| Setting | Trials with a broken line |\n|---|---|")
    good = True
    for name, setting in {**SETTINGS, "Noisy checks, N = 1,000, k = 50": FOR_THE_CONTROL}.items():
        own, control = survey(setting, trials)
        good &= own.any(axis=1).mean() <= 1 - CONFIDENCE
        print(f"| {name} | {own.any(axis=1).mean():.2%} |", flush=True)
    print("The control, line by line:", *(f"{share:.1%}" for share in control.mean(axis=0)))
    return 0 if good and all(map(is_caught, control.T)) else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
