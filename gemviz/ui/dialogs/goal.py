"""The part of the opening dialog that asks for the risk and the method, before any result."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QGroupBox, QVBoxLayout

from gemviz.analysis.choices import USUAL_RISK
from gemviz.model.methods.base import Method
from gemviz.model.methods.recipe import Recipe
from gemviz.model.methods.registry import GIVEN_SCORES, method_for_class_risks
from gemviz.ui.class_risks import ClassRisks
from gemviz.ui.methods import MethodLists
from gemviz.ui.widgets import Text, described, percent_box, plain_label, row_of, share_in, silently

ABOUT_RISK = (
    "The largest share of new rows that may get a wrong label. A smaller risk leaves more rows "
    "without an answer."
)
ABOUT_SCOPE = "Whether the risk is for all new rows together, or for each class by itself"
ALL_ROWS, EACH_CLASS, SAME_K = range(3)


class GoalBox(QGroupBox):
    """Until the user chooses a method, it takes the one that suits the columns."""

    def __init__(self, start: Recipe, keeps_method: bool, changed: Callable[[], object]) -> None:
        super().__init__("Your guarantee: choose now, since a later change widens the bound")
        self._start, self._changed = start, changed
        self._chosen = start.method if keeps_method and start.method != GIVEN_SCORES else None
        self._usual = start.method
        self._class_names: tuple[str, ...] = ()
        percent = 100 * (start.risk or USUAL_RISK)
        self.risk = percent_box("Risk", ABOUT_RISK, 0.01, 99, percent, decimals=2)
        self.scope = described(QComboBox(), "The risk is", ABOUT_SCOPE)
        self.scope.addItems(["of all new rows", "as below, in each class"])
        if start.goes_by_class:
            self.scope.setCurrentIndex(EACH_CLASS)
        elif start.risk is None:
            self.scope.addItem(f"as k = {start.k:,} gives")
            self.scope.setCurrentIndex(SAME_K)
        self.class_risks = ClassRisks(per_row=5, changed=self._on_change)
        self.method = MethodLists(self._choose)
        self.warning = Text()

        layout = QVBoxLayout(self)
        risk = plain_label("Wrong labels: at most"), self.risk, self.scope
        layout.addLayout(row_of(*risk, None, plain_label("Method"), self.method))
        layout.addWidget(self.class_risks)
        layout.addWidget(self.warning)
        self.risk.valueChanged.connect(self._on_change)
        self.scope.currentIndexChanged.connect(self._on_change)
        self._show()

    def recipe(self) -> Recipe:
        """Return all but the preparation."""
        recipe = replace(self._start, method=self._method(), class_risks=())
        if self.scope.currentIndex() == SAME_K:
            return recipe
        if self.scope.currentIndex() == EACH_CLASS and self.class_risks.risks():
            return replace(recipe, risk=None, class_risks=self.class_risks.risks())
        return replace(recipe, risk=share_in(self.risk))

    @property
    def problem(self) -> str:
        if self.scope.currentIndex() == EACH_CLASS and not self.class_risks.risks():
            return "Give at least one class a risk."
        return ""

    def suggest(self, method: Method) -> None:
        """Take the method that suits the columns. Given scores leave no other choice."""
        self._usual = method
        self._show()

    def list_classes(self, names: tuple[str, ...]) -> None:
        if names == self._class_names:
            return
        self._class_names = names
        risks = self._start.class_risks
        if not risks or not dict(risks).keys() <= {*names}:
            risks = tuple((name, share_in(self.risk)) for name in names)
        self.class_risks.show_risks(names, risks)

    def _method(self) -> Method:
        if self._usual == GIVEN_SCORES:
            return GIVEN_SCORES
        method = self._chosen or self._usual
        if self.scope.currentIndex() == EACH_CLASS and not method.takes_class_risks:
            return method_for_class_risks()
        return method

    def _choose(self, method: Method) -> None:
        self._chosen = method
        if self.scope.currentIndex() == EACH_CLASS and not method.takes_class_risks:
            with silently(self.scope):
                self.scope.setCurrentIndex(ALL_ROWS)
        self._on_change()

    def _on_change(self) -> None:
        self._show()
        self._changed()

    def _show(self) -> None:
        self.risk.setVisible(self.scope.currentIndex() == ALL_ROWS)
        self.class_risks.setVisible(self.scope.currentIndex() == EACH_CLASS)
        self.method.show_method(self._method())
        self.method.setEnabled(self._usual != GIVEN_SCORES)
