"""New points dropped on the classifier on show, and the truth behind generated data."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from gemviz.analysis.classify import Classified, classify_table, table_to_classify
from gemviz.analysis.new_points import (
    NewPoints,
    Outcomes,
    drawn_points,
    outcome_text,
    outcomes,
    table_points,
)
from gemviz.drawing.captions import without_flags
from gemviz.drawing.layers import Faded, Layer, Tried, TruthLayer
from gemviz.drawing.scenes import Scene, truth_field
from gemviz.errors import TableError
from gemviz.model import UNKNOWN
from gemviz.model.arrays import Ints
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.schema import Feature
from gemviz.model.methods.classifier import Classifier
from gemviz.model.methods.coverage import Coverage, answers_at
from gemviz.model.wording import printable
from gemviz.model.work import Work, completed, in_thread
from gemviz.state.document.display import Display
from gemviz.state.document.document import Document
from gemviz.state.document.fitting import LiveFit
from gemviz.state.document.loading import Loader
from gemviz.state.jobs import Jobs
from gemviz.state.signal import Signal


class TryOut:
    """Tries new points on the current fit, and adds their outcomes to its scene.

    The same new points stay while k, N or the noise moves, so that the change can be seen.
    """

    def __init__(
        self, document: Document, live: LiveFit, display: Display, jobs: Jobs, loader: Loader
    ) -> None:
        self._document = document
        self._live = live
        self._display = display
        self._jobs = jobs
        self._loader = loader
        self._seed = 0
        self._from_mechanism = False
        self._tried: tuple[Classifier, NewPoints, Outcomes] | None = None
        self._coverage: tuple[NewPoints, Coverage] | None = None
        self.points: NewPoints | None = None
        self._drawn: NewPoints | None = None
        self._space: object = None
        self.with_truth = False
        self.changed: Signal[[]] = Signal()
        # What the model makes of all the rows of a table that is tried.
        self.judged: Signal[[Path, Classified]] = Signal()
        display.decorators.append(self._decorate)
        display.tab_changed.connect(display.refresh)
        document.points_changed.connect(self._follow_points)

    @property
    def seed(self) -> int | None:
        """The seed of the new points on show, or None if there are none or a table gave them."""
        return self._seed if self.points and self.points is self._drawn else None

    @property
    def outcomes(self) -> Outcomes | None:
        result = self._live.result
        # The fit hears of other data before the new points are cleared.
        if self.points is None or result is None or self._space != _space_of(result.data):
            return None
        fit = result.fit
        tried = self._tried
        if tried is None or tried[0] is not fit or tried[1] is not self.points:
            new = self.points
            data = result.data
            places = data.flattened(Dataset(new.X, new.y, *_space_of(data)))
            tried = fit, new, outcomes(places.X, new.y, self._answers(fit, new))
            self._tried = tried
        return tried[2]

    def _answers(self, fit: Classifier, new: NewPoints) -> Ints:
        if self._coverage is None or self._coverage[0] is not new:
            self._coverage = new, Coverage(new.X)
        answers = answers_at(fit, completed(self._coverage[1].follow(fit)))
        answers[list(new.declined)] = UNKNOWN
        return answers

    def draw(self, seed: int | None = None) -> None:
        """Drop new points, by default others than the last."""
        if len(self._document.points) >= 2:
            self._seed = self._seed + 1 if seed is None else seed
            self._display.open_tab("guarantee")
            self._display.dismiss()
            self._draw()

    def read(self, path: Path) -> None:
        """Take the new points from a second labelled table, in the background."""
        result = self._live.result
        if result is None:
            return
        reading = self._loader.reading_of(result.data.dataset)

        def tried() -> tuple[Classified, NewPoints | None]:
            table = table_to_classify(path, result.data.schema, reading)
            classified = classify_table(result.model, table, result.data)
            truth = classified.checked.truth
            # The canvas has no mark for a class that the classifier does not know.
            if truth and truth.strangers:
                return classified, None
            return classified, table_points(result, table, printable(path.name))

        def work() -> Work[None]:
            try:
                classified, found = yield from in_thread(tried)
            except TableError as error:
                self._loader.failed.emit(str(error))
                return
            self._display.open_tab("guarantee")
            self._display.dismiss()
            self._take(found)
            self.judged.emit(path, classified)

        self._jobs.start(self, f"Reading {path.name}", work())

    def clear(self) -> None:
        self._jobs.stop(self)
        if self.points is not None:
            self._take(None)

    def show_truth(self, wanted: bool) -> None:
        self.with_truth = wanted
        self._take(self.points, self._from_mechanism)

    def _draw(self) -> None:
        self._jobs.stop(self)
        known = self._document.points.known_population is not None
        self._drawn = drawn_points(self._document.data, self._seed)
        self._take(self._drawn, known)

    def _take(self, points: NewPoints | None, from_mechanism: bool = False) -> None:
        self.points = points
        self._from_mechanism = from_mechanism
        self._space = _space_of(self._document.data)
        self._display.refresh()
        self.changed.emit()

    def _follow_points(self, replaced: bool) -> None:
        if self._from_mechanism and not replaced and self._document.points.known_population:
            self._draw()
        else:
            self.clear()

    def _decorate(self, scene: Scene) -> Scene:
        result = scene.result
        if result is None or self._display.tab != "guarantee":
            return scene
        layers: list[Layer] = []
        population = scene.points.known_population if self.with_truth else None
        if population:
            layers.append(TruthLayer(truth_field(population, result.fit)))
        tried = self.outcomes if self.points else None
        if self.points and tried:
            layers += [Tried(tried), Faded(np.ones(len(scene.points), bool))]
            caption = outcome_text(self.points, tried, result.guarantee.bound)
            scene = replace(scene, caption=without_flags(caption))
        return replace(scene, layers=(*scene.layers, *layers)) if layers else scene


def _space_of(data: Prepared) -> tuple[tuple[Feature, ...], tuple[str, ...]]:
    """Return the features and classes, which new points must share with the data."""
    return data.points.features, data.points.class_names
