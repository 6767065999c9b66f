"""Pieces of the sentences that tell the user about a table."""

from collections.abc import Sequence

MOST_LISTED = 8
LONGEST_QUOTE = 40


def quoted(text: str) -> str:
    """Quote a name or a cell, on one short line."""
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= LONGEST_QUOTE else f'"{text[:LONGEST_QUOTE]}..."'


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[object]) -> str:
    """Write "a, b and c", cutting a long list short."""
    words = [str(item) for item in items[:MOST_LISTED]]
    if len(items) > MOST_LISTED:
        words.append(f"{len(items) - MOST_LISTED:,} more")
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def listed_names(names: Sequence[str]) -> str:
    return listed([quoted(name) for name in names])


def listed_lines(lines: Sequence[int]) -> str:
    return f"line{'' if len(lines) == 1 else 's'} {listed(lines)}"
