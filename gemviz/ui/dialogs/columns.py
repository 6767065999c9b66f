"""The one dialog that opens a table: its label, classes and features, the risk and the method."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QStackedWidget, QTableWidget, QWidget

from gemviz.analysis.choices import DEFAULT_RISK
from gemviz.analysis.fit import shortfall
from gemviz.analysis.scores import scores_note, with_scores
from gemviz.drawing.captions import without_flags
from gemviz.drawing.geometry import Extent
from gemviz.drawing.palette import MAX_CLASSES
from gemviz.drawing.scenes import Scene, set_aside
from gemviz.errors import TableError, UserError
from gemviz.model.data.classes import ClassChoice, default_positive
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.base import Method
from gemviz.model.methods.recipe import Recipe
from gemviz.model.methods.registry import GIVEN_SCORES, usual_method
from gemviz.model.statements.caveats import group_question, one_class_problem, reasons_to_withhold
from gemviz.model.statements.notes import notes_of
from gemviz.model.wording import counted, joined, listed, quoted
from gemviz.model.work import Work, in_thread
from gemviz.state.document.loading import ColumnChoice, Origin, for_the_canvas, proposal
from gemviz.state.jobs import Jobs
from gemviz.ui.canvas.picture import Picture
from gemviz.ui.dialogs.basic import FormDialog
from gemviz.ui.dialogs.column_options import ABOUT_GROUP, ColumnList, ColumnOptions
from gemviz.ui.dialogs.reading import Question, ReadingBox, Reply, show_rows
from gemviz.ui.goal import GoalBox
from gemviz.ui.widgets import Text, as_tooltip, combo_box, described, disclosure, silently

PREVIEW_ROWS = 4
MAX_CLASSES_LISTED = 200
USES = {
    "Two columns": "The classifier sees only these two features.",
    "Learned view of all": "All features are mapped to a plane, which is learned from rows set "
    "aside. The picture is exactly the classifier.",
    "All features": "The classifier sees all features. The picture shows only the outcomes.",
    "Scores of a model": "Certify a model made elsewhere, by its scores for rows that it was not "
    "trained on.",
}
TWO_COLUMNS, LEARNED_VIEW, ALL_FEATURES, SCORES = range(len(USES))
ABOUT_SCORES = "Tick the columns of scores: one for each class, or one alone for the chosen class."
ABOUT_MORE = "Groups, columns to leave out, standardising, and how the table is read"
# The value of "all classes" in the list of classes. No class name can equal it.
ALL_APART = 0


class ColumnsDialog(FormDialog):
    """Asks how to use a table. It shows no result, as the risk and method must be chosen first."""

    def __init__(self, parent: QWidget, start: ColumnChoice | Origin, jobs: Jobs) -> None:
        """Start from a choice, or from the origin of a table that could not be read."""
        unread = isinstance(start, Origin)
        if isinstance(start, Origin):
            start = ColumnChoice(Dataset(title=start.title), Preparation(), start)
        super().__init__(parent, f"Columns of {start.dataset.title}", "Use These", once=True)
        self._first = start
        self._jobs = jobs
        self._dataset = start.dataset
        # The features that the user has named, as opposed to all that can be learned from.
        self._named = (start.preparation.features or ()) if start.recipe else ()
        # What the picture shows, with its method, while there is nothing left to ask.
        self._previewed: tuple[Prepared, Method] | None = None

        self.label = self._chooser("Label", "The column that holds each row's class")
        self.label.setPlaceholderText("Choose…")
        self.positive = self._chooser(
            "Class", f"All classes, up to {MAX_CLASSES}, or the one to set against others"
        )
        self.negative = self._chooser("Against", "The class or classes that are drawn as circles")
        self.use = self._chooser("Features", "How many of the table's columns the classifier uses")
        for index, (title, explanation) in enumerate(USES.items()):
            self.use.addItem(title)
            self.use.setItemData(index, as_tooltip(explanation), Qt.ItemDataRole.ToolTipRole)
        self.use.setCurrentIndex(_use_of(start))
        self.x_column = self._chooser("Across (x)", "The feature on the horizontal axis")
        self.y_column = self._chooser("Up (y)", "The feature on the vertical axis")
        self.scores = ColumnList("Scores", ABOUT_SCORES, self._refresh)
        self.add(self.scores)
        self.scatter = Picture()
        self.question = Question()
        self._no_picture = QWidget()
        self._pictures = QStackedWidget()
        self.rows = described(QTableWidget(), "Preview", "The first rows, as they were read")
        self.summary = Text(lines=3)
        recipe = start.recipe or Recipe(risk=DEFAULT_RISK)
        self.goal = GoalBox(recipe, start.recipe is not None, self._follow_goal)
        self.more = disclosure("More options", ABOUT_MORE, self._unfold)
        self.options = ColumnOptions(start.preparation, self._follow_options)
        origin = start.origin
        self.reading = origin and ReadingBox(origin, lambda: self._start(self._read_again()))
        self._lay_out()
        self.more.setChecked(unread)
        self._unfold(unread)

        self.label.currentIndexChanged.connect(lambda: self._start(self._take_label()))
        for box in (self.x_column, self.y_column, self.positive, self.negative):
            box.currentIndexChanged.connect(self._refresh)
        self.use.currentIndexChanged.connect(self._choose_use)
        self.finished.connect(lambda: jobs.stop(self))
        self._start(self._read_again() if unread else self._list_columns())

    def choice(self) -> ColumnChoice:
        """Return the choice, or raise UserError if the columns conflict. OK is disabled then."""
        preparation = self._preparation()
        if both := self.options.ruled_out.intersection(preparation.features or ()):
            raise TableError(f"Column {quoted(min(both))} is chosen twice.")
        if self.use.currentIndex() == SCORES:
            classes = len(ClassChoice.of(self._dataset, preparation).members)
            if len(self.scores.chosen) not in ({1, 2} if classes == 2 else {classes}):
                raise TableError(ABOUT_SCORES)
            preparation = with_scores(self._dataset, preparation, self.scores.chosen)
        recipe = self.goal.recipe()
        return ColumnChoice(self._dataset, preparation, self._first.origin, recipe=recipe)

    def _preparation(self) -> Preparation:
        preparation = replace(
            self.options.applied_to(self._first.preparation),
            features=self._features(),
            view="learned" if self.use.currentIndex() == LEARNED_VIEW else None,
        )
        if self.positive.currentData() == ALL_APART:
            return replace(preparation, positive=None, negative=None, all_classes=True)
        positive = self.positive.currentData()
        negative = self.negative.currentData()
        # The usual one of two stays unnamed, so that it may be renamed. Scores must name theirs.
        is_usual = self._dataset.class_names[1:] == (positive,) and negative is None
        if is_usual and self.use.currentIndex() != SCORES:
            positive = None
        return replace(preparation, positive=positive, negative=negative)

    def _features(self) -> tuple[str, ...] | None:
        """Name the features only if the user has, since a named feature is not asked about."""
        if self.use.currentIndex() == SCORES:
            return self.scores.chosen
        names = self._all_features()
        if self.use.currentIndex() == TWO_COLUMNS:
            axes = self.x_column.currentData() or "", self.y_column.currentData() or ""
            return axes if self._named or axes != names else None
        return names if self._named else None

    def _all_features(self) -> tuple[str, ...]:
        usable = set(self._dataset.feature_names) - self.options.ruled_out
        return tuple(name for name in self._named or self._dataset.learnable if name in usable)

    def _usual_method(self) -> Method:
        use = self.use.currentIndex()
        if use == SCORES:
            return GIVEN_SCORES
        names = set(self._features() or self._all_features())
        features = [feature for feature in self._dataset.features if feature.name in names]
        return usual_method(features, with_view=use == LEARNED_VIEW)

    def _choose_use(self) -> None:
        self._named = ()
        self.options.forget_share()
        self._refresh()

    def _follow_options(self) -> None:
        """Switch to a use that suits the remaining features, if the chosen one does not."""
        names = self._all_features()
        use = self.use.currentIndex()
        axes = self.x_column, self.y_column
        lost_an_axis = any(box.currentData() in self.options.ruled_out for box in axes)
        is_few_numbers = len(names) <= 2 and set(names) <= set(self._dataset.measured)
        with silently(self.use, *axes):
            if use == LEARNED_VIEW and is_few_numbers and len(names) == 2:
                self.use.setCurrentIndex(TWO_COLUMNS)
                for box, name in zip(axes, names, strict=True):
                    box.setCurrentIndex(box.findData(name))
            elif (use == LEARNED_VIEW and is_few_numbers) or (use == TWO_COLUMNS and lost_an_axis):
                self.use.setCurrentIndex(ALL_FEATURES)
        self._refresh()

    def _follow_goal(self) -> None:
        """Keep the preview if only the risk changed, so that the next click on OK is not lost."""
        if self._previewed and self._previewed[1] == self.goal.recipe().method:
            self._sum_up(self._previewed[0])
        else:
            self._refresh()

    def _chooser(self, name: str, explanation: str) -> QComboBox:
        box = combo_box(name, explanation)
        self.add(box)
        return box

    def _lay_out(self) -> None:
        self.rows.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.rows.setTabKeyNavigation(False)
        self.rows.verticalHeader().hide()
        self.scatter.setMinimumSize(460, 170)
        self.body.removeItem(self.form)
        self.form.setParent(None)
        middle = QHBoxLayout()
        middle.addLayout(self.form)
        for page in (self._no_picture, self.scatter, self.question):
            self._pictures.addWidget(page)
        middle.addWidget(self._pictures, stretch=1)
        self.body.addWidget(self.rows)
        self.body.addLayout(middle, stretch=1)
        for part in (self.summary, self.goal, self.more, self.options, self.reading):
            if part:
                self.body.addWidget(part)
        self._show_use()
        self.resize(900, 680)

    def _unfold(self, wanted: bool) -> None:
        self.options.setVisible(wanted)
        if self.reading:
            self.reading.setVisible(wanted)

    def _show_use(self) -> None:
        use = self.use.currentIndex()
        for box in (self.x_column, self.y_column):
            self.form.setRowVisible(box, use == TWO_COLUMNS)
        self.form.setRowVisible(self.scores, use == SCORES)
        for tick in (self.options.set_aside, self.options.standardised):
            tick.setEnabled(use in (TWO_COLUMNS, ALL_FEATURES))

    def _start(self, work: Work[None]) -> None:
        self._previewed = None
        self.goal.warning.clear()
        self.ok.setEnabled(False)
        self._jobs.start(self, "Previewing", work, head_start=0.05)

    def _refresh(self) -> None:
        self._start(self._preview())

    def _refuse(self, problem: str) -> None:
        self.summary.say(without_flags(problem), alarming=True)
        self._pictures.setCurrentWidget(self._no_picture)

    def _read_again(self) -> Work[None]:
        assert self.reading
        assert self._first.origin
        origin = self._first.origin._replace(asked=self.reading.reading())
        # Until it is read, no change of columns may bring back the table as it was.
        self._enable_columns(False)
        self.summary.say("Reading…", alarming=False)
        try:
            table = yield from in_thread(lambda: origin.read(origin.asked))
            self.reading.show_guesses(origin._replace(used=table.reading, sheets=table.sheets))
            show_rows(self.rows, table.names, table.preview(PREVIEW_ROWS))
            guessed = yield from in_thread(lambda: proposal(origin, table))
        except TableError as error:
            self._refuse(str(error))
            return
        before = self._preparation()
        label = self.label.currentData()
        # The user's columns stay chosen as long as the table has them.
        if label in table.names and set(before.features or ()) <= set(table.names):
            assert guessed.origin
            dataset = yield from in_thread(lambda: guessed.with_label(label))
            origin = guessed.origin._replace(labels=())
            guessed = ColumnChoice(dataset, before, origin, table)
        else:
            usual = guessed.preparation
            self._named = ()
            preparation = replace(before, features=usual.features, view=usual.view)
            guessed = guessed._replace(preparation=preparation)
            with silently(self.use):
                self.use.setCurrentIndex(_use_of(guessed))
        if guessed.dataset.class_names != self._dataset.class_names:
            preparation = replace(guessed.preparation, positive=None, negative=None)
            guessed = guessed._replace(preparation=preparation)
        self._first = guessed
        yield from self._list_columns()

    @property
    def _labels_in_doubt(self) -> tuple[str, ...]:
        origin = self._first.origin
        return origin.labels if origin and len(origin.labels) > 1 else ()

    def _enable_columns(self, enabled: bool) -> None:
        boxes = self.use, self.x_column, self.y_column, self.label, self.positive, self.negative
        for part in (*boxes, self.scores, self.options, self.goal):
            part.setEnabled(enabled)

    def _list_columns(self) -> Work[None]:
        dataset, preparation, *_ = self._first
        show_rows(self.rows, dataset.column_names, dataset.cells(PREVIEW_ROWS))
        words = {f.name for f in (*dataset.features, dataset.label) if f.kind != "number"}
        numbers = [name for name in dataset.column_names if name not in words]
        axes = [name for name in preparation.features or () if name in numbers]
        x, y = axes if len(axes) == 2 else (*dataset.likeliest_axes, "", "")[:2]
        for box, names, chosen in (
            (self.x_column, numbers, x),
            (self.y_column, numbers, y),
            (self.label, dataset.column_names, "" if self._labels_in_doubt else dataset.label.name),
        ):
            with silently(box):
                box.clear()
                for name in names:
                    box.addItem(name, name)
                box.setCurrentIndex(box.findData(chosen))
        self.options.list_columns(dataset.column_names, preparation)
        is_scored = self.use.currentIndex() == SCORES or len(dataset.measured) == 1
        self.scores.offer(numbers, (preparation.features or ()) if is_scored else ())
        self._show_use()
        if self._labels_in_doubt:
            self._ask_for_label()
            return
        self._enable_columns(True)
        if self._pictures.currentWidget() is not self.scatter:
            self._pictures.setCurrentWidget(self._no_picture)
            self.summary.say("Preparing the picture…", alarming=False)
        yield from self._list_classes(preparation.positive, preparation.negative)

    def _ask_for_label(self) -> None:
        """Every other choice depends on the label, so it waits for the answer."""
        for box in (self.positive, self.negative):
            with silently(box):
                box.clear()
        self._enable_columns(False)
        self.label.setEnabled(True)
        self.label.setFocus()
        self.summary.clear()
        in_doubt = self._labels_in_doubt
        advice = (
            f"It holds what you want to predict, and {len(in_doubt):,} columns could be it.\n"
            "Pick one here, or any column in the Label list."
        )
        replies = [
            Reply(
                name,
                f"Predict {quoted(name)} from the other columns",
                partial(self.label.setCurrentText, name),
            )
            for name in self._first.dataset.column_names
            if name in in_doubt
        ]
        self.question.ask("Which column is the label?", advice, replies)
        self._pictures.setCurrentWidget(self.question)

    def _ask_about_groups(self, data: Prepared) -> None:
        name = data.premises.doubtful_columns[0]
        group = self.options.group
        make_group = partial(group.setCurrentIndex, group.findData(name))
        leave_out = partial(self.options.left_out.toggle_column, name)
        keep = partial(self._name_as_feature, name)
        replies = [
            Reply("Make It the Group", ABOUT_GROUP, make_group),
            Reply("Leave It Out", "The rows are independent, and it is of no use", leave_out),
        ]
        if self.use.currentIndex() != SCORES:
            replies.append(Reply("Use as a Feature", "New rows will have these values too", keep))
        self.question.ask(f"What is {quoted(name)}?", group_question(data), replies)
        self.summary.clear()
        self._pictures.setCurrentWidget(self.question)

    def _name_as_feature(self, name: str) -> None:
        self._named = tuple(dict.fromkeys((*(self._features() or self._all_features()), name)))
        if self.use.currentIndex() == TWO_COLUMNS and len(self._named) > 2:
            with silently(self.use):
                self.use.setCurrentIndex(ALL_FEATURES)
        self._refresh()

    def _take_label(self) -> Work[None]:
        self._named = ()
        if not self._labels_in_doubt:
            yield from self._list_classes(None, None)
            return
        first = self._first
        label = self.label.currentData()
        assert first.origin
        dataset = yield from in_thread(lambda: first.with_label(label))
        origin = first.origin._replace(labels=())
        self._first = ColumnChoice.usual(dataset)._replace(origin=origin, table=first.table)
        with silently(self.use):
            self.use.setCurrentIndex(_use_of(self._first))
        yield from self._list_columns()

    def _list_classes(self, positive: str | None, negative: str | None) -> Work[None]:
        for box in (self.positive, self.negative):
            with silently(box):
                box.clear()
        label = self.label.currentData()
        self._dataset = yield from in_thread(lambda: self._first.with_label(label))
        names = self._dataset.class_names
        counts = dict(zip(names, self._dataset.counts, strict=True))
        with silently(self.positive, self.negative):
            self.negative.addItem("all the rest", None)
            several = 2 < len(names) <= MAX_CLASSES
            if several:
                self.positive.addItem(f"all {len(names)} classes", ALL_APART)
            for name in list(counts)[:MAX_CLASSES_LISTED]:
                for box in (self.positive, self.negative):
                    box.addItem(f"{name} ({counts[name]:,})", name)
            if positive is None and negative is not None:
                self.positive.addItem("all the rest", None)
            elif positive is None:
                usual = default_positive(names)
                keeps_all = several and self.options.all_classes.isChecked()
                if usual is not None and not keeps_all:
                    positive = names[usual]
            apart = several and positive is None and negative is None
            self.positive.setCurrentIndex(0 if apart else self.positive.findData(positive))
            self.negative.setCurrentIndex(max(self.negative.findData(negative), 0))
        yield from self._preview()

    def _preview(self) -> Work[None]:
        if not self.negative.count():
            yield from self._list_classes(None, None)
            return
        if self.negative.currentData() == self.positive.currentData():
            with silently(self.negative):
                self.negative.setCurrentIndex(0)
        self._show_use()
        self.negative.setEnabled(self.positive.currentData() != ALL_APART)
        self.goal.suggest(self._usual_method())
        method = self.goal.recipe().method
        try:
            dataset, preparation, *_ = self.choice()
            preparation = replace(preparation, all_classes=True)
            data = yield from in_thread(lambda: for_the_canvas(dataset, preparation, method))
        except UserError as error:
            self._refuse(str(error))
            return
        if problem := one_class_problem(data):
            self._refuse(problem)
        elif data.premises.doubtful_columns:
            self._ask_about_groups(data)
        else:
            self._previewed = data, method
            self._show_points(data)
            self._sum_up(data)

    def _show_points(self, data: Prepared) -> None:
        self._pictures.setCurrentWidget(self.scatter)
        self.scatter.show_scene(Scene(data.shown, set_aside(data)))
        self.scatter.show_extent(Extent.of(data.shown))
        self.goal.list_classes(data.points.class_names)
        self.options.set_aside.setChecked(bool(data.own_share))
        self.options.all_classes.setEnabled(
            bool(data.single_class) and data.preparation.all_classes
        )

    def _sum_up(self, data: Prepared) -> None:
        """Say what will be fitted, and anything that stands in the way of the guarantee."""
        warning = self.goal.problem or shortfall(self.goal.recipe(), data)
        if reasons := [caveat.title for caveat in reasons_to_withhold(data)]:
            warning = f"There will be no guarantee, since {listed(reasons)}."
        size = f"{counted(len(data.points), 'point')}, {data.features_used}."
        use = scores_note(data) if self.use.currentIndex() == SCORES else ""
        lines = joined(size, use or USES[self.use.currentText()]), joined(*notes_of(data))
        self.summary.say(without_flags("\n".join(lines).strip()), alarming=False)
        self.goal.warning.say(warning, alarming=True)
        self.ok.setEnabled(not self.goal.problem)


def _use_of(choice: ColumnChoice) -> int:
    """Return the place in USES of a choice's features."""
    dataset, preparation, *_ = choice
    if choice.recipe and choice.recipe.method == GIVEN_SCORES:
        return SCORES
    if preparation.view:
        return LEARNED_VIEW
    features = preparation.features or dataset.learnable
    is_pair = len(features) == 2 and set(features) <= set(dataset.measured)
    return TWO_COLUMNS if is_pair else ALL_FEATURES
