"""Python's interface: the commands, the window and the page, each as one call."""

import json
import os
import sys
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike, NDArray

from gemviz.analysis.choices import (
    Settled,
    check_class_count,
    check_goal,
    settle_document,
    settle_table,
)
from gemviz.analysis.crossvalidate import cross_validation
from gemviz.analysis.fit import FitResult, fitted
from gemviz.analysis.keywords import (
    READING_KEYWORDS,
    choices_of_keywords,
    keywords_of_estimator,
    reading_of_keywords,
    table_of_arrays,
    table_of_frame,
    with_groups,
)
from gemviz.analysis.report import Report, report_of
from gemviz.analysis.validate import SourceKind, TrialOptions, validation
from gemviz.analysis.workers import Workers
from gemviz.cli.display import check_display, check_offscreen
from gemviz.errors import UsageError, UserError, WriteError
from gemviz.files.documents import is_document, read_document
from gemviz.files.exports import json_text
from gemviz.files.models import model_bytes
from gemviz.files.tables.reader import read_table
from gemviz.files.writing import write_atomically
from gemviz.model.arrays import as_count
from gemviz.model.deployment.certified import Checked
from gemviz.model.methods.base import Method
from gemviz.model.methods.registry import PAPERS_METHOD
from gemviz.model.validation.cheats import cheat_named
from gemviz.model.validation.trials import MAX_TRIALS
from gemviz.model.work import completed
from gemviz.state.document.loading import ColumnChoice, drawable, needs_a_look

FROM_PYTHON = "From Python"
SOURCES = {"smoothed": SourceKind.SMOOTHED, "splits": SourceKind.SPLITS}
FilePath = str | os.PathLike[str]


class Certified:
    """A classifier with its guarantee, as `certify` returns it.

    Attributes:
        bound: With the chosen confidence, at most this share of new rows gets a wrong label.
            It is None if there is no guarantee, which `certify` then warns of.
        certificate: Bounds for each class, and on the right answers.
        statement: The guarantee in words, with every caveat.
        features: The columns that it reads.
        classes: The labels, of the type that they have in the table.
        unknown: What `predict` gives for no answer.
        notes: What was assumed, mended or left out.
    """

    def __init__(self, result: FitResult, notes: tuple[str, ...], source: Path | None) -> None:
        self._result = result
        self._source = source
        model = result.model
        self.bound = model.bound
        self.certificate = model.certificate
        self.statement = model.statement
        self.features = model.features
        self.classes = model.classes
        self.unknown = model.unknown
        self.notes = notes

    def predict(self, X: Any) -> NDArray[Any]:
        """Return one of `classes`, or `unknown`, for each row of a data frame or an array."""
        return self._result.model.predict(X)

    def check(self, X: Any) -> Checked:
        """Say which rows of `X` are declined and why, and whether they refute the guarantee."""
        return self._result.model.check(X)

    def save(self, path: FilePath) -> None:
        """Write the model as JSON, for `load_model` and `gemviz predict`."""
        with _builtin_errors():
            write_atomically(self._output(path), model_bytes(self._result.model))

    def report(self, path: FilePath) -> None:
        """Write the report as PDF. It needs no display."""
        # Use a worker: Qt starts only once in a process, and if that was without a display,
        # `show` could not work afterwards.
        with _builtin_errors(), Workers(1) as worker:
            check_offscreen()
            pdf = worker.submit(_report_pdf, report_of(self._result)).result()
            write_atomically(self._output(path), pdf)

    def to_dict(self) -> dict[str, Any]:
        """Return what `gemviz fit --json` prints."""
        return _as_json_types(self._result.fields())

    def __repr__(self) -> str:
        return "\n".join((*self._result.summary, f"{self._result.setting}."))

    def _repr_html_(self) -> str:
        result = self._result
        bound, *rest = map(escape, result.summary)
        by_class = [line.text for line in result.class_lines]
        details = {
            "By class": (*by_class, *result.overall_lines),
            "How the table was used": (f"Features: {', '.join(self.features)}.", *self.notes),
        }
        parts = [f'<p style="font-size:1.25em"><b>{bound}</b></p>', f"<p>{'<br>'.join(rest)}</p>"]
        parts.append(f'<p style="opacity:0.7">{escape(result.setting)}.</p>')
        for title, lines in details.items():
            items = "".join(f"<li>{escape(line)}</li>" for line in lines)
            if items:
                parts.append(f"<details><summary>{title}</summary><ul>{items}</ul></details>")
        # These classes keep Jupyter from setting a name between dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def _output(self, path: FilePath) -> Path:
        """Return the path to write to, unless it is the table itself."""
        file = Path(path)
        source = self._source
        if source and file.is_file() and source.is_file() and file.samefile(source):
            raise ValueError(f"path must not be the table itself, got {file}")
        return file


def certify(
    table: Any,
    label: str | None = None,
    *,
    risk: float | Mapping[Any, float] | None = None,
    **options: Any,
) -> Certified:
    """Fit a classifier with a guaranteed error rate, as `gemviz fit` does.

    Args:
        table: A data frame, or the path of a table or a document.
        label: The column of the classes. It is guessed, unless two columns could be it.
        risk: The most that the bound may be. By default it is 5% or, on a table that is too small
            for that, the least that its rows allow. A mapping gives some classes a risk each.
        options: The command's other options: `features`, `exclude`, `scores`, `positive`,
            `negative`, `method`, `ladder`, `learner`, `k`, `confidence`, `any_k`, `set_aside`,
            `view`, `standardise`, `shuffle` and `seed`; `groups`, as a column's name or a value for
            each row; and for reading, `separator`, `decimal`, `header`, `sheet`, `encoding`,
            `missing`, `keep_case` and `every_row`.

    Raises:
        ValueError: If the table cannot be read, or an argument does not suit it.
        RuntimeError: If the fit fails.

    Example:
        result = gemviz.certify("sample_data/penguins.csv", label="species", risk=0.05)
        result.save("model.json")
    """
    reading = reading_of_keywords(options)
    keywords = {name: value for name, value in options.items() if name not in READING_KEYWORDS}
    keywords |= {"label": label, "risk": risk}
    path = Path(table) if isinstance(table, str | os.PathLike) else None
    with _builtin_errors():
        if path and is_document(path):
            settled = settle_document(read_document(path), path.name, choices_of_keywords(keywords))
        else:
            rows = read_table(path, reading) if path else table_of_frame(table, reading)
            rows, keywords = with_groups(rows, keywords)
            title = path.name if path else FROM_PYTHON
            settled = settle_table(rows, title, choices_of_keywords(keywords))
        check_class_count(settled.data)
        check_goal(settled)
        result = fitted(settled.data, settled.recipe)
    if result.guarantee.withheld:
        warnings.warn(result.model.statement, UserWarning, stacklevel=2)
    return Certified(result, settled.notes, path)


def show(X: ArrayLike, y: ArrayLike, model: Any = None, **options: Any) -> None:
    """Open the window on these points. Without `k`, `risk` or a model, it first asks for the risk.

    With more than two features or classes, it asks which.
    In a script this returns when the window is closed. It returns at once under IPython's
    `%gui qt`, or in a program that has made its own QApplication.

    Args:
        X: A data frame or an array of shape (N, d). It may have words and gaps.
        y: Labels of any kind, shape (N,). Rows without one are skipped.
        model: A `GEMClassifier`, or a `HoldOutClassifier` with the default learner, that was
            fitted to these rows. The window fits it again, to all features, and asks nothing.
        options: In place of a model: `k` or `risk`, `confidence`, `any_k`, `method`, `ladder`,
            `learner`, `set_aside`, `view`, `standardise` and `random_state`, as the classifiers and
            commands have them; and `features`, a list of names or "all".

    Raises:
        ValueError: If an argument breaks one of these rules.
        RuntimeError: If no window can be opened, as without a display.
    """
    data, recipe, *_ = _settle_for_drawing(X, y, model, options)
    has_columns = model is not None or bool({"features", "view"} & set(options))
    has_goal = model is not None or any(options.get(name) for name in ("k", "risk"))
    _check_that_a_window_can_open()

    from gemviz.ui.embedded import show_table

    ask = not has_goal or (not has_columns and needs_a_look(data.dataset))
    show_table(ColumnChoice(data.dataset, recipe.preparation), recipe, ask=ask)


@dataclass(frozen=True, repr=False)
class Page:
    """An interactive page, which a notebook displays. `html` is the whole file."""

    html: str

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.html.encode())

    def __repr__(self) -> str:
        return "A gemviz page: display it in a notebook, or save it as HTML."

    def _repr_html_(self) -> str:
        frame = 'title="gemviz" sandbox="allow-scripts" style="width:100%;height:760px;border:0"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'


def page(X: ArrayLike, y: ArrayLike, model: Any = None, **options: Any) -> Page:
    """Make the interactive page of these points, which it contains. It needs no display or Qt.

    The arguments are those of `show`. Unless they say otherwise, more than two features are shown
    in the learned view.
    """
    from gemviz.web.page import page_html, snapshot_of

    data, recipe, *_ = _settle_for_drawing(X, y, model, options)
    return Page(completed(page_html(snapshot_of(data, recipe))))


def validate(
    X: ArrayLike,
    y: ArrayLike,
    k: int,
    *,
    trials: int = 1000,
    seed: int = 0,
    source: str = "smoothed",
    cheat: str | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Test the error's law by Monte Carlo, and return what `gemviz validate --json` prints.

    Args:
        X, y, options: As for `show`. All features and classes are used, unless you name some.
        source: "smoothed" draws samples around the rows, and "splits" splits them at random.
        cheat: A premise to break on purpose: "answer-all", "copies", "best-start" or "shifted".
        executor: Runs the trials, with the same numbers on any. For Dask, give
            `client.get_executor()`. By default they run on this machine's processors.

    Raises:
        ValueError: If an argument is wrong.
        RuntimeError: If a trial or the executor fails.
    """
    if source not in SOURCES:
        raise ValueError(f"source must be one of {', '.join(SOURCES)}, got {source!r}")
    count = as_count("trials", trials, 1, MAX_TRIALS)
    seed = as_count("seed", seed, least=0)
    wanted = TrialOptions(SOURCES[source], trials=count, seed=seed, cheat=cheat_named(cheat))
    with _builtin_errors(), Workers() as workers:
        data, recipe, *_ = _settle_arrays(X, y, {**options, "k": k})
        plan = wanted.plan(data)
        return _as_json_types(completed(validation(plan, recipe, k, executor or workers)).fields())


def cross_validate(
    X: ArrayLike,
    y: ArrayLike,
    ks: Sequence[int],
    *,
    seed: int = 0,
    compare: bool = False,
    executor: Executor | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Run the paper's ten folds at each of `ks`, and return what `gemviz crossval --json` prints.

    `compare` adds the nearest neighbour and two SVMs. The method is GEM unless you name another.
    The rest is as for `validate`.
    """
    if {"k", "risk"} & set(options):
        raise ValueError("the values of k go in ks, got k or risk as well")
    with _builtin_errors(), Workers() as workers:
        data, recipe, *_ = _settle_arrays(X, y, options, PAPERS_METHOD)
        work = cross_validation(data.dataset, recipe, ks, seed, compare, executor or workers)
        return _as_json_types(completed(work).fields())


def _settle_arrays(
    X: ArrayLike, y: ArrayLike, keywords: dict[str, Any], method: Method | None = None
) -> Settled:
    table = table_of_arrays(X, y)
    table, keywords = with_groups(table, keywords | {"label": table.names[-1]})
    return settle_table(table, FROM_PYTHON, choices_of_keywords(keywords), method)


def _settle_for_drawing(X: ArrayLike, y: ArrayLike, model: Any, options: dict[str, Any]) -> Settled:
    """Prepare the points now, so that what is wrong reaches the caller."""
    if model is not None and options:
        raise ValueError(f"give either a model or options, got both a model and {list(options)}")
    keywords = options if model is None else keywords_of_estimator(model)
    with _builtin_errors():
        if model is None and keywords.get("features") is None and keywords.get("view") is None:
            plain = {"groups": keywords.get("groups"), "exclude": keywords.get("exclude")}
            dataset = _settle_arrays(X, y, plain, PAPERS_METHOD).data.dataset
            usual = ColumnChoice.usual(dataset).preparation
            keywords = keywords | {"features": usual.features, "view": usual.view}
        settled = _settle_arrays(X, y, keywords)
        data = drawable(settled.data, settled.recipe.method)
        if model is None and settled.choices.given("k", "risk"):
            check_goal(settled)
    if model is not None and (model.n_, len(model.classes_)) != (data.n, len(data.points.counts)):
        raise ValueError("X and y must be the rows that the model was fitted to, of ≤ 10 classes")
    return settled._replace(data=data)


def _check_that_a_window_can_open() -> None:
    """Raise a `RuntimeError` where Qt would abort the caller's process."""
    if threading.current_thread() is not threading.main_thread():
        raise RuntimeError("gemviz.show must be called from the main thread")
    if "PySide6.QtWidgets" in sys.modules:
        from gemviz.ui.embedded import has_application

        # It has its display, whatever the environment says.
        if has_application():
            return
    try:
        check_display()
    except UserError as error:
        raise RuntimeError(str(error)) from None


def _report_pdf(report: Report) -> bytes:
    from gemviz.ui.export.headless import render_report

    return render_report(report)


@contextmanager
def _builtin_errors() -> Iterator[None]:
    """Turn the commands' errors into those that Python's callers expect."""
    try:
        yield
    except WriteError as error:
        raise OSError(str(error)) from None
    except UserError as error:
        if isinstance(error, UsageError | ValueError):
            raise ValueError(str(error)) from None
        raise RuntimeError(str(error)) from None


def _as_json_types(fields: dict[str, Any]) -> dict[str, Any]:
    plain: dict[str, Any] = json.loads(json_text(fields))
    return plain
