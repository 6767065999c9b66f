"""Reads and writes documents."""

import re
from pathlib import Path

import msgspec

from gemviz.files.documents.schema import FORMAT, VERSION, Header, SavedWork
from gemviz.files.errors import DocumentError
from gemviz.files.writing import write_atomically

SUFFIX = ".gemviz"
MOST_BYTES = 500_000_000
_OPENING = re.compile(rb'\s*\{\s*"format"\s*:\s*"gemviz"')
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def is_document(path: Path) -> bool:
    """Tell a document from a table, by its suffix or else by its first bytes."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        # Reading from a pipe would take those bytes from the table's reader.
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return bool(_OPENING.match(file.read(100).removeprefix(_BYTE_ORDER_MARK)))
    except OSError:
        return False


def write_document(path: Path, work: SavedWork) -> None:
    """Raises WriteError, leaving any old file as it was."""
    write_atomically(path, msgspec.json.encode(work) + b"\n")


def read_document(path: Path) -> SavedWork:
    """Raises DocumentError with the cause."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise DocumentError(f"{path.name} is over the limit of {MOST_BYTES // 10**6} MB.")
        data = path.read_bytes().removeprefix(_BYTE_ORDER_MARK)
    except OSError as error:
        raise DocumentError(f"Cannot read {path.name}: {error.strerror}.") from None
    if not data.strip():
        raise DocumentError(f"{path.name} is empty.")
    try:
        header = msgspec.json.decode(data, type=Header)
        if header.format != FORMAT or header.version < 1:
            raise DocumentError(f"{path.name} is not a gemviz document.")
        if header.version > VERSION:
            raise DocumentError(
                f"{path.name} was saved by a newer gemviz (format {header.version}, where this "
                f"one reads up to {VERSION}). Update gemviz to open it."
            )
        return msgspec.json.decode(data, type=SavedWork)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise damaged(path.name, error) from None


def damaged(name: str, error: Exception) -> DocumentError:
    return DocumentError(f"{name} is damaged or is not a gemviz document: {error}.")
