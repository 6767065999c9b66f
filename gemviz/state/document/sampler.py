"""Generated data that can be drawn again, with another size, noise or seed."""

import csv
import math
from dataclasses import replace

import numpy as np

from gemviz.files.documents import LARGEST_SEED
from gemviz.files.resources import Sample
from gemviz.model.data.dataset import Dataset, generated, numbered
from gemviz.model.data.population import Mechanism, Population
from gemviz.model.data.prepared import Prepared
from gemviz.state.document.document import Document
from gemviz.state.document.edits import Revise
from gemviz.state.document.loading import Loader

MIN_POINTS = 3
MAX_SLIDER_POINTS = 10_000
USUAL_POINTS = 400
# Enough to show a mechanism's shape, whatever N is.
POINTS_IN_PICTURE = 300


class Sampler:
    """Draws the open generated points again when their size, noise or seed changes.

    A larger N extends the same sample, and more noise moves no point.
    """

    def __init__(self, document: Document, loader: Loader) -> None:
        self._document = document
        self._loader = loader

    @property
    def population(self) -> Population | None:
        """What drew the open points, if they are untouched and few enough to redraw at once."""
        points = self._document.points
        return points.known_population if len(points) <= MAX_SLIDER_POINTS else None

    def choose(self, mechanism: Mechanism) -> None:
        """Open another mechanism, with the present size, noise and seed if there are any."""
        points = self._document.points
        before = self.population
        population = Population(mechanism, before.noise if before else 0.0)
        n = len(points) if before else USUAL_POINTS
        seed = (points.seed or 0) if before else 0
        self._loader.generate(population, n, seed)

    def resize(self, n: int, gesture: object = None) -> None:
        self._redraw("Change N", self.population, n, 0, gesture)

    def set_noise(self, noise: float, gesture: object = None) -> None:
        population = replace(self.population, noise=noise) if self.population else None
        self._redraw("Change Noise", population, len(self._document.points), 0, gesture)

    def draw_again(self) -> None:
        self._redraw("Draw Again", self.population, len(self._document.points), 1, None)

    def _redraw(
        self, name: str, population: Population | None, n: int, seed_step: int, gesture: object
    ) -> None:
        points = self._document.points
        if population and (population, n, seed_step) != (points.population, len(points), 0):
            seed = ((points.seed or 0) + seed_step) % (LARGEST_SEED + 1)
            drawn = generated(population, n, seed)
            drawn = replace(drawn, class_names=points.class_names, lineage=points.lineage)
            preparation = replace(self._document.data.preparation, features=None)
            self._document.edit(name, Revise(Prepared(drawn, preparation)), gesture)


def thumbnail_points(source: Population | Sample) -> Dataset:
    """Return points for a thumbnail. The table reader would be too slow to load at the start."""
    if isinstance(source, Population):
        return generated(source, POINTS_IN_PICTURE, seed=0)
    if source.is_pictures:
        return _dark_pixels(source)
    names = source.preparation.features or ("x", "y")
    with source.path.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if all(row[name] != "NA" for name in names)]
    X = np.array([[row[name] for name in names] for row in rows], np.float64)
    classes, y = np.unique([row[source.label] for row in rows], return_inverse=True)
    return Dataset(X, y, class_names=tuple(classes.tolist()))


def _dark_pixels(sample: Sample) -> Dataset:
    """Return the dark pixels of a sample's first four pictures, laid out two by two."""
    rows = np.loadtxt(sample.path, delimiter=",", skiprows=1, max_rows=4, encoding="utf-8")
    pixels = rows[:, :-1]
    side = math.isqrt(pixels.shape[1])
    picture, down, across = np.nonzero(pixels.reshape(4, side, side) > pixels.max() / 2)
    X = np.column_stack((across + picture % 2 * (side + 1), -down - picture // 2 * (side + 1)))
    return Dataset(X, picture, class_names=numbered(4))
