"""A fitted GEM as plain numbers. It holds only the training rows that regions grew from."""

from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from gemviz.model.arrays import as_count, as_numbers
from gemviz.model.gem.classifier import GemFit
from gemviz.model.gem.region import Region
from gemviz.model.scaling import RestoredFit, Scaling


class _Region(Struct):
    """`A` is a list of rows, or only the diagonal."""

    origin: list[float]
    A: list[Any]
    b: list[float]
    label: int


class _Gem(Struct):
    """With `scales`, the rest is about x divided by them. `contested` places get no answer."""

    regions: list[_Region]
    contested: list[list[float]]
    scales: list[float] | None


def saved_gem(fit: GemFit) -> dict[str, Any]:
    scales = None
    if isinstance(fit, RestoredFit):
        scales, fit = fit.scales.tolist(), fit.scaled
    regions = [
        _Region(r.origin.tolist(), r.compact_A.tolist(), r.b.tolist(), r.label) for r in fit.regions
    ]
    saved: dict[str, Any] = msgspec.to_builtins(_Gem(regions, fit._contested.tolist(), scales))
    return saved


def restored_gem(saved: object, dimension: int, class_count: int) -> GemFit:
    """Return a fit that can predict. Its row numbers mean nothing."""
    gem, line = msgspec.convert(saved, _Gem), (dimension,)

    def restored(region: _Region) -> Region:
        full = bool(region.A) and isinstance(region.A[0], list)
        return Region(
            as_numbers("a region's A", region.A, line * (1 + full)),
            as_numbers("a region's b", region.b, line),
            0,
            as_numbers("a region's origin", region.origin, line),
            as_count("a region's label", region.label, least=0, most=class_count - 1),
            (),
            "",
        )

    places = [as_numbers("a contested place", place, line) for place in gem.contested]
    regions, contested = tuple(map(restored, gem.regions)), np.reshape(places, (-1, dimension))
    fit = GemFit(0, 0, "", regions, (), False, False, contested)
    if gem.scales is None:
        return fit
    scales = as_numbers("the scales", gem.scales, line, positive=True)
    return Scaling(scales, np.empty((0, dimension))).restore(fit)
