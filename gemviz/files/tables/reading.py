"""The choices in reading a table, which are guessed unless the user makes them."""

from dataclasses import dataclass

from gemviz.model.data.cells import marks_among
from gemviz.model.data.columns import Spelling

SPACES = " "
# Two or more spaces, for aligned columns whose cells hold single spaces.
GAPS = "  "
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "colon": ":"}
SEPARATORS |= {"space": SPACES, "aligned": GAPS}
DECIMAL_MARKS = {"point": ".", "comma": ","}
NO_HEADER = 0


@dataclass(frozen=True)
class Reading:
    """How to read a table. None leaves a choice to the reader, or means that it does not arise.

    Attributes:
        decimal: The decimal mark of numbers that read two ways, such as 1,234.
        header: The line of the headings, or NO_HEADER.
        sheet: A name, or a position counted from 1.
        missing: What stands for a missing value besides an empty cell, in place of NA and the like.
        keep_case: Whether letter case splits a class.
        every_row: Whether to keep rows that look like totals or text, or start with #.
    """

    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    sheet: str | None = None
    encoding: str | None = None
    missing: tuple[str, ...] | None = None
    keep_case: bool = False
    every_row: bool = False

    @property
    def spelling(self) -> Spelling:
        """The choices that decide what a cell means."""
        return Spelling(marks_among([self.decimal or ""]), self.missing, self.keep_case)

    def flags(self) -> tuple[str, ...]:
        """Return the words of a command that ask for this reading."""
        values = self.described()
        if self.header:
            values["header"] = str(self.header)
        if self.missing is not None:
            values["missing"] = ",".join(self.missing)
        flags = [f"--{name}={value}" for name, value in values.items()]
        if self.keep_case:
            flags.append("--keep-case")
        if self.every_row:
            flags.append("--every-row")
        return tuple(flags)

    def described(self) -> dict[str, str]:
        """Put into words the choices that were made of separator, mark, header, sheet and so on."""
        separator_names = {mark: name for name, mark in SEPARATORS.items()}
        decimal_names = {mark: name for name, mark in DECIMAL_MARKS.items()}
        header = None
        if self.header == NO_HEADER:
            header = "none"
        elif self.header:
            header = f"line {self.header}"
        words = {
            "sheet": self.sheet,
            "separator": separator_names.get(self.separator or "", self.separator),
            "decimal": decimal_names.get(self.decimal or ""),
            "header": header,
            "encoding": self.encoding,
        }
        return {name: word for name, word in words.items() if word}


GUESSED = Reading()


def missing_words(text: str) -> tuple[str, ...]:
    """Read a list such as "?, -999"."""
    return tuple(filter(None, map(str.strip, text.split(","))))
