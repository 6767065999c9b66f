"""The dialogs that ask what to draw from: Data > Generate, and Validate > Options."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QComboBox, QWidget

from gemviz.analysis.validate import SourceKind, TrialOptions
from gemviz.model.data.population import LARGEST_SAMPLE, Mechanism, Population
from gemviz.model.validation.mechanisms import MECHANISMS, TRIAL_MECHANISMS
from gemviz.model.validation.trials import MAX_TRIALS
from gemviz.state.monte_carlo.runs import MonteCarlo
from gemviz.state.workspace import Workspace
from gemviz.ui.dialogs.basic import FormDialog
from gemviz.ui.widgets import count_box, described, percent_box, seed_box, share_in


class PopulationFields:
    """The fields that choose a population: its mechanism, spread and label noise."""

    def __init__(
        self, population: Population, mechanisms: Mapping[str, Mechanism] = MECHANISMS
    ) -> None:
        self._mechanisms = mechanisms
        self.mechanism = described(QComboBox(), "Mechanism", "The distribution to draw from")
        for name, mechanism in mechanisms.items():
            self.mechanism.addItem(mechanism.title, name)
        self.mechanism.setCurrentText(population.mechanism.title)
        self.spread = described(QComboBox(), "Spread", "Skewing crowds the points to one side")
        self.spread.addItems(["Even", "Skewed"])
        self.spread.setCurrentIndex(population.skewed)
        about_noise = "The chance that a label is changed to another"
        self.noise = percent_box("Label noise", about_noise, 0, 50, 100 * population.noise)
        self.widgets: tuple[QWidget, ...] = self.mechanism, self.spread, self.noise

    def population(self) -> Population:
        mechanism = self._mechanisms[self.mechanism.currentData()]
        return Population(mechanism, share_in(self.noise), bool(self.spread.currentIndex()))


class GenerateDialog(FormDialog):
    """Asks which points to generate."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Generate Points", "Generate")
        self._workspace = workspace
        self.fields = PopulationFields(Population(MECHANISMS["square"]))
        self.count = count_box("Points (N)", "How many to draw", 2, LARGEST_SAMPLE, 200)
        self.seed = seed_box("The same seed gives the same points")
        self.add(*self.fields.widgets, self.count, self.seed)
        self.accepted.connect(self._generate)

    def _generate(self) -> None:
        wanted = self.fields.population(), self.count.value(), self.seed.value()
        self._workspace.store.guard_points(partial(self._workspace.loader.generate, *wanted))


class TrialsDialog(FormDialog):
    """Asks for the source, the number and the seed of the Monte Carlo trials."""

    def __init__(self, parent: QWidget, monte_carlo: MonteCarlo) -> None:
        super().__init__(parent, "Monte-Carlo Options", "Run", once=True)
        self._monte_carlo = monte_carlo
        options = monte_carlo.options
        self.source = described(QComboBox(), "Source", "Where each trial's sample comes from")
        self.source.addItems([kind.value for kind in SourceKind])
        self.source.setCurrentText(options.kind.value)
        self.fields = PopulationFields(options.population, TRIAL_MECHANISMS)
        self.draws = count_box("Draws (M)", "The size of each sample", 2, 10_000, options.draws)
        self.trials = count_box("Trials", "How many samples to fit", 1, MAX_TRIALS, options.trials)
        self.seed = seed_box("The same seed gives the same trials", options.seed)
        self.add(self.source, *self.fields.widgets, self.draws, self.trials, self.seed)
        self.source.currentIndexChanged.connect(self._enable)
        self.accepted.connect(self._run)
        self._enable()

    def _enable(self) -> None:
        kind = SourceKind(self.source.currentText())
        for field in self.fields.widgets:
            field.setEnabled(kind is SourceKind.MECHANISM)
        self.draws.setEnabled(kind is SourceKind.INTERVAL)

    def _run(self) -> None:
        self._monte_carlo.options = TrialOptions(
            SourceKind(self.source.currentText()),
            self.fields.population(),
            self.draws.value(),
            self.trials.value(),
            self.seed.value(),
        )
        self._monte_carlo.start()
