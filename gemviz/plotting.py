"""`gemviz.plot`: a classifier's answers on matplotlib axes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gemviz.drawing.geometry import Extent
from gemviz.drawing.palette import CLASS_SHAPES, LIGHT, corners_of
from gemviz.model.arrays import as_points
from gemviz.model.data.dataset import Dataset

SAMPLES = 500


def plot(model: Any, X: ArrayLike, y: ArrayLike, ax: Any = None) -> Any:
    """Draw the points over the model's answers, hatched where it gives none. Return the axes.

    It needs matplotlib, which the extra `gemviz[plot]` installs.

    Args:
        model: A `GemFit`, one of our fitted classifiers or a loaded model, of two features.
        X: Shape (N, 2). A data frame's columns name the axes.
        y: Shape (N,), with up to ten labels.
        ax: By default the current axes.
    """
    from matplotlib import pyplot

    points, labels = as_points(X, 2), np.asarray(y)
    if labels.shape != (len(points),):
        raise ValueError(f"y must have shape ({len(points)},), got {labels.shape}")
    centre, spans, _ = Extent.of(Dataset(points, np.zeros(len(points), np.intp)))
    ends = zip(centre - spans / 2, centre + spans / 2, strict=True)
    across, up = np.meshgrid(*(np.linspace(low, high, SAMPLES) for low, high in ends))
    grid, names = np.column_stack((across.ravel(), up.ravel())), list(getattr(X, "columns", ()))
    table: Any = type(X)
    answers = model.predict(table(dict(zip(names, grid.T, strict=True))) if names else grid)
    # A loaded model names its classes as text, and a GemFit has those of its regions.
    known = [*getattr(model, "classes_", getattr(model, "classes", ()))]
    known = known or sorted({region.label for region in getattr(model, "regions", ())})
    classes = {_name(label): label for label in (*np.unique(labels), *known)}
    if len(classes) > len(CLASS_SHAPES):
        raise ValueError(f"a plot takes at most {len(CLASS_SHAPES)} classes, got {len(classes)}")

    ax = ax or pyplot.gca()
    hatch = {"facecolor": LIGHT.unknown, "edgecolor": LIGHT.hatch, "hatch": "///", "linewidth": 0}
    key = {"no answer": ax.fill_between(across[0], up[0], up[-1], **hatch)}
    for index, (name, label) in enumerate(classes.items()):
        colour, shape = LIGHT.classes[index], CLASS_SHAPES[index]
        if (inside := (answers == label).reshape(up.shape)).any():
            ax.contourf(across, up, inside, levels=[0.5, 2], colors=[LIGHT.tint(colour)])
        marker = "o" if shape == "circle" else np.multiply(corners_of(shape), (1, -1))
        own = points[[_name(each) == name for each in labels]]
        key[name] = ax.scatter(*own.T, s=22, c=colour, marker=marker, linewidths=0, zorder=3)
    texts = ax.legend(key.values(), key, loc="upper left", bbox_to_anchor=(1, 1)).get_texts()
    x_name, y_name = names or ("x1", "x2")
    for text in (*texts, ax.set_xlabel(x_name), ax.set_ylabel(y_name)):
        text.set_parse_math(False)
    return ax


def _name(label: object) -> str:
    return str(label).removesuffix(".0")
