"""The files that were opened or saved lately."""

from pathlib import Path

from PySide6.QtCore import QSettings

MOST_RECENT = 8


class RecentFiles:
    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    def paths(self) -> list[Path]:
        names = self._settings.value("recent", [], list)
        return [Path(str(name)) for name in names] if isinstance(names, list) else []

    def add(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.absolute(), *self.paths()]))
        self._settings.setValue("recent", [str(path) for path in paths[:MOST_RECENT]])
