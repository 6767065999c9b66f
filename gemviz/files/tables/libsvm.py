"""The sparse format of LIBSVM and SVMlight: a label, then pairs such as 3:0.5."""

import re
from io import BytesIO

from gemviz.errors import TableError
from gemviz.files.tables import limits
from gemviz.files.tables.delimited import split_lines
from gemviz.files.tables.reading import Reading
from gemviz.files.tables.table import Table, assemble_columns, number_column

SAMPLED_CHARACTERS = 100_000

_LABEL_AND_PAIR = re.compile(r"[\w.+-]+(?:\s+qid:\d+)?\s+\d+:[-+.\deE]+(?:\s+\d+:\S*)*+")


def is_libsvm(text: str) -> bool:
    """Judge by the first lines. A row of zeros is a bare label, and so is no evidence."""
    start = text[:SAMPLED_CHARACTERS].lstrip("\ufeff")
    if ":" not in start:
        return False
    rows = _without_comments(start.splitlines())
    telling = [row for row in rows if len(row.split(maxsplit=1)) > 1]
    return 2 * sum(bool(_LABEL_AND_PAIR.fullmatch(row)) for row in telling) > len(telling)


def read_libsvm(text: str, reading: Reading) -> Table:
    """Read the labels, and a feature named after each index. An omitted index means 0."""
    from sklearn.datasets import load_svmlight_file

    rows = _without_comments(split_lines(text))
    data = "\n".join(rows).encode(errors="replace")
    file = BytesIO(data)
    try:
        X, y = load_svmlight_file(file, zero_based=True)
    except (ValueError, OverflowError) as error:
        # The library reads line by line, so it stopped at the end of the faulty one.
        line = data.count(b"\n", 0, file.tell() - 1) + 1
        if isinstance(error, OverflowError):
            raise TableError(
                f"An index on line {line} is past the limit of {limits.MAX_COLUMNS:,} columns."
            ) from error
        raise TableError(
            f"Line {line} is cut short or damaged: a LIBSVM row holds a number for its label, "
            "then pairs such as 3:0.5 with rising indexes."
        ) from error
    indexes = range(0 if (X.indices == 0).any() else 1, X.shape[1])
    limits.check_size(len(y), len(indexes) + 1)
    values = X.toarray(order="F")
    columns = [number_column("label", y, reading)]
    columns += [number_column(str(i), values[:, i], reading) for i in indexes]
    lines = [number for number, row in enumerate(rows, start=1) if row]
    return assemble_columns(columns, lines, declared_label=0)


def _without_comments(lines: list[str]) -> list[str]:
    return [line.partition("#")[0].strip() for line in lines]
