"""Sets a lesson on A4 as a worksheet: each step's words and pictures, with or without answers."""

import html
from contextlib import ExitStack, closing

from PySide6.QtGui import QPainter

from gemviz.drawing.charts.online import RUN_CHARTS
from gemviz.drawing.figures import CANVAS, LAW, STRANGENESS, FigureOptions, Subject, subject_of
from gemviz.drawing.palette import LIGHT
from gemviz.errors import FigureError
from gemviz.model.work import Work, reporting
from gemviz.state.document.lessons import Lesson, LessonStep
from gemviz.state.online.replay import Page
from gemviz.state.workspace import Workspace, without_a_window
from gemviz.ui.export.formats import new_pdf
from gemviz.ui.export.page import FigurePage
from gemviz.ui.export.renderer import FigureRenderer
from gemviz.ui.export.sheets import A4, WIDTH, Sheets, height_of, sheet_text
from gemviz.ui.lessons.words import question_html, solved_html
from gemviz.ui.rich_text import RichText

TEXT_SIZE = 42
# In points.
FIGURE_HEIGHT = 175
GAP = 10
_CHARTS = {kind.name: subject_of(kind) for kind in RUN_CHARTS}
# The first chart of each page of the Online tab.
_ONLINE_SUBJECTS: dict[Page, Subject] = {
    "p-values": STRANGENESS,
    "errors": _CHARTS["walk"],
    "drift": _CHARTS["martingale"],
    "limits": _CHARTS["rates"],
}


def worksheet_pdf(lesson: Lesson, title: str, with_answers: bool) -> Work[bytes]:
    pdf, file = new_pdf(A4, title)
    with QPainter(pdf) as painter, without_a_window() as workspace:
        sheets = Sheets(pdf, painter)
        sheets.write(_heading(title, with_answers))
        for index, step in enumerate(lesson.steps):
            text = _words(step, index + 1, with_answers)
            work = _add_step(sheets, workspace, step, text)
            yield from reporting(work, index / len(lesson.steps))
    return bytes(file.data().data())


def _heading(title: str, with_answers: bool) -> RichText:
    text = sheet_text(TEXT_SIZE)
    about = "With the answers" if with_answers else f"Name: {'_' * 40}"
    text.lay_out(
        f"<p style='font-size: {2 * TEXT_SIZE}px'><b>{html.escape(title)}</b></p>"
        f"<p style='color: {LIGHT.muted}'>{about}</p>"
    )
    return text


def _words(step: LessonStep, number: int, with_answers: bool) -> RichText:
    text = sheet_text(TEXT_SIZE)
    body = f"<p style='color: {LIGHT.accent}'><b>Step {number}</b></p>{question_html(step, text)}"
    if with_answers:
        body += solved_html(step, text)
    elif step.has_answer:
        unit = html.escape(step.exercise.unit) if step.exercise else ""
        body += f"<p style='color: {LIGHT.muted}'><br>Answer: {'_' * 60} {unit}</p>"
    text.lay_out(body)
    return text


def _add_step(sheets: Sheets, workspace: Workspace, step: LessonStep, text: RichText) -> Work[None]:
    workspace.state.restore(step.state)
    yield from workspace.jobs.finishing()
    with ExitStack() as stack:
        figures = yield from _figures(workspace, stack)
        sheets.top += GAP
        sheets.make_room(height_of(text) + (FIGURE_HEIGHT if figures else 0))
        sheets.write(text)
        if figures:
            sheets.make_room(FIGURE_HEIGHT)
            width = WIDTH // len(figures)
            for column, figure in enumerate(figures):
                yield from sheets.draw(figure, width, column * width)
            sheets.top += FIGURE_HEIGHT


def _figures(workspace: Workspace, stack: ExitStack) -> Work[list[FigurePage]]:
    """Return the canvas and the chart beside it, as far as the step has them."""
    renderer = FigureRenderer(workspace)
    beside = _subject_beside_canvas(workspace)
    subjects = [CANVAS, beside] if beside else [CANVAS]
    figures = []
    for subject in subjects:
        options = FigureOptions(subject, "pdf", 2 * (WIDTH // len(subjects)), 2 * FIGURE_HEIGHT)
        try:
            figure = yield from renderer.page(options)
        except FigureError:
            continue
        figures.append(stack.enter_context(closing(figure)))
    return figures


def _subject_beside_canvas(workspace: Workspace) -> Subject | None:
    if workspace.display.scene.beside or workspace.why.step:
        return None
    if workspace.display.tab != "online":
        return LAW
    return _ONLINE_SUBJECTS[workspace.replay.page]
