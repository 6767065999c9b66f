"""The confidence, a risk from which to choose k, and the bound that survives looking."""

from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from gemviz.model.guarantee import exact_percent
from gemviz.model.law import smallest_n
from gemviz.state.document import Document
from gemviz.ui.widgets import described, percent_box, plain_label, row_of, share_in, silently

ABOUT_CONFIDENCE = "The share of all possible samples for which the error bound is true."
ABOUT_RISK = "Have k chosen: the largest whose error bound is at most this risk."
ABOUT_ANY_K = (
    "The usual bound needs k to be fixed before seeing the regions. This wider one holds for "
    "every k at once, so it stays true for the k that you liked best."
)


class GoalControls(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.confidence = percent_box("Confidence", ABOUT_CONFIDENCE, 50, 99.999, 95, decimals=3)
        self.choose_k = described(QCheckBox("Error at most"), "Choose k by risk", ABOUT_RISK)
        self.risk = percent_box("Risk", ABOUT_RISK, 0.01, 99, 10, decimals=2)
        self.any_k = described(QCheckBox("I picked k by looking"), "Bound for any k", ABOUT_ANY_K)
        self.shortfall = plain_label(wrap=True)
        name = described(plain_label("Confidence"), "Confidence", ABOUT_CONFIDENCE)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(row_of(name, None, self.confidence))
        layout.addLayout(row_of(self.choose_k, None, self.risk))
        layout.addWidget(self.any_k)
        layout.addWidget(self.shortfall)
        layout.addStretch()

        change = document.change_settings
        self.confidence.valueChanged.connect(lambda: change(confidence=share_in(self.confidence)))
        self.risk.valueChanged.connect(lambda: change(risk=share_in(self.risk)))
        self.choose_k.toggled.connect(self._on_choose_k)
        self.any_k.toggled.connect(lambda wanted: change(any_k=wanted))
        document.settings_changed.connect(self._show)
        document.points_changed.connect(lambda _replaced: self._show())
        self._show()

    def _on_choose_k(self, wanted: bool) -> None:
        if wanted:
            self._document.change_settings(risk=share_in(self.risk))
        else:
            self._document.set_k(self._document.k)

    def _show(self) -> None:
        settings = self._document.settings
        with silently(self.confidence, self.choose_k, self.risk, self.any_k):
            for box, share in ((self.confidence, settings.confidence), (self.risk, settings.risk)):
                if share not in (None, share_in(box)):
                    box.setValue(100 * (share or 0))
            self.choose_k.setChecked(settings.risk is not None)
            self.any_k.setChecked(settings.any_k)
        shortfall = ""
        if settings.risk and self._document.k_for_risk() == 0:
            goal = {"risk": settings.risk, "confidence": settings.confidence}
            needed = smallest_n(1, **goal, any_k=settings.any_k)
            shortfall = f"No k gives {exact_percent(settings.risk)}: that takes {needed:,} points."
        self.shortfall.setText(shortfall)
