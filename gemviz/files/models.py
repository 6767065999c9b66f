"""The model file: a classifier with its preparation, classes and guarantee, as versioned JSON."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct

from gemviz.errors import UserError
from gemviz.files import migrations
from gemviz.files.documents import MAX_POINTS, is_document, restored_method, saved_method
from gemviz.files.versioned import Format
from gemviz.model.arrays import MAX_LABELS, as_numbers
from gemviz.model.data.columns import Spelling, ValueType
from gemviz.model.data.encoding import Encoding, View
from gemviz.model.data.familiar import Familiar
from gemviz.model.data.schema import Feature, Schema
from gemviz.model.deployment.batch import Intake
from gemviz.model.deployment.certified import CertifiedModel, Promise
from gemviz.version import __version__

MODEL = Format("gemviz-model", 2, "model", ".json")

_Bound = Annotated[float, Meta(gt=0, le=1)]


class _Feature(Struct, omit_defaults=True):
    """`fill` stands in for a gap. Each of the `categories` becomes a column of 0 and 1.

    With `has_rare`, any other category shares the code of zeros with the rare ones.
    """

    name: str
    spelling: Spelling
    is_flag: bool = False
    fill: float | str | None = None
    categories: tuple[str, ...] = ()
    has_rare: bool = False


class _Familiar(Struct):
    """As in `Familiar`, with null where a feature has no limit."""

    lowest: list[float | None]
    highest: list[float | None]
    had_gaps: list[bool]
    declines: bool
    rows: Annotated[int, Meta(ge=0, le=MAX_POINTS)]
    odd_rows: Annotated[int, Meta(ge=0, le=MAX_POINTS)]


class _Guarantee(Struct):
    """The keys of a promise's guarantee that a model acts on."""

    bound: _Bound | None
    withheld: list[str]
    bound_by_class: dict[str, _Bound]


class _View(Struct):
    centre: list[float]
    scales: list[float]
    axes: list[list[float]]


class _Training(Struct):
    label: str
    columns: tuple[str, ...]
    from_table: bool
    classes: tuple[str, ...]
    label_spelling: Spelling
    label_type: ValueType
    group: str = ""


class _Model(Struct):
    written_by: str
    features: Annotated[list[_Feature], Meta(min_length=1)]
    classes: Annotated[tuple[str, ...], Meta(min_length=2, max_length=MAX_LABELS)]
    promise: Promise
    training: _Training
    view: _View | None
    method: dict[str, str]
    classifier: Any
    familiar: _Familiar | None = None


def is_model(path: Path) -> bool:
    return MODEL.recognises(path) and not is_document(path)


def model_bytes(model: CertifiedModel) -> bytes:
    """Return a model file's content, or raise UserError if the classifier has no plain form."""
    schema = model.schema
    encoding = model.intake.encoding
    try:
        classifier = model.method.saved(model.predictor)
    except ValueError as error:
        raise UserError(
            f"No model can be written: {error}. Save a document instead, from which gemviz predict "
            "trains it again, or choose another learner."
        ) from None
    features = [_Feature(each.name, each.spelling, each.is_flag) for each in schema.features]
    if encoding:
        for column, (saved, feature) in enumerate(zip(features, schema.features, strict=True)):
            fill = float(encoding.fills[column])
            saved.fill = fill
            if codes := encoding.categories.get(column):
                saved.categories = tuple(feature.categories[code] for code in codes)
                saved.fill = feature.categories[int(fill)]
                saved.has_rare = column in encoding.with_rare
    view = encoding.view if encoding else None
    content = _Model(
        f"gemviz {__version__}",
        features,
        schema.classes,
        model.promise,
        _Training(
            schema.label.name,
            schema.columns,
            schema.from_table,
            schema.known_classes,
            schema.label.spelling,
            schema.label_type,
            schema.group,
        ),
        _View(*(part.tolist() for part in vars(view).values())) if view else None,
        saved_method(model.method),
        classifier,
        _saved_familiar(model.intake.familiar) if model.intake.familiar else None,
    )
    return MODEL.encoded(msgspec.structs.asdict(content))


def load_model(path: str | os.PathLike[str]) -> CertifiedModel:
    """Read a model that `gemviz fit -o` or File > Export Model wrote. Nothing in it is run.

    Raises:
        ValueError: If the file cannot be read, is damaged or is from a newer gemviz.
    """
    file = Path(path)
    data, version = MODEL.read(file)
    with MODEL.reporting_damage_to(file):
        saved = msgspec.json.decode(migrations.current_model(data, version), type=_Model)
        schema = _schema(saved)
        method = restored_method(saved.method)
        encoding = _encoding(saved, schema.features)
        dimension = len(encoding.names(schema.features) if encoding else schema.features)
        predictor = method.restored(saved.classifier, dimension, len(saved.classes))
        _check_promise(saved)
        familiar = _familiar(saved.familiar, schema) if saved.familiar else None
        intake = Intake(schema, encoding, familiar)
        return CertifiedModel(intake, method, predictor, saved.promise)


def _check_promise(saved: _Model) -> None:
    guarantee = msgspec.convert(saved.promise.guarantee, _Guarantee)
    certificate = saved.promise.certificate
    if (guarantee.bound is None) != bool(guarantee.withheld):
        raise ValueError("it must have either a bound or a reason why it has none")
    if certificate and sorted(certificate.wrong_by_class) != sorted(saved.classes):
        raise ValueError("its certificate is of other classes")
    if not set(guarantee.bound_by_class) <= set(saved.classes):
        raise ValueError("it has a bound for a class that it lacks")


def _saved_familiar(familiar: Familiar) -> _Familiar:
    # JSON has no infinity, and msgspec writes null for it.
    lowest, highest = familiar.lowest.tolist(), familiar.highest.tolist()
    gaps = familiar.had_gaps.tolist()
    return _Familiar(lowest, highest, gaps, familiar.declines, familiar.rows, familiar.odd_rows)


def _familiar(saved: _Familiar, schema: Schema) -> Familiar:
    lengths = {len(saved.lowest), len(saved.highest), len(saved.had_gaps), len(schema.features)}
    if len(lengths) > 1 or saved.odd_rows > saved.rows:
        raise ValueError("what it knows of familiar rows does not suit its features")
    return Familiar(
        np.array([-np.inf if value is None else value for value in saved.lowest]),
        np.array([np.inf if value is None else value for value in saved.highest]),
        np.array(saved.had_gaps),
        saved.declines,
        saved.rows,
        saved.odd_rows,
    )


def _schema(saved: _Model) -> Schema:
    training = saved.training
    names = [feature.name for feature in saved.features]
    if len(set(names)) < len(names) or not {*names, training.label} <= set(training.columns):
        raise ValueError("its features and label are not among the training table's columns")
    features = tuple(
        Feature(
            each.name,
            "category" if each.categories else "number",
            each.categories,
            spelling=each.spelling,
            is_flag=each.is_flag,
        )
        for each in saved.features
    )
    label = Feature(
        training.label, spelling=training.label_spelling, value_type=training.label_type
    )
    return Schema(
        features,
        label,
        training.columns,
        training.from_table,
        saved.classes,
        training.classes,
        training.group,
    )


def _encoding(saved: _Model, features: tuple[Feature, ...]) -> Encoding | None:
    """Rebuild the encoding, or return None if the features are used as they are."""
    is_plain = all(each.fill is None and not each.categories for each in saved.features)
    if saved.view is None and is_plain:
        return None
    fills = [
        each.categories.index(each.fill) if each.fill in each.categories else each.fill
        for each in saved.features
    ]
    codes = {i: tuple(range(len(f.categories))) for i, f in enumerate(features) if f.categories}
    with_rare = frozenset(i for i, each in enumerate(saved.features) if each.has_rare)
    plain = Encoding(as_numbers("the fills", fills, (len(features),)), codes, with_rare)
    if saved.view is None:
        return plain
    shape = (len(plain.names(features)),)
    view = View(
        as_numbers("the view's centre", saved.view.centre, shape),
        as_numbers("the view's scales", saved.view.scales, shape, positive=True),
        as_numbers("the view's axes", saved.view.axes, (*shape, 2)),
    )
    return replace(plain, view=view)
