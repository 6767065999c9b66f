"""Classification with a guaranteed error rate. The mathematics is in `gemviz.model`."""

from importlib import import_module
from typing import TYPE_CHECKING

from gemviz.version import __version__

if TYPE_CHECKING:
    from gemviz.api import certify, cross_validate, page, show, validate
    from gemviz.files.models import load_model
    from gemviz.plotting import plot

__all__ = [
    "__version__",
    "certify",
    "cross_validate",
    "load_model",
    "page",
    "plot",
    "show",
    "validate",
]

_MODULES = {
    "certify": "api",
    "cross_validate": "api",
    "validate": "api",
    "load_model": "files.models",
    "page": "api",
    "plot": "plotting",
    "show": "api",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `gemviz --help` loads neither numpy nor Qt."""
    if name in _MODULES:
        return getattr(import_module(f"gemviz.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
