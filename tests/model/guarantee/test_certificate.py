from fractions import Fraction
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special

from gemviz.model import UNKNOWN, GEMClassifier, compression_bound, fit_gem
from gemviz.model.methods.gem.method import Gem
from gemviz.model.methods.gem.program import LADDERS
from gemviz.model.work import completed
from tests.model.guarantee import certificate_survey as survey
from tests.model.methods.gem import samples


@pytest.mark.parametrize(
    ("size", "n", "delta", "bound"),
    [(7, 500, 0.01, 0.039613), (10, 199, 0.05, 0.106251), (0, 100, 0.05, 0.043865)],
)
def test_known_values(size, n, delta, bound):
    assert compression_bound(n, size, confidence=1 - delta) == pytest.approx(bound, abs=5e-7)


@given(st.integers(1, 40), st.integers(0, 39), st.sampled_from([0.5, 0.05, 2**-20]))
def test_it_is_the_root_of_the_exact_sum(n, size, delta):
    size %= n

    def total(risk):
        terms = (comb(m, size) * (1 - Fraction(risk)) ** (m - n) for m in range(size, n))
        return Fraction(delta) / n / comb(n, size) * sum(terms)

    bound = compression_bound(n, size, confidence=1 - delta)
    assert total(bound - 1e-11) < 1 < total(bound + 1e-11)


@pytest.mark.parametrize("size", [0, 100, 500_000, 999_990])
def test_a_million_rows_against_the_sum_in_logs(size):
    n, m = 10**6, np.arange(size, 10**6)
    ratios = special.gammaln(m + 1) - special.gammaln(m - size + 1)
    ratios -= special.gammaln(n + 1) - special.gammaln(n - size + 1)
    risk = compression_bound(n, size, confidence=0.95)
    total = special.logsumexp(ratios + (m - n) * np.log1p(-risk))
    assert total == pytest.approx(np.log(n / 0.05), abs=1e-5)


def test_the_ends_and_bad_arguments():
    assert [compression_bound(n, 5, confidence=0.9) for n in (0, 4, 5)] == [1, 1, 1]
    assert 0.5 < compression_bound(10**12, 5 * 10**11, confidence=0.95) < 0.50001
    for n, size, confidence in ((-1, 0, 0.9), (5, -1, 0.9), (5, 1.5, 0.9), (5, 1, 1), (5, 1, 95)):
        with pytest.raises(ValueError, match="must"):
            compression_bound(n, size, confidence=confidence)


@pytest.mark.parametrize("any_k", [False, True])
def test_each_line_counts_what_it_should(any_k):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 2)).round(1)
    y = np.array(["a", "b", "c"])[np.digitize(X[:, 0] + 0.1 * rng.normal(size=300), [-0.5, 0.5])]
    model = GEMClassifier(12, confidence=0.9, any_k=any_k).fit(X, y)
    certificate, support = model.certificate_, np.isin(range(300), model.gem_.support)[1:]

    def bound(rows, counted):
        confidence = 1 - 0.1 / 5 / (299 if any_k else 1)
        return pytest.approx(compression_bound(int(rows), int(counted), confidence=confidence))

    unanswered = model.predict(X[1:]) == "unknown"
    assert 0 < unanswered.sum() < 250
    assert certificate.wrong == bound(299, support.sum())
    assert 1 - certificate.right == bound(299, (support | unanswered).sum())
    assert certificate.wrong_by_class == {
        name: bound((y[1:] == name).sum(), support[y[1:] == name].sum()) for name in "abc"
    }
    among = certificate.wrong / (certificate.wrong + certificate.right)
    assert (certificate.wrong_among_answers, certificate.approximate) == (among, False)


@pytest.mark.slow
@pytest.mark.parametrize("name", survey.SETTINGS)
def test_it_is_seldom_broken(name):
    own, _ = survey.survey(survey.SETTINGS[name], 100)
    assert own.any(axis=1).mean() <= 1 - survey.CONFIDENCE


def test_halving_the_support_is_caught_on_each_line():
    own, control = survey.survey(survey.FOR_THE_CONTROL, 60)
    assert own.any(axis=1).mean() <= 1 - survey.CONFIDENCE
    assert all(map(survey.is_caught, control.T))


KINDS = [samples.grid, samples.decimal_grid, samples.stretched_grid, samples.circles, samples.line]


@settings(max_examples=200)
@given(
    st.integers(0, 10**6), st.sampled_from(KINDS), st.sampled_from(list(LADDERS)), st.integers(2, 5)
)
def test_row_0_and_the_support_determine_the_fit(seed, kind, ladder, classes):
    rng = np.random.default_rng(seed)
    X, k = kind(rng, 40), int(rng.integers(1, 25))
    y = rng.integers(classes, size=40) * (rng.random(40) < 0.7)
    fit = fit_gem(X, y, k, ladder=ladder)
    kept = rng.random(40) < rng.choice([0, 0.5])
    kept[[0, *fit.support]] = True
    again = fit_gem(X[kept], y[kept], k, ladder=ladder)
    assert np.flatnonzero(kept)[list(again.support)].tolist() == list(fit.support)
    places = np.vstack((X, rng.uniform(X.min(axis=0), X.max(axis=0), (200, 2))))
    assert again.predict(places).tolist() == fit.predict(places).tolist()
    assert ((fit.predict(X) == y) | (fit.predict(X) == UNKNOWN)).all()


def test_beyond_the_plane_a_tied_fit_is_made_again_from_its_support():
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(12):
        X, y = samples.one_to_five(rng, 40, 3), rng.integers(3, size=40)
        fit = fit_gem(X, y, 12, ladder="spheres")
        other = fit_gem(X + rng.normal(size=X.shape) * [0, 0, 1e-3], y, 12, ladder="spheres")
        assert fit.tied
        assert completed(Gem("spheres").rests_on_support(fit, X, y))
        disguised = type(fit)(**{**vars(other), "tied": True})
        verdicts.append(completed(Gem("spheres").rests_on_support(disguised, X, y)))
    assert not any(verdicts)


def test_a_fit_that_its_support_does_not_give_is_approximate(monkeypatch):
    X, y = samples.one_to_five(np.random.default_rng(0), 40, 3), np.arange(40) % 2
    assert not GEMClassifier(6).fit(X, y).certificate_.approximate
    monkeypatch.setattr("gemviz.model.methods.gem.method.SAME_REGION", -1)
    assert GEMClassifier(6).fit(X, y).certificate_.approximate
