"""The only use of gemviz's insides in this folder. When they change, change this file alone."""

from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from gemviz.model.validation.experiment import inspect_trial
from gemviz.state.workspace import Workspace
from tests.release.comparing import measuring_noise


def opened(path):
    """Open a document as the window does, and return what the window then holds, in plain values.

    saved: All its work in the layout of version 1. `format` and `version` may be left out.
    fit: GEM's `k`, `support`, `bound` and `approximate`, or None without points.
    tcm: The final counts `errors`, `uncertain` and `empty`, or None without points.
    runs: For each kept run and then the current one, its saved trials computed afresh: the
        lists `ideal_errors`, `real_errors` and `complete`, and the first trial's `X` and `y`.
    """
    with closing(Workspace()) as workspace, TemporaryDirectory() as folder:
        # By way of today's format, which must lose nothing either.
        again = Path(folder, "again.gemviz")
        store = workspace.store
        for action, file in ((store.open, path), (store.save, again), (store.open, again)):
            action(file)
            workspace.jobs.finish()
        gem, tcm = workspace.fitting.result, workspace.tcm.result
        counts = tcm and tcm.run.counts(workspace.online.options.delta)._asdict()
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
            "saved": as_version_1(workspace),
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


def results(path):
    """Return the results of a document as it opens, and then at each step of its lesson."""
    with closing(Workspace()) as workspace:
        workspace.store.restore(workspace.store.read(path))
        found = [results_on_show(workspace)]
        for index in range(len(workspace.lessons.lesson.steps)):
            workspace.lessons.go_to(index)
            found.append(results_on_show(workspace))
        return found


def save_again(path, again):
    with closing(Workspace()) as workspace:
        workspace.store.restore(workspace.store.read(path))
        workspace.store.save(again)
        workspace.jobs.finish()


def results_on_show(workspace):
    """`runs` has the errors of each run's saved trials, computed afresh, within `noise`."""
    workspace.jobs.finish()
    result, runs = workspace.fitting.result, workspace.monte_carlo.runs
    counts = workspace.tcm.result.run.counts(workspace.online.options.delta)
    return {
        "features": result.data.rows.feature_names,
        "classes": result.points.class_names,
        "lines": result.points.lines,
        "k": result.fit.k,
        "support": result.fit.support,
        "bound": result.guarantee.bound,
        "caveats": [caveat["name"] for caveat in result.fields()["caveats"]],
        "answers": result.answers,
        "tcm": {name: totals[-1] for name, totals in counts._asdict().items()},
        "runs": [
            [inspect_trial(run.experiment, index).real_error for index in range(len(run.trials))]
            for run in runs
        ],
        "noise": [
            measuring_noise(run.experiment.n, run.experiment.k)
            if run.experiment.probe_count
            else None
            for run in runs
        ],
    }


def as_version_1(workspace):
    data, recipe = workspace.document.data, workspace.document.recipe
    runs, law, view = workspace.monte_carlo, workspace.law_view.options, workspace.viewport.home

    def run_of(run):
        own = run.plan.data is None or run.plan.data.same_as(data)
        return {
            "options": options_of(run.plan.options),
            "n": run.plan.n,
            "k": run.experiment.k,
            "ladder": run.experiment.method.ladder,
            "points": None if own else points_of(run.plan.data),
            **asdict(run.trials),
        }

    return {
        "illustrative": bool(data.points.hand_edits),
        "gem": asdict(recipe) | recipe.method.settings,
        "tcm": asdict(workspace.online.options),
        "view": view._asdict(),
        "points": points_of(data),
        "validation": {
            "options": options_of(runs.options),
            "kept": [run_of(run) for run in runs.kept],
            "current": runs.current and run_of(runs.current),
            "outdated": runs.outdated,
            "show_ideal": law.ideal,
            "show_real": law.real,
            "cumulative": law.cumulative,
            "pinned": [(pinned.n, pinned.k) for pinned in law.pinned],
        },
    }


def points_of(data):
    points, rows = data.points, data.rows
    classes = {"names": rows.class_names, "of_row": rows.y}
    return {
        "x": points.X[:, 0],
        "y": points.X[:, 1],
        "labels": points.y,
        "title": points.title,
        "axis_names": points.feature_names,
        "class_names": points.class_names,
        "caveats": sorted(points.hand_edits),
        "standardised": data.preparation.standardised,
        "population": population_of(points.population),
        "seed": points.seed,
        "shuffle_seed": points.shuffle_seed,
        "all_classes": classes if data.single_class else None,
    }


def options_of(options):
    named = {"source": options.kind.name.lower(), "population": population_of(options.population)}
    named["shifted"] = options.cheat is not None and options.cheat.name == "shifted"
    return {name: getattr(options, name) for name in ("draws", "trials", "seed")} | named


def population_of(population):
    return population and vars(population) | {"mechanism": population.mechanism.name}
