"""What would open a way from a place to where the player should get: a Jump Height, a Safe Height or a move."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, least_by_key, pick
from falldamage.levels.graph import Climbs, MoveKind
from falldamage.levels.level import Floats
from falldamage.levels.locks import EVERY
from falldamage.levels.pricing import modifiers_by_part
from falldamage.levels.progress import Progress, stage
from falldamage.levels.results import LandsOn, Survey
from falldamage.levels.ways.fetching import DEAREST, Arrival, KeySearch
from falldamage.levels.ways.health import Endurance, health_search, most_health, needed_health
from falldamage.levels.ways.network import Network
from falldamage.levels.ways.roads import NO_MOVE
from falldamage.levels.ways.zones import Zones
from falldamage.simulation.judge import Judge, PresetJudge
from falldamage.simulation.player import Use

_MOST_JUMPS_KEPT = 32
"""Each trap may ask about a height of its own."""


class Cure(NamedTuple):
    """Any one of these would do."""

    jump_height: float | None = None
    safe_height: float | None = None
    moves: Use = Use.NOTHING


def curing_moves(
    survey: Survey,
    judge: Judge,
    endurance: Endurance,
    progress: Progress,
    origins: Ints,
    ends: Ints,
    opened: int = EVERY,
) -> Ints:
    """For each node, the components that the player lacks, any one of which would cure it, as values of Use.

    The `origins` are the starts, or the nodes of the traps. One is cured if it leads to an end alive through the
    `opened` gates, and one of the `ends` if it is got to alive.
    """
    cures = np.zeros(len(survey.graph.in_play), dtype=np.int64)
    for use in ~survey.player.has & ~Use.AIR_JUMP if len(origins) and len(ends) else ():
        trial = survey.graph.with_move(use, origins, ends, stage(progress, 0.8, 0.8))
        network = Network(survey, judge, trial)
        cures[origins] |= use * (needed_health(network.once_open(opened), endurance)[trial.starts] < endurance.full)
        cures[ends] |= use * (most_health(health_search(network, endurance))[trial.goals] > 0)
    return cures


class Cures:
    """Each answer is in metres, rounded up to a centimetre, or None if no such value would do."""

    def __init__(self, survey: Survey, network: Network, judge: Judge, ends: Ints, must: int = 0) -> None:
        """`ends` are the nodes to get to, with the keys that a way `must` have."""
        self._must = must
        self._survey, self._network, self._judge, self._ends = survey, network, judge, ends
        self._source, self._target, _, self._move, self._damage = network.crossings

    def safe_height(self, nodes: Ints, keys: int = 0) -> float | None:
        """For a player who is at one of the `nodes` with those `keys`. A classic game has none to change."""
        gentlest = self._gentlest(nodes, keys) if isinstance(self._judge, PresetJudge) else None
        return _rounded_up(gentlest.value) if gentlest else None

    def jump_height(self, node: int) -> float | None:
        """The highest jump on the way out must do for the others too. It may hit spikes that a lower one misses."""
        height = _rounded_up(self._jumps(None)[node])
        is_a_cure = height and height > self._survey.flight.jump_height and self._jumps(height)[node] < math.inf
        return height if is_a_cure else None

    def worst_fall(self, starts: Ints) -> int | None:
        """The move with the longest fall on the gentlest way. None where every way leads through water that drowns."""
        if not (gentlest := self._gentlest(starts, 0)) or not gentlest.value:
            return None
        link = next(each.link for each in gentlest.history() if each.value == gentlest.value)
        return int(self._move[self._network.zones.cheapest_crossing(link, self._heights)])

    def _gentlest(self, nodes: Ints, keys: int) -> Arrival | None:
        """Its value is the longest fall on its way."""
        return self._falls.best(self._falls.at(nodes, keys), self._ends, self._must)

    @cached_property
    def _heights(self) -> Floats:
        """For each crossing that hurts, the height that the rule counts. No Safe Height helps against drowning."""
        moves, heights = self._survey.graph.moves, np.where(self._damage > 0, np.inf, 0)
        rows = np.flatnonzero((self._damage > 0) & (self._move != NO_MOVE))
        rows = rows[moves.surface[self._move[rows]] == LandsOn.GROUND]
        heights[rows] = moves.fall_height[self._move[rows]]
        if isinstance(self._judge, PresetJudge):
            names, of_part = modifiers_by_part(self._survey)
            for at, name in enumerate(names):
                some = rows[of_part[moves.part[self._move[rows]]] == at]
                judge = self._judge.with_modifiers([name]) if name else self._judge
                heights[some] = judge.height_rule.rule.total.counted_height(heights[some], np)
        return heights

    @cached_property
    def _falls(self) -> KeySearch:
        return KeySearch(self._network.roads, self._network.zones, self._heights, DEAREST)

    @cached_property
    def _ways_in(self) -> Ints:
        """The drops and jumps that lead away from the ends. From each node to each zone, the shortest will do."""
        moves, rows = self._survey.graph.moves, self._move[self._move != NO_MOVE]
        is_flown = np.isin(moves.kind[rows], (MoveKind.DROP.code, MoveKind.JUMP.code))
        is_open = ~self._survey.graph.passings.are_shut(moves.passing[rows])
        rows = rows[is_flown & is_open & ~np.isin(moves.target[rows], self._ends)]
        start, turn, end = moves.start[rows], moves.turn[rows], moves.end[rows]
        back_up = np.linalg.norm((end - turn)[:, :-1], axis=1) + start[:, -1] - end[:, -1]
        pair = moves.source[rows].astype(np.int64) << 32 | self._network.zone[moves.target[rows]]
        shortest: Ints = rows[least_by_key(back_up, pair)]
        return shortest

    def _jumps(self, jump_height: float | None) -> Floats:
        """For each node, the highest jump on its easiest way on. One may lead back along a drop or a jump."""
        graph, memo, hurts = self._survey.graph, self._survey.memo, self._damage > 0

        def sweep() -> Climbs:
            return graph.climbs_back(pick(graph.moves, self._ways_in), jump_height)

        def search() -> Floats:
            back = memo.get("climbs", (self._ways_in, jump_height), sweep, _MOST_JUMPS_KEPT)
            source, target = np.append(self._source, back.source), np.append(self._target, back.target)
            heights = np.append(np.where(hurts, np.inf, 0), back.jump_height)
            zones = Zones(self._network.zone, source, target, 0 * source)
            return zones.spread_back(heights[zones.crossings], self._ends, *DEAREST)

        return memo.get("jumps", (self._network.zone, hurts, self._ends, jump_height), search, _MOST_JUMPS_KEPT)


def _rounded_up(metres: float) -> float | None:
    return math.ceil(metres * 100 - 0.01) / 100 if 0 < metres < math.inf else None
