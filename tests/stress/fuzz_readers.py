"""Feeds the readers damaged files: `python -m tests.stress.fuzz_readers [SECONDS]`."""

import re
import sys
import tempfile
import time
import traceback
import warnings
from itertools import count
from pathlib import Path

import numpy as np

from gemviz.errors import DocumentError, TableError
from gemviz.files.resources import SAMPLES
from gemviz.files.tables.reader import read_table
from gemviz.files.tables.roles import guessed_dataset
from gemviz.state.loading import ColumnChoice, for_the_canvas
from gemviz.state.workspace import Workspace
from tests.files.test_cases import CASES
from tests.files.test_formats import SAME_POINTS
from tests.state.test_documents import VERSION_1

WORDS = (
    b'0 1 -1 2 1e999 1e-320 1e50 99999999999999999999 0.5 nan null true "" [] {} " , ; \\'.split()
)
TOKEN = re.compile(rb'-?[\d.e-]+|"[^"]*"|true|false|null')


def damaged(data, rng):
    for _ in range(rng.integers(1, 4)):
        start = int(rng.integers(len(data) + 1))
        end, patch = start + int(rng.geometric(0.3)), WORDS[rng.integers(len(WORDS))]
        match rng.integers(8):
            case 0:
                end = len(data)
            case 1:
                patch = rng.bytes(end - start)
            case 2:
                patch = data[rng.integers(len(data) + 1) :][:40]
            case _ if token := TOKEN.search(data, start):
                start, end = token.span()
        data = data[:start] + patch + data[end:]
    return data


def open_table(path):
    table = read_table(path)
    for_the_canvas(*ColumnChoice.usual(guessed_dataset(table))[:2])


def open_document(path):
    """Also show it, since a document that is read must be one that works."""
    workspace = Workspace()
    try:
        workspace.store.restore(workspace.store.read(path))
        workspace.jobs.stop(workspace.monte_carlo)
        workspace.jobs.finish()
    finally:
        workspace.close()


def main(seconds):
    warnings.simplefilter("error", RuntimeWarning)
    tables = [data.encode() if isinstance(data, str) else data for data in SAME_POINTS.values()]
    tables += [sample.path.read_bytes()[:1500] for sample in SAMPLES]
    tables += [path.read_bytes() for path in sorted(CASES.glob("[!.]*"))]
    refused = failed = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "fuzzed")
        for seed in count():
            if time.process_time() > seconds:
                break
            rng, as_table = np.random.default_rng(seed), seed % 2
            original = tables[rng.integers(len(tables))] if as_table else VERSION_1.read_bytes()
            path.write_bytes(damaged(original, rng))
            try:
                (open_table if as_table else open_document)(path)
            except (TableError, DocumentError):
                refused += 1
            except Exception:
                failed += 1
                print(f"Seed {seed}:", traceback.format_exc(limit=-2))
    print(f"{seed:,} files: {refused:,} refused with a message, {failed} failed.")
    return min(failed, 1)


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]) if sys.argv[1:] else 180))
