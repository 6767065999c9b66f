"""Validate > Options."""

from PySide6.QtWidgets import QComboBox, QWidget

from gemviz.model.validation.trials import MOST_TRIALS
from gemviz.state.validation.experiments import SourceKind, TrialOptions
from gemviz.state.validation.monte_carlo import MonteCarlo
from gemviz.ui.dialogs.form import FormDialog
from gemviz.ui.dialogs.population_fields import PopulationFields
from gemviz.ui.widgets import check_box, count_box, described, seed_box

ABOUT_SHIFT = (
    "Test on another distribution than the one trained on. That breaks the theorem's assumption, "
    "and shows what failure looks like."
)


class TrialsDialog(FormDialog):
    def __init__(self, parent: QWidget, monte_carlo: MonteCarlo) -> None:
        super().__init__(parent, "Monte-Carlo Options", "Run", once=True)
        self._monte_carlo, options = monte_carlo, monte_carlo.options
        self.source = described(QComboBox(), "Source", "Where each trial's sample comes from")
        self.source.addItems([kind.value for kind in SourceKind])
        self.source.setCurrentText(options.kind.value)
        self.fields = PopulationFields(options.population)
        self.draws = count_box("Draws (M)", "The size of each sample", 2, 10_000, options.draws)
        self.trials = count_box("Trials", "How many samples to fit", 1, MOST_TRIALS, options.trials)
        self.seed = seed_box("The same seed gives the same trials", options.seed)
        self.shifted = check_box("Control: shift the test points", ABOUT_SHIFT)
        self.shifted.setChecked(options.shifted)
        self.add(self.source, *self.fields.widgets, self.draws, self.trials, self.seed)
        self.form.addRow("", self.shifted)
        self.source.currentIndexChanged.connect(self._enable)
        self.accepted.connect(self._run)
        self._enable()

    def _enable(self) -> None:
        kind = SourceKind(self.source.currentText())
        for field in self.fields.widgets:
            field.setEnabled(kind is SourceKind.MECHANISM)
        self.draws.setEnabled(kind is SourceKind.INTERVAL)
        self.shifted.setEnabled(kind is not SourceKind.INTERVAL)

    def _run(self) -> None:
        self._monte_carlo.options = TrialOptions(
            SourceKind(self.source.currentText()),
            self.fields.population(),
            self.draws.value(),
            self.trials.value(),
            self.seed.value(),
            self.shifted.isChecked(),
        )
        self._monte_carlo.start()
