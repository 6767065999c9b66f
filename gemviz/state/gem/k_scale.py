"""Which values of k deserve the slider's length and a sweep's time."""

import math

from gemviz.model.gem.classifier import GemFit
from gemviz.model.gem.ladders import LADDERS

# The scale is linear well below this k and logarithmic well above it: one more support point
# changes much when k is small and little when it is large.
KNEE = 6


def position_of(k: int, largest: int) -> float:
    """Place k on a slider that runs from 0 (k = 1) to 1 (k = `largest`)."""
    return math.log1p((k - 1) / KNEE) / math.log1p((largest - 1) / KNEE) if largest > 1 else 0.0


def k_at(position: float, largest: int) -> int:
    return 1 + round(KNEE * math.expm1(position * math.log1p((largest - 1) / KNEE)))


def next_k(k: int, largest: int) -> int:
    """Step through every k up to 50, and in steps of 4% from there."""
    return min(k + max(1, k // 25), largest)


def is_last(fit: GemFit) -> bool:
    """Tell whether no larger k is allowed, or would give other regions."""
    top = LADDERS[fit.ladder].top
    return fit.k >= fit.n - 1 or (fit.complete and fit.regions[-1].step == top.step)
