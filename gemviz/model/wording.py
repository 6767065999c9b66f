"""Pieces of the sentences that gemviz says: names, lists, counts and percentages."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING, Context, Decimal
from functools import singledispatch
from typing import Any

MAX_LISTED = 8
LONGEST_QUOTE = 40


def quoted(text: str) -> str:
    """Quote a name or a cell, on one short line."""
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= LONGEST_QUOTE else f'"{text[:LONGEST_QUOTE]}..."'


def folded(text: str) -> str:
    """Return what is left of a word without its case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, such as "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[object]) -> str:
    """Write "a, b and c", cutting a long list short."""
    words = [str(item) for item in items[:MAX_LISTED]]
    if len(items) > MAX_LISTED:
        words.append(f"{len(items) - MAX_LISTED:,} more")
    all_but_last = ", ".join(words[:-1])
    return " and ".join(filter(None, [all_but_last, *words[-1:]]))


def listed_names(names: Sequence[str]) -> str:
    return listed([quoted(name) for name in names])


def listed_lines(lines: Sequence[int]) -> str:
    return f"line{'' if len(lines) == 1 else 's'} {listed(lines)}"


def percent_rounded_up(share: float) -> str:
    """Write a bound with one decimal, or two significant digits, never understating it.

    >>> [percent_rounded_up(share) for share in (0.07761, 0.1198, 0.0000301)]
    ['7.8%', '12.0%', '0.0031%']
    """
    percent = Decimal(repr(share)) * 100
    if percent < 1:
        return f"{Context(prec=2, rounding=ROUND_CEILING).plus(percent):f}%"
    return f"{math.ceil(percent * 10) / 10:.1f}%"


def percent_rounded_down(share: float) -> str:
    """Write a lower bound with one decimal, never overstating it."""
    return f"{math.floor(Decimal(repr(share)) * 1000) / 10:.1f}%"


def exact_percent(share: float) -> str:
    """Write a share that the user chose, without the noise of arithmetic on it.

    >>> [exact_percent(share) for share in (1 - 0.07, 0.99999999999999)]
    ['93%', '99.999999999999%']
    """
    tidy = f"{100 * share:.12g}"
    if tidy == "100":
        return f"{Decimal(repr(share)).scaleb(2):f}%"
    return f"{tidy}%"


def rough_percent(share: float) -> str:
    """Write an estimate in whole percent, without rounding it to all or nothing."""
    if 0 < share < 0.005:
        return "under 1%"
    if 0.995 <= share < 1:
        return "over 99%"
    return f"{share:.0%}"


def number_name(value: float) -> str:
    """Write a number in full: 1 for 1.0, and 0 for −0."""
    return repr(value + 0.0).removesuffix(".0")


def joined(*sentences: str) -> str:
    """Join the sentences that are not empty."""
    return " ".join(filter(None, sentences))


def printable(name: str) -> str:
    """Replace the bytes of a file's name that are not text, which JSON and Qt cannot hold."""
    return name.encode(errors="replace").decode()


def three_digit_percent(share: float) -> str:
    """Write a measured share with three digits, or as many as tell it from 100%.

    >>> [three_digit_percent(share) for share in (0.02483, 0.00001, 0.99984, 1)]
    ['2.48%', '0.001%', '99.98%', '100%']
    """
    digits = next((d for d in range(3, 17) if float(f"{share:.{d}g}") < 1), 3)
    return f"{Decimal(f'{share:.{digits}g}').scaleb(2).normalize():f}%"


@singledispatch
def summary(result: object) -> Iterator[str]:
    """Yield lines, of which some may be empty. `statements/summaries.py` has those of each type."""
    raise NotImplementedError


def display_in_words(result: object, printer: Any, _cycle: bool) -> None:
    """As a class's `_repr_pretty_`, this has IPython and Jupyter display its summary."""
    printer.text("\n".join(filter(None, summary(result))))
