"""`gemviz fit FILE`: print a fit and its guarantee, and write its model or report."""

import argparse
from pathlib import Path

from gemviz.analysis.fit import FitResult, fitted
from gemviz.analysis.report import report_of
from gemviz.analysis.why import LeaveOneOut, Refitter
from gemviz.cli.display import check_offscreen
from gemviz.cli.inputs import load_for_a_fit
from gemviz.cli.options import add_fit_options, add_json_option, add_table_options
from gemviz.cli.output import (
    NO_GUARANTEE,
    aligned,
    classes_with_counts,
    paragraphs,
    progress_bar,
    tell,
    wrapped,
)
from gemviz.errors import UsageError
from gemviz.files.exports import json_pieces
from gemviz.files.models import MODEL, model_bytes
from gemviz.files.writing import write_atomically
from gemviz.model.methods.registry import other_methods
from gemviz.model.wording import counted
from gemviz.model.work import completed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_fit_options(parser)
    parser.add_argument(
        "--details",
        action="store_true",
        help="also print the regions, the support points and the bounds for each class",
    )
    parser.add_argument(
        "--leave-one-out",
        action="store_true",
        help="also fit again without each row in turn, and name those that then get a wrong label",
    )
    add_json_option(parser)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="MODEL.json", help="also write a model, for predict"
    )
    parser.add_argument("--report", type=Path, metavar="OUT.pdf", help="also write a report")
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    """Fit the file, write and print the result, and return the exit code."""
    for path, suffix in ((arguments.output, MODEL.suffix), (arguments.report, ".pdf")):
        if path and path.suffix.lower() != suffix:
            raise UsageError(f"The name {path} must end in {suffix}.")
    if arguments.report:
        check_offscreen()
    data, recipe, notes, *_ = load_for_a_fit(arguments)
    try:
        result = fitted(data, recipe)
        _write_and_print(result, arguments)
    finally:
        # After the result, so that the bound comes first.
        tell(*notes)
    return NO_GUARANTEE if result.guarantee.withheld else 0


def _leave_one_out(result: FitResult) -> LeaveOneOut:
    left_out = LeaveOneOut(Refitter(result))
    with progress_bar(left_out.total, "rows") as show:
        completed(left_out.work(), show)
    return left_out


def _write_and_print(result: FitResult, arguments: argparse.Namespace) -> None:
    left_out = _leave_one_out(result) if arguments.leave_one_out else None
    if arguments.output:
        write_atomically(arguments.output, model_bytes(result.model))
    if arguments.report:
        from gemviz.ui.export.headless import render_report

        write_atomically(arguments.report, render_report(report_of(result)))
    if arguments.json:
        fields = result.fields()
        if left_out:
            fields["leave_one_out"] = left_out.fields()
        # The matrices of a wide table come to hundreds of megabytes of text.
        for piece in json_pieces(fields):
            print(piece, end="")
        print(flush=True)
    else:
        print(_text(result, arguments.details, left_out), flush=True)


def _text(result: FitResult, with_details: bool, left_out: LeaveOneOut | None) -> str:
    """Lay the result out as text, naming points by their lines in the file."""
    seed = result.data.shuffle_seed
    shuffled = "" if seed is None else f", shuffled with seed {seed}"
    summary = result.summary
    if result.why_few_answers:
        other = other_methods(result.recipe.method)[0]
        summary.append(f"{result.why_few_answers} Try --method {other.name}.")
    about_data = wrapped(
        result.setting + shuffled,
        f"Features: {', '.join(result.data.rows.feature_names)}",
        f"Classes: {classes_with_counts(result.data.points, 'row')}",
    )
    parts = [wrapped(*summary), about_data]
    if with_details:
        no_answer = [f"No answer: {result.unknown_shares}."]
        parts += [_regions(result), [*_support(result), *no_answer], _certificate(result)]
    if left_out:
        lines = _line_numbers(result, tuple(left_out.wrong(left_out.total)))
        parts.append(wrapped(left_out.finding, f"Their lines: {lines}.", left_out.argument))
    return paragraphs(*parts)


def _certificate(result: FitResult) -> list[str]:
    by_class = [line.text for line in result.class_lines]
    return wrapped("By class:", *by_class, *result.overall_lines) if by_class else []


def _regions(result: FitResult) -> list[str]:
    """Lay out a table with one row for each region."""
    rows = [
        (
            str(number),
            region.step,
            region.shape,
            result.points.class_names[region.label],
            _line_numbers(result, (region.base,)),
            _line_numbers(result, region.active),
        )
        for number, region in enumerate(result.fit.regions, start=1)
    ]
    headings = ("Region", "Step", "Shape", "Class", "Base line", "Active lines")
    return aligned([headings, *rows], left=range(len(headings))) if rows else []


def _support(result: FitResult) -> list[str]:
    support = result.fit.support
    noun = "lines" if len(support) > 1 else "line"
    where = f", on {noun} {_line_numbers(result, support)}" if support else ""
    return wrapped(f"Support: {counted(len(support), 'point')}{where}.", result.completion)


def _line_numbers(result: FitResult, rows: tuple[int, ...]) -> str:
    """List the lines of the file that these fitted rows came from."""
    return ", ".join(map(str, sorted(result.points.lines[list(rows)]))) or "none"
