"""The open preset and its history. Every edit passes through here."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from falldamage import Preset, new_preset
from falldamage.errors import Place
from falldamage.model.edit import with_value

MERGE_SECONDS = 1.0
UNDO_LIMIT = 5000


class _Swap(QUndoCommand):
    def __init__(self, show: Callable[[Preset], None], before: Preset, after: Preset, label: str) -> None:
        super().__init__(label)
        self.show, self.before, self.after = show, before, after

    def redo(self) -> None:
        self.show(self.after)

    def undo(self) -> None:
        self.show(self.before)


class Document(QObject):
    changed = Signal()
    replaced = Signal()
    """Another document was opened; `changed` follows."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.preset = new_preset()
        self.saved: Preset | None = self.preset
        """As last opened or saved; None when no file holds anything like it."""
        self.path: Path | None = None
        self.history = QUndoStack(self)
        self.history.setUndoLimit(UNDO_LIMIT)
        self.clock: Callable[[], float] = time.monotonic
        self._stranded = False
        self._before_gesture: Preset | None = None
        self._last_nudge: tuple[Place, float] | None = None

    @property
    def edited(self) -> bool:
        return self.preset != self.saved

    @property
    def unsaved(self) -> bool:
        return self._stranded or self.edited

    def strand(self) -> None:
        """The file is gone or unreadable, so even an unedited document is now the only good copy."""
        self._stranded = True
        self.changed.emit()

    @property
    def in_gesture(self) -> bool:
        return self._before_gesture is not None

    def replace(self, preset: Preset, path: Path | None = None) -> None:
        self.preset = self.saved = preset
        self.path, self._stranded = path, False
        self._before_gesture = self._last_nudge = None
        self.history.clear()
        self.replaced.emit()
        self.changed.emit()

    def mark_saved(self, saved: Preset | None, path: Path | None) -> None:
        self.saved, self.path, self._last_nudge, self._stranded = saved, path, None, False
        self.changed.emit()

    def apply(self, preset: Preset, label: str) -> None:
        """One undo step, which also ends a gesture. Ending where it began records nothing."""
        before = self._before_gesture or self.preset
        self._before_gesture = self._last_nudge = None
        if preset == before:
            self._show(before)
        else:
            self.history.push(_Swap(self._show, before, preset, label))

    def set(self, place: Place, value: object, label: str) -> None:
        self.apply(with_value(self.preset, place, value), label)

    def nudge(self, place: Place, value: object, label: str) -> None:
        """As `set`, but quick repeats on one field are one step."""
        preset, now, last = with_value(self.preset, place, value), self.clock(), self._last_nudge
        if preset == self.preset:
            return
        # Merged by hand: commands that QUndoStack merges are never freed under PySide.
        top = self.history.command(self.history.index() - 1)
        if not (last and last[0] == place and now - last[1] <= MERGE_SECONDS and isinstance(top, _Swap)):
            self.apply(preset, label)
        elif preset == top.before:
            self._show(preset)
            top.setObsolete(True)
            self.history.undo()
            self._last_nudge = None
            return
        else:
            top.after = preset
            self._show(preset)
        self._last_nudge = (place, now)

    def preview(self, place: Place, value: object) -> None:
        """Show a value during a drag. `apply` ends the gesture as one step, and `cancel` drops it."""
        preset = with_value(self.preset, place, value)
        self._before_gesture = self._before_gesture or self.preset
        self._show(preset)

    def cancel(self) -> None:
        if self._before_gesture:
            self.apply(self._before_gesture, "")

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def _travel(self, step: Callable[[], None]) -> None:
        self._last_nudge = None
        if not self.in_gesture:
            step()

    def _show(self, preset: Preset) -> None:
        self.preset = preset
        self.changed.emit()
