"""The choice of the shapes that GEM builds its regions from."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from gemviz.model.gem.ladders import LADDERS
from gemviz.state.canvas.narration import LADDER_WORDS
from gemviz.state.document import Document
from gemviz.ui.widgets import as_tooltip, described

ABOUT_SHAPES = (
    "The shapes that GEM may use. Simpler ones spend fewer support points on each region. "
    "The guarantee is the same for all, if you choose before looking."
)


class LadderChooser(QComboBox):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        described(self, "Shapes of the regions", ABOUT_SHAPES)
        for index, ladder in enumerate(LADDERS.values()):
            title, meaning = LADDER_WORDS[ladder.name]
            cost = ladder.top.freedom(dimension=2)
            spends = f"up to {cost} support points" if cost > 1 else "1 support point"
            self.addItem(title, ladder.name)
            tooltip = as_tooltip(f"{meaning} Each region spends {spends}.")
            self.setItemData(index, tooltip, Qt.ItemDataRole.ToolTipRole)
        self.activated.connect(lambda: document.change_settings(ladder=self.currentData()))
        document.settings_changed.connect(self._show_ladder)
        self._show_ladder()

    def _show_ladder(self) -> None:
        self.setCurrentIndex(self.findData(self._document.settings.ladder))
