"""`gemviz render FILE -o OUT`: draw a figure, an animation or a page, with no display."""

import argparse
import re
from pathlib import Path

from gemviz.analysis.validate import TrialOptions
from gemviz.cli.display import check_offscreen
from gemviz.cli.inputs import load_for_a_fit
from gemviz.cli.options import (
    add_fit_options,
    add_table_options,
    checked_trials,
    figure_format,
    refuse,
    whole_number,
)
from gemviz.cli.output import NO_GUARANTEE, progress_bar, tell, wrapped
from gemviz.drawing.figures import (
    ANIMATIONS,
    CLASSES,
    FORMATS,
    HISTOGRAM,
    PLOTS,
    PRESETS,
    FigureOptions,
    preset_size,
    usual_size,
)
from gemviz.drawing.palette import MAX_CLASSES
from gemviz.errors import FigureError, UsageError, WriteError
from gemviz.files.documents import is_document
from gemviz.files.writing import write_atomically
from gemviz.model.data.prepared import Prepared
from gemviz.model.methods.recipe import Recipe
from gemviz.model.statements.caveats import caveat_texts, reasons_to_withhold
from gemviz.model.work import completed

SUBJECTS = {subject.name: subject for subject in (*PLOTS, *ANIMATIONS)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_fit_options(parser)
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="the file to write, ending in .png, .svg, .pdf, .gif or, for a page, .html",
    )
    target.add_argument(
        "--lessons",
        type=Path,
        metavar="FOLDER",
        help="in place of FILE and -o: write the pages of all built-in lessons, with an index.html",
    )
    which = parser.add_mutually_exclusive_group()
    for option, subjects, formats in (
        ("--plot", PLOTS, "a PNG, SVG or PDF"),
        ("--animation", ANIMATIONS, "a GIF"),
    ):
        which.add_argument(
            option,
            dest="subject",
            choices=[subject.name for subject in subjects],
            help=f"what {formats} shows (default: {subjects[0].name})",
        )
    plot_size = "{}x{}".format(*usual_size(PLOTS[0]))
    gif_size = "{}x{}".format(*usual_size(ANIMATIONS[0]))
    parser.add_argument(
        "--size",
        type=_size,
        metavar="WxH",
        help=f"in pixels, or for a PDF in points; or a slide's shape, {' or '.join(PRESETS)} "
        f"(default: {plot_size}, or {gif_size} for a GIF)",
    )
    parser.add_argument("--dark", action="store_true", help="draw on a dark background")
    parser.add_argument(
        "--no-caption", action="store_true", help="leave out the caption, but for any caveats"
    )
    parser.add_argument("--no-legend", action="store_true", help="leave out the legend")
    parser.add_argument(
        "--trials",
        type=whole_number,
        metavar="M",
        help="how many samples the histogram or the classes' plot has "
        f"(default: {TrialOptions.trials}; a page has none)",
    )
    add_table_options(parser, optional=True)


def run(arguments: argparse.Namespace) -> int:
    if arguments.lessons:
        return _write_lessons(arguments)
    if arguments.file is None:
        raise UsageError("Give the FILE to draw: a table or a document.")
    if figure_format(arguments.output, (*FORMATS, "html")) == "html":
        return _write_page(arguments)
    options = _options(arguments)
    if options.subject in (HISTOGRAM, CLASSES):
        trials = _trials(arguments) or TrialOptions()
    else:
        trials = None
        refuse(arguments, ("trials",), "goes only with --animation histogram or --plot classes")
    check_offscreen()
    data, recipe = _drawable(arguments)

    from gemviz.ui.export.headless import render

    with progress_bar() as show:
        figure = render(data, recipe, options, show, trials)
    write_atomically(arguments.output, figure)
    return _exit_code(data)


def _write_lessons(arguments: argparse.Namespace) -> int:
    from gemviz.web.course import INDEX, course_pages

    folder: Path = arguments.lessons
    plain = argparse.ArgumentParser()
    add_arguments(plain)
    defaults = vars(plain.parse_args(["--lessons", "."]))
    del defaults["lessons"]
    if any(getattr(arguments, name) != default for name, default in defaults.items()):
        raise UsageError("--lessons takes no FILE and no other option.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WriteError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    with progress_bar() as show:
        pages = completed(course_pages(), show)
    for name, page in pages.items():
        write_atomically(folder / name, page.encode())
    tell(f"Wrote {len(pages)} pages. Open {folder / INDEX}, or copy the folder to a web space.")
    return 0


def _write_page(arguments: argparse.Namespace) -> int:
    from gemviz.state.workspace import without_a_window
    from gemviz.web.page import page_html, snapshot_of

    if arguments.subject:
        raise UsageError("--plot and --animation do not go with a page, which has them all.")
    refuse(arguments, ("size", "dark", "no_caption", "no_legend"), "does not go with a page")
    trials = _trials(arguments)
    data, recipe = _drawable(arguments)
    snapshot = None
    if is_document(arguments.file):
        with without_a_window() as workspace:
            saved = workspace.store.read(arguments.file)
        if saved.recipe == recipe and not (trials or arguments.label):
            snapshot = saved
        elif saved.parts["lesson"].steps:
            tell("Left out the document's lesson, since the options change its recipe.")
    snapshot = snapshot or snapshot_of(data, recipe, trials)
    with progress_bar() as show:
        write_atomically(arguments.output, completed(page_html(snapshot), show).encode())
    tell(f"{arguments.output.name} contains the points, for anyone who gets it.")
    return _exit_code(data)


def _exit_code(data: Prepared) -> int:
    """Return the exit code, after printing why there is no guarantee if there is none."""
    reasons = caveat_texts(reasons_to_withhold(data))
    tell(*wrapped(*reasons))
    return NO_GUARANTEE if reasons else 0


def _drawable(arguments: argparse.Namespace) -> tuple[Prepared, Recipe]:
    """Load the data and the recipe, refusing more classes than a figure can show."""
    data, recipe, notes, *_ = load_for_a_fit(arguments)
    tell(*notes)
    count = len(data.points.class_names)
    if count > MAX_CLASSES:
        raise UsageError(
            f"A figure shows at most {MAX_CLASSES} classes, got {count}. "
            "Set one against the rest with --positive."
        )
    return data, recipe


def _options(arguments: argparse.Namespace) -> FigureOptions:
    suffix = figure_format(arguments.output, FORMATS)
    default_subject = ANIMATIONS[0] if suffix == "gif" else PLOTS[0]
    subject = SUBJECTS.get(arguments.subject) or default_subject
    size = arguments.size or usual_size(subject)
    width, height = preset_size(size, subject) if isinstance(size, str) else size
    caption = not arguments.no_caption
    legend = not arguments.no_legend
    try:
        return FigureOptions(subject, suffix, width, height, arguments.dark, caption, legend)
    except FigureError as error:
        raise UsageError(str(error)) from None


def _trials(arguments: argparse.Namespace) -> TrialOptions | None:
    count = arguments.trials
    return None if count is None else TrialOptions(trials=checked_trials(count))


def _size(text: str) -> tuple[int, int] | str:
    if text in PRESETS:
        return text
    if match := re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", text):
        return int(match[1]), int(match[2])
    raise argparse.ArgumentTypeError(
        f"must be a width and a height, as in 1920x1080, or {' or '.join(PRESETS)}, got {text!r}"
    )
