"""What our scikit-learn classifiers share. Importing this module loads scikit-learn."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from gemviz.model.arrays import (
    MAX_LABELS,
    UNKNOWN,
    Floats,
    Ints,
    as_count,
    as_probability,
    check_present,
)
from gemviz.model.data.columns import Column
from gemviz.model.data.frames import column_of_values, columns_of, group_column, label_column
from gemviz.model.data.preparation import DEFAULT_SET_ASIDE, Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.schema import find_by_name
from gemviz.model.deployment.batch import Batch, Intake
from gemviz.model.deployment.certified import Checked, check_batch, groups_among
from gemviz.model.estimators.own import dense
from gemviz.model.estimators.tables import is_table, prepared_arguments, stand_in
from gemviz.model.guarantee.certificate import Certificate, certificate_of
from gemviz.model.guarantee.law import largest_k, smallest_n
from gemviz.model.methods.base import Method
from gemviz.model.methods.classifier import Classifier
from gemviz.model.methods.recipe import Recipe, check_one_goal
from gemviz.model.statements.caveats import caveat_texts, reasons_to_withhold
from gemviz.model.statements.guarantee import Guarantee, guarantee_of
from gemviz.model.statements.notes import WHY_NO_FEATURE, declined_note, notes_of, repairs_of_rows
from gemviz.model.wording import joined, quoted

USUAL_ROWS_PER_SUPPORT_POINT = 10


class UsableRows(NamedTuple):
    """The rows that are left once the premises are repaired, in the order in which they are used.

    Attributes:
        positions: Where each is in `X`.
        y: Its label, as an index into `classes_`.
        aside, declined: Which of them are set aside, and which get no answer as unfamiliar.
    """

    data: Prepared
    positions: Ints
    y: Ints
    aside: Ints
    declined: Ints

    def declining(self, rows: Ints, answers: Ints) -> Ints:
        """Take back the `answers` to those of these `rows` that are declined."""
        return np.where(np.isin(rows, self.declined), UNKNOWN, answers)


class CertifiedClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A subclass has the parameters named here. It gives `fit`, `_own` and `_own_answers`.

    A user's "own" learner or view gets `X` as it is. Without one, gemviz reads the table.
    """

    # Ignoring the groups that a search or a cross-validation was given would void the bound.
    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True}

    # The name of its method in the registry.
    method_name: ClassVar[str]

    k: int | None
    risk: Any
    confidence: float
    unknown: object
    any_k: bool
    set_aside: float | None
    random_state: int
    features: Sequence[str | int] | None
    shuffle: bool
    k_: Any

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return one of `classes_`, or `unknown_`, for each row of `X` (m, d).

        Unfamiliar rows get no answer. If the guarantee is withheld or these rows refute it, this
        gives a UserWarning with the reason, where `gemviz predict` would exit with 3.
        """
        indices = self._answers(X)
        answers = [*self.classes_.tolist(), self.unknown_]
        # numpy would turn numbers beside text into text.
        mixed = isinstance(answers[0], str) != isinstance(self.unknown_, str)
        table = np.array(answers, dtype=object if mixed or self.classes_.dtype == object else None)
        return table[np.where(indices == UNKNOWN, len(self.classes_), indices)]

    def check(self, X: Any, y: ArrayLike | None = None, groups: ArrayLike | None = None) -> Checked:
        """Say which rows of `X` are declined and why, and whether they refute the guarantee.

        Args:
            y: Their true labels, which are then tested too.
            groups: A value for each row. Only the first row of each group is tested.

        Returns:
            What a saved model's `check` does: `refuted`, `notes` and `declined`.
        """
        check_is_fitted(self, "certificate_")
        if self._has_own:
            answers = self._own_answers(X)
            columns = self._new_columns_for_own(X)
            batch = self._batch(columns, len(answers))
            answers[batch.is_declined] = UNKNOWN
        else:
            columns = self._headed_as_in_fit(self._columns(X, reset=False))
            batch = self._batch(columns, len(columns[0]))
            answers = batch.answers(self._fit)

        schema = self._intake.schema
        rows = len(answers)
        name_of = dict(zip(self.classes_.tolist(), schema.classes, strict=True))
        return check_batch(
            batch,
            answers,
            schema,
            self.bound_,
            {name_of[label]: bound for label, bound in self.bound_by_class_.items()},
            None if y is None else label_column(y, rows),
            groups_among(columns, schema) if groups is None else group_column(groups, rows),
        )

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return votes, not probabilities: all for the answer or, without one, even shares.

        Ensembles and displays read these, and so do not take no answer for a class.
        """
        indices = self._answers(X)
        count = len(self.classes_)
        return np.where(
            indices[:, None] == UNKNOWN, 1 / count, indices[:, None] == np.arange(count)
        )

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the share of rows that get the right label. The rest are wrong or unknown."""
        check_present("y", y, times_allowed=True)
        check_present("sample_weight", sample_weight)
        answers = self.predict(X)
        truth = column_or_1d(y)
        check_consistent_length(answers, truth, sample_weight)
        weights = None if sample_weight is None else np.asarray(sample_weight, dtype=np.float64)
        return float(np.average(answers == truth, weights=weights))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if hasattr(self._own, "__sklearn_tags__"):
            tags.input_tags = replace(get_tags(self._own).input_tags)
        else:
            tags.input_tags.allow_nan = self.set_aside != 0
            tags.input_tags.string = True
        return tags

    @property
    def _own(self) -> Any:
        """The user's own learner or view, or None."""
        raise NotImplementedError

    def _own_answers(self, X: Any) -> Ints:
        """Give `X` to `_own`, and return an index into `classes_`, or UNKNOWN, for each row."""
        raise NotImplementedError

    def _answers(self, X: ArrayLike) -> Ints:
        checked = self.check(X)
        for reason in (*self.withheld_, *checked.refuted):
            warnings.warn(reason, UserWarning, stacklevel=3)
        return checked.answers

    def _k_for(self, n: int, sample: UsableRows) -> int:
        """Return the given k, the largest that meets the risk, or else the default for `n` rows."""
        if self.risk is None:
            usual = max(n // USUAL_ROWS_PER_SUPPORT_POINT, 1)
            return usual if self.k is None else as_count("k", self.k, least=1, most=n - 1)
        check_one_goal(self.k, self.risk)
        if k := largest_k(n, risk=self.risk, confidence=self.confidence, any_k=self.any_k):
            return k
        needed = smallest_n(1, risk=self.risk, confidence=self.confidence, any_k=self.any_k)
        problem = (
            f"risk={self.risk} with confidence={self.confidence} needs at least {needed} rows, "
            f"got {n}."
        )
        # Copies and groups explain why there are fewer than were given.
        raise ValueError(joined(problem, *repairs_of_rows(sample.data)))

    def _unknown_beside(self, classes: list[Any]) -> object:
        if self.unknown is None:
            return _usual_unknown(classes)
        if not np.isscalar(self.unknown) or self.unknown in classes:
            raise ValueError(
                f"unknown must be a number or text other than the classes {classes}, "
                f"got {self.unknown!r}"
            )
        return self.unknown

    def _take_labels(self, y: ArrayLike | None, also: ArrayLike) -> Ints:
        """Set `classes_`, with those of `also`, and `unknown_`. Return `y` as indices."""
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None")
        check_present("y", y, times_allowed=True)
        y = check_array(column_or_1d(y, warn=True), dtype=None, ensure_2d=False, input_name="y")
        check_classification_targets(y)
        classes = np.union1d(y, also) if np.size(also) else np.unique(y)
        if len(classes) > MAX_LABELS:
            raise ValueError(f"y must hold at most {MAX_LABELS} classes, got {len(classes)}")
        unknown = self._unknown_beside(classes.tolist())
        self.classes_ = classes
        self.unknown_ = unknown
        return np.searchsorted(classes, y)

    def _preparation(self) -> Preparation:
        """Check the shared parameters. The seed goes where the commands' `--seed` does."""
        as_probability("confidence", self.confidence)
        seed = as_count("random_state", self.random_state, least=0)
        for name, value in (("any_k", self.any_k), ("shuffle", self.shuffle)):
            if not isinstance(value, bool | np.bool_):
                raise ValueError(f"{name} must be True or False, got {value!r}")
        if self.shuffle:
            return Preparation(set_aside=self.set_aside, shuffle_seed=seed)
        return Preparation(set_aside=self.set_aside, aside_seed=seed)

    def _sample(
        self, X: Any, y: ArrayLike, groups: Any, preparation: Preparation, also: ArrayLike = ()
    ) -> UsableRows:
        """Prepare the table as `gemviz fit` does, and keep what reads new rows.

        Args:
            also: Classes that `y` may lack.
        """
        self._has_own = self._own is not None
        if self._has_own:
            validate_data(self, X, y, skip_check_array=True)
            columns = columns_of(X) if is_table(X) else []
            # Even a trained learner needs them for the tests of the premises, which fill gaps.
            preparation = replace(preparation, set_aside=preparation.set_aside or DEFAULT_SET_ASIDE)
        else:
            columns = self._columns(X, reset=True)
        labels = self._take_labels(y, also)
        check_consistent_length(columns[0] if columns else X, labels)
        data = prepared_arguments(
            columns,
            column_of_values(str(getattr(y, "name", None) or "label"), labels),
            column_of_values("", self.classes_).texts,
            preparation,
            self.features,
            groups,
            may_stand_in=self._has_own,
        )

        self._intake = Intake.of(data)
        self._headings = data.dataset.feature_names[: len(columns)]
        position = {name: at for at, name in enumerate(self._headings)}
        self.features_ = tuple(name for name in data.rows.feature_names if name in position)
        self.columns_ = np.array([position[name] for name in self.features_], np.intp)
        sample = UsableRows(data, data.rows.lines - 1, data.rows.y, data.aside, data.declined)
        if self._has_own:
            return self._sample_for_own(sample)
        self.notes_ = notes_of(data)
        return sample

    def _sample_for_own(self, sample: UsableRows) -> UsableRows:
        """Only the rows are repaired, since the user's own learner or view reads the columns."""
        data = sample.data
        if self.features is None:
            _ask_about_unfit_columns(data)
        self.notes_ = tuple(repairs_of_rows(data))
        if self.set_aside != 0:
            if len(data.declined):
                self.notes_ += (declined_note(data),)
            return sample
        # What it learned from is unknown. So unfamiliar rows are counted, but not declined.
        self._intake = replace(self._intake, familiar=replace(data.familiar, declines=False))
        count = len(data.file_order)
        none = np.arange(0)
        return UsableRows(data, sample.positions[:count], sample.y[:count], none, none)

    def _new_columns_for_own(self, X: Any) -> list[Column]:
        """An estimator that finds its columns by name takes them in any order, and among others."""
        if not self._headings:
            return []
        columns = columns_of(dense(X))
        if hasattr(X, "columns") and hasattr(self, "feature_names_in_"):
            return columns
        return self._headed_as_in_fit(columns)

    def _headed_as_in_fit(self, columns: list[Column]) -> list[Column]:
        if len(columns) != len(self._headings):
            raise ValueError(f"X must have {len(self._headings)} features, got {len(columns)}")
        pairs = zip(columns, self._headings, strict=True)
        return [replace(column, heading=heading) for column, heading in pairs]

    def _batch(self, columns: list[Column], rows: int) -> Batch:
        """Read new rows as the training rows were read."""
        if not self.features_:
            return Batch(self._intake, [stand_in(rows)])
        return Batch(self._intake, [columns[at] for at in find_by_name(self.features_, columns)])

    def _columns(self, X: Any, reset: bool) -> list[Column]:
        """Check `X` by scikit-learn's rules, which also hold it to the columns of `fit`."""
        takes_gaps = self.set_aside != 0
        if not takes_gaps:
            check_present("X", X, times_allowed=True)
        cells = np.asarray(X)
        if cells.ndim == 2 and (cells.dtype.kind not in "biufc" or _has_mask(X)):
            validate_data(self, X, reset=reset, skip_check_array=True)
            as_count("the rows of X", len(cells), least=2 if reset else 0)
            return columns_of(X)
        numbers = validate_data(
            self,
            X,
            reset=reset,
            ensure_all_finite="allow-nan" if takes_gaps else True,
            ensure_min_samples=2 if reset else 1,
        )
        return columns_of(X if hasattr(X, "columns") else numbers)

    def _recipe(self, method: Method) -> Recipe:
        return Recipe(method=method, confidence=self.confidence, any_k=self.any_k)

    def _certify(
        self,
        method: Method,
        fit: Classifier,
        sample: UsableRows,
        rows: Ints,
        answers: Ints,
        *,
        rests_on_support: bool = True,
        scaled_by_itself: bool = False,
    ) -> tuple[Guarantee, Certificate]:
        """Certify a fit of these N `rows` of the sample, which gave them these `answers`."""
        guarantee = guarantee_of(fit, self._recipe(method), standardised=scaled_by_itself)
        certificate = certificate_of(
            fit.support,
            sample.y[rows],
            sample.declining(rows, answers),
            self.classes_.tolist(),
            self.confidence,
            any_k=self.any_k,
            approximate=scaled_by_itself or not rests_on_support,
            also_support=sample.data.range_rows.tolist(),
        )
        return guarantee, certificate

    def _publish(
        self,
        fit: Classifier,
        sample: UsableRows,
        rows: Ints,
        guarantee: Guarantee,
        certificate: Certificate,
    ) -> None:
        """Set the attributes that state the guarantee, or why there is none, and warn."""
        reasons = tuple(reasons_to_withhold(sample.data))
        guarantee = guarantee.withholding(tuple(reason.title for reason in reasons))
        missed = guarantee.risk_note(self.risk)
        self._fit = fit
        self.n_ = fit.n
        self.rows_ = sample.positions[rows]
        self.withheld_ = tuple(caveat_texts(reasons))
        self.bound_ = guarantee.bound
        self.bound_by_class_ = {
            label: guarantee.by_class[str(label)]
            for label in self.classes_.tolist()
            if str(label) in guarantee.by_class
        }
        self.certificate_ = None if reasons else certificate
        self.risk_met_ = not (missed or reasons)
        if reasons:
            warnings.warn(joined(guarantee.statement, *self.withheld_), UserWarning, stacklevel=3)
        if missed:
            warnings.warn(missed, UserWarning, stacklevel=3)


def _ask_about_unfit_columns(data: Prepared) -> None:
    """Stop at a column that gemviz would leave out, since a user's own learner may read it."""
    used = {*data.rows.feature_names, data.premises.group_column}
    for feature in data.dataset.features:
        if feature.role in WHY_NO_FEATURE and feature.name not in used:
            raise ValueError(
                f"The bound would be false if your learner or view read {quoted(feature.name)}: "
                f"{WHY_NO_FEATURE[feature.role]}. Drop it from X or, if it is not read, name the "
                "columns in use in features=."
            )


def _has_mask(X: Any) -> bool:
    """Detect a masked array, or a list of masked rows. numpy would use what lies under the mask."""
    parts = X if isinstance(X, list | tuple) else [X]
    return any(map(np.ma.isMaskedArray, parts))


def _usual_unknown(classes: list[Any]) -> object:
    """Return a value of the classes' own kind, since scikit-learn's metrics refuse a mixture."""
    candidates: list[object]
    tries = range(len(classes) + 1)
    if isinstance(classes[0], str):
        candidates = ["unknown" + "?" * count for count in tries]
    else:
        candidates = [UNKNOWN - count for count in tries]
    return next(candidate for candidate in candidates if candidate not in classes)
