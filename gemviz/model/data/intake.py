"""All that a classifier keeps of its table, in order to take new rows in."""

from dataclasses import dataclass, replace

import numpy as np

from gemviz.model.arrays import Floats, Mask
from gemviz.model.data.encoding import Encoding
from gemviz.model.data.familiar import Familiar
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.schema import Feature, Schema


@dataclass(frozen=True, eq=False)
class Intake:
    """The `schema` reads cells, `familiar` judges them, and the `encoding` makes them coordinates.

    A model of gemviz 0.2.0 does not know what is familiar.
    """

    schema: Schema
    encoding: Encoding | None
    familiar: Familiar | None

    @staticmethod
    def of(data: Prepared) -> "Intake":
        """Keep no cell of the table but the categories that have a code."""
        schema, encoding = data.schema, data.encoding
        coded = encoding.categories if encoding else {}
        features = tuple(
            _bare(feature, tuple(feature.categories[code] for code in coded.get(column, ())))
            for column, feature in enumerate(schema.features)
        )
        if encoding:
            fills = encoding.fills.copy()
            for column, codes in coded.items():
                fills[column] = codes.index(int(fills[column]))
            renumbered = {column: tuple(range(len(codes))) for column, codes in coded.items()}
            encoding = replace(encoding, fills=fills, categories=renumbered)
        label = replace(_bare(schema.label, ()), value_type=schema.label_type)
        return Intake(replace(schema, features=features, label=label), encoding, data.familiar)

    def usable(self, X: Floats) -> Mask:
        """Mark the rows that have enough values: one if gaps can be filled, and else all."""
        known = ~np.isnan(X)
        return np.asarray(known.any(axis=1) if self.encoding else known.all(axis=1))

    def coordinates(self, X: Floats) -> Floats:
        return self.encoding.apply(X) if self.encoding else X

    def blocks(self, X: Floats) -> list[Floats]:
        """Cut rows into blocks whose coordinates take little memory."""
        return self.encoding.blocks(X) if self.encoding else [X]


def _bare(feature: Feature, categories: tuple[str, ...]) -> Feature:
    kind = "category" if categories else feature.kind
    return Feature(
        feature.name, kind, categories, spelling=feature.spelling, is_flag=feature.is_flag
    )
