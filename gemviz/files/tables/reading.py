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
        switches = ["--keep-case"] * self.keep_case + ["--every-row"] * self.every_row
        return (*(f"--{name}={value}" for name, value in values.items()), *switches)

    def described(self) -> dict[str, str]:
        """Put into words the choices that were made of separator, mark, header, sheet and so on."""
        words = {
            "sheet": self.sheet,
            "separator": {v: k for k, v in SEPARATORS.items()}.get(self.separator or ""),
            "decimal": {v: k for k, v in DECIMAL_MARKS.items()}.get(self.decimal or ""),
            "header": "none" if self.header == NO_HEADER else self.header and f"line {self.header}",
            "encoding": self.encoding,
        }
        words["separator"] = words["separator"] or self.separator
        return {name: word for name, word in words.items() if word}


GUESSED = Reading()


def missing_words(text: str) -> tuple[str, ...]:
    """Read a list such as "?, -999"."""
    return tuple(filter(None, map(str.strip, text.split(","))))
