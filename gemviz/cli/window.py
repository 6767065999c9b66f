"""`gemviz [FILE]`: open the window."""

import argparse
import gc
from collections.abc import Callable
from pathlib import Path

from gemviz.cli.display import check_display


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table or a document")


def run(arguments: argparse.Namespace) -> int:
    event_loop = start(arguments.file)
    return event_loop()


def start(path: Path | None) -> Callable[[], int]:
    """Show the window, and return the event loop that keeps it open."""
    check_display()
    # Starting makes many objects and no garbage, so collecting would only waste time.
    gc.disable()
    try:
        # This goes first, since PySide reads the source of every module that is imported after it.
        import gemviz.state.workspace  # noqa: F401
        from gemviz.ui.app import start as start_application

        return start_application(path)
    finally:
        gc.freeze()
        gc.enable()
