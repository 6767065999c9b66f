"""Sets a report on A4, with the canvas as its figure."""

import html
import re
import shlex
from collections.abc import Callable
from contextlib import closing

from PySide6.QtGui import QFontMetricsF, QPainter, QTextDocument

from gemviz.analysis.report import Report
from gemviz.drawing.captions import FigureText, without_flags
from gemviz.drawing.figures import CANVAS, FigureOptions
from gemviz.drawing.geometry import Extent
from gemviz.drawing.palette import LIGHT, MAX_CLASSES
from gemviz.drawing.scenes import fitted_scene
from gemviz.model.data.encoding import MAX_VIEWED
from gemviz.model.work import Work
from gemviz.ui.export.formats import new_pdf
from gemviz.ui.export.renderer import canvas_page
from gemviz.ui.export.sheets import (
    A4,
    FINENESS,
    HEIGHT,
    WIDTH,
    Sheets,
    height_of,
    sheet_font,
    sheet_text,
)

# In points.
FIGURE_HEIGHTS = 240, 330
TEXT_SIZES = range(38, 27, -2)


def report_pdf(report: Report) -> Work[bytes]:
    """Use one page, unless that takes type too small to read, as hundreds of features do."""
    points = report.result.data.points
    drawable = len(points.features) <= MAX_VIEWED and len(points.class_names) <= MAX_CLASSES
    for size in TEXT_SIZES:
        text = _sections(report, size)
        command = _command(report.command, size)
        if height_of(text) + height_of(command) <= HEIGHT - (FIGURE_HEIGHTS[0] if drawable else 0):
            break
    pdf, file = new_pdf(A4, report.title)
    with QPainter(pdf) as painter:
        sheets = Sheets(pdf, painter)
        sheets.write(text)
        # A page break would get into the copied command.
        sheets.make_room(height_of(command))
        sheets.write(command)
        if drawable:
            sheets.make_room(FIGURE_HEIGHTS[0])
            height = min(HEIGHT - sheets.top, FIGURE_HEIGHTS[1])
            scene = fitted_scene(report.result)
            options = FigureOptions(CANVAS, "pdf", 2 * WIDTH, 2 * height)
            words = FigureText(small_print=" ".join(scene.small_print))
            with closing(canvas_page([scene], [words], Extent.of(scene.points), options)) as page:
                yield from sheets.draw(page)
    return bytes(file.data().data())


def _document(body: str, size: int) -> QTextDocument:
    text = sheet_text(size)
    text.lay_out(body)
    return text


def _sections(report: Report, size: int) -> QTextDocument:
    headline, _ = report.result.guarantee.headline("")
    cell = f"style='padding: {size // 3}px {size // 3}px {size // 3}px 0'"
    rows = []
    for heading, lines in report.sections:
        text = "<br>".join(html.escape(without_flags(line)) for line in lines)
        rows.append(f"<tr><td width=15% {cell}><b>{heading}</b></td><td {cell}>{text}</td></tr>")
    return _document(
        f"<p style='color: {LIGHT.muted}'>{html.escape(report.title)}</p>"
        f"<p style='font-size: {5 * size // 2}px'><b>{headline}</b></p>"
        f"<table width=100% cellspacing=0>{''.join(rows)}</table>",
        size,
    )


def _command(command: str, size: int) -> QTextDocument:
    """Set it flush left and by itself, so that nothing else is copied with it."""
    length = QFontMetricsF(sheet_font(size)).horizontalAdvance
    lines = continued_lines(command, lambda line: length(line) <= FINENESS * WIDTH)
    text = html.escape("\n".join(lines))
    return _document(f"<b>Reproduce</b><div style='white-space: pre'>{text}</div><div></div>", size)


def continued_lines(command: str, fits: Callable[[str], bool]) -> list[str]:
    """Break a command into lines that end in a backslash, which a shell joins again."""
    if fits(command):
        return [command]
    lines = [""]
    for word in shlex.split(command):
        whole = f"{lines[-1]} {shlex.quote(word)}".lstrip()
        if fits(f"{whole} \\"):
            lines[-1] = whole
            continue
        lines[-1] += " \\"
        # A shell also joins the pieces of one word, if each has its own quotes.
        piece = ""
        for part in re.split("(?<=,)", word):
            for bit in [part] if fits(f"{shlex.quote(part)} \\") else part:
                if not fits(f"{shlex.quote(piece + bit)} \\"):
                    lines.append(f"{shlex.quote(piece)}\\")
                    piece = ""
                piece += bit
        lines.append(shlex.quote(piece))
    return lines
