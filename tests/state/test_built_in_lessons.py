"""Each step of a built-in lesson shows what it says, and every number in its words is checked."""

import re
from math import comb

import numpy as np
import pytest
from scipy import stats

from gemviz.analysis.runs import Run
from gemviz.drawing.layers import Interval, WrongArea
from gemviz.drawing.rich_text import caption_html, picture
from gemviz.files.resources import LESSONS
from gemviz.model.tcm.best_possible import best_rates
from gemviz.model.tcm.martingale import ALARM
from gemviz.model.validation.cheats import STARTS_TRIED
from gemviz.state.online.replay import Backdrop
from tests.running import run_trials


class Facts:
    """What the workspace shows at a step."""

    def __init__(self, workspace):
        self.workspace = workspace
        self.result = workspace.fitting.result
        self.n, self.k = self.result.fit.n, self.result.fit.k
        self.unanswered = self.result.unknown_points
        self.run = workspace.monte_carlo.current
        self.why = workspace.why
        self.tried = workspace.try_out.outcomes
        self.delta = workspace.online.options.delta
        self.seen = workspace.replay.playhead.seen
        self.confidence = 100 * workspace.document.recipe.confidence

    @property
    def bound(self):
        """In percent, as the headline has it."""
        return float(re.search(r"([0-9.]+)%", self.result.guarantee.headline("")[0])[1])

    @property
    def trials(self):
        return len(self.run.trials)

    @property
    def follows_the_law(self):
        recipe = self.workspace.document.recipe
        return all(run.result(recipe).verdict.passed for run in self.workspace.monte_carlo.runs)

    @property
    def over(self):
        bound = stats.beta(self.k, self.n - self.k).ppf(0.95)
        return int((self.run.trials.real_errors > bound).sum())

    def cheats(self, name):
        is_broken = stats.binomtest(self.over, self.trials, 0.05, "greater").pvalue < 1e-4
        return is_broken and self.run.experiment.cheat.name == name

    @property
    def tcm(self):
        return self.workspace.tcm.result

    def sizes(self, delta=None):
        return (self.tcm.run.p_values[: self.seen] > (delta or self.delta)).sum(axis=1)

    @property
    def errors(self):
        of_truth = self.tcm.run.p_values[np.arange(self.seen), self.tcm.points.y[: self.seen]]
        return int((of_truth <= self.delta).sum())

    @property
    def shows_pictures(self):
        return self.workspace.replay.backdrop is Backdrop.PICTURES

    def shows(self, layer):
        return self.workspace.display.scene.layer(layer) is not None

    def with_k(self, k):
        self.workspace.document.set_k(k)
        self.workspace.jobs.finish()
        return Facts(self.workspace)


def whole_percent(share):
    return round(100 * share)


def trades(before):
    bound = before.bound
    after = before.with_k(2 * before.k)
    return after.unanswered < before.unanswered and after.bound > bound


def swaps_after(facts):
    """Return the step after which a point's nearest earlier neighbour least often agrees."""
    X, y = facts.tcm.X, facts.tcm.points.y

    def agreement(cut):
        nearest = np.linalg.norm(X[cut:, None] - X[:cut], axis=2).argmin(axis=1)
        return (y[cut:] == y[nearest]).mean()

    return min(range(50, len(y), 50), key=agreement)


def best_uncertain(facts):
    return best_rates(facts.result.points.population, [facts.delta]).uncertain[0]


# For each step: whether it shows what it says, and then the numbers in its words.
CLAIMS = {
    "tour": [
        lambda f: [0 < f.unanswered < 0.5],
        lambda f: [f.workspace.construction.count == 1],
        lambda f: [trades(f), f.k],
        lambda f: [
            100 * f.tried.error < f.bound,
            *(sum(f.tried.counts), len(f.tried.wrong), 100 * f.tried.error, f.bound),
        ],
        lambda f: [f.follows_the_law, f.trials],
        lambda f: [f.seen > 0, 100 * f.delta],
        lambda f: [True],
    ],
    "law": [
        lambda f: [
            f.shows(Interval),
            draws := f.run.plan.options.draws,
            draws + 1,
            2,
            round(200 / (draws + 1), 1),
        ],
        lambda f: [f.follows_the_law, f.trials, f.run.plan.options.draws, f.run.experiment.law.k],
        lambda f: [len(f.result.fit.support) == f.k, f.k],
        lambda f: [f.shows(WrongArea), f.n, f.k, 100 * f.k / f.n, 1000, 12, 100 * 12 / 1000],
        lambda f: [f.follows_the_law and (f.n, f.k) == (200, 5), f.trials],
        lambda f: [f.follows_the_law and f.workspace.monte_carlo.comparing],
        lambda f: [
            0 <= f.bound - 100 * stats.beta(f.k, f.n - f.k).ppf(0.95) < 0.1,
            f.confidence,
            f.bound,
        ],
    ],
    "why": [
        lambda f: [f.why.step == "support", f.n, len(f.result.fit.support)],
        lambda f: ["are the same" in f.workspace.display.scene.caption, f.k],
        lambda f: [f.why.ghost.answer == f.why.ghost.label and not f.why.ghost.is_support],
        lambda f: [f.why.ghost.answer == 1 - f.why.ghost.label and f.why.ghost.is_support],
        lambda f: [f.why.moment.stage == "lifted"],
        lambda f: [
            f.why.run.wrong_are_support and f.why.moment.stage == "over",
            f.k,
            500,
            20,
            100 * 20 / 500,
        ],
        lambda f: [f.shows(WrongArea)],
        lambda f: [f.why.only_support],
        lambda f: [f.follows_the_law, f.trials, 0, 1],
    ],
    "risk": [
        lambda f: [f.unanswered > 0.15, f.k, f.bound],
        lambda f: [0 < f.unanswered < 0.15, f.k, f.bound],
        lambda f: [
            f.unanswered > 0.15,
            f.n,
            f.n / 10,
            100 * f.result.recipe.risk,
            f.k,
            whole_percent(f.unanswered),
        ],
        lambda f: [f.unanswered > 0.9 and f.result.points.population.noise == 0.5, f.bound],
        lambda f: [
            f.tried.error < 0.05,
            sum(f.tried.counts),
            len(f.tried.wrong),
            len(f.tried.right),
        ],
    ],
    "void": [
        lambda f: [
            f.follows_the_law,
            f.n,
            f.k,
            f.confidence,
            f.trials,
            100 - f.confidence,
            f.trials / 20,
            f.over,
        ],
        lambda f: [f.cheats("answer-all"), f.over, f.trials],
        lambda f: [f.cheats("copies"), f.n, f.n / 2, f.over, f.trials],
        lambda f: [f.cheats("best-start"), STARTS_TRIED, f.over, f.trials],
        lambda f: [f.cheats("shifted"), f.over, f.trials],
        lambda f: [f.run is None],
    ],
    "hold-out": [
        lambda f: [
            len(f.result.data.rows.features) == 2,
            *(len(f.result.points), len(f.result.data.whole.features)),
            *(100 * f.result.recipe.risk, whole_percent(f.unanswered)),
        ],
        lambda f: [
            f.n == pytest.approx(569 * 2 / 3, abs=1),
            len(f.result.data.rows.features),
            whole_percent(f.unanswered),
        ],
        lambda f: [not f.result.recipe.method.grows_regions, whole_percent(f.unanswered)],
        lambda f: [f.workspace.comparison.result.guarantee.bound == f.result.guarantee.bound],
    ],
    "online": [
        lambda f: [(f.tcm.run.p_values[f.workspace.replay.playhead.step] > f.delta).all()],
        lambda f: [(f.sizes() == 1).mean() > 0.5, 100 * f.delta],
        lambda f: [
            f.tcm.alarm_step > f.seen,
            100 * f.delta,
            f.seen,
            1000,
            f.delta * 1000,
            f.errors,
        ],
        lambda f: [200 < f.tcm.alarm_step <= f.seen, swaps_after(f), ALARM],
        lambda f: [f.errors - 20 > 2 * np.sqrt(19), f.seen, f.errors, f.delta * f.seen],
        lambda f: [
            f.tcm.alarm_step is None and (f.sizes() > 1).mean() > 0.8 and abs(f.errors - 20) < 5,
            f.errors,
        ],
    ],
    "digits": [
        lambda f: [
            f.shows_pictures and f.sizes()[-1] == 1,
            len(f.tcm.points),
            f.tcm.points.y[f.seen - 1],
        ],
        lambda f: [f.shows_pictures and f.sizes()[-1] == 0],
        lambda f: [
            f.shows_pictures,
            100 * f.delta,
            round(f.delta * f.seen),
            f.seen,
            f.errors,
            (f.sizes() == 0).sum(),
        ],
        lambda f: [True, 100 * f.delta, f.errors, (f.sizes() > 1).sum(), (f.sizes(0.05) > 1).sum()],
        lambda f: [f.workspace.replay.page == "limits" and best_uncertain(f) > 0],
        lambda f: [
            (f.sizes() > 1).mean() > 2 * best_uncertain(f),
            100 * f.delta,
            whole_percent((f.sizes() > 1).mean()),
            whole_percent(best_uncertain(f)),
        ],
    ],
}


def numbers_in(step):
    """Return the numbers in a step's words, but for names and the 1 of a formula."""
    words = f"{step.caption} {step.answer} {step.exercise.solution if step.exercise else ''}"
    words = re.sub(r"Figure 4|CC BY 4\.0|-1\b|\b1-", "", words)
    return {float(n.replace(",", "")) for n in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", words)}


def steps_of(workspace, lesson):
    return workspace.store.read(lesson.path).parts["lesson"].steps


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_each_step_shows_what_it_says(workspace, lesson):
    for step, claim in zip(steps_of(workspace, lesson), CLAIMS[lesson.name], strict=True):
        workspace.state.restore(step.state)
        assert not workspace.monte_carlo.running
        workspace.jobs.finish()
        is_true, *numbers = claim(Facts(workspace))
        assert is_true, step.caption
        assert numbers_in(step) == {round(float(number), 6) for number in numbers}, step.caption
        assert "<code>" not in caption_html(
            f"{step.caption} {step.answer}", lambda *formula: "set" if picture(*formula) else ""
        )


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_the_saved_trials_are_those_that_a_fresh_run_gives(workspace, lesson):
    for step in steps_of(workspace, lesson):
        saved = step.state.parts["monte_carlo"]
        for record in filter(None, (*saved.kept, saved.current)):
            count = min(len(record.trials), 8)
            fresh = run_trials(Run(*record).experiment, count)
            assert record.trials.real_errors[:count] == pytest.approx(fresh.real_errors, abs=1e-3)


@pytest.mark.parametrize("j", [1, 2, 7])
def test_the_formula_of_the_proof_gives_the_moments_of_the_law(j):
    n, k = 300, 6
    m = n - 1
    assert comb(m + j - k, j) / comb(m + j, j) == pytest.approx(stats.beta(n - k, k).moment(j))
