"""GEM as a scikit-learn classifier. Importing this module loads scikit-learn."""

from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from gemviz.model.arrays import Ints
from gemviz.model.data.partition import USUAL_SHARE, Partition
from gemviz.model.estimators import CertifiedClassifier, as_share
from gemviz.model.gem.method import Gem
from gemviz.model.gem.program import PAPERS_LADDER
from gemviz.model.recipe import check_view
from gemviz.model.scaling import Scaling
from gemviz.model.work import completed


class GEMClassifier(CertifiedClassifier):
    """The Guaranteed Error Machine, for any labels. It starts from the first row.

    Args:
        k: The number of support points, from 1 to N − 1. With neither `k` nor `risk` it is N/10,
            rounded down but at least 1.
        risk: In place of `k`: take the largest k whose error bound is at most this.
        confidence: Of the error bound.
        ladder: As for `fit_gem`.
        unknown: What `predict` returns for no answer; not a class. By default it is "unknown" for
            text and −1 for numbers, or a value like it if that is a class.
        any_k: Whether the bound must also cover a k that was picked after looking at the fits.
        set_aside: A random share of the rows, from which the start is learned, and how to fill
            gaps and code words. By default none, or a third for `view` or `standardise`.
        view: "learned" maps all features to a plane first.
        standardise: Whether to divide each feature by its standard deviation.
        random_state: The seed of the rows set aside.

    Attributes:
        classes_: The labels, sorted.
        unknown_: The value that stands for no answer.
        k_, n_: The k that was used, and the N that the guarantee rests on.
        rows_: Which of the rows those N are, the starting point first.
        bound_: With `confidence`, the probability of a wrong answer is at most this.
        certificate_: Bounds for each class, and on the right answers, that allow for ties.
        risk_met_: False if ties pushed `bound_` past `risk`, which `fit` also warns of.
        gem_: The `GemFit`, whose labels are indices into `classes_`, and rows into `rows_`.

    >>> X = [(0, 0), (2, 0), (3, 4), (-1, 1), (5, 1), (6, -2), (0, 5), (4, -3)]
    >>> GEMClassifier(k=2).fit(X, list("abbabaab")).predict([(0, 1), (3, 0), (9, 9)]).tolist()
    ['a', 'b', 'unknown']
    """

    def __init__(
        self,
        k: int | None = None,
        *,
        risk: float | None = None,
        confidence: float = 0.95,
        ladder: str = PAPERS_LADDER,
        unknown: object = None,
        any_k: bool = False,
        set_aside: float | None = None,
        view: str | None = None,
        standardise: bool = False,
        random_state: int = 0,
    ) -> None:
        self.k = k
        self.risk = risk
        self.confidence = confidence
        self.ladder = ladder
        self.unknown = unknown
        self.any_k = any_k
        self.set_aside = set_aside
        self.view = view
        self.standardise = standardise
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Build the regions for `X` (rows, d) and `y` (rows,)."""
        check_view(self.view)
        share = self._share
        if (self.view or self.standardise) and not share:
            raise ValueError("a view or standardising needs rows set aside, got set_aside=0")
        points, labels, aside = self._learn_coordinates(X, y, share, bool(self.view))
        scaling = Scaling.of(points, aside) if self.standardise and not self.view else None
        scaled = scaling.apply(points) if scaling else points
        self.rows_ = rows = Partition.of(scaled, labels, aside).rows
        method, k = Gem(self.ladder), self._k_for(len(rows))
        fit = method.fitter(scaled[rows], labels[rows]).fit(k)
        exact = completed(method.rests_on_support(fit, scaled[rows], labels[rows]))
        self.gem_ = scaling.for_rows(rows).restore(fit) if scaling else fit
        self._certify(method, fit, labels[rows], fit.predict(scaled[rows]), exact)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = bool(self.set_aside or self.view or self.standardise)
        return tags

    @property
    def _share(self) -> float:
        usual = USUAL_SHARE if self.view or self.standardise else 0.0
        return usual if self.set_aside is None else as_share(self.set_aside)

    def _answers(self, X: ArrayLike) -> Ints:
        check_is_fitted(self, "gem_")
        return self.gem_.predict(self._coordinates(X))
