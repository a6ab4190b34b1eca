"""Remembers which file is open, to open it again at the next start."""

from pathlib import Path

from PySide6.QtCore import QObject

from falldamage import InputError
from falldamage.files.text import exists
from falldamage_editor.storage.files import Files

_KEY = "lastDocument"


class LastDocument(QObject):
    """After New, or with a shipped preset open, there is no file, and the next start is a fresh one."""

    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self.files = files
        files.document.replaced.connect(self._remember)
        files.saved.connect(self._remember)

    def _remember(self) -> None:
        self.files.settings.setValue(_KEY, str(self.files.document.path or ""))

    def reopen(self) -> None:
        settings, workspace = self.files.settings, self.files.workspace
        name = str(settings.value(_KEY, ""))
        if not name or self.files.document.unsaved:
            return
        # Forgotten until it has opened, so that a file that stops the editor cannot stop every start.
        settings.remove(_KEY)
        settings.sync()
        path = Path(name)
        try:
            self.files.load(path)
        except InputError as error:
            if exists(path):
                workspace.notice.emit(f"Your last document could not be opened, so this is a new one. {error}")
            else:
                workspace.message.emit(f"{path.name} is no longer in {path.parent}, so this is a new document.")
