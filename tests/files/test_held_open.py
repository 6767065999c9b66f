"""Windows keeps us out of a file that another program has open, as Excel does with a table."""

import errno
import os
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from gemviz.errors import DocumentError, WriteError, is_held_open
from gemviz.files.documents import read_document
from gemviz.files.writing import write_atomically

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks open files")
SHARE_NOTHING, SHARE_READING, SHARE_READING_AND_WRITING = 0, 1, 3


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "猫.gemviz"
    path.write_bytes(b"old")
    return path


@contextmanager
def held(path, sharing):
    import ctypes
    from ctypes.wintypes import HANDLE

    kernel = ctypes.WinDLL("kernel32")
    kernel.CreateFileW.restype = HANDLE
    read_and_write, open_existing = 3, 3
    file = kernel.CreateFileW(str(path), read_and_write, sharing, None, open_existing, 0, None)
    yield
    assert kernel.CloseHandle(HANDLE(file))


def deny(*_arguments):
    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))


@on_windows
@pytest.mark.parametrize("sharing", [SHARE_NOTHING, SHARE_READING, SHARE_READING_AND_WRITING])
def test_saving_over_a_held_file_says_so_and_works_once_it_is_closed(path, sharing):
    with held(path, sharing), pytest.raises(WriteError, match="another program has it open"):
        write_atomically(path, b"new")
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"old", [path])
    assert not is_held_open(path)
    write_atomically(path, b"new")
    assert path.read_bytes() == b"new"


@on_windows
def test_opening_a_held_document_says_so(path):
    with held(path, SHARE_NOTHING), pytest.raises(DocumentError, match="another program has it"):
        read_document(path)


def test_a_true_lack_of_permission_is_still_called_that(path, monkeypatch):
    monkeypatch.setattr(Path, "replace", deny)
    monkeypatch.setattr(Path, "read_bytes", deny)
    with pytest.raises(WriteError, match="you do not have permission to write there"):
        write_atomically(path, b"new")
    with pytest.raises(DocumentError, match="You do not have permission to read"):
        read_document(path)
