"""The outcome of predicting a column of numbers, as text for people and as JSON for programs."""

import json
import math
import textwrap
from dataclasses import dataclass

from gemviz.cli.inputs.values import Series
from gemviz.cli.reports.tcm import TEXT_WIDTH, expected_errors
from gemviz.files.tables.wording import counted, quoted
from gemviz.model import ValueRun
from gemviz.model.tcm.order import ALARM, alarm_step
from gemviz.model.tcm.significance import error_band
from gemviz.model.tcm.values import MODELS


@dataclass(frozen=True)
class ValueReport:
    """A run over `series`, which is in the order that it took them."""

    series: Series
    run: ValueRun
    significance: float
    randomised: bool
    shuffled: bool
    seed: int

    def as_json(self) -> str:
        """Write the keys that docs/commands.md promises."""
        alarm = alarm_step(self.run.log_martingale)
        report = {
            "n": len(self.run),
            "column": self.series.name,
            "significance": self.significance,
            "model": self.run.model,
            "randomised": self.randomised,
            "shuffled": self.shuffled,
            "seed": self.seed,
            "errors": self._errors(),
            "error_band": [int(end) for end in error_band(len(self.run), self.significance)],
            "log10_martingale": self._log10_martingale(),
            "alarm_step": None if alarm is None else alarm + 1,
        }
        return json.dumps(report, indent=2, allow_nan=False)

    def as_text(self) -> str:
        lines = [
            self.setting,
            f"Model: {MODELS[self.run.model].title}",
            f"Column: {quoted(self.series.name)}",
            "",
            self.outcome,
            self.expectation,
            "",
            f"The martingale ended at 10^{self._log10_martingale():.1f}.",
            *textwrap.wrap(self.verdict, TEXT_WIDTH),
        ]
        return "\n".join(lines)

    @property
    def setting(self) -> str:
        kind = "Randomised" if self.randomised else "Deterministic"
        order = "shuffled" if self.shuffled else "in file order"
        return f"{kind} TCM on {counted(len(self.run), 'value')}, {order}, with seed {self.seed}"

    @property
    def outcome(self) -> str:
        errors = self._errors()
        return (
            f"At significance {self.significance}, {counted(errors, 'value')} "
            f"({errors / len(self.run):.1%}) fell outside the prediction."
        )

    @property
    def expectation(self) -> str:
        expected = expected_errors(len(self.run), self.significance, self.randomised)
        return f"If the model holds, expect {expected}."

    @property
    def verdict(self) -> str:
        if (step := alarm_step(self.run.log_martingale)) is None:
            return f"The martingale never passed {ALARM}, which does not show that the model holds."
        return (
            f"The {MODELS[self.run.model].title} model does not seem to hold: the martingale "
            f"passed {ALARM} at step {step + 1:,} (line {self.series.lines[step]})."
        )

    def _errors(self) -> int:
        return int(self.run.errors(self.significance).sum())

    def _log10_martingale(self) -> float:
        return float(self.run.log_martingale[-1]) / math.log(10)
