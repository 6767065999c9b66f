"""The choice of features, k and seed for a cross-validation."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from gemviz.model.crossval.protocol import MOST_ROWS_COMPARED, usual_ks
from gemviz.state.crossval.inputs import Offer
from gemviz.state.document import Document
from gemviz.ui.widgets import check_box, described, plain_label, row_of, seed_box, text_button

ABOUT_FEATURES = "The columns that GEM learns from. Rows that miss one of them are skipped."
ABOUT_KS = "The values of k to try, between commas. Each must be less than a fold's training rows."
ABOUT_COMPARE = (
    "Also test the nearest-neighbour classifier and two support vector machines on the same "
    f"folds, as in the paper's Table 10. Slower, and for up to {MOST_ROWS_COMPARED:,} rows."
)


class SettingsForm(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._offered: object = None
        self.statement = plain_label(wrap=True)
        self.features = described(QListWidget(), "Features", ABOUT_FEATURES)
        self.all = text_button("All", "Use every feature", lambda: self._check_all(True))
        self.none = text_button("None", "Untick every feature", lambda: self._check_all(False))
        self.ks = described(QLineEdit(), "Values of k", ABOUT_KS)
        self.seed = seed_box("The same seed gives the same folds")
        self.compare = check_box("Compare with other methods", ABOUT_COMPARE)

        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(self.statement)
        form.addRow(row_of(plain_label("Features"), None, self.all, self.none))
        form.addRow(self.features)
        form.addRow("k", self.ks)
        form.addRow("Seed", self.seed)
        form.addRow(self.compare)

    @property
    def chosen_features(self) -> list[int]:
        items = enumerate(self._items())
        return [row for row, item in items if item.checkState() == Qt.CheckState.Checked]

    def follow_document(self) -> None:
        """Keep the user's choices for as long as the data are the same."""
        points = self._document.points
        offer = Offer(points)
        self.statement.setText(offer.statement)
        if self._offered != (offered := (points.lineage, offer.feature_names)):
            self._offered = offered
            self.features.clear()
            self.features.addItems(offer.feature_names)
            self._check_those_on_canvas()
            self.ks.setModified(False)
        if not self.ks.isModified():
            self.ks.setText(", ".join(map(str, usual_ks(len(points), self._document.k))))
            self.ks.setCursorPosition(0)

    def _items(self) -> list[QListWidgetItem]:
        return [self.features.item(row) for row in range(self.features.count())]

    def _check_those_on_canvas(self) -> None:
        self._check_all(False)
        for item in self._items():
            if item.text() in self._document.points.axis_names:
                item.setCheckState(Qt.CheckState.Checked)

    def _check_all(self, checked: bool) -> None:
        for item in self._items():
            item.setCheckState(Qt.CheckState.Checked if checked else Qt.CheckState.Unchecked)
