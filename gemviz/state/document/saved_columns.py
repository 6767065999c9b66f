"""Which of a table's columns go into a document: those in use, unless the user asks for all."""

from collections.abc import Iterable
from dataclasses import replace

from gemviz.model.data.dataset import Dataset
from gemviz.model.data.prepared import Prepared
from gemviz.model.data.reduction import reduced


class SavedColumns:
    """A document is passed on, and a table's other columns may hold names or addresses."""

    def __init__(self) -> None:
        self._whole: set[object] = set()

    def keeps_all(self, dataset: Dataset) -> bool:
        return dataset.lineage in self._whole

    def keep_all(self, datasets: Iterable[Dataset], wanted: bool = True) -> None:
        lineages = {dataset.lineage for dataset in datasets}
        self._whole = self._whole | lineages if wanted else self._whole - lineages

    def to_save(self, dataset: Dataset, everything: Iterable[Prepared]) -> Dataset:
        """Cut a dataset down to what is needed by those of `everything` that are made of it."""
        if self.keeps_all(dataset):
            return dataset
        uses = [data for data in everything if data.dataset.same_as(dataset)]
        if dataset.source is not None:
            source = reduced(dataset.source, map(as_before_editing, uses))
            dataset = replace(dataset, source=source)
        return reduced(dataset, uses)


def as_before_editing(data: Prepared) -> Prepared:
    """Prepare the whole table with the same features, as Data > Columns does."""
    return Prepared(data.whole, replace(data.preparation, features=data.rows.feature_names))
