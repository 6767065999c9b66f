"""What the text of one cell means: a number, a missing value or a word."""

import math
import re
import unicodedata

# Missing in any column. The last ones are what spreadsheets write for a failed formula.
MISSING = frozenset(
    ("", "?", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "\\n")
) | frozenset(("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"))
# Missing among numbers. Among words these can be classes, as "-" is beside "+".
NO_NUMBER = MISSING | {"-", "--", "–", "—", ".", "none", "missing", "unknown"}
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


def is_number(text: str) -> bool:
    return not math.isnan(read_number(text))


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


def folded(text: str) -> str:
    """Return what is left of a word without its case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _bare(text: str) -> str:
    """Drop a currency or percent sign, and write the forms of a negative number one way."""
    if not text.isascii():
        text = text.translate(_TYPOGRAPHIC)
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    return _UNIT_SIGN.sub("", text)
