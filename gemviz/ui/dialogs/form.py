"""The frame shared by dialogs that ask for a few settings."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QVBoxLayout, QWidget

Button = QDialogButtonBox.StandardButton


class FormDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, verb: str, *, once: bool = False) -> None:
        """`verb` names the button that accepts. A dialog used only `once` is freed on closing."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, once)
        self.form = QFormLayout()
        self.body = QVBoxLayout()
        self.body.addLayout(self.form)
        buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        self.ok = buttons.button(Button.Ok)
        self.ok.setText(verb)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addLayout(self.body, stretch=1)
        layout.addWidget(buttons)

    def add(self, *fields: QWidget) -> None:
        """Add rows, each labelled with its field's accessible name."""
        for field in fields:
            self.form.addRow(field.accessibleName(), field)
