from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemviz.model import ErrorLaw, fit_gem
from gemviz.model.methods.recipe import Recipe
from gemviz.model.statements.guarantee import guarantee_of, unknown_statement
from gemviz.model.wording import percent_rounded_up


@given(st.floats(1e-9, 1))
def test_bounds_are_rounded_up_by_little(share):
    written = Fraction(percent_rounded_up(share).removesuffix("%")) / 100
    assert Fraction(repr(share)) <= written <= 1.1 * share


def test_overshooting_k_quotes_the_bound_for_q():
    X = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (5, 5)]
    guarantee = guarantee_of(fit_gem(X, [0, 1, 1, 1, 1, 0], k=1), Recipe(confidence=0.9))
    assert guarantee.approximate
    assert guarantee.bound == ErrorLaw(6, 4).bound(0.9)
    assert "at most about" in guarantee.statement
    assert "4 support points instead of k = 1" in guarantee.tie_note


@pytest.mark.parametrize(
    ("share", "start"),
    [(0, "Every point"), (0.001, "Under 1% get"), (0.304, "About 30% get"), (0.999, "Over 99%")],
)
def test_a_small_or_large_unknown_share_is_not_rounded_away(share, start):
    assert unknown_statement(share).startswith(start)
