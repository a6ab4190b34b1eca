"""Keeps Problems true to what `falldamage check --levels` would list, and the pins true to their levels.

It only ever reports to the workspace, and never edits the document, so it does not matter when its work ends.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer

from falldamage import FallDamageError, Preset, Problem
from falldamage.analysis.pins import pins_in
from falldamage.games.catalog import GAMES
from falldamage.levels.progress import Progress
from falldamage.levels.results import Survey
from falldamage.levels.survey import SurveyInputs
from falldamage.model.levels import LevelSettings
from falldamage.model.playing import class_name
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.assessing import Assessing
from falldamage_editor.state.level.entries import file_titles
from falldamage_editor.state.level.open_level import OpenLevel
from falldamage_editor.state.level.phases import Stopped
from falldamage_editor.state.level.survey_store import SurveyedFile, SurveyStore, inputs_for_checks, inputs_for_pins
from falldamage_editor.state.measured_pins import MeasuredPin, moved_pins_note
from falldamage_editor.state.worker import Worker
from falldamage_editor.state.workspace import Coverage, Workspace

_DELAY_MILLISECONDS = 100  # after an edit, so that the picture and the open level's answer come first


@dataclass(frozen=True, eq=False)
class _Check:
    """One file, under one state of the preset."""

    preset: Preset
    file: SurveyedFile

    @property
    def rows(self) -> list[int]:
        return [row for row, entry in enumerate(self.preset.levels) if entry.path == self.file.path]

    @property
    def pin_inputs(self) -> object:
        """All that the measures of this file's pins depend on."""
        preset, path = self.preset, self.file.path
        return self.file, [(row, preset.drops[row]) for row in pins_in(preset, path)], inputs_for_pins(preset, path)


class _Pins(NamedTuple):
    check: _Check
    measured: list[MeasuredPin]
    problems: list[Problem]


class _Findings(NamedTuple):
    check: _Check
    problems: list[Problem]


class LevelChecks(QObject):
    """It checks the open level, those with pins, and any others when it is asked to.

    A level then follows every edit for as long as the store holds its surveys. One that had to make room counts as
    not checked after the next edit.
    """

    def __init__(self, workspace: Workspace, open_level: OpenLevel, assessing: Assessing, store: SurveyStore) -> None:
        super().__init__(open_level)
        self.workspace, self.open_level, self.assessing, self.store = workspace, open_level, assessing, store
        self._pins: dict[str, _Pins] = {}
        self._findings: dict[str, _Findings] = {}
        """Both by path. The last ones stay on show until the next are ready."""
        self._asked_for: set[str] = set()
        self._running: _Check | None = None
        self._cache = Cache()
        self.worker = Worker(self, held=lambda: self.workspace.in_gesture)
        self.worker.found.connect(self._found)
        self.worker.finished.connect(self._finished)
        self._rest = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._rest.timeout.connect(self._check_next)

    @property
    def busy(self) -> bool:
        """False during a drag, since no check runs then."""
        return (self.worker.busy or self._rest.isActive()) and not self.workspace.in_gesture

    def check_all(self) -> None:
        self._asked_for = set(self._paths)
        self._look_again()

    def stop(self) -> None:
        """Give up what `check_all` began."""
        self._asked_for.clear()
        self.worker.cancel()
        self._look_again()

    def file_changed(self, path: str) -> None:
        """For a level that is not open."""
        self.store.renew(path)
        if path in self._findings:
            self._asked_for.add(path)
        self._look_again()

    def shut_down(self) -> None:
        self._rest.stop()
        self.worker.shut_down()

    @property
    def _paths(self) -> list[str]:
        return list(dict.fromkeys(entry.path for entry in self.open_level.entries))

    def follow(self) -> None:
        workspace, open_level = self.workspace, self.open_level
        inputs = (workspace.preset, workspace.variant, workspace.game, open_level.phase, open_level.row)
        if self._cache.is_new("inputs", inputs):
            # A drag needs the processor, and two surveys at once would take twice the time and the memory.
            if workspace.in_gesture or open_level.worker.busy:
                self.worker.cancel()
            self._look_again()

    def _look_again(self) -> None:
        self._rest.start()
        self.workspace.set_coverage(self.workspace.coverage._replace(busy=bool(self.open_level.entries)))

    def _check_next(self) -> None:
        if self.worker.busy:
            return
        if self.workspace.in_gesture or self.open_level.worker.busy or self.assessing.busy:
            self._rest.start()
            return
        preset, paths = self.open_level.preset, self._paths
        self.store.keep_only(paths)
        self._pins = {path: pins for path, pins in self._pins.items() if path in paths}
        due = [path for path in paths if self._is_due(preset, path)]
        self._asked_for &= set(due)
        self._findings = {
            path: found
            for path, found in self._findings.items()
            if path in due or (path in paths and self._is_current(found.check, preset))
        }
        self.store.make_room(self.open_level.path)
        if due:
            path = self.open_level.path if self.open_level.path in due else due[0]
            self._running = check = _Check(preset, self.store.file(path))
            shown = self.open_level.inputs
            self.worker.start(lambda progress: _run(check, shown, progress))
        self._report()

    def _is_current(self, check: _Check, preset: Preset) -> bool:
        return check.preset == preset and check.file is self.store.files.get(check.file.path)

    def _is_due(self, preset: Preset, path: str) -> bool:
        if path in self._findings and self._is_current(self._findings[path].check, preset):
            return False
        if path in self._asked_for:
            return True
        if path == self.open_level.path:
            return not isinstance(self.open_level.phase, Stopped)
        if (file := self.store.files.get(path)) and file.is_surveyed:
            return True
        if path in self._pins and file:
            return self._pins[path].check.pin_inputs != _Check(preset, file).pin_inputs
        return bool(pins_in(preset, path))

    def _found(self, result: _Pins | _Findings) -> None:
        path = result.check.file.path
        if isinstance(result, _Findings):
            self._findings[path] = result
            if result.check.file is self.store.files.get(path):
                self._asked_for.discard(path)
            return
        self._pins[path], before = result, self.workspace.measured
        self._report()
        if note := moved_pins_note(before, self.workspace.measured):
            self.workspace.notice.emit(note)

    def _finished(self, error: FallDamageError | None) -> None:
        if error and (check := self._running):
            failure = Problem("level-missing", f"{check.file.path}: {error}", ("levels", check.rows[0]), severe=True)
            self._pins[check.file.path] = _Pins(check, [], [])
            self._found(_Findings(check, [failure]))
        self.store.changed.emit()  # the file may only now have named the others that it uses
        self._check_next()

    def _report(self) -> None:
        preset, problems = self.open_level.preset, list[Problem]()
        if any(drop.ledge for drop in preset.drops):
            from falldamage.analysis.level_checks import pins_without_level  # SciPy loads only once there is a level

            problems += pins_without_level(preset)
        for path, title in file_titles(preset.levels).items():
            found = [*(self._pins[path].problems if path in self._pins else ())]
            found += self._findings[path].problems if path in self._findings else ()
            # The document's paths are absolute, and would push the cause out of sight.
            problems += [replace(problem, message=problem.message.replace(path, title)) for problem in found]
        problems.sort(key=lambda problem: not problem.is_error)
        self.workspace.set_measured_pins([pin for pins in self._pins.values() for pin in pins.measured])
        self.workspace.set_file_problems("levels", problems)
        self.workspace.set_coverage(
            Coverage(frozenset(self._findings), self.busy, bool(self._asked_for), self._aside())
        )

    def _aside(self) -> str:
        workspace, open_level = self.workspace, self.open_level
        if workspace.game and open_level.path:
            return f"Your own rule passes. The level is shown with that of {GAMES[workspace.game].title}."
        if not open_level.is_played:
            name = class_name(workspace.preset, workspace.variant)
            return f"The classes that play pass. The level is shown as {name}, who does not play it."
        if open_level.path and open_level.path not in self._findings:
            return "The open level has not been checked."
        return ""

    def start_afresh(self) -> None:
        self.worker.cancel()
        self._pins, self._findings, self._asked_for = {}, {}, set()
        self._cache.clear()


def _run(check: _Check, shown: SurveyInputs | None, progress: Progress) -> Iterator[_Pins | _Findings]:
    """On the worker's thread. `shown` names the survey on show, which is kept even if no class needs it."""
    from falldamage.analysis.level_checks import level_problems, measure_pins_in  # SciPy loads only with a level

    preset, file = check.preset, check.file
    file.keep_only([*inputs_for_checks(preset, file.path), *filter(None, [shown])])

    def survey_of(settings: LevelSettings) -> Survey:
        return file.survey(SurveyInputs.of(preset, settings), progress).survey

    measured, lost = measure_pins_in(preset, file.path, survey_of)
    yield _Pins(
        check, [MeasuredPin(preset.drops[row], measured.drops[row]) for row in pins_in(preset, file.path)], lost
    )
    yield _Findings(check, [each for row in check.rows for each in level_problems(preset, row, survey_of, progress)])
