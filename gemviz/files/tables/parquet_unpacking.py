"""Unpacking Parquet in a process of its own, since a damaged file can make the library abort.

That process runs this file as a script. It imports nothing of gemviz, so that it starts quickly.
The bundled application has no Python to run a script with, so it starts itself with `BUNDLE_FLAG`.
"""

import os
import subprocess
import sys
from io import BytesIO
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arro3.core import Table

# The exit status of a process that met its limit.
TOO_LARGE = 7
BUNDLE_FLAG = "--unpack-parquet"


def unpacked(data: bytes, batch_rows: int, most_bytes: int) -> "Table | None":
    """Return the file's table, or None if it grows past `most_bytes`. Raise if it is damaged."""
    from arro3.io import read_ipc_stream

    is_bundled = getattr(sys, "frozen", False)
    program = [BUNDLE_FLAG] if is_bundled else ["-P", __file__]
    process = subprocess.run(
        [sys.executable, *program, str(batch_rows), str(most_bytes)],
        input=data,
        capture_output=True,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )
    if process.returncode == TOO_LARGE:
        return None
    process.check_returncode()
    return read_ipc_stream(BytesIO(process.stdout)).read_all()


def written_out(array: Any) -> Any:
    """Return the values of an array that may hold them as codes into a dictionary."""
    from arro3.core import DataType

    return array.cast(array.type.value_type) if DataType.is_dictionary(array.type) else array


def convert(batch_rows: int, most_bytes: int) -> None:
    """Read Parquet from standard input, and write Arrow's stream format to standard output."""
    from arro3.core import Table
    from arro3.io import read_parquet, write_ipc_stream

    reader = read_parquet(sys.stdin.buffer.read(), batch_size=batch_rows)
    schema = reader.schema
    batches = []
    size = 0
    # A batch at a time, since a text that is stored once may stand in every row.
    for batch in reader:
        size += sum(written_out(array).nbytes for array in batch.columns)
        if size > most_bytes:
            sys.exit(TOO_LARGE)
        batches.append(batch.with_schema(schema))
    stream = BytesIO()
    write_ipc_stream(Table.from_batches(batches, schema=schema), stream, compression=None)
    sys.stdout.buffer.write(stream.getbuffer())


if __name__ == "__main__":
    convert(int(sys.argv[1]), int(sys.argv[2]))
