"""What can go wrong through no fault of gemviz."""

import sys
from pathlib import Path

HELD_OPEN = "another program has it open"


class UserError(Exception):
    """Something cannot be done. The text says why, in whole sentences for the user."""


class UsageError(UserError):
    """An argument or a setting does not suit the data, or the other settings."""


class TableError(UserError, ValueError):
    """A table cannot be read or used."""


class UnreadableError(TableError):
    """A file cannot be had or is of a foreign format, so no other way of reading would help."""


class DocumentError(UserError, ValueError):
    """A document or a model cannot be opened."""


class WriteError(UserError):
    """A file cannot be saved."""


class FigureError(UserError):
    """A figure cannot be made."""


def reading_denied(path: Path) -> str:
    """Explain, in a sentence, a `PermissionError` that came from reading this file."""
    if is_held_open(path):
        return f"The file {path} cannot be read: {HELD_OPEN}."
    return f"You do not have permission to read {path}."


def is_held_open(path: Path) -> bool:
    """Tell whether a program has this file open on Windows, where that can keep others out.

    Python raises the same `PermissionError` for that as for a true lack of permission, so we ask
    for the file all to ourselves and look at why Windows refuses.
    """
    if sys.platform == "win32":
        import ctypes
        from ctypes.wintypes import HANDLE

        read_data = 1
        share_nothing = 0
        open_existing = 3
        sharing_violation = 32
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateFileW.restype = HANDLE
        file = kernel.CreateFileW(str(path), read_data, share_nothing, None, open_existing, 0, None)
        if file == HANDLE(-1).value:
            return ctypes.get_last_error() == sharing_violation
        kernel.CloseHandle(HANDLE(file))
    return False
