"""What a notebook says of a result that it displays."""

from collections.abc import Iterator
from dataclasses import replace

from gemviz.model.data.dataset import Dataset
from gemviz.model.guarantee.certificate import Certificate
from gemviz.model.guarantee.law import ErrorLaw, law_name
from gemviz.model.methods.gem.classifier import GemFit
from gemviz.model.methods.gem.method import Gem
from gemviz.model.methods.recipe import Recipe
from gemviz.model.statements.guarantee import (
    ABOUT_CERTIFICATE,
    ASSUMPTIONS,
    class_lines,
    guarantee_of,
    overall_lines,
)
from gemviz.model.tcm.martingale import ALARM, alarm_step
from gemviz.model.tcm.run import TcmRun
from gemviz.model.wording import (
    counted,
    exact_percent,
    percent_rounded_up,
    summary,
    three_digit_percent,
)

CONFIDENCE = 0.95
DELTA = 0.05


@summary.register
def _of_a_fit(fit: GemFit) -> Iterator[str]:
    method = Gem(fit.ladder)
    guarantee = guarantee_of(fit, Recipe(method=method, confidence=CONFIDENCE))
    yield (
        f"GEM with k = {fit.k:,} on N = {fit.n:,} points{method.remark}: "
        f"{counted(len(fit.regions), 'region')}, {counted(len(fit.support), 'support point')}."
    )
    yield from (guarantee.statement, guarantee.tie_note, f"Assumptions: {ASSUMPTIONS}")


@summary.register
def _of_a_law(law: ErrorLaw) -> Iterator[str]:
    yield f"{law_name(law)}: the law of the error, for k = {law.k:,} on N = {law.n:,} points."
    yield (
        f"The error is {three_digit_percent(law.mean)} on average, and at most "
        f"{percent_rounded_up(law.bound(CONFIDENCE))} with {exact_percent(CONFIDENCE)} confidence."
    )


@summary.register
def _of_a_certificate(certificate: Certificate) -> Iterator[str]:
    by_text = {
        name: {str(label): value for label, value in table.items()}
        for name, table in vars(certificate).items()
        if isinstance(table, dict)
    }
    named = replace(certificate, **by_text)  # type: ignore[arg-type]
    for line in class_lines(named, Dataset(class_names=tuple(named.wrong_by_class))):
        yield line.text
    yield from (*overall_lines(certificate), ABOUT_CERTIFICATE)


@summary.register
def _of_a_run(run: TcmRun) -> Iterator[str]:
    yield f"TCM on {counted(len(run), 'step')}, with {counted(len(run.labels), 'label')}."
    if len(run):
        errors, uncertain, empty = (int(count[-1]) for count in run.counts(DELTA))
        yield (
            f"At δ = {exact_percent(DELTA)}: {counted(errors, 'error')}, against δ·n = "
            f"{DELTA * len(run):,.1f}; {uncertain:,} uncertain and {empty:,} empty."
        )
        step = alarm_step(run.log_martingale)
        alarm = "" if step is None else f" The martingale passed {ALARM} at step {step + 1:,}."
        yield f"The error rate is promised only for a random order.{alarm}"
