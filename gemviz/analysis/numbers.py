"""Online prediction of numbers under a model, and what to say of a run."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gemviz.analysis.failures import reporting_failure
from gemviz.analysis.replay import OnlineResult, StepInWords, TcmSettings, p_value_text
from gemviz.errors import UserError
from gemviz.files.tables.table import Table
from gemviz.model.arrays import Floats, Ints
from gemviz.model.data.dataset import Dataset, no_such_column
from gemviz.model.data.schema import Feature, check_numbers, feature_of
from gemviz.model.statements.notes import missing_value_note
from gemviz.model.tcm.martingale import ALARM
from gemviz.model.tcm.sequences import NUMBER_SOURCES
from gemviz.model.tcm.values import MODELS, ValueRun, run_value_tcm
from gemviz.model.wording import counted, number_name, quoted

# A smaller share of repeated values would not move the error rate much.
MANY_REPEATS = 0.1
DRAWN_NUMBERS = 400


@dataclass(frozen=True, eq=False)
class ValueResult(OnlineResult[ValueRun]):
    """A run on the numbers of a `column`. `notes` say what was assumed or skipped."""

    column: str
    notes: tuple[str, ...]

    @property
    def model_title(self) -> str:
        return MODELS[self.run.model].title

    @property
    def verdict(self) -> str:
        if not self.alarm:
            return f"The martingale never passed {ALARM}, which does not show that the model holds."
        return f"The {self.model_title} model does not seem to hold: {self.alarm}."

    def counts(self, delta: float) -> dict[str, Ints]:
        return {"errors": np.cumsum(self.run.errors(delta))}

    def rates(self, deltas: Floats) -> dict[str, Floats]:
        missed = np.sort(self.run.p_values).searchsorted(deltas, "right")
        return {"errors": missed / max(len(self.run), 1)}

    @property
    def _likely_cause(self) -> str:
        repeats = len(self.run) - len(np.unique(self.run.values))
        if MODELS[self.run.model].whole_numbers or repeats < len(self.run) * MANY_REPEATS:
            return ""
        return (
            f". The likely cause is ties: {counted(repeats, 'value')} repeat earlier ones, as "
            f"rounded values do, and the {self.model_title} model assumes that none does"
        )

    def outcome(self, delta: float) -> list[str]:
        errors = self.errors(delta)
        return [
            f"At significance {delta}, {counted(errors, 'value')} "
            f"({errors / max(len(self.run), 1):.1%}) fell outside the prediction.",
            f"If the model holds, expect {self.expected_errors(delta)}.",
            *self.remarks(delta),
        ]

    def reading(self, step: int, revealed: bool, delta: float) -> StepInWords:
        prediction = _interval_in_words(*self.run.prediction(step, delta))
        if not revealed:
            return StepInWords(prediction, "The value is still hidden.")
        is_error = bool(self.run.p_values[step] <= delta)
        verdict = "an error" if is_error else "no error"
        return StepInWords(prediction, f"It was {self.run.values[step]:.6g}: {verdict}.", is_error)

    def sum_of(self, step: int) -> str:
        """Write out how the p-value of a step's true value comes about."""
        run = self.run
        value = run.values[step]
        stranger, tied = run.chances(step)
        if not tied:
            return f"p({value:.6g}) = the chance of a stranger value {p_value_text(stranger)}"
        ties = f" + {run.taus[step]:.4f} × {tied:.3f} tied"
        return f"p({value:.6g}) = {stranger:.3f} stranger{ties} {p_value_text(run.p_values[step])}"

    def fields(self, delta: float) -> dict[str, Any]:
        own = {"column": self.column, "model": self.run.model}
        return {**own, **super().fields(delta), "errors": self.errors(delta)}


def _interval_in_words(low: float, high: float) -> str:
    if np.isnan(low):
        return "Empty: every value is ruled out"
    if np.isinf(high):
        return "Any value" if np.isinf(low) else f"Any value from {low:.6g} up"
    # Enough digits to tell the ends apart, however far from 0 they are.
    digits = 3 + int(np.log10(max(abs(low), abs(high), high - low, 1e-300) / ((high - low) or 1)))
    digits = max(digits, len(f"{abs(high):.0f}"), 3)
    return f"From {low:.{digits}g} to {high:.{digits}g}".replace(" -", " −")


def replayed_values(table: Table, index: int, model: str, settings: TcmSettings) -> ValueResult:
    """Predict the numbers in a column of a table, skipping those that are missing.

    Raises:
        UserError: If the `model` rules out one of them.
    """
    column = table.columns[index]
    feature = feature_of(table.names[index], column, table.lines)
    result = _replayed(
        feature, column.numbers, table.lines, lambda row: column.texts[row], model, settings
    )
    return replace(result, notes=(*table.notes, *result.notes))


def replayed_feature(dataset: Dataset, name: str, model: str, settings: TcmSettings) -> ValueResult:
    """Do as `replayed_values`, for a feature of a dataset."""
    if name not in dataset.feature_names:
        raise no_such_column(name, dataset.column_names)
    index = dataset.feature_names.index(name)
    numbers = dataset.X[:, index]

    def text_of(row: int) -> str:
        return number_name(float(numbers[row]))

    return _replayed(dataset.features[index], numbers, dataset.lines, text_of, model, settings)


def replayed_draws(source: str, model: str, settings: TcmSettings) -> ValueResult:
    """Predict numbers from one of `NUMBER_SOURCES`, drawn with the settings' seed."""
    kind = NUMBER_SOURCES[source]
    numbers = kind.draw(DRAWN_NUMBERS, settings.seed)[settings.order(DRAWN_NUMBERS)]
    with reporting_failure("The TCM"):
        run = run_value_tcm(numbers, model, randomised=settings.randomised, seed=settings.seed)
    return ValueResult(settings, run, None, len(run), kind.title, ())


def _replayed(
    feature: Feature,
    numbers: Floats,
    lines: Ints,
    text_of: Callable[[int], str],
    model: str,
    settings: TcmSettings,
) -> ValueResult:
    rules = MODELS[model]
    check_numbers([feature])
    missing = np.isnan(numbers)
    ruled_out = np.flatnonzero(~missing & ~rules.allows(numbers))
    if len(ruled_out):
        row = ruled_out[0]
        more = len(ruled_out) - 1
        raise UserError(
            f"The {rules.title} model takes only {rules.rule}, but column {quoted(feature.name)} "
            f"has {quoted(text_of(row))} on line {lines[row]}"
            + (f", and {more:,} more that it rules out." if more else ".")
        )
    rows = np.flatnonzero(~missing)
    rows = rows[settings.order(len(rows))]
    with reporting_failure("The TCM"):
        run = run_value_tcm(
            numbers[rows], model, randomised=settings.randomised, seed=settings.seed
        )
    skipped = missing_value_note("Skipped", [feature], lines[missing].tolist())
    notes = tuple(filter(None, (feature.note, skipped)))
    return ValueResult(settings, run, lines[rows], len(run), feature.name, notes)
