"""Turns the JSON of a version-2 document, as gemviz 0.2.0 saved it, into that of version 3.

Version 2 knew columns of numbers, ids and words, and kept their spelling only as flags. It made
no groups, and set no rows aside and shuffled none unless it was asked to, which its settings must
now say. It did not look for copied rows.
"""

import re
from collections.abc import Callable
from typing import Any, Literal

import msgspec
from msgspec import Raw, Struct

# Version 2 learned from a column of words only if it had at most this many.
MAX_CATEGORIES = 50
# Its charts of TCM's run were the counts, the martingale, the rates and the p-values.
PAGE_OF_CHART = ("errors", "drift", "limits", "drift")

# A part stays raw JSON unless it changes, so the rows of a large table are never parsed here.
Object = dict[str, Any]
Change = Callable[[Object], Object]


class _Columns(Struct):
    features: list[Object]
    label: Object
    labels: list[Raw]
    read_with: list[str] = []


class _Words(Struct):
    categories: list[str] = []


def migrated(data: bytes) -> bytes:
    document = msgspec.json.decode(data, type=dict[str, Raw])
    return msgspec.json.encode(_changed(_step(document), dataset=_dataset))


def _changed(parent: Object, **changes: Change) -> Object:
    """Apply each change to the object under its key, or to each of a list of objects."""
    result = dict(parent)
    for key in changes.keys() & parent.keys():
        child = msgspec.json.decode(parent[key], type=dict[str, Raw] | list[dict[str, Raw]] | None)
        if isinstance(child, list):
            result[key] = list(map(changes[key], child))
        elif child is not None:
            result[key] = changes[key](child)
    return result


def _step(step: Object) -> Object:
    """Migrate a lesson's step or the document itself: both have a recipe and a window."""
    return _changed(step, recipe=_with_preparation, window=_window)


def _window(window: Object) -> Object:
    return _changed(window, monte_carlo=_runs, lesson=_lesson, position=_position)


def _position(position: Object) -> Object:
    """Name the page of the Online tab that has the chart which was on show."""
    chart = msgspec.json.decode(position.pop("chart", b"0"), type=Literal[0, 1, 2, 3])
    return position | {"page": PAGE_OF_CHART[chart]}


def _lesson(lesson: Object) -> Object:
    return _changed(lesson, steps=_lesson_step, datasets=_dataset)


def _lesson_step(step: Object) -> Object:
    """Version 2 had no formulas, so its dollar signs stay text."""
    keys = step.keys() & {"caption", "answer"}
    texts = {key: msgspec.json.decode(step[key], type=str) for key in keys}
    return _step(step) | {key: _with_plain_dollars(text) for key, text in texts.items()}


def _with_plain_dollars(markdown: str) -> str:
    # An escape, or code between equally many backticks in one paragraph, is left as it is.
    kept = r"\\.|(?<!`)(`+)(?!`)(?:(?!\n\s*\n).)*?(?<!`)\1(?!`)"
    return re.sub(
        rf"{kept}|\$", lambda found: r"\$" if found[0] == "$" else found[0], markdown, flags=re.S
    )


def _runs(runs: Object) -> Object:
    return _changed(runs, kept=_run, current=_run)


def _run(run: Object) -> Object:
    return _changed(_with_preparation(run), dataset=_dataset)


def _with_preparation(parent: Object) -> Object:
    """State the settings that version 2 took for granted."""
    preparation = msgspec.json.decode(parent.get("preparation", b"{}"), type=Object)
    stated = {"set_aside": preparation.get("set_aside") or 0, "keep_order": True, "group": ""}
    return parent | {"preparation": preparation | stated}


def _dataset(dataset: Object) -> Object:
    old = msgspec.json.decode(msgspec.json.encode(dataset), type=_Columns)
    flags = dict(flag.removeprefix("--").partition("=")[::2] for flag in old.read_with)
    missing = None
    if "missing" in flags:
        missing = [word for word in flags["missing"].split(",") if word]
    spelling = {
        "decimal": {"point": ".", "comma": ","}.get(flags.get("decimal", ""), ""),
        "missing": missing,
        "keep_case": "keep-case" in flags,
        "limits": False,
    }

    def column(feature: Object) -> Object:
        feature = feature | {"spelling": spelling}
        if feature.get("kind") == "id":
            return feature | {"kind": "number", "role": "id"}
        if feature.get("kind") == "word":
            count = len(msgspec.convert(feature, _Words).categories)
            was_learned = 0 < count <= min(MAX_CATEGORIES, len(old.labels) / 2)
            kind = "category" if was_learned else "text"
            # Its note said that it is no feature, even when it was one.
            return feature | {"kind": kind, "note": ""}
        return feature

    label = column(old.label)
    if label.get("kind") == "text":
        label["kind"] = "category"
    columns = {"features": list(map(column, old.features)), "label": label, "copied_lines": None}
    return _changed(dataset, source=_dataset) | columns
