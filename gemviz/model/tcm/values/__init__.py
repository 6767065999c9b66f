"""TCMs for a sequence of numbers, under models other than exchangeability."""

from gemviz.model.tcm.values.base import ValueModel
from gemviz.model.tcm.values.continuous import Gaussian, Uniform
from gemviz.model.tcm.values.counts import Geometric, Poisson

MODELS: dict[str, ValueModel] = {
    "gaussian": Gaussian(),
    "poisson": Poisson(),
    "geometric": Geometric(),
    "uniform": Uniform(),
}
