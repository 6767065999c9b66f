"""Tells what became of a new table's rows, in the words of `gemviz predict` or `gemviz tcm`."""

import html
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QProgressBar,
    QRadioButton,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from gemviz.analysis.classify import Classified
from gemviz.analysis.sets import PredictionSets
from gemviz.drawing.captions import without_flags
from gemviz.model.tcm.measures import MEASURES
from gemviz.model.wording import exact_percent, printable
from gemviz.state.answers import AnswerKind, FileAnswers
from gemviz.state.online.tcm import OnlineOptions
from gemviz.ui.theme import Theme
from gemviz.ui.widgets import described, plain_label, row_of

Role = QDialogButtonBox.ButtonRole

# Each choice's name and explanation.
CHOICES = {
    AnswerKind.LABELS: (
        "One label or no answer",
        "The current classifier gives each row a label, or declines to answer",
    ),
    AnswerKind.SETS: (
        "Sets of labels (TCM)",
        "Each row gets all the labels that TCM cannot rule out: one, several or none",
    ),
}


class AnswersDialog(QDialog):
    """Shows the summary of the chosen kind of answer. It is accepted if that is to be saved."""

    def __init__(self, parent: QWidget, answers: FileAnswers) -> None:
        super().__init__(parent)
        self.setWindowTitle(printable(f"Answers for {answers.path.name}"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._answers = answers

        self.choices: dict[AnswerKind, QRadioButton] = {}
        for kind, (name, explanation) in CHOICES.items():
            choice = described(QRadioButton(name), name, explanation)
            choice.setChecked(kind is answers.kind)
            choice.toggled.connect(partial(self._choose, kind))
            self.choices[kind] = choice
        self.summary = QTextBrowser()
        self.summary.setAccessibleName("Summary")
        self.summary.document().setDocumentMargin(12)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress")
        buttons = QDialogButtonBox()
        self.save_button = buttons.addButton("Save as CSV…", Role.AcceptRole)
        self.save_button.setDefault(True)
        self.close_button = buttons.addButton("Close", Role.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        choice_row = row_of(plain_label("Answer with:"), *self.choices.values(), None)
        choice_row.setSpacing(16)
        layout = QVBoxLayout(self)
        layout.addLayout(choice_row)
        layout.addWidget(self.summary, stretch=1)
        layout.addLayout(row_of(self.progress, buttons))
        self.resize(620, 340)
        self.choices[answers.kind].setFocus()

        answers.changed.connect(self._show)
        self.finished.connect(lambda: answers.stop())
        self._show()

    def _choose(self, kind: AnswerKind, is_checked: bool) -> None:
        if is_checked:
            self._answers.choose(kind)

    def _show(self) -> None:
        answers = self._answers
        theme = Theme.of(self)
        is_working = not (answers.result or answers.problem)
        if answers.result:
            parts = _summary(answers.result, theme)
        elif answers.problem:
            headline = f"Cannot classify {answers.path.name}."
            parts = [_warning(headline, theme), _paragraph(answers.problem)]
        else:
            parts = [_paragraph(f"Classifying {answers.path.name}…")]
        if answers.kind is AnswerKind.SETS:
            lines = _options_in_words(answers.options)
            parts += [_paragraph(line, f"color: {theme.muted}; margin: 0") for line in lines]
        self.summary.setHtml("".join(parts))
        self.save_button.setEnabled(answers.result is not None)
        self.close_button.setText("Cancel" if is_working else "Close")
        self.progress.setVisible(is_working)
        # A maximum of 0 shows a bar that is busy without a share.
        self.progress.setMaximum(100 if answers.progress else 0)
        self.progress.setValue(round(100 * answers.progress))


def _options_in_words(options: OnlineOptions) -> list[str]:
    scope = "by class" if options.by_class else "not by class"
    ties = f"randomised with seed {options.seed}" if options.randomised else "deterministic"
    return [
        f"Options from the Online (TCM) tab: δ = {exact_percent(options.delta)}, {scope}, {ties}.",
        f"Measure: {MEASURES[options.measure].title}.",
    ]


def _summary(result: Classified | PredictionSets, theme: Theme) -> list[str]:
    """Set the summary as HTML. If no guarantee covers the answers, the reason goes first."""
    warnings = result.warnings
    parts = [_warning(line, theme) for line in warnings]
    parts += [_paragraph(line) for line in result.summary if line not in warnings]
    if isinstance(result, Classified) and result.score:
        parts.append(_table(result.score.cells()))
    return parts


def _warning(text: str, theme: Theme) -> str:
    return _paragraph(text, f"color: {theme.error}; font-weight: bold")


def _paragraph(text: str, style: str = "") -> str:
    return f"<p style='{style}'>{html.escape(printable(without_flags(text)))}</p>"


def _table(cells: Sequence[Sequence[str]]) -> str:
    """Set headings and rows. The first column holds names, the others numbers."""
    rows = []
    for index, texts in enumerate(cells):
        tag = "td" if index else "th"
        sides = ["left", *["right"] * len(texts)]
        pairs = zip(sides, (html.escape(printable(text)) for text in texts), strict=False)
        rows.append("".join(f"<{tag} align={side}>{text}</{tag}>" for side, text in pairs))
    return f"<table cellpadding=4 style='margin-top: 8px'><tr>{'</tr><tr>'.join(rows)}</tr></table>"
