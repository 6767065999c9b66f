from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from gemviz.analysis.fit import fitted
from gemviz.files.resources import SAMPLES, asset
from gemviz.files.tables.labels import guessed_dataset
from gemviz.files.tables.reader import read_table
from gemviz.model.data.population import Population
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.recipe import Recipe
from gemviz.model.validation.mechanisms import MECHANISMS

ROOT = Path(__file__).parents[2]
BY_NAME = {sample.name: sample for sample in SAMPLES}


def points_of_sample(name):
    table = read_table(BY_NAME[name].path)
    as_written = replace(BY_NAME[name].preparation, set_aside=0, keep_order=True)
    return Prepared(guessed_dataset(table), as_written).points


@pytest.mark.parametrize("name", [sample.name for sample in SAMPLES if sample.mechanism])
def test_a_drawn_sample_is_what_its_record_says(name):
    sample, points = BY_NAME[name], points_of_sample(name)
    population = Population(MECHANISMS[sample.mechanism], sample.noise)
    X, y = population.draw(len(points.y), np.random.default_rng(sample.seed))
    # Sines and logarithms differ in their last digit between platforms.
    np.testing.assert_allclose(points.X, X, rtol=0, atol=1e-14)
    np.testing.assert_array_equal(points.y, y)


@pytest.mark.parametrize(
    ("name", "classes", "counts", "first"),
    [
        ("iris", ("setosa", "versicolor", "virginica"), [50, 50, 50], [1.4, 0.2]),
        ("penguins", ("Adelie", "Chinstrap", "Gentoo"), [151, 68, 123], [39.1, 18.7]),
    ],
)
def test_measured_samples(name, classes, counts, first):
    points = points_of_sample(name)
    assert (points.class_names, np.bincount(points.y).tolist()) == (classes, counts)
    assert points.X[0].tolist() == first


def test_rings_show_ellipses_a_disc_and_unknown_area():
    points = points_of_sample("rings")
    result = fitted(Prepared(points), Recipe(k=18))
    assert [region.shape for region in result.fit.regions] == ["ellipse"] * 3 + ["disc"]
    assert result.unknown_area > 0.1


def test_every_bundled_file_is_found():
    assert {path.stem for path in (ROOT / "sample_data").glob("*.csv")} == set(BY_NAME)
    for path in (ROOT / "assets").rglob("*.svg"):
        assert asset(path.relative_to(ROOT / "assets").as_posix()).read_bytes() == path.read_bytes()
