"""The one way in for tables, shared by the window and the commands."""

from pathlib import Path

from gemviz.files.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.delimited.parser import parse_delimited
from gemviz.files.tables.delimited.single import parse_single_column
from gemviz.files.tables.formats.foreign import refuse_foreign
from gemviz.files.tables.formats.gzipped import gunzip, is_gzip
from gemviz.files.tables.formats.libsvm import is_libsvm, read_libsvm
from gemviz.files.tables.formats.matlab import is_mat, read_mat
from gemviz.files.tables.formats.weka import is_arff, read_arff
from gemviz.files.tables.formats.workbook import is_zip, read_workbook
from gemviz.files.tables.table import Table
from gemviz.files.tables.text import decode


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
