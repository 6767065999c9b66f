"""Classification with a guaranteed error rate. The mathematics is in `gemviz.model`."""

from importlib import import_module
from typing import TYPE_CHECKING

from gemviz.version import __version__

if TYPE_CHECKING:
    from gemviz.checking import cross_validate, validate
    from gemviz.files.models import load_model
    from gemviz.plotting import plot
    from gemviz.showing import page, show

__all__ = ["__version__", "cross_validate", "load_model", "page", "plot", "show", "validate"]

_MODULES = {
    "cross_validate": "checking",
    "validate": "checking",
    "load_model": "files.models",
    "page": "showing",
    "plot": "plotting",
    "show": "showing",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `gemviz --help` loads neither numpy nor Qt."""
    if name in _MODULES:
        return getattr(import_module(f"gemviz.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
