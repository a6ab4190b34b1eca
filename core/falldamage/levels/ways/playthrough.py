"""What comes of playing a level from its starts: the ways, the goals that are not reached, and the traps."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from falldamage.levels.arrays import Ints, Mask, islands
from falldamage.levels.graph import Graph
from falldamage.levels.locks import EVERY, members
from falldamage.levels.progress import Progress
from falldamage.levels.results import Survey
from falldamage.levels.ways.courses import reach_search
from falldamage.levels.ways.cures import Cure, Cures, curing_moves
from falldamage.levels.ways.demands import SHORTCUT_SHARE
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.gate_wording import GateWording
from falldamage.levels.ways.health import Endurance, health_search, most_health, needed_health
from falldamage.levels.ways.left_behind import Blockers, LeftBehind, Stranded, blockers
from falldamage.levels.ways.network import Network
from falldamage.levels.ways.search import WaySearch
from falldamage.levels.ways.skipping import skips
from falldamage.levels.ways.traps import Trap, TrapSearch
from falldamage.levels.ways.way import Way, taut_length, trace_way
from falldamage.rule.landing import DEAD_AT
from falldamage.simulation.judge import Judge, PresetJudge
from falldamage.simulation.player import Use

_SAME_LENGTH = 1.02
"""Lengths are not exact enough for a smaller saving to be worth any health."""
_TOUCHING = 0.05  # metres
_METRES_FOR_A_DEATH = 1e9
_MOST_TRIALS = 4
"""Of other moves. Each key that can be left behind takes a trial of its own, and the largest traps get them."""


class Playthrough:
    """`shortcut` is the edges of the way that the finding of that name is about."""

    def __init__(self, survey: Survey, judge: Judge, words: GateWording, progress: Progress, with_cures: bool) -> None:
        self._survey, self._graph, self._judge, self._words = survey, survey.graph, judge, words
        self._progress, self._with_cures = progress, with_cures
        self._endurance = Endurance.of(judge.preset) if isinstance(judge, PresetJudge) else Endurance(judge.full_health)
        progress(0)
        self.network = Network(survey, judge)
        progress(0.3)
        self._search = search = health_search(self.network, self._endurance)
        self.health = most_health(search)
        """The most that arrives at each node."""
        finish = search.finish()
        self.is_unsure = search.was_cut_short and not finish
        """There are too many choices of keys to say that no way exists."""
        arrivals = [arrival for some in search.from_starts.values() for arrival in some] if survey.locks.gates else []
        self._held = max((arrival.keys for arrival in arrivals), key=int.bit_count, default=0)
        self._in_play = self.network.once_open(search.opened(arrivals))
        self._needed = needed_health(self._in_play, self._endurance)
        self._traps = TrapSearch(self._in_play, self._endurance, self.health, survey.radius)
        self._unreached = [
            goals for goals in survey.memo.get("exits", (), lambda: _exits(self._graph)) if not self.health[goals].any()
        ]
        self.cheapest: Way | None = None
        self.shortest: Way | None = None
        self.shortcut: Ints | None = None
        self.findings = list(self._finished(finish.keys & survey.locks.must_visit) if finish else self._unfinished())
        if survey.low_jump:
            self.findings.append(words.low_jump(survey.low_jump))

    def _finished(self, must: int) -> Iterator[Finding]:
        """`must` are the places that a way can visit and still be survived."""
        survey, words = self._survey, self._words
        self.cheapest, self.shortest, self.shortcut = cheapest, shortest, shortcut = self._ways(must)
        if cheapest.damage > 0:
            safe_height = Cures(survey, self.network, self._judge, self._graph.goals, must).safe_height(
                self._graph.starts
            )
            yield words.forced_damage(cheapest, safe_height)
        if shortcut is not None:
            yield words.shortcut(shortest, cheapest)
        for skip in skips(survey, self.network, self._endurance, cheapest, self._progress):
            yield words.skipped(skip, can_be_visited=bool(must >> skip.place & 1))
        for goals in self._unreached:
            jumps = [survey.goal_jumps[goal] for goal in goals.tolist() if goal in survey.goal_jumps]
            yield self._no_way_to("goal-unreached", goals, min(jumps, default=None))

        may_finish = self.health > self._needed
        stranded = LeftBehind(survey, self._search).stranded(may_finish)
        zone = self.network.zone
        is_keyless = np.isin(zone, [at for at, each in stranded.items() if each.withheld])
        is_fine = may_finish & ~np.isin(zone, list(stranded))
        traps = [*self._traps.cut_off((self.health > 0) & ~is_fine & ~is_keyless), *self._traps.cut_off(is_keyless)]
        yield from self._trap_findings(traps, is_fine, stranded)

    def _unfinished(self) -> Iterator[Finding]:
        traps, outside, low_jump = self._traps.dead_ends(), self.health > 0, self._survey.low_jump
        for trap in traps:
            outside[trap.nodes] = False
        if len(self._graph.goals):
            jump = low_jump.jump_height if low_jump and low_jump.reaches_goal else None
            yield self._no_way_to("no-way", self._graph.goals, jump)
        yield from self._trap_findings(traps, outside, {})

    def _ways(self, must: int) -> tuple[Way, Way, Ints | None]:
        """The cheapest, the shortest, and the edges of that if it is a shortcut.

        Pulling a way taut changes its length, so each may take the other's place.
        """
        survey, network, endurance, progress = self._survey, self._in_play, self._endurance, self._progress
        search = WaySearch(network, endurance, self._search, self._needed, must, progress)
        cheap = search.cheapest()
        progress(0.5)
        brief = search.shortest()
        progress(0.7)
        paths = [cheap] if np.array_equal(cheap, brief) else [cheap, brief]
        ways = [trace_way(survey, network, path, endurance) for path in paths]
        cheapest = min(ways, key=lambda way: (round(way.damage, 6), way.tight_moves, way.length))
        shortest = min(ways, key=lambda way: way.length)
        if cheapest.length <= shortest.length * _SAME_LENGTH:
            return cheapest, cheapest, None
        is_shortcut = (
            shortest.damage > cheapest.damage + DEAD_AT
            and shortest.length <= SHORTCUT_SHARE * cheapest.length
            # The cheapest way goes round tight moves. What a player can save by those is not saved by the fall.
            and shortest.length <= SHORTCUT_SHARE * taut_length(survey, search.cheapest(avoids_tight=False))
        )
        return cheapest, shortest, brief if is_shortcut else None

    def _moves_that_cure(self, origins: Ints, ends: Ints, opened: int = EVERY) -> Ints:
        origins = origins if self._with_cures else origins[:0]
        return curing_moves(self._survey, self._judge, self._endurance, self._progress, origins, ends, opened)

    @cached_property
    def _moves_to_unreached(self) -> Ints:
        return self._moves_that_cure(self._graph.starts, np.concatenate([self._graph.goals[:0], *self._unreached]))

    def _no_way_to(self, finding_id: str, goals: Ints, jump_height: float | None) -> Finding:
        graph, words = self._graph, self._words
        moves = Use(int(np.bitwise_or.reduce(self._moves_to_unreached[goals])))
        if not len(in_play := goals[graph.in_play[goals]]):
            return words.goal_out_of_reach(finding_id, goals, Cure(jump_height=jump_height, moves=moves))
        shut = self._blockers(graph.starts, goals, self._held)
        if self._is_barred(goals):
            return words.shut_out(finding_id, in_play[0], shut, Cure(jump_height=jump_height, moves=moves))
        cures = Cures(self._survey, self.network, self._judge, goals)
        cure = Cure(safe_height=cures.safe_height(graph.starts), moves=moves)
        finding = words.every_way_kills(finding_id, in_play[0], cures.worst_fall(graph.starts), cure)
        needed_if_open = needed_health(self.network, self._endurance, goals)[graph.starts].min()
        return words.for_the_keys(finding, shut) if needed_if_open < self._endurance.full else finding

    @property
    def is_shut_out(self) -> bool:
        return self.cheapest is None and self._is_barred(self._graph.goals)

    def _is_barred(self, goals: Ints) -> bool:
        """Whether the player gets to none of them past the gates, whatever the falls cost."""
        if not (roads := self.network.roads).has_gates:
            return False
        search = reach_search(roads, self._survey.memo, np.ones(len(roads.source), dtype=np.bool_))
        return not search.best(search.at(self._graph.starts), goals)

    def _blockers(self, origins: Ints, ends: Ints, held: int) -> Blockers:
        """Where all the keys can be had, but not so as to go on with them, it names all that the way takes."""
        roads, edges = self.network.roads, self.network.edges
        if not roads.has_gates:
            return Blockers()
        weights = edges.length + np.isinf(edges.damage) * _METRES_FOR_A_DEATH
        shut = blockers(roads, weights, origins, ends, held)
        return shut if shut.gates else blockers(roads, weights, origins, ends, 0)

    def _trap_findings(self, traps: list[Trap], outside: Mask, stranded: dict[int, Stranded]) -> Iterator[Finding]:
        """Traps that lack the same keys, and have the same gates open, share the search for their cures."""
        survey, graph, search, has_goal = self._survey, self._graph, self._search, self.cheapest is not None
        traps = sorted(traps, key=lambda trap: -graph.nodes.area[trap.nodes].sum())
        alike: dict[tuple[int, int], list[Trap]] = {}
        players = {}
        for trap in traps:
            zone = int(self.network.zone[trap.main_node])
            players[trap.main_node] = player = stranded.get(zone) or Stranded(search.from_starts[zone][0], 0)
            opened = search.opened(search.spread([player.arrival])) if search.roads.has_gates else EVERY
            alike.setdefault((player.withheld, opened), []).append(trap)

        to_goal, found = Cures(survey, self.network, self._judge, graph.goals), {}
        for nth, ((withheld, opened), some) in enumerate(alike.items()):
            keys = [search.roads.nodes_at(key) for key in members(withheld)]
            ends = np.unique(np.concatenate(keys)) if keys else np.flatnonzero(outside)
            network = self.network.once_open(opened)
            cures = Cures(survey, network, self._judge, ends)
            stuck = np.concatenate([trap.nodes for trap in some])
            moves = self._moves_that_cure(stuck if nth < _MOST_TRIALS else stuck[:0], ends, opened)
            if search.roads.has_gates:  # no move cures a trap whose player gets there as it is, but without a key
                moves = moves * (needed_health(network, self._endurance, ends) >= self._endurance.full)
            for trap in some:
                self._progress(0.8)
                node, held = np.array([trap.main_node]), players[trap.main_node].arrival.keys
                safe_height = (to_goal if has_goal else cures).safe_height(node, held)
                jump_height = cures.jump_height(trap.main_node) if self._with_cures else None
                cure = Cure(jump_height, safe_height, Use(int(moves[trap.main_node])))
                found[trap.main_node] = self._trap_finding(trap, players[trap.main_node], cure)
        return (found[trap.main_node] for trap in traps)

    def _trap_finding(self, trap: Trap, player: Stranded, cure: Cure) -> Finding:
        search = self._search
        if player.withheld:
            gates = enumerate(self._survey.locks.gates)
            needing = tuple(at for at, gate in gates if gate.lock.all_keys & player.withheld)
            return self._words.keyless_trap(trap, Blockers(needing, tuple(members(player.withheld))), cure)
        finding = self._words.trap(trap, self.cheapest is not None, cure)
        if not (self.cheapest and search.roads.has_gates) or cure.safe_height:
            return finding
        held = max((each.keys for each in search.spread([player.arrival])), key=int.bit_count)
        usable = np.where(np.isinf(self.network.edges.damage), np.inf, self.network.edges.length)
        return self._words.for_the_keys(
            finding, blockers(search.roads, usable, np.array([trap.main_node]), self._graph.goals, held)
        )


def _exits(graph: Graph) -> list[Ints]:
    """The nodes of each. Goals that touch are one exit, such as the tiles of a door."""
    if not len(goals := graph.goals):
        return []
    low, high = graph.nodes.box[goals, 0], graph.nodes.box[goals, 1]
    touching = ((low[:, None] <= high + _TOUCHING) & (low <= high[:, None] + _TOUCHING)).all(axis=2)
    exit_of = islands(len(goals), *np.nonzero(touching))
    return [goals[exit_of == each] for each in np.unique(exit_of)]
