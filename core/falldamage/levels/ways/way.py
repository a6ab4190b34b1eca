"""A way from a start to a goal, as moves to read and to draw."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from itertools import groupby
from operator import or_
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask
from falldamage.levels.graph import MOVE_KINDS, NO_PART, MoveKind, NodeKind
from falldamage.levels.level import Floats
from falldamage.levels.locks import members
from falldamage.levels.results import LandsOn, Survey
from falldamage.levels.survey import played
from falldamage.levels.ways.flight_lines import DrawnLeg, legs_of
from falldamage.levels.ways.health import Endurance
from falldamage.levels.ways.keys_along import gates_along, passed_along, visits_along
from falldamage.levels.ways.network import Network
from falldamage.levels.ways.roads import NO_MOVE, Roads
from falldamage.model.drops import Surface
from falldamage.model.fields import LIMIT
from falldamage.model.levels import LevelSettings
from falldamage.model.preset import Preset
from falldamage.model.routes import DropStep, Route, Step, WaitStep
from falldamage.model.units import tidy
from falldamage.simulation.player import Use

_WITHIN = {NodeKind.WATER: MoveKind.SWIM, NodeKind.LADDER: MoveKind.CLIMB, NodeKind.PLATFORM: MoveKind.RIDE}
"""How a player gets about within a node, if not by walking."""
_SHORTEST_MOVE = 0.01  # metres
_MOST_WAYS_KEPT, _MOST_MOVES_KEPT = 32, 512


class WayMove(NamedTuple):
    kind: MoveKind
    points: Floats
    """The line that the feet follow."""
    length: float
    health: float
    """What is left after it."""
    fall_height: float = 0.0
    damage: float = 0.0
    surface: Surface = Surface.GROUND
    water_depth: float = 0.0
    modifiers: tuple[str, ...] = ()
    """That of the part which it lands on, if it has one."""
    part: str = ""
    """The name of where it lands."""
    leaves: str = ""
    """The name of where it begins."""
    uses: Use = Use.NOTHING
    tight: bool = False
    """It has under 5 % of its height or its distance to spare."""
    legs: tuple[DrawnLeg, ...] = ()
    """For a move through the air, its `points` in parts."""

    @property
    def start(self) -> Floats:
        point: Floats = self.points[0]
        return point

    @property
    def end(self) -> Floats:
        point: Floats = self.points[-1]
        return point


class Visit(NamedTuple):
    """A key that a way fetches, or a place that it must pass."""

    name: str
    at: Floats
    key: int
    """An index into the survey's `locks.keys`."""
    move: int
    """The index of the way's move that ends there, or that flies through it."""
    opens: tuple[int, ...]
    """The gates that open with it, as indices into the survey's `locks.gates`."""


@dataclass(frozen=True, eq=False)
class Way:
    moves: tuple[WayMove, ...]
    parts: tuple[int, ...] = ()
    """The level's parts that it climbs, rides, bounces on or lands on, in order."""
    visits: tuple[Visit, ...] = ()
    """In order."""
    gates: tuple[int, ...] = ()
    """Those of the survey's `locks.gates` that it passes, in order."""

    @cached_property
    def uses(self) -> Use:
        return reduce(or_, {move.uses for move in self.moves}, Use.NOTHING)

    @cached_property
    def damage(self) -> float:
        return tidy(sum(move.damage for move in self.moves))

    @cached_property
    def length(self) -> float:
        """With its falls. A teleport has none."""
        return sum(move.length for move in self.moves)

    @cached_property
    def tight_moves(self) -> int:
        return sum(move.tight for move in self.moves)

    @property
    def hurting(self) -> list[WayMove]:
        return [move for move in self.moves if move.damage > 0]


class _Stop(NamedTuple):
    """A place that is got to without leaving a footing."""

    kind: MoveKind
    is_crouched: bool
    point: Floats
    is_on_gate: bool = False


class _Flight(NamedTuple):
    """A move that leaves the footing, before it is drawn."""

    step: int
    """Its place in the path."""
    row: int
    start: Floats
    length: float


class _Outline(NamedTuple):
    stretches: list[WayMove | _Flight]
    parts: tuple[int, ...]
    at_keys: dict[int, tuple[int, Floats | None]]
    """For each step of the path that takes a key: its stretch, and the place unless that is a flight."""


def trace_way(survey: Survey, network: Network, path: Ints, endurance: Endurance) -> Way:
    """`path` is rows of the network's edges."""
    damage, health, found = network.edges.damage[path], endurance.full, []
    stretches, parts, at_keys = _outline(survey, path, damage > 0)
    for each in stretches:
        if isinstance(each, WayMove):
            found.append(each._replace(health=health))
            continue
        dealt = endurance.dealt(health, damage.item(each.step))
        draw = partial(_through_the_air, survey, each.row, each.start)
        move = survey.memo.get("flights", (each.row, each.start), draw, _MOST_MOVES_KEPT)
        found.append(move._replace(damage=dealt, health=health - dealt))
        health = endurance.after(health, damage.item(each.step))
    place = survey.graph.nodes.point[network.edges.source[path[0]]]
    moves = tuple(found) or (WayMove(MoveKind.WALK, np.array([place, place]), 0.0, health),)
    visits, held, opened = [], 0, 0
    for step, key in visits_along(network.roads, path):
        (nth, at), placed, before = at_keys[step], survey.locks.keys[key], opened
        opened = survey.locks.opened_by(held := held | 1 << key)
        visits.append(
            Visit(placed.name, placed.point if at is None else at, key, nth, tuple(members(opened & ~before)))
        )
    return Way(moves, parts, tuple(visits), tuple(gates_along(network.roads, path)))


def taut_length(survey: Survey, path: Ints) -> float:
    """The length that the way would have if it were traced."""
    return sum(each.length for each in _outline(survey, path, np.zeros(len(path), dtype=np.bool_))[0])


def _outline(survey: Survey, path: Ints, hurts: Mask) -> _Outline:
    """Under any rule it is the same, unless a mere step down `hurts`."""
    rows = Roads.of(survey).move[path[hurts]]
    kinds = survey.graph.moves.kind[rows]
    steps = tuple(rows[(kinds == MoveKind.WALK.code) | (kinds == MoveKind.SWIM.code)].tolist())
    return survey.memo.get("outlines", (path, steps), lambda: _gathered(survey, path, steps), _MOST_WAYS_KEPT)


def _gathered(survey: Survey, path: Ints, hurting: Container[int]) -> _Outline:
    """The edges that keep a footing are gathered into one move for each kind, which ends at every key."""
    nodes, moves, roads = survey.graph.nodes, survey.graph.moves, Roads.of(survey)
    found: list[WayMove | _Flight] = []
    place = nodes.point[roads.source[path[0]]]
    stops: list[_Stop] = []  # since the last fall
    parts, must_crouch = [], survey.graph.must_crouch

    takes_key = {step for step, passing in passed_along(roads, path) if passing.keys}
    at_keys: dict[int, tuple[int, Floats | None]] = {}
    shut_gates = set(survey.locks.parts_with_top)

    def on_gate(*either: int) -> bool:
        return any(nodes.kind.item(at) == NodeKind.PLATFORM and nodes.part.item(at) in shut_gates for at in either)

    def within(*either: int) -> MoveKind:
        kind = NodeKind.FLOOR if on_gate(*either) else NodeKind(max(map(nodes.kind.item, either)))
        return _WITHIN.get(kind, MoveKind.WALK)

    columns = (column[path].tolist() for column in (roads.source, roads.target, roads.move))
    for step, (source, target, row) in enumerate(zip(*columns, strict=True)):
        is_crouched = must_crouch.item(source) or must_crouch.item(target)
        if nodes.kind.item(target) != NodeKind.FLOOR or (row != NO_MOVE and moves.fall_height[row] > 0):
            parts.append(int(nodes.part[target] if row == NO_MOVE or moves.part[row] == NO_PART else moves.part[row]))
        if row == NO_MOVE:
            stops.append(_Stop(within(source, target), is_crouched, nodes.point[target], on_gate(source, target)))
            continue
        kind = MOVE_KINDS[moves.kind[row]]
        if kind is not MoveKind.TELEPORT and nodes.kind.item(source) != NodeKind.PAD:  # those take it where it enters
            stops.append(_Stop(within(source), bool(must_crouch[source]), moves.start[row], on_gate(source)))
        if kind in (MoveKind.WALK, MoveKind.SWIM) and row not in hurting and not moves.uses[row] & ~Use.CROUCH:
            kind = within(source) if nodes.kind[source] == nodes.kind[target] else kind
            stops.append(_Stop(kind, is_crouched or bool(moves.uses[row]), moves.end[row], on_gate(source)))
            if step in takes_key:
                found += _on_foot(survey, place, stops)
                place, stops = moves.end[row], []
                at_keys[step] = max(len(found) - 1, 0), place
            continue
        found += _on_foot(survey, place, stops)
        found.append(_Flight(step, row, stops[-1].point if stops else place, float(moves.length[row])))
        place, stops = moves.end[row], []
        at_keys[step] = len(found) - 1, None
    found += _on_foot(survey, place, stops)
    return _Outline(found, tuple(dict.fromkeys(part for part in parts if part != NO_PART)), at_keys)


def _on_foot(survey: Survey, place: Floats, stops: list[_Stop]) -> list[WayMove]:
    found = []
    for (kind, is_crouched, is_on_gate), group in groupby(stops, key=lambda stop: (*stop[:2], stop.is_on_gate)):
        points = np.array([place, *(stop.point for stop in group)])
        if kind is MoveKind.WALK and not is_on_gate:  # the floor that a walk is pulled along has every gate open
            pull = partial(survey.graph.straighten, points)
            points = survey.memo.get("walks", (points,), pull, _MOST_MOVES_KEPT)
        length = float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())
        if length >= _SHORTEST_MOVE:
            found.append(WayMove(kind, points, length, health=0.0, uses=Use(Use.CROUCH * is_crouched)))
            place = points[-1]
    return found


def _through_the_air(survey: Survey, row: int, start: Floats) -> WayMove:
    moves, legs = survey.graph.moves, legs_of(survey, row, start)
    kind, end, fall, part = MOVE_KINDS[moves.kind[row]], moves.end[row], float(moves.fall_height[row]), moves.part[row]
    surface = LandsOn(moves.surface[row]).surface or Surface.GROUND
    modifier = survey.modifier_of(part) if surface is Surface.GROUND else ""
    return WayMove(
        kind=MoveKind.DROP if kind is MoveKind.WALK else kind,
        points=np.vstack([legs[0].points, *(leg.points[1:] for leg in legs[1:])]),
        length=float(moves.length[row]),
        health=0.0,
        fall_height=round(fall, 6),
        surface=surface,
        water_depth=float(moves.water_depth[row]),
        modifiers=(modifier,) if modifier else (),
        part=survey.name_at(end, part),
        leaves=survey.name_at(start, survey.graph.nodes.part[moves.source[row]]),
        uses=Use(int(moves.uses[row])),
        tight=bool(moves.is_tight[row]),
        legs=tuple(legs),
    )


def as_route(way: Way, preset: Preset, settings: LevelSettings, name: str) -> Route:
    """The way's falls as a route, with the waits in which health comes back. A hop that costs nothing is left out."""
    character = played(preset, settings)
    endurance, rate = Endurance.of(character), character.health.regen_rate if character.health else 0
    steps: list[Step] = []
    for move in way.moves:
        is_a_fall = move.fall_height > 0 and move.start[-1] - move.end[-1] > character.character_motor.step_height
        if move.damage > 0 or is_a_fall:
            modifiers = tuple(dict.fromkeys((*settings.modifiers, *move.modifiers)))
            depth = round(move.water_depth, 5) if move.surface is Surface.WATER else 1
            steps.append(
                DropStep(height=move.fall_height, surface=move.surface, modifiers=modifiers, water_depth=depth)
            )
        if move.damage > 0 and move.health < endurance.regains_to:
            steps.append(WaitStep(seconds=min(np.ceil((endurance.regains_to - move.health) / rate), LIMIT)))
    return Route(name=name[:200], variant=settings.variant, steps=tuple(steps))
