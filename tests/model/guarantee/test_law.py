import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate

from gemviz.model import ErrorLaw, chernoff_k, largest_k, smallest_n

TABLE_1 = {
    1: 5.5e-23,
    2: 2.9e-21,
    3: 7.9e-20,
    4: 1.4e-18,
    5: 1.9e-17,
    10: 5.4e-13,
    15: 9.7e-10,
    20: 2.9e-7,
    25: 2.4e-5,
    30: 7.3e-4,
}


def exact_tail(n, k, z):
    """One minus equation (1), in rational arithmetic."""
    z = Fraction(z)
    return float(sum(math.comb(n - 1, i) * z**i * (1 - z) ** (n - 1 - i) for i in range(k)))


@pytest.mark.parametrize(("k", "printed"), TABLE_1.items())
def test_table_1_is_the_tail_cut_to_two_digits(k, printed):
    last_digit = 10.0 ** (math.floor(math.log10(printed)) - 1)
    assert printed <= ErrorLaw(1000, k).tail(0.05) < printed + last_digit


@given(st.integers(2, 120), st.data(), st.floats(0.001, 0.9))
def test_tail_and_cdf_are_equation_1(n, data, z):
    k = data.draw(st.integers(1, n - 1))
    law = ErrorLaw(n, k)
    assert law.tail(z) == pytest.approx(exact_tail(n, k, z), rel=1e-10, abs=0)
    assert law.cdf(z) == pytest.approx(1 - exact_tail(n, k, z), abs=1e-12)


@pytest.mark.parametrize(("n", "k"), [(2, 1), (200, 1), (200, 10), (50, 49)])
def test_density_has_the_stated_mass_and_moments(n, k):
    law = ErrorLaw(n, k)
    mass, mean, square = (
        integrate.quad(lambda z, p=p: z**p * law.density(z), 0, 1, points=[k / n])[0]
        for p in range(3)
    )
    assert (mass, mean) == pytest.approx((1, law.mean))
    assert math.sqrt(square - mean**2) == pytest.approx(law.standard_deviation)
    assert law.density([-0.1, 1.1]).tolist() == [0, 0]


def test_quantile_and_bounds_invert_the_tail():
    law = ErrorLaw(200, 10)
    assert exact_tail(200, 10, law.quantile(0.3)) == pytest.approx(0.7)
    assert exact_tail(200, 10, law.bound(0.95)) == pytest.approx(0.05)
    assert exact_tail(200, 10, law.bound(0.95, any_k=True)) == pytest.approx(0.05 / 199)


@given(st.integers(2, 150), st.floats(0.01, 0.6), st.floats(0.51, 0.9999), st.booleans())
def test_largest_k_matches_a_search(n, risk, confidence, any_k):
    meeting = [k for k in range(1, n) if ErrorLaw(n, k).bound(confidence, any_k=any_k) <= risk]
    assert largest_k(n, risk=risk, confidence=confidence, any_k=any_k) == max(meeting, default=0)
    assert chernoff_k(n, risk=risk, confidence=confidence) <= largest_k(
        n, risk=risk, confidence=confidence
    )


@given(st.integers(1, 12), st.floats(0.05, 0.95), st.floats(0.51, 0.999), st.booleans())
def test_smallest_n_matches_a_search(k, risk, confidence, any_k):
    sizes = range(k + 1, 5000)
    first = next(n for n in sizes if ErrorLaw(n, k).bound(confidence, any_k=any_k) <= risk)
    assert smallest_n(k, risk=risk, confidence=confidence, any_k=any_k) == first


def test_the_papers_planning_examples():
    assert chernoff_k(1000, risk=0.05, confidence=1 - 2.4e-5) == 14
    assert largest_k(1000, risk=0.05, confidence=1 - 2.5e-5) == 25
    assert largest_k(1000, mean_error=0.05) == 50
    assert smallest_n(50, mean_error=0.05) == 1000
    assert largest_k(100, mean_error=0.29) == 29


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ErrorLaw(10, 10), "k must be a whole number from 1 to 9, got 10"),
        (lambda: ErrorLaw(10, 2.5), "k must be a whole number"),
        (lambda: ErrorLaw(10, 2).bound(95), "confidence must lie strictly between 0 and 1"),
        (lambda: largest_k(10, risk=np.nan, confidence=0.9), "risk must lie"),
        (lambda: largest_k(10, risk=0.1), "either risk and confidence"),
        (lambda: smallest_n(5, mean_error=1e-300), "needs more than"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
