"""Turns the JSON of a version-1 model, as gemviz 0.2.0 wrote it, into that of version 2.

Version 1 had one decimal mark and one list of gaps for the whole table. Its labels were text, and
it took a cell such as ">60" for a gap. It declined no row, and always had a bound.
"""

from typing import Any

import msgspec
from msgspec import Raw, Struct


class _Model(Struct):
    features: list[dict[str, Any]]
    training: dict[str, Any]
    promise: dict[str, Any]


def migrated(data: bytes) -> bytes:
    old = msgspec.json.decode(data, type=_Model)
    decimal = old.training.get("decimal")
    missing = old.training.get("missing")
    spelling = {"decimal": decimal or "", "missing": missing, "limits": False}
    guarantee = msgspec.convert(old.promise.get("guarantee"), dict[str, Any])
    guarantee |= {"withheld": [], "bound_by_class": {}}
    changed = {
        "promise": old.promise | {"guarantee": guarantee},
        "features": [feature | {"spelling": spelling} for feature in old.features],
        "training": old.training | {"label_spelling": spelling, "label_type": "text"},
    }
    return msgspec.json.encode(msgspec.json.decode(data, type=dict[str, Raw]) | changed)
