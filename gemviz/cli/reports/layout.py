"""How every report is laid out."""

import json
from collections.abc import Container, Iterable, Mapping, Sequence

from gemviz.model.gem.ladders import PAPERS_LADDER

TEXT_WIDTH = 100


def json_text(report: Mapping[str, object]) -> str:
    """Write a report. Programs rely on its keys, which docs/commands.md lists."""
    return json.dumps(report, indent=2, allow_nan=False)


def paragraphs(*parts: Iterable[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in parts)


def aligned(rows: Sequence[Sequence[str]], left: Container[int]) -> list[str]:
    """Set cells in columns, flush right except for those in `left`."""
    columns = []
    for index, cells in enumerate(zip(*rows, strict=True)):
        pad, width = str.ljust if index in left else str.rjust, max(map(len, cells))
        columns.append([pad(cell, width) for cell in cells])
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]


def ladder_remark(ladder: str) -> str:
    return "" if ladder == PAPERS_LADDER else f", on the {ladder} ladder"
