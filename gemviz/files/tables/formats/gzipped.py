"""Files compressed with gzip."""

import gzip
from io import BytesIO

from gemviz.files.tables import limits
from gemviz.files.tables.formats.damage import reporting_damage


def is_gzip(data: bytes) -> bool:
    return data.startswith(b"\x1f\x8b")


def gunzip(data: bytes) -> bytes:
    with reporting_damage("gzip archive"), gzip.open(BytesIO(data)) as file:
        unpacked = file.read(limits.MOST_BYTES + 1)
    limits.check_unpacked_bytes(len(unpacked))
    return unpacked
