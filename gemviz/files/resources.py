"""The files that come with gemviz. No other module knows where they are."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gemviz.model.data.preparation import Preparation

_PACKAGE = Path(__file__).parents[1]
# The two folders are inside the package in a wheel, and beside it in a checkout.
_DATA_ROOT = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent
_ASSET_FOLDER = _DATA_ROOT / "assets"
_SAMPLE_FOLDER = _DATA_ROOT / "sample_data"


def asset(name: str) -> Path:
    """Return the path of a file under assets/, such as "icons/brush.svg"."""
    return _ASSET_FOLDER / name


@dataclass(frozen=True)
class Sample:
    """A bundled table, and how to show it.

    Attributes:
        name: The file's name without its extension.
        title: As shown in menus.
        preparation: Its features.
        label: The heading of its classes.
        mechanism: The key in `MECHANISMS` of what drew the rows, with `noise` and `seed`;
            None for measured data, and for rows that do not share one distribution.
        is_pictures: Whether its rows are square pictures, which are best seen in a replay.
    """

    name: str
    title: str
    path: Path
    preparation: Preparation = field(default_factory=Preparation)
    label: str = "label"
    mechanism: str | None = None
    noise: float = 0.0
    seed: int | None = None
    is_pictures: bool = False


def _drawn(name: str, title: str, seed: int) -> Sample:
    return Sample(name, title, _SAMPLE_FOLDER / f"{name}.csv", mechanism=name, seed=seed)


SAMPLES = (
    _drawn("rings", "Rings", seed=3),
    _drawn("square", "The paper's square", seed=0),
    _drawn("moons", "Moons", seed=0),
    _drawn("spirals", "Spirals", seed=0),
    Sample("drift", "Drift: moons that swap labels half-way", _SAMPLE_FOLDER / "drift.csv"),
    Sample(
        "iris",
        "Iris: three species",
        _SAMPLE_FOLDER / "iris.csv",
        Preparation(("petal_length_cm", "petal_width_cm")),
        "species",
    ),
    Sample(
        "penguins",
        "Palmer penguins: three species",
        _SAMPLE_FOLDER / "penguins.csv",
        Preparation(("bill_length_mm", "bill_depth_mm")),
        "species",
    ),
    Sample(
        "digits",
        "Handwritten digits",
        _SAMPLE_FOLDER / "digits.csv",
        label="digit",
        is_pictures=True,
    ),
)


class BuiltInLesson(NamedTuple):
    """A document under assets/lessons, which the window itself can edit."""

    name: str
    title: str
    about: str

    @property
    def path(self) -> Path:
        return asset(f"lessons/{self.name}.gemviz")


TOUR = BuiltInLesson("tour", "A Two-Minute Tour", "What gemviz shows, in seven steps")
LESSONS = (
    TOUR,
    BuiltInLesson("law", "The Law of the Error", "From an interval to the paper's Figure 4"),
    BuiltInLesson("why", "Why k/N", "The paper's proof, in pictures and formulas"),
    BuiltInLesson("risk", "Risk Against No Answer", "What k buys, and what it costs"),
    BuiltInLesson(
        "void", "How to Void a Guarantee", "Four cheats, and the premise that each breaks"
    ),
    BuiltInLesson("hold-out", "GEM Against the Hold-out", "Two methods on a real table"),
    BuiltInLesson("online", "Online Prediction and Drift", "TCM's sets of labels, and its alarm"),
    BuiltInLesson(
        "digits", "TCM on Digits, and Its Limits", "Sets of digits, and how small they can be"
    ),
)
