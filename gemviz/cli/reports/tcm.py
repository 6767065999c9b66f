"""The outcome of online prediction, as text for people and as JSON for programs."""

import json
import math
import textwrap
from dataclasses import dataclass

import numpy as np

from gemviz.cli.inputs.all_classes import Examples
from gemviz.files.tables.wording import counted, listed
from gemviz.model import TcmRun
from gemviz.model.tcm.measures import MEASURES
from gemviz.model.tcm.order import ALARM, alarm_step, labels_come_in_blocks
from gemviz.model.tcm.significance import error_band

TEXT_WIDTH = 100


def expected_errors(n: int, significance: float, randomised: bool) -> str:
    mean, (low, high) = f"{significance * n:,.1f}", map(int, error_band(n, significance))
    if randomised:
        return f"{mean} errors, and from {low:,} to {high:,} in 95% of runs or more"
    return f"at most {mean} errors, and at most {high:,} in 95% of runs or more"


@dataclass(frozen=True)
class TcmReport:
    """A run over `examples`, which are in the order that it took them."""

    examples: Examples
    run: TcmRun
    significance: float
    measure: str
    randomised: bool
    shuffled: bool
    seed: int

    def as_json(self) -> str:
        """Write the keys that docs/commands.md promises."""
        errors, uncertain, empty = self._totals()
        alarm = alarm_step(self.run.log_martingale)
        report = {
            "n": len(self.run),
            "features": self.examples.feature_names,
            "classes": self.examples.class_names,
            "significance": self.significance,
            "measure": self.measure,
            "randomised": self.randomised,
            "shuffled": self.shuffled,
            "seed": self.seed,
            "errors": errors,
            "uncertain": uncertain,
            "empty": empty,
            "error_band": self._band(),
            "log10_martingale": self._log10_martingale(),
            "alarm_step": None if alarm is None else alarm + 1,
            "labels_in_blocks": labels_come_in_blocks(self.examples.y),
        }
        return json.dumps(report, indent=2, allow_nan=False)

    def as_text(self) -> str:
        parts = (self._data(), self._counts(), self._order())
        return "\n\n".join("\n".join(lines) for lines in parts)

    def _data(self) -> list[str]:
        examples = self.examples
        sizes = zip(examples.class_names, np.bincount(examples.y), strict=True)
        classes = [f"{name} ({counted(size, 'point')})" for name, size in sizes]
        kind = "Randomised" if self.randomised else "Deterministic"
        order = "shuffled" if self.shuffled else "in file order"
        return [
            f"{kind} TCM on {counted(len(self.run), 'row')}, {order}, with seed {self.seed}",
            f"Measure: {MEASURES[self.measure].title}",
            *textwrap.wrap(f"Features: {listed(examples.feature_names)}", TEXT_WIDTH),
            *textwrap.wrap(f"Classes: {listed(classes)}", TEXT_WIDTH),
        ]

    def _counts(self) -> list[str]:
        n = len(self.run)
        rows = zip(
            ("Errors", "Uncertain", "Empty"),
            self._totals(),
            ("missed the true class", "gave several classes", "gave none, which is also an error"),
            strict=True,
        )
        expected = expected_errors(n, self.significance, self.randomised)
        return [
            f"Predictions at significance {self.significance}:",
            *(
                f"{name:<9}  {count:>{len(f'{n:,}')},}  {count / n:>6.1%}  {meaning}"
                for name, count, meaning in rows
            ),
            f"In a random order, expect {expected}.",
        ]

    def _order(self) -> list[str]:
        signs = []
        if (step := alarm_step(self.run.log_martingale)) is not None:
            line = self.examples.lines[step]
            signs.append(f"the martingale passed {ALARM} at step {step + 1:,} (line {line})")
        if labels_come_in_blocks(self.examples.y):
            signs.append("the classes come in blocks")
        if self.shuffled:
            verdict = "The rows were shuffled, so the error rate holds."
            if signs:
                verdict += f" By chance, {listed(signs)}."
        elif signs:
            verdict = (
                f"The order does not look random: {listed(signs)}. "
                "The error rate is promised only for a random order: try --shuffle."
            )
        else:
            verdict = f"It never passed {ALARM}, which does not show that the order is random."
        return [
            f"The martingale ended at 10^{self._log10_martingale():.1f}.",
            *textwrap.wrap(verdict, TEXT_WIDTH, break_on_hyphens=False),
        ]

    def _totals(self) -> list[int]:
        return [int(count[-1]) for count in self.run.counts(self.significance)]

    def _band(self) -> list[int]:
        return [int(end) for end in error_band(len(self.run), self.significance)]

    def _log10_martingale(self) -> float:
        return float(self.run.log_martingale[-1]) / math.log(10)
