"""The mathematics of gemviz. The names in `__all__` are the supported interface."""

from importlib import import_module
from typing import TYPE_CHECKING

from gemviz.model.arrays import UNKNOWN
from gemviz.model.estimators.scorers import neg_unanswered_share, neg_wrong_share
from gemviz.model.guarantee.certificate import Certificate, compression_bound
from gemviz.model.guarantee.law import (
    ErrorLaw,
    chernoff_k,
    largest_k,
    littlestone_warmuth_bound,
    smallest_n,
)
from gemviz.model.methods.classifier import SolverError
from gemviz.model.methods.gem.chain import fit_gem
from gemviz.model.methods.gem.classifier import GemFit
from gemviz.model.methods.region import Region
from gemviz.model.statements import summaries  # noqa: F401 (it registers what notebooks show)
from gemviz.model.tcm.measures import (
    ClassifierMargin,
    Measure,
    NearestNeighbourRatio,
    SvmMultiplier,
    UniversalMeasure,
    UniversalOnLine,
)
from gemviz.model.tcm.online import OnlineTcm, run_tcm
from gemviz.model.tcm.run import TcmRun
from gemviz.model.tcm.values import ValueRun, run_value_tcm

if TYPE_CHECKING:
    from gemviz.model.estimators.gem import GEMClassifier
    from gemviz.model.estimators.holdout import HoldOutClassifier
    from gemviz.model.estimators.tcm import TCMClassifier

__all__ = [
    "UNKNOWN",
    "Certificate",
    "ClassifierMargin",
    "ErrorLaw",
    "GEMClassifier",
    "GemFit",
    "HoldOutClassifier",
    "Measure",
    "NearestNeighbourRatio",
    "OnlineTcm",
    "Region",
    "SolverError",
    "SvmMultiplier",
    "TCMClassifier",
    "TcmRun",
    "UniversalMeasure",
    "UniversalOnLine",
    "ValueRun",
    "chernoff_k",
    "compression_bound",
    "fit_gem",
    "largest_k",
    "littlestone_warmuth_bound",
    "neg_unanswered_share",
    "neg_wrong_share",
    "run_tcm",
    "run_value_tcm",
    "smallest_n",
]


def __getattr__(name: str) -> object:
    """Import an estimator on first use, since scikit-learn takes over a second to load."""
    modules = {"GEMClassifier": "gem", "HoldOutClassifier": "holdout", "TCMClassifier": "tcm"}
    if name in modules:
        return getattr(import_module(f"gemviz.model.estimators.{modules[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
