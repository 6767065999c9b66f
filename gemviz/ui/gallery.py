"""Data sets as pictures, beside the canvas."""

from PySide6.QtWidgets import QWidget

from gemviz.state.workspace import Workspace


class Gallery(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setFixedWidth(132)
