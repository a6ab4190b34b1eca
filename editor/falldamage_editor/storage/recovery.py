"""A spare copy of unsaved work, offered again after a crash."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QObject, QTimer

from falldamage import InputError, Preset
from falldamage.files.presets import MAX_BYTES, parse_preset, remarks_of
from falldamage.files.remarks import Remarks
from falldamage.files.text import read_bytes, write_atomically
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.storage.preset_watch import PresetWatch
from falldamage_editor.widgets.banner import Banner

DELAY_MILLISECONDS = 1000


class UnsavedWork(NamedTuple):
    """Work left behind by a window that is no longer running."""

    copy: Path
    preset: Preset
    path: Path | None
    file_digest: str


def _lock_for(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process is gone, however old it is
    return lock


def find_unsaved_work(folder: Path) -> Iterator[UnsavedWork]:
    """Each stays locked while it is being offered, so that two starts do not both take it."""
    for copy in sorted(folder.glob("*.recovery")):
        lock = _lock_for(copy)
        if not lock.tryLock(0):
            continue
        try:
            about, _, body = read_bytes(copy, 2 * MAX_BYTES).partition(b"\n")
            path, file_digest = json.loads(about)
            work = UnsavedWork(
                copy, parse_preset(body, copy.name).preset, Path(path) if path else None, str(file_digest)
            )
        except (ValueError, TypeError):
            continue  # perhaps from a newer version, which can still offer it
        else:
            yield work
        finally:
            lock.unlock()


class Recovery(QObject):
    """Each window has a copy and a lock of its own. The copy is a line that names the file, then the preset."""

    def __init__(self, workspace: Workspace, watch: PresetWatch, folder: Path) -> None:
        super().__init__(workspace)
        self.document, self.watch = workspace.document, watch
        self.banner = Banner("No spare copy")
        self.copy = folder / f"{os.urandom(8).hex()}.recovery"
        self._lock = _lock_for(self.copy)
        self._warned = False
        self.timer = QTimer(self, singleShot=True, interval=DELAY_MILLISECONDS)
        self.timer.timeout.connect(self.write)
        self.document.changed.connect(self._changed)

    def _changed(self) -> None:
        if self.document.in_gesture:
            self.timer.stop()
        elif not self.document.unsaved:
            self.discard()
        elif not self.timer.isActive():
            self.timer.start()

    def write(self) -> bool:
        """False if there is unsaved work and no copy of it could be made."""
        self.timer.stop()
        if not self.document.unsaved:
            return True
        about = json.dumps([str(self.document.path or ""), self.watch.synced_digest])
        try:
            self.copy.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            write_atomically(self.copy, f"{about}\n{self.document.preset.model_dump_json()}".encode())
        except (OSError, InputError) as error:
            if not self._warned:
                self.banner.say(f"No spare copy of your unsaved work can be kept, so save often. {error}")
            self._warned = True
            return False
        return True

    def discard(self) -> None:
        self.timer.stop()
        if self._lock.isLocked():
            with contextlib.suppress(OSError):
                self.copy.unlink()
            self._lock.unlock()

    def restore(self, work: UnsavedWork) -> None:
        self.document.replace(work.preset, work.path)
        self.document.mark_saved(None, work.path)
        self.watch.follow(work.file_digest, remarks_of(work.path) if work.path else Remarks())
        self.watch.check_file()
        self.watch.file_read.emit()
        if self.write():  # the old copy goes only once there is a new one
            work.copy.unlink(missing_ok=True)
