import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from gemviz.cli.main import main
from gemviz.files.documents import SavedWork, read_document, write_document
from gemviz.files.resources import SAMPLES
from gemviz.files.tables.labels import guessed_dataset
from gemviz.files.tables.reader import read_table
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.guarantee.law import ErrorLaw, largest_k
from gemviz.model.methods.gem.method import Gem
from gemviz.model.methods.recipe import Recipe
from gemviz.model.tcm.online import run_tcm
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.folds import FoldPlan
from gemviz.model.validation.sources import SplitSource
from tests.running import cross_validate, run_trials

DOCUMENT = str(Path(__file__).parents[1] / "state" / "version_1.gemviz")
PATHS = {sample.name: sample.path for sample in SAMPLES}
PENGUINS = guessed_dataset(read_table(PATHS["penguins"]))


def test_a_documents_caveats_reach_the_json(capsys):
    assert main(["fit", DOCUMENT, "-k", "4", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["n"] == 12
    assert report["guarantee"]["illustrative"]
    assert report["guarantee"]["approximate"]


def test_a_rendered_document_says_that_it_is_illustrative(tmp_path):
    figure = tmp_path / "figure.svg"
    assert main(["render", DOCUMENT, "-k", "4", "-o", str(figure)]) == 0
    assert "llustrative" in figure.read_text("utf-8")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [("{", [], "damaged"), (Path(DOCUMENT).read_text("utf-8"), ["--x", "a"], 'no column "a"')],
    ids=["damaged", "no such column"],
)
def test_problems_with_documents_are_named(tmp_path, capsys, content, options, message):
    (tmp_path / "a.gemviz").write_text(content, "utf-8")
    assert main(["inspect", str(tmp_path / "a.gemviz"), *options]) != 0
    assert message in capsys.readouterr().err


@pytest.fixture
def penguins(tmp_path):
    """A document on two of the penguins' columns, which differ greatly in scale."""
    features = "bill_depth_mm", "body_mass_g"
    preparation = Preparation(features, "Gentoo", standardised=True, set_aside=0, keep_order=True)
    recipe = Recipe(preparation, Gem("spheres"), risk=0.2, confidence=0.99, any_k=True)
    write_document(path := tmp_path / "p.gemviz", SavedWork(PENGUINS, recipe, {}))
    return path


@pytest.fixture
def report(capsys, monkeypatch):
    for name in ("crossval", "validate"):
        monkeypatch.setattr(f"gemviz.cli.{name}.Workers", lambda: ThreadPoolExecutor(1))

    def run(*words, status=0):
        assert main([*map(str, words), "--json"]) == status
        return json.loads(capsys.readouterr().out)

    return run


def test_a_document_gives_every_setting_that_is_not_overruled(report, penguins):
    whole, part = report("fit", penguins), report("fit", penguins, "-k", 5)
    k = largest_k(342, risk=0.2, confidence=0.99, any_k=True)
    assert (whole["k"], whole["ladder"], whole["guarantee"]["any_k"]) == (k, "spheres", True)
    assert whole["guarantee"]["bound"] == ErrorLaw(342, k).bound(0.99, any_k=True)
    assert (part["ladder"], part["guarantee"]["bound"]) == (
        "spheres",
        ErrorLaw(342, 5).bound(0.99, any_k=True),
    )
    assert part["guarantee"]["approximate"]
    assert report("fit", penguins, "--ladder", "balls")["k"] == k


def test_a_documents_other_columns_are_within_reach(report, penguins):
    assert report("inspect", penguins, "--features", "all")["features"] == [*PENGUINS.measured]
    assert list(report("inspect", penguins, "--label", "sex")["classes"]) == ["female", "male"]
    for flag, column, features in (
        ("--x", "year", ["year", "body_mass_g"]),
        ("--label", "body_mass_g", ["bill_depth_mm", "bill_length_mm"]),
    ):
        assert report("inspect", penguins, flag, column)["features"] == features


def test_every_command_follows_a_documents_standardising(report, penguins):
    points = Prepared(PENGUINS, read_document(penguins).recipe.preparation).points
    X, y = points.X / points.X.std(axis=0), points.y
    (score,) = cross_validate(FoldPlan(points.X, y, (9,), standardise=True)).scores
    assert report("crossval", penguins, "-k", 9)["results"][0]["unknown"] == score.unknown
    assert cross_validate(FoldPlan(points.X, y, (9,))).scores[0].unknown != score.unknown

    errors = [run_trials(Experiment(SplitSource(x, y), 2), 9).real_errors for x in (X, points.X)]
    found = report("validate", penguins, "-k", 2, "--trials", 9, "--source", "splits")
    assert found["real_errors"] == errors[0].tolist() != errors[1].tolist()

    species = PENGUINS.y[~np.isnan(PENGUINS.X[:, 1])]
    scaled, plain = (run_tcm(x, species).counts(0.05).uncertain[-1] for x in (X, points.X))
    assert report("tcm", penguins)["uncertain"] == scaled != plain


@pytest.mark.parametrize(
    ("sample", "flags", "flagged"),
    [("drift", [], True), ("drift", ["--shuffle"], False), ("moons", [], False)],
)
def test_an_order_that_is_not_random_is_flagged(report, sample, flags, flagged):
    caveats = report("fit", PATHS[sample], "-k", 5, *flags, status=3 if flagged else 0)["caveats"]
    assert ("order_not_random" in [caveat["name"] for caveat in caveats]) == flagged


def test_sorted_rows_are_shuffled_in_a_table_and_flagged_if_a_document_keeps_them(report, penguins):
    for file, is_kept in ((PATHS["iris"], False), (penguins, True)):
        fit = report("fit", file, "-k", 5)
        assert ("order_not_random" in [caveat["name"] for caveat in fit["caveats"]]) == is_kept
        assert ("shuffle" in fit) != is_kept


def test_the_usual_risk_is_five_percent(report):
    assert report("fit", PATHS["moons"])["k"] == largest_k(300, risk=0.05, confidence=0.95)


def test_a_risk_must_be_one_that_the_table_can_meet_and_come_without_k(capsys):
    for flags, status, message in (
        (["--risk", "0.001"], 1, "that takes 2,996 rows, and there are 300."),
        (["--risk", "0.1", "-k", "3"], 2, "not allowed with"),
    ):
        assert main(["fit", str(PATHS["moons"]), *flags]) == status
        assert message in capsys.readouterr().err
