"""The mechanisms on offer: distributions of labelled points in the plane."""

import numpy as np
from scipy import special

from gemviz.model.arrays import Floats, Mask
from gemviz.model.data.population import Mechanism

# The mass that an unbounded mechanism may have outside the area that it is said to cover.
TAIL_MASS = 0.001


def _two_class_chances(chance_of_one: Floats | Mask) -> Floats:
    """Return the chances of labels 0 and 1, shape (2, n), from those of label 1."""
    chances = np.empty((2, len(chance_of_one)))
    chances[1] = chance_of_one
    np.subtract(1, chances[1], out=chances[0])
    return chances


def _unit_square(uniform: Floats) -> Floats:
    return np.asfortranarray(uniform)


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.array((radius * np.cos(angle), radius * np.sin(angle))).T


def _whole_and_rest(values: Floats) -> tuple[Floats, Floats]:
    """Split numbers from 0 up as `np.divmod` by 1 does, in a tenth of the time."""
    whole = np.floor(values)
    return whole, values - whole


def _is_odd(values: Floats) -> Mask:
    """Tell which numbers are odd once they are rounded down."""
    halves = np.floor(values) / 2
    odd: Mask = halves != np.floor(halves)
    return odd


def _two_halves(uniform: Floats) -> tuple[Floats, Floats]:
    """Split one uniform number into a fair sign and a fresh uniform number."""
    half, rest = _whole_and_rest(2 * uniform)
    return 2 * half - 1, rest


def _normal(uniform: Floats) -> Floats:
    # The generator can return exactly 0, whose quantile is infinite.
    return special.ndtri(np.maximum(uniform, 2.0**-54))


def _in_unit_square(X: Floats) -> Mask:
    inside: Mask = np.abs(X - 0.5).max(axis=1) <= 0.5
    return inside


def _square_label(X: Floats) -> Floats:
    return _two_class_chances((X[:, 0] >= 0.5) & (X[:, 1] >= 0.5))


def _checkerboard_label(X: Floats) -> Floats:
    cells = np.floor(3 * X)
    return _two_class_chances(_is_odd(cells[:, 0] + cells[:, 1]))


RING_COUNT = 5
RING_THICKNESS = 0.55
# Oval, so that GEM's ellipses and its discs look different.
RING_STRETCH: Floats = np.array([1.7, 1.0])


def _rings(uniform: Floats) -> Floats:
    """A filled centre and evenly spaced rings, each with an equal share of the points."""
    ring, depth = _whole_and_rest(RING_COUNT * uniform[:, 0])
    radius = ring + RING_THICKNESS * np.where(ring == 0, np.sqrt(depth), depth)
    return RING_STRETCH * _polar(radius, 2 * np.pi * uniform[:, 1])


def _rings_label(X: Floats) -> Floats:
    x, y = (X / RING_STRETCH).T
    return _two_class_chances(_is_odd(np.sqrt(x * x + y * y) + (1 - RING_THICKNESS) / 2))


def _in_rings(X: Floats) -> Mask:
    ring, depth = _whole_and_rest(np.hypot(*(X / RING_STRETCH).T))
    inside: Mask = (ring < RING_COUNT) & (depth <= RING_THICKNESS)
    return inside


MOON_CENTRE: Floats = np.array([0.5, 0.2])
MOON_SPREAD = 0.13


def _moons(uniform: Floats) -> Floats:
    """Two half circles that hook into each other, blurred along their radii."""
    sign, along = _two_halves(uniform[:, 0])
    radius = np.exp(MOON_SPREAD * _normal(uniform[:, 1]))
    return sign[:, None] * (MOON_CENTRE - _polar(radius, np.pi * along))


def _moons_label(X: Floats) -> Floats:
    def log_density(sign: int) -> Floats:
        x, y = (MOON_CENTRE - sign * X).T
        log_radius = np.log(np.maximum(np.hypot(x, y), 1e-300))
        return np.where(y >= 0, -0.5 * (log_radius / MOON_SPREAD) ** 2 - 2 * log_radius, -np.inf)

    # The two half-planes overlap, so at most one of the densities is zero.
    return _two_class_chances(special.expit(log_density(1) - log_density(-1)))


def _in_moons(X: Floats) -> Mask:
    def in_moon(sign: int) -> Mask:
        x, y = (MOON_CENTRE - sign * X).T
        reach = np.exp(MOON_SPREAD * special.ndtri(1 - TAIL_MASS / 2))
        radius = np.hypot(x, y)
        inside: Mask = (y >= 0) & (radius >= 1 / reach) & (radius <= reach)
        return inside

    return in_moon(1) | in_moon(-1)


GAUSSIAN_CENTRE: Floats = np.array([1.25, 0.5])


def _gaussians(uniform: Floats) -> Floats:
    sign, rest = _two_halves(uniform[:, 0])
    return sign[:, None] * GAUSSIAN_CENTRE + _normal(np.column_stack((rest, uniform[:, 1])))


def _gaussians_label(X: Floats) -> Floats:
    return _two_class_chances(special.expit(2 * X @ GAUSSIAN_CENTRE))


def _in_gaussians(X: Floats) -> Mask:
    nearer = np.minimum(*(np.hypot(*(X - sign * GAUSSIAN_CENTRE).T) for sign in (1, -1)))
    inside: Mask = nearer**2 <= -2 * np.log(TAIL_MASS)
    return inside


SPIRAL_TURNS = 1.25
SPIRAL_THICKNESS = 0.5


def _spirals(uniform: Floats) -> Floats:
    """Two arms, one unit apart, that move outwards by one unit each half turn."""
    sign, along = _two_halves(uniform[:, 0])
    half_turns = 2 * SPIRAL_TURNS * along
    radius = 0.5 + half_turns + SPIRAL_THICKNESS * (uniform[:, 1] - 0.5)
    return sign[:, None] * _polar(radius, np.pi * half_turns)


def _spirals_label(X: Floats) -> Floats:
    x, y = X.T
    return _two_class_chances(_is_odd(np.sqrt(x * x + y * y) - np.arctan2(y, x) / np.pi + 1))


def _in_spirals(X: Floats) -> Mask:
    along = np.hypot(X[:, 0], X[:, 1]) - 0.5
    angle = np.arctan2(X[:, 1], X[:, 0]) / np.pi
    half_turns = angle + np.round(along - angle)
    on_an_arm = np.abs(along - half_turns) <= SPIRAL_THICKNESS / 2
    inside: Mask = on_an_arm & (half_turns >= 0) & (half_turns <= 2 * SPIRAL_TURNS)
    return inside


TRIO_CENTRES: Floats = _polar(np.full(3, 2.4), np.pi / 2 + 2 * np.pi / 3 * np.arange(3))


def _trio(uniform: Floats) -> Floats:
    which, rest = _whole_and_rest(3 * uniform[:, 0])
    return TRIO_CENTRES[which.astype(np.intp) % 3] + _normal(np.column_stack((rest, uniform[:, 1])))


def _trio_label(X: Floats) -> Floats:
    # The centres are equally far from the origin, so the densities' other terms cancel.
    return special.softmax(TRIO_CENTRES @ X.T, axis=0)


def _in_trio(X: Floats) -> Mask:
    nearest = np.min([np.hypot(*(X - centre).T) for centre in TRIO_CENTRES], axis=0)
    inside: Mask = nearest**2 <= -2 * np.log(TAIL_MASS)
    return inside


PETALS = 5
# The heart and then the petals, as ellipses in the complex plane.
FLOWER_TURNS = np.append(1, 1j * np.exp(2j * np.pi * np.arange(PETALS) / PETALS))
FLOWER_CENTRES = FLOWER_TURNS * np.append(0, np.full(PETALS, 2.5))
FLOWER_LENGTHS, FLOWER_WIDTHS = np.array([(0.9, 0.9), *[(1.5, 1.0)] * PETALS]).T


def _flower(uniform: Floats) -> Floats:
    """A round heart and oval petals, each a class with an equal share of the points."""
    share, depth = _whole_and_rest((PETALS + 1) * uniform[:, 0])
    part = share.astype(np.intp) % (PETALS + 1)
    along, across = _polar(np.sqrt(depth), 2 * np.pi * uniform[:, 1]).T
    offsets = FLOWER_LENGTHS[part] * along + 1j * FLOWER_WIDTHS[part] * across
    places = FLOWER_CENTRES[part] + FLOWER_TURNS[part] * offsets
    return np.column_stack((places.real, places.imag))


def _flower_levels(X: Floats) -> Floats:
    """Return each point's level in each part, as (parts, n). It is at most 1 inside the part."""
    offsets = (X[:, 0] + 1j * X[:, 1] - FLOWER_CENTRES[:, None]) * FLOWER_TURNS.conj()[:, None]
    along = offsets.real / FLOWER_LENGTHS[:, None]
    across = offsets.imag / FLOWER_WIDTHS[:, None]
    levels: Floats = along**2 + across**2
    return levels


def _flower_label(X: Floats) -> Floats:
    nearest: Mask = _flower_levels(X).argmin(axis=0) == np.arange(PETALS + 1)[:, None]
    return nearest.astype(np.float64)


def _in_flower(X: Floats) -> Mask:
    inside: Mask = _flower_levels(X).min(axis=0) <= 1
    return inside


# The largest sample sees at most one in 40,000 of the cells.
DUST_CELLS_PER_AXIS = 2**16


def _dust_label(X: Floats) -> Floats:
    """Give each tiny cell a fixed label that says nothing of the others, by SplitMix64's hash."""
    column, row = (DUST_CELLS_PER_AXIS * X.clip(0, 1)).astype(np.uint64).T
    bits = (column * np.uint64(DUST_CELLS_PER_AXIS) + row) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return _two_class_chances(bits >= np.uint64(2**63))


MECHANISMS = {
    mechanism.name: mechanism
    for mechanism in (
        Mechanism("square", "The paper's square", _unit_square, _square_label, _in_unit_square),
        Mechanism("rings", "Rings", _rings, _rings_label, _in_rings),
        Mechanism("moons", "Moons", _moons, _moons_label, _in_moons),
        Mechanism("gaussians", "Two Gaussians", _gaussians, _gaussians_label, _in_gaussians),
        Mechanism(
            "checkerboard", "Checkerboard", _unit_square, _checkerboard_label, _in_unit_square
        ),
        Mechanism("spirals", "Spirals", _spirals, _spirals_label, _in_spirals),
        Mechanism("trio", "Three Gaussians", _trio, _trio_label, _in_trio, class_count=3),
        Mechanism("flower", "Flower", _flower, _flower_label, _in_flower, PETALS + 1),
    )
}
# Our instance of the paper's remark (iv): x fixes the label, yet no sample helps to guess it.
HARD = Mechanism("hard", "Fine dust", _unit_square, _dust_label, _in_unit_square)
# Trials may also draw from the hard one, which is of no use as a data set to look at.
TRIAL_MECHANISMS = MECHANISMS | {HARD.name: HARD}
