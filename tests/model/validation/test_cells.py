"""Scoring in cells, against `predict` on the same test points."""

import numpy as np
import pytest

from gemviz.model import fit_gem
from gemviz.model.data.population import Population
from gemviz.model.methods.gem.method import ideal_fit
from gemviz.model.validation import lattices
from gemviz.model.validation.lattices import LatticeKey, tally_on_lattice
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.scoring import shifted, tally_of_answers
from gemviz.model.validation.sources import MechanismSource, SmoothedSource

X, Y = Population(MECHANISMS["trio"]).draw(70, np.random.default_rng(0))


@pytest.mark.parametrize("is_shifted", [False, True])
@pytest.mark.parametrize("in_tiles", [False, True])
@pytest.mark.parametrize(
    ("source", "k", "has_noise"),
    [
        (MechanismSource(Population(MECHANISMS["rings"]), 200), 25, False),
        (MechanismSource(Population(MECHANISMS["square"]), 100), 40, False),
        (MechanismSource(Population(MECHANISMS["flower"], 0.3), 300), 150, True),
        (SmoothedSource(X * (1e5, 1e-3) + 1e3, Y), 30, False),
    ],
)
def test_the_counts_are_those_of_predict(monkeypatch, source, k, has_noise, in_tiles, is_shifted):
    if in_tiles:
        monkeypatch.setattr(lattices, "MAX_POINTS_IN_TILE", 0)
        monkeypatch.setattr(lattices, "CHUNKS_IN_TILE", 1)
    points, labels = source.draw(np.random.default_rng(0))
    fit = ideal_fit(fit_gem(points, labels, k), points, labels)
    key = LatticeKey(source, 30_001 + in_tiles, 0, 0)
    seeds = np.random.SeedSequence(0, spawn_key=(*lattices.LATTICE_STREAM, 0))
    chunks = list(source.probes(key.size, np.random.default_rng(seeds)))
    if is_shifted:
        chunks = [shifted(chunk, points[0]) for chunk in chunks]
    expected = tally_of_answers(fit, chunks, source.class_count)
    found = tally_on_lattice(fit, key, points[0] if is_shifted else None)
    assert (found.size, *found.unanswered) == (expected.size, *expected.unanswered)
    assert expected.wrong.sum() > 100
    # Chances are rounded to fifteenths, which moves a count by a few points.
    within = 5 if has_noise else 0
    assert np.abs(found.wrong - expected.wrong).max() <= within
    assert np.abs(found.added_by_ball - expected.added_by_ball).max() <= within
