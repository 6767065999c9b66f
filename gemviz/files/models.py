"""The model file: a classifier with its preparation, classes and guarantee, as versioned JSON."""

import os
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from gemviz.errors import UserError
from gemviz.files.documents import is_document, restored_method, saved_method
from gemviz.files.versioned import Format
from gemviz.model.arrays import MOST_LABELS, as_numbers
from gemviz.model.certified import CertifiedModel, Promise, Schema
from gemviz.model.data.dataset import Feature
from gemviz.model.data.encoding import Encoding, View
from gemviz.model.data.frames import category_codes
from gemviz.version import __version__

MODEL = Format("gemviz-model", 1, "model", ".json")


class _Feature(Struct, omit_defaults=True):
    """`fill` stands in for a gap. Each of the `categories` becomes a column of 0 and 1."""

    name: str
    fill: float | str | None = None
    categories: tuple[str, ...] = ()


class _View(Struct):
    centre: list[float]
    scales: list[float]
    axes: list[list[float]]


class _Training(Struct):
    label: str
    columns: tuple[str, ...]
    from_table: bool
    classes: tuple[str, ...]
    decimal: Annotated[str, Meta(pattern=r"\A[.,]\Z")] | None = None
    missing: tuple[str, ...] | None = None


class _Model(Struct):
    written_by: str
    features: Annotated[list[_Feature], Meta(min_length=1)]
    classes: Annotated[tuple[str, ...], Meta(min_length=2, max_length=MOST_LABELS)]
    promise: Promise
    training: _Training
    view: _View | None
    method: dict[str, str]
    classifier: Any


def is_model(path: Path) -> bool:
    return MODEL.recognises(path) and not is_document(path)


def model_bytes(model: CertifiedModel) -> bytes:
    """Raises UserError if the classifier has no plain form."""
    schema, encoding = model.schema, model.encoding
    try:
        classifier = model.method.saved(model.predictor)
    except ValueError as error:
        raise UserError(
            f"No model can be written: {error}. Save a document instead, from which gemviz predict "
            "trains it again, or choose the logistic learner."
        ) from None
    features = [_Feature(feature.name) for feature in schema.features]
    if encoding:
        for column, (saved, feature) in enumerate(zip(features, schema.features, strict=True)):
            saved.fill = fill = float(encoding.fills[column])
            if codes := encoding.categories.get(column):
                saved.categories = tuple(feature.categories[code] for code in codes)
                saved.fill = feature.categories[int(fill)]
    view = encoding and encoding.view
    content = _Model(
        f"gemviz {__version__}",
        features,
        schema.classes,
        model.promise,
        _Training(
            schema.label,
            schema.columns,
            schema.from_table,
            schema.known_classes,
            schema.decimal,
            schema.missing,
        ),
        _View(*(part.tolist() for part in vars(view).values())) if view else None,
        saved_method(model.method),
        classifier,
    )
    return MODEL.encoded(msgspec.structs.asdict(content))


def load_model(path: str | os.PathLike[str]) -> CertifiedModel:
    """Read a model that `gemviz fit -o` or File > Export Model wrote. Nothing in it is run.

    Raises:
        ValueError: If the file cannot be read, is damaged or is from a newer gemviz.
    """
    data, _version = MODEL.read(file := Path(path))
    with MODEL.reporting_damage_to(file):
        saved = msgspec.json.decode(data, type=_Model)
        schema, method = _schema(saved), restored_method(saved.method)
        encoding = _encoding(saved, schema.features)
        dimension = len(encoding.names(schema.features) if encoding else schema.features)
        predictor = method.restored(saved.classifier, dimension, len(saved.classes))
        return CertifiedModel(schema, encoding, method, predictor, saved.promise)


def _schema(saved: _Model) -> Schema:
    training, names = saved.training, [feature.name for feature in saved.features]
    if len({*names}) < len(names) or not {*names, training.label} <= {*training.columns}:
        raise ValueError("its features and label are not among the training table's columns")
    if sorted(saved.promise.certificate.wrong_by_class) != sorted(saved.classes):
        raise ValueError("its certificate is of other classes")
    if not 0 < saved.promise.guarantee.get("bound", 0) <= 1:
        raise ValueError("it has no bound")
    features = tuple(
        Feature(each.name, "word" if each.categories else "number", each.categories)
        for each in saved.features
    )
    label, columns, from_table, known, decimal, missing = msgspec.structs.astuple(training)
    return Schema(features, label, columns, from_table, saved.classes, known, decimal, missing)


def _encoding(saved: _Model, features: tuple[Feature, ...]) -> Encoding | None:
    if saved.view is None and all(each == _Feature(each.name) for each in saved.features):
        return None
    fills = [
        category_codes([str(each.fill)], feature)[0] if each.categories else each.fill
        for each, feature in zip(saved.features, features, strict=True)
    ]
    codes = {i: tuple(range(len(f.categories))) for i, f in enumerate(features) if f.categories}
    plain = Encoding(as_numbers("the fills", fills, (len(features),)), codes)
    if saved.view is None:
        return plain
    line = (len(plain.names(features)),)
    view = View(
        as_numbers("the view's centre", saved.view.centre, line),
        as_numbers("the view's scales", saved.view.scales, line, positive=True),
        as_numbers("the view's axes", saved.view.axes, (*line, 2)),
    )
    return Encoding(plain.fills, codes, view)
