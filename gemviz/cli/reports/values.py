"""The outcome of predicting a column of numbers, as text for people and as JSON for programs."""

import textwrap
from dataclasses import dataclass

from gemviz.cli.inputs.values import Series
from gemviz.cli.reports.layout import TEXT_WIDTH, json_text
from gemviz.cli.reports.online import OnlineReport
from gemviz.files.tables.wording import counted, quoted
from gemviz.model import ValueRun
from gemviz.model.tcm.order import ALARM, alarm_step
from gemviz.model.tcm.values import MODELS


@dataclass(frozen=True)
class ValueReport(OnlineReport[ValueRun]):
    """A run over `series`, which is in the order that it took them."""

    series: Series

    def as_json(self) -> str:
        report = self._fields(
            data={"column": self.series.name},
            method={"model": self.run.model},
            counts={"errors": self._errors()},
        )
        return json_text(report)

    def as_text(self) -> str:
        lines = [
            self.setting,
            f"Model: {MODELS[self.run.model].title}",
            f"Column: {quoted(self.series.name)}",
            "",
            self.outcome,
            self.expectation,
            "",
            self._martingale_line(),
            *textwrap.wrap(self.verdict, TEXT_WIDTH),
        ]
        return "\n".join(lines)

    @property
    def setting(self) -> str:
        return self._setting("value")

    @property
    def outcome(self) -> str:
        errors = self._errors()
        return (
            f"At significance {self.significance}, {counted(errors, 'value')} "
            f"({errors / len(self.run):.1%}) fell outside the prediction."
        )

    @property
    def expectation(self) -> str:
        return f"If the model holds, expect {self._expected_errors()}."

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
