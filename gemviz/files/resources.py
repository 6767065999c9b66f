"""The files that come with gemviz. No other module knows where they are."""

from dataclasses import dataclass, replace
from pathlib import Path

from gemviz.files.tables.roles import Roles, guess_roles
from gemviz.files.tables.table import Table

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
        features: The columns for x and y, or None for the first two.
        positive: The class that becomes 1, or None for the usual choice.
        negative: The class that becomes 0, or None for all the rest.
        mechanism: The key in `MECHANISMS` of what drew the rows, with `noise` and `seed`;
            None for measured data, and for rows that do not share one distribution.
    """

    name: str
    title: str
    path: Path
    features: tuple[str, str] | None = None
    positive: str | None = None
    negative: str | None = None
    mechanism: str | None = None
    noise: float = 0.0
    seed: int | None = None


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
        "Iris: versicolor and virginica",
        _SAMPLE_FOLDER / "iris.csv",
        features=("petal_length_cm", "petal_width_cm"),
        positive="versicolor",
        negative="virginica",
    ),
    Sample(
        "penguins",
        "Palmer penguins: Adelie and the rest",
        _SAMPLE_FOLDER / "penguins.csv",
        features=("bill_length_mm", "bill_depth_mm"),
        positive="Adelie",
    ),
)


def sample_roles(sample: Sample, table: Table) -> Roles:
    """Return the roles with which to show a sample, given the table read from its path."""
    roles = guess_roles(table)
    if sample.features:
        roles = replace(roles, features=tuple(map(table.names.index, sample.features)))
    return replace(roles, positive=sample.positive or roles.positive, negative=sample.negative)
