"""What the reports on predicting classes and on predicting numbers have in common."""

import math
from dataclasses import dataclass
from typing import Generic, TypeVar

from gemviz.files.tables.wording import counted
from gemviz.model import TcmRun, ValueRun
from gemviz.model.tcm.order import alarm_step
from gemviz.model.tcm.significance import error_band

Run = TypeVar("Run", TcmRun, ValueRun)
Fields = dict[str, object]


@dataclass(frozen=True)
class OnlineReport(Generic[Run]):
    run: Run
    significance: float
    randomised: bool
    shuffled: bool
    seed: int

    def _setting(self, unit: str) -> str:
        kind = "Randomised" if self.randomised else "Deterministic"
        order = "shuffled" if self.shuffled else "in file order"
        return f"{kind} TCM on {counted(len(self.run), unit)}, {order}, with seed {self.seed}"

    def _expected_errors(self) -> str:
        mean, (low, high) = f"{self.significance * len(self.run):,.1f}", self._error_band()
        if self.randomised:
            return f"{mean} errors, and from {low:,} to {high:,} in 95% of runs or more"
        return f"at most {mean} errors, and at most {high:,} in 95% of runs or more"

    def _martingale_line(self) -> str:
        return f"The martingale ended at 10^{self._log10_martingale():.1f}."

    def _fields(self, data: Fields, method: Fields, counts: Fields) -> Fields:
        alarm = alarm_step(self.run.log_martingale)
        return {
            "n": len(self.run),
            **data,
            "significance": self.significance,
            **method,
            "randomised": self.randomised,
            "shuffled": self.shuffled,
            "seed": self.seed,
            **counts,
            "error_band": self._error_band(),
            "log10_martingale": self._log10_martingale(),
            "alarm_step": None if alarm is None else alarm + 1,
        }

    def _error_band(self) -> list[int]:
        return [int(end) for end in error_band(len(self.run), self.significance)]

    def _log10_martingale(self) -> float:
        return float(self.run.log_martingale[-1]) / math.log(10)
