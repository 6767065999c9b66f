"""What the Online tab says of the step on show, in the window and on the page."""

from gemviz.analysis.numbers import ValueResult
from gemviz.analysis.replay import StepInWords, certainty_in_words
from gemviz.analysis.steps import about_tau
from gemviz.model.tcm.values import MODELS
from gemviz.state.workspace import Workspace


def step_text(workspace: Workspace) -> tuple[StepInWords, list[str], list[str]]:
    """Return the prediction with its outcome, the sums of the p-values, and further details."""
    result = workspace.online_run.result
    head = workspace.replay.playhead
    delta = workspace.online.options.delta
    if isinstance(result, ValueResult) and head.replaying:
        sums = [result.sum_of(head.step)] if head.revealed else []
        details = [MODELS[result.run.model].strangeness]
        if result.run.chances(head.step)[1]:
            details.append(about_tau(result, head.step, delta))
        return result.reading(head.step, head.revealed, delta), sums, details
    answer = workspace.replay.asking.answer() if head.replaying else None
    if answer is None:
        return StepInWords("", ""), [], []
    details = [about_tau(answer.question.result, head.step, delta)]
    if answer.p_values is not None:
        details += certainty_in_words(answer.p_values)
    sums = [answer.sum_of(label) for label in answer.best_labels(2)]
    return answer.reading(head.revealed, delta), sums, details
