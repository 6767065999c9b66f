"""The settings of the opening dialog that few need: groups, columns to leave out, and learning."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from gemviz.drawing.palette import MAX_CLASSES
from gemviz.model.data.preparation import DEFAULT_SET_ASIDE, NO_GROUPS, Preparation
from gemviz.model.wording import counted
from gemviz.ui.widgets import check_box, combo_box, described, plain_label, row_of, silently

ABOUT_STANDARDISING = (
    "Let the methods see each feature divided by its standard deviation. The axes keep their "
    "units. The deviations are learned from rows set aside, so the guarantee stays exact."
)
ABOUT_SETTING_ASIDE = (
    "Learn the scaling, the filling of gaps, the coding of categories and the starting point from "
    "a random third of the rows. The guarantee then rests on the others, and stays exact."
)
ABOUT_ALL_CLASSES = (
    f"With one class against the rest, online prediction can still keep up to {MAX_CLASSES} apart."
)
ABOUT_GROUP = (
    "Rows with the same value in this column belong together, as the measurements of one patient "
    "do. Each group counts once, and the promise is about a new group."
)
ABOUT_LEAVING_OUT = "Columns to use neither as features nor as groups"
LONGEST_LIST = 24


class ColumnList(QPushButton):
    """Opens a menu in which any number of columns can be ticked.

    Attributes:
        chosen: Those columns, in the order in which they were ticked.
    """

    def __init__(self, name: str, explanation: str, changed: Callable[[], object]) -> None:
        super().__init__(autoDefault=False)
        described(self, name, explanation)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._changed = changed
        self._names: Sequence[str] = ()
        self.chosen: tuple[str, ...] = ()
        self._menu = QMenu(self)
        self._menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self._menu.aboutToShow.connect(self._fill)
        self._menu.triggered.connect(lambda action: self.toggle_column(action.data()))
        self.setMenu(self._menu)

    def offer(self, names: Sequence[str], chosen: Sequence[str]) -> None:
        self._names = names
        self.chosen = tuple(name for name in chosen if name in names)
        text = ", ".join(self.chosen) or "none"
        if len(text) > LONGEST_LIST:
            text = counted(len(self.chosen), "column")
        self.setText(text.replace("&", "&&"))

    def toggle_column(self, name: str) -> None:
        others = [each for each in self.chosen if each != name]
        self.offer(self._names, others if name in self.chosen else [*others, name])
        self._changed()

    def _fill(self) -> None:
        self._menu.clear()
        for name in self._names:
            action = self._menu.addAction(name.replace("&", "&&"))
            action.setMenuRole(QAction.MenuRole.NoRole)
            action.setData(name)
            action.setCheckable(True)
            action.setChecked(name in self.chosen)


class ColumnOptions(QWidget):
    """The controls under More options in the opening dialog."""

    def __init__(self, start: Preparation, changed: Callable[[], object]) -> None:
        super().__init__()
        self._start = start
        self._changed = changed
        # While this is None, gaps, words and standardising set rows aside by themselves.
        self._share = start.set_aside
        self.group = combo_box("Group", ABOUT_GROUP)
        self.group.currentIndexChanged.connect(lambda: changed())
        self.left_out = ColumnList("Leave out", ABOUT_LEAVING_OUT, changed)
        self.set_aside = check_box(
            "Set a third of the rows aside", ABOUT_SETTING_ASIDE, self._choose_share
        )
        self.standardised = check_box(
            "Standardise the features", ABOUT_STANDARDISING, self._choose_standardising
        )
        self.standardised.setChecked(start.standardised)
        self.all_classes = check_box("Keep all classes for TCM", ABOUT_ALL_CLASSES)
        self.all_classes.setChecked(start.all_classes)

        columns = row_of(plain_label("Group"), self.group, plain_label("Leave out"), self.left_out)
        columns.setStretch(1, 1)
        columns.setStretch(3, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(columns)
        layout.addLayout(row_of(self.set_aside, self.standardised, self.all_classes, None))

    def list_columns(self, names: Sequence[str], chosen: Preparation) -> None:
        with silently(self.group):
            self.group.clear()
            self.group.addItem("automatic", None)
            self.group.addItem("no groups", NO_GROUPS)
            for name in names:
                self.group.addItem(name, name)
            self.group.setCurrentIndex(max(self.group.findData(chosen.group), 0))
        self.left_out.offer(names, chosen.exclude)

    @property
    def ruled_out(self) -> set[str]:
        """The columns that cannot be features."""
        return {*self.left_out.chosen, self.group.currentData() or NO_GROUPS}

    def applied_to(self, preparation: Preparation) -> Preparation:
        return replace(
            preparation,
            set_aside=self._share,
            standardised=self.standardised.isChecked(),
            all_classes=self.all_classes.isChecked(),
            exclude=self.left_out.chosen,
            group=self.group.currentData(),
        )

    def forget_share(self) -> None:
        """Let other features decide anew whether rows are set aside."""
        self._share = self._start.set_aside or None

    def _choose_share(self, wanted: bool) -> None:
        self._share = (self._start.set_aside or DEFAULT_SET_ASIDE) if wanted else 0
        self._changed()

    def _choose_standardising(self, wanted: bool) -> None:
        if wanted:
            self._share = self._share or None
        self._changed()
