"""Feeds the readers damaged files: `python -m tests.stress.fuzz_readers [SECONDS]`."""

import re
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from itertools import count
from pathlib import Path

import numpy as np

from gemviz import load_model
from gemviz.analysis.classify import classify_table, table_to_classify
from gemviz.errors import DocumentError, TableError
from gemviz.files.exports import json_text
from gemviz.files.resources import SAMPLES
from gemviz.files.tables.labels import guessed_dataset
from gemviz.files.tables.reader import read_table
from gemviz.state.document.loading import ColumnChoice, for_the_canvas
from gemviz.state.workspace import Workspace
from tests.cli.test_models import MODELS
from tests.files.test_cases import CASES
from tests.files.test_declared import ORANGE
from tests.files.test_formats import SAME_POINTS
from tests.files.test_typed_formats import TYPED_FILES
from tests.files.test_words import AROUND, text_of
from tests.state.test_documents import VERSION_1, VERSION_2

WORDS = (
    b'0 1 -1 2 1e999 1e-320 1e50 99999999999999999999 0.5 nan null true "" [] {} " , ; \\'.split()
)
PENGUINS = next(sample.path for sample in SAMPLES if sample.name == "penguins")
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
            case 3:
                # In a binary format, a change of length spoils everything after it.
                end, patch = start + 1, rng.bytes(1)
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
        for index in (None, *range(len(workspace.lessons.lesson.steps))):
            if index is not None:
                workspace.lessons.go_to(index)
            workspace.jobs.stop(workspace.monte_carlo)
            workspace.trial_viewer.leave()
            workspace.jobs.finish()
    finally:
        workspace.close()


def open_model(path):
    """Also classify with it, and put all that is said of the answers into words."""
    model = load_model(path)
    classified = classify_table(model, table_to_classify(PENGUINS, model.schema))
    json_text(classified.fields())
    return classified.summary, classified.csv_text(), classified.score and classified.score.cells()


def main(seconds):
    warnings.simplefilter("error", RuntimeWarning)
    tables = [data.encode() if isinstance(data, str) else data for data in SAME_POINTS.values()]
    tables += TYPED_FILES.values()
    tables += [text_of(rows).encode() for rows in (ORANGE, *AROUND.values())]
    tables += [sample.path.read_bytes()[:1500] for sample in SAMPLES]
    tables += [path.read_bytes() for path in sorted(CASES.glob("[!.]*"))]
    models = [path.read_bytes() for path in sorted(MODELS.glob("[!a]*.json"))]
    documents = [VERSION_1.read_bytes(), VERSION_2.read_bytes()]
    kinds = (open_table, tables), (open_document, documents), (open_model, models)
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "fuzzed")
        for seed in count():
            if time.process_time() > seconds:
                break
            rng, (use, originals) = np.random.default_rng(seed), kinds[seed % len(kinds)]
            path.write_bytes(damaged(originals[rng.integers(len(originals))], rng))
            try:
                use(path)
                outcomes[use.__name__, "opened"] += 1
            except (TableError, DocumentError):
                outcomes[use.__name__, "refused with a message"] += 1
            except Exception:
                outcomes[use.__name__, "FAILED"] += 1
                print(f"Seed {seed}:", traceback.format_exc(limit=-3), flush=True)
    for (name, outcome), files in sorted(outcomes.items()):
        print(f"{name}: {files:,} {outcome}")
    return any(outcome == "FAILED" for _, outcome in outcomes)


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]) if sys.argv[1:] else 180))
