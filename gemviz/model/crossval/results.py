"""What a cross-validation found. Counts are summed over the ten folds."""

from dataclasses import dataclass
from typing import NamedTuple

from gemviz.model.crossval.protocol import Protocol


@dataclass(frozen=True)
class Score:
    """GEM's answers at one k: a column of the paper's Tables 2 to 9.

    Attributes:
        n: The training rows of one fold, N.
        tied: Whether some fit met a coincidence that data with a density rule out.
    """

    k: int
    n: int
    errors: int
    unknown: int
    correct: int
    tied: bool

    @property
    def tested(self) -> int:
        return self.errors + self.unknown + self.correct

    @property
    def error_rate(self) -> float:
        """The share of the test rows that got a wrong answer."""
        return self.errors / self.tested

    @property
    def expected_rate(self) -> float:
        """k/N, which the theorem gives as the most that `error_rate` is on average."""
        return self.k / self.n

    @property
    def wrong_among_answers(self) -> float | None:
        """The share of the answers that are wrong, or None if there were no answers."""
        answers = self.errors + self.correct
        return self.errors / answers if answers else None


class Failure(NamedTuple):
    """A fit that the solver could not make. `fold` counts from 1."""

    k: int
    fold: int
    reason: str

    def __str__(self) -> str:
        return f"The fit for k = {self.k} failed in fold {self.fold}: {self.reason}"


class Entrant(NamedTuple):
    """One method in the comparison.

    Attributes:
        errors: Among the test rows, or None if the method has no result.
        detail: The parameters that gave these errors, or why there are none.
    """

    method: str
    errors: int | None
    detail: str = ""


@dataclass(frozen=True)
class CrossValidation:
    """The outcome of a protocol.

    Attributes:
        scores: For each k that was fitted in all ten folds, in rising order.
        failures: For each other k, its first failure.
        comparison: GEM and its rivals, if the protocol asks for them.
    """

    protocol: Protocol
    scores: tuple[Score, ...]
    failures: tuple[Failure, ...]
    comparison: tuple[Entrant, ...]

    def scaled_errors(self, entrant: Entrant) -> float | None:
        """Scale errors from the test rows to the whole table, as the paper's Table 10 does."""
        if entrant.errors is None:
            return None
        return entrant.errors * self.protocol.rows / self.protocol.tested
