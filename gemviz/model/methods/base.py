"""What a way of fitting must offer, for the window and the commands to work with it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from gemviz.model.arrays import Floats, Ints
from gemviz.model.data.preparation import Partition
from gemviz.model.data.scaling import Scaling
from gemviz.model.methods.batches import BatchFitter
from gemviz.model.methods.classifier import Classifier, ClassRiskFit, Predictor
from gemviz.model.methods.region import Region
from gemviz.model.work import Work


class Rows(NamedTuple):
    """Points `X` (n, d) with their labels `y` (n,)."""

    X: Floats
    y: Ints


class Fitter(ABC):
    """Fits one sample for any k."""

    def grow(self, k: int) -> Iterator[float | None]:
        """Do the slow part of the work for `k` in short steps, yielding the share that is done."""
        yield from ()

    @abstractmethod
    def fit(self, k: int) -> Classifier: ...

    def fit_by_class(
        self,
        risks: Mapping[int, float],
        class_names: Sequence[Hashable],
        confidence: float,
        any_k: bool = False,
        tries: float = 1,
    ) -> ClassRiskFit:
        """Meet a risk for each of some labels, if the method `takes_class_risks`.

        Its slow part is that of `grow(1)`. The chance of failure, 1 − `confidence`, is shared
        evenly among those labels, and divided by `tries` as well.

        Raises:
            ValueError: If a class has too few rows for its risk. It says how many it needs.
        """
        raise ValueError("this method takes no risk for each class: use the hold-out")

    def first_answers(self, X: Floats) -> tuple[Ints, Ints]:
        """Return the answer at each row of `X`, and the least k that gives it, if `is_nested`."""
        raise NotImplementedError

    def learned(self) -> dict[str, Any] | None:
        """Return the trained learner as plain JSON, or None if it has none to give.

        Its slow part is that of `grow(1)`.
        """
        return None


class IdealFit(NamedTuple):
    """A classifier whose error is exactly Beta(k, N − k), unless it is `tied`.

    Attributes:
        real: Answers outside the ball.
        ball: Every new point in it counts as an error, whatever its label. None if the real
            algorithm used up k by itself. Its `active` row is the one that fixes its radius.
        support: The paper's Q, as sorted row numbers. Without ties it has k rows.
        tied: Whether the law is only a bound, as after a coincidence that a density rules out.
    """

    real: Classifier
    ball: Region | None
    support: tuple[int, ...]
    tied: bool


class ConstructionStage(NamedTuple):
    """A moment in the construction of a fit's regions.

    Attributes:
        regions: How many have begun to grow.
        support_before, support_after: The number of support points, without and with the last.
        start_class: The title of the starting point's class.
        is_finished: Whether all the regions are fully grown.
    """

    regions: int
    support_before: int
    support_after: int
    start_class: str
    is_finished: bool


class Choice(NamedTuple):
    """A value of an option, as the window names and explains it.

    One that is not `offered` is in no list or flag, since another setting brings it about.
    """

    title: str
    explanation: str
    offered: bool = True


class Option(NamedTuple):
    """A field of a method. It becomes a flag, a list in the window and a key of the JSON."""

    name: str
    title: str
    explanation: str
    choices: Mapping[str, Choice]

    @property
    def offered(self) -> dict[str, Choice]:
        return {value: choice for value, choice in self.choices.items() if choice.offered}


class Method(ABC):
    """A way to fit for any k. A subclass is a frozen dataclass with a field for each option.

    Attributes:
        summary: What it does, in a sentence or two for a newcomer.
        about_law: How its error stands to the Beta law.
        why_inexact: What can make the law only a bound, as it reads before "in 5% of the trials".
        why_few_answers: Why it may answer little, if another method might do better.
        has_ideal: Whether `ideal` differs from the fit itself.
        grows_regions: Whether it grows regions from its rows, one after another. If so, it has
            `construction_caption`, and the construction can be played.
        fits_in_batches: Whether it has a `batch_fitter`.
        is_nested: Whether a larger k only adds answers. If so, its fitter has `first_answers`.
        takes_class_risks: Whether its fitter can meet a risk for each class.
        depends_on_scale: Whether the features' units matter. If so, it has `in_original_units`.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    about_law: ClassVar[str]
    why_inexact: ClassVar[str]
    why_few_answers: ClassVar[str] = ""
    has_ideal: ClassVar[bool] = False
    grows_regions: ClassVar[bool] = False
    fits_in_batches: ClassVar[bool] = False
    is_nested: ClassVar[bool] = False
    takes_class_risks: ClassVar[bool] = False
    depends_on_scale: ClassVar[bool] = False
    options: ClassVar[tuple[Option, ...]] = ()

    def __post_init__(self) -> None:
        for option, value in zip(self.options, self.settings.values(), strict=True):
            if not (isinstance(value, str) and value in option.choices):
                choices = ", ".join(map(repr, option.offered))
                raise ValueError(f"{option.name} must be one of {choices}, got {value!r}")

    @property
    def default_set_aside(self) -> float:
        """The share of rows set aside, unless the caller gives one."""
        return 0.0

    @property
    def settings(self) -> dict[str, str]:
        """The value of each option, by name."""
        return {option.name: getattr(self, option.name) for option in self.options}

    @property
    def remark(self) -> str:
        """Words that name the unusual settings, to follow a sentence's description of a fit."""
        usual = type(self)().settings
        unusual = ((name, value) for name, value in self.settings.items() if value != usual[name])
        return "".join(f", with the {value} {name}" for name, value in unusual)

    def changed(self, **settings: str) -> Self:
        """Return the same method with these options changed."""
        return type(self)(**self.settings | settings)

    @abstractmethod
    def fitter(
        self,
        X: Floats,
        y: Ints,
        earlier: Fitter | None = None,
        aside: Rows | None = None,
        *,
        balanced: bool = False,
        learned: Mapping[str, Any] | None = None,
    ) -> Fitter:
        """Start on `X` (N, d) and `y` (N,), whose row 0 the guarantee does not rest on.

        It may learn from the rows set `aside`, and reuse an `earlier` one's work on similar rows.

        Args:
            balanced: Whether a learner gives each class the same weight, however rare it is.
            learned: What `Fitter.learned` gave, to use in place of training. It must have been
                trained on none of the rows that count. If it is damaged, ValueError is raised.
        """

    def fitter_for(
        self,
        partition: Partition,
        X: Floats,
        y: Ints,
        earlier: Fitter | None = None,
        **keywords: Any,
    ) -> Fitter:
        """Call `fitter` with the rows split as the `partition` says."""
        if not len(partition.aside):
            return self.fitter(X, y, earlier, **keywords)
        aside = Rows(X[partition.aside], y[partition.aside])
        return self.fitter(X[partition.rows], y[partition.rows], earlier, aside, **keywords)

    def batch_fitter(self, X: Floats, y: Ints) -> BatchFitter:
        """Start on many samples of the plane at once: `X` (samples, N, 2) and `y` (samples, N)."""
        raise NotImplementedError

    def refitter(
        self, fit: Classifier, X: Floats, y: Ints, earlier: Fitter | None, aside: Rows | None
    ) -> Fitter:
        """Start on other rows than `fit` had, with the same rows set `aside`."""
        return self.fitter(X, y, earlier, aside)

    @abstractmethod
    def saved(self, fit: Predictor) -> dict[str, Any]:
        """Return all that `predict` needs as plain JSON, or raise ValueError with the reason."""

    @abstractmethod
    def restored(self, saved: object, dimension: int, class_count: int) -> Predictor:
        """Undo `saved`. Raises ValueError or msgspec.ValidationError if that is damaged."""

    def law_k(self, k: int, support_size: int) -> int:
        """Return the k whose bound holds for a fit."""
        return max(k, support_size)

    def is_last(self, fit: Classifier) -> bool:
        """Tell whether no larger k is allowed, or would give other answers."""
        return fit.complete or fit.k >= fit.n - 1

    def ideal(self, fit: Classifier, X: Floats, y: Ints) -> IdealFit:
        """Return what Monte Carlo tests against the law. By default that is the fit itself."""
        return IdealFit(fit, None, fit.support, fit.tied or len(fit.support) < fit.k)

    def construction_caption(self, fit: Classifier, stage: ConstructionStage) -> str:
        """Explain a stage in the construction of a fit."""
        raise NotImplementedError

    def rests_on_support(self, fit: Classifier, X: Floats, y: Ints) -> Work[bool]:
        """Tell whether row 0 and the support alone give this fit, as the certificate assumes."""
        yield from ()
        return True

    def in_original_units(self, fit: Classifier, scaling: Scaling) -> Classifier:
        """Turn a fit of scaled rows into the same classifier in the original units."""
        raise NotImplementedError
