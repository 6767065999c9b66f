"""What "Why?" opens in the Guarantee tab: three steps from the support points to k/N."""

from functools import partial

from PySide6.QtWidgets import QRadioButton, QSizePolicy, QVBoxLayout, QWidget

from gemviz.state.guarantee.why import STEPS, Step, Why
from gemviz.state.guarantee.why_text import WORDS, explanation_of, tally_of
from gemviz.ui.widgets import Text, check_box, described, main_button, row_of, text_button

ABOUT_SWITCH = "Fade all the other points, and fit again without them"


class WhyPanel(QWidget):
    """The list of steps, over the open one's words and controls."""

    def __init__(self, why: Why) -> None:
        super().__init__()
        self._why = why
        # Long words must not make the window taller.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.steps: dict[Step, QRadioButton] = {}
        for number, step in enumerate(STEPS, 1):
            title, explanation = WORDS[step]
            button = described(QRadioButton(f"{number}. {title}"), title, explanation)
            button.clicked.connect(partial(self._open, step))
            self.steps[step] = button
        self.tally = Text(size=1.5, bold=True)
        self.words = Text(size=1.15)
        self.words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.switch = check_box("Use only the support points", ABOUT_SWITCH, why.use_only_support)
        self.play = text_button("Pause", "Pause, go on or start again", why.toggle_play)
        self.skip = text_button("Skip to the End", "Show the whole tally", why.skip)
        self.cancel = text_button("Cancel", "Stop leaving points out", why.cancel)
        self.next = main_button("Next", "Go on with the explanation", why.forward)
        self.done = text_button("Close", "Back to the charts (Esc)", why.close)

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 6)
        for button in self.steps.values():
            column.addWidget(button)
        column.addSpacing(6)
        column.addLayout(row_of(self.switch, self.play, self.skip, self.cancel, None))
        column.addWidget(self.tally)
        column.addWidget(self.words, stretch=1)
        column.addLayout(row_of(self.next, None, self.done))
        why.changed.connect(self._show)

    def _open(self, step: Step, _checked: bool = False) -> None:
        self._why.open(step)

    def _show(self) -> None:
        why = self._why
        if why.step is None:
            return
        self.steps[why.step].setChecked(True)
        is_last = why.step == STEPS[-1]
        is_over = why.moment is not None and why.moment.stage == "over"
        self.switch.setVisible(why.step == "support" and not why.obstacle)
        self.switch.setChecked(why.only_support)
        self.play.setVisible(is_last)
        self.play.setText("Pause" if why.playing else "Play")
        self.skip.setVisible(why.run is not None and not is_over)
        self.cancel.setVisible(why.computing)
        self.next.setVisible(not is_last)
        self.tally.setVisible(why.run is not None)
        self.words.setText(explanation_of(why))
        self.tally.setText(tally_of(why))
