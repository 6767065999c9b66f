"""Timing and reporting, shared by the benchmarks."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    name: str
    value: float
    target: float
    at_least: bool
    unit: str = "×"
    detail: str = ""

    @property
    def met(self):
        return self.value >= self.target if self.at_least else self.value <= self.target

    def __str__(self):
        digits = 0 if self.value >= 20 else 2
        goal = f"{'≥' if self.at_least else '≤'} {self.target:g}{self.unit}"
        verdict = "met" if self.met else "MISSED"
        line = f"{self.name}: {self.value:,.{digits}f}{self.unit} (target {goal}, {verdict})"
        return f"{line}\n    {self.detail}" if self.detail else line


def seconds(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def best_time(function, repeats=5):
    return min(seconds(function) for _ in range(repeats))
