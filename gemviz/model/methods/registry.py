"""The methods on offer, and which one is chosen by default."""

from collections.abc import Sequence

from gemviz.model.data.schema import Feature
from gemviz.model.methods.base import Method
from gemviz.model.methods.gem.method import Gem
from gemviz.model.methods.holdout.method import HoldOut

METHODS: dict[str, type[Method]] = {method.name: method for method in (Gem, HoldOut)}
METHOD_OPTIONS = tuple(option.name for method in METHODS.values() for option in method.options)


def other_method(method: Method) -> Method:
    """Return the next method in the registry, with its usual options, to compare this one with."""
    names = list(METHODS)
    return METHODS[names[(names.index(method.name) + 1) % len(names)]]()


def usual_method(features: Sequence[Feature], with_view: bool) -> Method:
    """Choose GEM for points in a plane, and otherwise the hold-out, which answers far more there.

    The choice follows from the columns alone. One made from results would void the guarantee.
    """
    in_a_plane = len(features) == 2 and all(feature.is_measurement for feature in features)
    return Gem() if in_a_plane or with_view else HoldOut()
