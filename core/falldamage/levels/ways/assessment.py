"""A level's ways, findings and verdict under one damage rule."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Mask
from falldamage.levels.graph import NO_NODE, PointKind
from falldamage.levels.pricing import price
from falldamage.levels.progress import Progress, quietly
from falldamage.levels.results import Survey
from falldamage.levels.survey import played
from falldamage.levels.ways.answer import (
    BAD_START,
    NO_START,
    TOO_MANY_KEYS,
    about_findings,
    about_ledges,
    about_shut_gates,
    about_ways,
    what_is_needed,
)
from falldamage.levels.ways.demanded import NO_DEMANDS, LevelDemands
from falldamage.levels.ways.demands import DemandSearch
from falldamage.levels.ways.edges import deadly_places
from falldamage.levels.ways.finding import TITLES, Finding, with_acceptance
from falldamage.levels.ways.gate_wording import GateWording
from falldamage.levels.ways.groundwork import bad_spawns, lost_points, unread_files
from falldamage.levels.ways.playthrough import Playthrough
from falldamage.levels.ways.stand_in import about_stand_in
from falldamage.levels.ways.verdict import Verdict
from falldamage.levels.ways.way import Way
from falldamage.model.levels import LevelSettings
from falldamage.model.preset import Preset
from falldamage.simulation.judge import Judge, PresetJudge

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
    prices, words = price(survey, judge), GateWording(survey, units)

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

    play = Playthrough(survey, judge, words, progress, with_cures)
    cheapest, shortest = play.cheapest, play.shortest
    needs += [TOO_MANY_KEYS] * play.is_unsure
    # A bad start is moved to a floor like any other, but what is found from there says nothing of real play.
    bad_floors = [
        spawn.floor
        for spawn, finding in spawns
        if spawn.kind is PointKind.START and spawn.floor is not None and not marked(finding).accepted
    ]
    begins = [cheapest.moves[0].start] if cheapest else survey.starts
    if all(any(np.allclose(start, floor, atol=0.02) for floor in bad_floors) for start in begins):
        needs.append(BAD_START)
    reached_alive = (play.health[survey.ledges.node] > 0) & (survey.ledges.node != NO_NODE)
    found = [*play.findings, *map(words.deadly, deadly_places(survey, prices, reached_alive))]
    findings = in_order([*groundwork, *(each for each in found if not (needs and each.id in _CLAIMS_NO_WAY))])
    answer = (
        *stand_in,
        *about_ways(survey, cheapest, shortest, needs, play.is_shut_out, settings, units),
        *about_shut_gates(survey, findings),
        *about_findings(findings, is_partial=bool(needs)),
        *about_ledges(survey, prices, reached_alive, units),
    )
    verdict = (
        Verdict.UNCHECKED if needs or not len(survey.goals) else Verdict.FINISHABLE if cheapest else Verdict.NO_WAY
    )
    safe_height = character.fall_damage.safe_height
    demands = DemandSearch(survey, play.network).demands(safe_height, settings.accepted, play.shortcut)
    progress(1)
    doubtful = survey.low_jump is not None or not survey.ledges.reachable.any()
    return Assessment(cheapest, shortest, findings, reached_alive, answer, doubtful, verdict, demands)
