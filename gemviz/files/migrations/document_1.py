"""Turns the JSON of a version-1 document, as gemviz 0.1.0 saved it, into that of version 2.

Version 1 had only the two features on the canvas, and labels 0 and 1 beside any finer classes.
What it shares with version 2 is passed on as it is, and checked there.
"""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

Json = dict[str, Any]


class _Classes(Struct):
    names: list[str]
    of_row: list[int]


class _Points(Struct):
    x: list[float]
    y: list[float]
    labels: list[Literal[0, 1]]
    title: str = "Untitled"
    axis_names: tuple[str, str] = ("x", "y")
    class_names: tuple[str, str] = ("0", "1")
    caveats: list[str] = []
    standardised: bool = False
    population: Json | None = None
    seed: int | None = None
    shuffle_seed: int | None = None
    all_classes: _Classes | None = None


class _Gem(Struct):
    k: Annotated[int, Meta(ge=1)]
    confidence: float
    risk: float | None = None
    any_k: bool = False
    ladder: str = "ellipsoids"


class _Validation(Struct):
    options: Json
    kept: list[Json]
    current: Json | None
    outdated: bool
    show_ideal: bool
    show_real: bool
    cumulative: bool
    pinned: list[tuple[int, int]]


class _Document(Struct):
    gem: _Gem
    tcm: Json
    view: Json
    points: _Points
    validation: _Validation


def migrated(data: bytes) -> bytes:
    """Return version 2's JSON. Raise ValueError or msgspec.DecodeError if it is damaged."""
    old = msgspec.json.decode(data, type=_Document)
    gem = old.gem
    validation = old.validation
    dataset, preparation = _dataset_and_preparation(old.points)
    recipe = {
        "preparation": preparation,
        "method": {"name": "gem", "ladder": gem.ladder},
        "k": gem.k,
        "risk": gem.risk,
        "confidence": gem.confidence,
        "any_k": gem.any_k,
    }
    monte_carlo = {
        "options": validation.options,
        "kept": list(map(_run, validation.kept)),
        "current": validation.current and _run(validation.current),
        "outdated": validation.outdated,
    }
    law = {
        "ideal": validation.show_ideal,
        "real": validation.show_real,
        "cumulative": validation.cumulative,
        "pinned": [{"n": n, "k": k} for n, k in validation.pinned],
    }
    window = {"tcm": old.tcm, "view": old.view, "monte_carlo": monte_carlo, "law": law}
    return msgspec.json.encode({"dataset": dataset, "recipe": recipe, "window": window})


def _dataset_and_preparation(points: _Points) -> tuple[Json, Json]:
    dataset: Json = {
        "title": points.title,
        "features": [{"name": name} for name in points.axis_names],
        "label": {"name": "label", "kind": "word"},
        "class_names": points.class_names,
        "columns": [points.x, points.y],
        "labels": points.labels,
        "population": points.population,
        "seed": points.seed,
        "shuffle_seed": points.shuffle_seed,
        "hand_edits": points.caveats,
    }
    preparation: Json = {"standardised": points.standardised}
    if classes := points.all_classes:
        if len(classes.of_row) != len(points.labels):
            raise ValueError("the lists of labels and classes differ in length")
        label = _singled_out(points, classes)
        single = points.class_names[label]
        names = list(classes.names)
        if single not in names:
            names.append(single)
        dataset |= {"class_names": names, "labels": classes.of_row}
        preparation["positive" if label else "negative"] = single
    return dataset, preparation


def _singled_out(points: _Points, classes: _Classes) -> int:
    """Return the label that stands for one class. The other stands for all the rest."""
    pairs = set(zip(points.labels, classes.of_row, strict=True))
    names = dict(enumerate(classes.names))
    for label in sorted((1, 0), key=lambda label: points.class_names[label] not in classes.names):
        single = points.class_names[label]
        if all((names.get(index) == single) == (given == label) for given, index in pairs):
            return label
    raise ValueError("the labels do not set one class against the rest")


def _run(old: Json) -> Json:
    run = old | {"method": {"name": "gem", "ladder": old.get("ladder", "ellipsoids")}}
    if points := run.pop("points", None):
        own = _dataset_and_preparation(msgspec.convert(points, _Points))
        run["dataset"], run["preparation"] = own
    return run
