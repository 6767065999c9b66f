"""A data set as a small picture, without axes."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from gemviz.model.data.dataset import Dataset
from gemviz.state.viewport import Extent
from gemviz.ui.canvas.symbols import class_symbol
from gemviz.ui.theme import Theme


def paint_thumbnail(painter: QPainter, area: QRectF, points: Dataset, theme: Theme) -> None:
    frame = Extent.of(points).frame(area.width(), area.height())
    pixels = frame.to_pixels(points.X) + np.array((area.left(), area.top()))
    size = min(max(area.height() / 30 / theme.scale, 2.0), 4.0)
    painter.fillRect(area, QColor(theme.paper))
    for label in range(len(points.class_names)):
        class_symbol(label, theme, size).stamp(painter, pixels[points.y == label])
