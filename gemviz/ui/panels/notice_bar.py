"""A strip above the canvas that says what was assumed or skipped in reading the data."""

from gemviz.state.edits import Shuffle
from gemviz.state.loading import Loaded
from gemviz.state.workspace import Workspace
from gemviz.ui.labels import Strip
from gemviz.ui.widgets import text_button, tool_button

ABOUT_SHUFFLE = (
    "Put the rows in a random order, with seed 0. Data > Shuffle Rows takes another seed."
)


class NoticeBar(Strip):
    def __init__(self, workspace: Workspace) -> None:
        self.shuffle = text_button("Shuffle", ABOUT_SHUFFLE, lambda: self._shuffle())
        super().__init__(
            self.shuffle, tool_button("close", "Dismiss", "Hide this note", lambda: self.hide())
        )
        self._document = workspace.document
        self._loaded: Loaded | None = None
        self.hide()
        self._document.points_changed.connect(self._on_points_changed)
        workspace.loader.loaded.connect(self._show)

    def _shuffle(self) -> None:
        self._document.edit("Shuffle", Shuffle(seed=0))

    def _show(self, loaded: Loaded) -> None:
        self._loaded = loaded
        notes = list(loaded.notes)
        if loaded.sorted_by:
            notes.append(
                f'The rows are sorted by "{loaded.sorted_by}", but GEM needs a random start.'
            )
        self.shuffle.setVisible(bool(loaded.sorted_by))
        self.say(" ".join(notes))

    def _on_points_changed(self, replaced: bool) -> None:
        if replaced:
            self._loaded = None
            self.hide()
        elif (
            self._loaded
            and self._loaded.sorted_by
            and self._document.points.shuffle_seed is not None
        ):
            self._show(self._loaded._replace(sorted_by=""))
