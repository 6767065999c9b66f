"""The colours, and the classes' shapes, of the window and of all that is drawn without it."""

import colorsys
import math
from dataclasses import dataclass
from functools import cache

# As many as there are colours and shapes to tell them by.
MAX_CLASSES = 10

CLASS_SHAPES = (
    "circle",
    "triangle",
    "diamond",
    "square",
    "wedge",
    "sparkle",
    "pentagon",
    "arrow",
    "asterisk",
    "propeller",
)


# The distance of each corner from the centre, clockwise from the top.
_RADII = {
    "triangle": (0.66,) * 3,
    "diamond": (0.64,) * 4,
    "pentagon": (0.56,) * 5,
    "star": (0.5, 0.22) * 5,
    "wedge": (0.33, 0.66) * 3,
    "arrow": (0.38, 0.33, 0.38, 0.66) * 3,
    "sparkle": (0.76, 0.3) * 4,
    "asterisk": (0.7, 0.34) * 6,
    "propeller": (0.78, 0.24) * 3,
}


@dataclass(frozen=True)
class Palette:
    """The colours of one theme, light or dark.

    The first two classes are blue and orange, which people with colour blindness tell apart.
    """

    paper: str
    ink: str
    muted: str
    classes: tuple[str, ...]
    unknown: str
    hatch: str
    uncertain: str
    empty: str
    error: str
    accent: str
    badge: str
    series: tuple[str, ...]

    def colour(self, name: str) -> str:
        """Return a named colour: a field, or a name such as "class0", "tint0" or "series0"."""
        kind = name.rstrip("0123456789")
        if kind == name:
            return str(getattr(self, name))
        index = int(name.removeprefix(kind))
        if kind == "series":
            return self.series[index]
        return self.tint(self.classes[index]) if kind == "tint" else self.classes[index]

    def tint(self, colour: str) -> str:
        """Keep the hue, and bring the lightness near the paper's."""
        return _tint(colour, self.paper == LIGHT.paper)


@cache
def _tint(colour: str, light: bool) -> str:
    hue, _, saturation = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(colour[1:])))
    lightness, kept = (0.89, 0.85) if light else (0.24, 0.5)
    parts = colorsys.hls_to_rgb(hue, lightness, kept * saturation)
    return "#" + bytes(round(255 * part) for part in parts).hex()


LIGHT = Palette(
    paper="#ffffff",
    ink="#1d2329",
    muted="#5f6973",
    classes=(
        "#0069aa",
        "#c85200",
        "#3d8b1f",
        "#9442b0",
        "#948200",
        "#008c85",
        "#c62839",
        "#4b4fcf",
        "#c2479b",
        "#7a5c3a",
    ),
    unknown="#ebecee",
    hatch="#c9cdd2",
    uncertain="#d3d5d8",
    empty="#c3aee6",
    error="#b3206f",
    accent="#00795f",
    badge="#fff1bf",
    series=("#7a4fc0", "#a87b00", "#2b8fd0", "#6b8e23", "#8c564b"),
)
DARK = Palette(
    paper="#191c20",
    ink="#e9ecef",
    muted="#a3acb5",
    classes=(
        "#62b8f2",
        "#ffa14f",
        "#7fd65c",
        "#d08ff0",
        "#e6dc4a",
        "#45d6d0",
        "#ff7b86",
        "#9a9dff",
        "#f79ad8",
        "#c2b3a3",
    ),
    unknown="#26292d",
    hatch="#444a51",
    uncertain="#45494f",
    empty="#65499a",
    error="#f57dba",
    accent="#4fd1ab",
    badge="#54460f",
    series=("#b79bf0", "#e6c04a", "#7cc7f5", "#a9cf5a", "#d0a095"),
)


def class_colour(style: int) -> str:
    """Name the colour of a class's points."""
    return f"class{style}"


def class_tint(style: int) -> str:
    """Name the pale colour of a class's areas."""
    return f"tint{style}"


def series_colour(index: int) -> str:
    """Name the colour of one of several curves. The colours repeat."""
    return f"series{index % len(LIGHT.series)}"


def colour_names() -> list[str]:
    """Return every name that `Palette.colour` knows."""
    names = [name for name, value in vars(LIGHT).items() if isinstance(value, str)]
    names += map(series_colour, range(len(LIGHT.series)))
    for style in range(MAX_CLASSES):
        names += [class_colour(style), class_tint(style)]
    return names


def corners_of(shape: str) -> list[tuple[float, float]]:
    """Return the corners of a shape of size 1 that is not round, with y pointing down."""
    if shape == "square":
        return [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
    if shape == "cross":
        return [(-0.5, -0.5), (0.5, 0.5), (0, 0), (-0.5, 0.5), (0.5, -0.5), (0, 0)]
    radii = _RADII[shape]
    angles = (math.tau * corner / len(radii) for corner in range(len(radii)))
    return [(r * math.sin(a), -r * math.cos(a)) for r, a in zip(radii, angles, strict=True)]
