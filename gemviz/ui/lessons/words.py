"""The words of a lesson's step as HTML, for the window and for a worksheet."""

from string import ascii_uppercase

from gemviz.drawing.rich_text import answer_html, phrase_html
from gemviz.state.document.lessons import LessonStep
from gemviz.ui.rich_text import RichText

# Longer choices each get a line.
LONGEST_ROW_OF_CHOICES = 60


def question_html(step: LessonStep, text: RichText, remark: str = "") -> str:
    """Return the caption, any choices with their letters, and a `remark` in HTML."""
    choices = step.choices
    lettered = [
        f"<b>{letter}</b>&nbsp;&nbsp;{phrase_html(choice, text.typeset)}"
        for letter, choice in zip(ascii_uppercase, choices, strict=False)
    ]
    between = "<br>" if len("".join(choices)) > LONGEST_ROW_OF_CHOICES else "&nbsp;" * 8 + " "
    row = between.join(filter(None, [*lettered, remark]))
    return text.html_of(step.caption) + (f"<p>{row}</p>" if row else "")


def solved_html(step: LessonStep, text: RichText, lead: str = "") -> str:
    """Return the exercise's solution and the author's answer, after any words that `lead`."""
    solution = ""
    if step.exercise:
        letter = f"{ascii_uppercase[int(step.exercise.right)]}: " if step.choices else ""
        solution = f"{lead} {letter}{step.exercise.solution}".strip()
    return answer_html(solution, step.answer, text.typeset)
