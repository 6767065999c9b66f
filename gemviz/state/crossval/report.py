"""A cross-validation as words and cells, the same in the window and on the command line."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gemviz.files.csv_text import csv_text, text_cell
from gemviz.files.tables.wording import counted, listed, quoted
from gemviz.model.crossval.protocol import FOLDS
from gemviz.model.crossval.results import CrossValidation, Score
from gemviz.model.crossval.scoring import GEM
from gemviz.model.gem.ladders import PAPERS_LADDER

NO_VALUE = "-"
TIED_NOTE = "The data have ties, which the theorem does not cover, so k/N is approximate."
STANDARDISED_NOTE = "Each fold was standardised on its training rows, so k/N is approximate."
COMPARISON_NOTE = (
    "GEM is at the first k with no unknowns. Each SVM is at the parameters that did best on these "
    "very folds, which flatters it."
)


class Heading(NamedTuple):
    text: str
    explanation: str


K = Heading("k", "The number of support points. A larger k answers more often and errs more often.")
ERRORS = Heading("errors", "Test rows that got a wrong answer.")
UNKNOWN = Heading("unknown", "Test rows that got no answer, which is not an error.")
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
class Report:
    """`notes` say what was assumed about the data."""

    result: CrossValidation
    title: str
    feature_names: tuple[str, ...]
    class_names: tuple[str, str]
    notes: tuple[str, ...] = ()

    @property
    def subject(self) -> str:
        zero, one = map(quoted, self.class_names)
        rows, features = self.result.protocol.rows, counted(len(self.feature_names), "feature")
        return f"{self.title}: {rows:,} rows, {features}, {one} against {zero}."

    @property
    def method(self) -> str:
        protocol = self.result.protocol
        ladder = "" if protocol.ladder == PAPERS_LADDER else f" Regions: {protocol.ladder}."
        return (
            f"Ten folds with seed {protocol.seed}, each training on N = {protocol.n:,} rows and "
            f"testing {protocol.tested // FOLDS:,}.{ladder}"
        )

    @property
    def caveats(self) -> list[str]:
        tied = any(score.tied for score in self.result.scores)
        notes = TIED_NOTE * tied, STANDARDISED_NOTE * self.result.protocol.standardise
        return list(filter(None, notes))

    @property
    def failure_note(self) -> str:
        """Name the values of k that have no result, if there are any."""
        failures = self.result.failures
        if not failures:
            return ""
        return f"There is no result for k = {listed([f.k for f in failures])}. {failures[0]}"

    def score_cells(self) -> list[list[str]]:
        return [
            [
                *(f"{count:,}" for count in (s.k, s.errors, s.unknown, s.correct)),
                *(_cell(r, ".2%") for r in (s.error_rate, s.expected_rate, s.wrong_among_answers)),
            ]
            for s in self.result.scores
        ]

    def comparison_cells(self) -> list[list[str]]:
        return [
            [e.method, e.detail, _cell(e.errors, ","), _cell(self.result.scaled_errors(e), ",.1f")]
            for e in self.result.comparison
        ]

    def comparison_records(self) -> list[dict[str, object]]:
        return [
            {**entrant._asdict(), "scaled_errors": self.result.scaled_errors(entrant)}
            for entrant in self.result.comparison
        ]

    def as_csv(self) -> str:
        """One row for each k, then one for each method of the comparison."""
        records: Sequence[dict[str, object]] = [
            *({"method": GEM, **score_record(score)} for score in self.result.scores),
            *({"method": GEM, "k": f.k, "detail": str(f)} for f in self.result.failures),
            *self.comparison_records(),
        ]
        names = ("method", *SCORE_FIELDS, "scaled_errors", "detail")
        return csv_text(names, ([_csv_cell(row.get(name)) for row in records] for name in names))


def score_record(score: Score) -> dict[str, object]:
    return {name: getattr(score, name) for name in SCORE_FIELDS}


def _cell(value: float | None, style: str) -> str:
    return NO_VALUE if value is None else format(value, style)


def _csv_cell(value: object) -> str:
    if isinstance(value, str):
        return text_cell(value)
    return "" if value is None else repr(value)
