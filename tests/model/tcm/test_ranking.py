import numpy as np
import pytest

from gemviz.model import run_tcm
from gemviz.model.data.population import Population
from gemviz.model.tcm.measures import MEASURES, NearestNeighbourRatio
from gemviz.model.tcm.measures.base import rank_newcomer
from gemviz.model.validation.mechanisms import MECHANISMS


@pytest.mark.slow
@pytest.mark.parametrize("randomised", [False, True])
@pytest.mark.parametrize("name", MEASURES)
def test_the_ranking_gives_the_runs_p_values_despite_ties(name, randomised):
    labels, random = 2 if name == "p-tcm" else 3, np.random.default_rng(0)
    X, y = random.integers(4, size=(25, 2)) / 4, random.integers(labels, size=25)
    measure = MEASURES[name].make(Population(MECHANISMS["square"], 0.1))
    run = run_tcm(X, y, measure=measure, labels=range(labels), randomised=randomised)
    for step, tau in enumerate(run.taus):
        ranking = rank_newcomer(measure, X[: step + 1], y[:step], labels, tau)
        assert np.array_equal(ranking.p_values, run.p_values[step])
        heights = ranking.heights()
        assert ((heights >= 0) & (heights <= 1)).all()
        assert (np.diff(heights) <= 0).all()


def test_the_scores_are_the_ratios_by_brute_force_with_their_infinities():
    X, y = np.array([[0.0], [1], [3], [7], [7]]), np.array([0, 0, 1, 1])
    ranking = rank_newcomer(NearestNeighbourRatio(), X, y, 2, tau=0.5)
    for label in (0, 1):
        labels, gaps = np.append(y, label), (X - X.T) ** 2 + np.diag([np.inf] * 5)
        same = labels[:, None] == labels
        with np.errstate(divide="ignore"):
            ratios = gaps.min(1, where=same, initial=np.inf) / gaps.min(1, where=~same, initial=99)
        assert ranking.scores[label].tolist() == sorted(ratios, reverse=True)
        share = np.mean(ratios > ratios[-1]) + 0.5 * np.mean(ratios == ratios[-1])
        assert ranking.p_values[label] == pytest.approx(share)
    assert ranking.heights()[0, :2].tolist() == [1, 1]
