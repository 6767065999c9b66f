"""What to say about the latest Monte-Carlo run."""

from gemviz.files.tables.wording import counted
from gemviz.model.guarantee import rough_percent
from gemviz.model.validation.verdict import verdict_of
from gemviz.state.validation.monte_carlo import MonteCarlo


def verdict_text(monte_carlo: MonteCarlo, confidence: float, with_real: bool) -> tuple[str, str]:
    """Return a headline and a few sentences."""
    run = monte_carlo.runs[-1]
    experiment, trials = run.experiment, run.trials
    if monte_carlo.outdated:
        return "Outdated: the points have changed", "Choose Validate > Run Monte Carlo again."
    if run.out_of_reach:
        return "No trials for this k", f"Each trial trains on only {experiment.source.n:,} points."
    if not len(trials):
        return "Starting…" if monte_carlo.running else "Stopped before the first trial", ""
    verdict = verdict_of(experiment, trials, confidence)
    count = counted(run.wanted, "trial")
    if len(trials) < run.wanted:
        count = f"{len(trials):,} of {count}"
    if others := [kept for kept in monte_carlo.runs[:-1] if kept.trials and not kept.out_of_reach]:
        lines = [
            f"{each.title}: {verdict_of(each.experiment, each.trials, confidence).headline}"
            for each in (*others, run)
        ]
        return f"{len(lines)} runs compared ({count})", "\n".join(lines)
    sentences = [verdict.text, experiment.source.caveat]
    if with_real and not run.is_interval:
        sentences.append(_why_real_differs(float(trials.complete.mean())))
    return f"{verdict.headline} ({count})", " ".join(filter(None, sentences))


def _why_real_differs(complete: float) -> str:
    if not complete:
        return "No trial answered everywhere, so real and ideal are the same."
    return (
        f"Real lies to the left: in {rough_percent(complete)} of the trials it answered "
        "everywhere before it had used up k."
    )
