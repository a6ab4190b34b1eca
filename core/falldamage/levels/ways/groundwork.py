"""Findings about what the ways start from: the files that were read, and the start, goal and link points."""

import math
from collections.abc import Collection, Iterator

import numpy as np

from falldamage.levels.graph import NO_PART, PointKind, Settled
from falldamage.levels.level import Floats
from falldamage.levels.pricing import landing_costs
from falldamage.levels.results import LandsOn, Survey
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.roads import Roads
from falldamage.model.levels import LevelSettings
from falldamage.model.units import Units, short
from falldamage.simulation.judge import Judge

FLOOR_WITHIN = 2.0
"""Metres. A saved point that is further from its floor was put on one that has since moved or gone."""


def unread_files(survey: Survey) -> Iterator[Finding]:
    for sentence in survey.level.unread:
        yield Finding(
            id="level-incomplete",
            message=sentence,
            detail="Not all was read",
            at=_somewhere(survey),
            part="",
            about=sentence,
        )


def lost_points(
    survey: Survey, settings: LevelSettings, units: Units, dropped: Collection[PointKind], reach: float
) -> Iterator[Finding]:
    """Points of the `dropped` kinds are not saved ones, and may be any height above their floor.

    `reach` is how high the head gets in a jump. Standing under a file's goal that is any higher does not reach it.
    """
    for each in (each for each in survey.graph.settled if each.moved_by > FLOOR_WITHIN):
        place, distance = survey.frame.place_in_words(each.point), units.length(each.moved_by)
        if each.is_own and each.kind not in dropped:
            nearest = "" if each.floor is None else f" The floor under it is {distance} away."
            message = (
                f"The saved {each.kind} at {place} has no floor within {units.length(FLOOR_WITHIN)}.{nearest} "
                "If the level has changed there, place it again."
            )
        elif not each.is_own and each.kind is PointKind.GOAL and reach < each.moved_by < math.inf:
            message = (
                f"The goal at {place} hangs {distance} above its floor, which is more than a jump reaches. "
                "Put a goal where the player really ends the level."
            )
        else:
            continue
        yield Finding(id="point-lost", message=message, detail=f"A {each.kind} with no floor", at=each.point, part="")
    yield from _lost_keys(survey)
    size = 3 if survey.level.is_3d else 2
    ends = [end for link in settings.links for end in (link.from_, link.to)]
    saved = {PointKind.START: settings.starts, PointKind.GOAL: settings.goals, PointKind.LINK_END: ends}
    saved |= {
        PointKind.KEY: [key for gate in settings.gates for key in gate.keys],
        PointKind.PLACE: settings.must_visit,
    }
    for kind, point in ((kind, point) for kind, points in saved.items() for point in points if len(point) != size):
        sentence = (
            f"The saved {kind} at ({', '.join(map(short, point))}) is left out, because a point in this level "
            f"needs {size} numbers. Place it again."
        )
        yield Finding(
            id="point-lost",
            message=sentence,
            detail=f"A {kind} for another level",
            at=_somewhere(survey),
            part="",
            about=sentence,
        )


def _lost_keys(survey: Survey) -> Iterator[Finding]:
    """A saved key may hang in the air, as long as some flight takes it."""
    for at, key in enumerate(survey.locks.keys):
        if key.is_own and survey.graph.floorless_keys >> at & 1 and not len(Roads.of(survey).nodes_at(at)):
            kind = PointKind.PLACE if survey.locks.must_visit >> at & 1 else PointKind.KEY
            message = (
                f"The saved {kind} at {survey.frame.place_in_words(key.point)} is within reach of no floor. "
                "If the level has changed there, place it again."
            )
            yield Finding(id="point-lost", message=message, detail=f"A {kind} with no floor", at=key.point, part="")


def bad_spawns(
    survey: Survey, judge: Judge, units: Units, dropped: Collection[PointKind]
) -> Iterator[tuple[Settled, Finding]]:
    spawns = [each for each in survey.graph.settled if each.kind in (PointKind.START, PointKind.CHECKPOINT)]
    # A dropped point is put on its floor, so only what is under it can kill. NaN, for no bottom, stays NaN.
    heights = np.array([[each.fall_height * (each.kind not in dropped) for each in spawns]])
    kills = landing_costs(
        survey,
        judge,
        heights,
        np.array([each.surface for each in spawns], dtype=np.uint8),
        np.array([each.water_depth for each in spawns]),
        np.array([each.part for each in spawns], dtype=np.intp),
    ).dead[0]
    for each, is_deadly in zip(spawns, kills, strict=True):
        if each.in_solid or is_deadly:
            what, detail, cure = _what_is_wrong(each, units)
            message = f"The {each.kind} at {survey.frame.place_in_words(each.point)} {what}. {cure}."
            part = survey.name_at(each.point, NO_PART)
            yield each, Finding(id="bad-spawn", message=message, detail=detail, at=each.point, part=part)


def _what_is_wrong(spawn: Settled, units: Units) -> tuple[str, str, str]:
    """As part of a sentence, in a few words, and the cure."""
    if spawn.in_solid:
        return "is inside something solid", "Inside a solid", "Move it into the open, or check that part's role"
    if math.isnan(spawn.fall_height):
        return "is over a fall that never ends", "No bottom", "Move it over a floor"
    if spawn.surface == LandsOn.KILL:
        return "drops the player into a kill volume", "Kill volume", "Move it over a safe floor"
    if spawn.surface == LandsOn.WATER:
        return "drops the player into water that kills", "Deadly water", "Move it over a floor"
    fall = units.length(spawn.fall_height)
    return f"drops the player {fall}, which kills", f"Falls {fall}", "Move it down to its floor"


def _somewhere(survey: Survey) -> Floats:
    """For a finding that has no place of its own: the start, or else the middle of the level."""
    point: Floats = survey.starts[0] if len(survey.starts) else survey.solid_bounds.mean(axis=0)
    return point
