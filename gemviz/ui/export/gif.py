"""Writes a GIF frame by frame, holding only the last one: Pillow's `save` would keep them all."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image
from PySide6.QtGui import QColor, QImage

from gemviz.ui.theme import Theme

TRAILER = b";"
# Shades between a ground and an ink, for smooth edges. All blends must fit in 256 colours.
SHADES = 7
MAX_COLOURS = 256
COLOURS_PER_BATCH = 4096


class GifWriter:
    """All frames share one palette with the theme's own colours, so nothing flickers."""

    def __init__(self, theme: Theme, sample: QImage | None = None) -> None:
        """Without a `sample` frame, the palette suits only the regions of two classes."""
        self._palette = _palette(theme) if sample is None else _palette_for(sample, theme)
        self._last: NDArray[np.uint32] | None = None
        self._parts: list[bytes] = []

    def add(self, picture: QImage, seconds: float) -> None:
        """Append a picture of format RGB32. Only the rectangle that changed is stored."""
        pixels = _pixels(picture)
        changed = np.ones(pixels.shape, bool) if self._last is None else pixels != self._last
        rows, columns = _extent(changed.any(axis=1)), _extent(changed.any(axis=0))
        frame = Image.fromarray(self._nearest(pixels[rows, columns]))
        frame.putpalette(self._palette.astype(np.uint8).tobytes())
        if self._last is None:
            self._parts += GifImagePlugin.getheader(frame, info={"loop": 0})[0]
        corner = columns.start, rows.start
        self._parts += GifImagePlugin.getdata(frame, corner, duration=10 * round(100 * seconds))
        self._last = pixels

    def finish(self) -> bytes:
        return b"".join((*self._parts, TRAILER))

    def _nearest(self, pixels: NDArray[np.uint32]) -> NDArray[np.uint8]:
        """Pillow's own search is approximate, and would tint the flat areas."""
        colours = np.unique(pixels & 0xFFFFFF)
        index_of = np.zeros(2**24, np.uint8)
        for start in range(0, len(colours), COLOURS_PER_BATCH):
            batch = colours[start : start + COLOURS_PER_BATCH]
            channels = _channels(batch)
            distances = (self._palette**2).sum(axis=1) - 2 * channels @ self._palette.T
            index_of[batch] = distances.argmin(axis=1)
        return index_of.take(pixels & 0xFFFFFF)


def _pixels(picture: QImage) -> NDArray[np.uint32]:
    return np.frombuffer(picture.constBits(), np.uint32).reshape(picture.height(), -1).copy()


def _channels(colours: NDArray[np.integer]) -> NDArray[np.int64]:
    return np.column_stack([colours >> shift & 0xFF for shift in (16, 8, 0)]).astype(np.int64)


def _extent(changed: NDArray[np.bool_] | np.bool_) -> slice:
    places = np.flatnonzero(changed).tolist() or [0]
    return slice(places[0], places[-1] + 1)


def _palette(theme: Theme) -> NDArray[np.int64]:
    classes = theme.classes[:2]
    grounds = theme.paper, theme.unknown, *map(theme.tint, classes)
    inks = theme.ink, theme.muted, theme.hatch, theme.accent, *classes
    pairs = [
        *product(grounds, inks),
        *product(grounds[:1], grounds[1:]),
        *product(classes, (theme.ink, theme.accent, *classes)),
    ]
    return _blends(pairs, SHADES)


def _palette_for(sample: QImage, theme: Theme) -> NDArray[np.int64]:
    """Take the colours that any map may need, and fill up with the sample's commonest."""
    fills = [theme.tint(colour) for colour in theme.classes]
    flat = theme.ink, theme.muted, theme.accent, theme.uncertain, theme.empty
    own = _blends([(theme.paper, colour) for colour in (*flat, *theme.classes, *fills)], 1)
    colours, counts = np.unique(_pixels(sample), return_counts=True)
    commonest = colours[np.argsort(-counts, kind="stable")]
    # One of each group of near colours, or the greys at the edges of letters would take all.
    _, firsts = np.unique(commonest & 0xF0F0F0, return_index=True)
    seen = _channels(commonest[np.sort(firsts)][: MAX_COLOURS - len(own)])
    return np.unique(np.concatenate((own, seen)), axis=0)


def _blends(pairs: Sequence[tuple[str, str]], shades: int) -> NDArray[np.int64]:
    ends = [[(c.red(), c.green(), c.blue()) for c in map(QColor, pair)] for pair in pairs]
    first, second = np.array(ends).transpose(1, 0, 2)
    blends = np.linspace(first, second, shades + 2).round().astype(np.int64)
    return np.unique(blends.reshape(-1, 3), axis=0)
