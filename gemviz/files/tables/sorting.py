"""Noticing that a table's rows are plainly not in a random order."""

import math

import numpy as np
from scipy import special

from gemviz.files.tables.roles import MOST_CLASSES, Roles, feature_columns
from gemviz.files.tables.table import Table
from gemviz.model.arrays import Floats, Ints, Mask
from gemviz.model.tcm.order import FALSE_BLOCKS_RATE, labels_come_in_blocks


def sorting_column(table: Table, roles: Roles, kept: Mask, class_of_row: Ints) -> str:
    """Name the label if it groups the `kept` rows, or else a feature that sorts them, if any."""
    # The test for blocks takes a pass for each class.
    if labels_come_in_blocks(np.minimum(class_of_row, MOST_CLASSES)):
        return table.names[roles.label]
    features = dict.fromkeys((*roles.features, *feature_columns(table, roles.label)))
    for index in features:
        if _is_sorted(table.columns[index].numbers[kept], FALSE_BLOCKS_RATE / len(features)):
            return table.names[index]
    return ""


def _is_sorted(numbers: Floats, false_alarm_rate: float) -> bool:
    values = numbers[np.isfinite(numbers)]
    if (values[1:] < values[:-1]).any() and (values[1:] > values[:-1]).any():
        return False
    # Of the n! orders, those that only exchange equal values are sorted too, either way up.
    repeats = np.unique(values, return_counts=True)[1]
    log_chance = math.log(2) + special.gammaln(repeats + 1).sum() - math.lgamma(len(values) + 1)
    return bool(log_chance <= math.log(false_alarm_rate))
