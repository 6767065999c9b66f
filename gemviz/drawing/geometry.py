"""From the data's plane to pixels: the part in view, and the outlines of regions and fields.

A region's polygon stays within a fraction of a pixel of the truth at any zoom.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Mask
from gemviz.model.data.dataset import Dataset
from gemviz.model.methods.region import BOUNDARY_TOLERANCE, Region

# Stations crowd towards the ends of a region's axis, where it curves most. With 64 gaps, a
# chord strays by at most 0.15 pixels for each 1,000 pixels of the frame's diagonal.
_STATIONS = (1 - np.cos(np.linspace(0, np.pi, 65))) / 2

# Polygons reach this far past the frame, so that their cut edges are not drawn in it.
OVERHANG = 8.0

# With one range this many times the other, equal scales would squeeze the points into a line.
FAR_APART = 8.0
MARGIN = 0.06
# Zooming stops while a pixel is still many floats wide.
NARROWEST_SHARE = 1e-11
NARROWEST_SPAN = 1e-40
NOTHING: Floats = np.empty((0, 2))


class Frame(NamedTuple):
    """A rectangle of the data's plane, shown on `width` × `height` pixels with y pointing down."""

    left: float
    right: float
    bottom: float
    top: float
    width: float
    height: float

    @property
    def pixel_size(self) -> tuple[float, float]:
        """The change of x and of y from one pixel to the next."""
        return (self.right - self.left) / self.width, (self.bottom - self.top) / self.height

    def to_pixels(self, X: Floats) -> Floats:
        pixels: Floats = (X - (self.left, self.top)) / self.pixel_size
        return pixels

    def to_data(self, pixels: Floats) -> Floats:
        X: Floats = pixels * self.pixel_size + (self.left, self.top)
        return X

    def shows(self, X: Floats) -> Mask:
        x, y = X.T
        shown: Mask = (x >= self.left) & (x <= self.right) & (y >= self.bottom) & (y <= self.top)
        return shown

    def grid(self, cell: float) -> tuple[tuple[int, int], Floats]:
        """Cut it into cells about this many pixels wide. Return their shape, and their centres."""
        shape = max(round(self.height / cell), 1), max(round(self.width / cell), 1)
        rows, columns = np.indices(shape).reshape(2, -1) + 0.5
        size = self.width / shape[1], self.height / shape[0]
        return shape, self.to_data(np.column_stack((columns, rows)) * size)


def outline(region: Region, frame: Frame) -> Floats:
    """Return the corners (m, 2), in pixels, of the part of `region` in `frame`."""
    # In pixels p from the frame's centre, the region is pᵀAp + gᵀp + c < 0.
    (xx, xy), (_, yy) = region.A.tolist()
    bx, by = region.b.tolist()
    ox, oy = region.origin.tolist()
    zx, zy = (frame.left + frame.right) / 2 - ox, (frame.bottom + frame.top) / 2 - oy
    sx, sy = frame.pixel_size
    terms = (xx * zx * zx, 2 * xy * zx * zy, yy * zy * zy, bx * zx, by * zy)
    # The boundary's tolerance shows only at a zoom at which it is the same all over the frame.
    c = sum(terms) + BOUNDARY_TOLERANCE * sum(map(abs, terms)) - 1
    gx, gy = (2 * (xx * zx + xy * zy) + bx) * sx, (2 * (xy * zx + yy * zy) + by) * sy
    xx = xx * sx * sx
    xy = xy * sx * sy
    yy = yy * sy * sy

    half_x, half_y = frame.width / 2 + OVERHANG, frame.height / 2 + OVERHANG
    if xx + yy == 0:
        corners = _half_plane(gx, gy, c, half_x, half_y)
    else:
        corners = _curved((xx, xy, yy), (gx, gy), c, math.hypot(half_x, half_y))
        for axis, limit in enumerate((half_x, half_y)):
            corners = _clip(corners, corners[:, axis] - limit)
            corners = _clip(corners, -corners[:, axis] - limit)
    return np.add(corners, (frame.width / 2, frame.height / 2))


def growing(region: Region, progress: float, reach: float) -> Region:
    """Return a bubble at the base that swells into `region` as `progress` goes from 0 to 1.

    Halfway, the bubble's size is about `reach`.
    """
    t = max(progress, 1e-3)
    bubble = np.eye(len(region.b)) * ((1 - t) / (t * reach)) ** 2
    return replace(region, A=region.A + bubble)


def _half_plane(gx: float, gy: float, c: float, half_x: float, half_y: float) -> Floats:
    """Return the corners of the part of the box where gx·x + gy·y + c < 0.

    Most regions are half-planes, and plain floats clip four corners faster than `_clip`.
    """
    box = [(-half_x, -half_y), (half_x, -half_y), (half_x, half_y), (-half_x, half_y)]
    corners = []
    for (x, y), (next_x, next_y) in zip(box, box[1:] + box[:1], strict=True):
        here, there = gx * x + gy * y + c, gx * next_x + gy * next_y + c
        if here < 0:
            corners.append((x, y))
        if (here < 0) != (there < 0):
            share = here / (here - there)
            corners.append((x + share * (next_x - x), y + share * (next_y - y)))
    return np.array(corners) if corners else NOTHING


def _curved(
    A: tuple[float, float, float], g: tuple[float, float], c: float, radius: float
) -> Floats:
    """Trace both sides of the region along its long axis, as far as `radius` from the centre."""
    xx, xy, yy = A
    angle = math.atan2(2 * xy, xx - yy) / 2
    cos, sin = math.cos(angle), math.sin(angle)
    steep = (xx + yy) / 2 + math.hypot((xx - yy) / 2, xy)
    flatness = max((xx / steep) * (yy / steep) - (xy / steep) ** 2, 0.0)
    # With u across the axis and w along it: (u − middle)² + flatness·w² + slope·w + rest < 0.
    middle = -(g[0] * cos + g[1] * sin) / steep / 2
    slope = (g[1] * cos - g[0] * sin) / steep
    rest = c / steep - middle * middle

    first, last = _negative_part(flatness, slope, rest)
    first, last = max(first, -radius), min(last, radius)
    if not first < last:
        return NOTHING
    w = first + (last - first) * _STATIONS
    half_width = np.sqrt(np.maximum(-((flatness * w + slope) * w + rest), 0))
    u = np.concatenate((middle + half_width, middle - half_width[::-1]))
    w = np.concatenate((w, w[::-1]))
    return np.column_stack((u * cos - w * sin, u * sin + w * cos))


def _negative_part(a: float, b: float, c: float) -> tuple[float, float]:
    """Return the interval on which a·w² + b·w + c < 0, for a ≥ 0."""
    if a == 0 and b == 0:
        return (-math.inf, math.inf) if c < 0 else (0.0, 0.0)
    discriminant = b * b - 4 * a * c
    if discriminant <= 0:
        return 0.0, 0.0
    far = -(b + math.copysign(math.sqrt(discriminant), b)) / 2
    far_root = far / a if a else math.copysign(math.inf, far)
    roots = far_root, c / far
    return min(roots), max(roots)


def _clip(corners: Floats, excess: Floats) -> Floats:
    """Cut a polygon down to where `excess`, a linear function given at its corners, is negative."""
    inside = excess < 0
    if inside.all():
        return corners
    following = np.arange(1, len(corners) + 1) % len(corners)
    crossing = np.flatnonzero(inside != inside[following])
    ends = following[crossing]
    share = excess[crossing] / (excess[crossing] - excess[ends])
    cuts = corners[crossing] + share[:, None] * (corners[ends] - corners[crossing])
    order = np.argsort(np.concatenate((np.flatnonzero(inside), crossing + 0.5)))
    clipped: Floats = np.concatenate((corners[inside], cuts))[order]
    return clipped


def rings_above_zero(values: Floats) -> list[Floats]:
    """Outline where a grid (rows, columns) is positive, in the unit square. Holes are rings too."""
    from contourpy import contour_generator

    if min(values.shape) < 2:
        return []
    y, x = ((np.arange(count) + 0.5) / count for count in values.shape)
    # The outer samples move past the square, so that no edge is drawn along it.
    x[[0, -1]] = y[[0, -1]] = -0.01, 1.01
    contours = contour_generator(x, y, values, fill_type="ChunkCombinedOffset")
    (corners,), (ends,) = contours.filled(0, np.inf)[:2]
    return [] if corners is None or ends is None else np.split(corners, ends[1:-1])


class Extent(NamedTuple):
    """A rectangle that must be visible. If `round`, both axes get the same scale."""

    centre: Floats
    spans: Floats
    round: bool

    @staticmethod
    def of(points: Dataset) -> "Extent":
        """Return the extent that shows all these points, with a margin."""
        low, high = points.bounds()
        centre = (low + high) / 2
        spans = high - low
        spans[spans == 0] = spans.max() or max(np.abs(centre).max() * 1e-3, 1.0)
        # Around a huge value, floats are too coarse for a span like the other axis's.
        spans = np.maximum(spans, np.abs(centre) * NARROWEST_SHARE)
        alike = bool(spans.max() <= FAR_APART * spans.min())
        return Extent(centre, spans * (1 + 2 * MARGIN), alike)

    @property
    def narrowest(self) -> Floats:
        return np.maximum(np.abs(self.centre) * NARROWEST_SHARE, NARROWEST_SPAN)

    def frame(self, width: float, height: float) -> Frame:
        """Return what a picture of this many pixels shows."""
        spans = np.maximum(self.spans, self.narrowest)
        pixels = np.array((width, height))
        if self.round:
            spans = pixels * (spans / pixels).max()
        left, bottom = self.centre - spans / 2
        right, top = self.centre + spans / 2
        return Frame(left, right, bottom, top, width, height)
