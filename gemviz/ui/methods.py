"""The lists in which a method and its options are chosen."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from gemviz.model.methods.base import Method, Option
from gemviz.model.methods.recipe import Recipe
from gemviz.model.methods.registry import METHODS
from gemviz.ui.widgets import as_tooltip, described, row_of


class MethodLists(QWidget):
    """A list of the methods, and one for each option of the one on show."""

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
