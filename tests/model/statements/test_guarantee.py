from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemviz.model import Certificate, ErrorLaw, fit_gem
from gemviz.model.data.dataset import Dataset
from gemviz.model.methods.recipe import Recipe
from gemviz.model.statements.guarantee import class_warning, guarantee_of, unknown_statement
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


def test_a_class_is_warned_of_only_if_its_bound_is_above_the_one_quoted():
    counts = {"a": 100, "b": 300}
    certificate = Certificate(0.04, {"a": 0.13, "b": 0.03}, 0.9, 0.05, counts, counts, 0.95, False)
    points = Dataset(class_names=("a", "b"))
    assert class_warning(certificate, points, quoted_bound=0.287) == ""
    assert class_warning(certificate, points, quoted_bound=0.03).startswith("But up to 13.0%")
