"""Rewrites the tables of docs/results.md: `python -m tests.paper`."""

import sys
from pathlib import Path
from statistics import mean

from gemviz.analysis.workers import Workers
from gemviz.model.validation.folds import FoldPlan
from tests.paper.campi import METHODS, NEEDS_DATA, TABLES
from tests.running import cross_validate

PAGE = Path(__file__).parents[2] / "docs" / "results.md"
MARK = "<!-- Everything below is written by `python -m tests.paper`. -->\n"
SEEDS = range(5)
COUNTS = ("errors", "unknown", "correct")


def main():
    data = [table.load() for table in TABLES]
    if None in data:
        sys.exit(f"The paper's data sets are missing: {NEEDS_DATA}.")
    with Workers() as workers:
        runs = {
            table: shuffles(table, X, y, workers)
            for table, (X, y) in zip(TABLES, data, strict=True)
        }
    sections = [*(scores_section(*pair) for pair in runs.items()), comparison_section(runs)]
    prose = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    PAGE.write_text("\n".join([prose + MARK, *sections]), encoding="utf-8")


def shuffles(table, X, y, workers):
    print(table.title, file=sys.stderr)
    compare = bool(table.comparison)
    runs = [
        cross_validate(FoldPlan(X, y, table.ks, seed, compare=compare), workers) for seed in SEEDS
    ]
    for run in runs:
        if run.failures:
            sys.exit(f"Seed {run.protocol.seed}: {run.failures[0]}")
    return runs


def scores_section(table, runs):
    protocol = runs[0].protocol
    rows = []
    for column, scores in enumerate(zip(*(run.scores for run in runs), strict=True)):
        rate = mean(score.error_rate for score in scores)
        row = [scores[0].k, f"{scores[0].expected_rate:.2%}", f"{rate:.2%}"]
        for count in COUNTS:
            row += [getattr(table, count)[column], spread([getattr(s, count) for s in scores])]
        rows.append(row)
    headings = ["k", "k/N", "Our error rate"]
    headings += [text for count in COUNTS for text in (f"{count.title()}: paper", "ours")]
    return (
        f"## Table {table.number}: {table.title}\n\n"
        f"{protocol.rows} rows, {protocol.X.shape[1]} features, N = {protocol.n}, "
        f"{protocol.tested} test rows.\n\n{markdown(headings, rows)}"
    )


def comparison_section(all_runs):
    rows = []
    for table, runs in all_runs.items():
        if table.comparison:
            errors = [map(run.scaled_errors, run.comparison) for run in runs]
            ours = [spread(shuffled) for shuffled in zip(*errors, strict=True)]
            ks = ", ".join(run.comparison[0].detail.removeprefix("k = ") for run in runs)
            rows.append([f"{table.title}: paper", table.ks[-1], *table.comparison])
            rows.append(["ours", ks, *ours, "", ""])
    return (
        "## Table 10: comparison\n\nErrors, scaled to the whole table. The figures of the set "
        "covering machine (SCM) are the paper's alone.\n\n"
        + markdown(["Set", "GEM's k", *METHODS], rows)
    )


def spread(values):
    """Write a mean and a range, and own up to any shuffle without a result."""
    known = [value for value in values if value is not None]
    if not known:
        return "no result"
    some = f", {len(known)} of {len(values)} shuffles" if len(known) < len(values) else ""
    return f"{mean(known):.1f} ({min(known):.0f}–{max(known):.0f}{some})"


def markdown(headings, rows):
    lines = [headings, ["--:"] * len(headings), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


if __name__ == "__main__":
    main()
