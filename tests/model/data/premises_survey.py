"""The repairs, on fresh tables: `python -m tests.model.data.premises_survey TABLES`.

It prints three tables, and exits with 1 if a row falls short.
"""

import sys
import warnings
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import stats

import gemviz
from gemviz.analysis.choices import Choices, settle_table
from gemviz.analysis.fit import fitted
from gemviz.analysis.keywords import table_of_frame
from gemviz.errors import UsageError
from gemviz.files.tables.reading import GUESSED
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.gem.method import Gem
from gemviz.model.methods.looking import after_looking
from tests.model.data import flawed_tables as tables
from tests.model.data.flawed_tables import LABEL
from tests.paper.campi import TABLES

RISK = 0.1
# The shares that may break a bound, lose a sound table's guarantee, and refute a sound batch.
ALLOWED, MAX_LOST, MAX_REFUTED = 0.05, 1 / 200, 1 / 1000
LEVEL = 1e-3
K, SEEDS, LADDERS = 10, 10, ("ellipsoids", "spheres")
BATCH_SIZES = (20, 100, 500, 2000)


def settled(table, **choices):
    rows = table_of_frame(table, GUESSED)
    return settle_table(rows, "survey", Choices(label=LABEL, **choices))


def verdict(model, later):
    """Say what became of a model's bound on the `later` rows."""
    if model.bound is None:
        return "withheld"
    if not {*model.features} <= {*later.columns}:
        return "unusable"
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        answers = model.predict(later[[*model.features]])
    wrong = (answers != model.unknown) & (answers != later[LABEL].to_numpy())
    return "broken" if wrong.mean() > model.bound else "held"


def by_default(table):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return gemviz.certify(table, LABEL, risk=RISK)


def with_every_column(table):
    return gemviz.certify(table, LABEL, risk=RISK, features=[*table.columns.drop(LABEL)])


def counting_copies(table):
    data, recipe, *_ = settled(table, risk=RISK)
    unaware = replace(data.dataset, copied_lines=())
    return fitted(Prepared(unaware, recipe.preparation), recipe).model


def without_groups(table):
    return gemviz.certify(table, LABEL, risk=RISK, exclude=["pump_id"])


def ignoring_the_order(table):
    return gemviz.certify(table, LABEL, risk=RISK, shuffle=True)


def best_of_tries(table, change):
    """Try seeds and ladders for GEM, and go back to what answered most. `change` takes a step."""
    data, first, *_ = settled(table, k=K, set_aside=0.2)
    results = []
    for seed in range(SEEDS):
        data = Prepared(data.dataset, replace(first.preparation, aside_seed=seed))
        for ladder in LADDERS:
            recipe = replace(first, preparation=data.preparation, method=Gem(ladder))
            results.append(fitted(data, recipe))
    best = min(results, key=lambda result: result.unknown_points)
    recipe = results[0].recipe
    for step in (*results[1:], best):
        recipe = change(recipe, step.recipe, data.dataset)
    return fitted(best.data, recipe).model


covering_the_tries = partial(best_of_tries, change=after_looking)
forgetting_the_tries = partial(best_of_tries, change=lambda seen, new, dataset: new)

# Each flaw has its generator, the way with the repair, and the control without it.
FLAWS = {
    "A serial number": (tables.with_serial, by_default, with_every_column),
    "A date as a number": (tables.with_numeric_date, by_default, with_every_column),
    "A label copy, stale later": (tables.with_stale_label_copy, by_default, with_every_column),
    "A label copy, absent later": (tables.with_absent_label_copy, by_default, with_every_column),
    "Copied rows": (tables.with_copies, by_default, counting_copies),
    "Copied rows, with one decimal": (tables.with_rounded_copies, by_default, counting_copies),
    "Groups": (tables.with_groups, by_default, without_groups),
    "Groups in runs, with no id": (tables.in_runs, by_default, ignoring_the_order),
    "Drift": (tables.drifting, by_default, ignoring_the_order),
    "Drift, by a written date": (tables.drifting_by_date, by_default, ignoring_the_order),
    "The best of 20 tries": (tables.in_the_plane, covering_the_tries, forgetting_the_tries),
}


def verdicts(flaw, count):
    """Count the verdicts with the repair, and those of the control on the same tables."""
    generate, repair, control = FLAWS[flaw]
    repaired, controlled = Counter(), Counter()
    for index in range(count):
        table, later = generate(np.random.default_rng(index))
        repaired[verdict(repair(table), later)] += 1
        controlled[verdict(control(table), later)] += 1
    return repaired, controlled


def failures(counts):
    return counts["broken"] + counts["unusable"]


def is_too_often(events, trials, allowed):
    return stats.binomtest(events, trials, allowed, alternative="greater").pvalue < LEVEL


def generated_table(rng):
    """Draw independent rows, in columns of the kinds that might be taken for a flaw."""
    rows = int(np.exp(rng.uniform(np.log(60), np.log(3000))))
    table = tables.overlapping(rng, rows, rng.integers(1, 9), rng.uniform(0, 5), rng.integers(5))
    extras = {
        "age": rng.integers(18, 90, rows),
        "income": rng.lognormal(10, 0.5, rows).round(),
        "visits": rng.poisson(2, rows),
        "member": rng.integers(2, size=rows),
        "town": [f"town {code}" for code in rng.integers(30, size=rows)],
        "dose": np.where(rng.random(rows) < 0.1, np.nan, rng.exponential(size=rows).round(2)),
        "id": rng.permutation(rows),
        "entered": pd.Timestamp("2022-01-01") + pd.to_timedelta(rng.integers(700, size=rows), "D"),
    }
    return table.assign(**{name: values for name, values in extras.items() if rng.random() < 0.4})


def sorted_table(rng):
    return generated_table(rng).sort_values(rng.choice([LABEL, "x0"]), kind="stable")


def paper_tables():
    """Return those of the paper's tables that are at hand, with every digit of their cells."""
    loaded = filter(None, (table.load() for table in TABLES))
    return [tables.frame(X, y.astype(int), decimals=10) for X, y in loaded]


def loses_its_guarantee(table):
    """Tell whether a table gets a question, or no bound."""
    try:
        data, recipe, *_ = settled(table)
    except UsageError:
        return True
    return fitted(data, recipe).guarantee.bound is None


def refuted_batches(index, rounds):
    """Return the `verdict` on a table's bound, and how many batches from its source refute it."""
    rng = np.random.default_rng(index)
    # Long tails and a rare category make some rows unfamiliar by chance.
    rows = tables.overlapping(rng, 600 + rounds * sum(BATCH_SIZES))
    rows["debt"] = rng.lognormal(0, 1.5, len(rows))
    rows["tariff"] = rng.choice(["basic", "plus", "staff"], len(rows), p=[0.6, 0.395, 0.005])
    model = by_default(rows[:600])
    ends = 600 + np.cumsum([0, *BATCH_SIZES * rounds])
    refuted = sum(bool(model.check(rows[a:b]).refuted) for a, b in pairwise(ends))
    return verdict(model, rows[600:]), refuted


def survey_flaws(count):
    print("| Flaw | Bound broken | Withheld | The control fails |\n|---|--:|--:|--:|")
    good = True
    for flaw in FLAWS:
        repaired, controlled = verdicts(flaw, count)
        good &= not is_too_often(failures(repaired), count, ALLOWED)
        good &= is_too_often(failures(controlled), count, ALLOWED)
        cells = (failures(repaired), repaired["withheld"], failures(controlled))
        print(f"| {flaw} | {' | '.join(f'{cell / count:.1%}' for cell in cells)} |", flush=True)
    return good


def survey_sound_tables(count):
    print("\n| Sound tables | Tried | Lost the guarantee |\n|---|--:|--:|")
    rng, real = np.random.default_rng(0), paper_tables()
    kinds = {
        "The paper's": (real, 0),
        "The paper's, shuffled": (
            (tables.shuffled(rng, t) for t in real * (count // 2)),
            MAX_LOST,
        ),
        "Generated": ((generated_table(rng) for _ in range(4 * count)), MAX_LOST),
        "Generated, and sorted": ((sorted_table(rng) for _ in range(2 * count)), MAX_LOST),
    }
    good = True
    for kind, (frames, allowed) in kinds.items():
        lost = [loses_its_guarantee(table) for table in frames]
        good &= sum(lost) <= allowed * len(lost)
        print(f"| {kind} | {len(lost):,} | {sum(lost)} |", flush=True)
    return good


def survey_sound_batches(count, rounds=5):
    """One bound in twenty is broken by chance, and a batch that refutes such a one is right."""
    batches, refuted = Counter(), Counter()
    for index in range(count):
        outcome, refuting = refuted_batches(index, rounds)
        batches[outcome] += rounds * len(BATCH_SIZES)
        refuted[outcome] += refuting
    print("\n| The bound was | Sound batches | Refuted |\n|---|--:|--:|")
    for outcome, size in batches.most_common():
        print(f"| {outcome} | {size:,} | {refuted[outcome]} |")
    return not is_too_often(refuted["held"], batches["held"], MAX_REFUTED)


def main(count):
    good = [survey(count) for survey in (survey_flaws, survey_sound_tables, survey_sound_batches)]
    return 0 if all(good) else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
