"""What was assumed, mended or left out on the way from a table to its points."""

from collections.abc import Iterator, Sequence

from gemviz.model.arrays import Floats, Ints
from gemviz.model.data.encoding import Encoding
from gemviz.model.data.prepared import Prepared, has_gaps
from gemviz.model.data.schema import Feature
from gemviz.model.wording import counted, listed_lines, quoted

# Every column that is left out is named, up to this many.
MOST_NAMED = 40


def notes_of(data: Prepared) -> tuple[str, ...]:
    return tuple(filter(None, (*data.dataset.notes, *_on_columns(data), *_on_rows(data))))


def missing_value_note(verb: str, features: Sequence[Feature], lines: Sequence[int]) -> str:
    """Say what became of the rows on these `lines`, which miss a value."""
    if not lines:
        return ""
    note = f"{verb} {counted(len(lines), 'row')} with a missing value: {listed_lines(lines)}."
    for feature in (feature for feature in features if feature.words):
        line = next((line for line in lines if line in feature.words), None)
        if line:
            return f"{note} {quoted(feature.words[line])} on line {line} is not a number."
    return note


def encoding_notes(
    encoding: Encoding | None, features: Sequence[Feature], X: Floats, lines: Ints
) -> Iterator[str]:
    """Count the rows that had a gap filled, and those with a category that was not learned."""
    if encoding is None:
        return
    yield missing_value_note("Filled in", features, sorted(lines[has_gaps(X)].tolist()))
    unseen = sorted(lines[encoding.unseen(X)].tolist())
    if unseen:
        yield (
            f"Coded a category that the rows set aside lack as none, in "
            f"{counted(len(unseen), 'row')}: {listed_lines(unseen)}."
        )


def _on_columns(data: Prepared) -> Iterator[str]:
    for feature in data.rows.features:
        yield feature.note
        yield feature.class_note
    yield data.dataset.label.class_note

    used = set(data.rows.feature_names)
    left_out: dict[str, list[str]] = {}
    for feature in data.dataset.features:
        reason = "" if feature.name in used else _why_left_out(feature, data)
        if reason:
            left_out.setdefault(reason, []).append(feature.name)
    for reason, names in left_out.items():
        more = ", ..." if len(names) > MOST_NAMED else ""
        yield f"Left out {', '.join(map(quoted, names[:MOST_NAMED]))}{more}: {reason}."


def _why_left_out(feature: Feature, data: Prepared) -> str:
    """Give the reason why a column is not used, unless that is the user's own choice."""
    if feature.role == "id":
        return "row numbers or ids"
    if data.preparation.features is not None:
        return ""
    if feature.role == "ignored":
        return "flagged in the file as no feature"
    if feature.kind == "date":
        return "dates or times"
    if feature.kind == "text":
        return "text that hardly repeats" if feature.categories else "no values"
    return "categories, which need rows set aside"


def _on_rows(data: Prepared) -> Iterator[str]:
    rows = data.rows
    yield missing_value_note("Skipped", rows.features, data.skipped_lines)
    if data.points is not data.labelled:
        yield from encoding_notes(data.encoding, rows.features, rows.X, rows.lines)
    if data.rows_of_other_classes:
        yield f"Left out {counted(data.rows_of_other_classes, 'row')} of other classes."
    if data.order_is_mended:
        yield f"Shuffled the rows, which are sorted or grouped by {quoted(data.sorted_by)}."
    if data.single_class:
        yield (
            f"Column {quoted(rows.label.name)} has {len(rows.class_names):,} classes: "
            f"{quoted(data.single_class)} is set against the rest."
        )
