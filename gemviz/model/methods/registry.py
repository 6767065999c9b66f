"""The methods on offer, and which one is chosen by default."""

from collections.abc import Sequence

from gemviz.model.data.schema import Feature
from gemviz.model.methods.base import Method
from gemviz.model.methods.gem.method import Gem
from gemviz.model.methods.holdout.learners import GIVEN
from gemviz.model.methods.holdout.method import HoldOut

METHODS: dict[str, type[Method]] = {method.name: method for method in (Gem, HoldOut)}

# For commands that follow the paper, or fit nothing, whatever the table's columns.
PAPERS_METHOD = Gem()
# Certifies a model made elsewhere, by its scores.
GIVEN_SCORES = HoldOut(GIVEN)


def option_names() -> list[str]:
    """Return the names of all the methods' options. Several methods may share one."""
    names = (option.name for method in METHODS.values() for option in method.options)
    return list(dict.fromkeys(names))


def other_methods(method: Method) -> list[Method]:
    """Return the methods that this one can be compared with, each with its default options."""
    return [other() for name, other in METHODS.items() if name != method.name]


def method_for_class_risks() -> Method:
    """Return the first method that can meet a risk for each class."""
    return next(method() for method in METHODS.values() if method.takes_class_risks)


def usual_method(features: Sequence[Feature], with_view: bool) -> Method:
    """Choose GEM for points in a plane, and otherwise the hold-out, which answers far more there.

    The choice follows from the columns alone. One made from results would void the guarantee.
    """
    in_a_plane = len(features) == 2 and all(feature.is_measurement for feature in features)
    return Gem() if in_a_plane or with_view else HoldOut()
