"""Running a command's trials on worker processes."""

from gemviz.cli.errors import CommandError
from gemviz.cli.progress import progress_bar
from gemviz.model import SolverError
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.trials import Trials, run_trials
from gemviz.state.background.workers import Workers


def run_on_workers(experiment: Experiment, count: int) -> Trials:
    try:
        with Workers() as workers, progress_bar(count, "trials") as show:
            return run_trials(experiment, count, workers, on_progress=show)
    except (SolverError, ValueError) as error:
        raise CommandError(f"A trial failed: {error}") from None
