"""Which level is shown, and keeping its survey true to the file and to the document."""

import os
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from falldamage import FallDamageError, InputError, Preset
from falldamage.levels.formats import read_level
from falldamage.levels.ledges import SpaceSurvey, Survey
from falldamage.levels.level import Level
from falldamage.levels.progress import Progress, stage
from falldamage.levels.survey import COARSE_CELL, FINE_CELL, survey
from falldamage.model.edit import build, changed
from falldamage.model.levels import LevelSettings
from falldamage_editor.level.worker import Worker
from falldamage_editor.watching import FileWatch
from falldamage_editor.workspace import Workspace


def body_of(preset: Preset) -> tuple[object, ...]:
    """Everything in a preset that moves a ledge or its landing."""
    motor = preset.character_motor
    return motor.height, motor.radius, motor.step_height, motor.run_speed, preset.air_move


def _same_file(first: str, second: str) -> bool:
    return os.path.normcase(os.path.realpath(first)) == os.path.normcase(os.path.realpath(second))


def _surveys(level: Level | None, settings: LevelSettings, preset: Preset, progress: Progress) -> Iterator[object]:
    """The level if it had to be read, then its surveys from coarse to fine."""
    done = 0.0
    if level is None:
        done = 0.3
        yield (level := read_level(settings.path, stage(progress, 0, done)))
    for cell, until in [(COARSE_CELL, done + 0.2), (FINE_CELL, 1)] if level.is_3d else [(FINE_CELL, 1)]:
        found = survey(level, settings, preset.character_motor, preset.air_move, cell, stage(progress, done, until))
        if isinstance(found, SpaceSurvey):
            found.plan()  # the first is slow, so it is drawn here
        yield found
        done = until


class Session(QObject):
    """A level that is being opened is a draft: it joins the document once it is surveyed, or is first corrected."""

    changed = Signal()
    failed = Signal(object)
    """A level was read, but could not be surveyed as it is set up. Carries the error."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.path = ""
        self.level: Level | None = None
        self.survey: Survey | None = None
        self.error = ""
        self.stopped = False
        """Cancel left the level missing, coarse or out of date."""
        self.reading = ""
        """The file that is being read, which is shown only if that works."""
        self.tried = ""
        """The file that was last worked on, which an error is about."""
        self._draft: LevelSettings | None = None
        self._asked: object = None
        # Adding the level to the document would end a drag.
        self.worker = Worker(self, held=lambda: workspace.in_gesture and bool(self.reading or self._draft))
        self.worker.found.connect(self._found)
        self.worker.finished.connect(self._finished)
        self._watch = FileWatch(self)
        self._watch.changed.connect(self._file_changed)
        workspace.document.replaced.connect(self._forget)

    @property
    def entries(self) -> tuple[LevelSettings, ...]:
        levels = self.workspace.preset.levels
        return (*levels, self._draft) if self._draft else levels

    @property
    def settings(self) -> LevelSettings | None:
        return next((entry for entry in self.entries if entry.path == self.path), None)

    @property
    def notes(self) -> tuple[str, ...]:
        return (self.level.notes if self.level else ()) + (self.survey.notes if self.survey else ())

    def open(self, path: Path) -> None:
        name = Path(os.path.abspath(path)).as_posix()  # noqa: PTH100 (resolve() would follow links)
        try:
            known = (entry for entry in self.entries if "\0" not in entry.path and _same_file(entry.path, name))
            self._start(next(known, None) or build(LevelSettings, {"path": name}), None)
        except InputError as error:
            self.error = f"{path}: {error}"
        self.changed.emit()

    def show(self, path: str) -> None:
        """Another of the document's levels."""
        if path != self.path:
            self._forget(path)
            self.sync()
            self.changed.emit()

    def reload(self) -> None:
        if settings := self.settings:
            self._start(settings, None)
            self.changed.emit()

    def edit(self, label: str, **values: object) -> None:
        if settings := self.settings:
            self._store(changed(settings, **values), label)

    def remove(self) -> None:
        rest = tuple(entry for entry in self.workspace.preset.levels if entry.path != self.path)
        self._forget()
        self.workspace.document.set(("levels",), rest, "Remove Level")

    def cancel(self) -> None:
        self.worker.cancel()
        self.stopped, self.reading = self.reading in ("", self.path), ""
        if self._draft and self.survey:
            self._store(self._draft, "Open Level")
        elif self._draft:
            self._forget()
        self.sync()
        self.changed.emit()

    def dismiss(self) -> None:
        self.error = ""
        self.changed.emit()

    def shut_down(self) -> None:
        self._watch.set_paths([])
        self.worker.shut_down()

    def sync(self) -> None:
        """Follow the document. This runs on every edit, and mostly finds nothing to do."""
        if self.reading not in ("", self.path):
            return
        if self.settings is None and (self.path or self.entries):
            self._forget(self.entries[0].path if self.entries else "")
        settings = self.settings
        if settings is None or self._asked == (settings, body_of(self.workspace.preset)):
            return
        # A side view is quick enough to follow a drag.
        if not (self.workspace.in_gesture and (self.worker.busy or self.level is None or self.level.is_3d)):
            self._start(settings, None if self.reading else self.level)

    def _store(self, settings: LevelSettings, label: str) -> None:
        levels = [settings if entry.path == settings.path else entry for entry in self.workspace.preset.levels]
        self._draft = None
        self.workspace.document.set(("levels",), tuple(levels if settings in levels else [*levels, settings]), label)

    def _forget(self, path: str = "") -> None:
        self.worker.cancel()
        self.path, self.error, self.reading, self.stopped = path, "", "", False
        self.level = self.survey = self._draft = self._asked = None
        self._watch.set_paths([Path(path)] if path else [])

    def _start(self, settings: LevelSettings, level: Level | None) -> None:
        preset = self.workspace.preset
        self.tried, self._wanted = settings.path, (settings, body_of(preset))
        if settings.path == self.path:
            self._asked = self._wanted
        elif self.worker.busy:
            self._asked = None  # interrupted, so to be taken up again if the other file fails
        self.error, self.stopped, self.reading = "", False, "" if level else settings.path
        self.worker.start(lambda progress: _surveys(level, settings, preset, progress))

    def _found(self, result: Level | Survey) -> None:
        if isinstance(result, Survey):
            self.survey = result
        else:
            if self.reading != self.path:
                self.path, self.survey, self._draft, self._asked = self.reading, None, None, self._wanted
                self._draft = None if self.settings else self._wanted[0]
            if self.level is None or self.level.files != result.files:  # or a save during the read would be missed
                self._watch.set_paths(result.files or [result.path])
            self.level, self.reading = result, ""
        self.changed.emit()

    def _finished(self, error: FallDamageError | None) -> None:
        was_read, self.reading = not self.reading, ""
        if error is None and self._draft:
            try:
                self._store(self._draft, "Open Level")
            except InputError as refusal:
                error = refusal
            if self.notes:
                self.workspace.message.emit(" ".join(self.notes))
        self.sync()
        if error and not (was_read and self.worker.busy):  # else it is about settings that are gone
            self.error = str(error)
            if was_read:  # a file that cannot be read leaves its last good state on show
                self.survey = None
                self.failed.emit(error)
        self.changed.emit()

    def _file_changed(self) -> None:
        if self.reading in ("", self.path):
            self.workspace.message.emit(f"{Path(self.path).name} changed, and is read again.")
            self.reload()
