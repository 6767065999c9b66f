"""The apostrophe by which spreadsheets, and this reader, know that a cell is only text."""

from gemviz.files.tables.cells import DASHES, MISSING, is_number

MARK = "'"
# What starts a formula, a comment or a quotation.
_SPECIAL_STARTS = (*'=+-@#%"“‘', "//", MARK)
_GAPS = MISSING | DASHES


def marked(text: str) -> str:
    """Mark a text that would be taken for a formula, a comment, a number or a missing value."""
    return MARK + text if _needs_mark(text) else text


def unmarked(text: str) -> str:
    """Undo `marked`. The apostrophe of 's-Hertogenbosch is no mark."""
    return text[1:] if text.startswith(MARK) and _needs_mark(text[1:]) else text


def _needs_mark(text: str) -> bool:
    special = text.lstrip().startswith(_SPECIAL_STARTS)
    return bool(text) and (special or text.casefold() in _GAPS or is_number(text))
