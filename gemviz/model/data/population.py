"""Known distributions of labelled points in the plane, from which samples can be drawn."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np

from gemviz.model.arrays import Floats, Ints, Mask, as_count

LARGEST_SAMPLE = 1_000_000


@dataclass(frozen=True)
class Mechanism:
    """A law for x and for its label.

    Attributes:
        name: As typed in commands.
        title: As shown in menus.
        place: Turns points that are uniform on the unit square, shape (n, 2), into draws of x.
            Sampling and quasi-random integration then share one definition.
        chances: P(label | x) without noise, as (classes, n), for points of shape (n, 2).
        covers: Whether points fall at each of some places (n, 2). Tails that hold a thousandth
            of the probability do not count.
    """

    name: str
    title: str
    place: Callable[[Floats], Floats]
    chances: Callable[[Floats], Floats]
    covers: Callable[[Floats], Mask] = lambda X: np.ones(len(X), bool)
    class_count: int = 2


@dataclass(frozen=True)
class Population:
    """A mechanism whose labels change, with probability `noise`, to a uniformly chosen other one.

    If `skewed`, x crowds towards one end of the mechanism's range and P(label | x) stays the
    same. On the unit square its density is then 4·x₁·x₂.
    """

    mechanism: Mechanism
    noise: float = 0.0
    skewed: bool = False

    def __post_init__(self) -> None:
        if not (isinstance(self.noise, Real) and 0 <= self.noise <= 0.5):
            raise ValueError(f"noise must lie from 0 to 0.5, got {self.noise!r}")

    def place(self, uniform: Floats) -> Floats:
        """Turn points that are uniform on the unit square, shape (n, 2), into draws of x."""
        return self.mechanism.place(np.sqrt(uniform) if self.skewed else uniform)

    @property
    def class_count(self) -> int:
        return self.mechanism.class_count

    def chances(self, X: Floats) -> Floats:
        """Return P(label | x), as (classes, n), for the rows of `X` (n, 2)."""
        chances = self.mechanism.chances(X)
        noise_per_class = self.noise / (self.class_count - 1)
        if noise_per_class:
            chances *= 1 - self.class_count * noise_per_class
            chances += noise_per_class
        return chances

    def draw(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        """Return `n` independent points and their labels. A larger `n` extends the same sample."""
        return self.made_of(rng.random((as_count("n", n, least=1, most=LARGEST_SAMPLE), 3)))

    def made_of(self, uniform: Floats) -> tuple[Floats, Ints]:
        """Turn uniform numbers (n, 3) into points and their labels."""
        X = self.place(uniform[:, :2])
        at_least = self.chances(X)[:0:-1].cumsum(axis=0)
        return X, (uniform[:, 2] < at_least).sum(axis=0, dtype=np.intp)
