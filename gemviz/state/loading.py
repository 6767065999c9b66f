"""Brings tables, samples and generated data into the document."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gemviz.files.documents.schema import MOST_CLASSES
from gemviz.files.errors import TableError
from gemviz.files.resources import Sample, sample_roles
from gemviz.files.tables.roles import Roles, guess_roles, is_clear
from gemviz.files.tables.selection import Selection, select_points
from gemviz.files.tables.table import Table
from gemviz.model.mechanisms import MECHANISMS, Population
from gemviz.state.background.jobs import Jobs, Work, in_thread
from gemviz.state.document import Document
from gemviz.state.edits import Replace, Shuffle
from gemviz.state.history import History
from gemviz.state.points import (
    Labelling,
    Points,
    TableSource,
    caveats_named,
    generated_points,
)
from gemviz.state.signal import Signal

FIRST_K = 18
# The few dozen points of a drawing would get a useless bound from a larger k.
K_FOR_DRAWING = 5


class TableChoice(NamedTuple):
    """How to turn a table into points. With `all_classes`, TCM tells merged classes apart."""

    table: Table
    roles: Roles
    title: str
    standardised: bool = False
    all_classes: bool = True
    shuffle_seed: int | None = None


class Loaded(NamedTuple):
    """Points, what was assumed or skipped in reading them, and any column that sorts them."""

    points: Points
    notes: tuple[str, ...] = ()
    sorted_by: str = ""


# The readers are imported on first use, since the first view needs none of them.


def table_at(path: Path) -> Table:
    from gemviz.files.tables.reader import read_table

    return read_table(path)


def _pasted_table(text: str) -> Table:
    from gemviz.files.tables.reader import read_text

    return read_text(text)


def points_of(selection: Selection, title: str) -> Points:
    x_name, y_name = selection.feature_names
    points = Points(selection.X, selection.y, title, (x_name, y_name), selection.class_names)
    caveats = caveats_named(selection.caveats)
    return replace(points, caveats=caveats, standardised=selection.standardised)


def load_choice(choice: TableChoice) -> Loaded:
    """Raises TableError if the roles do not suit the table."""
    selection = select_points(choice.table, choice.roles)
    classes = _all_classes(selection)
    points = replace(
        points_of(selection, choice.title),
        all_classes=classes
        if choice.all_classes and 2 < len(classes.names) <= MOST_CLASSES
        else None,
        standardised=choice.standardised,
        source=TableSource(choice.table, choice.roles),
    )
    if choice.shuffle_seed is None:
        return Loaded(points, selection.notes, selection.sorted_by)
    return Loaded(Shuffle(choice.shuffle_seed).apply(points)[0], selection.notes)


def _all_classes(selection: Selection) -> Labelling:
    """Order the table's classes so that one which GEM singles out keeps its colour and shape."""
    names = list(selection.all_class_names)
    for label, name in enumerate(selection.class_names):
        if name in names:
            names.remove(name)
            names.insert(label, name)
    position = {name: index for index, name in enumerate(names)}
    new_index = np.array([position[name] for name in selection.all_class_names])
    return Labelling(tuple(names), new_index[selection.all_class_of_row])


class Loader:
    """A load that fails leaves the document as it was. One that succeeds can be undone."""

    def __init__(self, document: Document, jobs: Jobs) -> None:
        self._document = document
        self._jobs = jobs
        self.failed: Signal[[str]] = Signal()
        self.loaded: Signal[[Loaded]] = Signal()
        self.used: Signal[[Path]] = Signal()
        # Asks the user to confirm or change a choice. The answer comes through `use_table`.
        self.needs_choice: Signal[[TableChoice]] = Signal()

    def open_file(self, path: Path) -> None:
        work = self._read(lambda: table_at(path), path.name, lambda: self.used.emit(path))
        self._jobs.start(self, f"Reading {path.name}", work)

    def paste(self, text: str) -> None:
        work = self._read(lambda: _pasted_table(text), "Pasted cells", lambda: None)
        self._jobs.start(self, "Reading the pasted cells", work)

    def open_table(self, choice: TableChoice, *, ask: bool) -> None:
        """Take a table that is already read. With `ask`, the user first confirms the choice."""
        if ask:
            self.needs_choice.emit(choice)
        else:
            self.use_table(choice)

    def choose_columns(self) -> None:
        """Ask again about the table behind the open points."""
        points = self._document.points
        if points.source:
            merged = len(points.source.table.columns[points.source.roles.label].classes.names) > 2
            settings = points.standardised, bool(points.all_classes) or not merged
            self.needs_choice.emit(
                TableChoice(*points.source, points.title, *settings, points.shuffle_seed)
            )

    def use_table(self, choice: TableChoice) -> None:
        self._jobs.start(self, f"Reading {choice.title}", self._select(choice))

    def open_sample(self, sample: Sample) -> None:
        table = table_at(sample.path)
        loaded = load_choice(TableChoice(table, sample_roles(sample, table), sample.title))
        if sample.mechanism:
            population = Population(MECHANISMS[sample.mechanism], sample.noise)
            points = replace(loaded.points, population=population, seed=sample.seed)
            loaded = loaded._replace(points=points)
        self._use("Open Sample", loaded)

    def open_first_sample(self) -> None:
        """Fill a new window with the rings sample, drawn afresh, and leave nothing to undo."""
        self._document.change_settings(k=FIRST_K)
        points = generated_points(Population(MECHANISMS["rings"]), n=400, seed=3)
        self._use("Generate", Loaded(replace(points, title="Rings")))
        self._document.history = History()

    def generate(self, population: Population, n: int, seed: int) -> None:
        self._use("Generate", Loaded(generated_points(population, n, seed)))

    def start_empty(self) -> None:
        self._document.change_settings(k=K_FOR_DRAWING, risk=None)
        self._use("New", Loaded(Points()))

    def _read(self, read: Callable[[], Table], title: str, then: Callable[[], None]) -> Work[None]:
        def read_and_guess() -> tuple[TableChoice, bool]:
            table = read()
            return TableChoice(table, guess_roles(table), title), is_clear(table)

        try:
            choice, clear = yield from in_thread(read_and_guess)
        except TableError as error:
            self.failed.emit(str(error))
            return
        then()
        if clear:
            yield from self._select(choice)
        else:
            self.needs_choice.emit(choice)

    def _select(self, choice: TableChoice) -> Work[None]:
        try:
            loaded = yield from in_thread(lambda: load_choice(choice))
        except TableError as error:
            self.failed.emit(str(error))
            return
        self._use("Open", loaded)

    def _use(self, name: str, loaded: Loaded) -> None:
        self._jobs.stop(self)
        self._document.edit(name, Replace(loaded.points))
        self.loaded.emit(loaded)
