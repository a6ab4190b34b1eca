"""The one fall that a card tells of. Its words, its section and the arc in the picture all come from this."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from falldamage.levels.level import Floats
from falldamage.levels.pricing import LedgeOutcome
from falldamage.levels.results import Survey
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.ledge_wording import PricedFall, PricedLedges

if TYPE_CHECKING:
    from falldamage.levels.ways.assessment import Assessment
    from falldamage.levels.ways.way import WayMove

WAY_OF_FINDING = {"forced-damage": "cheapest", "shortcut": "shortest"}
_ABOUT_THE_WORST = ("deadly", "bottomless")
_SAME_FLOOR_METRES = 0.3


class ShownFall(NamedTuple):
    arc: Floats
    outward: Floats
    """The level direction in which the player leaves."""
    outcome: LedgeOutcome | None = None
    """Of a fall that is drawn by itself, and not as part of a way."""

    @classmethod
    def off(cls, fall: PricedFall) -> Self:
        return cls(fall.arc(), fall.level.ledges.outward[fall.falls.ledge[fall.row]], fall.outcome)

    @classmethod
    def along(cls, arc: Floats) -> Self:
        """A player who steers back under the ledge has left toward the arc's furthest point, not toward its end."""
        offsets = arc - arc[0]
        offsets[:, -1] = 0
        lengths = np.linalg.norm(offsets, axis=1)
        return cls(arc, offsets[lengths.argmax()] / lengths.max() if lengths.max() > 0 else np.eye(arc.shape[1])[0])


def ledge_of(finding: Finding, assessment: Assessment, survey: Survey) -> int | None:
    """A ledge whose own fall is the one that the finding tells of.

    There may be none. A way can jump from a tower to a roof, where a player who steps off falls to the ground.
    """
    rows = finding.ledges
    landing = survey.ledges.landing[rows, -1]
    if move := _worst_move(finding, assessment):
        rows = rows[:1][np.abs(landing[:1] - move.end[-1]) < _SAME_FLOOR_METRES]
    elif finding.floor is not None:
        rows = rows[np.abs(landing - finding.at[-1]) < _SAME_FLOOR_METRES]
    return int(rows[0]) if len(rows) else None


def told_fall(finding: Finding, ledge: int, priced: PricedLedges) -> PricedFall:
    """Which of its ledge's falls a finding tells of."""
    return priced.worst(ledge) if finding.id in _ABOUT_THE_WORST else priced.listed_fall(ledge)


def fall_of(finding: Finding, assessment: Assessment, priced: PricedLedges) -> ShownFall | None:
    if move := _worst_move(finding, assessment):
        return ShownFall.along(move.points)
    if (ledge := ledge_of(finding, assessment, priced.survey)) is not None:
        return ShownFall.off(told_fall(finding, ledge, priced))
    return None if finding.floor is None else ShownFall.along(np.array([finding.at, finding.at]))


def _worst_move(finding: Finding, assessment: Assessment) -> WayMove | None:
    """For a finding about a way: the fall that begins at the finding's place."""
    way = getattr(assessment, WAY_OF_FINDING.get(finding.id, ""), None)
    return min(way.hurting, key=lambda move: float(np.linalg.norm(move.start - finding.at))) if way else None
