"""Fitting GEM to a command's points, as the options of `add_fit_options` ask."""

import argparse
import sys
from dataclasses import dataclass

from gemviz.cli.errors import MISUSED, CommandError
from gemviz.files.tables.selection import Selection
from gemviz.files.tables.wording import quoted
from gemviz.model import GemFit, SolverError, fit_gem
from gemviz.model.guarantee import Guarantee, guarantee_of
from gemviz.model.scaling import STANDARDISED_NOTE, Scaling
from gemviz.model.tcm.order import shuffled_order

ILLUSTRATIVE_NOTE = "The points or their start were set by hand, so the guarantee is illustrative."


@dataclass(frozen=True)
class Training:
    """A fit in the file's units.

    Attributes:
        points: In the order in which they were fitted.
        seed: Of the shuffle, or None without one.
    """

    points: Selection
    fit: GemFit
    guarantee: Guarantee
    seed: int | None
    standardised: bool

    @property
    def illustrative(self) -> bool:
        return bool(self.points.caveats)

    @property
    def caveats(self) -> list[str]:
        """Say why the guarantee is not exact, if it is not."""
        notes = self.guarantee.tie_note, STANDARDISED_NOTE * self.standardised
        return list(filter(None, (*notes, ILLUSTRATIVE_NOTE * self.illustrative)))


def train(points: Selection, arguments: argparse.Namespace) -> Training:
    points, seed = in_fitting_order(points, arguments)
    standardised = arguments.standardise or points.standardised
    fit = _fit(points, arguments.k, arguments.ladder, standardised)
    guarantee = guarantee_of(fit, arguments.confidence, standardised=standardised)
    return Training(points, fit, guarantee, seed, standardised)


def in_fitting_order(
    points: Selection, arguments: argparse.Namespace
) -> tuple[Selection, int | None]:
    """Check k, and shuffle if asked. Return the points with the shuffle's seed."""
    _check_k(arguments.k, len(points.y))
    seed = _shuffle_seed(arguments)
    if seed is not None:
        points = points.in_order(shuffled_order(len(points.y), seed))
    elif points.sorted_by:
        print(
            f"The rows are sorted or grouped by {quoted(points.sorted_by)}, but GEM should start "
            "from a random row: try --shuffle.",
            file=sys.stderr,
        )
    return points, seed


def _check_k(k: int, n: int) -> None:
    if n < 2:
        raise CommandError("A fit needs at least 2 usable rows, but the table has 1.")
    if not 1 <= k < n:
        raise CommandError(f"k must be from 1 to {n - 1} for {n} usable rows, got {k}.", MISUSED)


def _shuffle_seed(arguments: argparse.Namespace) -> int | None:
    if arguments.shuffle:
        return arguments.seed or 0
    if arguments.seed is not None:
        raise CommandError("--seed goes only with --shuffle.", MISUSED)
    return None


def _fit(points: Selection, k: int, ladder: str, standardise: bool) -> GemFit:
    try:
        if not standardise:
            return fit_gem(points.X, points.y, k, ladder=ladder)
        scaling = Scaling.of(points.X)
        return scaling.restore(fit_gem(scaling.apply(points.X), points.y, k, ladder=ladder))
    except SolverError as error:
        raise CommandError(f"The fit failed: {error}") from None
