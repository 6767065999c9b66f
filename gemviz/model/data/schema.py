"""Each column's type, spelling and role, and how they turn other cells into the same values.

A column is typed once, as a `Feature`. That travels with the dataset, the document and the model,
and reads every later table in the same way.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from gemviz.errors import TableError
from gemviz.model.arrays import LARGEST_COORDINATE, Floats, Ints
from gemviz.model.data.cells import (
    DASHES,
    MISSING,
    class_key,
    is_number,
    is_word,
    read_truth,
    reads_two_ways,
    without_limit,
)
from gemviz.model.data.columns import Column, Kind, Spelling, ValueType, tidy
from gemviz.model.wording import folded, listed_names, number_name, quoted

# The code of a word that is none of a feature's categories.
UNSEEN = -1
# A column of numbers with at most so many values keeps their spellings, for it may be the label.
MAX_SPELLINGS = 30
MAX_CLASS_NOTES = 4

# Only a "feature" is learned from, unless the user names the column. A "date" is written as a
# number. A "stand-in" is what a document keeps of an unused column that sorts or groups its rows.
Role = Literal["feature", "id", "serial", "date", "label copy", "ignored", "stand-in"]


@dataclass(frozen=True)
class Feature:
    """What is known of a column besides its values.

    Attributes:
        categories: For any kind but numbers, what the values 0, 1, … stand for.
        words: For numbers, the words that stood among them, by line. Their values are gaps.
        note: What was assumed in reading its numbers, if anything.
        doubt: Why its numbers cannot be trusted, if they cannot.
        class_note: Which spellings were merged, and which words were taken for gaps.
        is_flag: Whether its numbers are 1 and 0, which true and false stand for too.
        spellings: For a few numbers, how the table writes them in rising order, if not plainly.
        namesakes: For a few numbers, the cells that would be other classes than those of the same
            value, by line: 1.10 beside 1.1.
        value_type: The type of its values in Python, if its source has such types.
    """

    name: str
    kind: Kind = "number"
    categories: tuple[str, ...] = ()
    words: dict[int, str] = field(default_factory=dict)
    note: str = ""
    doubt: str = ""
    class_note: str = ""
    role: Role = "feature"
    spelling: Spelling = field(default_factory=Spelling)
    is_flag: bool = False
    spellings: tuple[str, ...] = ()
    namesakes: dict[int, str] = field(default_factory=dict)
    value_type: ValueType | None = None

    @property
    def is_measurement(self) -> bool:
        """Whether it holds numbers, and not the words for true and false."""
        return self.kind == "number" and not (self.is_flag and any(map(is_word, self.spellings)))


def named(*names: str) -> tuple[Feature, ...]:
    """Return a numeric feature for each name."""
    return tuple(map(Feature, names))


def feature_of(name: str, column: Column, lines: Ints) -> Feature:
    """Describe a column whose cells are on these `lines`."""
    feature = Feature(
        name,
        column.kind,
        role="ignored" if column.ignored else "feature",
        spelling=column.spelling,
        value_type=column.value_type,
    )
    if not column.numeric:
        return replace(
            feature, categories=column.classes.names, class_note=class_note(name, column)
        )
    feature = replace(feature, is_flag=column.is_flag)
    if column.written is None:
        return feature
    gaps = np.isnan(column.numbers)
    cells = zip(lines[gaps].tolist(), column.texts_at(gaps), strict=True)
    words = {line: text for line, text in cells if text and is_word(text)}
    note, doubt = _remarks_on_numbers(name, column, lines)
    feature = replace(feature, words=words, note=note, doubt=doubt)
    return replace(feature, spellings=_spellings(column), namesakes=_namesakes(column, lines))


def values_of(column: Column) -> Floats:
    """Return a column's numbers or, for any other kind, indices into its categories."""
    if column.numeric:
        # Every dataset can be saved as JSON, which has no infinity. Far less is too large to use.
        return column.numbers.clip(-1e308, 1e308)
    codes = column.classes.of_row
    return np.where(codes < 0, np.nan, codes)


def class_note(name: str, column: Column) -> str:
    """Say which of a column's words were taken for gaps, and which spellings for one."""
    classes = column.classes
    notes = [
        f"Took {listed_names(words)} in {quoted(name)} for one value; keeping letter case tells "
        "them apart."
        for words in classes.merged
    ]
    if classes.gaps and column.spelling.missing is None:
        notes.insert(
            0,
            f"Took {listed_names(classes.gaps)} in {quoted(name)} for a missing value. "
            "If it is real, name the missing ones with --missing or in the Columns dialog.",
        )
    return " ".join(notes[:MAX_CLASS_NOTES])


def _starts_with_many_values(column: Column) -> bool:
    return len(np.unique(column.numbers[: 100 * MAX_SPELLINGS])) > MAX_SPELLINGS


def _namesakes(column: Column, lines: Ints) -> dict[int, str]:
    """Return, by line, the cells that spell a value differently from its first row."""
    if _starts_with_many_values(column) or len(column.classes.names) > MAX_SPELLINGS:
        return {}
    names = column.classes.names
    codes = column.classes.of_row
    _, first_rows, value_of_row = np.unique(column.numbers, return_index=True, return_inverse=True)
    known = ~np.isnan(column.numbers) & (codes >= 0)
    rows = np.flatnonzero(known & (codes != codes[first_rows][value_of_row]))
    return {int(lines[row]): names[codes[row]] for row in rows}


def _spellings(column: Column) -> tuple[str, ...]:
    """Return how a column writes each of its values, or () if they are many or plainly written."""
    if _starts_with_many_values(column):
        return ()
    values, first_rows = np.unique(column.numbers, return_index=True)
    known = ~np.isnan(values)
    names = (*column.classes.names, "")
    spellings = tuple(names[code] for code in column.classes.of_row[first_rows[known]].tolist())
    is_plain = spellings == tuple(map(number_name, values[known].tolist()))
    return () if is_plain or len(spellings) > MAX_SPELLINGS else spellings


def _remarks_on_numbers(name: str, column: Column, lines: Ints) -> tuple[str, str]:
    """Return what was assumed about a column's numbers, and why they cannot be trusted."""
    rows = np.flatnonzero(~np.isnan(column.numbers))
    count = len(rows)
    if column.stored is not None:
        rows = rows[np.isnan(column.stored[rows])]
    texts = column.texts_at(rows)
    joined = "".join(texts)

    def place(at: int) -> str:
        return f"{quoted(texts[at])} in column {quoted(name)} (line {lines[rows[at]]})"

    def reading_of(at: int) -> str:
        return f"Read {place(at)} as {column.numbers[rows[at]]:.15g}, and others likewise."

    def cells_with(signs: str) -> list[int]:
        present = [sign for sign in signs if sign in joined]
        if not present:
            return []
        return [at for at, text in enumerate(texts) if any(sign in text for sign in present)]

    percentages = cells_with("%")
    if 0 < len(percentages) < count:
        mixture = f"Plain numbers are mixed with percentages such as {place(percentages[0])}."
        return "", f"{mixture} Write them all one way."

    # A decimal point needs no comment, and nor does a decimal comma that the table proves.
    is_proven = bool(column.spelling.decimal)
    open_mark = column.thousands or ("" if is_proven else ",")
    marked = [] if column.mark_is_named else cells_with(open_mark)
    unclear = next((at for at in marked if reads_two_ways(without_limit(texts[at]))), None)
    advice = "the decimal mark with --decimal, or in the window's Columns dialog."
    if unclear is not None and column.thousands and not is_proven:
        return "", f"The comma of {place(unclear)} could mark decimals or thousands. Name {advice}"
    if unclear is not None:
        return f"{reading_of(unclear)} If that is wrong, name {advice}", ""
    limit = next((at for at in cells_with("<>≤≥⩽⩾+") if not is_number(texts[at])), None)
    note = "" if limit is None else reading_of(limit)
    return note, ""


def check_sizes(features: Sequence[Feature], X: Floats, lines: Ints) -> None:
    """Refuse a value that is too large to compute with."""
    largest = max(np.nanmax(X, initial=0), -np.nanmin(X, initial=0))
    if largest > LARGEST_COORDINATE:
        row, column = np.argwhere(np.abs(X) > LARGEST_COORDINATE)[0]
        raise TableError(
            f"The value in column {quoted(features[column].name)} (line {lines[row]}) is too "
            f"large: the limit is {LARGEST_COORDINATE:g} in size."
        )


def check_numbers(features: Sequence[Feature]) -> None:
    """Refuse a column of words, or of numbers that can be read in two ways."""
    for feature in features:
        if feature.kind != "number":
            raise TableError(f"Column {quoted(feature.name)} does not hold numbers.")
        if feature.doubt:
            raise TableError(feature.doubt)


class NewValues(NamedTuple):
    """New rows in a schema's terms.

    Attributes:
        X: Numbers, and indices into each feature's categories. NaN is a gap.
        found: The schema's features, with the words and notes that the new columns gave.
    """

    X: Floats
    found: tuple[Feature, ...]


@dataclass(frozen=True)
class Schema:
    """What a classifier knows of its table, and so how it reads new rows.

    Attributes:
        features: The columns that the classifier reads.
        label: The column of the true classes.
        columns: All the training table's headings, in order.
        from_table: Whether there was such a table.
        classes: The classes that the classifier tells apart.
        known_classes: The training table's classes. Some may have been merged or left out.
        group: The column whose equal values made a group of rows, or "".
    """

    features: tuple[Feature, ...]
    label: Feature
    columns: tuple[str, ...]
    from_table: bool
    classes: tuple[str, ...]
    known_classes: tuple[str, ...]
    group: str = ""

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    def read(self, columns: Sequence[Column], lines: Ints) -> NewValues:
        """Read a new column for each feature, as that feature's own column was read.

        Raises:
            TableError: If a feature of numbers gets words, or numbers that read two ways.
        """
        X = np.empty((len(lines), len(self.features)), order="F")
        found = []
        for values, feature, column in zip(X.T, self.features, columns, strict=True):
            if feature.kind == "number":
                values[:], described = _read_numbers(feature, column, lines)
                found.append(described)
            else:
                values[:] = codes_among(feature.categories, feature, column)
                found.append(replace(feature, note="", class_note=""))
        check_sizes(found, X, lines)
        return NewValues(X, tuple(found))

    @property
    def label_type(self) -> ValueType:
        """The labels' type in Python. For a text file, it is what their spelling suggests."""
        if self.label.value_type:
            return self.label.value_type
        names = self.known_classes
        if sorted(name.casefold() for name in names) == ["false", "true"]:
            return "boolean"
        if all(map(_is_plain_name, names)):
            return "integer" if all(name.lstrip("-").isdigit() for name in names) else "float"
        return "text"

    @property
    def typed_classes(self) -> tuple[str | int | float | bool, ...]:
        """The classes as values of `label_type`. One that was made of several stays text."""
        convert = _CONVERTERS[self.label_type]

        def typed(name: str) -> str | int | float | bool:
            try:
                return convert(name) if name in self.known_classes else name
            except ValueError:
                return name  # It was renamed in the window.

        return tuple(map(typed, self.classes))


def _as_boolean(name: str) -> bool:
    if math.isnan(read_truth(name)):
        raise ValueError(f"{name!r} is neither true nor false")
    return bool(read_truth(name))


_CONVERTERS: dict[ValueType, Callable[[str], str | int | float | bool]] = {
    "text": str,
    "integer": int,
    "float": float,
    "boolean": _as_boolean,
}


def _is_plain_name(name: str) -> bool:
    """Tell whether a name is a number that loses nothing as one, unlike 007 and 1.10."""
    try:
        value = float(name)
    except ValueError:
        return False
    return math.isfinite(value) and name in (number_name(value), repr(value))


def spelled_as(feature: Feature, column: Column) -> Column:
    """Let a new column follow the feature's spelling, wherever it has nothing to say itself."""
    old = feature.spelling
    new = column.spelling
    spelling = Spelling(
        decimal=new.decimal or old.decimal,
        missing=old.missing if new.missing is None else new.missing,
        keep_case=new.keep_case or old.keep_case,
        limits=old.limits,
    )
    return column if spelling == new else replace(column, spelling=spelling)


def _read_numbers(feature: Feature, column: Column, lines: Ints) -> tuple[Floats, Feature]:
    is_date = column.declared == "date"
    column = replace(spelled_as(feature, column), declared="number")
    described = feature_of(feature.name, column, lines)
    count = np.count_nonzero(~np.isnan(column.numbers))
    words = [word for word in described.words.values() if word == without_limit(word)]
    has_truth_words = not described.is_measurement and not feature.is_flag
    if is_date or has_truth_words or (words and len(words) >= count):
        raise TableError(f"Column {quoted(feature.name)} does not hold numbers.")
    check_numbers([described])
    return column.numbers, described


def codes_among(names: Sequence[str], feature: Feature, column: Column) -> Floats:
    """Find each cell of a new column among a feature's categories or classes.

    A gap gives NaN, and any other cell that is none of the `names` gives UNSEEN.
    """
    column = spelled_as(feature, column)
    find = _finder(names, column.spelling.keep_case)
    gaps = column.named_gaps
    if column.spelling.missing is None:
        gaps |= MISSING | DASHES

    def code(text: str) -> float:
        # Alone in a new table, a category such as "-" would pass for a gap.
        found = find(text) if text else None
        if found is not None:
            return found
        return math.nan if text.casefold() in gaps else UNSEEN

    texts = column.texts
    codes = {text: code(text) for text in set(texts)}
    return np.fromiter(map(codes.__getitem__, texts), np.float64, len(texts))


def _finder(names: Sequence[str], keep_case: bool) -> Callable[[str], int | None]:
    """Return a search among `names`, which allows another spelling if only one name has it.

    So "FEMALE" finds "female", 1 finds "True", and 7 finds "007" once a program has cut its zeros.
    """

    def loose(text: str) -> object:
        key = class_key(text)
        return text if keep_case and key[1] else key

    ways: list[Callable[[str], object]] = [str, loose]
    if sorted(map(read_truth, names)) == [0, 1]:
        ways.append(read_truth)
    indexes = [defaultdict[object, list[int]](list) for _ in ways]
    for way, index in zip(ways, indexes, strict=True):
        for code, name in enumerate(names):
            index[way(name)].append(code)

    def find(text: str) -> int | None:
        for way, index in zip(ways, indexes, strict=True):
            for spelling in (text, tidy(text)):
                codes = index.get(way(spelling), [])
                if len(codes) == 1:
                    return codes[0]
        return None

    return find


def distinct_names(headings: Sequence[str]) -> tuple[str, ...]:
    """Name each column after its heading. No name is empty, and no two are the same."""
    names: dict[str, None] = {}
    for position, heading in enumerate(headings, start=1):
        name = " ".join(heading.split()) or f"column {position}"
        while name in names:
            name += f" (column {position})"
        names[name] = None
    return tuple(names)


def find_by_name(wanted: Sequence[str], columns: Sequence[Column]) -> tuple[int, ...]:
    """Return the position of each wanted column. Letter case counts only if it tells two apart.

    Raises:
        TableError: If one is absent, or could be in more than one place.
    """
    names = distinct_names([column.heading for column in columns])
    by_heading: dict[str, list[int]] = defaultdict(list)
    by_name: dict[str, list[int]] = defaultdict(list)
    by_folded: dict[str, list[int]] = defaultdict(list)
    for index, (name, column) in enumerate(zip(names, columns, strict=True)):
        by_heading[column.heading or name].append(index)
        by_name[name].append(index)
        by_folded[folded(name)].append(index)
    taken = set(wanted)

    def free(places: list[int], name: str) -> list[int]:
        return [index for index in places if names[index] == name or names[index] not in taken]

    found = {
        name: free(by_heading[name], name) or by_name[name] or free(by_folded[folded(name)], name)
        for name in wanted
    }
    absent = [name for name, places in found.items() if not places]
    if absent:
        raise TableError(
            f"The new table lacks {listed_names(absent)}: it has {listed_names(names)}."
        )
    for name, places in found.items():
        if len(places) > 1:
            raise TableError(f"The new table has {len(places)} columns named {quoted(name)}.")
    return tuple(places[0] for places in found.values())
