"""On a table, the bound covers whatever was changed after a result was shown."""

from dataclasses import replace

import pytest

from gemviz.files.resources import LESSONS, SAMPLES
from gemviz.files.tables.labels import guessed_dataset
from gemviz.model.data.preparation import Preparation
from gemviz.model.methods.holdout.method import HoldOut
from gemviz.model.methods.looking import after_looking
from gemviz.model.methods.recipe import Looking, Recipe
from gemviz.model.methods.registry import GIVEN_SCORES
from gemviz.state.document.classes import name_class
from gemviz.state.document.edits import Remove
from gemviz.state.document.loading import table_at
from tests.driving import generate
from tests.ui.tables import patients, shop, written

FIRST = Recipe(risk=0.05)
BY_CLASS = Recipe(method=HoldOut(), class_risks=(("sick", 0.1), ("well", 0.05)))


@pytest.fixture
def open_table(workspace, tmp_path):
    """Opens a table, and answers the dialog with a recipe."""
    asked = []
    workspace.loader.needs_choice.connect(asked.append)

    def open_table(recipe=FIRST, seed=4, pasted=False):
        path = written(patients(seed=seed), tmp_path / f"patients {seed}.csv")
        if pasted:
            workspace.loader.paste(path.read_text())
        else:
            workspace.loader.open_file(path)
        workspace.jobs.finish()
        workspace.loader.use_choice(asked[-1]._replace(recipe=recipe))
        workspace.jobs.finish()
        return workspace.fitting.result and guarantee_of(workspace)

    return open_table


def guarantee_of(workspace):
    workspace.jobs.finish()
    return workspace.fitting.result.guarantee


def test_the_first_fit_has_the_theorems_bound_and_a_later_k_the_wider_one(workspace, open_table):
    first = open_table()
    assert (first.looked_at, first.bound) == ((), first.law.bound(0.95))
    workspace.document.set_k(20)
    later = guarantee_of(workspace)
    assert later.bound == pytest.approx(later.law.quantile(1 - 0.05 / 899))
    assert later.bound_if_fixed == later.law.bound(0.95)
    assert later.looking_note in workspace.fitting.result.model.promise.small_print


def test_the_risk_is_still_met_after_another_method_and_seed(workspace, open_table):
    open_table()
    workspace.loader.choose_method(HoldOut())
    workspace.jobs.finish()
    workspace.document.prepare("Shuffle", shuffle_seed=1)
    later = guarantee_of(workspace)
    assert later.looked_at == ("method", "seed")
    assert later.bound == pytest.approx(later.law.quantile(1 - 0.05 / 2 / 6))
    assert later.bound <= 0.05


@pytest.mark.slow
@pytest.mark.parametrize("pasted", [False, True])
@pytest.mark.parametrize("way", ["undo", "again", "new and again", "edit and undo", "undo all"])
def test_nothing_washes_it_away(workspace, open_table, way, pasted):
    document = workspace.document
    open_table(pasted=pasted)
    document.prepare("Standardise", standardised=True)
    document.set_k(20)
    workspace.jobs.finish()
    if way == "undo":
        document.undo()
    elif way == "edit and undo":
        document.edit("Erase", Remove([5]))
        assert not guarantee_of(workspace).looked_at
        document.undo()
    else:
        if way == "new and again":
            workspace.start_empty()
        if way == "undo all":
            document.undo()
            document.undo()
        open_table(pasted=pasted)
    assert guarantee_of(workspace).looked_at == ("k", "standardising")


def test_undo_of_opening_again_keeps_what_that_showed(workspace, open_table):
    open_table()
    open_table(replace(FIRST, method=HoldOut()))
    workspace.document.undo()
    assert guarantee_of(workspace).looked_at == ("method",)


@pytest.mark.slow
@pytest.mark.parametrize("leave", ["start_empty", "run_figure_4"])
def test_leaving_a_table_and_coming_back_costs_nothing(workspace, open_table, leave):
    open_table()
    getattr(workspace, leave)()
    workspace.monte_carlo.clear()
    workspace.document.undo()
    assert not guarantee_of(workspace).looked_at
    assert not open_table().looked_at


def test_a_risk_that_gave_no_result_may_be_changed_for_free(workspace, open_table):
    assert not open_table(replace(BY_CLASS, class_risks=(("sick", 0.0001),)))
    assert "too few rows" in workspace.fitting.problem
    workspace.document.use(BY_CLASS)
    assert not guarantee_of(workspace).looked_at


def test_compare_is_covered_on_a_table_only(workspace, open_table):
    open_table()
    workspace.comparison.show(True)
    own = guarantee_of(workspace)
    assert own.looked_at == workspace.comparison.result.guarantee.looked_at == ("method",)
    assert workspace.comparison.result.guarantee.bound <= own.bound * (1 + 1e-9)
    assert "neither" not in " ".join(workspace.display.scene.beside.small_print)
    generate(workspace, "moons", 200, k=10)
    assert not guarantee_of(workspace).looked_at
    assert "neither" in " ".join(workspace.display.scene.beside.small_print)


@pytest.mark.slow
@pytest.mark.parametrize("recipe", [BY_CLASS, Recipe(method=GIVEN_SCORES, any_k=True)])
def test_other_data_inherit_nothing_of_a_table(workspace, open_table, recipe):
    open_table(recipe)
    workspace.document.change(confidence=0.9)
    workspace.loader.open_sample(next(s for s in SAMPLES if s.name == "penguins"))
    after = workspace.document.recipe
    assert (after.class_risks, after.method, after.looked_at) == ((), HoldOut(), ())
    assert not open_table(seed=5).looked_at


def test_a_document_and_a_step_show_what_was_saved(workspace, open_table, tmp_path):
    first = open_table()
    workspace.lessons.add("The first fit")
    workspace.document.set_k(20)
    later = guarantee_of(workspace)
    workspace.store.save(path := tmp_path / "work.gemviz")
    workspace.jobs.finish()
    workspace.loader.choose_method(HoldOut())
    workspace.jobs.finish()

    workspace.store.open(path)
    assert guarantee_of(workspace) == first
    workspace.document.undo()
    # The first step has been seen too by now.
    assert guarantee_of(workspace).law == later.law
    assert guarantee_of(workspace).bound >= later.bound
    workspace.lessons.go_to(0)
    assert guarantee_of(workspace) == first
    workspace.document.set_k(21)
    assert guarantee_of(workspace).looked_at == ("k", "method")


def test_the_largest_count_of_choices_is_saved(workspace, open_table, tmp_path):
    looking = Looking((("columns left out", 2**64),), seeds=3)
    open_table(replace(FIRST, looking=looking))
    workspace.store.save_copy(path := tmp_path / "work.gemviz").result()
    assert workspace.store.read(path).recipe.looking == looking


def test_the_built_in_lessons_keep_their_bounds(workspace):
    for lesson in LESSONS:
        workspace.store.open_built_in(lesson)
        while workspace.jobs.of(workspace.document):
            workspace.jobs.advance(0.01)
        for step in workspace.lessons.lesson.steps:
            workspace.state.restore(step.state)
            assert workspace.document.recipe == step.state.recipe


def test_a_risk_follows_its_class_to_a_new_name(workspace, open_table):
    open_table(BY_CLASS)
    name_class(workspace.document, 0, "ill")
    assert list(guarantee_of(workspace).by_class) == ["ill", "well"]


@pytest.mark.parametrize(
    ("before", "after", "tries"),
    [
        ({}, {"features": ("spend", "visits", "plan")}, 1),
        ({}, {"features": ("spend", "visits")}, 8),
        ({}, {"features": ("plan", "visits", "spend")}, 16),
        ({}, {"all_classes": False}, 10),
        ({"all_classes": False}, {"positive": "leave"}, 1),
        ({}, {"exclude": ("plan",)}, 16),
    ],
)
def test_each_choice_counts_the_values_on_offer(tmp_path, before, after, tries):
    table = guessed_dataset(table_at(written(shop(), tmp_path / "shop.csv")))
    seen, new = Recipe(Preparation(**before)), Recipe(Preparation(**after))
    assert after_looking(seen, new, table).looking.tries == tries


def test_naming_one_class_is_a_choice_among_all(tmp_path):
    table = guessed_dataset(table_at(written(shop(), tmp_path / "shop.csv")))
    seen, new = (replace(BY_CLASS, class_risks=((name, 0.1),)) for name in ("leave", "stay"))
    assert after_looking(seen, new, table).level == {"confidence": 0.95, "any_k": True, "tries": 4}
