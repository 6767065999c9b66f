"""The chart of where one step's p-values come from."""

from typing import cast

import numpy as np

from gemviz.analysis.replay import p_value_text
from gemviz.analysis.steps import Answer
from gemviz.drawing.marks import (
    Area,
    Axis,
    Chart,
    Curve,
    Dots,
    Entry,
    Fill,
    Mark,
    Pen,
    RowTitle,
    Symbol,
    Upright,
)
from gemviz.drawing.palette import class_colour
from gemviz.drawing.scenes import class_styles
from gemviz.model.arrays import Floats
from gemviz.model.tcm.measures.base import Ranking

ABOUT_STRANGENESS = (
    "TCM tries each label on the new point, and ranks all points by how strange they then look. "
    "The label's p-value is the share that is stranger than the new point, plus its ties."
)
ABOUT_NEW = "Where the new point ranks with this label. Heights keep the order, but not the scale."
ABOUT_SHARE = (
    "The share of points that are stranger than the new one. Those that tie with it, itself "
    "included, count too: in full, or for a random part if ties are broken at random."
)
# Of a row's height: the least strange point's bar, and the strangest one's.
LOWEST_BAR = 0.08
HIGHEST_BAR = 0.84
# More bars than this would be about a pixel wide.
MAX_BARS = 250
# More rows than this would be lower than their titles.
MAX_LABEL_ROWS = 4
DELTA_LINE = Pen("error", 1.4, "dashed")


def strangeness_chart(answer: Answer, delta: float) -> Chart:
    """Show where p-values come from: for each label, all points by strangeness.

    The bars are left out until the ranking is ready.
    """
    result = answer.question.result
    ranking = answer.ranking
    styles = class_styles(result)
    labels = sorted(answer.best_labels(MAX_LABEL_ROWS), key=lambda label: styles[label])
    x_name = "points with that label" if result.settings.by_class else "all points so far"
    x_name += ", the strangest first"
    if len(styles) > MAX_LABEL_ROWS:
        x_name += f" ({MAX_LABEL_ROWS} best labels)"
    marks: list[Mark] = [Upright(100 * delta, DELTA_LINE)]
    heights = ranking.heights() if ranking else None
    for row, label in enumerate(labels):
        p = float(cast(Floats, answer.p_values)[label])
        top = len(labels) - row
        if ranking and heights is not None:
            peers = heights[label, : ranking.peer_counts[label]]
            marks += _ranked_bars(peers, p, top - 1, class_colour(styles[label]))
        verdict = f": p {p_value_text(p)}, {'kept' if p > delta else 'ruled out'}"
        detail = _rank_in_words(ranking, label) if ranking else ""
        marks.append(RowTitle(top, f"As {result.points.class_titles[label]}", verdict, detail))
    legend = [
        Entry("new point", Symbol("circle", 7, "ink"), ABOUT_NEW),
        Entry("stranger share (p)", Fill("muted", 0.8), ABOUT_SHARE),
        Entry("δ", DELTA_LINE, "A label is ruled out if its p-value is δ or less."),
    ]
    y_axis = Axis("strangeness", 0, max(len(labels), 1), numbered=False)
    return Chart(Axis(x_name, -1, 101, "%"), y_axis, marks, legend)


def _ranked_bars(heights: Floats, p: float, floor: int, colour: str) -> list[Mark]:
    n = len(heights)
    tops = floor + LOWEST_BAR + (HIGHEST_BAR - LOWEST_BAR) * heights
    # The p-value ends within the new point's own bar, or among its ties, which are as high.
    own = min(max(int(np.ceil(round(p * n, 9))) - 1, 0), n - 1)
    starts = np.union1d(np.linspace(0, n - 1, min(n, MAX_BARS)).round().astype(int), own)
    x = np.append(starts, n).repeat(2)[1:-1] * 100 / n
    y = tops[starts].repeat(2)
    return [
        Area(x, floor, y, Fill(colour, 0.2)),
        Area(np.minimum(x, 100 * p), floor, y, Fill(colour, 0.6)),
        Curve([100 * p, 100 * p], [floor, tops[own]], Pen("ink", 1.5)),
        Dots(100 * p, tops[own], Pen("ink", 2.2)),
    ]


def _rank_in_words(ranking: Ranking, label: int) -> str:
    first = ranking.ranks.stranger[label] + 1
    last = first + ranking.ranks.equal[label] - 1
    rank = f"rank {first:,}" if first == last else f"tied for ranks {first:,} to {last:,}"
    return f"{rank} of {ranking.peer_counts[label]:,}"
