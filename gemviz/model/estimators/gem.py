"""GEM as a scikit-learn classifier. Importing this module loads scikit-learn."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

from numpy.typing import ArrayLike

from gemviz.model.arrays import Floats, Ints, as_points
from gemviz.model.data.preparation import Partition
from gemviz.model.data.scaling import Scaling
from gemviz.model.estimators.base import CertifiedClassifier, UsableRows
from gemviz.model.estimators.own import check_own, dense, rows_of, trained_copy
from gemviz.model.methods.gem.classifier import in_original_units
from gemviz.model.methods.gem.method import Gem
from gemviz.model.methods.gem.program import PAPERS_LADDER
from gemviz.model.statements.caveats import STANDARDISED
from gemviz.model.work import completed


class GEMClassifier(CertifiedClassifier):
    """The Guaranteed Error Machine, for any labels, and for tables with words and gaps.

    It starts from the first row, unless rows are set aside. As in `gemviz fit`, sorted rows are
    shuffled, copies count once, and so does each group.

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
        view: "learned" maps all features to a plane first. Any transformer may stand here instead.
            A clone of it is trained on the rows set aside, and gets `X` as it is. With
            `set_aside=0` it must be trained already, and must never have seen these rows.
        standardise: Whether to divide each feature by its standard deviation. With `set_aside=0`
            that makes the bound approximate, which `fit` warns of.
        random_state: The seed of the rows set aside, and of any shuffle.
        features: The columns to use, by name or position, even if they would be left out. With a
            transformer they are those that it reads, by which new rows are judged familiar.
        shuffle: Whether the order of the rows means nothing. They are then not tested for drift.

    Attributes:
        classes_: The labels, sorted.
        unknown_: The value that stands for no answer.
        k_, n_: The k that was used, and the N that the guarantee rests on.
        rows_: Which of the rows those N are, the starting point first.
        features_, columns_: The names and positions of the columns in use. Ids, serial numbers,
            dates, copies of the label and free text are left out.
        notes_: What was assumed, mended or left out, a line for each. They count rows from 1.
        bound_: With `confidence`, the probability of a wrong answer is at most this.
        certificate_: Bounds for each class, and on the right answers, that allow for ties.
        withheld_: Why there is no guarantee, as when the rows drift. Those two are then None.
        risk_met_: False then, or if ties pushed `bound_` past `risk`. `fit` warns of both.
        view_: The trained transformer, or None.
        gem_: The `GemFit`, whose labels are indices into `classes_`, and rows into `rows_`.

    >>> X = [(0, 0), (2, 0), (3, 4), (-1, 1), (5, 1), (6, -2), (0, 5), (4, -3)]
    >>> GEMClassifier(k=2).fit(X, list("abbabaab")).predict([(0, 1), (3, 0), (9, 9)]).tolist()
    ['a', 'b', 'unknown']
    """

    method_name = Gem.name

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
        view: Any = None,
        standardise: bool = False,
        random_state: int = 0,
        features: Sequence[str | int] | None = None,
        shuffle: bool = False,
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
        self.features = features
        self.shuffle = shuffle

    def fit(self, X: Any, y: ArrayLike, groups: Any = None) -> Self:
        """Build the regions for `X` (rows, d) and `y` (rows,).

        Args:
            groups: A value for each row, or a column's name. Rows with the same value belong
                together, as repeated measurements do. The promise is then about a new group.

        Raises:
            ValueError: If only one class is left, or a column may make groups and is not named.
        """
        preparation = replace(self._preparation(), standardised=bool(self.standardise))
        if self._own is None:
            sample = self._sample(X, y, groups, replace(preparation, view=self.view))
            self.view_: Any = None
            points = sample.data.points.X
            scaling = sample.data.scaling
        else:
            check_own("view", self.view, self.set_aside)
            if not hasattr(self.view, "transform"):
                raise ValueError(f"view must be able to transform new rows, got {self.view!r}")
            sample = self._sample(X, y, groups, preparation)
            points = self._train_view(X, sample)
            scaling = Scaling.of(points, sample.aside) if self.standardise else None

        if scaling:
            points = scaling.apply(points)
        rows = Partition.of(points, sample.y, sample.aside).rows
        points = points[rows]
        labels = sample.y[rows]
        method = Gem(self.ladder)
        self.k_ = self._k_for(len(rows), sample)
        fit = method.fitter(points, labels).fit(self.k_)
        self.gem_ = in_original_units(fit, scaling.for_rows(rows)) if scaling else fit

        scaled_by_itself = scaling is not None and not len(sample.aside)
        guarantee, certificate = self._certify(
            method,
            fit,
            sample,
            rows,
            fit.predict(points),
            rests_on_support=completed(method.rests_on_support(fit, points, labels)),
            scaled_by_itself=scaled_by_itself,
        )
        self._publish(self.gem_, sample, rows, guarantee, certificate)
        if scaled_by_itself:
            warnings.warn(STANDARDISED.text, UserWarning, stacklevel=2)
        return self

    @property
    def _own(self) -> Any:
        return None if isinstance(self.view, str) else self.view

    def _own_answers(self, X: Any) -> Ints:
        return self.gem_.predict(self._viewed(X))

    def _train_view(self, X: Any, sample: UsableRows) -> Floats:
        """Set `view_`, and return the sample's points in it."""
        labels = self.classes_[sample.y[sample.aside]]
        self.view_ = trained_copy(self.view, X, sample.positions[sample.aside], labels)
        return self._viewed(rows_of(X, sample.positions))

    def _viewed(self, X: Any) -> Floats:
        return as_points(dense(self.view_.transform(X)))
