"""Monte Carlo and cross-validation run to their ends by the model alone, to compare with."""

from gemviz.model.validation.crossval import cross_validating
from gemviz.model.validation.trials import TrialRun, Trials
from gemviz.model.work import completed


def run_trials(experiment, count, executor=None):
    run, parts = TrialRun(experiment, count, executor), []
    while not run.done:
        parts.append(run.poll(timeout=1.0))
    return Trials.joined(parts)


def cross_validate(protocol, executor=None, on_progress=None):
    return completed(cross_validating(protocol, executor, patience=1.0), on_progress)
