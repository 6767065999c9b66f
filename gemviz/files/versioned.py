"""What documents and models share: one JSON object that starts with its format and version."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct

from gemviz.errors import DocumentError, UserError, reading_denied

MAX_JSON_BYTES = 500_000_000
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_OPENING = re.compile(rb'\s*\{\s*"format"\s*:\s*"([\w-]+)"')

_DAMAGE_ERRORS = msgspec.DecodeError, ValueError, RecursionError, FloatingPointError


class _Header(Struct):
    format: str = ""
    version: int = 0


@dataclass(frozen=True)
class Format:
    """A kind of file that gemviz saves.

    `name` is written in the file, and `noun` is used in messages. `version` is the current one.
    """

    name: str
    version: int
    noun: str
    suffix: str

    def recognises(self, path: Path) -> bool:
        """Tell such a file from a table, by its suffix or else by its first bytes."""
        if path.suffix.lower() == self.suffix:
            return True
        try:
            # Reading from a pipe would take those bytes from the table's reader.
            if not path.is_file():
                return False
            with path.open("rb") as file:
                opening = _OPENING.match(file.read(100).removeprefix(_BYTE_ORDER_MARK))
        except OSError:
            return False
        return bool(opening and opening[1].decode() == self.name)

    def encoded(self, content: Mapping[str, object]) -> bytes:
        return (
            msgspec.json.encode({"format": self.name, "version": self.version, **content}) + b"\n"
        )

    def read(self, path: Path) -> tuple[bytes, int]:
        """Return the file's JSON and its version, or raise DocumentError with the cause."""
        try:
            if path.stat().st_size > MAX_JSON_BYTES:
                raise DocumentError(
                    f"{path.name} is over the limit of {MAX_JSON_BYTES // 10**6} MB."
                )
            data = path.read_bytes().removeprefix(_BYTE_ORDER_MARK)
        except PermissionError:
            raise DocumentError(reading_denied(path)) from None
        except OSError as error:
            raise DocumentError(f"Cannot read {path.name}: {error.strerror}.") from None
        if not data.strip():
            raise DocumentError(f"{path.name} is empty.")
        with self.reporting_damage_to(path):
            header = msgspec.json.decode(data, type=_Header)
        if header.format != self.name or header.version < 1:
            raise DocumentError(f"{path.name} is not a gemviz {self.noun}.")
        if header.version > self.version:
            raise DocumentError(
                f"{path.name} was saved by a newer gemviz (format {header.version}, where this "
                f"one reads up to {self.version}). Update gemviz to open it."
            )
        return data, header.version

    @contextmanager
    def reporting_damage_to(self, path: Path) -> Iterator[None]:
        """Turn errors in decoding the file into a DocumentError that calls it damaged."""
        try:
            with np.errstate(over="raise"):
                yield
        except DocumentError:
            raise
        except (UserError, *_DAMAGE_ERRORS) as error:
            cause = str(error).removesuffix(".")
            raise DocumentError(
                f"{path.name} is damaged or is not a gemviz {self.noun}: {cause}."
            ) from None
