"""Data > Generate."""

from PySide6.QtWidgets import QComboBox, QWidget

from gemviz.model.mechanisms import LARGEST_SAMPLE, MECHANISMS, Population
from gemviz.state.loading import Loader
from gemviz.ui.dialogs.form import FormDialog
from gemviz.ui.widgets import count_box, described, percent_box, share_in

LARGEST_SEED = 2**31 - 1


class GenerateDialog(FormDialog):
    def __init__(self, parent: QWidget, loader: Loader) -> None:
        super().__init__(parent, "Generate Points", "Generate")
        self._loader = loader
        self.mechanism = described(QComboBox(), "Mechanism", "The distribution to draw from")
        for name, mechanism in MECHANISMS.items():
            self.mechanism.addItem(mechanism.title, name)
        self.count = count_box("Points (N)", "How many to draw", 2, LARGEST_SAMPLE, 200)
        self.noise = percent_box("Label noise", "The chance that a label is flipped", 0, 50, 0)
        self.seed = count_box("Seed", "The same seed gives the same points", 0, LARGEST_SEED, 0)
        self.add(self.mechanism, self.count, self.noise, self.seed)
        self.accepted.connect(self._generate)

    def _generate(self) -> None:
        population = Population(MECHANISMS[self.mechanism.currentData()], share_in(self.noise))
        self._loader.generate(population, self.count.value(), self.seed.value())
