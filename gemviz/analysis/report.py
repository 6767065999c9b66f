"""The report of a fit, as headed paragraphs of plain text."""

import hashlib
import shlex
from pathlib import PurePath
from typing import NamedTuple

from gemviz.analysis.fit import FitResult
from gemviz.analysis.replay import classed_points
from gemviz.files.documents import SUFFIX
from gemviz.files.exports import points_csv
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.registry import GIVEN_SCORES
from gemviz.model.statements.guarantee import ASSUMPTIONS
from gemviz.model.statements.notes import notes_of
from gemviz.model.wording import (
    counted,
    exact_percent,
    joined,
    listed,
    number_name,
    quoted,
)
from gemviz.version import __version__

MAX_CLASSES_REPORTED = 10


class Section(NamedTuple):
    heading: str
    lines: list[str]


class Report(NamedTuple):
    result: FitResult
    title: str
    sections: list[Section]
    command: str


def report_of(result: FitResult) -> Report:
    points = result.data.points
    classes = [line.text for line in result.class_lines]
    if len(classes) > MAX_CLASSES_REPORTED:
        classes[MAX_CLASSES_REPORTED:] = ["The command's text and JSON give the other classes."]
    caveats = list(filter(None, (*result.small_print, result.coincidence_note)))
    counts = zip(points.class_names, points.counts, strict=True)
    sections = [
        Section("Bound", [result.promise, f"No answer: {result.unknown_shares}."]),
        Section("Certificate", [*classes, joined(*result.overall_lines) or "There is none."]),
        Section("Assumptions", [ASSUMPTIONS]),
        Section("Caveats", caveats or ["None were found."]),
        Section(
            "Data",
            [
                f"{points.title}: {counted(len(points), 'row')}, of "
                f"{listed([f'{quoted(name)} ({count:,})' for name, count in counts])}.",
                *notes_of(result.data),
                _hash(result),
            ],
        ),
        Section("Recipe", _recipe(result)),
    ]
    kind = "Classifier" if result.guarantee.withheld else "Certified classifier"
    return Report(result, f"{kind} for {points.title}", sections, _command(result))


def _is_as_read(dataset: Dataset) -> bool:
    """Tell whether the points are those of a file, unedited."""
    return bool(dataset.file_hash) and not dataset.hand_edits and dataset.source is None


def _hash(result: FitResult) -> str:
    """Identify the data by the hash of its file or, failing that, of its points."""
    dataset = result.data.dataset
    if _is_as_read(dataset):
        return f"SHA-256 of the table's file: {dataset.file_hash}"
    exported = points_csv(classed_points(result.data)).encode()
    return f"SHA-256 of the points, as exported to CSV: {hashlib.sha256(exported).hexdigest()}"


def _recipe(result: FitResult) -> list[str]:
    """Return the lines that say how the fit was made."""
    data = result.data
    recipe = result.recipe
    preparation = data.preparation
    defaults = type(recipe.method)().settings.items()
    # Only the options at their defaults, since `result.setting` names the others.
    settings = [f"{name} {value}" for name, value in recipe.method.settings.items() & defaults]
    if recipe.risk and not result.guarantee.withheld:
        settings.append(f"k chosen for a risk of {exact_percent(recipe.risk)}")
    if preparation.standardised:
        settings.append("standardised")
    if data.shuffle_seed is not None:
        settings.append(f"shuffled with seed {data.shuffle_seed}")
    if data.share:
        settings.append(f"rows set aside with seed {preparation.aside_seed}")
    return [
        f"{'; '.join((result.setting, *settings))}.",
        f"Features: {', '.join(map(quoted, data.rows.feature_names))}.",
        f"Made with gemviz {__version__}.",
    ]


def _command(result: FitResult) -> str:
    """Return the command that gives the same fit, and say what its FILE is if that has no name."""
    data = result.data
    recipe = result.recipe
    preparation = data.preparation
    dataset = data.dataset
    names = data.rows.feature_names
    suffix = PurePath(dataset.title).suffix.lower()
    # No flag keeps sorted rows in their order, as an old document may, or says what was tried.
    stays_sorted = bool(data.premises.sorted_by) and not data.order_is_mended
    if suffix != SUFFIX and (stays_sorted or recipe.looking.names or not _is_as_read(dataset)):
        return f"gemviz fit FILE{SUFFIX}  # this work, saved as a document"
    words = ["gemviz", "fit", dataset.title if suffix else "FILE"]
    if suffix != SUFFIX:
        words += dataset.read_with

    def column(name: str) -> str:
        return str(dataset.column_names.index(name) + 1) if "," in name else name

    meets_risk = bool(recipe.k_for_risk(data.n)) and not recipe.goes_by_class
    positive = preparation.positive
    if data.single_class and not preparation.negative:
        positive = data.single_class
    flags = {
        "label": dataset.label.name,
        "features": "all" if preparation.features is None else ",".join(map(column, names)),
        "exclude": ",".join(map(column, preparation.exclude)) or None,
        "group": preparation.group or None,
        "positive": positive,
        "negative": preparation.negative,
        "method": recipe.method.name,
        **recipe.method.settings,
        "view": preparation.view,
        "set-aside": _share_flag(data),
        "standardise": preparation.standardised,
        "shuffle": preparation.shuffle_seed is not None,
        "seed": data.shuffle_seed,
        "aside-seed": preparation.aside_seed if data.share else None,
        "risk": recipe.risk if meets_risk else None,
        "confidence": recipe.confidence,
        "any-k": recipe.any_k,
    }
    if recipe.method == GIVEN_SCORES:
        flags["scores"] = flags.pop("features")
        del flags["learner"]
    for flag, value in flags.items():
        if value is True:
            words.append(f"--{flag}")
        elif value is not None and value is not False:
            words.append(f"--{flag}={value}")
    if recipe.goes_by_class:
        words += [f"--risk={name}={risk}" for name, risk in recipe.class_risks]
    elif not meets_risk:
        words += ["-k", str(result.fit.k)]
    return shlex.join(words)


def _share_flag(data: Prepared) -> str | None:
    """Return the value for --set-aside, or None if the flag is not needed."""
    share = data.preparation.set_aside
    if share is None or (data.share and not share):
        return None
    return "1/3" if share == 1 / 3 else number_name(share)
