"""What was assumed, mended or left out on the way from a table to its points."""

from collections.abc import Iterator, Sequence

from gemviz.model.arrays import Floats, Ints
from gemviz.model.data.prepared import Prepared, has_gaps
from gemviz.model.data.schema import Feature
from gemviz.model.wording import counted, listed_lines, quoted

# Every column that is left out is named, up to this many.
MAX_NAMED = 40
WHY_NO_FEATURE = {
    "id": "row numbers or ids",
    "serial": "serial numbers, which new rows will not share",
    "date": "dates, which new rows will not share",
    "label copy": "the label under another name",
}


def notes_of(data: Prepared) -> tuple[str, ...]:
    return tuple(filter(None, (*data.dataset.notes, *_column_notes(data), *_row_notes(data))))


def repairs_of_rows(data: Prepared) -> tuple[str, ...]:
    """Return only the notes that also hold for a learner that reads the table by itself."""
    return tuple(filter(None, (*_dependence_notes(data), _order_note(data))))


def missing_value_note(verb: str, features: Sequence[Feature], lines: Sequence[int]) -> str:
    """Say what became of the rows on these `lines`, which miss a value."""
    if not lines:
        return ""
    note = f"{verb} {counted(len(lines), 'row')} with a missing value: {listed_lines(lines)}."
    for feature in features:
        if not feature.words:
            continue
        line = next((line for line in lines if line in feature.words), None)
        if line:
            return f"{note} {quoted(feature.words[line])} on line {line} is not a number."
    return note


def filled_note(features: Sequence[Feature], X: Floats, lines: Ints) -> str:
    """Count the rows of `X` that have a gap to fill."""
    return missing_value_note("Filled in", features, sorted(lines[has_gaps(X)].tolist()))


def _column_notes(data: Prepared) -> Iterator[str]:
    for feature in data.rows.features:
        yield feature.note
        yield feature.class_note
    yield data.dataset.label.class_note

    used = {*data.rows.feature_names, *data.preparation.exclude, data.premises.group_column}
    left_out: dict[str, list[str]] = {}
    for feature in data.dataset.features:
        reason = "" if feature.name in used else _why_left_out(feature, data)
        if reason:
            left_out.setdefault(reason, []).append(feature.name)
    for reason, names in left_out.items():
        more = ", ..." if len(names) > MAX_NAMED else ""
        yield f"Left out {', '.join(map(quoted, names[:MAX_NAMED]))}{more}: {reason}."


def _why_left_out(feature: Feature, data: Prepared) -> str:
    """Give the reason why a column is not used, unless that is the user's own choice."""
    if feature.role in WHY_NO_FEATURE:
        return WHY_NO_FEATURE[feature.role]
    if data.preparation.features is not None or feature.role == "stand-in":
        return ""
    if feature.role == "ignored":
        return "flagged in the file as no feature"
    if feature.kind == "date":
        return "dates or times"
    if feature.kind == "text":
        return "text that hardly repeats" if feature.categories else "no values"
    return "categories, which need rows set aside"


def _row_notes(data: Prepared) -> Iterator[str]:
    rows = data.rows
    yield missing_value_note("Skipped", rows.features, data.skipped_lines)
    if data.points is not data.labelled:
        yield filled_note(rows.features, rows.X, rows.lines)
    yield from _dependence_notes(data)
    yield declined_note(data)
    if data.rows_of_other_classes:
        yield f"Left out {counted(data.rows_of_other_classes, 'row')} of other classes."
    yield _order_note(data)
    if data.single_class:
        yield (
            f"Column {quoted(rows.label.name)} has {len(rows.class_names):,} classes: "
            f"{quoted(data.single_class)} is set against the rest."
        )


def _dependence_notes(data: Prepared) -> Iterator[str]:
    premises = data.premises
    if len(premises.copies):
        lines = listed_lines(data.dataset.lines[premises.copies].tolist())
        repeats = counted(len(premises.copies), "repeat")
        yield f"Counted each copied row once, leaving out {repeats}: {lines}."
    if premises.group_column:
        yield (
            f"Took the {premises.grouped_rows:,} rows as {len(premises.independent):,} groups, by "
            f"{quoted(premises.group_column)}: each counts once, and the promise is of a new one."
        )
    for name in premises.excluded_groups:
        yield (
            f"{quoted(name)} repeats, but is left out, so its rows count as independent. "
            "If they belong together, make it the group instead."
        )


def declined_note(data: Prepared) -> str:
    """Name the rows that get no answer since they are unfamiliar, if there are any."""
    if not len(data.declined):
        return ""
    lines = listed_lines(sorted(data.rows.lines[data.declined].tolist()))
    declined = counted(len(data.declined), "row")
    return f"Gave no answer for {declined} unlike those set aside: {lines}."


def _order_note(data: Prepared) -> str:
    if not data.order_is_mended:
        return ""
    return f"Shuffled the rows, which are sorted or grouped by {quoted(data.premises.sorted_by)}."
