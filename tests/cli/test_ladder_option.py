import json

import numpy as np
import pytest

from gemviz.cli.main import main
from gemviz.model import fit_gem
from gemviz.model.data.population import Population
from gemviz.model.methods.gem.method import LADDER, Gem
from gemviz.model.methods.gem.program import LADDERS, PAPERS_LADDER
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import MechanismSource
from tests.cli.test_fit import RINGS
from tests.running import run_trials


def test_the_option_offers_the_models_ladders():
    assert list(LADDER.choices) == list(LADDERS)
    assert Gem().ladder == PAPERS_LADDER


@pytest.mark.parametrize("ladder", LADDERS)
def test_fit(capsys, ladder):
    assert main(["fit", str(RINGS), "-k", "9", "--ladder", ladder, "--json"]) == 0
    report, rows = json.loads(capsys.readouterr().out), np.loadtxt(RINGS, delimiter=",", skiprows=1)
    expected = fit_gem(rows[:, :2], rows[:, 2], 9, ladder=ladder)
    assert (report["ladder"], report["support"]) == (ladder, list(expected.support))


@pytest.mark.slow
def test_validate(capsys):
    words = "validate --mechanism rings -n 40 -k 6 --trials 5 --ladder balls --json"
    assert main(words.split()) == 0
    experiment = Experiment(
        MechanismSource(Population(MECHANISMS["rings"]), 40), 6, method=Gem("balls")
    )
    report = json.loads(capsys.readouterr().out)
    assert report["real_errors"] == run_trials(experiment, 5).real_errors.tolist()
