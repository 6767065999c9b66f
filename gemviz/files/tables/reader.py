"""The one way in for tables, shared by the window and the commands."""

import gzip
import hashlib
import re
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from gemviz.errors import TableError, UnreadableError, reading_denied
from gemviz.files.tables import limits
from gemviz.files.tables.arrays import is_numpy, read_numpy
from gemviz.files.tables.declared import is_arff, orange_header, read_arff, read_orange
from gemviz.files.tables.delimited import parse_delimited
from gemviz.files.tables.libsvm import is_libsvm, read_libsvm
from gemviz.files.tables.limits import reporting_damage
from gemviz.files.tables.matlab import is_mat, read_mat
from gemviz.files.tables.parquet import is_parquet, read_parquet
from gemviz.files.tables.reading import GUESSED, Reading
from gemviz.files.tables.records import is_json, read_json
from gemviz.files.tables.table import Table
from gemviz.files.tables.workbook import is_workbook, read_workbook


def read_table(path: Path, reading: Reading = GUESSED, *, single_column: bool = False) -> Table:
    """Read a table. The file's content decides how, never its name.

    Text or a sheet with one cell a line counts as a table only if `single_column` allows it.

    Raises:
        TableError: If the file cannot be opened, holds no table or is too large.
    """
    data = _read_bytes(path)
    file_hash = hashlib.sha256(data).hexdigest()
    if data.startswith(b"\x1f\x8b"):
        data = gunzip(data)
    refuse_foreign(data)
    if is_workbook(data) and not is_numpy(data):
        table = read_workbook(data, replace(reading, separator=None, encoding=None), single_column)
    elif reading.sheet is not None:
        raise TableError("The file is no workbook, so it has no sheets to choose from.")
    elif is_mat(data):
        table = read_mat(data, reading, single_column)
    elif is_numpy(data):
        table = read_numpy(data, reading, single_column)
    elif is_parquet(data):
        table = read_parquet(data, reading)
    else:
        text, encoding = decode(data, reading.encoding)
        del data  # Parsing is when memory peaks.
        table = _parse(text, replace(reading, encoding=encoding), single_column)
        if encoding in CODE_PAGES and not reading.encoding:
            advice = "If they look wrong, name the encoding or save as UTF-8."
            table = table.noting(f"Read the letters as {encoding}. {advice}")
    return replace(table, file_hash=file_hash, read_with=reading.flags())


def read_text(text: str, reading: Reading = GUESSED) -> Table:
    """Read cells pasted from a spreadsheet, or any other text that a file could hold."""
    limits.check_bytes(len(text))
    # Unlike a file, a clipboard is not cut short, whatever its last line looks like.
    return _parse(text + "\n", reading, single_column=False)


def _parse(text: str, reading: Reading, single_column: bool) -> Table:
    """Recognise a text's format, and read it."""
    if is_json(text):
        return read_json(text, reading)
    if is_arff(text):
        return read_arff(text, reading)
    header = orange_header(text) if reading.header is None else None
    if header and reading.separator in (None, header.separator):
        return read_orange(text, header, reading)
    if is_libsvm(text) and not reading.separator:
        return read_libsvm(text, reading)
    return parse_delimited(text, reading, single_column)


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise UnreadableError(f"{path} is a folder, not a file.")
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            # A pipe reports no size, so the read is bounded too.
            data = file.read() if path.is_file() else file.read(limits.MAX_BYTES + 1)
    except FileNotFoundError:
        raise UnreadableError(f"There is no file {path}.") from None
    except PermissionError:
        raise UnreadableError(reading_denied(path)) from None
    except OSError as error:
        raise UnreadableError(f"The file {path} cannot be read: {error.strerror}.") from None
    limits.check_bytes(len(data))
    return data


UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What spreadsheets save around the world. A table has few letters to judge by, so with every
# rare code page allowed, "café" comes out as Thai.
CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949")

_WORD = re.compile(rb"[A-Za-z\x80-\xff][^\s,;]*")
_CONTROL_CHARACTERS = tuple(map(chr, (*range(9), *range(14, 26), 27)))


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """Return the text and its encoding."""
    import chardet

    known = ("ascii", *UNICODE, *CODE_PAGES)
    if not encoding:
        words = _distinct_words(data)
        encoding = chardet.detect(
            words, max_bytes=len(words) + 1, include_encodings=known, compat_names=False
        )["encoding"]
    if encoding is None:
        raise TableError("The file is binary or damaged. If it is text, save it as UTF-8.")
    try:
        text = data.decode(encoding)
    except LookupError:
        raise TableError(f"There is no encoding named {encoding}.") from None
    except ValueError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise TableError(f"Line {line} is damaged, or is not text in {encoding}.") from None
    control = next((each for each in _CONTROL_CHARACTERS if each in text), "")
    if control:
        line = text.count("\n", 0, text.index(control)) + 1
        raise TableError(f"The file is binary or damaged: line {line} holds a control character.")
    return text, encoding


def _distinct_words(data: bytes) -> bytes:
    """Leave out the digits and repeats, which would drown the few letters that tell code pages."""
    # ASCII has no letters to judge, and UTF-16 and UTF-32 cannot be cut at single bytes.
    if data.isascii() or b"\0" in data:
        return data
    return b"\n".join(dict.fromkeys(word[0] for word in _WORD.finditer(data))) + b"\n"


def gunzip(data: bytes) -> bytes:
    with reporting_damage("gzip archive"), gzip.open(BytesIO(data)) as file:
        unpacked = file.read(limits.MAX_BYTES + 1)
    limits.check_unpacked_bytes(len(unpacked))
    return unpacked


_SAVE_AS_CSV = "Save the table as CSV."
_UNPACK = "Unpack it first."
_SAVE_AS_V7 = "Save it again with save(..., '-v7')."

SIGNATURES = (
    ("an SPSS file", rb"\$FL[23]@\(#\)", "In SPSS, save it as CSV or xlsx."),
    ("a Stata file", rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01\x00", "Use export delimited."),
    ("an R data file", rb"RD[ABX][23]\n|[BX]\n\0\0\0[\2\3]", "In R, save it with write.csv."),
    ("a MATLAB 7.3 file", rb"MATLAB 7\.3 MAT-file", _SAVE_AS_V7),
    ("in Octave's text format", rb"# Created by Octave(?s:.*\n# name: ){2}", _SAVE_AS_V7),
    ("an HDF5 file", rb"\x89HDF", _SAVE_AS_CSV),
    ("an Arrow or Feather file", rb"ARROW1\0|FEA1\0", "Save the table as Parquet or CSV."),
    ("a tar archive", rb"(?s).{257}ustar[\x00 ][0 ][0\x00]", _UNPACK),
    ("a compressed archive", rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd", _UNPACK),
    ("a PDF document", rb"%PDF-", _SAVE_AS_CSV),
    ("a picture", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", _SAVE_AS_CSV),
    ("a web page or an XML file", rb"(?i)\s*<(?:!doctype|html|\?xml)", _SAVE_AS_CSV),
)


def refuse_foreign(data: bytes) -> None:
    """Raise UnreadableError, with advice, for a known format that gemviz cannot read."""
    for kind, pattern, advice in SIGNATURES:
        if re.match(pattern, data):
            raise UnreadableError(f"The file is {kind}, which gemviz cannot read. {advice}")
