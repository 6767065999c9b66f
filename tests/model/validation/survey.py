"""Tests the law on every mechanism: `python -m tests.model.validation.survey TRIALS [N,K …]`.

It prints a Markdown table, and exits with 1 if any row falls short.
"""

import sys
from itertools import product

from scipy import stats

from gemviz.analysis.workers import Workers
from gemviz.model.data.population import Population
from gemviz.model.validation.cheats import SHIFTED
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import MechanismSource
from tests.running import run_trials

SIZES = ((200, 5), (200, 20), (50, 3))
LEVEL = 1e-4
# The control fails so plainly that it needs few trials.
CONTROL_TRIALS = 200
COLUMNS = "Mechanism, Noise, N, k, k/N, Ideal, Real, Over bound, p, p for k + 1, p shifted"


def p_value(errors, n, k):
    return stats.kstest(errors, stats.beta(k, n - k).cdf).pvalue


def survey_row(population, n, k, count, seed, workers):
    """Return a row's cells, and whether it shows all that it should."""
    source = MechanismSource(population, n)
    trials = run_trials(Experiment(source, k, seed), count, workers)
    control = run_trials(Experiment(source, k, seed, cheat=SHIFTED), CONTROL_TRIALS, workers)
    ideal, real = trials.ideal_errors, trials.real_errors
    right, *wrong = (
        p_value(ideal, n, k),
        p_value(ideal, n, k + 1),
        p_value(control.ideal_errors, n, k),
    )
    cells = [population.mechanism.name, f"{population.noise:.0%}", str(n), str(k)]
    cells += [f"{share:.2%}" for share in (k / n, ideal.mean(), real.mean())]
    cells += [f"{(ideal > stats.beta(k, n - k).ppf(0.95)).mean():.1%}", f"{right:.2g}"]
    cells += [f"{p:.0e}" if p else "0" for p in wrong]
    return cells, right > LEVEL > max(wrong) and (real <= ideal).all()


def main(count, sizes):
    columns = COLUMNS.split(", ")
    print("|", " | ".join(columns), "|\n|" + "---|" * len(columns))
    all_good = True
    with Workers() as workers:
        # A seed for each row keeps the rows independent.
        for seed, ((n, k), name, noise) in enumerate(product(sizes, MECHANISMS, (0, 0.1))):
            cells, good = survey_row(
                Population(MECHANISMS[name], noise), n, k, count, seed, workers
            )
            print("|", " | ".join(cells), "|" if good else "| FAILED", flush=True)
            all_good &= good
    return 0 if all_good else 1


if __name__ == "__main__":
    asked = [tuple(map(int, size.split(","))) for size in sys.argv[2:]]
    sys.exit(main(int(sys.argv[1]), asked or SIZES))
