"""The Python interface of release 0.1.0 is still there, and gives the same numbers."""

import pytest

import gemviz
from gemviz import model
from tests.release.comparing import differences, plain, recorded, signature_breaks
from tests.release.interface import CALLS, X, Y, signature_of

OLD = recorded("interface")


@pytest.mark.parametrize("module", [gemviz, model])
def test_names(module):
    assert set(module.__all__) >= set(OLD[module.__name__])
    assert [name for name in OLD[module.__name__] if not hasattr(module, name)] == []


def test_the_version_is_text():
    assert isinstance(gemviz.__version__, str)


@pytest.mark.parametrize("name", OLD["signatures"])
def test_signature(name):
    assert signature_breaks(OLD["signatures"][name], signature_of(name)) == []


@pytest.mark.parametrize("name", CALLS)
def test_call(name):
    assert differences(OLD[f"call: {name}"], plain(CALLS[name]())) == []


@pytest.mark.parametrize(
    "call",
    [
        lambda: gemviz.show(X, Y[1:]),
        lambda: model.fit_gem(X, Y, 0),
        lambda: model.fit_gem(X, Y, 2, ladder="absent"),
        lambda: model.ErrorLaw(10, 0),
        lambda: model.largest_k(100, risk=2, confidence=0.95),
        lambda: model.GEMClassifier(k=0).fit(X, Y),
        lambda: model.run_tcm(X, Y[1:]),
        lambda: model.run_value_tcm([0.5, 1.5], "poisson"),
    ],
)
def test_a_wrong_argument_raises_value_error(call):
    with pytest.raises(ValueError, match=r"\w"):
        call()
