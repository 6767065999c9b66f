"""The mathematics of gemviz. The names in `__all__` are the supported interface."""

from gemviz.model.gem.chain import fit_gem
from gemviz.model.gem.classifier import UNKNOWN, GemFit
from gemviz.model.gem.program import SolverError
from gemviz.model.gem.region import Region
from gemviz.model.law import ErrorLaw, chernoff_k, largest_k, smallest_n

__all__ = [
    "UNKNOWN",
    "ErrorLaw",
    "GemFit",
    "Region",
    "SolverError",
    "chernoff_k",
    "fit_gem",
    "largest_k",
    "smallest_n",
]
