"""What the text of one cell means: a number, a missing value or a word."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from gemviz.model.arrays import Floats
from gemviz.model.wording import folded

# Missing in any column. The last ones are what spreadsheets write for a failed formula.
MISSING = frozenset(
    ("", "?", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "\\n")
) | frozenset(("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"))
DASHES = frozenset(("-", "--", "–", "—", "."))
# Missing among numbers. Among words, "none" and the like are classes.
NO_NUMBER = MISSING | DASHES | {"none", "missing", "unknown"}
NO_NUMBER |= {sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")}

_PLAIN = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?")
_GROUPED = re.compile(
    r"(?P<whole>[+-]?[1-9]\d{0,2}(?P<mark>[.,'’\s])(?:\d{2,3}(?P=mark))*\d{3})"
    r"(?:(?!(?P=mark))[.,](?P<fraction>\d*))?"
)
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_TYPOGRAPHIC = str.maketrans("−–－＋．，％", "---+.,%")
_UNIT_SIGN = re.compile(r"\s?[$€£¥₹%]$|(?:^|(?<=^[+-]))[$€£¥₹]\s?")


def read_number(text: str, thousands: str | None = None) -> float:
    """Return the number in a cell, or NaN.

    Point and comma are both decimal marks. Only a text such as "1,234" could also be read
    another way, and is if its mark is `thousands`.
    """
    if thousands != "." and _PLAIN.fullmatch(text):
        return float(text)
    text = _bare(text)
    if thousands and _THOUSANDS_OR_DECIMALS.fullmatch(text):
        text = text.replace(thousands, "")
    if _PLAIN.fullmatch(with_point := text.replace(",", ".")):
        return float(with_point)
    if grouped := _GROUPED.fullmatch(text):
        return float(f"{grouped['whole'].replace(grouped['mark'], '')}.{grouped['fraction'] or 0}")
    return math.nan


def read_numbers(texts: list[str], thousands: str | None = None) -> Floats:
    """Apply `read_number` to a column, several times faster if all its cells are plain."""
    # `float` alone would also take "inf" and "1_0".
    odd = "".join(texts).encode(errors="replace").translate(None, b"0123456789.eE+-")
    if thousands != "." and not odd:
        with suppress(ValueError):
            return np.fromiter(map(float, texts), np.float64, len(texts))
    # Labels repeat, and are then read once each.
    values = {text: read_number(text, thousands) for text in set(texts)}
    if all(map(math.isnan, values.values())):
        return np.full(len(texts), np.nan)
    return np.fromiter(map(values.__getitem__, texts), np.float64, len(texts))


def class_key(text: str) -> tuple[float, str]:
    """Return what all spellings of a class share. Numbers sort first, by value."""
    value = read_number(text.strip())
    return (math.inf, folded(text)) if math.isnan(value) else (value, "")


def missing_labels(texts: Iterable[str]) -> frozenset[str]:
    """Return what counts as missing in a column of words. A dash may be a class or a gap."""
    others = {text.casefold() for text in texts} - MISSING - DASHES
    return MISSING if len(others) < 2 or "+" in others else MISSING | DASHES


def is_plain_number(text: str) -> bool:
    """Tell a number that any program reads, such as -1.5e3."""
    return _PLAIN.fullmatch(text) is not None


def is_number(text: str) -> bool:
    return _PLAIN.fullmatch(text) is not None or not math.isnan(read_number(text))


def is_word(text: str) -> bool:
    """Tell whether a cell holds something other than a number or the lack of one."""
    return text.casefold() not in NO_NUMBER and not is_number(text)


def reads_two_ways(text: str) -> bool:
    """Tell whether the mark in a number could stand before decimals or between thousands."""
    return _THOUSANDS_OR_DECIMALS.fullmatch(_bare(text)) is not None


def decimal_mark(text: str) -> str | None:
    """Return the decimal mark that a cell proves its writer to use, if it proves one."""
    if not is_number(text) or reads_two_ways(text):
        return None
    grouped = _GROUPED.fullmatch(_bare(text))
    if grouped and grouped["mark"] in ".,":
        return "." if grouped["mark"] == "," else ","
    return next((mark for mark in ".," if mark in text), None)


def _bare(text: str) -> str:
    """Drop a currency or percent sign, and write the forms of a negative number one way."""
    if not text.isascii():
        text = text.translate(_TYPOGRAPHIC)
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    return _UNIT_SIGN.sub("", text)


MARK = "'"
# What starts a formula, a comment or a quotation.
_SPECIAL_STARTS = (*'=+-@#%"“‘', "//", MARK)
_GAPS = MISSING | DASHES


def marked(text: str) -> str:
    """Mark a text that would be taken for a formula, a comment, a number or a missing value."""
    return MARK + text if _needs_mark(text) else text


def unmarked(text: str) -> str:
    """Undo `marked`. The apostrophe of 's-Hertogenbosch is no mark."""
    return text[1:] if text.startswith(MARK) and _needs_mark(text[1:]) else text


def _needs_mark(text: str) -> bool:
    special = text.lstrip().startswith(_SPECIAL_STARTS)
    return bool(text) and (special or text.casefold() in _GAPS or is_number(text))
