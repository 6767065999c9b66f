"""A Monte-Carlo run, as text for people and as JSON for programs."""

import textwrap
from dataclasses import asdict

from gemviz.cli.reports.layout import TEXT_WIDTH, json_text, ladder_remark
from gemviz.files.tables.wording import counted
from gemviz.model.guarantee import rough_percent
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.split_law import SplitLaw
from gemviz.model.validation.trials import Trials
from gemviz.model.validation.verdict import verdict_of


class ValidationReport:
    def __init__(self, experiment: Experiment, trials: Trials, confidence: float) -> None:
        self._experiment, self._trials, self._confidence = experiment, trials, confidence
        self._verdict = verdict_of(experiment, trials, confidence)

    def as_json(self) -> str:
        experiment, trials = self._experiment, self._trials
        report = {
            "source": experiment.source.title,
            "n": experiment.source.n,
            "k": experiment.k,
            "ladder": experiment.ladder,
            "trials": len(trials),
            "seed": experiment.seed,
            "shifted": experiment.shifted,
            "law": self._law_name(),
            "summary": {
                "confidence": self._confidence,
                **asdict(self._verdict),
                "mean_real_error": trials.real_errors.mean(),
                "mean_unknown": trials.unknown.mean(),
                "share_complete": trials.complete.mean(),
                "share_tied": trials.tied.mean(),
            },
            "ideal_errors": trials.ideal_errors.tolist(),
            "real_errors": trials.real_errors.tolist(),
        }
        return json_text(report)

    def as_text(self) -> str:
        experiment, trials, source = self._experiment, self._trials, self._experiment.source
        setting = [
            f"{source.title}: N = {source.n}, k = {experiment.k}, "
            f"{counted(len(trials), 'trial')}, seed {experiment.seed}"
            + ladder_remark(experiment.ladder),
            f"Law: {self._law_name()}",
            source.caveat,
            "This is the control: the test points are shifted, so the law should fail."
            * experiment.shifted,
        ]
        verdict = [f"{self._verdict.headline}.", self._verdict.text, self._tie_note()]
        real = [
            f"Real GEM's mean error is {100 * trials.real_errors.mean():.3g}%. On average it gives "
            f"no answer for {rough_percent(trials.unknown.mean())} of new points. It answered "
            f"everywhere in {rough_percent(trials.complete.mean())} of the trials."
        ]
        return "\n\n".join(
            "\n".join(textwrap.fill(line, TEXT_WIDTH) for line in part if line)
            for part in (setting, verdict, real)
        )

    def _law_name(self) -> str:
        law = self._experiment.law
        if isinstance(law, SplitLaw):
            return f"Beta-binomial({law.test_rows}, {law.k}, {law.n - law.k})"
        return f"Beta({law.k}, {law.n - law.k})"

    def _tie_note(self) -> str:
        if not self._trials.tied.any():
            return ""
        return (
            f"Points coincided or shared a boundary in {rough_percent(self._trials.tied.mean())} "
            "of the trials, so the law is only a bound on real GEM's error."
        )
