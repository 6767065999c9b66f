"""Solves GEM's programs in any dimension."""

from gemviz.model.arrays import Floats
from gemviz.model.gem.program import Construction, Solution


def solve_general(construction: Construction, offsets: Floats) -> Solution:
    raise NotImplementedError
