"""GEM as a scikit-learn classifier. Importing this module loads scikit-learn."""

from typing import Literal, Self

from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from gemviz.model.arrays import Ints, as_count
from gemviz.model.data.preparation import Preparation
from gemviz.model.estimators import CertifiedClassifier
from gemviz.model.gem.method import Gem
from gemviz.model.gem.program import PAPERS_LADDER
from gemviz.model.work import completed


class GEMClassifier(CertifiedClassifier):
    """The Guaranteed Error Machine, for any labels, and for tables with words and gaps.

    It starts from the first row, unless rows are set aside. Sorted rows are shuffled first.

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
            gaps and code words. By default a third if there are gaps or words, or for `view`
            or `standardise`, and otherwise none.
        view: "learned" maps all features to a plane first.
        standardise: Whether to divide each feature by its standard deviation.
        random_state: The seed of the rows set aside, and of any shuffle.

    Attributes:
        classes_: The labels, sorted.
        unknown_: The value that stands for no answer.
        k_, n_: The k that was used, and the N that the guarantee rests on.
        rows_: Which of the rows those N are, the starting point first.
        columns_: The positions of the columns in use. Ids, dates and free text are left out.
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
        view: Literal["learned"] | None = None,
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
        preparation = Preparation(
            standardised=bool(self.standardise),
            set_aside=self.set_aside,
            aside_seed=as_count("random_state", self.random_state, least=0),
            view=self.view,
        )
        data = self._prepare(X, y, preparation)
        rows, method = data.partition.rows, Gem(self.ladder)
        points, labels = data.X[rows], data.points.y[rows]
        fit = method.fitter(points, labels).fit(self._k_for(data.n))
        exact = completed(method.rests_on_support(fit, points, labels))
        self.gem_ = data.scaling.for_rows(rows).restore(fit) if data.scaling else fit
        self._certify(method, fit, labels, fit.predict(points), exact and not data.scaled_by_itself)
        return self

    def _answers(self, X: ArrayLike) -> Ints:
        check_is_fitted(self, "gem_")
        return self._answers_by(self.gem_, X)
