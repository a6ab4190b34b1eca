"""What each ledge did with the last saved settings."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal

from falldamage import Preset
from falldamage.levels.ledges import Ledges, Survey
from falldamage.levels.pricing import price
from falldamage.levels.progress import Progress
from falldamage.levels.side.shapes import spread
from falldamage.levels.survey import FINE_CELL, survey
from falldamage.model.levels import LevelSettings
from falldamage.simulation.judge import PresetJudge
from falldamage_editor.level.scene import NO_LEDGE
from falldamage_editor.level.session import Session, body_of
from falldamage_editor.level.worker import Worker

Outcomes = NDArray[np.uint8]
_SAME_PLACE = 0.4  # metres


def _carried_over(old: Ledges, outcomes: Outcomes, new: Ledges) -> Outcomes:
    """For each new ledge, the outcome of the old one that ran through its middle and faced the same way."""
    from scipy.spatial import KDTree

    counts = np.ceil(old.length / FINE_CELL).astype(np.intp)
    owner, step = spread(np.zeros_like(counts), counts)
    points = old.start[owner] + (old.end - old.start)[owner] * ((step + 0.5) / counts[owner])[:, None]
    places = KDTree(np.hstack([points, old.outward[owner] * _SAME_PLACE]))
    middles = np.hstack([(new.start + new.end) / 2, new.outward * _SAME_PLACE])
    _, nearest = places.query(middles, distance_upper_bound=_SAME_PLACE)
    found: Outcomes = np.append(outcomes[owner], NO_LEDGE).astype(np.uint8)[nearest]
    return found


def _with_saved_body(now: Survey, settings: LevelSettings, saved: Preset, progress: Progress) -> Iterator[Outcomes]:
    then = survey(now.level, settings, saved.character_motor, saved.air_move, progress=progress)
    yield _carried_over(then.ledges, price(then, PresetJudge(saved)).outcome, now.ledges)


class Baseline(QObject):
    """Another body or jump moves the landings too, and then the level is surveyed again as it was saved."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.worker = Worker(self)
        self.worker.found.connect(self._found)
        self._known: tuple[Survey, Preset] | None = None
        self._outcomes: Outcomes | None = None

    def outcomes(self, now: Survey) -> Outcomes | None:
        workspace, settings = self.session.workspace, self.session.settings
        if (saved := workspace.document.saved) is None or settings is None:
            return None
        if self._known != (now, saved):
            self._known, self._outcomes = (now, saved), price(now, PresetJudge(saved)).outcome
            self.worker.cancel()
            if body_of(saved) != body_of(workspace.preset):
                self.worker.start(lambda progress: _with_saved_body(now, settings, saved, progress))
        return self._outcomes

    def _found(self, outcomes: Outcomes) -> None:
        self._outcomes = outcomes
        self.changed.emit()
