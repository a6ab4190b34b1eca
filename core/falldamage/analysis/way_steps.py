"""What a player does along a way, for the command and the reports: the character's moves, and the visits."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from falldamage.errors import quote
from falldamage.levels.level import Floats
from falldamage.levels.locks import Locks
from falldamage.levels.ways.move_wording import feats_of
from falldamage.model.names import listed

if TYPE_CHECKING:
    from falldamage.levels.ways.way import Visit, Way

_GATES_LISTED = 3


class WayStep(NamedTuple):
    text: str
    """Such as "Wall Jump ×6"."""
    at: Floats
    outcome: str = ""
    """A clause to follow the place, with its comma."""


def steps_of(way: Way, locks: Locks) -> list[WayStep]:
    """In order. A move comes before the visit that it leads to."""
    steps = [(feat.move, WayStep(feat.text, feat.points[0])) for feat in feats_of(way)]
    for number, visit in enumerate(way.visits, 1):
        steps.append((visit.move, WayStep(f"Visit {number}: {quote(visit.name)}", visit.at, what_opens(visit, locks))))
    return [step for _, step in sorted(steps, key=lambda pair: pair[0])]


def what_opens(visit: Visit, locks: Locks) -> str:
    """A clause with its comma, or nothing if no gate opens with this visit."""
    names = [quote(locks.gates[gate].name) for gate in visit.opens]
    return f", which opens {listed(names, _GATES_LISTED)}" if names else ""
