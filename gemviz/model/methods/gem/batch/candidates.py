"""The regions through a new point and some points of the old basis, for many problems at once.

Points are offsets from the base, with shape (2, points, problems). Conics have shape
(5, candidates, problems), in the order xx, xy, yy, bx, by. A candidate that does not exist is NaN.
"""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gemviz.model.arrays import Floats, Ints
from gemviz.model.methods.gem.program import Curvature

# Besides the new point, a basis has at most this many.
MAX_OLD_POINTS = 4
NO_POINT = -1


class Candidates(NamedTuple):
    """Conics with their `costs`, of which the least wins, and the old points on each.

    `members` (candidates, 4) has positions in the old basis, filled up with NO_POINT.
    """

    conics: Floats
    costs: Floats
    members: Ints


def half_planes(new: Floats, old: Floats) -> Candidates:
    """The half-plane that faces the `new` point (2, problems), and those through an old one too."""
    x, y = new
    count = old.shape[1]
    conics = np.zeros((5, count + 1, len(x)))
    conics[3:, 0] = new / (x * x + y * y)
    conics[3:, 1:] = _slopes_through(new, old, 1.0, 1.0)
    members = np.full((count + 1, MAX_OLD_POINTS), NO_POINT)
    members[1:, 0] = np.arange(count)
    return Candidates(conics, conics[3] ** 2 + conics[4] ** 2, members)


def curved(new: Floats, old: Floats, curvature: Curvature) -> Candidates:
    """The conics through the `new` point and two or more old ones that could be the optimum.

    Three points have weights λ with Σλ = 1 and Σλz = 0. So a conic through them has ⟨A, M⟩ = 1,
    where M = Σλzzᵀ, whatever b is. Each further point gives one more such equation.
    """
    subsets = _subsets(old.shape[1])
    M = _moments(new, old[:, subsets.pairs[:, 0]], old[:, subsets.pairs[:, 1]])
    pairs = np.arange(len(subsets.pairs))
    # Each kind is the shape of A but for a factor, the first pair of its points, and its members.
    kinds: list[tuple[Floats, Ints, Ints]] = []
    if curvature is Curvature.ROUND:
        kinds.append((_constant(M, 1, 1), pairs, subsets.of_two))
    else:
        first, second = subsets.pairs_of_three.T
        D = _gap(M[:, first], M[:, second])
        if curvature is Curvature.DIAGONAL:
            kinds += [(_constant(M, *axis), pairs, subsets.of_two) for axis in ((1, 0), (0, 1))]
            kinds.append((_upright_ellipse(D), first, subsets.of_three))
        else:
            kinds.append((_flattest_parabola(M), pairs, subsets.of_two))
            kinds += [(shape, first, subsets.of_three) for shape in _parabolas(D)]
            first, second, third = subsets.pairs_of_four.T
            shape = _ellipse(_gap(M[:, first], M[:, second]), _gap(M[:, first], M[:, third]))
            kinds.append((shape, first, subsets.of_four))

    A = np.concatenate([shape for shape, _, _ in kinds], axis=1)
    M = M[:, np.concatenate([first_pair for _, first_pair, _ in kinds])]
    members = np.concatenate([members for _, _, members in kinds])
    A /= A[0] * M[0] + 2 * A[1] * M[1] + A[2] * M[2]
    anchor = old[:, members[:, 0]]
    b = _slopes_through(new, anchor, 1 - _curving(A, new), 1 - _curving(A, anchor))
    traces = A[0] + A[2]
    return Candidates(np.concatenate((A, b)), np.where(traces > 0, traces, np.nan), members)


class _Subsets(NamedTuple):
    """The subsets of the old points, and the `pairs` that their first point makes with the rest."""

    pairs: Ints
    of_two: Ints
    of_three: Ints
    of_four: Ints
    pairs_of_three: Ints
    pairs_of_four: Ints


@cache
def _subsets(count: int) -> _Subsets:
    pairs = list(combinations(range(count), 2))

    def members(size: int) -> Ints:
        filler = (NO_POINT,) * (MAX_OLD_POINTS - size)
        rows = [(*subset, *filler) for subset in combinations(range(count), size)]
        return np.array(rows, np.intp).reshape(-1, MAX_OLD_POINTS)

    def own_pairs(size: int) -> Ints:
        subsets = combinations(range(count), size)
        rows = [[pairs.index((first, other)) for other in rest] for first, *rest in subsets]
        return np.array(rows, np.intp).reshape(-1, size - 1)

    return _Subsets(np.array(pairs), members(2), members(3), members(4), own_pairs(3), own_pairs(4))


def _moments(p: Floats, q: Floats, r: Floats) -> Floats:
    """Return the entries xx, xy and yy of M for each triangle."""
    p = p[:, None]
    weights = _cross(q, r), _cross(r, p), _cross(p, q)
    total = weights[0] + weights[1] + weights[2]
    M = np.zeros((3, *total.shape))
    for weight, corner in zip(weights, (p, q, r), strict=True):
        M += weight * (corner[[0, 0, 1]] * corner[[0, 1, 1]])
    M /= total
    return M


def _gap(first: Floats, second: Floats) -> Floats:
    """Return D with ⟨A, D⟩ = 0 for both moments. It is scaled, so that its powers stay in range."""
    D = first - second
    D /= np.abs(D).sum(axis=0)
    return D


def _constant(M: Floats, xx: float, yy: float) -> Floats:
    return np.broadcast_to(np.array([xx, 0.0, yy])[:, None, None], M.shape)


def _flattest_parabola(M: Floats) -> Floats:
    """Return vvᵀ for the top eigenvector v of M."""
    half_gap = (M[0] - M[2]) / 2
    spread = np.sqrt(half_gap * half_gap + M[1] * M[1])
    return np.array((spread + half_gap, M[1], spread - half_gap))


def _parabolas(D: Floats) -> tuple[Floats, Floats]:
    """Return vvᵀ for the two directions with vᵀDv = 0."""
    xx, xy, yy = D
    far = -xy - np.copysign(np.sqrt(xy * xy - xx * yy), xy)
    return np.array((far * far, far * xx, xx * xx)), np.array((yy * yy, yy * far, far * far))


def _upright_ellipse(D: Floats) -> Floats:
    """Return the diagonal A with ⟨A, D⟩ = 0, if it is definite."""
    off_diagonal = np.where(D[0] * D[2] < 0, 0.0, np.nan)
    return np.array((D[2], off_diagonal, -D[0]))


def _ellipse(D: Floats, E: Floats) -> Floats:
    """Return the A with ⟨A, D⟩ = ⟨A, E⟩ = 0, if it is definite."""
    xx = D[1] * E[2] - D[2] * E[1]
    xy = (D[2] * E[0] - D[0] * E[2]) / 2
    yy = D[0] * E[1] - D[1] * E[0]
    return np.array((xx, np.where(xx * yy > xy * xy, xy, np.nan), yy))


def _slopes_through(p: Floats, q: Floats, at_p: Floats | float, at_q: Floats | float) -> Floats:
    """Return the b whose products with the points p and q are these."""
    b: Floats = np.array((at_p * q[1] - at_q * p[1], at_q * p[0] - at_p * q[0])) / _cross(p, q)
    return b


def _curving(A: Floats, z: Floats) -> Floats:
    x, y = z
    level: Floats = (A[0] * x + 2 * A[1] * y) * x + A[2] * y * y
    return level


def _cross(p: Floats, q: Floats) -> Floats:
    area: Floats = p[0] * q[1] - p[1] * q[0]
    return area
