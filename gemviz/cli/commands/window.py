"""`gemviz [FILE]`: open the window."""

import argparse
from pathlib import Path

from gemviz.cli.display import check_display

SUMMARY = "Open a window that shows the Guaranteed Error Machine (GEM) at work."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table to open")


def run(arguments: argparse.Namespace) -> int:
    check_display()

    from gemviz.ui.app import run as run_window

    return run_window(arguments.file)
