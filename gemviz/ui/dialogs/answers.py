"""Tells what became of a new table's rows, in the words of `gemviz predict`."""

import html
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from gemviz.analysis.classify import Classified
from gemviz.ui.dialogs.basic import Answer, ask
from gemviz.ui.theme import Theme


def show_answers(
    parent: QWidget, title: str, classified: Classified, answers: Sequence[Answer]
) -> None:
    """Show the summary. If no guarantee covers the answers, the reason goes first, in red."""
    warnings = _warnings(classified)
    lines = [*warnings, *(line for line in classified.summary if line not in warnings)]
    icon = QMessageBox.Icon.Warning if warnings else QMessageBox.Icon.Information
    box = ask(parent, title, "\n\n".join(lines), answers, icon)

    parts = []
    for index, line in enumerate(box.text().split("\n\n")):
        text = html.escape(line, quote=False)
        if index < len(warnings):
            text = f"<b style='color: {Theme.of(parent).error}'>{text}</b>"
        parts.append(f"<p>{text}</p>")
    if classified.score:
        parts.append(_table(classified.score.cells()))
    box.setTextFormat(Qt.TextFormat.RichText)
    box.setText("".join(parts))


def _warnings(classified: Classified) -> list[str]:
    """Pick from the summary the line that denies the guarantee, and any refutations after it."""
    if classified.is_covered:
        return []
    if refuted := classified.checked.refuted:
        return [classified.summary[classified.summary.index(refuted[0]) - 1], *refuted]
    return [classified.model.promise.statement]


def _table(cells: Sequence[Sequence[str]]) -> str:
    """Set headings and rows. The first column holds names, the others numbers."""
    rows = []
    for index, texts in enumerate(cells):
        tag = "td" if index else "th"
        sides = ["left", *["right"] * len(texts)]
        pairs = zip(sides, map(html.escape, texts), strict=False)
        rows.append("".join(f"<{tag} align={side}>{text}</{tag}>" for side, text in pairs))
    return f"<table cellpadding=4><tr>{'</tr><tr>'.join(rows)}</tr></table>"
