"""Ten-fold cross-validation of a recipe, with its results as sentences, tables and JSON."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import chain, repeat
from typing import Any, NamedTuple

from gemviz.analysis.failures import reporting_failure
from gemviz.errors import UsageError, UserError
from gemviz.files.exports import csv_text, text_cell
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.recipe import Recipe
from gemviz.model.methods.registry import PAPERS_METHOD
from gemviz.model.statements.caveats import EDITED, STANDARDISED, Caveat, caveat_fields, of_ties
from gemviz.model.validation.crossval import cross_validating
from gemviz.model.validation.folds import FOLDS, CrossValidation, FoldCounts, FoldPlan, ScoreAtK
from gemviz.model.wording import listed, quoted
from gemviz.model.work import PATIENCE, Work, in_thread

NO_VALUE = "-"
TIED_NOTE = "The data have ties, which the theorem does not cover, so k/N is approximate."
COMPARISON_NOTE = (
    "Our method is at the first k that answers every row. Each SVM is at the parameters that did "
    "best on these very folds, which flatters it."
)


class Heading(NamedTuple):
    """A column's heading in a table of results, and what the column means."""

    text: str
    explanation: str


K = Heading("k", "The number of support points. A larger k answers more often and errs more often.")
ERRORS = Heading("errors", "Test rows that got a wrong answer.")
UNKNOWN = Heading(
    "no answer", "Test rows that got none, which is not an error. The paper says unknown."
)
CORRECT = Heading("correct", "Test rows that got the right answer.")
ERROR_RATE = Heading("error rate", "The share of all test rows that got a wrong answer.")
EXPECTED = Heading(
    "expected k/N",
    "What the theory says that the error rate is on average; less once every row gets an answer.",
)
WRONG_ANSWERS = Heading(
    "wrong answers", "The share of the answers that are wrong. The guarantee is not about this."
)
SCORE_HEADINGS = (K, ERRORS, UNKNOWN, CORRECT, ERROR_RATE, EXPECTED, WRONG_ANSWERS)
CLASS_HEADINGS = (
    K,
    Heading("class", "The true class of these test rows."),
    ERRORS,
    UNKNOWN,
    CORRECT,
    Heading("error rate", "The share of this class's test rows that got a wrong answer."),
)
CLASS_COLUMN = (1,)
COMPARISON_HEADINGS = (
    Heading("method", "All are trained and tested on the same folds."),
    Heading("parameters", COMPARISON_NOTE),
    ERRORS,
    Heading("scaled", "The errors, scaled from the test rows to all rows, as in the paper."),
)
# The columns of the comparison that hold words, not numbers.
WORDY_COLUMNS = (0, 1)

SCORE_FIELDS = (
    "k",
    "errors",
    "unknown",
    "correct",
    "error_rate",
    "expected_rate",
    "wrong_among_answers",
)


@dataclass(frozen=True)
class CrossValidationResult:
    """The outcome of the ten folds, with the data that they were made from."""

    data: Prepared
    outcome: CrossValidation

    @property
    def subject(self) -> str:
        """One line on the data: its title, rows, features and classes."""
        names = self.data.points.class_names
        classes = f"{len(names):,} classes"
        if len(names) == 2:
            classes = " against ".join(map(quoted, reversed(names)))
        rows = self.outcome.protocol.rows
        features = self.data.features_used
        return f"{self.data.points.title}: {rows:,} rows, {features}, {classes}."

    @property
    def setting(self) -> str:
        protocol = self.outcome.protocol
        aside = f"setting {protocol.share:.0%} aside, " if protocol.share else ""
        method = "" if protocol.method.name == PAPERS_METHOD.name else f"{protocol.method.title}: "
        tested = protocol.tested // FOLDS
        return (
            f"{method}Ten folds with seed {protocol.seed}, each {aside}training on "
            f"N = {protocol.n:,} rows and testing {tested:,}{protocol.method.remark}."
        )

    @property
    def caveats(self) -> tuple[Caveat, ...]:
        """The folds are shuffled, so neither the order nor the starting point matters."""
        edited = (EDITED,) if "edited" in self.data.points.hand_edits else ()
        protocol = self.outcome.protocol
        scaled = (STANDARDISED,) if protocol.standardise and not protocol.share else ()
        tied = any(score.tied for score in self.outcome.scores)
        return (*edited, *scaled, *of_ties(TIED_NOTE if tied else "", approximate=True))

    def fields(self) -> dict[str, Any]:
        outcome = self.outcome
        protocol = outcome.protocol
        return {
            "rows": protocol.rows,
            "n": protocol.n,
            "tested": protocol.tested,
            "features": self.data.rows.feature_names,
            "classes": self.data.points.class_names,
            "seed": protocol.seed,
            "standardised": protocol.standardise,
            "method": protocol.method.name,
            **protocol.method.settings,
            "set_aside": protocol.share,
            "results": [
                {
                    **score_record(score),
                    "tied": score.tied,
                    "by_class": {name: counts._asdict() for name, counts in self._by_class(score)},
                }
                for score in outcome.scores
            ],
            "failures": [failure._asdict() for failure in outcome.failures],
            "comparison": self.comparison_records(),
            "caveats": caveat_fields(self.caveats),
        }

    @property
    def failure_note(self) -> str:
        """Name the values of k that have no result, if there are any."""
        failures = self.outcome.failures
        if not failures:
            return ""
        return f"There is no result for k = {listed([f.k for f in failures])}. {failures[0]}"

    def score_cells(self) -> list[list[str]]:
        rows = []
        for score in self.outcome.scores:
            counts = (score.k, score.errors, score.unknown, score.correct)
            rates = (score.error_rate, score.expected_rate, score.wrong_among_answers)
            rows.append([f"{count:,}" for count in counts] + [_cell(rate, ".2%") for rate in rates])
        return rows

    def class_cells(self) -> list[list[str]]:
        return [
            [
                f"{score.k:,}",
                name,
                *(f"{count:,}" for count in counts),
                _cell(counts.errors / sum(counts) if any(counts) else None, ".2%"),
            ]
            for score in self.outcome.scores
            for name, counts in self._by_class(score)
        ]

    def _by_class(self, score: ScoreAtK) -> Iterable[tuple[str, FoldCounts]]:
        """Pair each class with its counts, which are zero if the score has none for it."""
        counts = chain(score.by_class, repeat(FoldCounts(0, 0, 0)))
        return zip(self.data.points.class_names, counts, strict=False)

    def comparison_cells(self) -> list[list[str]]:
        return [
            [e.method, e.detail, _cell(e.errors, ","), _cell(self.outcome.scaled_errors(e), ",.1f")]
            for e in self.outcome.comparison
        ]

    def comparison_records(self) -> list[dict[str, object]]:
        return [
            {**entrant._asdict(), "scaled_errors": self.outcome.scaled_errors(entrant)}
            for entrant in self.outcome.comparison
        ]

    def as_csv(self) -> str:
        """One row for each k, then for each method of the comparison, then for each k and class."""
        title = self.outcome.protocol.method.title
        records: Sequence[dict[str, object]] = [
            *({"method": title, **score_record(score)} for score in self.outcome.scores),
            *({"method": title, "k": f.k, "detail": str(f)} for f in self.outcome.failures),
            *self.comparison_records(),
            *(
                {"method": title, "k": score.k, "class": name, **counts._asdict()}
                for score in self.outcome.scores
                for name, counts in self._by_class(score)
            ),
        ]
        names = ("method", *SCORE_FIELDS, "scaled_errors", "detail", "class")
        return csv_text(names, ([_csv_cell(row.get(name)) for row in records] for name in names))


def rows_to_fold(dataset: Dataset) -> Dataset:
    """Return the whole table if only a starting point was chosen, since folds have their own."""
    source = dataset.source
    only_started = dataset.hand_edits == {"start_chosen"}
    if source is not None and only_started and source.class_names == dataset.class_names:
        return source
    return dataset


def cross_validation(
    dataset: Dataset,
    recipe: Recipe,
    ks: Sequence[int],
    seed: int,
    compare: bool,
    executor: Executor,
) -> Work[CrossValidationResult]:
    """Try the recipe at these `ks`. The folds depend on the `seed`, and not on the recipe's order.

    Raises:
        UserError: If the data or the `ks` do not suit ten folds, or a worker fails.
    """
    preparation = replace(recipe.preparation, shuffle_seed=None, keep_order=True)
    data = yield from in_thread(
        lambda: Prepared(rows_to_fold(dataset), preparation, recipe.method.default_set_aside)
    )
    # The rows of one group must not be on both sides of a fold.
    rows = data.labelled.taken(data.file_order)
    scaled = preparation.standardised
    view = bool(preparation.view)
    try:
        protocol = FoldPlan(
            rows.X,
            rows.y,
            tuple(ks),
            seed,
            scaled,
            compare,
            recipe.method,
            data.own_share,
            rows.features,
            view,
        )
    except ValueError as error:
        error_type = UserError if len(rows) < FOLDS else UsageError
        raise error_type(f"{error}.") from None
    with reporting_failure("A fold"):
        outcome = yield from cross_validating(protocol, executor, PATIENCE)
    return CrossValidationResult(data, outcome)


def score_record(score: ScoreAtK) -> dict[str, object]:
    return {name: getattr(score, name) for name in SCORE_FIELDS}


def _cell(value: float | None, style: str) -> str:
    return NO_VALUE if value is None else format(value, style)


def _csv_cell(value: object) -> str:
    if isinstance(value, str):
        return text_cell(value)
    return "" if value is None else repr(value)
