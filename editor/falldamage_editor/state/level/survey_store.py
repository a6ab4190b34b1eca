"""Levels that the window itself has read, and their surveys. The open level and the checks share them."""

from collections.abc import Collection, Iterator, Sequence

from PySide6.QtCore import QObject, Signal

from falldamage import Preset
from falldamage.analysis.pins import pin_settings, pins_in
from falldamage.analysis.whole_game.surveys import FileSurveys
from falldamage.levels.level import Level
from falldamage.levels.progress import Progress, stage
from falldamage.levels.survey import SurveyInputs
from falldamage.model.level_entries import Room, entries_of_file, with_entries
from falldamage.model.playing import as_played_by, players_of
from falldamage_editor.state.level.surveyed import Surveyed

_MOST_BYTES = 150 * 2**20
_MOST_FILES = 8
"""Both are for the levels that were open earlier, which are kept so that going back to one is quick."""
_READING_SHARE, _PICTURES_SHARE = 0.25, 0.2  # of the progress


class SurveyedFile(FileSurveys):
    """A file's surveys, and the pictures of those that were shown. Workers fill it in, so it touches no Qt object."""

    def __init__(self, path: str, level: Level | None = None) -> None:
        super().__init__(path, level)
        self.shown: tuple[SurveyInputs, ...] = ()
        """Those of the survey on show, which is worth keeping even if no class needs it."""
        self._pictured: list[tuple[SurveyInputs, Surveyed]] = []

    def prepare_to_show(self, inputs: SurveyInputs, progress: Progress) -> Iterator[Level | Surveyed]:
        """The slow work behind the open level. Yields the level, and then its survey."""
        self.shown, read_by = (inputs,), 0 if self.level else _READING_SHARE
        yield (level := self.read(stage(progress, 0, read_by)))
        surveyed_by = 1 - _PICTURES_SHARE * level.is_3d
        survey = self.survey(inputs, stage(progress, read_by, surveyed_by))
        surveyed = next((each for _, each in self._pictured if each.survey is survey), None)
        if surveyed is None:
            surveyed = Surveyed(survey)
            self._pictured = [*self._pictured, (inputs, surveyed)]
        surveyed.prepare_pictures(stage(progress, surveyed_by, 1))
        yield surveyed

    def keep_only(self, wanted: Collection[SurveyInputs]) -> None:
        super().keep_only(wanted)
        self._pictured = [(inputs, surveyed) for inputs, surveyed in self._pictured if inputs in wanted]


class SurveyStore(QObject):
    changed = Signal()
    """A file has come, gone or been replaced, or may only now have named the others that it uses."""
    renewed = Signal(str)
    """What was known of this path no longer holds."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.files: dict[str, SurveyedFile] = {}
        """By path, the oldest first."""

    def file(self, path: str) -> SurveyedFile:
        if path not in self.files:
            self.files[path] = SurveyedFile(path)
            self.changed.emit()
        return self.files[path]

    def renew(self, path: str) -> None:
        """Forget what was read, since the file may have changed."""
        if self.files.pop(path, None):
            self.file(path)
        self.renewed.emit(path)

    def keep_only(self, paths: Collection[str]) -> None:
        if any(path not in paths for path in self.files):
            self.files = {path: file for path, file in self.files.items() if path in paths}
            self.changed.emit()

    def make_room(self, in_use: Collection[str]) -> None:
        """Let go of the oldest levels until the rest fit in memory. Those `in_use` always stay."""
        others = [file for path, file in self.files.items() if path not in in_use][-_MOST_FILES:]
        while sum(file.size for file in others) > _MOST_BYTES:
            others.pop(0)
        self.keep_only({*in_use, *(file.path for file in others)})


def inputs_for_checks(preset: Preset, path: str, rooms: Sequence[Room] = ()) -> list[SurveyInputs]:
    """Of every survey of one file that the preset's classes and pins need. `rooms` are the file's."""
    its_own = with_entries(preset, entries_of_file(preset.levels, path, rooms))
    played = [as_played_by(entry, variant) for entry in its_own.levels for variant in players_of(its_own, entry)]
    pinned = (pin_settings(its_own, preset.drops[row], rooms) for row in pins_in(preset, path))
    return [SurveyInputs.of(preset, entry) for entry in (*played, *pinned) if entry]
