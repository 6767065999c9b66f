"""Random changes of a table's settings, and the check that the headline's bound covers them."""

from gemviz.model.methods.registry import METHODS
from gemviz.ui.dialogs.columns import SCORES
from tests.ui.tables import drifting, patients, scored, wards, written


class Looking:
    """It keeps its own record of the results that it saw, by the hash of their table's file."""

    def __init__(self, shaker):
        self.shaker, self.user = shaker, shaker.user
        self.workspace, self.document = shaker.workspace, shaker.document
        self.weights = {self.open_with_a_goal: 4, self.change_class_risks: 3}
        self.seen = {}
        self.restored = []
        # A document and a lesson's step show what was saved, whatever was seen since.
        for state in (self.workspace.state, self.workspace.store._state):
            state.restore = self.noting(state.restore)

    def noting(self, restore):
        def noted(snapshot):
            self.restored.append(snapshot.recipe)
            restore(snapshot)

        return noted

    def open_with_a_goal(self):
        shaker = self.shaker
        shaker.settle()
        table = shaker.pick((patients(150), scored(150), wards(200), drifting(300)))
        self.workspace.loader.open_file(written(table, shaker.path.with_name("goal.csv")))
        shaker.settle(asking=True)
        (dialog,) = shaker.open_dialogs()
        if dialog.question.isVisible():
            shaker.pick(dialog.question.buttons[:3]).click()
        elif "p" in table:
            dialog.use.setCurrentIndex(SCORES)
        shaker.settle(asking=True)
        dialog.goal.risk.setValue(shaker.pick((5, 30)))
        dialog.goal.scope.setCurrentIndex(shaker.pick((0, 0, 1)))
        shaker.settle(asking=True)
        assert dialog.ok.isEnabled(), dialog.summary.text()
        shaker.settle()

    def change_class_risks(self):
        goal = self.user.guarantee.goal
        goal.risk.setValue(40)
        goal.each_class.click()
        if self.document.recipe.goes_by_class:
            self.shaker.pick(goal.class_risks.boxes[:2]).setValue(self.shaker.pick((0, 60)))

    def check(self):
        result, recipe = self.workspace.fitting.result, self.document.recipe
        if result is None or not (result.data.is_table and result.data.whole.file_hash):
            return
        goals, methods, seeds = self.seen.setdefault(
            result.data.whole.file_hash, (set(), set(), set())
        )
        goals.add(recipe.class_risks or recipe.risk or recipe.k)
        methods.update(METHODS if self.workspace.comparison.on else [recipe.method.name])
        seeds.add(recipe.preparation.shuffle_seed)
        guarantee = result.guarantee
        if guarantee.withheld or recipe in self.restored:
            return
        tries = len(methods) * (len(seeds) * (len(seeds) + 1) if len(seeds) > 1 else 1)
        level = {"confidence": recipe.confidence, "any_k": len(goals) > 1, "tries": tries}
        by_class = result.by_class.by_class.values() if result.by_class else ()
        for own in by_class or [guarantee]:
            assert own.bound >= own.law.bound(**level) * (1 - 1e-9)
        self.shaker.done["bounds checked against looking"] += 1
