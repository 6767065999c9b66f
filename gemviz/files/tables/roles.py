"""Which column is the label and which are features, and the dataset that they make."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gemviz.errors import TableError
from gemviz.files.tables.table import Column, Table
from gemviz.model.arrays import Floats
from gemviz.model.data.cells import is_word
from gemviz.model.data.dataset import NO_CLASS, Dataset, Feature
from gemviz.model.wording import folded, listed_names, quoted

LABEL_WORDS = frozenset(
    ("label", "labels", "class", "classes", "target", "species", "variety", "outcome", "diagnosis")
) | frozenset(("klasse", "classe", "clase", "especie", "espèce", "etichetta", "etiqueta"))
# These name the label only if no other heading does.
WEAK_LABEL_WORDS = frozenset(("category", "group", "type", "cluster", "response", "result", "y"))

_IDENTIFIER = re.compile(
    r"(?:.* )?id|id .*|idx|index|rowid|rownames?|obs|no|nr|#|unnamed 0"
    r"|(?:row|sample|case|serial|record)(?: (?:no|nr|num|number|code number|names?))?|s[lr]? no"
)


def label_strength(heading: str) -> int:
    """Return 3 for "class", 2 for "wine class", 1 for "type" and 0 for other headings."""
    words = _words(heading)
    # "class size" is no label, but "class name" is.
    noun = words[-2:-1] if words[-1:] in (["name"], ["id"], ["code"]) else words[-1:]
    if LABEL_WORDS.intersection(noun):
        return 3 if len(words) == 1 else 2
    return int(" ".join(words) in WEAK_LABEL_WORDS)


def names_identifier(heading: str) -> bool:
    """Tell headings such as "id", "PassengerId" and "Row no."."""
    return _IDENTIFIER.fullmatch(" ".join(_words(heading))) is not None


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+|#", folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)))


# A column with more values than this is taken for the label only for want of a better one.
MOST_CLASSES = 30
# Unnamed whole numbers from here up that hardly repeat are serial numbers.
SMALLEST_SERIAL = 10_000
# Past the first column, a shorter run of 1, 2, 3, … may well be measured.
SHORTEST_INNER_COUNT = 10


def dataset_of(table: Table, label: int, title: str = "Untitled") -> Dataset:
    """Return all the rows and columns of a table, with this column as the label."""
    measured = set(feature_columns(table, label))
    others = [index for index in range(len(table.names)) if index != label]
    X = np.empty((table.row_count, len(others)), order="F")
    for position, column in enumerate(table.columns[index] for index in others):
        # Every dataset can be saved as JSON, which has no infinity. Far less is too large to use.
        X[:, position] = column.numbers.clip(-1e308, 1e308) if column.numeric else _codes(column)
    X.flags.writeable = False
    classes, as_label = table.columns[label].classes, feature_of(table, label)
    return Dataset(
        X,
        classes.of_row,
        tuple(_feature(table, index, index in measured) for index in others),
        classes.names,
        title,
        replace(as_label, categories=(), words={}, class_note=classes.note),
        table.lines,
        label_position=label,
        notes=table.notes,
        file_hash=table.file_hash,
        read_with=table.read_with,
    )


def guessed_dataset(table: Table, title: str = "Untitled") -> Dataset:
    """Take the likeliest label column.

    Raises:
        TableError: If there is none, or it leaves fewer than two features.
    """
    dataset = dataset_of(table, guess_label(table), title)
    if len(dataset.measured) < 2:
        raise too_few_features(dataset, table.preview(1)[0])
    return dataset


def has_points(table: Table) -> bool:
    """Tell whether a table has a label and two features."""
    try:
        return len(feature_columns(table, guess_label(table))) >= 2
    except TableError:
        return False


def is_clear(table: Table) -> bool:
    """Tell whether there is nothing to choose: two features, one label, at most two classes."""
    if not has_points(table):
        return False
    label = guess_label(table)
    features = feature_columns(table, label)
    strength = label_strength(table.columns[label].heading)
    has_rival = any(
        rank.has_few_values and label_strength(table.columns[index].heading) >= strength
        for index, rank in _label_ranks(table).items()
        if index != label and index not in features
    )
    classes, doubts = table.columns[label].classes, any(table.columns[i].doubt for i in features)
    return len(features) == 2 and len(classes.names) <= 2 and not (has_rival or doubts)


def guess_label(table: Table, features: tuple[int, ...] = ()) -> int:
    """Return the likeliest label among the columns that are not `features`."""
    ranks = {index: rank for index, rank in _label_ranks(table).items() if index not in features}
    for name, column in zip(table.names, table.columns, strict=True):
        if label_strength(column.heading) == 3 and not column.classes.names:
            raise TableError(f"The label column {quoted(name)} is empty.")
    if not ranks:
        raise TableError(f"None of the columns {listed_names(table.names)} holds class labels.")
    return max(ranks, key=lambda index: ranks[index])


def rivals_note(table: Table, label: int, features: tuple[str, ...] = ()) -> str:
    """Name the next likeliest labels, unless a heading or the file's format settles the matter."""
    ranks = _label_ranks(table)
    rivals = [
        table.names[index]
        for index, rank in sorted(ranks.items(), key=lambda item: item[1], reverse=True)
        if index != label and table.names[index] not in features and rank.rivals(ranks[label])
    ]
    return f"Other candidates for the label: {listed_names(rivals)}." if rivals else ""


def feature_columns(table: Table, label: int) -> tuple[int, ...]:
    """Return the numeric columns other than the label, row numbers and ids."""
    numeric = [
        index
        for index in table.numeric_columns
        if index != label and not _is_named_identifier(table.columns[index])
    ]
    # Without a telling heading, 1, 2, 3, … is a feature if the table cannot spare it.
    for index in numeric.copy():
        if len(numeric) > 2 and _looks_like_identifier(table, index):
            numeric.remove(index)
    return tuple(numeric)


def too_few_features(dataset: Dataset, first_row: list[str]) -> TableError:
    features = dataset.measured
    return TableError(
        f"Two columns of numbers are needed besides the label {quoted(dataset.label.name)}"
        f", but there is {f'only {listed_names(features)}' if features else 'none'}. "
        f"The first row reads {listed_names(first_row)}."
    )


def feature_of(table: Table, index: int) -> Feature:
    """Describe a column. Of a column of words, the values are `Column.classes`."""
    name, column = table.names[index], table.columns[index]
    if not column.numeric:
        classes = column.classes
        return Feature(name, "word", classes.names, note=column.note, class_note=classes.note)
    missing = np.isnan(column.numbers)
    cells = zip(table.lines[missing].tolist(), column.texts_at(missing), strict=True)
    words = {line: text for line, text in cells if text and is_word(text)}
    return Feature(name, words=words, note=column.note, doubt=column.doubt)


def _feature(table: Table, index: int, measured: bool) -> Feature:
    feature = feature_of(table, index)
    return feature if measured or feature.kind == "word" else replace(feature, kind="id")


def _codes(column: Column) -> Floats:
    return np.where(column.classes.of_row == NO_CLASS, np.nan, column.classes.of_row)


class _LabelRank(NamedTuple):
    """The evidence that a column is the label, weightiest first."""

    heading_strength: int
    declared: bool
    leaves_two_features: bool
    mostly_filled: bool
    has_few_values: bool
    varies: bool
    weakly_named: bool
    without_fractions: bool
    last_and_typical: bool
    first_and_typical: bool
    holds_words: bool
    last: bool
    first: bool
    fewness: int

    def rivals(self, best: "_LabelRank") -> bool:
        as_well_named = self.heading_strength >= best.heading_strength and not best.declared
        return as_well_named and self.has_few_values and self.varies and self.without_fractions


def _label_ranks(table: Table) -> dict[int, _LabelRank]:
    """Rank each column that could be the label; the greatest rank is the likeliest."""
    columns = {
        index: column
        for index, column in enumerate(table.columns)
        if column.is_label or label_strength(column.heading) or not _is_named_identifier(column)
    }
    full = [i for i, column in columns.items() if _gaps(column) <= table.row_count / 2]
    measures = {i for i, column in columns.items() if column.numeric and _varies(column)}
    ranks = {}
    for index, column in columns.items():
        few = _has_few_values(column)
        whole = not column.numeric or _is_whole(_values(column))
        if not (few or whole or index == table.declared_label):
            continue
        if not (count := len(column.classes.names) if few else table.row_count):
            continue
        strength = label_strength(column.heading)
        first, last = [index] == full[:1], [index] == full[-1:]
        typical = count == 2 or not column.numeric
        ranks[index] = _LabelRank(
            heading_strength=4 if column.is_label else strength * (strength > 1),
            declared=index == table.declared_label,
            leaves_two_features=len(measures) - (index in measures) >= 2,
            mostly_filled=index in full,
            has_few_values=few,
            varies=count > 1,
            # "y" is as often a coordinate.
            weakly_named=strength == 1 and (typical or folded(column.heading) != "y"),
            without_fractions=whole,
            last_and_typical=last and typical,
            first_and_typical=first and typical,
            holds_words=not column.numeric,
            last=last,
            first=first,
            fewness=-count,
        )
    return ranks


def _gaps(column: Column) -> int:
    return column.texts_at(np.isnan(column.numbers)).count("")


def _varies(column: Column) -> bool:
    values = _values(column)
    return bool((values != values[:1]).any())


def _values(column: Column) -> Floats:
    return column.numbers[np.isfinite(column.numbers)]


def _is_whole(values: Floats) -> bool:
    return bool((values == np.floor(values)).all())


def _has_few_values(column: Column) -> bool:
    count = len(np.unique(_values(column))) if column.numeric else len(column.classes.names)
    return count <= max(2, min(MOST_CLASSES, len(column.numbers) * 2 // 3))


def _is_named_identifier(column: Column) -> bool:
    return names_identifier(column.heading) and _is_whole(_values(column))


def _looks_like_identifier(table: Table, index: int) -> bool:
    column = table.columns[index]
    values = _values(column)
    if len(values) < 2 or not _is_whole(values):
        return False
    if values[0] in (0, 1) and (np.diff(values) == 1).all():
        return index == 0 or len(values) >= SHORTEST_INNER_COUNT
    if index > 0 or column.heading:
        return False
    distinct = len(np.unique(values))
    if any(other.heading for other in table.columns):
        return distinct == len(values) or bool(values[0] == 0)
    # Row numbers stay dense when rows are shuffled or some are removed.
    dense = distinct == len(values) and np.ptp(values) < 2 * len(values)
    return bool(dense or min((values >= SMALLEST_SERIAL).mean(), distinct / len(values)) >= 0.9)
