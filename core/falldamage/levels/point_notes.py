"""Sentences on each start, goal and link end that had to be moved to find a floor."""

import math
from collections.abc import Iterator

from falldamage.levels.graph import PointKind, Settled
from falldamage.levels.results import Survey
from falldamage.model.units import short

_UNMOVED = 0.2
"""Metres. On a slope a round body stands this much higher than the point under its middle."""
_LISTED = 10


def moved_points(survey: Survey) -> Iterator[str]:
    """A checkpoint begins no way, and the graph's own notes tell of a goal with no floor."""
    moved = [
        each
        for each in survey.graph.settled
        if each.moved_by > _UNMOVED
        and each.kind is not PointKind.CHECKPOINT
        and not (each.kind is PointKind.GOAL and each.floor is None)
    ]
    moved.sort(key=lambda each: -each.moved_by)
    for each in moved[:_LISTED]:
        yield f"The {each.kind} at {survey.frame.place_in_words(each.point)} {_what_became_of(each, survey)}."
    if rest := moved[_LISTED:]:
        yield f"Other points are moved no further than that to find a floor: {len(rest):,} more."


def _what_became_of(settled: Settled, survey: Survey) -> str:
    if settled.floor is None:
        return "has no floor under it, and is left out"
    rise, aside = settled.floor[-1] - settled.point[-1], math.dist(settled.floor[:-1], settled.point[:-1])
    ways = {"up" if rise > 0 else "down": abs(rise), "aside": aside}
    how = " and ".join(f"{short(metres, 2)} m {way}" for way, metres in ways.items() if metres >= 0.005)
    return f"is moved {how}, to the floor at {survey.frame.place_in_words(settled.floor)}"
