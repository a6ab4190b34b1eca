"""A level's ways, findings and verdict under one damage rule."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask, islands
from falldamage.levels.graph import NO_NODE, Graph, PointKind
from falldamage.levels.level import Floats
from falldamage.levels.pricing import price
from falldamage.levels.progress import Progress, quietly
from falldamage.levels.results import Survey
from falldamage.levels.survey import played
from falldamage.levels.ways.answer import BAD_START, NO_START, about_findings, about_ledges, about_ways, what_is_needed
from falldamage.levels.ways.cures import Cure, Cures, curing_moves
from falldamage.levels.ways.demanded import NO_DEMANDS, LevelDemands
from falldamage.levels.ways.demands import SHORTCUT_SHARE, DemandSearch
from falldamage.levels.ways.edges import deadly_places
from falldamage.levels.ways.finding import TITLES, Finding, with_acceptance
from falldamage.levels.ways.groundwork import bad_spawns, lost_points, unread_files
from falldamage.levels.ways.health import Endurance, most_health, needed_health
from falldamage.levels.ways.network import Network
from falldamage.levels.ways.search import WaySearch
from falldamage.levels.ways.stand_in import about_stand_in
from falldamage.levels.ways.traps import TrapSearch
from falldamage.levels.ways.verdict import Verdict
from falldamage.levels.ways.way import Way, taut_length, trace_way
from falldamage.levels.ways.wording import Wording
from falldamage.model.levels import LevelSettings
from falldamage.model.preset import Preset
from falldamage.rule.landing import DEAD_AT
from falldamage.simulation.judge import Judge, PresetJudge
from falldamage.simulation.player import Use

_SAME_LENGTH = 1.02
"""Lengths are not exact enough for a smaller saving to be worth any health."""
_TOUCHING = 0.05  # metres
_CLAIMS_NO_WAY = ("no-way", "low-jump", "goal-unreached")
"""These hold only if all of the level was seen, since the way may lie in the part that was not."""


class Assessment(NamedTuple):
    cheapest: Way | None
    """The least damage, then the fewest tight moves, and then the shortest."""
    shortest: Way | None
    """Of those that are survived."""
    findings: tuple[Finding, ...]
    """Worst first, and the accepted ones last."""
    reached_alive: Mask
    """For each ledge. All true when the level has no start point."""
    answer: tuple[str, ...]
    doubtful: bool
    """What counts as reached is likely wrong, so the rest should be shown too."""
    verdict: Verdict
    demands: LevelDemands = NO_DEMANDS


class _Play(NamedTuple):
    """What comes of playing the level from its starts."""

    cheapest: Way | None
    shortest: Way | None
    findings: list[Finding]
    health: Floats
    """The most that arrives at each node."""
    network: Network
    shortcut: Ints | None
    """The edges of the way that the finding of that name is about."""


def assess(
    survey: Survey,
    preset: Preset,
    settings: LevelSettings,
    judge: Judge | None = None,
    progress: Progress | None = None,
    dropped: Collection[PointKind] = (),
    with_cures: bool = True,
) -> Assessment:
    """`settings` choose the preset's variant and modifiers. A `judge` that is a classic game takes the rule's place.

    Points of the `dropped` kinds were given only to find the floor under them, however far down that is.
    Unless it is `with_cures`, no finding names a move that would cure it, and no trap a jump: each takes another sweep.
    """
    progress, units, character = progress or quietly, preset.units, played(preset, settings)
    judge = judge or PresetJudge(character)
    prices, words = price(survey, judge), Wording(survey, units)

    def marked(finding: Finding) -> Finding:
        return with_acceptance(finding, settings.accepted, survey.frame)

    def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
        worst_first = sorted(map(marked, findings), key=lambda finding: list(TITLES).index(finding.id))
        return tuple(sorted(worst_first, key=lambda finding: finding.accepted is not None))

    spawns = list(bad_spawns(survey, judge, units, dropped))
    reach = character.character_motor.height + survey.player.highest_in_air
    lost = lost_points(survey, settings, units, dropped, reach)
    groundwork = in_order([*unread_files(survey), *lost, *(finding for _, finding in spawns)])
    needs = [*what_is_needed(groundwork), *survey.doubts]
    stand_in = about_stand_in(character)
    if not len(survey.starts):
        answer = (*stand_in, NO_START, *needs, *about_ledges(survey, prices, survey.ledges.reachable, units))
        return Assessment(None, None, groundwork, survey.ledges.reachable, answer, True, Verdict.UNCHECKED)

    cheapest, shortest, found, health, network, shortcut = _play(survey, judge, words, progress, with_cures)
    # A bad start is moved to a floor like any other, but what is found from there says nothing of real play.
    bad_floors = [
        spawn.floor
        for spawn, finding in spawns
        if spawn.kind is PointKind.START and spawn.floor is not None and not marked(finding).accepted
    ]
    begins = [cheapest.moves[0].start] if cheapest else survey.starts
    if all(any(np.allclose(start, floor, atol=0.02) for floor in bad_floors) for start in begins):
        needs.append(BAD_START)
    reached_alive = (health[survey.ledges.node] > 0) & (survey.ledges.node != NO_NODE)
    found += map(words.deadly, deadly_places(survey, prices, reached_alive))
    findings = in_order([*groundwork, *(each for each in found if not (needs and each.id in _CLAIMS_NO_WAY))])
    answer = (
        *stand_in,
        *about_ways(survey, cheapest, shortest, needs, settings, units),
        *about_findings(findings, is_partial=bool(needs)),
        *about_ledges(survey, prices, reached_alive, units),
    )
    verdict = (
        Verdict.UNCHECKED if needs or not len(survey.goals) else Verdict.FINISHABLE if cheapest else Verdict.NO_WAY
    )
    demands = DemandSearch(survey, network).demands(character.fall_damage.safe_height, settings.accepted, shortcut)
    progress(1)
    doubtful = survey.low_jump is not None or not survey.ledges.reachable.any()
    return Assessment(cheapest, shortest, findings, reached_alive, answer, doubtful, verdict, demands)


def _play(survey: Survey, judge: Judge, words: Wording, progress: Progress, with_cures: bool) -> _Play:
    graph = survey.graph
    endurance = Endurance.of(judge.preset) if isinstance(judge, PresetJudge) else Endurance(judge.full_health)
    progress(0)
    network = Network(survey, judge)
    progress(0.3)
    health, needed = most_health(network, endurance), needed_health(network, endurance)
    trap_search = TrapSearch(network, endurance, health, survey.radius)
    to_goal = Cures(survey, network, judge, graph.goals)
    unreached = [goals for goals in survey.memo.get("exits", (), lambda: _exits(graph)) if not health[goals].any()]

    def moves_that_cure(origins: Ints, ends: Ints) -> Ints:
        return curing_moves(survey, judge, endurance, progress, origins if with_cures else origins[:0], ends)

    to_unreached = moves_that_cure(graph.starts, np.concatenate([graph.goals[:0], *unreached]))

    def no_way_to(finding_id: str, goals: Ints, jump_height: float | None) -> Finding:
        cure = Cure(jump_height=jump_height, moves=Use(int(np.bitwise_or.reduce(to_unreached[goals]))))
        if not len(in_play := goals[graph.in_play[goals]]):
            return words.goal_out_of_reach(finding_id, goals, cure)
        cures = Cures(survey, network, judge, goals)
        cure = Cure(safe_height=cures.safe_height(graph.starts), moves=cure.moves)
        return words.every_way_kills(finding_id, in_play[0], cures.worst_fall(graph.starts), cure)

    findings, cheapest, shortest, shortcut = [], None, None, None
    if (health > needed)[graph.starts].any():
        cheapest, shortest, shortcut = _ways(survey, network, endurance, needed, progress)
        traps, outside = trap_search.cut_off((health > 0) & (health <= needed)), health > needed
        if cheapest.damage > 0:
            findings.append(words.forced_damage(cheapest, to_goal.safe_height(graph.starts)))
        if shortcut is not None:
            findings.append(words.shortcut(shortest, cheapest))
        for goals in unreached:
            jumps = [survey.goal_jumps[goal] for goal in goals.tolist() if goal in survey.goal_jumps]
            findings.append(no_way_to("goal-unreached", goals, min(jumps, default=None)))
    else:
        traps, outside = trap_search.dead_ends(), health > 0
        for trap in traps:
            outside[trap.nodes] = False
        if len(graph.goals):
            jump = survey.low_jump.jump_height if survey.low_jump and survey.low_jump.reaches_goal else None
            findings.append(no_way_to("no-way", graph.goals, jump))
    if survey.low_jump:
        findings.append(words.low_jump(survey.low_jump))
    to_outside = Cures(survey, network, judge, np.flatnonzero(outside))
    stuck = np.concatenate([graph.starts[:0], *(trap.nodes for trap in traps)])
    moves = moves_that_cure(stuck, np.flatnonzero(outside))
    for trap in sorted(traps, key=lambda trap: -graph.nodes.area[trap.nodes].sum()):
        progress(0.8)
        safe_height = (to_goal if cheapest else to_outside).safe_height(trap.main_node)
        jump_height = to_outside.jump_height(trap.main_node) if with_cures else None
        cure = Cure(jump_height, safe_height, Use(int(moves[trap.main_node])))
        findings.append(words.trap(trap, cheapest is not None, cure))
    return _Play(cheapest, shortest, findings, health, network, shortcut)


def _exits(graph: Graph) -> list[Ints]:
    """The nodes of each. Goals that touch are one exit, such as the tiles of a door."""
    if not len(goals := graph.goals):
        return []
    low, high = graph.nodes.box[goals, 0], graph.nodes.box[goals, 1]
    touching = ((low[:, None] <= high + _TOUCHING) & (low <= high[:, None] + _TOUCHING)).all(axis=2)
    exit_of = islands(len(goals), *np.nonzero(touching))
    return [goals[exit_of == each] for each in np.unique(exit_of)]


def _ways(
    survey: Survey, network: Network, endurance: Endurance, needed: Floats, progress: Progress
) -> tuple[Way, Way, Ints | None]:
    """The cheapest, the shortest, and the edges of that if it is a shortcut.

    Pulling a way taut changes its length, so each may take the other's place.
    """
    search = WaySearch(network, endurance, needed, progress)
    cheap = search.cheapest()
    progress(0.5)
    brief = search.shortest()
    progress(0.7)
    ways = [
        trace_way(survey, network, path, endurance)
        for path in ([cheap] if np.array_equal(cheap, brief) else [cheap, brief])
    ]
    cheapest, shortest = (
        min(ways, key=lambda way: (round(way.damage, 6), way.tight_moves, way.length)),
        min(ways, key=lambda way: way.length),
    )
    if cheapest.length <= shortest.length * _SAME_LENGTH:
        return cheapest, cheapest, None
    is_shortcut = (
        shortest.damage > cheapest.damage + DEAD_AT
        and shortest.length <= SHORTCUT_SHARE * cheapest.length
        # The cheapest way goes round tight moves. What a player can save by those is not saved by the fall.
        and shortest.length <= SHORTCUT_SHARE * taut_length(survey, search.cheapest(avoids_tight=False))
    )
    return cheapest, shortest, brief if is_shortcut else None
