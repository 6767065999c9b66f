"""Keeps GEM's fit and guarantee in step with the document."""

from dataclasses import dataclass

from gemviz.model.arrays import Ints
from gemviz.model.gem.chain import GemChain
from gemviz.model.gem.classifier import GemFit
from gemviz.model.gem.coverage import Coverage, box_probes, unknown_share
from gemviz.model.guarantee import Guarantee, guarantee_of
from gemviz.state.background.jobs import Jobs, Work
from gemviz.state.document import Document
from gemviz.state.points import Points
from gemviz.state.signal import Signal

# A fit that takes less than this many seconds is drawn together with the change that caused it.
AT_ONCE = 0.03


@dataclass(frozen=True, eq=False)
class GemResult:
    """A fit with everything that is shown about it.

    Attributes:
        deciding: For each of `points`, the index of the region that answers, or UNKNOWN.
        unknown_area: The share of the points' bounding box that gets no answer.
    """

    points: Points
    fit: GemFit
    guarantee: Guarantee
    deciding: Ints
    unknown_area: float

    @property
    def unknown_points(self) -> float:
        return unknown_share(self.deciding)


def chain_for(points: Points, ladder: str, earlier: GemChain | None) -> GemChain:
    """Return a chain on the coordinates that GEM sees, keeping what it can of an earlier one."""
    if earlier and earlier.ladder == ladder:
        return earlier.edited(points.scaled_X, points.y)
    return GemChain(points.scaled_X, points.y, ladder=ladder)


def fit_in_own_units(points: Points, chain: GemChain, k: int) -> Work[GemFit]:
    yield from chain.grow(k)
    fit = chain.fit(k)
    return points.scaling.restore(fit) if points.scaling else fit


class Fitter:
    """Fits one set of points for one k after another, reusing all that it can."""

    def __init__(self, points: Points, chain: GemChain) -> None:
        self.points = points
        self.chain = chain
        self._of_points = Coverage(points.X)
        self._of_box = Coverage(box_probes(points.X))

    def fit(self, k: int, confidence: float, any_k: bool) -> Work[GemResult]:
        fit = yield from fit_in_own_units(self.points, self.chain, k)
        deciding = yield from self._of_points.follow(fit)
        in_box = yield from self._of_box.follow(fit)
        guarantee = guarantee_of(
            fit, confidence, any_k=any_k, standardised=self.points.standardised
        )
        return GemResult(self.points, fit, guarantee, deciding, unknown_share(in_box))


class Analysis:
    """`result` is the latest finished fit. While `pending`, it lags behind the document."""

    def __init__(self, document: Document, jobs: Jobs) -> None:
        self._document = document
        self._jobs = jobs
        self._fitter: Fitter | None = None
        self.result: GemResult | None = None
        self.pending = False
        self.changed: Signal[[]] = Signal()
        document.points_changed.connect(self._on_points_changed)
        document.settings_changed.connect(self._refit)

    def _on_points_changed(self, replaced: bool) -> None:
        if replaced or len(self._document.points) < 2:
            self._fitter = self.result = None
        self._refit()

    def _refit(self) -> None:
        if len(self._document.points) < 2:
            self._jobs.stop(self)
            self._publish(None)
            return
        self.pending = True
        self._jobs.start(
            self,
            "Building regions",
            self._fit(),
            head_start=AT_ONCE,
            on_cancel=lambda: self._publish(None),
        )
        if self.pending:
            self.changed.emit()

    def _fit(self) -> Work[None]:
        points, settings = self._document.points, self._document.settings
        fitter = self._fitter
        if fitter is None or fitter.points is not points or fitter.chain.ladder != settings.ladder:
            earlier = fitter.chain if fitter else None
            fitter = self._fitter = Fitter(points, chain_for(points, settings.ladder, earlier))
        k = self._document.k
        self._publish((yield from fitter.fit(k, settings.confidence, settings.any_k)))

    def second_fitter(self) -> Fitter | None:
        """Return a fitter for other values of k that shares this one's chain."""
        return self._fitter and Fitter(self._fitter.points, self._fitter.chain)

    def _publish(self, result: GemResult | None) -> None:
        self.result, self.pending = result, False
        self.changed.emit()
