"""What the Monte Carlo tab says: before a run, during its first trials, and of its results."""

from typing import NamedTuple

from gemviz.analysis.runs import Run, against_honest, honest_behind
from gemviz.analysis.validate import OVERLAPPING, SourceKind
from gemviz.drawing.storyboard import FirstTrials
from gemviz.model.data.population import Population
from gemviz.model.methods.recipe import Recipe
from gemviz.model.statements.caveats import Caveat
from gemviz.model.statements.guarantee import ABOUT_CERTIFICATE
from gemviz.model.validation.cheats import ANSWER_ALL, Cheat
from gemviz.model.validation.mechanisms import HARD
from gemviz.model.validation.verdict import FEW_TRIALS, THRESHOLD
from gemviz.model.wording import counted, joined
from gemviz.state.monte_carlo.runs import MonteCarlo
from gemviz.state.workspace import Workspace

ABOUT_INTERVAL = (
    "This is the law's simplest case. Two draws, the smallest and the largest, fix the interval, "
    "as k support points fix a classifier. A new draw that falls outside it is the error."
)
ABOUT_COMPARISON = (
    "The data differ in shape, in spread and in noise. Yet the errors pile up under one curve, "
    "since the law depends on N and k alone."
)
ABOUT_CLASSES = "Each mark is one class in one trial. Under the diagonal, its bound held."
TOO_FEW = "Add at least 3 points, and then press Run."
ABOUT_HARD = (
    "Fine dust is a square of four billion cells, each of a random class. No sample sees "
    "enough of them, so guesses are wrong half the time, at any N. Only giving no answer helps."
)


class Offer(NamedTuple):
    """Other data to try a cheat on, with the words of its button."""

    title: str
    cheat: Cheat
    population: Population


class VerdictText(NamedTuple):
    """The words of the Monte Carlo tab.

    `setting` says what the trials are, and `background` explains the histogram. The headline is
    `alarming` if a cheat has broken the bound.
    """

    headline: str
    setting: str = ""
    text: str = ""
    background: str = ""
    caveats: tuple[Caveat, ...] = ()
    alarming: bool = False
    offer: Offer | None = None


def verdict_text(workspace: Workspace) -> VerdictText:
    monte_carlo = workspace.monte_carlo
    recipe = workspace.document.recipe
    if not monte_carlo.runs:
        return _invitation(workspace)
    run = monte_carlo.runs[-1]
    first_trials = workspace.trial_viewer.first_trials
    if monte_carlo.outdated:
        advice = TOO_FEW if len(workspace.document.points) < 3 else "Press Run to test them."
        return VerdictText("Outdated: the points have changed", text=advice)
    if why_not := run.plan.why_not(recipe.method):
        return VerdictText("No trials for this method", text=why_not)
    if run.out_of_reach:
        reason = f"Each trial rests on only {run.plan.n_under(recipe.method):,} points."
        return VerdictText("No trials for this k", text=reason)
    background = ABOUT_INTERVAL if run.is_interval else run.experiment.method.about_law
    if first_trials:
        return _narration(run, first_trials)._replace(
            background=background, caveats=run.caveats(recipe)
        )
    if not len(run.trials):
        headline = "Starting…" if monte_carlo.running else "Stopped before the first trial"
        return VerdictText(headline, _setting(run, 0), background=background)
    if workspace.law_view.options.by_class and not run.is_interval:
        return _of_classes(run, recipe)
    judged = monte_carlo.with_trials
    if run.experiment.cheat and (len(judged) == 1 or honest_behind(judged)):
        return _of_cheat(run.experiment.cheat, judged, recipe)
    if len(judged) > 1:
        return _comparison(monte_carlo, judged, recipe)
    result = run.result(recipe)
    return VerdictText(
        result.verdict.headline,
        _setting(run, len(run.trials)),
        joined(run.experiment.source.caveat, result.verdict.text),
        background if run.is_interval else joined(background, result.why_real_differs),
        run.caveats(recipe),
    )


def _of_cheat(cheat: Cheat, runs: list[Run], recipe: Recipe) -> VerdictText:
    """Tell of the last run, which cheats, and of any honest one behind it."""
    run = runs[-1]
    result = run.result(recipe)
    is_hard = run.plan.data is None and run.plan.options.population.mechanism == HARD
    offer = None
    if result.cheat_needs_overlap and len(run.trials) >= min(FEW_TRIALS, run.wanted):
        offer = Offer("Try it on overlapping classes", cheat, OVERLAPPING)
    elif cheat == ANSWER_ALL and not is_hard:
        offer = Offer("Try it on data where no N helps", cheat, Population(HARD))
    return VerdictText(
        result.verdict.headline,
        _setting(run, len(run.trials)),
        joined(result.verdict.text, against_honest(runs, recipe)),
        joined(cheat.action, ABOUT_HARD if is_hard else run.experiment.source.caveat),
        run.caveats(recipe),
        alarming=not result.verdict.passed,
        offer=offer,
    )


def _of_classes(run: Run, recipe: Recipe) -> VerdictText:
    result = run.result(recipe)
    text = result.about_classes or "These trials were saved without it. Press Run."
    premise = run.experiment.cheat.premise if run.experiment.cheat else ""
    return VerdictText(
        "Each class against its bound",
        _setting(run, len(run.trials)),
        joined(premise, run.experiment.source.caveat, text),
        joined(ABOUT_CLASSES, ABOUT_CERTIFICATE),
        run.caveats(recipe),
    )


def _invitation(workspace: Workspace) -> VerdictText:
    """Say what Run would do, before there is any run."""
    options = workspace.monte_carlo.options
    n = len(workspace.document.points)
    samples = counted(options.trials, "fresh sample")
    if options.kind is SourceKind.INTERVAL:
        text = f"Run draws {samples} of {options.draws:,} numbers, and measures each one's range."
        return VerdictText("Does the law hold?", text=text, background=ABOUT_INTERVAL)
    if n < 3:
        return VerdictText("Does the law hold?", text=TOO_FEW)
    return VerdictText(
        "Does the law hold?",
        "The canvas shows your own points, which are one sample.",
        "Another sample would give another classifier, with another error. The law is the curve "
        "below: it says how that error varies, from N and k alone. To test it, Run draws "
        f"{samples}, fits each and measures its error.",
        workspace.document.recipe.method.about_law,
    )


def _narration(run: Run, first_trials: FirstTrials) -> VerdictText:
    """Explain the first trials while they play."""
    source = run.experiment.source
    landed = min(first_trials.landed, len(run.trials))
    story = (
        "Each trial draws a few numbers, and takes the interval from the smallest to the largest. "
        "The chance that a new draw falls inside becomes one brick of the histogram."
        if run.is_interval
        else "Each trial draws a fresh sample, fits it, and marks on the canvas where the answer "
        "is wrong. The chance that a new point falls there becomes one brick of the histogram."
    )
    if not first_trials.index:
        headline = "One sample, one brick"
    elif first_trials.pouring:
        headline = "The rest pour in…"
    else:
        headline = f"Trial {first_trials.index + 1}: one more brick"
    return VerdictText(headline, _setting(run, landed), joined(source.caveat, story))


def _comparison(monte_carlo: MonteCarlo, runs: list[Run], recipe: Recipe) -> VerdictText:
    results = [run.result(recipe) for run in runs]
    caveats = tuple({c.name: c for run in runs for c in run.caveats(recipe)}.values())
    about = recipe.method.about_law
    headlines = [result.verdict.headline for result in results]
    if monte_carlo.comparing and len(set(headlines)) == 1 and results[0].verdict.passed:
        setting = _setting(
            runs[-1], min(len(run.trials) for run in runs), "each of three data sets"
        )
        text = joined(ABOUT_COMPARISON, f"{THRESHOLD}.")
        return VerdictText(headlines[0], setting, text, about, caveats)
    lines = [f"{run.title}: {headline}." for run, headline in zip(runs, headlines, strict=True)]
    sources = dict.fromkeys(run.experiment.source.caveat for run in runs)
    return VerdictText(
        f"{len(runs)} runs compared",
        f"{THRESHOLD}.",
        joined(*lines, *sources),
        about,
        caveats,
    )


def _setting(run: Run, done: int, title: str = "") -> str:
    experiment = run.experiment
    count = counted(run.wanted, "trial")
    if done < run.wanted:
        count = f"{done:,} of {count}"
    sizes = "" if run.is_interval else f"  ·  N = {experiment.n:,}, k = {experiment.k:,}"
    return f"{count}  ·  {title or experiment.source.title}{sizes}"
