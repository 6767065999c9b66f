"""Brings tables, samples and generated data into the document."""

from dataclasses import replace
from pathlib import Path

from gemviz.files.errors import TableError
from gemviz.files.resources import SAMPLES, Sample, sample_roles
from gemviz.files.tables.reader import read_table
from gemviz.files.tables.roles import Roles, guess_roles, is_clear
from gemviz.files.tables.selection import Selection, select_points
from gemviz.files.tables.table import Table
from gemviz.model.mechanisms import MECHANISMS, Population
from gemviz.state.document import Document
from gemviz.state.edits import Replace
from gemviz.state.history import History
from gemviz.state.jobs import Jobs, Work, in_thread
from gemviz.state.points import Points, generated_points
from gemviz.state.signal import Signal

FIRST_SAMPLE = "rings"
FIRST_K = 18


def points_of(selection: Selection, title: str) -> Points:
    x_name, y_name = selection.feature_names
    return Points(selection.X, selection.y, title, (x_name, y_name), selection.class_names)


class Loader:
    """A load that fails leaves the document as it was. One that succeeds can be undone."""

    def __init__(self, document: Document, jobs: Jobs) -> None:
        self._document = document
        self._jobs = jobs
        self.failed: Signal[[str]] = Signal()
        # What was assumed or skipped in reading the points that have just arrived.
        self.noted: Signal[[str]] = Signal()
        # Asks the user for the columns' roles. The answer comes through `use_table`.
        self.needs_roles: Signal[[Table, Roles, str]] = Signal()

    def open_file(self, path: Path) -> None:
        self._jobs.start(self, f"Reading {path.name}", self._read(path))

    def use_table(self, table: Table, roles: Roles, title: str) -> None:
        self._jobs.start(self, f"Reading {title}", self._select(table, roles, title))

    def open_sample(self, sample: Sample) -> None:
        table = read_table(sample.path)
        selection = select_points(table, sample_roles(sample, table))
        points = points_of(selection, sample.title)
        if sample.mechanism:
            population = Population(MECHANISMS[sample.mechanism], sample.noise)
            points = replace(points, population=population)
        self._use("Open Sample", points, selection.notes)

    def open_first_sample(self) -> None:
        """Fill a new window, with nothing to undo."""
        self._document.change_settings(k=FIRST_K)
        self.open_sample(next(sample for sample in SAMPLES if sample.name == FIRST_SAMPLE))
        self._document.history = History()

    def generate(self, population: Population, n: int, seed: int) -> None:
        self._use("Generate", generated_points(population, n, seed))

    def _read(self, path: Path) -> Work[None]:
        def read() -> tuple[Table, Roles, bool]:
            table = read_table(path)
            return table, guess_roles(table), is_clear(table)

        try:
            table, roles, clear = yield from in_thread(read)
        except TableError as error:
            self.failed.emit(str(error))
            return
        if clear:
            yield from self._select(table, roles, path.name)
        else:
            self.needs_roles.emit(table, roles, path.name)

    def _select(self, table: Table, roles: Roles, title: str) -> Work[None]:
        try:
            selection = yield from in_thread(lambda: select_points(table, roles))
        except TableError as error:
            self.failed.emit(str(error))
            return
        self._use("Open", points_of(selection, title), selection.notes)

    def _use(self, name: str, points: Points, notes: tuple[str, ...] = ()) -> None:
        self._jobs.stop(self)
        self._document.edit(name, Replace(points))
        self.noted.emit(" ".join(notes))
