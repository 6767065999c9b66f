"""What "Why?" opens in the Guarantee tab: three steps from the support points to k/N."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QRadioButton, QSizePolicy, QVBoxLayout, QWidget

from gemviz.analysis.why import what_stays
from gemviz.model.wording import exact_percent, joined
from gemviz.state.guarantee.why import STEPS, Step, Why
from gemviz.ui.widgets import Text, check_box, described, main_button, row_of, text_button


class StepWords(NamedTuple):
    """How a step is named and explained."""

    title: str
    explanation: str


WORDS: dict[Step, StepWords] = {
    "support": StepWords(
        "Only the support matters",
        "A few points decide where the regions end. They are ringed, and called support points. "
        "The slider's k is how many there may be.\n\n"
        "Throw all the others away, fit again, and see whether anything moves.",
    ),
    "ghost": StepWords(
        "A new point matters only if it is wrong",
        "A ghost point of the chosen class follows your pointer.\n\n"
        "Move it into a region of another class, where it gets a wrong answer. It becomes a "
        "support point, and the regions give way. Anywhere else, nothing moves.\n\n"
        "So the new points that get a wrong answer are just those that would be support points.",
    ),
    "leave_one_out": StepWords(
        "Leave one out, and count",
        "How often is a new point wrong? Let each of your points play the new one: take it out, "
        "fit the others again, and ask about it.\n\n"
        "Watch which points get a cross for a wrong answer.",
    ),
}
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
        self.words.setText(why.obstacle or self._explanation(why.step, is_over))
        if why.run and why.moment:
            turns = why.moment.turns
            so_far = f"{why.run.tally(turns).wrong:,} wrong of {turns:,} left out"
            self.tally.setText((is_over and why.run.mean_error) or so_far)

    def _explanation(self, step: Step, is_over: bool) -> str:
        run = self._why.run
        if run and is_over:
            return "\n\n".join((run.finding, run.argument, self._about_headline())).rstrip()
        result = self._why.result
        if step == "ghost" and result and result.data.is_editable:
            return joined(WORDS[step].explanation, "A click keeps the ghost.")
        if run:
            return joined(WORDS[step].explanation, f"Only {what_stays(run.result)} always stays.")
        return WORDS[step].explanation

    def _about_headline(self) -> str:
        run = self._why.run
        if run is None or not run.mean_error:
            return ""
        fit = run.result.fit
        guarantee = run.result.guarantee
        if (guarantee.bound or 0) <= fit.k / fit.n:
            return ""
        return (
            "One set of points errs more than that, and another less. The headline is higher, "
            f"so that it is true of {exact_percent(guarantee.confidence)} of all such sets."
        )
