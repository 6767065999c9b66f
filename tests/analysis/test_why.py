"""The facts behind k/N, on fits that are really made again."""

import json

import numpy as np
import pytest

from gemviz.analysis.fit import fitted
from gemviz.analysis.why import LeaveOneOut, Refitter, ghost_at, support_only
from gemviz.cli.main import main
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.gem.chain import fit_gem
from gemviz.model.methods.gem.method import LADDER, Gem
from gemviz.model.methods.holdout.method import HoldOut
from gemviz.model.methods.recipe import Recipe
from gemviz.model.work import completed


def random_fit(rng, method, n, dimension=2, **preparation):
    y = rng.permutation(n) % rng.integers(2, 4)
    X = rng.normal(size=(n, dimension)) + y[:, None]
    data = Prepared(
        Dataset(X, y, class_names=tuple("abc"[: y.max() + 1])), Preparation(**preparation)
    )
    return fitted(data, Recipe(method=method, k=int(rng.integers(1, 11))))


def left_out(result):
    run = LeaveOneOut(Refitter(result))
    completed(run.work())
    return run


def test_200_random_fits_of_gem():
    rng = np.random.default_rng(0)
    moved = 0
    for _ in range(200):
        ladder = str(rng.choice(list(LADDER.choices)))
        result = random_fit(rng, Gem(ladder), n=int(rng.integers(8, 20)))
        fit = result.fit
        assert not fit.tied
        assert left_out(result).wrong(fit.n) == list(fit.support)

        place = rng.normal(size=2)
        label = int(rng.integers(2))
        ghost = completed(ghost_at(Refitter(result), place, label))
        X = np.vstack((result.points.X, place))
        fresh = fit_gem(X, np.append(result.points.y, label), fit.k, ladder=ladder)
        assert ghost.is_support == (ghost.answer not in (label, -1))
        moved += ghost.is_support
        expected = [fresh] if ghost.is_support else [fresh, fit]
        for other in expected:
            assert ghost.fit.support == other.support
            for ours, theirs in zip(ghost.fit.regions, other.regions, strict=True):
                assert (ours.base, ours.label) == (theirs.base, theirs.label)
                np.testing.assert_allclose(ours.A, theirs.A, rtol=1e-7, atol=1e-9)
                np.testing.assert_allclose(ours.b, theirs.b, rtol=1e-7, atol=1e-9)
    assert 0 < moved < 200


@pytest.mark.parametrize(
    ("method", "preparation"), [(HoldOut(), {}), (Gem(), {"standardised": True})]
)
def test_with_rows_set_aside(method, preparation):
    rng = np.random.default_rng(0)
    for _ in range(5):
        result = random_fit(rng, method, n=45, **preparation)
        assert left_out(result).wrong_are_support
        assert completed(support_only(Refitter(result))).is_same
        place = rng.normal(size=2)
        for label in (0, 1):
            ghost = completed(ghost_at(Refitter(result), place, label))
            assert ghost.is_support == (ghost.answer not in (label, -1))


def test_a_tie_is_named_when_it_spoils_the_tally():
    X = [(0, 0), (1, 0), (1, 0), (3, 1), (-2, 2)]
    result = fitted(Prepared(Dataset(X, [0, 1, 1, 1, 0])), Recipe(k=1))
    run = left_out(result)
    assert not run.wrong_are_support
    assert "ties" in run.finding


def test_the_command(capsys):
    words = ["fit", "sample_data/rings.csv", "-k", "5", "--leave-one-out"]
    assert main([*words, "--json"]) == 0
    fields = json.loads(capsys.readouterr().out)
    assert fields["leave_one_out"] == {"rows": 399, "wrong": fields["support"]}
    assert main(words) == 0
    assert "5/400" in capsys.readouterr().out
