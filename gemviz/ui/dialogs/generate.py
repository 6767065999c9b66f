"""Data > Generate."""

from functools import partial

from PySide6.QtWidgets import QWidget

from gemviz.model.mechanisms import LARGEST_SAMPLE, MECHANISMS, Population
from gemviz.state.workspace import Workspace
from gemviz.ui.dialogs.form import FormDialog
from gemviz.ui.dialogs.population_fields import PopulationFields
from gemviz.ui.widgets import count_box, seed_box


class GenerateDialog(FormDialog):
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
        self._workspace.keeper.guard(partial(self._workspace.loader.generate, *wanted))
