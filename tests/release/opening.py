"""The only use of gemviz's insides in this folder. When they change, change this file alone."""

from contextlib import closing

import msgspec

from gemviz.model.validation.inspection import inspect_trial
from gemviz.state.keeping.snapshot import to_saved
from gemviz.state.workspace import Workspace


def opened(path):
    """Open a document as the window does, and return what the window then holds, in plain values.

    saved: All its work in the layout of version 1. `format` and `version` may be left out.
    fit: GEM's `k`, `support`, `bound` and `approximate`, or None without points.
    tcm: The final counts `errors`, `uncertain` and `empty`, or None without points.
    runs: For each kept run and then the current one, its saved trials computed afresh: the
        lists `ideal_errors`, `real_errors` and `complete`, and the first trial's `X` and `y`.
    """
    with closing(Workspace()) as workspace:
        workspace.keeper.open(path)
        workspace.jobs.finish()
        gem, tcm = workspace.analysis.result, workspace.tcm.result
        counts = tcm and tcm.run.counts(workspace.document.tcm.delta)._asdict()
        runs = [
            [inspect_trial(run.experiment, index) for index in range(len(run.trials))]
            for run in workspace.monte_carlo.runs
        ]
        fit = gem and {
            "k": gem.fit.k,
            "support": list(gem.fit.support),
            "bound": gem.guarantee.bound,
            "approximate": gem.guarantee.approximate,
        }
        return {
            "saved": msgspec.to_builtins(to_saved(workspace.keeper.snapshot())),
            "fit": fit,
            "tcm": counts and {name: int(totals[-1]) for name, totals in counts.items()},
            "runs": [
                {
                    "ideal_errors": [trial.ideal_error for trial in trials],
                    "real_errors": [trial.real_error for trial in trials],
                    "complete": [trial.complete for trial in trials],
                    "X": trials[0].X.tolist(),
                    "y": trials[0].y.tolist(),
                }
                for trials in runs
            ],
        }
