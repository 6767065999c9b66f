"""A fit and its guarantee, as text for people and as JSON for programs."""

import json
import textwrap
from dataclasses import dataclass
from typing import Self

import numpy as np

from gemviz.files.tables.selection import Selection
from gemviz.files.tables.wording import counted
from gemviz.model import GemFit, Region
from gemviz.model.gem.coverage import unknown_share, unknown_share_of_box
from gemviz.model.guarantee import Guarantee, guarantee_of, rough_percent

TEXT_WIDTH = 100


@dataclass(frozen=True)
class FitReport:
    points: Selection
    fit: GemFit
    guarantee: Guarantee
    unknown_of_points: float
    unknown_of_box: float

    @classmethod
    def of(cls, points: Selection, fit: GemFit, confidence: float) -> Self:
        return cls(
            points,
            fit,
            guarantee_of(fit, confidence),
            unknown_share(fit.predict(points.X)),
            unknown_share_of_box(fit, points.X),
        )

    def as_json(self) -> str:
        """Write the keys that docs/commands.md promises."""
        fit, guarantee = self.fit, self.guarantee
        report = {
            "n": fit.n,
            "k": fit.k,
            "features": self.points.feature_names,
            "classes": self.points.class_names,
            "regions": [_region_fields(region) for region in fit.regions],
            "support": [int(row) for row in fit.support],
            "complete": bool(fit.complete),
            "tied": bool(fit.tied),
            "guarantee": {
                "confidence": guarantee.confidence,
                "bound": guarantee.bound,
                "approximate": guarantee.approximate,
                "unknown_share_of_points": self.unknown_of_points,
                "unknown_share_of_box": self.unknown_of_box,
            },
        }
        return json.dumps(report, indent=2, allow_nan=False)

    def as_text(self) -> str:
        """Write for a reader with the file at hand: points are named by their lines in it."""
        parts = (self._data(), self._regions(), self._support(), self._promise())
        return "\n\n".join("\n".join(lines) for lines in parts)

    def _data(self) -> list[str]:
        counts = np.bincount(self.points.y, minlength=2)
        classes = (
            f"{name} ({counted(counts[label], 'point')})"
            for label, name in enumerate(self.points.class_names)
        )
        return [
            f"GEM with N = {self.fit.n} and k = {self.fit.k}",
            f"Features: {', '.join(self.points.feature_names)}",
            f"Classes: {' and '.join(classes)}",
        ]

    def _regions(self) -> list[str]:
        rows = [("Region", "Step", "Shape", "Class", "Base line", "Active lines")]
        rows += [
            (
                str(number),
                region.step,
                region.shape,
                self.points.class_names[region.label],
                self._lines((region.base,)),
                self._lines(region.active),
            )
            for number, region in enumerate(self.fit.regions, start=1)
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]

    def _support(self) -> list[str]:
        support = self.fit.support
        where = f", on line{'s' * (len(support) > 1)} {self._lines(support)}" if support else ""
        lines = textwrap.wrap(f"Support: {counted(len(support), 'point')}{where}.", TEXT_WIDTH)
        if self.fit.complete:
            lines.append("The fit is complete: no points were left to cover.")
        return lines

    def _promise(self) -> list[str]:
        return [
            self.guarantee.statement,
            f"No answer, which is not an error: {rough_percent(self.unknown_of_points)} of the "
            f"points, {rough_percent(self.unknown_of_box)} of their bounding box.",
            *textwrap.wrap(self.guarantee.tie_note, TEXT_WIDTH),
        ]

    def _lines(self, rows: tuple[int, ...]) -> str:
        return ", ".join(str(self.points.lines[row]) for row in rows) or "none"


def _region_fields(region: Region) -> dict[str, object]:
    return {
        "step": region.step,
        "shape": region.shape,
        "base": int(region.base),
        "origin": region.origin.tolist(),
        "label": int(region.label),
        "active": [int(row) for row in region.active],
        "A": region.A.tolist(),
        "b": region.b.tolist(),
    }
