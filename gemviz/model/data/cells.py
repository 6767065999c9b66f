"""What the text of one cell means: a number, a limit, true or false, a date, a gap or a word."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.wording import folded

# Missing in any column. The last ones are what spreadsheets write for a failed formula.
MISSING = frozenset(
    ("", "?", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "\\n")
) | frozenset(("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"))
DASHES = frozenset(("-", "--", "–", "—", "."))
# Missing among numbers. Among words, "none" and the like are classes.
NO_NUMBER = MISSING | DASHES | {"none", "missing", "unknown"}
NO_NUMBER |= {sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")}

DecimalMarks = Literal["", ".", ",", ".,"]
# A column that starts with this many words is not searched for a decimal mark.
CELLS_TO_TELL_WORDS = 10
# A cell can prove a decimal mark only by holding it, or the other mark twice.
_OTHER_TWICE = {".": re.compile(r",\d+,"), ",": re.compile(r"\.\d\d\d\.")}

_PLAIN = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?")
# No number holds a letter other than the e of an exponent.
_LETTER = re.compile(r"[a-df-zA-DF-Z]")
_GROUPED = re.compile(
    r"(?P<whole>[+-]?[1-9]\d{0,2}(?P<mark>[.,'’\s])(?:\d{2,3}(?P=mark))*\d{3})"
    r"(?:(?!(?P=mark))[.,](?P<fraction>\d*))?"
)
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_TYPOGRAPHIC = str.maketrans("−–－＋．，％", "---+.,%")
_UNIT_SIGN = re.compile(r"\s?[$€£¥₹%]$|(?:^|(?<=^[+-]))[$€£¥₹]\s?")
_LIMIT = re.compile(r"(?P<side>[<>]=?|[≤≥⩽⩾])\s*(?P<bound>.+)|(?P<least>.+?)\s*\+")

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s?(?:[ap]m|z|utc|[+-]\d\d:?\d\d)?"
_DAYS = (
    r"\d{4}[-/.]\d{1,2}[-/.]\d{1,2}",
    r"\d{1,2}[-/.]\d{1,2}[-/.]\d{4}",
    r"\d{1,2}/\d{1,2}/\d\d|\d\d[-.]\d\d[-.]\d\d",
    r"(?:19|20)\d\d-(?:0[1-9]|1[0-2])",
    rf"\d{{1,2}}\.?[ -]{_MONTH}[ -]\d{{2,4}}",
    rf"{_MONTH} (?:\d{{1,2}},? )?\d{{4}}",
)
_DATE = re.compile(rf"(?:{'|'.join(_DAYS)})(?:,?[ t]{_TIME})?|{_TIME}", re.IGNORECASE)

# As programs and spreadsheets write them, also in German, French, Spanish and Italian.
_TRUE = ("true", "t", "yes", "y", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "si", "vero")
_FALSE = ("false", "f", "no", "n", "falsch", "nein", "faux", "non", "falso")
_TRUTH = dict.fromkeys(_TRUE, 1.0) | dict.fromkeys(_FALSE, 0.0)


def read_number(text: str, thousands: str | None = None) -> float:
    """Return the number in a cell, or NaN.

    Point and comma are both decimal marks. Only a text such as "1,234" could also be read
    another way, and is if its mark is `thousands`.
    """
    if thousands != "." and _PLAIN.fullmatch(text):
        return float(text)
    if _LETTER.search(text):
        return math.nan
    text = _bare(text)
    if thousands and _THOUSANDS_OR_DECIMALS.fullmatch(text):
        text = text.replace(thousands, "")
    with_point = text.replace(",", ".")
    if _PLAIN.fullmatch(with_point):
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
    return np.fromiter((read_number(text, thousands) for text in texts), np.float64, len(texts))


def read_limit(text: str, thousands: str | None = None) -> float:
    """Return the number in a cell such as ">60", "<0.1" or "3+", or NaN."""
    limit = _LIMIT.fullmatch(text)
    if limit is None:
        return math.nan
    return read_number(limit["bound"] or limit["least"], thousands)


def without_limit(text: str) -> str:
    """Return "60" for ">60", and any other text as it is."""
    limit = _LIMIT.fullmatch(text)
    return text if limit is None else limit["bound"] or limit["least"]


def read_truth(text: str) -> float:
    """Return 1 or 0 for true or false in any usual spelling, which includes 1 and 0, or NaN."""
    word = text.casefold()
    if word in _TRUTH:
        return _TRUTH[word]
    number = float(text) if _PLAIN.fullmatch(text) else math.nan
    return number if number in (0, 1) else math.nan


def is_date(text: str) -> bool:
    """Tell whether a text is a date, a time of day, or both."""
    return _DATE.fullmatch(text) is not None


def word_key(text: str) -> str:
    """Return what is left of a word without its case, its spacing and a full stop at its end."""
    word = folded(text)
    return word[:-1] if word.endswith(".") and word[-2:-1].isalpha() else word


def class_key(text: str) -> tuple[float, str]:
    """Return what is left of a class's name without its case, spacing or way of writing digits."""
    value = read_number(text.strip())
    return (math.inf, word_key(text)) if math.isnan(value) else (value, "")


def missing_labels(texts: Iterable[str]) -> frozenset[str]:
    """Return what counts as missing in a column of words. A dash may be a class or a gap."""
    others = {text.casefold() for text in texts} - MISSING - DASHES
    return MISSING if len(others) < 2 or "+" in others else MISSING | DASHES


def is_plain_number(text: str) -> bool:
    """Tell whether a text is a number that any program reads, such as -1.5e3."""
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


def starts_with_numbers(texts: Iterable[str]) -> bool:
    """Tell whether a column has a number among its first few cells that are not gaps."""
    filled = (without_limit(text) for text in texts if text.casefold() not in NO_NUMBER)
    return any(map(is_number, islice(filled, CELLS_TO_TELL_WORDS)))


def decimal_marks(texts: list[str]) -> DecimalMarks:
    """Return the decimal marks that some cell of a column of numbers proves to be in use."""
    if not starts_with_numbers(texts):
        return ""
    joined = "\n".join(texts)

    def is_proven(mark: str) -> bool:
        if mark not in joined and not _OTHER_TWICE[mark].search(joined):
            return False
        return any(decimal_mark(without_limit(text)) == mark for text in texts)

    return marks_among(filter(is_proven, ".,"))


def marks_among(texts: Iterable[str]) -> DecimalMarks:
    """Return the marks that occur in any of these texts."""
    marks = "".join(texts)
    if "." in marks:
        return ".," if "," in marks else "."
    return "," if "," in marks else ""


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


TEXT = np.dtypes.StringDType()
# Of dtype TEXT, which numpy's annotations cannot express as a scalar type.
Texts = NDArray[Any]
Codes = NDArray[np.int32]

Value = TypeVar("Value", bound=Hashable)


def factorize(values: Iterable[Value]) -> tuple[list[Value], Codes]:
    """Return the distinct values in order of appearance, and each value's index among them.

    >>> factorize("abba")
    (['a', 'b'], array([0, 1, 1, 0], dtype=int32))
    """
    index: dict[Value, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(index.__getitem__, values), np.int32)
    return list(index), codes


@dataclass(frozen=True, eq=False)
class CodedTexts:
    """The cells of a column: row i holds `distinct[codes[i]]`.

    Attributes:
        distinct: In order of appearance. Python's strings would take several times the room.
    """

    distinct: Texts
    codes: Codes

    @staticmethod
    def of(texts: Iterable[str], codes: Codes | None = None) -> "CodedTexts":
        """Code these cells. With `codes`, row i holds `texts[codes[i]]`, and texts may repeat."""
        distinct, own_codes = factorize(texts)
        return CodedTexts(
            np.array(distinct, TEXT), own_codes if codes is None else own_codes.take(codes)
        )

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[str]:
        return map(self.distinct.item, self.codes)

    def at(self, rows: slice | Mask | Ints) -> list[str]:
        codes = self.codes[rows]
        if len(codes) <= len(self.distinct):
            return list(self.distinct[codes].tolist())
        # Equal cells then share one string.
        return list(self.distinct.astype(object)[codes].tolist())

    def counts(self, rows: slice | Mask | Ints = slice(None)) -> dict[str, int]:
        """Return how often each cell occurs in these rows, leaving out those that do not."""
        counts = np.bincount(self.codes[rows], minlength=len(self.distinct))
        present = counts > 0
        return dict(zip(self.distinct[present].tolist(), counts[present].tolist(), strict=True))

    def decimal_marks(self) -> DecimalMarks:
        """Return the decimal marks that some cell proves to be in use, in a column of numbers."""
        return decimal_marks(self.distinct.tolist()) if starts_with_numbers(self) else ""
