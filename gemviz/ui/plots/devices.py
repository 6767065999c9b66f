"""What differs between painting pixels and painting shapes."""

from PySide6.QtGui import QPaintEngine, QPainter


def keeps_shapes(painter: QPainter) -> bool:
    """Tell whether the painter writes a vector file."""
    return painter.paintEngine().type() != QPaintEngine.Type.Raster
