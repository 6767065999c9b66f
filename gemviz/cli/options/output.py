"""The file after -o, whose ending chooses a figure's format."""

from collections.abc import Sequence
from pathlib import Path

from gemviz.cli.errors import MISUSED, CommandError


def figure_format(path: Path, formats: Sequence[str]) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in formats:
        *others, last = (f".{name}" for name in formats)
        raise CommandError(
            f"The output must end in {', '.join(others)} or {last}, got '{path}'.", MISUSED
        )
    return suffix
