"""What Changed: the level as it is now, against the level and the preset as they were."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal

from falldamage import FallDamageError, Preset
from falldamage.analysis.level_changes import LedgeMatch, LevelChanges, compare_assessments
from falldamage.levels.level import Level
from falldamage.levels.pricing import price
from falldamage.levels.progress import Progress
from falldamage.levels.survey import SurveyInputs
from falldamage.model.building import changed
from falldamage.model.levels import LevelSettings
from falldamage.model.playing import same_level
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.assessing import Assessing, Question
from falldamage_editor.state.level.open_level import OpenLevel
from falldamage_editor.state.level.priced import PricedLevel, is_survey_of
from falldamage_editor.state.worker import Worker
from falldamage_editor.state.workspace import Workspace

if TYPE_CHECKING:
    from falldamage.levels.ways.assessment import Assessment


@dataclass(frozen=True)
class Baseline:
    """What is compared with."""

    level: Level
    preset: Preset
    settings: LevelSettings
    since: str
    """Ends the words "Since …"."""
    keeps_class: bool = False
    """Whether it stays with the class that it was taken for. Otherwise it follows the chosen class."""


class WhatChanged(QObject):
    """The baseline is the saved preset, with the level's file as it was when opened or when the preset was last saved.

    So both an edit and a newer level file count as changes.
    """

    changed = Signal()

    def __init__(self, workspace: Workspace, open_level: OpenLevel, assessing: Assessing) -> None:
        super().__init__(open_level)
        self.assessing, self.open_level, self.workspace = assessing, open_level, workspace
        self.enabled = False
        self.baseline: Baseline | None = None
        self.outcomes: NDArray[np.uint8] | None = None
        """While enabled: for each ledge of the present survey, its outcome in the baseline."""
        self.changes: LevelChanges | None = None
        self.error = ""
        self._saved = self.workspace.document.last_saved
        self._asked: Baseline | None = None
        self._then: tuple[Question, Assessment] | None = None
        self._cache = Cache()
        self.worker = Worker(self)
        self.worker.found.connect(self._found)
        self.worker.finished.connect(self._finished)

    def start_afresh(self) -> None:
        """Left on, it would hide the next preset's findings, none of which has changed."""
        self.baseline = None
        self.set_enabled(False)

    def set_enabled(self, enabled: bool) -> None:
        self.enabled = enabled
        self.changed.emit()

    def compare_from_now(self) -> None:
        if (level := self.open_level.level) and (settings := self.open_level.settings):
            self.baseline = Baseline(level, self.workspace.preset, settings, "you began again", keeps_class=True)
            self.set_enabled(True)

    def sentence(self, priced: PricedLevel | None) -> str:
        """Empty until the comparison is ready."""
        if not (self.changes and self.baseline and priced):
            return ""
        return f"Since {self.baseline.since}, {self.changes.sentence(int(np.count_nonzero(priced.changed)))}"

    def follow(self) -> None:
        self._keep_baseline()
        now, baseline = self.assessing.question, self.baseline
        if not self.enabled or now is None or baseline is None:
            self._forget()
            return
        # The scale and the way of leaving are how the level is looked at, and are the same on both sides.
        same = {key: getattr(now.settings, key) for key in ("units_per_metre", "up", "move", "accepted")}
        then = baseline.settings
        if not baseline.keeps_class:
            then = self.open_level.settings_in(baseline.preset) or changed(then, variant=self.workspace.variant)
        baseline = replace(baseline, settings=changed(then, **same))
        if baseline != self._asked and self.open_level.settled:
            self._forget()
            self._asked = baseline
            self.worker.start(lambda progress: _assess_baseline(baseline, now, progress))
        elif self._then:
            self._compare(*self._then, now)

    def _keep_baseline(self) -> None:
        open_level, saved = self.open_level, self.workspace.document.last_saved
        level, survey, settings = open_level.level, open_level.survey, open_level.settings
        if level is None or survey is None or settings is None:
            self.baseline = self.baseline if open_level.path else None
            return
        is_same_level = self.baseline is not None and same_level(self.baseline.settings, settings)
        if not is_same_level or saved is not self._saved:
            entry = open_level.settings_in(saved) if saved else None
            if saved and (entry or is_same_level):  # a sample that was open at the save has no entry
                self.baseline = Baseline(level, saved, entry or settings, "the preset was saved")
            else:
                self.baseline = Baseline(level, self.workspace.preset, settings, "the level was opened")
            self._saved = saved

    def _compare(self, then: Question, assessed_then: Assessment, now: Question) -> None:
        match = self._cache.get("match", now.survey, lambda: LedgeMatch.of(then.survey.ledges, now.survey.ledges))
        if self._cache.is_new("outcomes", now.survey):
            self.outcomes = match.outcomes_before(price(then.survey, then.judge).outcome)
        if self.assessing.fits_survey and self._cache.is_new("changes", self.assessing.answered):
            assessment = self.assessing.assessment
            self.changes = assessment and compare_assessments(assessed_then, assessment, match, now.units)

    def _forget(self) -> None:
        self.worker.cancel()
        self.outcomes = self.changes = self._asked = self._then = None
        self._cache.clear()
        self.error = ""

    def _found(self, then: tuple[Question, Assessment]) -> None:
        self._then = then

    def _finished(self, error: FallDamageError | None) -> None:
        self.error = str(error or "")
        self.changed.emit()


def _assess_baseline(baseline: Baseline, now: Question, progress: Progress) -> Iterator[tuple[Question, Assessment]]:
    """The level is surveyed again only if its file, its corrections or the body were different."""
    inputs, survey = SurveyInputs.of(baseline.preset, baseline.settings), now.survey
    if not is_survey_of(survey, baseline.level) or inputs != SurveyInputs.of(now.preset, now.settings):
        survey = inputs.survey(baseline.level, progress=progress)
    then = Question(survey, changed(baseline.preset, units=now.preset.units), baseline.settings, None)
    yield then, then.assessment(progress)
