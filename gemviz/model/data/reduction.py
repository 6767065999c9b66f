"""Cutting a table down to the columns that its fits need, so that a document shows no others."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from gemviz.model.arrays import Floats
from gemviz.model.data.dataset import Dataset, numbered
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.roles import in_time_order, is_whole
from gemviz.model.data.schema import Feature, Role


def reduced(dataset: Dataset, uses: Iterable[Prepared]) -> Dataset:
    """Keep the features of these `uses` of a dataset, under which each gives the same fit again.

    Of a column that only groups or sorts the rows, just the order of its values is kept.
    """
    features: set[str] = set()
    roles: dict[str, Role] = {}
    own_roles = {feature.name: feature.role for feature in dataset.features}
    for data in uses:
        features.update(data.rows.feature_names)
        premises = data.premises
        for name in (*premises.doubtful_columns, premises.group_column, premises.clock):
            role = own_roles.get(name, "feature")
            roles.setdefault(name, "ignored" if role == "feature" else role)
        roles |= dict.fromkeys((premises.sorted_by, premises.sorting_feature), "stand-in")

    names = dataset.feature_names
    if features >= set(names):
        return dataset
    kept = [index for index, name in enumerate(names) if name in features or name in roles]
    X = dataset.X[:, kept]
    described = [dataset.features[index] for index in kept]
    for place, feature in enumerate(described):
        if feature.name not in features:
            values = in_time_order(feature, X[:, place])
            described[place], X[:, place] = _stand_in(feature, values, roles[feature.name])
    position = dataset.label_position
    if position is not None:
        position = sum(index < position for index in kept)
    return replace(dataset, X=X, features=tuple(described), label_position=position)


def _stand_in(feature: Feature, values: Floats, role: Role) -> tuple[Feature, Floats]:
    """Put ranks in place of a column's values."""
    known = ~np.isnan(values)
    ranks = np.full(len(values), np.nan)
    distinct, ranks[known] = np.unique(values[known], return_inverse=True)
    # Only whole numbers are suspected of naming groups, so fractions must stay fractions.
    if not is_whole(distinct):
        ranks += 0.5
    categories = () if feature.kind == "number" else numbered(len(distinct))
    return Feature(feature.name, feature.kind, categories, role=role), ranks
