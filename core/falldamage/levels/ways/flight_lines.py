"""The line that the feet follow through one move of the graph, and where on it each of the player's moves is made."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from falldamage.levels.arcs import kept_clear, steered_arc
from falldamage.levels.arrays import Mask
from falldamage.levels.graph import MOVE_KINDS, NO_LEG, MoveKind
from falldamage.levels.level import Floats
from falldamage.levels.results import Survey
from falldamage.simulation.player import Use

_LATE_GLIDE = 1.5
"""Metres above the landing at which a glide that only ends a fall is drawn to begin."""


class DrawnLeg(NamedTuple):
    """A part of a line, which begins where the one before it ends."""

    use: Use
    """The move that it begins with, if any."""
    points: Floats


def legs_of(survey: Survey, row: int, start: Floats) -> list[DrawnLeg]:
    moves = survey.graph.moves
    kind, end = MOVE_KINDS[moves.kind[row]], moves.end[row]
    if kind in (MoveKind.TELEPORT, MoveKind.LINK):
        return [DrawnLeg(Use.NOTHING, np.array([start, end]))]

    def has_room(points: Floats) -> Mask:
        return survey.graph.has_room(points, survey.graph.passings.all[moves.passing[row]].gates)

    if moves.leg[row] == NO_LEG:
        speed = 0 if kind is MoveKind.LAUNCH or end[-1] > start[-1] else survey.player.run_speed
        turn = start if kind is MoveKind.LAUNCH else moves.turn[row]
        arc = steered_arc(survey.flight, start, turn, end, moves.peak[row], speed)
        legs = [DrawnLeg(Use.NOTHING, kept_clear(arc, has_room))]
    else:
        legs = _combined(survey, int(moves.leg[row]), end, float(moves.peak[row]), has_room)
        legs[0] = legs[0]._replace(points=np.vstack([start, legs[0].points]))
    return _eased(legs, Use(int(moves.eased_by[row])), float(moves.fall_height[row]))


def _combined(survey: Survey, leg: int, end: Floats, peak: float, has_room: Callable[[Floats], Mask]) -> list[DrawnLeg]:
    """Each leg names the one before it, so the flight is followed backward from its `end`."""
    table, legs = survey.graph.legs, list[DrawnLeg]()
    while leg != NO_LEG:
        use, start = Use(int(table.use[leg])), table.start[leg]
        top, lead = np.append(start[:-1], max(peak, end[-1])), np.empty((0, len(start)))
        if use in (Use.MANTLE, Use.WALL_CLIMB):
            points = np.array([start, top, np.append(end[:-1], top[-1]), end])
        else:
            turn, flight = table.turn[leg], survey.player.gliding if use is Use.GLIDE else survey.flight
            if use is Use.DASH:
                across = (end - start)[:-1]
                top[:-1] += across * min(table.burst[leg] / max(np.linalg.norm(across), 1e-9), 1)
                lead, turn = kept_clear(np.linspace(start, top, 12), has_room)[:-1], top
            arc = steered_arc(flight, top if use is Use.DASH else start, turn, end, top[-1], table.speed[leg])
            points = np.vstack([lead, kept_clear(arc, has_room)])
        legs.insert(0, DrawnLeg(use, points))
        leg, end, peak = int(table.before[leg]), start, float(table.peak_before[leg])
    return legs


def _eased(legs: list[DrawnLeg], use: Use, fall: float) -> list[DrawnLeg]:
    """With the move that is made just above the landing."""
    if not use or (use is Use.GLIDE and legs[-1].use is use):
        return legs
    *before, (last_use, points) = legs
    if use is Use.GLIDE:
        split = max(int(np.flatnonzero(points[:, -1] >= min(points[-1, -1] + _LATE_GLIDE, points[:, -1].max()))[-1]), 1)
        return [*before, DrawnLeg(last_use, points[: split + 1]), DrawnLeg(use, points[min(split, len(points) - 2) :])]
    hop = np.tile(points[-1], (3, 1))
    hop[1, -1] += fall
    return [*legs, DrawnLeg(use, hop)]
