"""The fields that describe a population, for the dialogs that ask for one."""

from PySide6.QtWidgets import QComboBox, QWidget

from gemviz.model.mechanisms import MECHANISMS, Population
from gemviz.ui.widgets import described, percent_box, share_in


class PopulationFields:
    def __init__(self, population: Population) -> None:
        self.mechanism = described(QComboBox(), "Mechanism", "The distribution to draw from")
        for name, mechanism in MECHANISMS.items():
            self.mechanism.addItem(mechanism.title, name)
        self.mechanism.setCurrentText(population.mechanism.title)
        self.spread = described(QComboBox(), "Spread", "Skewing crowds the points to one side")
        self.spread.addItems(["Even", "Skewed"])
        self.spread.setCurrentIndex(population.skewed)
        about_noise = "The chance that a label is flipped"
        self.noise = percent_box("Label noise", about_noise, 0, 50, 100 * population.noise)
        self.widgets: tuple[QWidget, ...] = self.mechanism, self.spread, self.noise

    def population(self) -> Population:
        mechanism = MECHANISMS[self.mechanism.currentData()]
        return Population(mechanism, share_in(self.noise), bool(self.spread.currentIndex()))
