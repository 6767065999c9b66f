"""A fit and its guarantee, as text for people and as JSON for programs."""

import textwrap

import numpy as np

from gemviz.cli.reports.layout import TEXT_WIDTH, aligned, json_text, ladder_remark, paragraphs
from gemviz.cli.runs.training import Training
from gemviz.files.exports import fit_fields
from gemviz.files.tables.wording import counted
from gemviz.model.gem.coverage import unknown_share, unknown_share_of_box
from gemviz.model.guarantee import rough_percent


class FitReport:
    def __init__(self, training: Training) -> None:
        self.training = training
        self.points, self.fit = training.points, training.fit
        self.unknown_of_points = unknown_share(self.fit.predict(self.points.X))
        self.unknown_of_box = unknown_share_of_box(self.fit, self.points.X)

    def as_json(self) -> str:
        points, guarantee = self.points, self.training.guarantee
        report = fit_fields(
            self.fit,
            guarantee,
            points.feature_names,
            points.class_names,
            self.training.illustrative,
        )
        report["guarantee"]["unknown_share_of_points"] = self.unknown_of_points
        report["guarantee"]["unknown_share_of_box"] = self.unknown_of_box
        if self.training.seed is not None:
            report["shuffle"] = {"seed": self.training.seed, "lines": points.lines.tolist()}
        return json_text(report)

    def as_text(self) -> str:
        """Write for a reader with the file at hand: points are named by their lines in it."""
        return paragraphs(self._data(), self._regions(), self._support(), self._promise())

    def _data(self) -> list[str]:
        counts = np.bincount(self.points.y, minlength=2)
        classes = (
            f"{name} ({counted(counts[label], 'point')})"
            for label, name in enumerate(self.points.class_names)
        )
        seed = self.training.seed
        order = "" if seed is None else f", shuffled with seed {seed}"
        ladder = ladder_remark(self.fit.ladder)
        return [
            f"GEM with N = {self.fit.n} and k = {self.fit.k}{ladder}{order}",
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
        return aligned(rows, left=range(len(rows[0])))

    def _support(self) -> list[str]:
        support = self.fit.support
        where = f", on line{'s' * (len(support) > 1)} {self._lines(support)}" if support else ""
        lines = textwrap.wrap(f"Support: {counted(len(support), 'point')}{where}.", TEXT_WIDTH)
        if self.fit.complete:
            lines.append("The fit is complete: no points were left to cover.")
        return lines

    def _promise(self) -> list[str]:
        return [
            self.training.guarantee.statement,
            f"No answer, which is not an error: {rough_percent(self.unknown_of_points)} of the "
            f"points, {rough_percent(self.unknown_of_box)} of their bounding box.",
            *textwrap.wrap(" ".join(self.training.caveats), TEXT_WIDTH),
        ]

    def _lines(self, rows: tuple[int, ...]) -> str:
        return ", ".join(map(str, sorted(self.points.lines[list(rows)]))) or "none"
