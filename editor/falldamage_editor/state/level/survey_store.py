"""Levels that have been read, and their surveys, which the open level and the checks share."""

from collections.abc import Collection, Iterator
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from falldamage import FallDamageError, Preset
from falldamage.analysis.pins import pin_settings, pins_in
from falldamage.levels.level import Level
from falldamage.levels.progress import Cancelled, Progress, stage
from falldamage.levels.readers.formats import read_level
from falldamage.levels.survey import SurveyInputs
from falldamage.model.playing import as_played_by, players_of
from falldamage_editor.state.level.entries import rows_of_file
from falldamage_editor.state.level.surveyed import Surveyed

MOST_NODES = 60_000
"""How many graph nodes are kept for the levels that are not open. Each takes 2 to 20 kB in a real level."""
_READING_SHARE, _PICTURES_SHARE = 0.25, 0.2  # of the progress


class SurveyedFile:
    """One reading of a level file, which workers fill in. It touches no Qt object.

    When the file changes, a new SurveyedFile replaces this one, so a late worker cannot spoil the new results.
    """

    def __init__(self, path: str, level: Level | None = None) -> None:
        self.path, self.level = path, level
        self.uses: tuple[Path, ...] = ()
        """Once it has been read: every file whose change outdates it, such as its tilesets and models."""
        self._results: list[tuple[SurveyInputs, Surveyed | FallDamageError]] = []

    @property
    def is_surveyed(self) -> bool:
        return bool(self._results)

    @property
    def nodes(self) -> int:
        return sum(len(each.survey.graph.nodes.kind) for _, each in self._results if isinstance(each, Surveyed))

    def read(self, progress: Progress) -> Level:
        if (level := self.level) is None:
            self.level = level = read_level(self.path, progress)
            self.uses, self._results = level.files, []  # forget any earlier failures to read it
        return level

    def prepare_to_show(self, inputs: SurveyInputs, progress: Progress) -> Iterator[Level | Surveyed]:
        """The slow work behind the open level. Yields the level, and then its survey."""
        read_by = 0 if self.level else _READING_SHARE
        yield (level := self.read(stage(progress, 0, read_by)))
        surveyed_by = 1 - _PICTURES_SHARE * level.is_3d
        surveyed = self.survey(inputs, stage(progress, read_by, surveyed_by))
        surveyed.prepare_pictures(stage(progress, surveyed_by, 1))
        yield surveyed

    def survey(self, inputs: SurveyInputs, progress: Progress) -> Surveyed:
        """Classes that share a body and moves have equal `inputs`, and get the same survey, or the same error."""
        result = next((each for earlier, each in self._results if earlier == inputs), None)
        if result is None:
            result = self._attempt(inputs, progress)
            self._results = [*self._results, (inputs, result)]
        if isinstance(result, FallDamageError):
            raise result.with_traceback(None)
        return result

    def _attempt(self, inputs: SurveyInputs, progress: Progress) -> Surveyed | FallDamageError:
        try:
            return Surveyed(inputs.survey(self.read(progress), progress=progress))
        except Cancelled:
            raise
        except FallDamageError as error:
            return error

    def keep_only(self, wanted: Collection[SurveyInputs]) -> None:
        self._results = [(inputs, result) for inputs, result in self._results if inputs in wanted]

    def release(self) -> None:
        self.level, self._results = None, []


class SurveyStore(QObject):
    changed = Signal()
    """A file has come, gone or been replaced."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.files: dict[str, SurveyedFile] = {}
        """By path."""

    def file(self, path: str) -> SurveyedFile:
        return self.files.get(path) or self.renew(path)

    def renew(self, path: str) -> SurveyedFile:
        """Forget what was read, since the file may have changed."""
        self.files[path] = file = SurveyedFile(path)
        self.changed.emit()
        return file

    def keep_only(self, paths: Collection[str]) -> None:
        if any(path not in paths for path in self.files):
            self.files = {path: file for path, file in self.files.items() if path in paths}
            self.changed.emit()

    def make_room(self, open_path: str) -> None:
        """Let go of the largest levels until the rest fit in memory. The open one always stays."""
        others = sorted((file for path, file in self.files.items() if path != open_path), key=lambda file: file.nodes)
        while sum(file.nodes for file in others) > MOST_NODES:
            others.pop().release()


def inputs_for_pins(preset: Preset, path: str) -> list[SurveyInputs]:
    entries = (pin_settings(preset, preset.drops[row]) for row in pins_in(preset, path))
    return [SurveyInputs.of(preset, entry) for entry in entries if entry]


def inputs_for_checks(preset: Preset, path: str) -> list[SurveyInputs]:
    """Of every survey of one file that the preset's classes and pins need."""
    entries = [preset.levels[row] for row in rows_of_file(preset, path)]
    played = [as_played_by(entry, variant) for entry in entries for variant in players_of(preset, entry)]
    return [*(SurveyInputs.of(preset, entry) for entry in played), *inputs_for_pins(preset, path)]
