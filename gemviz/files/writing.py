"""Saving a file whole or not at all."""

import errno
import os
import secrets
import stat
from contextlib import suppress
from pathlib import Path

from gemviz.errors import HELD_OPEN, WriteError, is_held_open

_CAUSES = {
    errno.ENOENT: "its folder does not exist",
    errno.ENOTDIR: "its folder does not exist",
    errno.EACCES: "you do not have permission to write there",
    errno.EPERM: "you do not have permission to write there",
    errno.EROFS: "the disk is read-only",
    errno.ENOSPC: "the disk is full",
}


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file at `path`, or the one that it links to, keeping its permissions.

    Raises:
        WriteError: If that fails. The old file is then as it was.
    """
    try:
        mode = _mode(path)
        if mode is None:
            _replace(path, data, None)
        elif stat.S_ISDIR(mode):
            raise _failure(path, "it is a folder")
        elif not (mode & 0o222 and os.access(path, os.W_OK)):
            raise _failure(path, "it is read-only")
        elif stat.S_ISREG(mode):
            _replace(path, data, stat.S_IMODE(mode))
        else:
            # A pipe or a device must stay what it is.
            path.write_bytes(data)
    except OSError as error:
        if isinstance(error, PermissionError) and is_held_open(path):
            raise _failure(path, HELD_OPEN) from None
        cause = _CAUSES.get(error.errno or 0) or str(error.strerror or error).lower()
        raise _failure(path, cause) from None


def _mode(path: Path) -> int | None:
    try:
        return path.stat().st_mode
    except FileNotFoundError:
        return None


def _replace(path: Path, data: bytes, permissions: int | None) -> None:
    target = path.resolve()
    # Unlike `tempfile`, `open` gives a new file the user's usual permissions.
    draft = target.with_name(f".gemviz-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if permissions is not None:
                # Some disks, such as memory sticks, keep no permissions.
                with suppress(OSError):
                    draft.chmod(permissions)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _failure(path: Path, cause: str) -> WriteError:
    return WriteError(f"The file {path} cannot be saved: {cause}.")
