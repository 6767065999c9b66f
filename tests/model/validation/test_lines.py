"""Scoring along lines, against `predict` on independent points and against fine lattices."""

import numpy as np
import pytest

from gemviz.model import UNKNOWN, fit_gem
from gemviz.model.data.population import Population
from gemviz.model.methods.gem.method import ideal_fit
from gemviz.model.validation.lines import BITS, MassLines
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import MechanismSource
from tests.model.validation.noise import gap_of_lines


@pytest.mark.slow
@pytest.mark.parametrize(("name", "noise", "k"), [("flower", 0.3, 150), ("square", 0, 40)])
def test_every_share_is_what_new_points_meet(name, noise, k):
    source, rng = (
        MechanismSource(Population(MECHANISMS[name], noise), 400),
        np.random.default_rng(0),
    )
    X, y = source.draw(rng)
    fit = ideal_fit(fit_gem(X, y, k), X, y)
    assert fit.ball or len(fit.real.regions) > BITS
    score, (new, truth) = (
        MassLines(source.population, 1024).score(fit),
        source.population.draw(300_000, rng),
    )
    answers = fit.real.predict(new)
    wrong = (answers != UNKNOWN) & (answers != truth)
    ideal = wrong | (fit.ball.contains(new.T) if fit.ball else False)
    # Four standard errors of these counts.
    assert score[:3] == pytest.approx(
        [ideal.mean(), wrong.mean(), np.mean(answers == UNKNOWN)], abs=0.004
    )
    by_class = [wrong[truth == label].mean() for label in range(source.class_count)]
    assert score.class_errors == pytest.approx(by_class, abs=0.009)


@pytest.mark.slow
def test_the_lines_are_fine_enough_and_few_would_not_be(monkeypatch):
    source = MechanismSource(Population(MECHANISMS["rings"]), 400)
    assert gap_of_lines(source, 18, fits=4) < 0.05
    monkeypatch.setattr(MechanismSource, "lines", lambda self, _: MassLines(self.population, 32))
    assert gap_of_lines(source, 18, fits=4) > 0.05
