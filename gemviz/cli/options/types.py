"""Readers of the numbers that commands take, with messages that say what was expected."""

import argparse
import math
from collections.abc import Callable


def whole_number(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"must be a whole number, got {text!r}") from None


def probability(example: float) -> Callable[[str], float]:
    """Return a reader of numbers strictly between 0 and 1, whose complaint cites `example`."""

    def read(text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not 0 < value < 1:
            raise argparse.ArgumentTypeError(
                f"must lie strictly between 0 and 1, as {example} does, got {text!r}"
            )
        return value

    return read


def seed(text: str) -> int:
    try:
        value = int(text)
    except ValueError:
        value = -1
    if value < 0:
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 up, got {text!r}")
    return value
