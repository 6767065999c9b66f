"""The window and the commands find the same numbers and caveats, on random data and recipes."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gemviz.analysis.classify import classify_table
from gemviz.analysis.validate import SourceKind, TrialOptions
from gemviz.cli.main import main
from gemviz.cli.output import NO_GUARANTEE
from gemviz.drawing.figures import CANVAS, FigureOptions
from gemviz.files.exports import json_text
from gemviz.files.resources import SAMPLES
from gemviz.files.tables.labels import guessed_dataset
from gemviz.model.data.preparation import Preparation
from gemviz.model.methods.gem.method import Gem
from gemviz.model.methods.gem.program import LADDERS
from gemviz.model.methods.recipe import Recipe
from gemviz.model.work import completed
from gemviz.state.document.edits import Add, Flip, Move, Remove, StartFrom
from gemviz.state.document.loading import ColumnChoice, table_at
from tests.ui.test_export import renderer_of, text_in

FEATURES = ("a", "b", "c", "d")
CLASSES = ("ant", "bee", "cat", "dog")
CASES = 14


@pytest.fixture
def command(capsys, monkeypatch):
    for name in ("crossval", "validate"):
        monkeypatch.setattr(f"gemviz.cli.{name}.Workers", lambda: ThreadPoolExecutor(1))

    def run(*words, code=0):
        status, (out, err) = main(list(map(str, words))), capsys.readouterr()
        assert status == code, err
        return json.loads(out) if "--json" in words else out

    return run


def random_table(rng, path):
    """Write rows that may have gaps, ties, unequal scales, sorted classes or drift."""
    n, classes = int(rng.integers(40, 160)), int(rng.integers(2, 5))
    y = rng.integers(classes, size=n)
    y = np.sort(y) if rng.random() < 0.3 else y
    X = rng.normal(size=(n, 4)) + 3 * rng.normal(size=(classes, 4))[y]
    X[n // 2 :] += 8 * (rng.random() < 0.3) * rng.normal(size=(classes, 4))[y[n // 2 :]]
    X = (X * 10.0 ** rng.integers(3, size=4)).round(0 if rng.random() < 0.3 else 9)
    X[rng.random(X.shape) < 0.01] = np.nan
    rows = (",".join([*map(str, x), CLASSES[label]]) for x, label in zip(X, y, strict=True))
    path.write_text("\n".join([",".join([*FEATURES, "label"]), *rows, ""]))
    return classes


def random_choices(rng, classes):
    """Return the same preparation, and the same rest of a recipe, for the window and as flags."""

    def maybe(value):
        return value if rng.random() < 0.5 else None

    features = tuple(rng.permutation(FEATURES)[:2].tolist())
    positive, negative = map(maybe, rng.permutation(CLASSES[:classes])[:2].tolist())
    seed, scaled, any_k = maybe(int(rng.integers(9))), *map(bool, rng.integers(2, size=2))
    whole = (positive, negative) == (None, None)
    share = maybe(0)
    preparation = Preparation(features, positive, negative, whole, seed, scaled, share)
    ladder, confidence = str(rng.choice(list(LADDERS))), float(rng.choice([0.9, 0.99]))
    k, risk = int(rng.integers(1, 12)), maybe(0.6)
    recipe = Recipe(preparation, Gem(ladder), k, risk, confidence, any_k)
    columns = ["--features", ",".join(features)]
    columns += ["--positive", positive] * bool(positive) + ["--negative", negative] * bool(negative)
    columns += ["--all-classes"] * whole + ["--set-aside", 0] * (share == 0)
    flags = ["--risk", risk] if risk else ["-k", k]
    flags += ["--ladder", ladder, "--confidence", confidence, *["--any-k"] * any_k]
    flags += ["--shuffle", "--seed", seed] * (seed is not None) + ["--standardise"] * scaled
    return recipe, columns, flags


def random_edit(rng, points):
    row = int(rng.integers(1, len(points)))
    near = points.X[row] + 0.25
    edits = (
        Add(near[None], [1]),
        Move(row, near),
        Flip(row, int(points.y[row] == 0)),
        StartFrom(row),
        Remove(np.array([row])),
    )
    return edits[rng.integers(len(edits))]


def as_json(fields):
    return json.loads(json_text(fields))


def badge_tips(user):
    caveats = user.guarantee.caveats
    return caveats.text() * caveats.urgent


def check_fit(user, command, *words):
    result = user.workspace.fitting.result
    code = NO_GUARANTEE if result.guarantee.withheld else 0
    report, text = command(*words, "--json", code=code), command(*words, code=code)
    assert report == as_json(result.fields())
    statement = user.guarantee.headline.accessibleDescription()
    assert statement.partition(". ")[0] in " ".join(text.split())
    panel = badge_tips(user)
    if result.guarantee.withheld:
        assert user.guarantee.headline.text() == "No guarantee"
        (note,) = user.guarantee.law_chart.chart.marks
        assert note.text == " ".join(report["guarantee"]["withheld"])
        panel = user.guarantee.caveats.explanation
    else:
        shown = re.search(r"at most (?:about )?([\d.]+)%", statement)[1]
        assert 0 <= float(shown) - 100 * report["guarantee"]["bound"] < 0.1
    figure = text_in(completed(renderer_of(user).file(FigureOptions(CANVAS, "svg", 900, 600))))
    for place in (panel, figure, text):
        assert [c for c in report["caveats"] if c["text"] not in " ".join(place.split())] == []
    assert bool(badge_tips(user)) == bool(report["caveats"])
    return {caveat["name"] for caveat in report["caveats"]}


def check_tcm(user, report):
    assert report == as_json(user.workspace.tcm.result.fields(0.05))
    if step := report["alarm_step"]:
        user.push(user.replay_bar.last)
        assert f"at step {step}" in user.online.notice.text.text()


@pytest.mark.thorough
def test_both_find_the_same(user, command, tmp_path):
    workspace, document, seen = user.workspace, user.document, set()
    table, saved = tmp_path / "table.csv", tmp_path / "work.gemviz"
    for case in range(CASES):
        rng = np.random.default_rng(case)
        recipe, columns, flags = random_choices(rng, classes=random_table(rng, table))
        dataset = guessed_dataset(table_at(table))
        workspace.loader.use_choice(ColumnChoice(dataset, recipe.preparation, recipe=recipe))
        user.settle()
        fit = "fit", table, *columns, *flags
        seen |= check_fit(user, command, *fit)
        if recipe.preparation.shuffle_seed is None and not recipe.preparation.standardised:
            check_tcm(user, command("tcm", table, *columns, "--json"))

        for _ in range(case % 3):
            document.edit("Edit", random_edit(rng, document.points))
        splits = bool(rng.integers(2))
        kind = SourceKind.SPLITS if splits else SourceKind.SMOOTHED
        # A split fits half of the rows that are not set aside, and sets some of those aside.
        document.set_k(min(document.k, document.data.n // 4))
        workspace.monte_carlo.start(TrialOptions(kind, trials=3, seed=case))
        workspace.cross_validator.start(recipe.preparation.features, str(document.k), case, False)
        workspace.store.save(saved)
        user.settle()

        seen |= check_fit(user, command, "fit", saved)
        check_tcm(user, command("tcm", saved, "--json"))
        trials = "--trials", 3, "--seed", case, *["--source", "splits"] * splits
        result = workspace.monte_carlo.current.result(document.recipe)
        assert command("validate", saved, *trials, "--json") == as_json(result.fields())
        folds = workspace.cross_validator.result.fields()
        assert command("crossval", saved, "--seed", case, "--json") == as_json(folds)
        answers = classify_table(workspace.fitting.result.model, table_at(table))
        code = 0 if answers.is_covered else NO_GUARANTEE
        assert command("predict", saved, table, "--json", code=code) == as_json(answers.fields())
    assert seen >= {"edited", "start_chosen", "standardised", "tied"}


def test_both_say_that_a_drifting_order_is_not_random(user, command):
    """Sorted rows are shuffled, so only drift brings this caveat."""
    path = next(sample.path for sample in SAMPLES if sample.name == "drift")
    user.window.files.open_path(path)
    user.confirm_columns()
    assert "order_not_random" in check_fit(user, command, "fit", path)
    assert user.workspace.fitting.result.guarantee.withheld
    check_tcm(user, command("tcm", path, "--json"))
