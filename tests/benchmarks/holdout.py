"""The hold-out's answers beside MAPIE's conformal sets, its slider, and its memory."""

import statistics
import tempfile
import time
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import numpy as np

from tests.benchmarks.report import Result
from tests.benchmarks.window import (
    isolated,
    pauses_until,
    peak_megabytes,
    timed_slider,
    window_on,
)


def answered_shares(X, y):
    """Both use one trained learner, and calibrate it on the same rows."""
    from mapie.classification import SplitConformalClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    from gemviz.model import HoldOutClassifier
    from tests.paper.real_tables import RISK, splits

    for train, test, labels, _ in splits(X, y):
        learner = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
        ours = HoldOutClassifier(learner, risk=RISK).fit(train, labels)
        theirs = SplitConformalClassifier(ours.estimator_, confidence_level=1 - ours.k_ / ours.n_)
        theirs.conformalize(train[ours.rows_[1:]], labels[ours.rows_[1:]])
        sizes = theirs.predict_set(test)[1].sum(axis=(1, 2))
        yield np.mean(ours.predict(test) != ours.unknown_), np.mean(sizes == 1)


def slider_steps():
    from gemviz.model.methods.holdout.method import HoldOut

    app, window = window_on("moons", 10_000, noise=0.05)
    window.workspace.loader.choose_method(HoldOut("svm"))
    pauses_until(app, lambda: not window.workspace.jobs.running and not window.canvas.busy)
    return timed_slider(app, window)


def large_table():
    """Choose each learner in the window, on all features of a table that is already read."""
    from gemviz.analysis.keywords import table_of_arrays
    from gemviz.files.tables.table import dataset_of
    from gemviz.model.data.preparation import Preparation
    from gemviz.model.methods.holdout.learners import LEARNERS
    from gemviz.model.methods.holdout.method import HoldOut
    from gemviz.state.document.loading import ColumnChoice

    app, window = window_on("moons", 100, noise=0.0)
    workspace, rng = window.workspace, np.random.default_rng(0)
    X = rng.normal(size=(100_000, 50))
    y = (X[:, :5].sum(axis=1) + rng.normal(size=len(X)) > 0).astype(int)
    workspace.loader.choose_method(HoldOut())
    workspace.jobs.finish()
    dataset = dataset_of(table_of_arrays(X, y), X.shape[1])
    workspace.loader.use_choice(ColumnChoice(dataset, Preparation(set_aside=1 / 3)))
    pauses_until(app, lambda: len(workspace.document.points) == len(X))
    pauses, times = [], []
    for learner in LEARNERS:
        start = time.perf_counter()
        workspace.loader.choose_method(HoldOut(learner))
        pauses.append(time.perf_counter() - start)
        pauses += pauses_until(app, lambda: not workspace.jobs.running)
        assert workspace.fitting.result.recipe.method.learner == learner
        times.append(time.perf_counter() - start)
    return peak_megabytes(), max(pauses), statistics.median(pauses), times


def peak_of_commands(features, labels):
    """Fit a table and classify it with the saved model. Return the peak in megabytes."""
    import pandas as pd

    from gemviz.cli.main import main

    with tempfile.TemporaryDirectory() as folder:
        table = str(Path(folder, "table.csv"))
        model = str(Path(folder, "model.json"))
        pd.DataFrame(features).add_prefix("x").assign(label=labels).to_csv(table, index=False)
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()) as messages:
            assert main(["fit", table, "-o", model]) == 0, messages.getvalue()
            assert main(["predict", model, table]) == 0, messages.getvalue()
    return peak_megabytes()


def many_classes():
    rng = np.random.default_rng(0)
    centres = 3 * rng.normal(size=(1000, 10))
    y = rng.integers(1000, size=100_000)
    X = centres[y] + rng.normal(size=(len(y), 10))
    return peak_of_commands(X, [f"class {label}" for label in y])


def many_categories():
    rng = np.random.default_rng(0)
    codes = rng.integers(50, size=(10_000, 100))
    words = np.array([f"kind {code}" for code in range(50)])
    numbers = rng.normal(size=(len(codes), 2))
    return peak_of_commands(
        np.hstack((numbers, words[codes])), np.where(codes[:, 0] < 25, "yes", "no")
    )


def measure():
    from tests.paper.real_tables import LOADERS

    for title, load in LOADERS.items():
        # Wine and Glass are so small that k = 1, and MAPIE refuses that level.
        if title not in ("Wine", "Glass") and (data := load()):
            ours, theirs = 100 * np.mean(list(answered_shares(*data)), axis=0)
            name, detail = f"Answers on {title}, over MAPIE's", f"{ours:.1f}% and {theirs:.1f}%"
            yield Result(name, ours - theirs, -2, at_least=True, unit=" points", detail=detail)
    step, bare = isolated(slider_steps)
    name = "The hold-out's slider step at N = 10,000, against a bare repaint"
    yield Result(name, step / bare, 3, False, detail=f"{1e3 * step:.1f} ms and {1e3 * bare:.1f} ms")
    megabytes, longest, usual, times = isolated(large_table)
    detail = (
        f"the learners take {', '.join(f'{each:.1f} s' for each in times)}; "
        f"the longest pause is {1e3 * longest:.0f} ms (median {1e3 * usual:.0f} ms)"
    )
    yield Result("The window on 100,000 × 50", megabytes, 1000, False, unit=" MB", detail=detail)
    for name, peak in (
        ("Fit and predict, 1,000 classes in 100,000 rows", many_classes),
        ("Fit and predict, 100 columns of 50 categories in 10,000 rows", many_categories),
    ):
        yield Result(name, isolated(peak), 2000, at_least=False, unit=" MB")
