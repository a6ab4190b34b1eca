"""The open level's ways and findings, which follow each edit from a worker."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from falldamage import FallDamageError, Preset
from falldamage.levels.progress import Progress
from falldamage.levels.results import Survey
from falldamage.levels.survey import played
from falldamage.model.building import changed
from falldamage.model.levels import LevelSettings
from falldamage.model.units import Units
from falldamage.simulation.judge import Judge, PresetJudge
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.open_level import OpenLevel
from falldamage_editor.state.level.priced import level_identity, level_units
from falldamage_editor.state.worker import Worker
from falldamage_editor.state.workspace import Workspace

if TYPE_CHECKING:
    from falldamage.levels.ways.assessment import Assessment

_GAP_MILLISECONDS = 120  # between two assessments during a drag, so that the picture has the processor


@dataclass(frozen=True, eq=False)
class Question:
    """Everything that prices, ways and findings depend on."""

    survey: Survey
    preset: Preset
    settings: LevelSettings
    game: Judge | None
    """The classic game whose rule is used in place of the preset's."""

    @cached_property
    def character(self) -> Preset:
        """The preset as the level's variant, with its modifiers."""
        return played(self.preset, self.settings)

    @property
    def judge(self) -> Judge:
        return self.game or PresetJudge(self.character)

    @cached_property
    def units(self) -> Units:
        return level_units(self.survey, self.preset.units)

    def assessment(self, progress: Progress) -> Assessment:
        from falldamage.levels.ways.assessment import assess  # SciPy loads only once there is a level

        return assess(self.survey, changed(self.preset, units=self.units), self.settings, self.game, progress)


class Assessing(QObject):
    """The last assessment stays on show until the next is ready."""

    changed = Signal()

    def __init__(self, workspace: Workspace, open_level: OpenLevel) -> None:
        super().__init__(open_level)
        self.open_level, self.workspace = open_level, workspace
        self.question: Question | None = None
        """As the document and the survey are now."""
        self.answered: Question | None = None
        self.assessment: Assessment | None = None
        """The answer to `answered`."""
        self.error = ""
        self.follows_drags = False
        """On while a view shows the ways. Otherwise a drag is assessed once, when it ends."""
        self._cache = Cache()
        self._asked: Question | None = None
        self.worker = Worker(self)
        self.worker.found.connect(self._found)
        self.worker.finished.connect(self._finished)
        self._rest = QTimer(self, singleShot=True, interval=_GAP_MILLISECONDS)
        self._rest.timeout.connect(self._ask)

    @property
    def busy(self) -> bool:
        return self.worker.busy or self._rest.isActive()

    @property
    def up_to_date(self) -> bool:
        return self.answered is self.question and self.open_level.settled and not self.open_level.is_outdated

    @property
    def fits_survey(self) -> bool:
        """Whether the findings number their ledges as the present survey does."""
        return self.answered is not None and self.answered.survey is self.open_level.survey

    def follow(self) -> None:
        workspace, survey, settings = self.workspace, self.open_level.survey, self.open_level.settings
        game = workspace.game
        if self._cache.is_new("question", (survey, settings, workspace.preset, game, workspace.scales.get(game or ""))):
            judge = workspace.game_judge(game) if game else None
            self.question = Question(survey, workspace.preset, settings, judge) if survey and settings else None
        if self._asked and level_identity(survey) != level_identity(self._asked.survey):
            self.worker.cancel()
            self._asked = self.answered = self.assessment = None
        # During a drag, the work in hand is left to finish. Cancelling it at every step would never give an answer.
        if not (workspace.in_gesture and self.busy):
            self._ask()

    def _ask(self) -> None:
        question, must_wait = self.question, self.workspace.in_gesture and not self.follows_drags
        if question is None or question is self._asked or must_wait or not self.open_level.settled:
            return
        self._asked, self.error = question, ""

        def work(progress: Progress) -> Iterator[tuple[Question, Assessment]]:
            yield question, question.assessment(progress)

        self.worker.start(work)

    def _found(self, result: tuple[Question, Assessment]) -> None:
        self.answered, self.assessment = result

    def _finished(self, error: FallDamageError | None) -> None:
        if error:
            self.answered, self.assessment, self.error = self._asked, None, str(error)
        if self.workspace.in_gesture:
            self._rest.start()
        self.changed.emit()
