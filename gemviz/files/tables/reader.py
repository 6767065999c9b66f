"""The one way in for tables, shared by the window and the commands."""

import gzip
import re
from io import BytesIO
from pathlib import Path

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.delimited import parse_delimited, parse_single_column
from gemviz.files.tables.libsvm import is_libsvm, read_libsvm
from gemviz.files.tables.limits import reporting_damage
from gemviz.files.tables.matlab import is_mat, read_mat
from gemviz.files.tables.table import Table
from gemviz.files.tables.weka import is_arff, read_arff
from gemviz.files.tables.workbook import is_zip, read_workbook


def read_table(path: Path, *, single_column: bool = False) -> Table:
    """Read a table. The file's content decides how, never its name.

    Text or a sheet with one number a line counts as a table only if `single_column` allows it.

    Raises:
        TableError: If the file cannot be opened, holds no table or is too large.
    """
    data = _read_bytes(path)
    if is_gzip(data):
        data = gunzip(data)
    refuse_foreign(data)
    if is_zip(data):
        return read_workbook(data, single_column=single_column)
    if is_mat(data):
        return read_mat(data)
    text, notes = decode(data)
    del data  # Parsing is when memory peaks.
    if single_column and (table := parse_single_column(text, notes)):
        return table
    return _parse(text, notes)


def read_text(text: str) -> Table:
    """Read cells pasted from a spreadsheet, or any other text that a file could hold.

    Raises:
        TableError: If the text holds no table or is too large.
    """
    limits.check_bytes(len(text))
    # Unlike a file, a clipboard is not cut short, whatever its last line looks like.
    return _parse(text + "\n")


def _parse(text: str, notes: tuple[str, ...] = ()) -> Table:
    if is_arff(text):
        return read_arff(text, notes)
    if is_libsvm(text):
        return read_libsvm(text)
    return parse_delimited(text, notes)


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise TableError(f"{path} is a folder, not a file.")
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            # A pipe reports no size, so the read is bounded too.
            data = file.read() if path.is_file() else file.read(limits.MOST_BYTES + 1)
    except FileNotFoundError:
        raise TableError(f"There is no file {path}.") from None
    except PermissionError:
        raise TableError(f"You do not have permission to read {path}.") from None
    except OSError as error:
        raise TableError(f"The file {path} cannot be read: {error.strerror}.") from None
    limits.check_bytes(len(data))
    return data


UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What spreadsheets save around the world. A table has few letters to judge by, so with every
# rare code page allowed, "café" comes out as Thai.
CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949")

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")


def decode(data: bytes) -> tuple[str, tuple[str, ...]]:
    """Return the text, and notes on what was assumed."""
    import chardet

    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=("ascii", *UNICODE, *CODE_PAGES),
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise TableError("The file is binary or damaged. If it is text, save it as UTF-8.")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise TableError(
            f"The file is binary or damaged: line {line} is not text in {encoding}."
        ) from None
    if control := _CONTROL_CHARACTER.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise TableError(f"The file is binary or damaged: line {line} holds a control character.")
    if encoding in CODE_PAGES:
        return text, (f"Read the letters as {encoding}. If they look wrong, save as UTF-8.",)
    return text, ()


def is_gzip(data: bytes) -> bool:
    return data.startswith(b"\x1f\x8b")


def gunzip(data: bytes) -> bytes:
    with reporting_damage("gzip archive"), gzip.open(BytesIO(data)) as file:
        unpacked = file.read(limits.MOST_BYTES + 1)
    limits.check_unpacked_bytes(len(unpacked))
    return unpacked


_SAVE_AS_CSV = "Save the table as CSV."
_UNPACK = "Unpack it first."
_SAVE_AS_V7 = "Save it again with save(..., '-v7')."

SIGNATURES = (
    ("an old or password-protected Excel workbook", rb"\xd0\xcf\x11\xe0", "Save it as plain xlsx."),
    ("a MATLAB 7.3 file", rb"MATLAB 7\.3 MAT-file", _SAVE_AS_V7),
    ("in Octave's text format", rb"# Created by Octave(?s:.*\n# name: ){2}", _SAVE_AS_V7),
    ("an HDF5 file", rb"\x89HDF", _SAVE_AS_CSV),
    ("a Parquet file", rb"PAR1\x15", _SAVE_AS_CSV),
    ("a NumPy array", rb"\x93NUMPY", _SAVE_AS_CSV),
    ("a tar archive", rb"(?s).{257}ustar[\x00 ][0 ][0\x00]", _UNPACK),
    ("a compressed archive", rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd", _UNPACK),
    ("a PDF document", rb"%PDF-", _SAVE_AS_CSV),
    ("a picture", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", _SAVE_AS_CSV),
    ("a web page or an XML file", rb"(?i)\s*<(?:!doctype|html|\?xml)", _SAVE_AS_CSV),
    ("a JSON file", rb'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\[', _SAVE_AS_CSV),
)


def refuse_foreign(data: bytes) -> None:
    for kind, pattern, advice in SIGNATURES:
        if re.match(pattern, data):
            raise TableError(f"The file is {kind}, which gemviz cannot read. {advice}")
