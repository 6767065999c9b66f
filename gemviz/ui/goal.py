"""Choosing the risk and the method, in the side panel and in the opening dialog."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QGridLayout,
    QGroupBox,
    QVBoxLayout,
    QWidget,
)

from gemviz.analysis.choices import DEFAULT_RISK
from gemviz.analysis.fit import shortfall
from gemviz.drawing.palette import MAX_CLASSES
from gemviz.model.methods.base import Method, Option
from gemviz.model.methods.recipe import Recipe
from gemviz.model.methods.registry import GIVEN_SCORES, METHODS, method_for_class_risks
from gemviz.model.wording import quoted
from gemviz.state.document.document import Document
from gemviz.ui.widgets import (
    Text,
    as_tooltip,
    check_box,
    described,
    percent_box,
    plain_label,
    row_of,
    share_in,
    silently,
)


class MethodLists(QWidget):
    """A drop-down list of the methods, and one for each option of the chosen method."""

    def __init__(self, chosen: Callable[[Method], object]) -> None:
        super().__init__()
        self._chosen = chosen
        self._method = Recipe().method
        self.methods = described(QComboBox(), "Method", "How the classifier is made")
        # By the names of the method and of the option.
        self.options: dict[tuple[str, str], QComboBox] = {}
        for index, method in enumerate(METHODS.values()):
            self.methods.addItem(method.title, method.name)
            self.methods.setItemData(index, as_tooltip(method.summary), Qt.ItemDataRole.ToolTipRole)
            for option in method.options:
                self.options[method.name, option.name] = self._list_of(option)
        self.setLayout(row_of(self.methods, *self.options.values()))
        self.methods.activated.connect(self._choose_method)

    def show_method(self, method: Method) -> None:
        self._method = method
        self.methods.setCurrentIndex(self.methods.findData(method.name))
        # Equally wide, and never two at once, so that what stands beside them stays where it is.
        widest = max(box.sizeHint().width() for box in self.options.values())
        for (owner, _), box in self.options.items():
            box.setMinimumWidth(widest)
            if owner != method.name:
                box.hide()
        for option in method.options:
            value = method.settings[option.name]
            box = self.options[method.name, option.name]
            box.setCurrentIndex(box.findData(value))
            # It shows while the value is one that the list does not offer.
            box.setPlaceholderText(option.choices[value].title)
            box.show()

    def _choose_method(self) -> None:
        name = self.methods.currentData()
        self._chosen(self._method if name == self._method.name else METHODS[name]())

    def _list_of(self, option: Option) -> QComboBox:
        box = described(QComboBox(), option.title, option.explanation)
        for index, (value, choice) in enumerate(option.offered.items()):
            box.addItem(choice.title, value)
            box.setItemData(index, as_tooltip(choice.explanation), Qt.ItemDataRole.ToolTipRole)
        box.activated.connect(
            lambda: self._chosen(self._method.changed(**{option.name: box.currentData()}))
        )
        return box


ABOUT_CLASS_RISKS = (
    "Promise a limit on the wrong labels within each class, so that a rare one cannot hide in the "
    "total. Only the hold-out can do that."
)
LONGEST_NAME = 14


class ClassRisks(QWidget):
    """A box for each class. One that is turned down to "any" gets no promise of its own."""

    def __init__(self, per_row: int, changed: Callable[[], object]) -> None:
        super().__init__()
        self._names: Sequence[str] = ()
        self._labels = [plain_label() for _ in range(MAX_CLASSES)]
        self.boxes: list[QDoubleSpinBox] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        for index, label in enumerate(self._labels):
            box = percent_box("Risk of a class", ABOUT_CLASS_RISKS, 0, 99, 0, decimals=2)
            box.setSpecialValueText("any")
            box.valueChanged.connect(lambda: changed())
            self.boxes.append(box)
            row, column = divmod(index, per_row)
            grid.addWidget(label, row, 2 * column)
            grid.addWidget(box, row, 2 * column + 1)
        grid.setColumnStretch(2 * per_row, 1)
        self.show_risks((), ())

    def risks(self) -> tuple[tuple[str, float], ...]:
        pairs = zip(self._names, self.boxes, strict=False)
        return tuple((name, share_in(box)) for name, box in pairs if box.value())

    def show_risks(self, names: Sequence[str], risks: Sequence[tuple[str, float]]) -> None:
        """List the classes with these `names`, of which some have `risks`."""
        self._names = names
        for index, (label, box) in enumerate(zip(self._labels, self.boxes, strict=True)):
            label.setVisible(index < len(names))
            box.setVisible(index < len(names))
        for name, label, box in zip(names, self._labels, self.boxes, strict=False):
            label.setText(name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…")
            about = f"The largest share of {quoted(name)} cases that may get a wrong label"
            described(box, f"Risk of {name}", about)
            with silently(box):
                box.setValue(100 * dict(risks).get(name, 0))


ABOUT_CONFIDENCE = "The share of all possible samples for which the error bound is true."
ABOUT_CHOOSING_K = "Use the largest k whose error bound is at most this risk."


class GoalControls(QWidget):
    """The side panel's controls for the confidence, and for one risk or one for each class."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.confidence = percent_box("Confidence", ABOUT_CONFIDENCE, 50, 99.999, 95, decimals=3)
        self.choose_k = described(QCheckBox("Error at most"), "Choose k by risk", ABOUT_CHOOSING_K)
        self.risk = percent_box("Risk", ABOUT_CHOOSING_K, 0.01, 99, 10, decimals=2)
        self.each_class = check_box("A risk for each class", ABOUT_CLASS_RISKS, self._on_each_class)
        self.class_risks = ClassRisks(per_row=2, changed=self._on_class_risks)
        self.shortfall = plain_label(wrap=True)
        name = described(plain_label("Confidence"), "Confidence", ABOUT_CONFIDENCE)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.addLayout(row_of(name, None, self.confidence))
        layout.addLayout(row_of(self.choose_k, None, self.risk))
        layout.addWidget(self.each_class)
        layout.addWidget(self.class_risks)
        layout.addWidget(self.shortfall)
        layout.addStretch()

        change = document.change
        self.confidence.valueChanged.connect(lambda: change(confidence=share_in(self.confidence)))
        self.risk.valueChanged.connect(self._use_risk)
        self.choose_k.toggled.connect(self._on_choose_k)
        document.recipe_changed.connect(self._show)
        document.points_changed.connect(lambda _replaced: self._show())
        self._show()

    def _use_risk(self) -> None:
        self._document.change(risk=share_in(self.risk), class_risks=())

    def _on_choose_k(self, wanted: bool) -> None:
        if wanted:
            self._use_risk()
        else:
            self._document.set_k(self._document.k)

    def _on_each_class(self, wanted: bool) -> None:
        if wanted:
            names = self._document.points.class_names
            self._use_class_risks(tuple((name, share_in(self.risk)) for name in names))
        else:
            self._use_risk()

    def _on_class_risks(self) -> None:
        if risks := self.class_risks.risks():
            self._use_class_risks(risks)
        else:
            self._use_risk()

    def _use_class_risks(self, risks: tuple[tuple[str, float], ...]) -> None:
        self._document.change(risk=None, class_risks=risks)

    def _show(self) -> None:
        settings = self._document.recipe
        with silently(self.confidence, self.choose_k, self.risk):
            for box, share in ((self.confidence, settings.confidence), (self.risk, settings.risk)):
                if share not in (None, share_in(box)):
                    box.setValue(100 * (share or 0))
            self.choose_k.setChecked(settings.risk is not None)
        self.each_class.setEnabled(settings.method.takes_class_risks)
        self.each_class.setChecked(settings.goes_by_class)
        self.class_risks.setVisible(settings.goes_by_class)
        if settings.goes_by_class:
            self.class_risks.show_risks(self._document.points.class_names, settings.class_risks)
        self.shortfall.setText(shortfall(settings, self._document.data))


ABOUT_RISK = (
    "The largest share of new rows that may get a wrong label. A smaller risk leaves more rows "
    "without an answer."
)
ABOUT_SCOPE = "Whether the risk is for all new rows together, or for each class by itself"
ALL_ROWS, EACH_CLASS, SAME_K = range(3)


class GoalBox(QGroupBox):
    """Asks for the risk and the method. The method suits the columns until the user picks one."""

    def __init__(self, start: Recipe, keeps_method: bool, changed: Callable[[], object]) -> None:
        super().__init__("Your guarantee: choose now, since a later change widens the bound")
        self._start = start
        self._changed = changed
        self._chosen = start.method if keeps_method and start.method != GIVEN_SCORES else None
        self._usual = start.method
        self._class_names: tuple[str, ...] = ()
        percent = 100 * (start.risk or DEFAULT_RISK)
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
        """Return the chosen recipe. The dialog chooses the preparation separately."""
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
        if not risks or not dict(risks).keys() <= set(names):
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
