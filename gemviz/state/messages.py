"""Fits a sentence that the commands share to the window."""

import re


def without_flags(text: str) -> str:
    """Drop the flag from advice that names both, as in "with --missing or in the dialog"."""
    return re.sub(r"with --[\w-]+,? or (in the )(?:window's )?", r"\1", text)
