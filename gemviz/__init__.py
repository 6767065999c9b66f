"""Classification with a guaranteed error rate. The mathematics is in `gemviz.model`."""

from typing import TYPE_CHECKING

from gemviz.version import __version__

if TYPE_CHECKING:
    from gemviz.showing import show

__all__ = ["__version__", "show"]


def __getattr__(name: str) -> object:
    """Import `show` on first use, so that `gemviz --help` loads neither numpy nor Qt."""
    if name == "show":
        from gemviz.showing import show

        return show
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
