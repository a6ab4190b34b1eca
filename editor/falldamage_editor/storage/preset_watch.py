"""Follows the open file when something else, such as version control, changes it."""

import hashlib
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from falldamage import InputError, Preset
from falldamage.files.locating import located
from falldamage.files.presets import MAX_BYTES, parse_preset
from falldamage.files.remarks import Remarks, read_remarks
from falldamage.files.text import read_bytes, real_path
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.storage.watching import FileWatch
from falldamage_editor.widgets.banner import Banner
from falldamage_editor.widgets.text_field import is_typing


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class PresetWatch(QObject):
    """Tells our own saves from other changes by the file's content, since timestamps can be equal or wrong."""

    file_read = Signal()
    """The document was just opened, reloaded or restored."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace, self.document = workspace, workspace.document
        self.banner = Banner("The file has changed")
        self.synced_digest = ""
        """The digest of the file as the document last read or wrote it."""
        self.remarks = Remarks()
        """The comments and `$schema` that the file then had."""
        self._as_written: Preset | None = None
        """The document as it last read or wrote the file. Only the file has the paths of the samples' copies."""
        self._watch = FileWatch(self)
        self._watch.changed.connect(self.check_file)

    def mark_in_sync(self, data: bytes) -> None:
        """With what the document's file holds."""
        path = self.document.path
        self.follow(digest(data), read_remarks(data, real_path(path).parent) if path else Remarks())

    def follow(self, file_digest: str, remarks: Remarks) -> None:
        self.synced_digest, self.remarks, self._as_written = file_digest, remarks, self.document.saved
        self.banner.hide()
        self._watch.set_paths([self.document.path] if self.document.path else [])

    def stop(self) -> None:
        self._watch.set_paths([])

    def would_overwrite(self, path: Path) -> bool:
        """Whether saving to `path` would destroy a change on disk that the designer has not been asked about."""
        try:
            return (
                path == self.document.path
                and path.exists()
                and digest(read_bytes(path, MAX_BYTES)) != self.synced_digest
            )
        except InputError:
            return True

    def check_file(self) -> None:
        if (path := self.document.path) is None:
            return
        try:
            data = read_bytes(path, MAX_BYTES)
            theirs, imported = parse_preset(data, path.name)
            if imported:
                raise InputError(f"{path.name} now holds an engine's config, not a preset.")
        except InputError as error:
            self.document.mark_file_lost()
            self.banner.say(f"The file has changed on disk, and the last good state stays open. {error}")
            return
        theirs = located(theirs, path)
        if digest(data) == self.synced_digest:
            self._keep(self._as_written or theirs, data)
        elif theirs in (self.document.saved, self.document.preset):
            self._keep(theirs, data)
        elif self.document.edited or self.workspace.in_gesture or is_typing():
            answers = {
                "Reload": lambda: self._reload(theirs, data),
                "Keep mine": lambda: self._keep(theirs, data),
            }
            self.banner.say(f"{path.name} has changed on disk, and you have changes of your own.", answers)
        else:
            self._reload(theirs, data)

    def _keep(self, theirs: Preset, data: bytes) -> None:
        self.document.mark_saved(theirs, self.document.path)
        self.mark_in_sync(data)

    def _reload(self, theirs: Preset, data: bytes) -> None:
        self.document.apply(theirs, "Reload")
        self._keep(theirs, data)
        self.workspace.message.emit("Reloaded, since the file changed on disk. Undo brings back what you had.")
        self.file_read.emit()
