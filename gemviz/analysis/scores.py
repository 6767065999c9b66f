"""Which columns hold the scores of a model made elsewhere, and for which class each stands."""

import math
from collections.abc import Sequence
from dataclasses import replace

from gemviz.errors import UsageError
from gemviz.model.data.cells import read_truth
from gemviz.model.data.classes import ClassChoice
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.roles import heading_words
from gemviz.model.methods.holdout.learners import scale_of
from gemviz.model.wording import counted, listed, listed_names, quoted

_SCALES = {
    "probability": "probabilities",
    "percentage": "percentages",
    "margin": "margins, with 0 for undecided",
}


def with_scores(dataset: Dataset, base: Preparation, columns: Sequence[str]) -> Preparation:
    """Make these columns the features, in the order of their classes, with no rows set aside.

    Raises:
        UsageError: If they are not one for each class, or one for a positive class that is known.
    """
    classes = ClassChoice.of(dataset, base).names(dataset)
    if len(columns) == 1 and len(classes) == 2:
        is_boolean = not any(math.isnan(read_truth(name)) for name in classes)
        if base.positive is None and base.negative is None and not is_boolean:
            raise UsageError(
                f"Say with --positive whether a high {quoted(columns[0])} means "
                f"{quoted(classes[0])} or {quoted(classes[1])}."
            )
    elif len(columns) == len(classes):
        columns = _in_class_order(columns, classes)
    else:
        raise UsageError(
            f"There are {counted(len(columns), 'column')} of scores for {len(classes):,} classes. "
            "Give one for each class, or one column and its class with --positive."
        )
    return replace(base, features=tuple(columns), set_aside=0, view=None, standardised=False)


def scores_note(data: Prepared) -> str:
    """Say how the scores were read."""
    names = data.rows.feature_names
    classes = data.points.class_names
    scale = _SCALES[scale_of(data.points.X)]
    pairs = zip(names, classes[-len(names) :], strict=True)
    meanings = listed([f"{quoted(name)} for {quoted(label)}" for name, label in pairs])
    return f"Took the scores as {scale}: {meanings}."


def _in_class_order(columns: Sequence[str], classes: Sequence[str]) -> list[str]:
    """Sort columns by the classes in their headings, such as "p_cat" and "dog score".

    If no heading names a class, the columns keep their order.
    """

    def is_named(label: str, column: str) -> bool:
        words = heading_words(label)
        return bool(words) and f" {' '.join(words)} " in f" {' '.join(heading_words(column))} "

    # "p_not_spam" names both "spam" and "not spam", and belongs to the longer.
    longest_first = sorted(classes, key=len, reverse=True)
    owners = [next((c for c in longest_first if is_named(c, name)), None) for name in columns]
    if set(owners) == set(classes):
        return [columns[owners.index(label)] for label in classes]
    if all(owner in (None, label) for owner, label in zip(owners, classes, strict=True)):
        return list(columns)
    raise UsageError(f"Give the columns of scores in the order of {listed_names(classes)}.")
