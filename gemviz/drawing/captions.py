"""The words around an exported figure, which has to speak for itself away from the window."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gemviz.analysis.fit import FitResult
from gemviz.analysis.numbers import ValueResult
from gemviz.analysis.replay import TcmResult
from gemviz.analysis.runs import Run
from gemviz.drawing.layers import Regions
from gemviz.drawing.scenes import Scene
from gemviz.model.guarantee.law import ErrorLaw
from gemviz.model.methods.recipe import Recipe
from gemviz.model.statements.caveats import Caveat, caveat_texts
from gemviz.model.statements.guarantee import Guarantee, every_class
from gemviz.model.wording import (
    counted,
    exact_percent,
    joined,
    listed,
    percent_rounded_up,
    rough_percent,
)


class FigureText(NamedTuple):
    """A heading goes above the figure, and a statement below it with its small print.

    `caveats` are short titles for the reservations that those words spell out. `lesson` is the
    caption of the lesson's step on show, for `caption_html`, and stands above all the rest.
    """

    heading: str = ""
    statement: str = ""
    small_print: str = ""
    caveats: tuple[str, ...] = ()
    lesson: str = ""

    @property
    def paragraphs(self) -> tuple[str, str, str]:
        return self.heading, self.statement, self.small_print

    def without_caption(self) -> "FigureText":
        """Keep only the caveats' titles, since no number is shown without them."""
        titles = list(dict.fromkeys(self.caveats))
        lead = "Caveats" if len(titles) > 1 else "Caveat"
        return FigureText(small_print=f"{lead}: {'; '.join(titles)}." if titles else "")


class BoundedLaw(NamedTuple):
    """A law with its bound. That of one class has the class's `label`, and a `name` for the key."""

    law: ErrorLaw
    bound: float
    label: int | None = None
    name: str = ""


def caveat_titles(caveats: Iterable[Caveat]) -> tuple[str, ...]:
    return tuple(c.title + (f" ({c.effect} guarantee)" if c.effect else "") for c in caveats)


def scene_text(scene: Scene, caveats: Iterable[Caveat] = ()) -> FigureText:
    """Return the words around a figure of the canvas.

    `caveats` are those of what the scene shows besides a fit.
    """
    titles = caveat_titles(caveats)
    scenes = scene.side_by_side
    heading = ", beside ".join(each.caption for each in scenes)
    sentences = [sentence for each in scenes for sentence in each.small_print]
    result = scene.result
    if result is None:
        return FigureText(heading, small_print=_once_each(*sentences), caveats=titles)
    statement = result.statement
    regions = scene.layer(Regions)
    if scene.beside:
        statement = f"{result.recipe.method.title}: {statement}"
    elif regions and regions.regions != result.fit.regions:
        statement = result.statement_when_finished
    small_print = _once_each(f"{result.setting}.", *result.small_print, *sentences)
    return FigureText(heading, statement, small_print, (*caveat_titles(result.caveats), *titles))


def law_text(
    result: FitResult | None, recipe: Recipe, runs: Sequence[Run], outdated: bool
) -> FigureText:
    """Return the words around the chart of the law and its runs."""
    trials = [f"{run.title}: {counted(len(run.trials), 'trial')}." for run in runs]
    if runs and runs[-1].is_interval:
        return FigureText(small_print=trials[-1])
    of_runs = [caveat for run in runs if run.trials for caveat in run.caveats(recipe)]
    about_bound = f"The bound is for {exact_percent(recipe.confidence)} confidence."
    if result and result.guarantee.withheld and not runs:
        about_bound = ""
    sentences = list(trials)
    if result and not trials:
        sentences.append(f"{result.setting}.")
    sentences.append(about_bound)
    titles: list[str] = []
    if result:
        sentences += result.small_print
        titles += caveat_titles(result.caveats)
    sentences += caveat_texts(of_runs)
    sentences += [run.experiment.cheat.premise for run in runs if run.experiment.cheat]
    titles += caveat_titles(of_runs)
    titles += [run.title for run in runs if run.experiment.source.caveat]
    if outdated:
        sentences.append("The points have changed since the last run.")
        titles.append("outdated trials")
    return FigureText(small_print=_once_each(*sentences), caveats=tuple(titles))


def classes_text(run: Run, recipe: Recipe) -> FigureText:
    """Return the words around the chart of each class's error."""
    result = run.result(recipe)
    caveats = run.caveats(recipe)
    small_print = joined(
        f"{result.setting}.",
        run.experiment.cheat.premise if run.experiment.cheat else "",
        run.experiment.source.caveat,
        *caveat_texts(caveats),
    )
    titles = caveat_titles(caveats)
    if run.experiment.source.caveat:
        titles += (run.title,)
    return FigureText("", result.about_classes, small_print, titles)


def tradeoff_text(result: FitResult) -> FigureText:
    guarantee = result.guarantee
    setting = f"The upright line marks {result.setting}."
    if result.by_class:
        setting = f"The curves are for one k for all classes, in place of {result.setting}."
    about_bounds = f"The bounds are for {exact_percent(guarantee.confidence)} confidence."
    if guarantee.withheld:
        about_bounds = guarantee.statement
    small_print = joined(setting, about_bounds, *result.small_print)
    return FigureText(small_print=small_print, caveats=caveat_titles(result.caveats))


def tcm_text(result: TcmResult | ValueResult, delta: float, seen: int) -> FigureText:
    small_print = joined(*tcm_small_print(result, delta, seen))
    return FigureText(small_print=small_print, caveats=caveat_titles(result.caveats))


def tcm_small_print(result: TcmResult | ValueResult, delta: float, seen: int) -> tuple[str, ...]:
    progress = f"at δ = {exact_percent(delta)}, after {seen:,} of {result.step_count:,}"
    remarks = result.remarks(delta) if seen == result.step_count else []
    if isinstance(result, ValueResult):
        setting = f"TCM {progress} values. Model: {result.model_title}."
        return (setting, result.up_to(seen).verdict, *remarks)
    form = "TCM by class" if result.settings.by_class else "TCM"
    setting = f"{form} {progress} points. Measure: {result.info.title}."
    return (setting, *caveat_texts(result.caveats), *remarks)


def _once_each(*sentences: str) -> str:
    return joined(*dict.fromkeys(sentences))


def brief_promise(fit: FitResult) -> str:
    """Say briefly what holds of a fit, with the titles of its caveats."""
    guarantee = fit.guarantee
    no_answer = f"No answer: {rough_percent(fit.unknown_points)}."
    if guarantee.withheld:
        return f"{no_guarantee(guarantee)}. {no_answer}"
    titles = "; ".join(caveat_titles(fit.caveats))
    return joined(
        f"{guarantee.limit} wrong ({exact_percent(guarantee.confidence)} confidence).",
        fit.class_warning,
        f"Caveats: {titles}." if titles else "",
        no_answer,
    )


def no_guarantee(guarantee: Guarantee) -> str:
    """Give the few words that stand in the place of a bound that is withheld."""
    return f"no guarantee, since {listed(guarantee.withheld)}"


def why_withheld(result: FitResult) -> str:
    """Give the reasons in full, with what can be done about them."""
    reasons = [caveat for caveat in result.caveats if caveat.effect == "withheld"]
    return joined(*caveat_texts(reasons))


def about_classes(result: FitResult) -> str:
    """Say what the headline may hide: each class's own bound, or the class that fares worst."""
    if result.certificate is None:
        return ""
    if result.by_class:
        return f"Wrong by class: {', '.join(own.name for own in bounded_laws(result))}."
    return result.class_warning or every_class(result.certificate, result.points)


def goal_of(result: FitResult) -> str:
    """Say what the user asked of a fit: its k, or a risk for each class."""
    return "a risk for each class" if result.by_class else f"k = {result.fit.k:,}"


def bounded_laws(result: FitResult) -> list[BoundedLaw]:
    """Return the laws that a fit's promise rests on. There are none if it is withheld."""
    guarantee = result.guarantee
    if guarantee.bound is None:
        return []
    if result.by_class is None:
        return [BoundedLaw(guarantee.law, guarantee.bound)]
    titles = result.points.class_titles
    return [
        BoundedLaw(own.law, own.bound, label, f"{titles[label]} ≤ {percent_rounded_up(own.bound)}")
        for label, own in result.by_class.by_class.items()
    ]


def without_flags(text: str) -> str:
    """Drop the flag from advice that names both, as in "with --missing or in the dialog"."""
    return re.sub(r"with --[\w-]+,? or (in the )(?:window's )?", r"\1", text)
