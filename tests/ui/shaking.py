"""Works the window at random, and checks that what it shows equals a fresh computation."""

from collections import Counter

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox

from gemviz.analysis.fit import fitted
from gemviz.analysis.replay import online_points
from gemviz.analysis.steps import SVM_NEEDS_CLASSES
from gemviz.analysis.validate import SourceKind, TrialOptions
from gemviz.drawing.charts.strangeness import MAX_LABEL_ROWS
from gemviz.drawing.figures import PLOTS, FigureOptions
from gemviz.drawing.layers import Regions
from gemviz.drawing.marks import RowTitle
from gemviz.drawing.palette import MAX_CLASSES
from gemviz.files.resources import SAMPLES
from gemviz.files.tables.labels import guessed_dataset
from gemviz.model import run_tcm
from gemviz.model.data.population import Population
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.gem.method import Gem
from gemviz.model.methods.gem.program import LADDERS
from gemviz.model.methods.holdout.method import HoldOut
from gemviz.model.tcm.measures import MEASURES
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.state.document.classes import name_class
from gemviz.state.document.edits import Add
from gemviz.state.document.exercises import Exercise
from gemviz.state.document.loading import ColumnChoice, table_at
from gemviz.state.exports import DATA_EXPORTS, MODEL_EXPORT, write_out
from gemviz.state.guarantee.why import STEPS
from gemviz.state.online.replay import Backdrop
from gemviz.ui.dialogs.columns import ColumnsDialog
from gemviz.ui.export.renderer import CHANGED, NO_REGIONS, NO_TRIALS
from tests.running import run_trials
from tests.ui.shaking_looking import Looking
from tests.ui.shaking_losses import Losses
from tests.ui.tables import passengers, shop, sorted_plane, written
from tests.ui.user import LEFT, RIGHT

COMMANDS = (
    *("Undo", "Undo", "Undo", "Redo", "Add", "Brush", "Move", "Erase", "Flip", "Start", "Class 1"),
    *("Class 0", "Standardise Features", "Fit to View", "Zoom In", "Zoom Out", "Sweep k"),
    *("Keep Circles Round", "Play Construction", "Next Region", "Previous Region", "Next Point"),
    *("Previous Point", "Replay Online", "Back to the Classifier", "Back to the Classifier"),
    *("Keep This Run", "Pin This Curve", "Unpin Curves", "Guarantee", "Monte Carlo"),
    *("Online (TCM)", "Try New Points", "Show the Truth", "Step Forward", "Step Back"),
    *("Class 2", "Remove Class", "By Class", "Point"),
)
LESSON_COMMANDS = (
    *("Next Step", "Previous Step", "Reset Step", "Leave the Lesson", "Remove Step"),
    *("Move Step Earlier", "Move Step Later"),
)
SMALL_SAMPLES = ("square", "iris")
QUICK_MEASURES = ("nearest", "p-tcm")
# What an export may fairly say in place of a file.
EXCUSES = (
    CHANGED,
    NO_REGIONS,
    NO_TRIALS,
    "The canvas is empty",
    "There is no TCM run",
    SVM_NEEDS_CLASSES,
)
REFUSALS = ("A Monte-Carlo run needs at least 3 points", "k must be from 1 to")


class Shaker:
    def __init__(self, user, folder, seed):
        self.user, self.workspace, self.document = user, user.workspace, user.document
        self.rng = np.random.default_rng(seed)
        self.path = folder / "shaken.gemviz"
        self.workspace.monte_carlo.options = TrialOptions(trials=2)
        # The files that are on their way, each with what it must hold or else None.
        self.awaited = {}
        self.done = Counter()
        self.looking = Looking(self)
        self.weights = {
            self.click: 16,
            self.drag: 10,
            self.command: 35,
            self.set_k: 12,
            self.change_settings: 6,
            self.name_a_class: 3,
            self.scrub: 5,
            self.load: 5,
            self.use_lesson: 6,
            self.export_late: 1.5,
            self.load_late: 1.5,
            self.choose_features: 1,
            self.open_table: 3,
            self.save_or_reopen: 3,
            self.run_trials: 1,
            self.cancel: 2,
            self.clear: 1,
            **Losses(self).weights,
            **self.looking.weights,
        }

    def act(self):
        weights = np.array(list(self.weights.values()))
        action = self.rng.choice(list(self.weights), p=weights / weights.sum())
        action()
        self.done[action.__name__] += 1
        QApplication.processEvents()
        # Half of the actions arrive while the work of the last one is still going on.
        if self.rng.random() < 0.5:
            self.settle()
            self.check()

    def pick(self, options):
        return list(options)[self.rng.integers(len(options))]

    def place(self):
        frame, points = self.user.canvas.regions.frame, self.user.points
        if len(points) and self.rng.random() < 0.5 and frame.shows(points.X).any():
            return self.pick(points.X[frame.shows(points.X)])
        return frame.to_data(self.rng.random(2) * (frame.width, frame.height))

    def click(self):
        if self.user.window.commands["Point"].isChecked() and self.rng.random() < 0.5:
            self.user.choose(self.pick(("Add", "Move", "Erase", "Flip")))
        self.user.click(self.place(), self.pick((LEFT, RIGHT)))

    def drag(self):
        if len(self.user.points) < 150:
            start = self.place()
            self.user.drag(start, start + 0.15 * (self.place() - start))

    def command(self):
        self.user.choose(self.pick(COMMANDS))
        # A step forward on the Monte Carlo tab starts a run.
        self.accept_refused_runs()

    def set_k(self):
        self.user.window.k_controls.slider.setValue(int(self.rng.integers(10_001)))

    def change_settings(self):
        flag = bool(self.rng.integers(2))
        self.pick(
            (
                lambda: self.document.change(risk=self.pick((None, 0.01, 0.3)), any_k=flag),
                lambda: self.workspace.loader.choose_method(Gem(self.pick(LADDERS))),
                lambda: self.workspace.loader.choose_method(self.pick((Gem(), HoldOut()))),
                lambda: self.workspace.loader.prepare("Aside", set_aside=self.pick((None, 0.4))),
                lambda: self.workspace.comparison.show(flag),
                lambda: self.workspace.why.open(self.pick(STEPS)),
                lambda: self.workspace.online.change(delta=self.pick((0.01, 0.2)), as_walk=flag),
                lambda: self.workspace.online.change(
                    shuffled=flag, measure=self.pick(QUICK_MEASURES)
                ),
                lambda: self.document.prepare("Shuffle", shuffle_seed=int(self.rng.integers(9))),
                lambda: self.pick(list(self.user.online.buttons.values())).click(),
                lambda: self.workspace.online.use_model(self.pick(("", "", "", "poisson"))),
                lambda: self.workspace.replay.asking.keep(self.rng.normal(size=2)),
                lambda: self.workspace.replay.show_backdrop(self.pick(Backdrop)),
            )
        )()

    def name_a_class(self):
        count = len(self.user.points.class_names)
        label = self.pick((0, min(count, MAX_CLASSES - 1)))
        name_class(self.document, label, f"c{self.rng.integers(10**9)}")
        self.user.guarantee.by_class.toggle()

    def scrub(self):
        scrub = self.user.replay_bar.scrub
        scrub.setValue(int(self.rng.integers(scrub.maximum() + 1)))

    def load(self):
        if self.rng.random() < 0.2:
            self.workspace.loader.open_sample(
                self.pick([s for s in SAMPLES if s.name in SMALL_SAMPLES])
            )
        else:
            population = Population(self.pick(MECHANISMS.values()), self.pick((0, 0.2)))
            self.workspace.loader.generate(population, self.pick((2, 3, 12, 50)), seed=0)

    def choose_features(self):
        penguins = next(sample for sample in SAMPLES if sample.name == "penguins")
        rows = guessed_dataset(table_at(penguins.path))
        preparation = self.pick((Preparation(view="learned"), Preparation(set_aside=0.7)))
        self.workspace.loader.use_choice(ColumnChoice(rows, preparation))

    def open_table(self):
        """Take what the dialog proposes, and then click with the tool that a table opens with."""
        self.settle()
        grouped = shop(60).sort_values("class")
        tables = sorted_plane(40), grouped, grouped.drop(columns="plan"), passengers(60)
        before = self.document.data
        self.workspace.loader.open_file(written(self.pick(tables), self.path.with_name("t.csv")))
        self.settle(asking=True)
        for dialog in self.open_dialogs():
            if dialog.question.isVisible():
                assert not dialog.ok.isEnabled()
                self.pick(dialog.question.buttons[:2]).click()
                self.settle(asking=True)
            assert dialog.ok.isEnabled(), dialog.summary.text()
            dialog.ok.click()
            self.settle()
        opened = self.document.data
        self.user.click(self.place())
        assert self.document.data is opened is not before

    def use_lesson(self):
        lessons = self.workspace.lessons
        steps = lessons.lesson.steps
        if len(steps) < 4 and self.rng.random() < 0.5:
            caption = self.pick(("A step", r"Its $\frac{k}{N}$", r"A bad $\frac{$", "long " * 300))
            exercise = self.pick((None, Exercise(2.5), Exercise(1, ("a", "b"))))
            lessons.add(caption, self.pick(("", "Its answer")), exercise)
        elif lessons.holds_back and self.rng.random() < 0.5:
            reply = self.user.window.lesson_bar.reply
            reply.number.setText(self.pick(("2.5", "7", "")))
            self.pick((reply.check, *reply.choices)).click()
        elif steps and self.rng.random() < 0.5:
            self.settle()
            if (steps := lessons.lesson.steps) == ():
                return
            lessons.go_to(index := self.pick(range(len(steps))))
            if self.open_dialogs():
                self.user.answer("Discard")
            self.settle()
            now, written = self.workspace.state.snapshot(), steps[index].state
            assert (now.recipe, now.parts["tcm"]) == (written.recipe, written.parts["tcm"])
            assert now.data.same_as(written.data)
            assert now.parts["position"].tab == written.parts["position"].tab
        else:
            self.user.choose(self.pick(LESSON_COMMANDS))

    def export_late(self):
        """The next actions come while the file is being made."""
        workspace, figures = self.workspace, self.user.window.figures
        if not workspace.fitting.settled or workspace.jobs.writing:
            return
        path, text = self.path.with_name(f"export {self.done.total()}"), None
        if (lot := self.rng.random()) < 0.05:
            figures.web_page(path)
        elif lot < 0.12 and workspace.lessons.lesson.steps:
            figures.worksheet(path, with_answers=self.rng.random() < 0.5)
        elif lot < 0.2:
            figures.report(path)
        elif lot < 0.5:
            figures.export(FigureOptions(self.pick(PLOTS), "png", 360, 240), path)
        elif writer := self.pick((MODEL_EXPORT, *DATA_EXPORTS)).prepare(workspace):
            write_out(workspace, path, writer)
            text = writer()
        else:
            return
        self.awaited[path] = text

    def add_a_point(self):
        """Unlike a click, this gives the background no turn first."""
        if editable := self.document.data.is_editable:
            self.document.edit("Add Point", Add(self.rng.random((1, 2)), np.array([0])))
        return editable

    def load_late(self):
        """A point that is placed while a file is being read must not go without a question."""
        self.settle()
        table = next(sample.path for sample in SAMPLES if sample.name == "square")
        paths = (table, self.path) if self.path.exists() else (table,)
        self.user.window.files.open_path(self.pick(paths))
        self.decline_to_save()
        if self.workspace.jobs.of(self.document) and self.add_a_point():
            edited = self.document.data
            self.workspace.jobs.finish()
            assert self.document.data is edited
            titles = [box.windowTitle() for box in self.open_dialogs()]
            assert titles == ["Unsaved Changes"], titles
            self.done["late loads held back"] += 1
            self.settle()

    def save_or_reopen(self):
        if self.path.exists() and self.rng.random() < 0.5:
            self.user.window.files.open_path(self.path)
            self.decline_to_save()
        elif self.rng.random() < 0.7:
            self.workspace.store.save(self.path)
        else:
            self.settle()
            store, saved = self.workspace.store, self.workspace.store.snapshot()
            store.save(self.path, overwrite=True)
            edited = self.add_a_point()
            self.settle()
            back = store.read(self.path)
            # Only the columns in use are saved.
            assert back.data.rows.same_rows(saved.data.rows)
            assert len(back.data.dataset) == len(saved.data.dataset)
            assert back.recipe == saved.recipe
            assert len(back.parts["lesson"].steps) == len(saved.parts["lesson"].steps)
            assert store.modified or not edited

    def decline_to_save(self):
        """Answer the question about unsaved changes, and say whether it was asked."""
        boxes = [box for box in self.open_dialogs() if box.windowTitle() == "Unsaved Changes"]
        for box in boxes:
            self.pick([button for button in box.buttons() if button.text() != "Save"]).click()
        return bool(boxes)

    def run_trials(self):
        self.workspace.monte_carlo.start(TrialOptions(self.pick(SourceKind), trials=2))
        if self.rng.random() < 0.5:
            self.user.choose("One More Trial")
        self.accept_refused_runs()

    def accept_refused_runs(self):
        for box in self.open_dialogs():
            if box.windowTitle() == "Monte Carlo":
                assert box.text().startswith(REFUSALS), box.text()
                box.accept()

    def cancel(self):
        if self.workspace.jobs.running:
            self.workspace.jobs.cancel(job := self.pick(self.workspace.jobs.running))
            if job.writes:
                self.awaited.clear()
        elif self.workspace.monte_carlo.runs and self.rng.random() < 0.3:
            self.user.choose("Clear Runs")

    def clear(self):
        self.user.choose("Clear")

    def open_dialogs(self):
        return [box for box in self.user.window.findChildren(QDialog) if box.isVisible()]

    def settle(self, asking=False):
        """Pause whatever plays, and wait for the jobs. Maps may go on being refined.

        The opening dialog gets what it proposes, unless it is to go on `asking`.
        """
        workspace = self.workspace
        for animation in (workspace.k_sweep, workspace.replay.playhead):
            if animation.moving:
                animation.toggle_play()
        workspace.jobs.finish()
        # A load that ends after an edit asks before it replaces that.
        if self.decline_to_save():
            workspace.jobs.finish()
        if not asking:
            for dialog in self.open_dialogs():
                if isinstance(dialog, ColumnsDialog):
                    dialog.accept() if dialog.ok.isEnabled() else dialog.reject()
                    self.settle()
        for box in self.open_dialogs():
            if box.windowTitle() == "Cannot Export":
                assert box.text().startswith(EXCUSES), box.text()
                self.awaited = {path: text for path, text in self.awaited.items() if text}
                box.accept()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def check(self):
        messages = [box.text() for box in self.open_dialogs() if isinstance(box, QMessageBox)]
        assert not messages, messages
        assert self.user.canvas.shown is self.workspace.display.scene
        k = 0 if self.document.recipe.goes_by_class else self.document.k
        assert self.user.window.k_controls.box.value() == k
        self.check_fit()
        self.looking.check()
        self.check_tcm()
        self.check_runs()
        self.check_files()

    def check_files(self):
        while self.awaited:
            path, text = self.awaited.popitem()
            assert path.read_bytes() == text.encode() if text else path.stat().st_size
            path.unlink()
            self.done["files checked"] += 1

    def check_fit(self):
        points, settings, shown = self.user.points, self.document.recipe, self.user.canvas.shown
        if self.workspace.display.presenter is None and not self.workspace.why.step:
            assert shown.points is points
        if self.workspace.fitting.result is None:
            assert len(points) < 2 or self.workspace.display.presenter or shown.hint
            return
        data = self.document.data
        anew = Prepared(data.dataset, data.preparation).with_default_set_aside(
            settings.method.default_set_aside
        )
        result = fitted(anew, settings)
        fresh, fit = result.fit, self.workspace.fitting.result.fit
        assert (fit.k, fit.support, fit.complete) == (fresh.k, fresh.support, fresh.complete)
        assert np.array_equal(fit.predict(anew.points.X), fresh.predict(anew.points.X))
        if self.workspace.why.step:
            assert self.workspace.why.result in (None, self.workspace.fitting.result)
        elif self.workspace.display.presenter is None and data.is_flat:
            assert shown.layer(Regions).regions == fit.regions
        panel = self.user.window.side.widget_of("guarantee")
        if not panel.isVisible():
            return
        promise = result.guarantee.statement
        statement = panel.headline.accessibleDescription()
        assert statement.replace("most about", "most").startswith(
            promise.replace("most about", "most")
        )

    def check_tcm(self):
        result, settings = self.workspace.tcm.result, self.workspace.online.options
        if result is None:
            assert self.workspace.tcm.obstacle
            return
        own = online_points(self.document.data).X
        assert sorted(result.points.X.tolist()) == sorted(own.tolist())
        assert settings.shuffled or np.array_equal(result.points.X, own)
        fresh = run_tcm(
            result.X,
            result.points.y,
            labels=range(len(result.points.class_names)),
            measure=MEASURES[settings.measure].make(result.points.population),
            seed=settings.seed,
        )
        panel = self.user.online
        assert np.array_equal(result.run.p_values, fresh.p_values)
        if settings.model:
            assert self.workspace.display.scene.chart
            return
        self.workspace.replay.asking.keep(None)
        if not self.workspace.replay.playhead.replaying:
            self.workspace.replay.playhead.finish()
        titles = [m for m in panel.strangeness.live.draw().marks if isinstance(m, RowTitle)]
        p_values = fresh.p_values[self.workspace.replay.playhead.step]
        expected = dict(zip(result.points.class_titles, p_values.tolist(), strict=True))
        for title in titles:
            p = expected[title.name.removeprefix("As ")]
            assert (f"= {p:.3f}" if p >= 0.001 else "< 0.001") in title.verdict
        assert len(titles) == min(len(expected), MAX_LABEL_ROWS)

    def check_runs(self):
        for run in self.workspace.monte_carlo.runs[-1:]:
            if not (run.is_interval or run.out_of_reach or self.workspace.monte_carlo.outdated):
                assert run.experiment.k == self.document.k
            if len(run.trials) and self.rng.random() < 0.1:
                assert run.trials.real_errors[0] == run_trials(run.experiment, 1).real_errors[0]
