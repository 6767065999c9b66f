"""Prediction sets for a new table: each row is TCM's next example, and none of them is learnt."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from gemviz.analysis.classify import (
    NOT_CLASSIFIED,
    matched_columns,
    output_cells,
    overlap_note,
    reading_notes,
    reporting_out_of_range,
    require_a_usable_row,
)
from gemviz.analysis.failures import reporting_failure
from gemviz.analysis.replay import MAX_P_VALUES, TcmSettings, classed_points, obstacle
from gemviz.errors import TableError, UserError
from gemviz.files.exports import csv_text, name_cell, number_cells
from gemviz.files.tables.table import Table
from gemviz.model.arrays import Floats, Mask, as_points
from gemviz.model.data.columns import Column
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.prepared import Prepared
from gemviz.model.deployment.batch import Batch, Intake
from gemviz.model.deployment.certified import unlike
from gemviz.model.statements.caveats import Caveat, caveat_fields, caveat_texts, caveats_of
from gemviz.model.tcm.martingale import draw_taus
from gemviz.model.tcm.measures import MEASURES
from gemviz.model.tcm.online import NextExample
from gemviz.model.wording import counted, exact_percent
from gemviz.model.work import Work, completed

BETWEEN_CLASSES = " | "
# The work can stop after this many rows. A measure that refits for each row takes fewer.
ROWS_AT_ONCE = 512
SLOW_ROWS_AT_ONCE = 8


@dataclass(frozen=True, eq=False)
class PredictionSets:
    """A table, and the classes that TCM cannot rule out for each of its rows.

    Attributes:
        points: The training rows, in the classes that TCM tells apart.
        columns: The table's columns, with the features spelled as in the training table.
        usable: Marks the rows that have enough values to get a set.
        p_values: Shape (rows, classes). They are NaN in the other rows.
        refuted: Why the rows seem to be from another source, or "" if nothing shows that.
        notes: What was assumed in reading the table.
    """

    data: Prepared
    points: Dataset
    settings: TcmSettings
    delta: float
    table: Table
    columns: tuple[Column, ...]
    usable: Mask
    p_values: Floats
    refuted: str
    notes: tuple[str, ...]

    @property
    def sets(self) -> list[list[str] | None]:
        """Each row's class names, or None if it lacks values."""
        regions = (self.p_values > self.delta).tolist()
        return [
            list(compress(self.points.class_names, region)) if usable else None
            for region, usable in zip(regions, self.usable, strict=True)
        ]

    @property
    def counts(self) -> dict[str, int]:
        sizes = (self.p_values[self.usable] > self.delta).sum(axis=1)
        return {
            "single": int((sizes == 1).sum()),
            "uncertain": int((sizes > 1).sum()),
            "empty": int((sizes == 0).sum()),
            "missing": int((~self.usable).sum()),
        }

    @property
    def caveats(self) -> tuple[Caveat, ...]:
        return caveats_of(self.data)

    @property
    def is_covered(self) -> bool:
        """Whether nothing shows that the promise fails, in the training rows or the new ones."""
        return not self.refuted and all(caveat.effect != "withheld" for caveat in self.caveats)

    @property
    def warnings(self) -> list[str]:
        """The lines of the summary that deny the guarantee and say why, if it is withheld."""
        if self.is_covered:
            return []
        reasons = filter(None, (self.refuted, *caveat_texts(self.caveats)))
        return ["There is no guarantee for these sets.", *reasons]

    @property
    def summary(self) -> list[str]:
        """The counts, and what is promised of them."""
        counts = self.counts
        lines = [f"New table: {note}" for note in self.notes]
        lines.append(
            f"Sets for {counted(int(self.usable.sum()), 'row')}, from "
            f"{counted(len(self.points), 'training row')}: {counts['single']:,} with one class, "
            f"{counts['uncertain']:,} with several and {counts['empty']:,} with none."
        )
        if not self.is_covered:
            return [*lines, *self.warnings]
        scope = "in each class" if self.settings.by_class else "on average over the classes"
        lines.append(
            "For a row from the same source, the chance that its set misses the true class is at "
            f"most {exact_percent(self.delta)}, {scope}. That chance is also over the training "
            "rows, so a table's share of misses can be higher or lower."
        )
        return [*lines, *caveat_texts(self.caveats)]

    def fields(self) -> dict[str, Any]:
        rows = zip(self.p_values.tolist(), self.usable, strict=True)
        return {
            "features": self.data.rows.feature_names,
            "classes": self.points.class_names,
            "n": len(self.points),
            "significance": self.delta,
            "measure": self.settings.measure,
            "standardised": self.data.preparation.standardised,
            "randomised": self.settings.randomised,
            "by_class": self.settings.by_class,
            "seed": self.settings.seed,
            "sets": self.sets,
            "p_values": [p_values if usable else None for p_values, usable in rows],
            "lines": self.table.lines.tolist(),
            "counts": self.counts,
            "covered": self.is_covered,
            "refuted": [self.refuted] if self.refuted else [],
            "caveats": caveat_fields(self.caveats),
        }

    def csv_text(self) -> str:
        """Write the table, and after it each row's set, its size and each class's p-value."""
        names = self.points.class_names
        missing = unlike(names, NOT_CLASSIFIED, "not classified")
        headings = ["set", "set size", *(f"p({name})" for name in names)]
        sets = self.sets
        added = [
            [missing if found is None else _set_cell(found) for found in sets],
            ["" if found is None else str(len(found)) for found in sets],
        ]
        for p_values in self.p_values.T.tolist():
            cells = zip(number_cells(p_values), self.usable, strict=True)
            added.append([cell if usable else "" for cell, usable in cells])
        return csv_text(
            [*self.table.names, *(unlike(self.table.names, word, "TCM") for word in headings)],
            [*(output_cells(column, self.table.lines) for column in self.columns), *added],
        )


def _set_cell(names: list[str]) -> str:
    return name_cell(BETWEEN_CLASSES.join(names)) if names else ""


def predict_sets(
    data: Prepared, settings: TcmSettings, delta: float, table: Table
) -> PredictionSets:
    """Do all the work of `predicting_sets` at once."""
    return completed(predicting_sets(data, settings, delta, table))


def predicting_sets(
    data: Prepared, settings: TcmSettings, delta: float, table: Table
) -> Work[PredictionSets]:
    """Give each row of the `table` its set. The steps are too long for the window's thread.

    Training rows that the coordinates were learned from are left out: new rows are unlike them.

    Raises:
        TableError: If the features cannot be found, or no row has enough of them.
        UserError: If the measure cannot take the data.
    """
    if problem := obstacle(data, settings):
        raise UserError(problem)
    points = classed_points(data).taken(data.fresh)
    class_count = len(points.class_names)
    if len(table.lines) * class_count > MAX_P_VALUES:
        raise TableError(f"It needs more than {MAX_P_VALUES:,} p-values. Split it into parts.")
    intake = Intake.of(data)
    columns, batch, notes = _read(table, intake, data)
    with reporting_out_of_range():
        places = intake.coordinates(batch.X[batch.usable])
        places = as_points(data.scaling.apply(places) if data.scaling else places)

    rows = len(batch.X)
    taus = draw_taus(rows, settings.seed) if settings.randomised else np.ones(rows)
    info = MEASURES[settings.measure]
    measure = info.make(points.population)
    block_size = SLOW_ROWS_AT_ONCE if info.slow_steps else ROWS_AT_ONCE
    usable_rows = np.flatnonzero(batch.usable)
    p_values = np.full((rows, class_count), np.nan)
    with reporting_failure("The TCM"):
        tcm = NextExample(measure, data.X[data.fresh], points.y, class_count, settings.by_class)
        for start in range(0, len(places), block_size):
            yield start / len(places)
            block = slice(start, start + block_size)
            p_values[usable_rows[block]] = tcm.p_values(places[block], taus[usable_rows[block]])
    refuted = batch.refutation()
    return PredictionSets(
        data, points, settings, delta, table, columns, batch.usable, p_values, refuted, notes
    )


def _read(
    table: Table, intake: Intake, data: Prepared
) -> tuple[tuple[Column, ...], Batch, tuple[str, ...]]:
    """Return the table's columns, its rows as a batch, and notes on what was assumed."""
    columns, positions, matching_note = matched_columns(table, intake.schema)
    batch = Batch(intake, [columns[index] for index in positions], table.lines)
    require_a_usable_row(batch, intake.schema)
    notes = reading_notes(table, matching_note, batch, batch.usable)
    notes.append(overlap_note(batch, batch.usable, data))
    return tuple(columns), batch, tuple(filter(None, notes))
