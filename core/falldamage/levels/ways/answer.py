"""The few sentences that come first: the verdict, the ways, and what the falls cost."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from falldamage.errors import quote
from falldamage.levels.arrays import Mask
from falldamage.levels.pricing import LedgeOutcome, Prices
from falldamage.levels.results import Survey
from falldamage.levels.ways.dependence import what_it_depends_on
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.gate_wording import about_guessed_gates, gate_names
from falldamage.levels.ways.way import Way
from falldamage.levels.ways.wording import counted
from falldamage.model.levels import LevelSettings
from falldamage.model.names import listed
from falldamage.model.units import Units, points
from falldamage.rule.landing import DEAD_AT

NO_START = "Ways and traps are not checked yet. Add a start point on a floor."
BAD_START = "The player cannot begin alive and free at the start that the way rests on. Move it to a safe floor."
TOO_MANY_KEYS = "There are too many choices of keys to try them all. Open some gates that the way does not depend on."
_CURES = {"level-incomplete": " If play does not depend on it, accept the finding.", "point-lost": ""}
"""For each kind of finding that keeps a verdict from being given, what to add to its message."""


def what_is_needed(findings: Sequence[Finding]) -> Iterator[str]:
    for kind, cure in _CURES.items():
        if found := [finding for finding in findings if finding.id == kind and not finding.accepted]:
            more = f" The findings list {len(found) - 1:,} more like it." if len(found) > 1 else ""
            yield f"{found[0].message}{cure}{more}"


def about_ways(
    survey: Survey,
    cheapest: Way | None,
    shortest: Way | None,
    needs: Sequence[str],
    is_shut_out: bool,
    settings: LevelSettings,
    units: Units,
) -> Iterator[str]:
    """A player who `is_shut_out` gets to no goal for want of a key, whatever the falls cost."""

    def length(way: Way) -> str:
        return units.length(round(way.length * units.per_metre) / units.per_metre)

    if needs:
        yield "Whether the level can be finished is not checked."
        yield from needs
    if cheapest and shortest:
        cost = f"costs {points(cheapest.damage)} health" if cheapest.damage else "costs no health"
        lead = "As far as can be told, the" if needs else "The level can be finished. The"
        yield f"{lead} cheapest way {cost}, and is {length(cheapest)} long."
        yield from what_it_depends_on(survey, cheapest, settings, units)
        if shortest.damage > cheapest.damage + DEAD_AT:
            yield f"The shortest is {length(shortest)}, and costs {points(shortest.damage)} health."
    elif not len(survey.goals):
        yield "The level has no goal, so no way through it is checked."
        yield "Add a goal where play ends."
    elif needs:
        yield "So far, no way to the goal is found."
    else:
        is_reached = survey.graph.in_play[survey.graph.goals].any() and not is_shut_out
        cause = "every way to the goal kills" if is_reached else "no way leads to the goal"
        yield f"The level cannot be finished: {cause}."
    if not needs:
        yield from _about_reach(survey, cheapest is not None, units)


def about_shut_gates(survey: Survey, findings: Sequence[Finding]) -> Iterator[str]:
    for finding in findings:
        if finding.id == "no-way" and (gates := [survey.locks.gates[gate] for gate in finding.gates]):
            keys = listed([quote(survey.locks.keys[key].name) for key in finding.keys], 3)
            yield f"The way is barred by {gate_names(gates)}, for want of {keys}.{about_guessed_gates(gates)}"


def _about_reach(survey: Survey, has_way: bool, units: Units) -> Iterator[str]:
    if survey.low_jump:
        gain = "the goal" if survey.low_jump.reaches_goal else "most of it"
        yield f"It takes a jump of {units.length(survey.low_jump.jump_height)} to reach {gain}."
    elif not has_way and survey.reaches_few_ledges:
        reached, ledges = survey.ledges.reachable.sum(), counted(len(survey.ledges), "ledge")
        if reached:
            yield f"The player reaches only {reached:,} of its {ledges}. For more, check Jump Height or add a link."
        else:
            yield f"The player reaches none of its {ledges}."


def about_findings(findings: Sequence[Finding], is_partial: bool) -> Iterator[str]:
    count = Counter(finding.id for finding in findings if not finding.accepted)
    traps, edges = count["trap"], count["deadly"] + count["bottomless"]
    accepted = len(findings) - count.total()
    besides = f", not counting {counted(accepted, 'accepted finding')}" if accepted else ""
    yield (
        f"{'What could be checked' if is_partial else 'It'} has {counted(traps, 'trap') if traps else 'no trap'}, "
        f"and {counted(edges, 'place') if edges else 'no place'} where leaving the edge kills{besides}."
    )
    if spawns := count["bad-spawn"]:
        yield f"{counted(spawns, 'spawn')} would kill the player, or put them inside a solid."
    if places := count["skipped"]:
        yield f"{counted(places, 'place')} that must be visited can be skipped."
    if goals := count["goal-unreached"]:
        yield f"{counted(goals, 'other goal')} {'is' if goals == 1 else 'are'} not reached alive."


def about_ledges(survey: Survey, prices: Prices, reached: Mask, units: Units) -> Iterator[str]:
    """How far the level lets the player drop, under this rule. Each ledge counts with its worst fall."""
    reached = reached & ~survey.falls.caught[prices.worst]
    heights, outcome = survey.falls.fall_height[prices.worst[reached]], prices.outcome[reached]
    survived, hurting = outcome <= LedgeOutcome.HURT, outcome == LedgeOutcome.HURT
    if hurting.any():
        worst = np.flatnonzero(hurting)[prices.damage[reached][hurting].argmax()]
        fall = f"{units.length(heights[worst])}, for {points(prices.damage[reached][worst])} health"
        if hurting.sum() == 1:
            yield f"The fall from one ledge hurts: {fall}."
        else:
            yield f"Falls hurt at {counted(hurting.sum(), 'ledge')}: at worst {fall}."
    elif survived.any():
        yield f"The longest fall that is survived is {units.length(heights[survived].max())}, and costs nothing."
