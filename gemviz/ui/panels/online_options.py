"""The Online tab's choices: what is predicted, what the canvas shows, and how TCM runs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from gemviz.model.tcm.measures import MEASURES
from gemviz.model.tcm.sequences import NUMBER_SOURCES
from gemviz.model.tcm.values import MODELS
from gemviz.state.online.replay import Backdrop
from gemviz.state.workspace import Workspace
from gemviz.ui.widgets import as_tooltip, check_box, described, row_of, seed_box, silently

ABOUT_MEASURE = "How TCM judges how strange a labelled point is among the others."
ABOUT_RANDOMISED = (
    "Break ties at random, so that the error rate is exactly δ and not just at most δ."
)
ABOUT_SHUFFLED = "Replay in a random order instead of as entered. Your points keep their order."
ABOUT_BY_CLASS = (
    "Rank the new point only among those with the label that is tried. Each class is then missed "
    "at the rate δ, and not just all of them on average. This form is ours: the slides lack it."
)
ABOUT_SUBJECT = "Predict the points' classes, or a sequence of numbers under a model of them"
ABOUT_VALUES = "The numbers to predict. Choose another model's, to watch this one fail."
# More columns than this make a list that nobody can use.
MAX_COLUMNS_LISTED = 300


class SubjectChoices(QWidget):
    """Classes and their backdrop, or else a model of numbers and its values."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._choices = workspace.online
        self._replay = workspace.replay
        self._document = workspace.document
        self._listed: object = None
        self.model = _narrow(described(QComboBox(), "Predict", ABOUT_SUBJECT))
        self.model.addItem("Classes", "")
        for name, model in MODELS.items():
            self.model.addItem(f"{model.title.capitalize()} model", name)
        self.backdrop = _narrow(described(QComboBox(), "Canvas", "What the canvas shows"))
        self.values = _narrow(described(QComboBox(), "Values", ABOUT_VALUES))
        self.setLayout(row_of(self.model, self.backdrop, self.values))

        self.model.activated.connect(lambda: self._choices.use_model(self.model.currentData()))
        self.values.activated.connect(self._choose_values)
        self.backdrop.textActivated.connect(lambda text: self._replay.show_backdrop(Backdrop(text)))
        for source in (self._choices, self._replay, workspace.online_run):
            source.changed.connect(self._show)
        self._show()

    def _choose_values(self, index: int) -> None:
        source, column = self._value_choices()[index]
        self._choices.change(source=source, column=column)

    def _value_choices(self) -> list[tuple[str, str]]:
        """Return the sources that the model can take, and then the table's columns."""
        options = self._choices.options
        if not options.model:
            return []
        needs_counts = MODELS[options.model].whole_numbers
        sources = [n for n, s in NUMBER_SOURCES.items() if s.whole_numbers or not needs_counts]
        columns = self._document.data.dataset.measured[:MAX_COLUMNS_LISTED]
        return [*((name, "") for name in sources), *(("", column) for column in columns)]

    def _show(self) -> None:
        options = self._choices.options
        backdrops = self._replay.backdrops
        values = self._value_choices()
        if (backdrops, values) != self._listed:
            self._listed = backdrops, values
            self.backdrop.clear()
            self.backdrop.addItems([backdrop.value for backdrop in backdrops])
            self.values.clear()
            for source, column in values:
                self.values.addItem(f"Column {column}" if column else NUMBER_SOURCES[source].title)
        chosen = ("", options.column) if options.column else (options.drawn_from, "")
        self.values.setCurrentIndex(values.index(chosen) if chosen in values else -1)
        self.model.setCurrentIndex(self.model.findData(options.model))
        self.backdrop.setCurrentText(self._replay.backdrop.value)
        self.backdrop.setVisible(not options.model)
        self.values.setVisible(bool(options.model))


class OnlineForm(QWidget):
    """The specialists' settings, each of which needs a new run."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._choices = workspace.online
        change = self._choices.change
        self.measure = _narrow(described(QComboBox(), "Measure", ABOUT_MEASURE))
        for row, (name, info) in enumerate(MEASURES.items()):
            self.measure.addItem(info.title, name)
            self.measure.setItemData(row, as_tooltip(info.explanation), Qt.ItemDataRole.ToolTipRole)
        self.randomised = check_box(
            "Break ties at random", ABOUT_RANDOMISED, lambda on: change(randomised=on)
        )
        self.shuffled = check_box("Shuffled", ABOUT_SHUFFLED, lambda on: change(shuffled=on))
        self.by_class = check_box("By class", ABOUT_BY_CLASS, lambda on: change(by_class=on))
        self.seed = seed_box("The seed of the shuffle and of the random tie-breaks")

        form = QFormLayout(self)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        measure_row = row_of(self.measure, self.by_class)
        measure_row.setStretch(0, 1)
        form.addRow("Strangeness", measure_row)
        form.addRow("Ties", self.randomised)
        form.addRow("Order", self.shuffled)
        form.addRow("Seed", self.seed)

        self.measure.activated.connect(lambda: change(measure=self.measure.currentData()))
        self.seed.valueChanged.connect(lambda seed: change(seed=seed))
        self._choices.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        settings = self._choices.options
        with silently(self.seed):
            self.seed.setValue(settings.seed)
        self.measure.setCurrentIndex(self.measure.findData(settings.measure))
        self.randomised.setChecked(settings.randomised)
        self.shuffled.setChecked(settings.shuffled)
        self.by_class.setChecked(settings.by_class)
        for control in (self.measure, self.by_class):
            control.setEnabled(not settings.model)


def _narrow(box: QComboBox) -> QComboBox:
    """Keep a box's longest entry from widening the panel."""
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box
