"""One thing that is wrong with a level, and the designer's word that it is meant so."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from falldamage.levels.arrays import Ints
from falldamage.levels.level import Floats, Frame
from falldamage.model.levels import Accepted
from falldamage.rule.landing import DEAD_AT
from falldamage.simulation.player import Use

TITLES = {
    "level-incomplete": "Level incomplete",
    "point-lost": "Point lost",
    "bad-spawn": "Bad spawn",
    "no-way": "No way to the goal",
    "low-jump": "Jump too low",
    "trap": "Trap",
    "goal-unreached": "Goal not reached",
    "forced-damage": "Forced damage",
    "skipped": "Place skipped",
    "shortcut": "Shortcut",
    "deadly": "Deadly edge",
    "bottomless": "Bottomless edge",
}
"""By id, worst first."""
ACCEPTED_WITHIN = 2.0
"""Metres."""
_LONGEST_ABOUT = 2000


@dataclass(frozen=True, eq=False, kw_only=True)
class Finding:
    id: str
    message: str
    """Whole sentences: what is wrong, where, and what would cure it."""
    detail: str
    """A few words, for a row in a list."""
    at: Floats
    part: str
    """The name of the object or the room; empty where there is none."""
    cost: float | None = None
    """The damage, for a finding that has one."""
    ledges: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    """Those that belong to it, with the most telling first."""
    floor: Floats | None = None
    """Of a trap: the lowest and the highest corner of each patch of its floor."""
    nodes: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    """Of a trap: all that it is made of, in the survey's graph."""
    jump_height: float | None = None
    safe_height: float | None = None
    moves: Use = Use.NOTHING
    """Any one of these would cure it."""
    gates: tuple[int, ...] = ()
    keys: tuple[int, ...] = ()
    """Indices into the survey's `locks`: the gates that stay shut, and the keys or the place that the player lacks."""
    line: Floats | None = None
    """Of a skipped place: the fall or the jump that passes it by."""
    about: str = ""
    """What tells it from others of its kind, where it has no place of its own."""
    accepted: Accepted | None = None

    @property
    def title(self) -> str:
        return TITLES[self.id]


def accept(finding: Finding, frame: Frame, note: str = "") -> Accepted:
    """The entry for a level's `accepted`."""
    cost = None if finding.cost is None else round(finding.cost, 6)
    about = finding.about[:_LONGEST_ABOUT]
    return Accepted(id=finding.id, at=frame.position(finding.at), note=note, cost=cost, about=about)


def with_acceptance(finding: Finding, entries: Sequence[Accepted], frame: Frame) -> Finding:
    """The finding, with the entry that accepts it if there is one. An entry lapses when the cost rises."""
    for entry in entries:
        is_dearer = entry.cost is not None and (finding.cost or 0) > entry.cost + DEAD_AT
        if entry.id == finding.id and not is_dearer and _is_about(entry, finding, frame):
            return replace(finding, accepted=entry)
    return finding


def _is_about(entry: Accepted, finding: Finding, frame: Frame) -> bool:
    if entry.about:
        return entry.about == finding.about[:_LONGEST_ABOUT]
    return len(entry.at) == len(finding.at) and math.dist(frame.to_metres(entry.at), finding.at) <= ACCEPTED_WITHIN
