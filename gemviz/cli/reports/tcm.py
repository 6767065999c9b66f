"""The outcome of online prediction, as text for people and as JSON for programs."""

import textwrap
from dataclasses import dataclass

import numpy as np

from gemviz.cli.inputs.all_classes import Examples
from gemviz.cli.reports.layout import TEXT_WIDTH, json_text, paragraphs
from gemviz.cli.reports.online import OnlineReport
from gemviz.files.tables.wording import counted, listed
from gemviz.model import TcmRun
from gemviz.model.tcm.measures import MEASURES
from gemviz.model.tcm.order import ALARM, alarm_step, labels_come_in_blocks


@dataclass(frozen=True)
class TcmReport(OnlineReport[TcmRun]):
    """A run over `examples`, which are in the order that it took them."""

    examples: Examples
    measure: str

    def as_json(self) -> str:
        errors, uncertain, empty = self._totals()
        report = self._fields(
            data={"features": self.examples.feature_names, "classes": self.examples.class_names},
            method={"measure": self.measure},
            counts={"errors": errors, "uncertain": uncertain, "empty": empty},
        )
        return json_text(report | {"labels_in_blocks": labels_come_in_blocks(self.examples.y)})

    def as_text(self) -> str:
        return paragraphs(self._data(), self._counts(), self._order())

    def _data(self) -> list[str]:
        examples = self.examples
        sizes = zip(examples.class_names, np.bincount(examples.y), strict=True)
        classes = [f"{name} ({counted(size, 'point')})" for name, size in sizes]
        return [
            self._setting("row"),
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
        return [
            f"Predictions at significance {self.significance}:",
            *(
                f"{name:<9}  {count:>{len(f'{n:,}')},}  {count / n:>6.1%}  {meaning}"
                for name, count, meaning in rows
            ),
            f"In a random order, expect {self._expected_errors()}.",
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
            self._martingale_line(),
            *textwrap.wrap(verdict, TEXT_WIDTH, break_on_hyphens=False),
        ]

    def _totals(self) -> list[int]:
        return [int(count[-1]) for count in self.run.counts(self.significance)]
