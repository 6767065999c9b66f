"""Random actions that could cost the user some work, each with the check that it did not."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFileDialog, QListView

from gemviz.files.resources import SAMPLES, TOUR
from gemviz.model.methods.gem.method import Gem
from gemviz.model.methods.holdout.method import HoldOut
from tests.ui.test_few_rows import TABLES, few_rows
from tests.ui.test_names_and_locks import DEAD_LOCKS


class Losses:
    def __init__(self, shaker):
        self.shaker, self.user = shaker, shaker.user
        self.workspace, self.document = shaker.workspace, shaker.document
        self.weights = {
            self.replace_and_undo: 4,
            self.draw_and_move_on: 3,
            self.compare_on_few_rows: 2,
            self.save_under_any_name: 1,
            self.recover_despite_a_lock: 1,
        }

    def replace_and_undo(self):
        """Undo brings back all that a save would write, and the file that it would go to."""
        shaker, workspace, store = self.shaker, self.workspace, self.workspace.store
        shaker.settle()
        before, path, modified = store.snapshot(), store.path, store.modified
        plans = [run.plan for run in workspace.monte_carlo.runs]
        ways = [
            workspace.start_empty,
            partial(store.open_built_in, TOUR),
            partial(workspace.loader.open_sample, next(s for s in SAMPLES if s.name == "penguins")),
        ]
        if shaker.path.exists():
            ways.append(partial(store.open, shaker.path))
        shaker.pick(ways)()
        shaker.settle()
        # A document that holds more than its lesson's steps is opened, and then turned back.
        if self.document.history.undo_name == "Go to Step":
            self.user.choose("Undo")
        self.user.choose("Undo")
        after = store.snapshot()
        # Only what was seen of the same table meanwhile is not taken back.
        seen = {"any_k": after.recipe.any_k, "looking": after.recipe.looking}
        widened = replace(before, recipe=replace(before.recipe, **seen))
        if after.recipe.k_for(after.data.n) != before.recipe.k_for(before.data.n):
            # The wider bound leaves a smaller k for the same risk, and the runs follow k.
            assert [run.plan for run in workspace.monte_carlo.runs] == plans
            parts = {**before.parts, "monte_carlo": after.parts["monte_carlo"]}
            widened = replace(widened, parts=parts)
        assert workspace.state.same_work(after, widened)
        assert {*after.recipe.looked_at} >= {*before.recipe.looked_at}
        assert after.recipe == before.recipe or after.data.is_table
        assert after.parts["lesson"] == before.parts["lesson"]
        assert store.path == path
        assert store.modified == modified or after.recipe != before.recipe

    def draw_and_move_on(self):
        """A drawn point stays on the canvas or in a step, unless the user discards it."""
        shaker, lessons = self.shaker, self.workspace.lessons
        shaker.settle()
        if not lessons.lesson.steps:
            lessons.add("A step")
        if not shaker.add_a_point():
            return
        drawn = self.document.data.dataset
        shaker.pick((lessons.forward, lessons.back, lessons.reset, partial(lessons.go_to, 0)))()
        if shaker.open_dialogs():
            self.user.answer(shaker.pick(("Keep as a Step", "Cancel")))
        kept = [self.document.data, *(step.state.data for step in lessons.lesson.steps)]
        assert any(data.dataset is drawn for data in kept)

    def compare_on_few_rows(self):
        """Compare shows the other method, or says why it cannot."""
        shaker, rival = self.shaker, self.workspace.comparison
        shaker.settle()
        self.workspace.loader.choose_method(shaker.pick((Gem(), HoldOut(), HoldOut())))
        shaker.settle()
        self.workspace.loader.use_choice(few_rows(*shaker.pick(TABLES[1:])))
        shaker.settle()
        rival.show(True)
        shaker.settle()
        assert rival.result or rival.problem or not self.workspace.fitting.result

    def save_under_any_name(self):
        """The file gets its suffix, and replaces no other unasked."""
        self.shaker.settle()
        typed = self.shaker.path.with_name(self.shaker.pick(("Fig. 2", "v1.0", "plain")))
        path = typed.with_name(f"{typed.name}.gemviz")
        taken = path.exists()
        self.user.choose("Save As")
        # Typing does this, but only in a dialog that has the focus.
        self.user.dialog(QFileDialog).findChild(QListView, "listView").clearSelection()
        self.user.pick_file(typed)
        if taken:
            self.user.answer("Replace")
        self.shaker.settle()
        assert self.workspace.store.path == path

    def recover_despite_a_lock(self):
        """A copy is offered whatever its lock says, so long as no window holds that."""
        shaker = self.shaker
        shaker.settle()
        copy = shaker.path.with_name("recovery") / f"lost {shaker.done.total()}.gemviz"
        copy.parent.mkdir(exist_ok=True)
        self.workspace.store.save_copy(copy).result()
        copy.with_suffix(".lock").write_text(shaker.pick(DEAD_LOCKS.values()))
        self.user.window.recovery.offer_lost_work()
        assert [box.windowTitle() for box in shaker.open_dialogs()] == ["Unsaved Work"]
        self.user.answer(shaker.pick(("Restore", "Discard")))
        shaker.settle()
