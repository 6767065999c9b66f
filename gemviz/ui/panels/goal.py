"""The Guarantee tab's Options: the confidence, and one risk or a risk for each class."""

from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from gemviz.analysis.fit import shortfall
from gemviz.state.document.document import Document
from gemviz.ui.class_risks import ABOUT_CLASS_RISKS, ClassRisks
from gemviz.ui.widgets import (
    check_box,
    described,
    percent_box,
    plain_label,
    row_of,
    share_in,
    silently,
)

ABOUT_CONFIDENCE = "The share of all possible samples for which the error bound is true."
ABOUT_RISK = "Have k chosen: the largest whose error bound is at most this risk."


class GoalControls(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.confidence = percent_box("Confidence", ABOUT_CONFIDENCE, 50, 99.999, 95, decimals=3)
        self.choose_k = described(QCheckBox("Error at most"), "Choose k by risk", ABOUT_RISK)
        self.risk = percent_box("Risk", ABOUT_RISK, 0.01, 99, 10, decimals=2)
        self.each_class = check_box("A risk for each class", ABOUT_CLASS_RISKS, self._on_each_class)
        self.class_risks = ClassRisks(per_row=2, changed=self._on_class_risks)
        self.shortfall = plain_label(wrap=True)
        name = described(plain_label("Confidence"), "Confidence", ABOUT_CONFIDENCE)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.addLayout(row_of(name, None, self.confidence))
        layout.addLayout(row_of(self.choose_k, None, self.risk))
        layout.addWidget(self.each_class)
        layout.addWidget(self.class_risks)
        layout.addWidget(self.shortfall)
        layout.addStretch()

        change = document.change
        self.confidence.valueChanged.connect(lambda: change(confidence=share_in(self.confidence)))
        self.risk.valueChanged.connect(self._use_risk)
        self.choose_k.toggled.connect(self._on_choose_k)
        document.recipe_changed.connect(self._show)
        document.points_changed.connect(lambda _replaced: self._show())
        self._show()

    def _use_risk(self) -> None:
        self._document.change(risk=share_in(self.risk), class_risks=())

    def _on_choose_k(self, wanted: bool) -> None:
        if wanted:
            self._use_risk()
        else:
            self._document.set_k(self._document.k)

    def _on_each_class(self, wanted: bool) -> None:
        if wanted:
            names = self._document.points.class_names
            self._use_class_risks(tuple((name, share_in(self.risk)) for name in names))
        else:
            self._use_risk()

    def _on_class_risks(self) -> None:
        if risks := self.class_risks.risks():
            self._use_class_risks(risks)
        else:
            self._use_risk()

    def _use_class_risks(self, risks: tuple[tuple[str, float], ...]) -> None:
        self._document.change(risk=None, class_risks=risks)

    def _show(self) -> None:
        settings = self._document.recipe
        with silently(self.confidence, self.choose_k, self.risk):
            for box, share in ((self.confidence, settings.confidence), (self.risk, settings.risk)):
                if share not in (None, share_in(box)):
                    box.setValue(100 * (share or 0))
            self.choose_k.setChecked(settings.risk is not None)
        self.each_class.setEnabled(settings.method.takes_class_risks)
        self.each_class.setChecked(settings.goes_by_class)
        self.class_risks.setVisible(settings.goes_by_class)
        if settings.goes_by_class:
            self.class_risks.show_risks(self._document.points.class_names, settings.class_risks)
        self.shortfall.setText(shortfall(settings, self._document.data))
