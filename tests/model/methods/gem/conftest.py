import pytest

from gemviz.model.methods.gem.chain import GemChain
from gemviz.model.methods.gem.general.solver import solve_general
from gemviz.model.methods.gem.planar.solver import solve_planar


@pytest.fixture(params=[solve_planar, solve_general], ids=["planar", "general"])
def fit_in_plane(request):
    """`fit_gem` for two dimensions, once with each solver."""
    return lambda X, y, k: GemChain(X, y, request.param).fit(k)
