"""Which level is open, and keeping its survey true to the file and to the document. phases.py has the diagram."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from falldamage import FallDamageError, InputError, Preset
from falldamage.editing.level_sharing import new_entry
from falldamage.files.library import is_sample_level
from falldamage.files.text import real_path
from falldamage.levels.level import Level
from falldamage.levels.results import Survey
from falldamage.levels.rooms import rooms_of
from falldamage.levels.survey import SurveyInputs
from falldamage.model.building import build
from falldamage.model.edit import with_value
from falldamage.model.level_entries import LevelKey
from falldamage.model.levels import LevelSettings
from falldamage.model.playing import as_played_by
from falldamage_editor.state.level.level_list import LevelList
from falldamage_editor.state.level.open_entry import OpenEntry
from falldamage_editor.state.level.phases import (
    NeedsCorrecting,
    NoLevel,
    OpeningAnother,
    Phase,
    Reading,
    Ready,
    ShownPhase,
    Stopped,
    Surveying,
    SurveyRequest,
    Unreadable,
)
from falldamage_editor.state.level.survey_store import SurveyedFile, SurveyStore, inputs_for_checks
from falldamage_editor.state.level.surveyed import Surveyed
from falldamage_editor.state.worker import Worker
from falldamage_editor.state.workspace import Workspace


class FailedOpen(NamedTuple):
    """A file that did not become the open level. Whatever was open carries on."""

    path: str
    message: str


class OpenLevel(OpenEntry):
    """A state machine, moved by the designer's commands, by edits to the document, and by the worker's results."""

    changed = Signal()

    def __init__(self, workspace: Workspace, store: SurveyStore, level_list: LevelList, parent: QObject) -> None:
        super().__init__(workspace, level_list, parent)
        self.store = store
        self.phase: Phase = NoLevel()
        self.failed_open: FailedOpen | None = None
        self._is_by_default = False
        """Nobody asked for it: it is shown because it comes first."""
        self._just_opened: Preset | None = None
        """The document just after Open Level, so that the step can be taken back if the level cannot be read."""
        self.worker = Worker(self, held=self._results_must_wait)
        self.worker.found.connect(self._found)
        self.worker.finished.connect(self._finished)

    @property
    def shown(self) -> ShownPhase:
        return self.phase.shown if isinstance(self.phase, OpeningAnother) else self.phase

    @property
    def path(self) -> str:
        return "" if isinstance(self.shown, NoLevel) else self.shown.request.path

    @property
    def level(self) -> Level | None:
        return None if isinstance(self.shown, NoLevel) else self.shown.level

    @property
    def surveyed(self) -> Surveyed | None:
        return None if isinstance(self.shown, NoLevel | NeedsCorrecting) else self.shown.surveyed

    @property
    def survey(self) -> Survey | None:
        return surveyed.survey if (surveyed := self.surveyed) else None

    @property
    def settled(self) -> bool:
        """No newer survey is on its way."""
        return not isinstance(self.shown, Reading | Surveying)

    @property
    def is_outdated(self) -> bool:
        """The survey on show is of an earlier file or of earlier settings, and no newer one is on its way."""
        if self.survey is None or not self.settled:
            return False
        file = self.store.files.get(self.path)
        return not isinstance(self.shown, Ready) or file is None or file.level is not self.level

    @property
    def error(self) -> str:
        if self.failed_open:
            return self.failed_open.message
        return str(self.phase.error) if isinstance(self.phase, Unreadable | NeedsCorrecting) else ""

    @property
    def inputs(self) -> SurveyInputs | None:
        return None if isinstance(self.shown, NoLevel) else self.shown.request.inputs

    @property
    def notes(self) -> tuple[str, ...]:
        return (self.level.notes if self.level else ()) + (self.survey.notes if self.survey else ())

    # The designer's commands

    def open(self, path: Path) -> None:
        """The level joins the document at once, so that Undo takes steps back in the order in which they were made."""
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir may raise
            self._add_folder(path)
            return
        name, preset = Path(os.path.abspath(path)).as_posix(), self.workspace.preset  # noqa: PTH100 (keeps links)
        self.level_list.rescan()  # a pattern may match the file without our having heard of it
        real = _real_name(name)
        name = next((each for each in self.level_list.files.paths if _real_name(each) == real), name)
        self._is_by_default = False
        if name == self.path:
            self.reload()
            return
        try:
            entry = self._entry(name)
            settings = entry.played if entry else new_entry(() if is_sample_level(name) else preset.levels, name)
            joins = entry is None and not is_sample_level(name)
            joined = with_value(preset, ("levels",), (*preset.levels, settings)) if joins else None
        except InputError as error:
            self._report(FailedOpen(name, f"{path}: {error}"))
            return
        # The phase is set before the edit, so that the edit is not taken for a call to show the document's first level.
        self.phase = opening = OpeningAnother(self._request(as_played_by(settings, self.workspace.variant)), self.shown)
        self._just_opened = joined
        if joined:
            self.workspace.document.apply(joined, "Open Level")
        self.store.renew(name)
        self._start(opening)

    def _add_folder(self, folder: Path) -> None:
        try:
            self.level_list.add([folder])
        except InputError as error:
            self._report(FailedOpen("", str(error)))

    def switch_to(self, key: LevelKey, by_default: bool = False) -> None:
        """Show another level. If the chosen class has another setup for it, that is shown."""
        self._wanted = key = key._replace(path=self.level_list.spelling_of(key.path))
        self._is_by_default = by_default
        if key.path == self.path and not isinstance(self.phase, OpeningAnother):
            self.follow_document()
            self.changed.emit()
        elif entry := self._entry(key.path):
            self._just_opened = None
            if self.level_list.sample and self.level_list.sample.path != key.path:
                self.level_list.sample = None
            self._start(Reading(self._request(entry.played), None, None))

    def reload(self) -> None:
        if settings := self.settings:
            self.store.renew(settings.path)
            self._start(Reading(self._request(settings), self.level, self.surveyed))

    def shows(self, path: str) -> bool:
        """Whether this file is open, or is being opened."""
        return path == self.path or (isinstance(self.phase, OpeningAnother) and path == self.phase.request.path)

    def file_changed(self, path: str) -> None:
        """Only for a file that is open, or is being opened."""
        phase = self.phase
        self.workspace.message.emit(f"{Path(path).name} changed, and is read again.")
        if not isinstance(phase, OpeningAnother):
            self.reload()
            return
        self.store.renew(path)
        if path == phase.request.path:
            self._start(phase)
        elif settings := self.settings:  # the open level is read again if the other one fails to open
            self.phase = replace(phase, shown=Reading(self._request(settings), self.level, self.surveyed))

    def cancel(self) -> None:
        self.worker.cancel()
        match self.phase:
            case OpeningAnother(shown=shown):
                self._resume(shown)
            case Reading(request, level, surveyed) | Surveying(request, level, surveyed):
                self._enter(Stopped(request, level, surveyed))
                if surveyed is None:
                    self.level_list.sample = None
                    self._take_back_opening()
        self.follow_document()

    def dismiss_error(self) -> None:
        phase = self.phase
        if self.failed_open:
            self._report(None)
        elif isinstance(phase, Unreadable) and phase.level and phase.surveyed:
            self._enter(Ready(phase.request, phase.level, phase.surveyed))

    # Edits to the document

    def follow_document(self) -> None:
        """This runs on every edit, and mostly finds nothing to do."""
        phase, settings, level = self.phase, self.settings, self.level
        if isinstance(phase, OpeningAnother):
            if not (is_sample_level(phase.request.path) or self._entry(phase.request.path)):  # Open Level was undone
                self.cancel()
            return
        if isinstance(phase, NoLevel) or settings is None:
            self.show_first()
            return
        if self._is_by_default and self.why_passed_over and self.level_list.checked:  # a menu or a prop came first
            self.show_first()
            return
        request = self._request(settings)
        can_follow_a_drag = level is not None and not level.is_3d and not self.worker.busy  # a side view is quick
        if request == phase.request or (self.workspace.in_gesture and not can_follow_a_drag):
            return
        earlier = self.surveyed if settings.room == phase.request.settings.room else None
        if level is None or isinstance(phase, Reading):
            self._start(Reading(request, level, earlier))
        else:
            self._start(Surveying(request, level, earlier))

    def show_first(self) -> None:
        """The first level that is checked, or none."""
        if checked := self.level_list.checked:
            self.switch_to(checked[0], by_default=True)
        elif self.path:
            self._close()

    # The worker's results

    def _results_must_wait(self) -> bool:
        """Another level does not take the picture over in the middle of a drag."""
        return self.workspace.in_gesture and not isinstance(self.phase, Surveying)

    def _found(self, result: Level | Surveyed) -> None:
        match self.phase, result:
            case OpeningAnother(request), Level() as level:
                self.level_list.sample = (
                    build(LevelSettings, {"path": request.path}) if is_sample_level(request.path) else None
                )
                self._enter(Surveying(request, level, None))
                self.level_list.set_rooms(request.path, rooms_of(level))
                self.follow_document()  # edits were not followed while the file was being read
            case Reading(request, _, earlier), Level() as level:
                self._enter(Surveying(request, level, earlier))
                self.level_list.set_rooms(request.path, rooms_of(level))
            case Surveying(request, level), Surveyed() as surveyed:
                self._enter(Surveying(request, level, surveyed))

    def _finished(self, error: FallDamageError | None) -> None:
        match self.phase, error:
            case OpeningAnother(request, shown), FallDamageError():
                self._resume(shown)
                self.follow_document()
                self._report(FailedOpen(request.path, str(error)))
            case Reading(request, level, surveyed), FallDamageError() as cause:
                self._enter(Unreadable(request, level, surveyed, cause))
            case Surveying(request, level), FallDamageError() as cause:
                self.follow_document()
                if not self.worker.busy:  # otherwise the error is about settings that have changed since
                    self._enter(NeedsCorrecting(request, level, cause))
            case Surveying(request, level, Surveyed() as surveyed), None:
                self._just_opened = None
                self._enter(Ready(request, level, surveyed))
                self.follow_document()

    # Moving between phases

    def _enter(self, phase: Phase) -> None:
        self.phase = phase
        self.changed.emit()

    def _start(self, phase: Reading | Surveying | OpeningAnother) -> None:
        """Enter a phase that has work to do. Any work in progress is cancelled."""
        request, file = phase.request, self.store.file(phase.request.path)
        if isinstance(phase, Surveying) and file.level is not phase.level:  # an earlier reading is on show
            file = SurveyedFile(request.path, phase.level)
        rooms = self.level_list.rooms_in(request.path)
        file.keep_only([request.inputs, *inputs_for_checks(self.preset, request.path, rooms)])
        self.worker.start(lambda progress: file.prepare_to_show(request.inputs, progress))
        self.failed_open = None
        self._enter(phase)

    def _resume(self, shown: ShownPhase) -> None:
        """Go back to a level after another failed to replace it, and take up the work that this interrupted."""
        if isinstance(shown, Reading | Surveying) and (settings := self.settings):
            self._start(replace(shown, request=self._request(settings)))
        else:
            self.phase = shown
        self._take_back_opening()
        self.changed.emit()

    def _take_back_opening(self) -> None:
        """A level that never opened leaves no trace, unless the designer has gone on to edit or save."""
        opened, self._just_opened = self._just_opened, None
        if opened:
            self.workspace.document.take_back(opened)

    def start_afresh(self) -> None:
        self._wanted = LevelKey("")
        self._close()
        self.store.keep_only(())

    def _close(self) -> None:
        self.worker.cancel()
        self.level_list.sample = self._just_opened = self.failed_open = None
        self._enter(NoLevel())

    def _report(self, failure: FailedOpen | None) -> None:
        self.failed_open = failure
        self.changed.emit()

    def _request(self, settings: LevelSettings) -> SurveyRequest:
        return SurveyRequest.of(self.workspace.preset, settings)


def _real_name(path: str) -> str:
    return os.path.normcase(real_path(path))
