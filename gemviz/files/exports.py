"""Points, trials, traces and regions as text for other programs. docs/files.md lists the fields."""

import json
import math
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np

from gemviz.files.csv_text import csv_text, name_cell, number_cells
from gemviz.model import GemFit, Region, TcmRun
from gemviz.model.arrays import Floats, Mask
from gemviz.model.guarantee import Guarantee
from gemviz.model.validation.trials import Trials


def points_csv(
    X: Floats, y_names: Sequence[str], feature_names: Sequence[str], label_name: str
) -> str:
    """Write the points `X` (n, d) at full precision, each with the name of its class."""
    cells = {name: name_cell(name) for name in set(y_names)}
    columns = [*map(number_cells, X.T.tolist()), (cells[name] for name in y_names)]
    return csv_text([*feature_names, label_name], columns)


def trials_csv(trials: Trials) -> str:
    """Write one row for each Monte-Carlo trial, counted from 1."""
    columns = {
        "trial": number_cells(range(1, len(trials) + 1)),
        "ideal_error": number_cells(trials.ideal_errors.tolist()),
        "real_error": number_cells(trials.real_errors.tolist()),
        "unknown": number_cells(trials.unknown.tolist()),
        "complete": _flags(trials.complete),
        "tied": _flags(trials.tied),
    }
    return csv_text(list(columns), columns.values())


def tcm_csv(
    run: TcmRun, X: Floats, feature_names: Sequence[str], class_names: Sequence[str], delta: float
) -> str:
    """Write one row for each step of a run, counted from 1.

    Args:
        X: The points in the order of the steps. Those past the run's end are left out.
        class_names: One for each of `run.labels`.
        delta: The significance at which to predict and count.
    """
    steps, counts = len(run), run.counts(delta)
    predicted = (" or ".join(compress(class_names, row)) for row in run.regions(delta).tolist())
    p_values = map(number_cells, run.p_values.T.tolist())
    columns = [
        ("step", number_cells(range(1, steps + 1))),
        *zip(feature_names, map(number_cells, X[:steps].T.tolist()), strict=True),
        ("class", (name_cell(class_names[index]) for index in run.truth.tolist())),
        *zip((f"p({name})" for name in class_names), p_values, strict=True),
        ("tau", number_cells(run.taus.tolist())),
        ("significance", number_cells([float(delta)] * steps)),
        ("prediction", map(name_cell, predicted)),
        ("errors", number_cells(counts.errors.tolist())),
        ("uncertain", number_cells(counts.uncertain.tolist())),
        ("empty", number_cells(counts.empty.tolist())),
        ("log10_martingale", number_cells((run.log_martingale / math.log(10)).tolist())),
    ]
    return csv_text([heading for heading, _ in columns], [cells for _, cells in columns])


def regions_json(
    fit: GemFit,
    guarantee: Guarantee,
    feature_names: Sequence[str],
    class_names: Sequence[str],
    illustrative: bool,
) -> str:
    """Write a classifier and its guarantee."""
    fields = fit_fields(fit, guarantee, feature_names, class_names, illustrative)
    return json.dumps(fields, indent=2, allow_nan=False) + "\n"


def fit_fields(
    fit: GemFit,
    guarantee: Guarantee,
    feature_names: Sequence[str],
    class_names: Sequence[str],
    illustrative: bool,
) -> dict[str, Any]:
    """Return the keys that docs/commands.md promises."""
    return {
        "n": fit.n,
        "k": fit.k,
        "ladder": fit.ladder,
        "features": list(feature_names),
        "classes": list(class_names),
        "regions": [_region_fields(region) for region in fit.regions],
        "support": [int(row) for row in fit.support],
        "complete": bool(fit.complete),
        "tied": bool(fit.tied),
        "guarantee": guarantee_fields(guarantee, illustrative),
    }


def guarantee_fields(guarantee: Guarantee, illustrative: bool) -> dict[str, Any]:
    return {
        "confidence": guarantee.confidence,
        "bound": guarantee.bound,
        "approximate": guarantee.approximate,
        "illustrative": illustrative,
    }


def _region_fields(region: Region) -> dict[str, object]:
    return {
        "step": region.step,
        "shape": region.shape,
        "base": int(region.base),
        "origin": region.origin.tolist(),
        "label": int(region.label),
        "active": [int(row) for row in region.active],
        "A": region.A.tolist(),
        "b": region.b.tolist(),
    }


def _flags(marks: Mask) -> Iterable[str]:
    return number_cells(marks.astype(np.intp).tolist())
