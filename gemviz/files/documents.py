"""The .gemviz document: a dataset, its recipe and the state of the window, as versioned JSON.

msgspec checks a file against the types here as it reads. A change that old readers would misread
needs a new version, and a migration from the last one.
"""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np
from msgspec import Meta, Raw, Struct

from gemviz.files import migrations
from gemviz.files.tables.limits import MAX_ROWS
from gemviz.files.versioned import Format
from gemviz.files.writing import write_atomically
from gemviz.model.data.dataset import Dataset, HandEdit
from gemviz.model.data.population import Population
from gemviz.model.data.schema import Feature
from gemviz.model.methods.base import Method
from gemviz.model.methods.recipe import Recipe
from gemviz.model.methods.registry import METHODS
from gemviz.model.validation.mechanisms import TRIAL_MECHANISMS

SUFFIX = ".gemviz"
DOCUMENT = Format("gemviz", 3, "document", SUFFIX)
LARGEST_SEED = 2**31 - 1
# Twice the limit on tables, which leaves room for points added by hand.
MAX_POINTS = 2 * MAX_ROWS

Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=1, le=MAX_POINTS)]
Seed = Annotated[int, Meta(ge=0, le=LARGEST_SEED)]


class SavedWork(NamedTuple):
    """A document's content.

    Attributes:
        window: The JSON of each feature's own part, which only that feature understands.
        learned: The recipe's trained learner, if it has one with a plain form.
    """

    dataset: Dataset
    recipe: Recipe
    window: Mapping[str, Raw]
    learned: dict[str, Any] | None = None


class SavedPopulation(Struct):
    mechanism: str
    noise: Share = 0.0
    skewed: bool = False

    @staticmethod
    def of(population: Population) -> "SavedPopulation":
        return SavedPopulation(population.mechanism.name, population.noise, population.skewed)

    def restored(self) -> Population:
        if self.mechanism not in TRIAL_MECHANISMS:
            raise ValueError(f"there is no mechanism {self.mechanism!r}")
        return Population(TRIAL_MECHANISMS[self.mechanism], self.noise, self.skewed)


class SavedDataset(Struct):
    """A dataset as a document stores it.

    `columns` are turned into JSON and back one by one, so that the window stays responsive.
    """

    title: str
    features: list[Feature]
    label: Feature
    class_names: tuple[str, ...]
    columns: list[Raw]
    labels: Annotated[list[Annotated[int, Meta(ge=-1, le=MAX_POINTS)]], Meta(max_length=MAX_POINTS)]
    lines: list[Annotated[int, Meta(ge=1, lt=2**31)]] = []
    label_position: Annotated[int, Meta(ge=0)] | None = None
    notes: tuple[str, ...] = ()
    population: SavedPopulation | None = None
    seed: Seed | None = None
    shuffle_seed: Seed | None = None
    hand_edits: list[HandEdit] = []
    source: "SavedDataset | None" = None
    file_hash: str = ""
    read_with: tuple[str, ...] = ()
    copied_lines: tuple[Annotated[int, Meta(ge=1, lt=2**31)], ...] | None = ()

    @staticmethod
    def of(dataset: Dataset) -> "SavedDataset":
        return SavedDataset(
            dataset.title,
            list(dataset.features),
            dataset.label,
            dataset.class_names,
            [Raw(msgspec.json.encode(column.tolist())) for column in dataset.X.T],
            dataset.y.tolist(),
            dataset.lines.tolist(),
            dataset.label_position,
            dataset.notes,
            SavedPopulation.of(dataset.population) if dataset.population else None,
            dataset.seed,
            dataset.shuffle_seed,
            sorted(dataset.hand_edits),
            None if dataset.source is None else SavedDataset.of(dataset.source),
            dataset.file_hash,
            dataset.read_with,
            dataset.copied_lines,
        )

    def restored(self, lineage: object = None) -> Dataset:
        """Rebuild the dataset, or raise ValueError if the parts do not fit together."""
        lineage = lineage or object()
        X = np.empty((len(self.labels), len(self.columns)), order="F")
        for values, raw, feature in zip(X.T, self.columns, self.features, strict=False):
            column = msgspec.json.decode(raw, type=list[float | None])
            if len(column) != len(values):
                raise ValueError(f"the labels and {feature.name!r} differ in length")
            values[:] = column
            codes = values[~np.isnan(values)]
            if (
                feature.kind != "number"
                and not np.isin(codes, range(len(feature.categories))).all()
            ):
                raise ValueError(f"a value of {feature.name!r} is none of its categories")
        if (self.label_position or 0) > len(self.features):
            raise ValueError("the label stands past the last column")
        population = self.population.restored() if self.population else None
        sizes = len(self.features), len(self.class_names)
        if population and sizes != (2, population.class_count):
            raise ValueError(f"its mechanism draws 2 features and {population.class_count} classes")
        if len(set(self.class_names)) < len(self.class_names):
            raise ValueError("two classes have the same name")
        return Dataset(
            X,
            np.array(self.labels, np.intp),
            tuple(self.features),
            self.class_names,
            self.title,
            self.label,
            np.array(self.lines, np.intp),
            self.label_position,
            self.notes,
            population,
            self.seed,
            self.shuffle_seed,
            frozenset(self.hand_edits),
            self.source.restored(lineage) if self.source else None,
            self.file_hash,
            self.read_with,
            lineage,
            self.copied_lines,
        )


class _Document(Struct):
    dataset: SavedDataset
    recipe: Recipe
    window: dict[str, Raw] = {}
    learned: dict[str, Any] | None = None


def write_document(path: Path, work: SavedWork) -> None:
    """Save a document, or raise WriteError and leave any old file as it was."""
    document = {
        "recipe": saved_recipe(work.recipe),
        "dataset": SavedDataset.of(work.dataset),
        "window": work.window,
        "learned": work.learned,
    }
    write_atomically(path, DOCUMENT.encoded(document))


def is_document(path: Path) -> bool:
    return DOCUMENT.recognises(path)


def read_document(path: Path) -> SavedWork:
    """Read a document of any version, or raise DocumentError with the cause."""
    data, version = DOCUMENT.read(path)
    with DOCUMENT.reporting_damage_to(path):
        data = migrations.current_document(data, version)
        saved = msgspec.json.decode(data, type=_Document, dec_hook=decoded_method)
        return SavedWork(saved.dataset.restored(), saved.recipe, saved.window, saved.learned)


def saved_recipe(recipe: Recipe) -> dict[str, Any]:
    values = {field.name: getattr(recipe, field.name) for field in fields(Recipe)}
    return values | {"method": saved_method(recipe.method)}


def saved_method(method: Method) -> dict[str, str]:
    return {"name": method.name, **method.settings}


def restored_method(saved: Mapping[str, str]) -> Method:
    """Rebuild a method, or raise ValueError if it or the value of an option is unknown."""
    kind = METHODS.get(saved.get("name", ""))
    if kind is None:
        raise ValueError(f"there is no method {saved.get('name')!r}")
    return kind(**{name: saved[name] for name in kind().settings if name in saved})


def decoded_method(_kind: type, saved: Any) -> Method:
    """Read the one type in a recipe that msgspec does not know."""
    return restored_method(msgspec.convert(saved, dict[str, str]))
