"""The window: the only package that uses Qt."""

# pyqtgraph uses the binding that is already loaded, and would otherwise prefer PyQt6.
import PySide6.QtCore  # noqa: F401
