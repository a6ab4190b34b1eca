"""What a level demands of the rule: the fall that it forces, and the fall that skips a quarter of it.

Both are taken over all ways, whatever their falls cost. A kill volume is no way, and nor is water that the player
drowns in, since no rule about falls would open either.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask
from falldamage.levels.level import Floats
from falldamage.levels.memo import Memo
from falldamage.levels.results import LandsOn, Survey
from falldamage.levels.ways.courses import Courses
from falldamage.levels.ways.demanded import NO_DEMANDS, DemandedFall, LevelDemands
from falldamage.levels.ways.fetching import DEAREST, KeySearch
from falldamage.levels.ways.finding import ACCEPTED_WITHIN
from falldamage.levels.ways.keys_along import taken_along
from falldamage.levels.ways.network import Network
from falldamage.levels.ways.roads import Roads
from falldamage.levels.ways.way import taut_length
from falldamage.levels.ways.zones import Zones
from falldamage.model.levels import Accepted
from falldamage.rule.landing import TOLERANCE

SHORTCUT_SHARE = 0.75
"""A way skips the level if it is at most this share of another's length."""
_MOST_WAYS_KEPT = 64


class _Falls(NamedTuple):
    heights: Floats
    """For each edge, the fall that counts; infinite where it is no way."""
    forced: float
    """Infinite with no way to a goal."""
    limits: Floats
    """The different heights from `forced` up, in order."""
    must: int
    """The places that a way is to visit: as many as any can."""


class _Path(NamedTuple):
    rows: Ints
    tallest: int
    """Its tallest fall, as an index into the `limits`."""


class DemandSearch:
    def __init__(self, survey: Survey, network: Network, barred: Mask | None = None) -> None:
        """No way takes one of the graph's moves that is `barred`."""
        self._survey, self._roads, self._closed = survey, network.roads, network.drowning
        if barred is not None:
            self._closed = np.union1d(self._closed, np.flatnonzero(self._roads.of_moves(barred.astype(np.float64))))
        self._falls = survey.memo.get(
            "falls", (self._closed,), lambda: _falls_of(self._roads, survey.memo, self._closed)
        )
        self._courses = Courses(self._roads, survey.memo, self._falls.must)

    def demands(self, safe_height: float, accepted: Sequence[Accepted], shortcut: Ints | None) -> LevelDemands:
        """`shortcut` is the way of the finding of that name, if there is one."""
        if self._falls.forced == math.inf:
            return NO_DEMANDS
        most_mild = max(self._falls.forced, safe_height) + TOLERANCE
        skip = self._gentlest_skip(int(self._falls.limits.searchsorted(most_mild, side="right")) - 1, shortcut)
        return LevelDemands(
            self._tallest_fall(self._shortest(0), [each for each in accepted if each.id == "forced-damage"]),
            self._tallest_fall(skip, [each for each in accepted if each.id == "shortcut"]) if skip else None,
        )

    def _gentlest_skip(self, mild: int, shortcut: Ints | None) -> _Path | None:
        """The taller the falls that are allowed, the shorter the way. So the least that will do is found by halving."""

        def skips(path: _Path) -> bool:
            return path.tallest > mild and self._length(path) <= SHORTCUT_SHARE * self._length(self._shortest(mild))

        def gentlest_from(best: _Path) -> _Path:
            too_low, halves = mild, False
            while too_low + 1 < best.tallest:
                # Most skips have no gentler one, which a single try just below them shows.
                limit = (too_low + best.tallest) // 2 if halves else best.tallest - 1
                path, halves = self._shortest(limit), not halves
                best, too_low = (path, too_low) if skips(path) else (best, limit)
            return best

        boldest = self._shortest(len(self._falls.limits) - 1)
        best = gentlest_from(boldest) if skips(boldest) else None
        # Ways are chosen before they are pulled taut. So near the quarter, the finding's may skip where those did not.
        if (
            shortcut is not None
            and not self._falls.must & ~(taken_along(self._roads, shortcut) or 0)
            and skips(found := self._path(shortcut))
            and not (best and best.tallest <= found.tallest)
        ):
            return gentlest_from(found)
        return best

    def _shortest(self, limit: int) -> _Path:
        """Of the ways with no fall above that one of the `limits`."""

        def search() -> _Path:
            allowed = self._falls.heights <= self._falls.limits[limit]
            return self._path(self._courses.lightest(np.where(allowed, self._roads.length, np.inf)))

        return self._survey.memo.get("shortest", (self._closed, limit), search, _MOST_WAYS_KEPT)

    def _path(self, rows: Ints) -> _Path:
        return _Path(rows, int(self._falls.limits.searchsorted(self._falls.heights[rows].max())))

    def _length(self, path: _Path) -> float:
        return taut_length(self._survey, path.rows)

    def _tallest_fall(self, path: _Path, accepted: Sequence[Accepted]) -> DemandedFall:
        """Of equally tall ones, the first. An entry at any of them accepts it."""
        survey, moves, height = self._survey, self._survey.graph.moves, float(self._falls.limits[path.tallest])
        if not height:
            return DemandedFall(0.0)
        rows = self._roads.move[path.rows[self._falls.heights[path.rows] >= height - min(TOLERANCE, height / 2)]]
        start, end, part = moves.start[rows[0]], moves.end[rows[0]], moves.part[rows[0]]
        return DemandedFall(
            height=height,
            start=tuple(start.tolist()),
            end=tuple(end.tolist()),
            leaves=survey.name_at(start, survey.graph.nodes.part[moves.source[rows[0]]]),
            lands=survey.name_at(end, part),
            modifiers=(modifier,) if (modifier := survey.modifier_of(part)) else (),
            is_accepted=any(_lies_at(survey, entry, moves.start[row]) for entry in accepted for row in rows),
        )


def _falls_of(roads: Roads, memo: Memo, closed: Ints) -> _Falls:
    """`closed` are the rows of the edges that no way may take."""
    moves = roads.graph.moves
    is_no_way = (moves.surface == LandsOn.KILL) | np.isnan(moves.fall_height)
    counted = np.where(moves.surface == LandsOn.GROUND, np.maximum(moves.fall_height, 0).round(6), 0)
    heights = roads.of_moves(np.where(is_no_way, np.inf, counted))
    heights[closed] = np.inf
    zones = Zones.of(roads, memo, heights == 0)
    finish = KeySearch(roads, zones, heights[zones.crossings], DEAREST).finish()
    forced, must = (finish.value, finish.keys & roads.graph.passings.locks.must_visit) if finish else (math.inf, 0)
    limits = np.unique(np.append(forced, heights[(forced < heights) & (heights < np.inf)]))
    return _Falls(heights, forced, limits, must)


def _lies_at(survey: Survey, entry: Accepted, start: Floats) -> bool:
    """Another rule may lead the way off another spot of the same ledge, so anywhere along that will do."""
    if len(entry.at) != len(start):
        return False
    at = survey.frame.to_metres(entry.at)
    if math.dist(at, start) <= ACCEPTED_WITHIN:
        return True
    ledge = survey.ledges.nearest(start, ACCEPTED_WITHIN)
    return ledge is not None and ledge == survey.ledges.nearest(at, ACCEPTED_WITHIN)
