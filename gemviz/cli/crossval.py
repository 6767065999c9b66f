"""`gemviz crossval FILE -k K [K ...]`: the paper's ten-fold cross-validation."""

import argparse
from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import Path

from gemviz.analysis.choices import check_class_count
from gemviz.analysis.crossvalidate import (
    CLASS_COLUMN,
    CLASS_HEADINGS,
    COMPARISON_HEADINGS,
    COMPARISON_NOTE,
    SCORE_HEADINGS,
    WORDY_COLUMNS,
    CrossValidationResult,
    Heading,
    cross_validation,
)
from gemviz.analysis.workers import Workers
from gemviz.cli.display import check_offscreen
from gemviz.cli.inputs import choices_of, load
from gemviz.cli.options import (
    add_json_option,
    add_learning_options,
    add_method_options,
    add_seed_option,
    add_table_options,
    figure_format,
    whole_number,
)
from gemviz.cli.output import aligned, paragraphs, progress_bar, tell, wrapped
from gemviz.drawing.figures import CANVAS
from gemviz.errors import UserError
from gemviz.files.exports import json_text
from gemviz.files.writing import write_atomically
from gemviz.model.methods.registry import PAPERS_METHOD
from gemviz.model.statements.caveats import caveat_texts
from gemviz.model.validation.folds import training_size
from gemviz.model.wording import listed_names
from gemviz.model.work import completed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-k",
        dest="ks",
        metavar="K",
        type=whole_number,
        nargs="+",
        action="extend",
        help="the numbers of support points to try, each less than a fold's training rows "
        "(default: the one for a risk of 5%%, or as in the document)",
    )
    add_seed_option(parser, of="the shuffle")
    parser.add_argument(
        "--compare",
        action="store_true",
        help="also test the nearest neighbour and two SVMs, as in the paper's Table 10",
    )
    add_learning_options(parser, "in each fold, on the rows that it sets aside")
    add_method_options(parser, default=PAPERS_METHOD.name)
    add_json_option(parser)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="also plot to a .png, .svg or .pdf file"
    )
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    plot_format = None
    if arguments.output:
        plot_format = figure_format(arguments.output, CANVAS.formats)
        # Check before the long run, rather than fail after it.
        check_offscreen()
    data, recipe, notes, *_ = load(
        arguments, replace(choices_of(arguments), keep_order=True), PAPERS_METHOD
    )
    tell(*notes)
    check_class_count(data)
    ks = arguments.ks or [recipe.k_for(training_size(len(data.file_order), data.share))]
    with Workers() as workers, progress_bar() as show:
        work = cross_validation(
            data.dataset, recipe, ks, arguments.seed, arguments.compare, workers
        )
        result = completed(work, show)
    print(json_text(result.fields()) if arguments.json else _text(result))
    if plot_format and result.outcome.scores:
        from gemviz.ui.export.headless import render_cross_validation

        write_atomically(arguments.output, render_cross_validation(result, plot_format))
    if result.failure_note:
        raise UserError(result.failure_note)
    return 0


def _text(result: CrossValidationResult) -> str:
    features = f"Features: {listed_names(result.data.rows.feature_names)}."
    return paragraphs(
        wrapped(result.subject, features, result.setting),
        _table(SCORE_HEADINGS, result.score_cells()),
        _table(CLASS_HEADINGS, result.class_cells(), CLASS_COLUMN),
        wrapped(*caveat_texts(result.caveats)),
        _table(COMPARISON_HEADINGS, result.comparison_cells(), WORDY_COLUMNS),
        wrapped(COMPARISON_NOTE) if result.outcome.protocol.compare else [],
    )


def _table(
    headings: Sequence[Heading], cells: Sequence[Sequence[str]], text_columns: Container[int] = ()
) -> list[str]:
    return aligned([[heading.text for heading in headings], *cells], text_columns) if cells else []
