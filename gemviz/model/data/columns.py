"""One column of a table, and the only place where its type is decided.

A file of any format, a data frame and a table to classify all become columns like these.
"""

import math
import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np

from gemviz.model.arrays import Floats, Ints, Mask, frozen_copy
from gemviz.model.data.cells import (
    MARK,
    NO_NUMBER,
    CodedTexts,
    DecimalMarks,
    Texts,
    is_date,
    missing_labels,
    read_limit,
    read_number,
    read_numbers,
    read_truth,
    unmarked,
    word_key,
)
from gemviz.model.data.cells import TEXT as TEXT
from gemviz.model.wording import folded, number_name

NO_CLASS = -1

# Dates and text are no features, unless the user names them.
Kind = Literal["number", "category", "date", "text"]
ValueType = Literal["text", "integer", "float", "boolean"]

# With at most this many values, a word among numbers is one more category and not a slip.
MAX_MIXED_CATEGORIES = 20
# Dates are recognised from a sample of this many values, of which this share must be dates.
VALUES_TO_TELL_DATES = 50
SHARE_OF_DATES = 0.9

# 1, +1 and 1.0, and what numpy.savetxt makes of 1. Longer numbers do not fit a float.
_WHOLE = re.compile(r"[+-]?(?:0|[1-9]\d{0,14})(?:[.,]0*)?|-?\d\.\d+[eE][+-]\d\d")


@dataclass(frozen=True)
class Spelling:
    """How a column writes its values. A model keeps this, and reads new rows by it.

    Attributes:
        decimal: The decimal marks that are known to be in use. They decide what 1,234 means.
        missing: What stands for a gap besides an empty cell, in place of NA and the like.
        keep_case: Whether letter case tells two words apart.
        limits: Whether a cell such as ">60" counts as its limit. If not, it is a gap.
    """

    decimal: DecimalMarks = ""
    missing: tuple[str, ...] | None = None
    keep_case: bool = False
    limits: bool = True


@dataclass(frozen=True, eq=False)
class Classes:
    """A column read as labels or categories.

    Attributes:
        names: In sorted order: numbers by value, then words as in a dictionary.
        of_row: For each row an index into `names`, or NO_CLASS for a gap.
        merged: Each group of spellings that were taken for one word.
        gaps: The words that were taken for gaps, other than "" and "?".
    """

    names: tuple[str, ...]
    of_row: Ints
    merged: tuple[tuple[str, ...], ...] = ()
    gaps: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Column:
    """The cells as their source has them. Their type and values follow from these fields.

    Attributes:
        heading: As the source gives it; empty if it gives none.
        written: The cells' text, unless `stored` says all. An array is coded on first use.
        stored: The cells that the source holds as numbers, and NaN for the others.
        declared: The type that the source gives the column, which wins over any guess.
        value_type: The type of its values in Python, if the source has such types.
        mark_is_named: Whether the user or the format gave the decimal mark.
        comma_is_usual: Whether, for want of proof, 1,234 has a decimal comma.
        marks_gaps: Whether the source has its own sign for a gap, so that NA is a word.
        exact: Whether the source declares its values, so that no two spellings are one.
        is_label: Whether the source flags it as the label, which outweighs any heading.
        ignored: Whether the source flags it as no feature.
    """

    heading: str
    written: CodedTexts | Texts | None = field(repr=False)
    stored: Floats | None = field(repr=False, default=None)
    spelling: Spelling = Spelling()
    declared: Kind | None = None
    value_type: ValueType | None = None
    mark_is_named: bool = False
    comma_is_usual: bool = False
    marks_gaps: bool = False
    exact: bool = False
    is_label: bool = False
    ignored: bool = False

    def __len__(self) -> int:
        return len(self._plain_numbers)

    @cached_property
    def kind(self) -> Kind:
        if self.declared:
            return self.declared
        if self._holds_numbers or self.is_flag:
            return "number"
        names = self.classes.names
        sample = names[:: len(names) // VALUES_TO_TELL_DATES + 1]
        if sample and sum(map(is_date, sample)) >= SHARE_OF_DATES * len(sample):
            return "date"
        # Words that hardly repeat are names, addresses or remarks.
        return "category" if self._repeats(len(names)) else "text"

    @property
    def numeric(self) -> bool:
        return self.kind == "number"

    @cached_property
    def is_flag(self) -> bool:
        """Whether it holds true and false, in words or as 1 and 0, and nothing else."""
        if self.declared not in (None, "number"):
            return False
        numbers = self._plain_numbers[~np.isnan(self._plain_numbers)]
        if ((numbers != 0) & (numbers != 1)).any():
            return False
        gaps = self._word_gaps if self._words else self._number_gaps
        words = (text for text in self._other_cells if text.casefold() not in gaps)
        # A few dozen spellings are more than any column of true and false has.
        values = {*map(read_truth, islice(words, 100)), *np.unique(numbers).tolist()}
        if self.declared == "number" and self._words:
            return values <= {0, 1}
        return values == {0, 1}

    @cached_property
    def numbers(self) -> Floats:
        """The cells' values, or NaN. Among numbers, limits and true and false have values too."""
        if not (self._words and self.numeric):
            return self._plain_numbers
        values = {word: read_truth(word) for word in self._words} if self.is_flag else self._limits
        numbers = self._plain_numbers.copy()
        others = np.isnan(numbers)
        numbers[others] = [values.get(text, math.nan) for text in self.texts_at(others)]
        numbers.flags.writeable = False
        return numbers

    @cached_property
    def thousands(self) -> str | None:
        """The mark that stands between thousands, in a number that reads two ways."""
        decimal = self.spelling.decimal or (".," if self.comma_is_usual else ".")
        return next((mark for mark in ".," if mark not in decimal), None)

    def texts_at(self, rows: slice | Mask | Ints) -> list[str]:
        if self.written is not None:
            return self._coded.at(rows)
        numbers = self._plain_numbers[rows].tolist()
        return ["" if math.isnan(number) else number_name(number) for number in numbers]

    @property
    def texts(self) -> list[str]:
        return self.texts_at(slice(None))

    @cached_property
    def classes(self) -> Classes:
        """The distinct values, spelled as in the source.

        As a rule, spacing, letter case, a closing full stop and 1 against 1.0 make no difference.
        Other spellings of a number do: 007 is not 7, and 1.10 is not 1.1.
        """
        if self.written is None:
            return self._classes_of_numbers()
        counts = self._coded.counts()
        gaps = self._gaps_among_classes
        spellings: dict[tuple[float, str], list[str]] = {}
        for text in sorted(counts, key=counts.__getitem__, reverse=True):
            if text.casefold() not in gaps:
                spellings.setdefault(self._key(text), []).append(text)
        keys = sorted(spellings, key=lambda key: (key[0], folded(key[1]), key[1]))
        index = dict.fromkeys(counts, NO_CLASS)
        index |= {text: at for at, key in enumerate(keys) for text in spellings[key]}
        of_row = np.array([index[text] for text in counts], np.intp).take(self._coded.codes)
        of_row.flags.writeable = False

        # A class is named by its most frequent spelling.
        names = [spellings[key][0] if self.exact else tidy(spellings[key][0]) for key in keys]
        if not self.exact and not any(word for _, word in keys):
            names = [_whole_name(name, key[0]) for name, key in zip(names, keys, strict=True)]
        merged = (key for key in keys if key[0] == math.inf and len(spellings[key]) > 1)
        words = (sorted(set(map(tidy, spellings[key]))) for key in merged)
        return Classes(
            tuple(names),
            of_row,
            tuple(tuple(group) for group in words if len(group) > 1),
            tuple(text for text in counts if index[text] == NO_CLASS and text not in ("", "?")),
        )

    @cached_property
    def _coded(self) -> CodedTexts:
        assert self.written is not None
        if isinstance(self.written, CodedTexts):
            return self.written
        return CodedTexts.of(self.written.tolist())

    @cached_property
    def _plain_numbers(self) -> Floats:
        """The cells that are numbers and nothing more. A code such as -999 may be a gap."""
        numbers = self._all_numbers
        if self.spelling.missing:
            numbers = np.where(self._coded_gaps, np.nan, numbers)
        numbers.flags.writeable = False
        return numbers

    @cached_property
    def _all_numbers(self) -> Floats:
        if self.written is None:
            assert self.stored is not None
            return self.stored
        distinct = self._coded.distinct
        codes = self._coded.codes
        if self.stored is None:
            return read_numbers(distinct.tolist(), self.thousands).take(codes)
        numbers = self.stored.copy()
        unread = np.isnan(numbers)
        unread_codes, positions = np.unique(codes[unread], return_inverse=True)
        numbers[unread] = read_numbers(distinct[unread_codes].tolist(), self.thousands)[positions]
        return numbers

    @cached_property
    def _coded_gaps(self) -> Mask:
        """Marks the cells whose number is a code for a gap, such as -999."""
        return np.isin(self._all_numbers, read_numbers(list(self.spelling.missing or ())))

    @cached_property
    def named_gaps(self) -> frozenset[str]:
        """The cells that the spelling calls gaps, in lower case. -999.0 is one if -999 is."""
        named = ["", *(self.spelling.missing or ())]
        if self.spelling.missing and self.written is not None:
            named += self._coded.counts(self._coded_gaps)
        return frozenset(map(str.casefold, named))

    @property
    def _number_gaps(self) -> frozenset[str]:
        return NO_NUMBER | self.named_gaps

    @cached_property
    def _word_gaps(self) -> frozenset[str]:
        if self.spelling.missing is not None:
            return self.named_gaps
        if self.marks_gaps:
            return frozenset([""] if self.exact else ["", "?"])
        some_numbers = self.texts_at(np.flatnonzero(~np.isnan(self._plain_numbers))[:100])
        return missing_labels([*self._other_cells, *some_numbers])

    @property
    def _gaps_among_classes(self) -> frozenset[str]:
        uses_default_gaps = self.spelling.missing is None and self.declared in (None, "number")
        return self._number_gaps if uses_default_gaps and self._holds_numbers else self._word_gaps

    @cached_property
    def _other_cells(self) -> dict[str, int]:
        """The cells that are not plain numbers, with their counts."""
        if self.written is None:
            return {}
        return self._coded.counts(np.isnan(self._plain_numbers))

    @cached_property
    def _words(self) -> dict[str, int]:
        """The cells that are neither plain numbers nor gaps among numbers, with their counts."""
        gaps = self._number_gaps
        return {text: n for text, n in self._other_cells.items() if text.casefold() not in gaps}

    @cached_property
    def _limits(self) -> dict[str, float]:
        """The cells such as ">60", with their values."""
        if not self.spelling.limits:
            return {}
        values = {word: read_limit(word, self.thousands) for word in self._words}
        return {word: value for word, value in values.items() if not math.isnan(value)}

    @cached_property
    def _holds_numbers(self) -> bool:
        """Whether numbers and limits outnumber the words, and are not just a few categories."""
        plain = self._plain_numbers[~np.isnan(self._plain_numbers)]
        if not (len(plain) and self._words):
            return bool(len(plain))
        # As numbers, "<5" and ">5" could not be told apart.
        sides = {(value, word[0] in "<≤⩽") for word, value in self._limits.items()}
        limits = self._limits if len(sides) == len(set(self._limits.values())) else {}
        words = sum(count for word, count in self._words.items() if word not in limits)
        values = len(np.unique(plain)) + len(self._words)
        if words and values <= MAX_MIXED_CATEGORIES and self._repeats(values):
            return False
        return len(plain) + sum(self._words.values()) - words > words

    def _repeats(self, value_count: int) -> bool:
        """Tell whether so many distinct values occur twice each, on average."""
        gaps = self._word_gaps
        empty = sum(count for text, count in self._other_cells.items() if text.casefold() in gaps)
        return 0 < value_count <= (len(self) - empty) / 2

    def _classes_of_numbers(self) -> Classes:
        known = ~np.isnan(self._plain_numbers)
        of_row = np.full(len(self), NO_CLASS)
        values, of_row[known] = np.unique(self._plain_numbers[known], return_inverse=True)
        return Classes(tuple(map(number_name, values.tolist())), frozen_copy(of_row))

    def _key(self, text: str) -> tuple[float, str]:
        """Return what all spellings of a class share. Numbers sort first, by value."""
        bare = unmarked(text) if text.startswith(MARK) and not self.exact else text
        value = read_number(bare, self.thousands)
        if math.isnan(value):
            if self.exact:
                return math.inf, text
            return math.inf, tidy(text) if self.spelling.keep_case else word_key(bare)
        if self.exact:
            return value, text
        if value.is_integer() and _WHOLE.fullmatch(bare):
            return value, ""
        return value, bare.replace(",", ".")


def tidy(text: str) -> str:
    """Return a cell without needless spaces, or the mark that keeps it from being a formula."""
    return " ".join(unmarked(text).split())


def _whole_name(spelling: str, value: float) -> str:
    """Write 1.0 as 1, since programs turn a column of whole numbers into floats and back."""
    return spelling if spelling.lstrip("+-").isdigit() and value else number_name(value)
