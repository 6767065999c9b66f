"""`gemviz validate (FILE | --mechanism NAME) -k K`: test the error's law by Monte Carlo."""

import argparse
from dataclasses import replace

from gemviz.analysis.choices import DEFAULT_RISK, check_class_count, method_of
from gemviz.analysis.validate import (
    OVERLAPPING,
    Plan,
    SourceKind,
    TrialOptions,
    ValidationResult,
    validation,
)
from gemviz.analysis.workers import Workers
from gemviz.cli.inputs import choices_of, load
from gemviz.cli.options import (
    READING_OPTIONS,
    TABLE_OPTIONS,
    add_confidence_option,
    add_json_option,
    add_k_option,
    add_learning_options,
    add_method_options,
    add_seed_option,
    add_table_options,
    checked_trials,
    refuse,
    whole_number,
)
from gemviz.cli.output import paragraphs, progress_bar, tell, wrapped
from gemviz.errors import UsageError
from gemviz.files.exports import json_text
from gemviz.model.data.population import Population
from gemviz.model.guarantee.law import law_name
from gemviz.model.methods.recipe import Recipe
from gemviz.model.methods.registry import PAPERS_METHOD
from gemviz.model.statements.caveats import caveat_texts
from gemviz.model.validation.cheats import CHEATS, SHIFTED, cheat_named
from gemviz.model.validation.mechanisms import TRIAL_MECHANISMS
from gemviz.model.work import completed

USUAL_N = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_k_option(parser)
    add_method_options(parser)
    add_learning_options(parser, "once, before the trials")
    parser.add_argument(
        "-n", type=whole_number, help="the size of each sample (default: 200, or FILE's rows)"
    )
    parser.add_argument(
        "--trials",
        type=whole_number,
        default=1000,
        metavar="M",
        help="how many samples to fit (default: %(default)s)",
    )
    add_seed_option(parser, of="the samples")
    add_confidence_option(parser)
    cheats = parser.add_mutually_exclusive_group()
    cheats.add_argument(
        "--cheat",
        choices=CHEATS,
        metavar="NAME",
        help=f"break a premise, and see the bound fail: {', '.join(CHEATS)}",
    )
    cheats.add_argument(
        "--shifted",
        action="store_const",
        const=SHIFTED.name,
        dest="cheat",
        help=f"the same as --cheat {SHIFTED.name}",
    )
    add_json_option(parser)
    parser.add_argument(
        "--source",
        choices=("smoothed", "splits"),
        help="draw from a small Gaussian around each of FILE's rows (default), or split the rows",
    )
    generated = parser.add_argument_group("generated samples, instead of FILE")
    generated.add_argument(
        "--mechanism", metavar="NAME", help="such as square, rings, moons or spirals"
    )
    generated.add_argument(
        "--noise", type=float, metavar="P", help="the chance that a label is flipped, up to 0.5"
    )
    generated.add_argument("--non-uniform", action="store_true", help="crowd x towards one side")
    add_table_options(parser, optional=True)


def run(arguments: argparse.Namespace) -> int:
    if (arguments.file is None) == (arguments.mechanism is None):
        raise UsageError("Give either a FILE or --mechanism NAME.")
    count = checked_trials(arguments.trials)
    options = TrialOptions(trials=count, seed=arguments.seed, cheat=cheat_named(arguments.cheat))
    if arguments.file:
        plan, recipe = _from_file(arguments, options)
    else:
        plan, recipe = _generated(arguments, options)
    k = recipe.k_for(plan.n_under(recipe.method)) if arguments.k is None else arguments.k
    with Workers() as workers, progress_bar(options.trials, "trials") as show:
        result = completed(validation(plan, recipe, k, workers), show)
    print(json_text(result.fields()) if arguments.json else _text(result))
    return 0


def _generated(arguments: argparse.Namespace, options: TrialOptions) -> tuple[Plan, Recipe]:
    """Plan trials on samples from a built-in mechanism."""
    file_options = "source", "view", "aside_seed", "standardised", *TABLE_OPTIONS, *READING_OPTIONS
    refuse(arguments, file_options, "goes only with a FILE")
    mechanism = TRIAL_MECHANISMS.get(arguments.mechanism)
    if mechanism is None:
        names = ", ".join(TRIAL_MECHANISMS)
        raise UsageError(f"There is no mechanism {arguments.mechanism!r}: choose from {names}.")
    try:
        population = Population(mechanism, arguments.noise or 0.0, arguments.non_uniform)
    except ValueError as error:
        raise UsageError(f"Cannot run trials: {error}.") from None
    options = replace(options, kind=SourceKind.MECHANISM, population=population)
    plan = Plan(
        options, USUAL_N if arguments.n is None else arguments.n, None, arguments.set_aside or 0.0
    )
    choices = choices_of(arguments)
    method = method_of(choices, PAPERS_METHOD, is_default=True)
    return plan, Recipe(method=method, risk=DEFAULT_RISK, **choices.given("confidence"))


def _from_file(arguments: argparse.Namespace, options: TrialOptions) -> tuple[Plan, Recipe]:
    """Plan trials on samples made from the file's rows."""
    refuse(arguments, ("noise", "non_uniform"), "goes only with --mechanism")
    data, recipe, notes, *_ = load(arguments, choices_of(arguments))
    tell(*notes)
    check_class_count(data)
    kind = SourceKind.SPLITS if arguments.source == "splits" else SourceKind.SMOOTHED
    n = len(data.file_order) if arguments.n is None else arguments.n
    plan = Plan(replace(options, kind=kind), n, data, data.own_share)
    if arguments.n not in (None, plan.source.n):
        raise UsageError(
            f"Splits train on two thirds of the rows, so N is {plan.source.n}. Leave out -n."
        )
    return plan, recipe


def _text(result: ValidationResult) -> str:
    experiment = result.experiment
    verdict = result.verdict
    advice = f"Try it on overlapping classes, with --mechanism {OVERLAPPING.mechanism.name}."
    return paragraphs(
        wrapped(
            result.setting,
            f"Law: {law_name(experiment.law)}",
            experiment.source.caveat,
        ),
        wrapped(
            f"{verdict.headline}.",
            verdict.text,
            advice if result.cheat_needs_overlap else "",
            "The bound also covers a k picked by looking." if result.recipe.any_k else "",
            *caveat_texts(result.caveats),
        ),
        wrapped(result.about_real, result.about_classes),
    )
