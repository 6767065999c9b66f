"""What it means for two fits to be the same."""

import numpy as np


def outline(fit):
    """Everything about a fit that is discrete, and so must match exactly."""
    return fit.support, fit.complete, [(r.step, r.base, r.active) for r in fit.regions]


def coefficient_gap(region, other):
    """The largest difference in A or b, in the unit of length that makes them about 1."""
    size = np.sqrt(np.trace(other.A)) + np.linalg.norm(other.b) or 1.0
    return max(np.abs(region.A - other.A).max() / size**2, np.abs(region.b - other.b).max() / size)


def assert_same_regions(fit, other, tolerance):
    for region, expected in zip(fit.regions, other.regions, strict=True):
        assert coefficient_gap(region, expected) <= tolerance, (region, expected)


def assert_same_fit(fit, other, tolerance=1e-9):
    assert outline(fit) == outline(other)
    assert_same_regions(fit, other, tolerance)
