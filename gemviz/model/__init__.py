"""The mathematics of gemviz. The names in `__all__` are the supported interface."""

from gemviz.model.gem.chain import fit_gem
from gemviz.model.gem.classifier import UNKNOWN, GemFit
from gemviz.model.gem.program import SolverError
from gemviz.model.gem.region import Region
from gemviz.model.law import ErrorLaw, chernoff_k, largest_k, smallest_n
from gemviz.model.tcm.measures import Measure, NearestNeighbourRatio, UniversalMeasure
from gemviz.model.tcm.online import OnlineTcm, run_tcm
from gemviz.model.tcm.run import TcmRun

__all__ = [
    "UNKNOWN",
    "ErrorLaw",
    "GemFit",
    "Measure",
    "NearestNeighbourRatio",
    "OnlineTcm",
    "Region",
    "SolverError",
    "TcmRun",
    "UniversalMeasure",
    "chernoff_k",
    "fit_gem",
    "largest_k",
    "run_tcm",
    "smallest_n",
]
