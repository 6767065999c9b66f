"""Brings tables, samples and generated data into the document."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from gemviz.analysis.replay import online_points
from gemviz.analysis.scores import scores_note
from gemviz.drawing.captions import without_flags
from gemviz.drawing.palette import MAX_CLASSES
from gemviz.errors import TableError, UnreadableError
from gemviz.files.resources import Sample
from gemviz.files.tables.labels import guessed_dataset, label_candidates
from gemviz.files.tables.reading import GUESSED, Reading
from gemviz.files.tables.table import Table, dataset_of
from gemviz.model.data.dataset import Dataset, generated
from gemviz.model.data.encoding import MAX_VIEWED
from gemviz.model.data.pictures import looks_like_pictures
from gemviz.model.data.population import Population
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.base import Method
from gemviz.model.methods.recipe import Recipe
from gemviz.model.methods.registry import GIVEN_SCORES
from gemviz.model.statements.caveats import caveats_of
from gemviz.model.statements.notes import notes_of
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.wording import quoted
from gemviz.model.work import Work, in_thread
from gemviz.state.document.document import Document, History
from gemviz.state.document.edits import Replace, Revise
from gemviz.state.jobs import Jobs
from gemviz.state.signal import Signal

# Runs an action that replaces the work, asking first if that would lose something.
Guard = Callable[[Callable[[], object]], None]

# In seconds. A change that is prepared sooner arrives with the gesture that asked for it.
QUICK_REVISION = 0.1
# A typical draw of the first screen answers most points, and still shows some hatching.
FIRST_MECHANISM = "moons"
FIRST_N = 300
FIRST_K = 6
# The few dozen points of a drawing would get a useless bound from a larger k.
K_FOR_DRAWING = 5


class Origin(NamedTuple):
    """A file or pasted text, which can be read again in another way.

    Attributes:
        asked: What the user has overruled.
        used: The same with the guesses filled in, once it has been read.
        labels: The columns that could be the label, while the user has yet to say which is.
        lineage: For pasted text, which has no file's hash to know it again by.
    """

    title: str
    read: Callable[[Reading], Table]
    asked: Reading = GUESSED
    used: Reading = GUESSED
    sheets: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    lineage: object = None


class ColumnChoice(NamedTuple):
    """A dataset, and how it is proposed to put it on the canvas.

    Attributes:
        table: What it was made of.
        recipe: The method and the risk, once they are chosen. Its preparation does not count.
    """

    dataset: Dataset
    preparation: Preparation
    origin: Origin | None = None
    table: Table | None = None
    recipe: Recipe | None = None

    @staticmethod
    def usual(dataset: Dataset) -> "ColumnChoice":
        """Propose all classes and all features, which need the learned view unless they are two.

        Pictures keep their pixels, which the Online tab replays.
        """
        features = dataset.learnable
        if looks_like_pictures(dataset):
            return ColumnChoice(dataset, Preparation(dataset.measured))
        is_few_numbers = len(features) == len(dataset.measured) <= 2
        if is_few_numbers or len(features) > MAX_VIEWED:
            return ColumnChoice(dataset, Preparation(dataset.likeliest_axes))
        return ColumnChoice(dataset, Preparation(view="learned"))

    def with_label(self, name: str) -> Dataset:
        """Return the dataset with another column as its label, spelled as in the table."""
        if self.table is None or name == self.dataset.label.name:
            return self.dataset.relabelled(name)
        return dataset_of(self.table, self.table.names.index(name), self.dataset.title)


def needs_a_look(dataset: Dataset) -> bool:
    """Tell whether a dataset is more than two classes of points in a plane."""
    has_doubts = any(feature.doubt for feature in dataset.features)
    return has_doubts or not _is_plane(dataset) or len(dataset.class_names) > 2


def _is_plane(dataset: Dataset) -> bool:
    return len(dataset.learnable) == len(dataset.measured) == 2


def proposal(origin: Origin, table: Table) -> ColumnChoice:
    """Guess the columns of a table that was read from `origin`, or raise TableError."""
    candidates = label_candidates(table)
    labels = tuple(table.names[index] for index in candidates)
    origin = origin._replace(used=table.reading, sheets=table.sheets, labels=labels)
    dataset = dataset_of(table, candidates[0], origin.title)
    if not dataset.features:
        label = quoted(dataset.label.name)
        raise TableError(f"The table needs a feature besides the label {label}.")
    return ColumnChoice.usual(dataset)._replace(origin=origin, table=table)


class Loaded(NamedTuple):
    """Data that were just opened, and what to tell the user about them."""

    data: Prepared
    notes: tuple[str, ...] = ()
    sample: Sample | None = None


def for_the_canvas(
    dataset: Dataset, preparation: Preparation, method: Method | None = None
) -> Prepared:
    """Prepare points that the window can show, doing all the slow work now.

    Raises:
        TableError: If the preparation does not suit the dataset.
    """
    return drawable(Prepared(dataset, preparation), method)


def drawable(data: Prepared, method: Method | None = None) -> Prepared:
    """Do as `for_the_canvas`, for data that are prepared already."""
    if max(len(each.class_names) for each in (data.points, online_points(data))) > MAX_CLASSES:
        data = data.changed(all_classes=False)
    return ready(data.with_default_set_aside(method.default_set_aside) if method else data)


def ready(data: Prepared, with_caveats: bool = True) -> Prepared:
    """Compute and cache now all the slow properties that the window will ask for."""
    _ = data.shown
    _ = data.fitted_points
    if with_caveats:
        caveats_of(data)
    if len(data.points):
        _ = data.declined
    return data


# The readers are imported on first use, since the first view needs none of them.


def table_at(path: Path, reading: Reading = GUESSED) -> Table:
    from gemviz.files.tables.reader import read_table

    return read_table(path, reading)


def _pasted_table(text: str, reading: Reading) -> Table:
    from gemviz.files.tables.reader import read_text

    return read_text(text, reading)


def _sample_data(sample: Sample) -> Prepared:
    dataset = guessed_dataset(table_at(sample.path), sample.title)
    if sample.mechanism:
        population = Population(MECHANISMS[sample.mechanism], sample.noise)
        dataset = replace(dataset, population=population, seed=sample.seed)
    return for_the_canvas(dataset, sample.preparation)


class Loader:
    """Loads data into the document, in the background where that is slow.

    A load that fails leaves the document as it was. One that succeeds can be undone.

    A load that ends after the user has opened something else is dropped. One that ends after an
    edit asks before it replaces that.
    """

    def __init__(self, document: Document, jobs: Jobs, guard_from_now: Callable[[], Guard]) -> None:
        self._document = document
        self._jobs = jobs
        self._guard_from_now = guard_from_now
        # The document owns whichever job is about to replace its data, so the latest wish wins.
        document.points_changed.connect(self._on_points_changed)
        self.failed: Signal[[str]] = Signal()
        # In place of `failed`, for a table that might be read in another way.
        self.refused: Signal[[str, Origin]] = Signal()
        self._origins: dict[object, Origin] = {}
        self._pasted_lineages: dict[int, object] = {}
        self.loaded: Signal[[Loaded]] = Signal()
        self.used: Signal[[Path]] = Signal()
        # Asks the user to confirm or change a choice. The answer comes through `use_choice`.
        self.needs_choice: Signal[[ColumnChoice]] = Signal()

    def open_file(self, path: Path) -> None:
        work = self._read(Origin(path.name, partial(table_at, path)), lambda: self.used.emit(path))
        self._jobs.start(self._document, f"Reading {path.name}", work)

    def paste(self, text: str) -> None:
        lineage = self._pasted_lineages.setdefault(hash(text), object())
        origin = Origin("Pasted cells", partial(_pasted_table, text), lineage=lineage)
        work = self._read(origin, lambda: None)
        self._jobs.start(self._document, "Reading the pasted cells", work)

    def open_dataset(self, choice: ColumnChoice, *, ask: bool) -> None:
        """Take a dataset from memory. With `ask`, the user first confirms the choice."""
        if ask:
            self.needs_choice.emit(choice)
        else:
            self.use_choice(choice)

    def choose_columns(self) -> None:
        """Ask again about the open dataset or, if a part of a table was edited, about the table."""
        data = self._document.data
        whole = data.whole
        preparation = data.preparation
        if whole is not data.dataset or (data.is_flat and not preparation.view):
            preparation = replace(preparation, features=data.rows.feature_names)
        origin = self._origins.get(whole.lineage)
        recipe = self._document.recipe
        self.needs_choice.emit(ColumnChoice(whole, preparation, origin, recipe=recipe))

    def prepare(self, name: str, **changes: Any) -> None:
        """Do as `Document.prepare`, in the background if there is something to learn."""
        data = self._document.data
        method = self._document.recipe.method
        self._revise(
            lambda: data.changed(**changes).with_default_set_aside(method.default_set_aside),
            lambda changed: self._document.edit(name, Revise(changed)),
        )

    def choose_method(self, method: Method) -> None:
        data = self._document.data
        if method.default_set_aside == self._document.recipe.method.default_set_aside:
            self._jobs.stop(self)
            self._document.change(method=method)
        else:
            self._revise(
                lambda: data.with_default_set_aside(method.default_set_aside),
                lambda _: self._document.change(method=method),
            )

    def _on_points_changed(self, replaced: bool) -> None:
        if replaced:
            self._jobs.stop(self._document)

    def _revise(self, make: Callable[[], Prepared], take: Callable[[Prepared], None]) -> None:
        """Run `make` in a thread, and pass its data to `take` unless the data have changed."""
        before = self._document.data

        def work() -> Work[None]:
            try:
                data = yield from in_thread(lambda: drawable(make()))
            except TableError as error:
                self.failed.emit(str(error))
                return
            if self._document.data is before:
                take(data)

        self._jobs.start(self, "Preparing the points", work(), head_start=QUICK_REVISION)

    def reading_of(self, dataset: Dataset) -> Reading:
        """Return what the user overruled in reading this dataset."""
        origin = self._origins.get(dataset.lineage)
        return origin.asked if origin else GUESSED

    def use_choice(self, choice: ColumnChoice) -> None:
        self._jobs.start(
            self._document,
            f"Reading {choice.dataset.title}",
            self._select(choice, self._guard_from_now()),
        )

    def open_sample(self, sample: Sample) -> None:
        """Open a sample at once or, since pictures take a while to read, in the background."""

        def use(data: Prepared) -> None:
            self._use("Open Sample", data, sample=sample)

        def work(guard: Guard) -> Work[None]:
            data = yield from in_thread(partial(_sample_data, sample))
            guard(partial(use, data))

        if sample.is_pictures:
            reading = work(self._guard_from_now())
            self._jobs.start(self._document, f"Reading {sample.path.name}", reading)
        else:
            use(_sample_data(sample))

    def open_first_sample(self) -> None:
        """Fill a new window with generated points, and leave nothing to undo."""
        self._document.change(k=FIRST_K)
        self.generate(Population(MECHANISMS[FIRST_MECHANISM]), FIRST_N, seed=0)
        self._document.history = History()

    def generate(self, population: Population, n: int, seed: int) -> None:
        self._use("Generate", Prepared(generated(population, n, seed)))

    def start_empty(self) -> None:
        with self._document.replacing("New"):
            self._use("New", Prepared(Dataset()))
            self._document.use(self._document.recipe.with_k(K_FOR_DRAWING))

    def _read(self, origin: Origin, then: Callable[[], None]) -> Work[None]:
        # The guard is made here, since the generator only begins after the user's next gesture.
        return self._reading(origin, then, self._guard_from_now())

    def _reading(self, origin: Origin, then: Callable[[], None], guard: Guard) -> Work[None]:
        try:
            choice = yield from in_thread(lambda: proposal(origin, origin.read(origin.asked)))
        except UnreadableError as error:
            self.failed.emit(str(error))
            return
        except TableError as error:
            self.refused.emit(str(error), origin)
            return
        then()
        guard(lambda: self.needs_choice.emit(choice))

    def _select(self, choice: ColumnChoice, guard: Guard) -> Work[None]:
        method = (choice.recipe or self._document.recipe).method
        dataset = choice.dataset
        if choice.origin and choice.origin.lineage:
            dataset = replace(dataset, lineage=choice.origin.lineage)
        try:
            data = yield from in_thread(lambda: for_the_canvas(dataset, choice.preparation, method))
        except TableError as error:
            self.failed.emit(str(error))
            return
        if choice.origin:
            self._origins[dataset.lineage] = choice.origin._replace(labels=())
        guard(lambda: self._use("Open", data, choice.recipe))

    def _use(
        self, name: str, data: Prepared, recipe: Recipe | None = None, sample: Sample | None = None
    ) -> None:
        if recipe:
            self._document.open(data, recipe, name)
        else:
            self._document.edit(name, Replace(data))
        notes = notes_of(data)
        if recipe and recipe.method == GIVEN_SCORES:
            notes = (*notes, scores_note(data))
        self.loaded.emit(Loaded(data, tuple(map(without_flags, notes)), sample))
