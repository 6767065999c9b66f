"""What a lesson's step can ask for, and how the reader's reply is checked."""

import math
import re
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

MAX_CHOICES = 4
LONGEST_UNIT = 20
LONGEST_CHOICE = 120
RIGHT = "Right."
WRONG = "Not yet. Try again, or ask for the answer."
NO_NUMBER = "Type a number, such as 2.5."

_Choice = Annotated[str, Meta(max_length=LONGEST_CHOICE)]


@dataclass(frozen=True)
class Exercise:
    """Asks for one of some `choices` or, without any, for a number.

    Attributes:
        right: The number, or the position of the right choice from 0.
        within: How far off a number may be.
        unit: Stands after the number, as a percent sign does.
    """

    right: float
    choices: tuple[_Choice, ...] = ()
    within: float = 0.0
    unit: Annotated[str, Meta(max_length=LONGEST_UNIT)] = ""

    def __post_init__(self) -> None:
        if not (math.isfinite(self.right) and 0 <= self.within < math.inf):
            raise ValueError("the right number and its tolerance must be numbers")
        if self.choices and not 2 <= len(self.choices) <= MAX_CHOICES:
            raise ValueError(f"there must be from 2 to {MAX_CHOICES} choices")
        if self.choices and self.right not in range(len(self.choices)):
            raise ValueError("one of the choices must be right")

    @property
    def solution(self) -> str:
        """The right reply, for `phrase_html`."""
        if self.choices:
            return self.choices[int(self.right)]
        space = "" if self.unit in ("", "%") else " "
        return f"{self.right:.12g}{space}{self.unit}"

    @property
    def typed_choices(self) -> str:
        """The choices as `choice_exercise` reads them."""
        return "\n".join(
            f"* {choice}" if index == self.right else choice
            for index, choice in enumerate(self.choices)
        )

    def accepts(self, reply: float) -> bool:
        # A reply at the very end of the range must not fail by rounding.
        return abs(reply - self.right) <= self.within + 1e-9 * abs(self.right)


def number_in(text: str, unit: str = "") -> float | None:
    """Read a typed number, with a decimal point or comma and perhaps its `unit`."""
    digits = text.strip().removesuffix(unit).strip().replace("−", "-").replace(",", ".")
    return float(digits) if re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)", digits) else None


def number_exercise(right: str, within: str) -> Exercise:
    """Read what an author typed, such as "2.5%" and "0.1". A ValueError says what to mend."""
    number = re.match(r"[-+−0-9.,\s]*", right)
    unit = right[number.end() if number else 0 :].strip()
    value = number_in(right, unit)
    if value is None or len(unit) > LONGEST_UNIT or re.match(r"[/:]|[eE][-+]?[0-9]", unit):
        raise ValueError("Type the right number in decimals, with any unit after it, as in 2.5%.")
    tolerance = number_in(within.strip() or "0", unit)
    if tolerance is None or tolerance < 0:
        raise ValueError("Type how far off a reply may be, such as 0.1.")
    return Exercise(value, within=tolerance, unit=unit)


def choice_exercise(text: str) -> Exercise:
    """Read choices, one on each line, with a star before the right one."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    starred = [index for index, line in enumerate(lines) if line.startswith("*")]
    choices = tuple(line.removeprefix("*").strip() for line in lines)
    if not 2 <= len(lines) <= MAX_CHOICES or len(starred) != 1 or not all(choices):
        raise ValueError(f"Write 2 to {MAX_CHOICES} choices, and put a * before the right one.")
    if max(map(len, choices)) > LONGEST_CHOICE:
        raise ValueError(f"A choice may have up to {LONGEST_CHOICE} letters.")
    return Exercise(starred[0], choices)
