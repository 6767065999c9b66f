"""Sets a report on one page of A4, with the canvas as its figure."""

import html
from contextlib import closing

from PySide6.QtCore import QSize
from PySide6.QtGui import QFont, QPainter, QTextDocument

from gemviz.analysis.report import Report
from gemviz.model.data.encoding import MOST_VIEWED
from gemviz.model.work import Work
from gemviz.state.captions import FigureText
from gemviz.state.figures import CANVAS, FigureOptions
from gemviz.state.loading import MOST_CLASSES
from gemviz.state.scene import fitted_scene
from gemviz.state.viewport import Extent
from gemviz.ui.export.formats import new_pdf
from gemviz.ui.export.page import export_theme, sized
from gemviz.ui.export.renderer import canvas_page

# In points.
A4 = QSize(595, 842)
MARGIN = 42
FIGURE_HEIGHTS = 240, 330
# The text is laid out this much larger, since fonts come in whole pixels.
FINENESS = 4
TEXT_SIZES = range(38, 7, -2)


def report_pdf(report: Report) -> Work[bytes]:
    result, width = report.result, A4.width() - 2 * MARGIN
    points, room = result.data.points, A4.height() - 2 * MARGIN
    drawable = 2 <= len(points.features) <= MOST_VIEWED and len(points.class_names) <= MOST_CLASSES
    text = _set(report, width, room - FIGURE_HEIGHTS[0] * drawable)
    text_height = round(text.size().height() / FINENESS)
    pdf, file = new_pdf(A4, report.title)
    with QPainter(pdf) as painter:
        painter.translate(MARGIN, MARGIN)
        painter.save()
        painter.scale(1 / FINENESS, 1 / FINENESS)
        text.drawContents(painter)
        painter.restore()
        if drawable:
            height = min(max(room - text_height, FIGURE_HEIGHTS[0]), FIGURE_HEIGHTS[1])
            scene, options = (
                fitted_scene(result),
                FigureOptions(CANVAS, "pdf", 2 * width, 2 * height),
            )
            words = FigureText(small_print=" ".join(scene.small_print))
            painter.translate(0, text_height)
            with closing(canvas_page([scene], [words], Extent.of(scene.points), options)) as page:
                yield from page.print_on(painter, width)
    return bytes(file.data().data())


def _set(report: Report, width: int, height: int) -> QTextDocument:
    """Set the text in the largest type that fits."""
    theme, (headline, _) = export_theme(dark=False), report.result.guarantee.headline("")
    # A break after a hyphen would spoil a flag for copying.
    words = (f"<nobr>{html.escape(word)}</nobr>" for word in report.command.split(" "))
    sections = [(title, "<br>".join(map(html.escape, lines))) for title, lines in report.sections]
    rows = "".join(
        f"<tr><td width=15%><b>{heading}</b></td><td>{text}</td></tr>"
        for heading, text in (*sections, ("Reproduce", " ".join(words)))
    )
    document = QTextDocument(documentMargin=0)
    for size in TEXT_SIZES:
        font = sized(theme.font, size)
        # A copied command must not have one letter for "fi".
        font.setStyleStrategy(font.styleStrategy() | QFont.StyleStrategy.PreferNoShaping)
        document.setDefaultFont(font)
        document.setHtml(
            f"<body style='color: {theme.ink}'><p style='color: {theme.muted}'>"
            f"{html.escape(report.title)}</p><p style='font-size: {5 * size // 2}px'>"
            f"<b>{headline}</b></p><table width=100% cellpadding={size // 3}>{rows}</table></body>"
        )
        document.setTextWidth(FINENESS * width)
        if document.size().height() <= FINENESS * height:
            break
    return document
