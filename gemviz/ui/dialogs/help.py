"""Windows of text to read beside the main one: the guide and the list of shortcuts."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMenu, QTextBrowser, QVBoxLayout, QWidget

from gemviz.files.resources import asset

MOUSE_AND_KEYS = (
    ("Add the chosen class, or the next", "Left or right click"),
    ("Move the cursor", "Arrow keys, on the canvas"),
    ("Click at the cursor", "Space or Enter; with Shift, for the next class"),
    ("Zoom", "Scroll"),
    ("Pan", "Shift-drag, middle button, or Shift and arrow keys on the canvas"),
    ("Change k by 1, or by 5", "Arrow keys, or Page Up and Page Down, on the slider"),
)


class HelpDialog(QDialog):
    """A window of read-only text, with a Close button."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = QTextBrowser()
        self.text.setAccessibleName(title)
        self.text.document().setDocumentMargin(14)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(self.text)
        layout.addWidget(buttons)
        self.resize(min(660, parent.width()), min(640, parent.height() - 40))


def show_guide(window: QWidget) -> None:
    dialog = HelpDialog(window, "Guide")
    dialog.text.setMarkdown(asset("guide.md").read_text("utf-8"))
    dialog.show()


def show_shortcuts(window: QWidget, menus: dict[str, QMenu]) -> None:
    """List the keys from the menus themselves, so that the list cannot go stale."""
    native = QKeySequence.SequenceFormat.NativeText
    sections = {"Mouse and keys": list(MOUSE_AND_KEYS)}
    for title, menu in menus.items():
        keyed = [action for action in menu.actions() if action.isVisible() and action.shortcuts()]
        sections[title] = [
            (action.iconText(), action.shortcut().toString(native)) for action in keyed
        ]
    rows = []
    for title, pairs in sections.items():
        if pairs:
            rows.append(f"<tr><td colspan=2><h3>{title}</h3></td></tr>")
        rows += [
            f"<tr><td>{html.escape(a)}</td><td><b>{html.escape(b)}</b></td></tr>" for a, b in pairs
        ]
    dialog = HelpDialog(window, "Shortcuts")
    dialog.text.setHtml(f"<table cellpadding=3>{''.join(rows)}</table>")
    dialog.show()
