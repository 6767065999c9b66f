"""The words of a lesson's step as HTML, for the window and for a worksheet."""

import html
from string import ascii_uppercase

from gemviz.state.document.lessons import LessonStep
from gemviz.ui.rich_text import RichText

# Longer choices each get a line.
LONGEST_ROW_OF_CHOICES = 60


def question_html(step: LessonStep, text: RichText, remark: str = "") -> str:
    """Return the caption, any choices with their letters, and a `remark` in HTML."""
    choices = step.exercise.choices if step.exercise else ()
    lettered = [
        f"<b>{letter}</b>&nbsp;&nbsp;{html.escape(choice)}"
        for letter, choice in zip(ascii_uppercase, choices, strict=False)
    ]
    between = "<br>" if len("".join(choices)) > LONGEST_ROW_OF_CHOICES else "&nbsp;" * 8 + " "
    row = between.join(filter(None, [*lettered, remark]))
    return text.html_of(step.caption) + (f"<p>{row}</p>" if row else "")


def answer_html(step: LessonStep, text: RichText, lead: str = "") -> str:
    """Return the exercise's solution and the author's answer, after any words that `lead`."""
    answer = text.html_of(step.answer)
    exercise = step.exercise
    if exercise is None:
        return answer
    solution = exercise.solution.rstrip(".")
    if exercise.choices:
        solution = f"{ascii_uppercase[int(exercise.right)]}: {solution}"
    start = f"<p><b>{html.escape(f'{lead} {solution}'.strip())}.</b> "
    if answer.startswith("<p>"):
        return start + answer.removeprefix("<p>")
    return f"{start}</p>{answer}"
