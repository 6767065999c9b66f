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

    points = as_points(X, 2)
    labels = np.asarray(y)
    if labels.shape != (len(points),):
        raise ValueError(f"y must have shape ({len(points)},), got {labels.shape}")
    centre, spans, _ = Extent.of(Dataset(points, np.zeros(len(points), np.intp)))
    ends = zip(centre - spans / 2, centre + spans / 2, strict=True)
    grid_x, grid_y = np.meshgrid(*(np.linspace(low, high, SAMPLES) for low, high in ends))
    grid = np.column_stack((grid_x.ravel(), grid_y.ravel()))
    names = list(getattr(X, "columns", ()))
    frame_type: Any = type(X)
    queries = frame_type(dict(zip(names, grid.T, strict=True))) if names else grid
    answers = model.predict(queries)
    # A loaded model names its classes as text, and a GemFit has those of its regions.
    known = list(getattr(model, "classes_", getattr(model, "classes", ())))
    known = known or sorted({region.label for region in getattr(model, "regions", ())})
    classes = {_name(label): label for label in (*np.unique(labels), *known)}
    if len(classes) > len(CLASS_SHAPES):
        raise ValueError(f"a plot takes at most {len(CLASS_SHAPES)} classes, got {len(classes)}")

    ax = ax or pyplot.gca()
    hatch = {"facecolor": LIGHT.unknown, "edgecolor": LIGHT.hatch, "hatch": "///", "linewidth": 0}
    handles = {"no answer": ax.fill_between(grid_x[0], grid_y[0], grid_y[-1], **hatch)}
    for index, (name, label) in enumerate(classes.items()):
        colour = LIGHT.classes[index]
        shape = CLASS_SHAPES[index]
        inside = (answers == label).reshape(grid_y.shape)
        if inside.any():
            ax.contourf(grid_x, grid_y, inside, levels=[0.5, 2], colors=[LIGHT.tint(colour)])
        marker = "o" if shape == "circle" else np.multiply(corners_of(shape), (1, -1))
        members = points[[_name(each) == name for each in labels]]
        handles[name] = ax.scatter(
            *members.T, s=22, c=colour, marker=marker, linewidths=0, zorder=3
        )
    legend = ax.legend(handles.values(), handles, loc="upper left", bbox_to_anchor=(1, 1))
    x_name, y_name = names or ("x1", "x2")
    for text in (*legend.get_texts(), ax.set_xlabel(x_name), ax.set_ylabel(y_name)):
        text.set_parse_math(False)
    return ax


def _name(label: object) -> str:
    return str(label).removesuffix(".0")
