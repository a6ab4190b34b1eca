"""The level and what is drawn on it, as arrays for the shaders. `origin` is the point from which they count."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from falldamage.levels.arrays import Ints
from falldamage.levels.drawing.uncovered import Uncovered
from falldamage.levels.level import Floats
from falldamage.levels.pricing import LedgeOutcome
from falldamage.levels.results import ROLES
from falldamage.model.levels import Role
from falldamage_editor.state.level.priced import PricedLevel
from falldamage_editor.views.level.canvas.content import Annotations
from falldamage_editor.views.level.canvas.gate_map import GateBody
from falldamage_editor.views.level.canvas.lanes import thinned
from falldamage_editor.views.level.canvas.space.device import Vertices
from falldamage_editor.views.level.palette import gate_color, outcome_color, spring_color, surface_color
from falldamage_editor.widgets.colors import DARK, colors

_PLAIN, _TEETH, _DOTS, _DASHES = range(4)
_LEDGE_STYLES = np.array([(1.6, _PLAIN), (2.2, _TEETH), (3.6, _PLAIN), (3.6, _DOTS)])
"""The width and the pattern of each LedgeOutcome."""
_RIBBON = np.array([(0, -1), (1, -1), (1, 1), (0, -1), (1, 1), (0, 1)])
"""The corners of the two triangles that make a line: along it, and across it."""
_SQUARE_METRES = 8
_SHORTEST_PIECE = 0.4  # metres of a way with keys
_LIFT_METRES = 0.04  # by which a tint lies above its floor


class FaceArrays(NamedTuple):
    solids: Vertices
    closed_vertices: int
    """The solids begin with this many vertices of closed shapes."""
    volumes: Vertices


def rgba(color: str | QColor, alpha: float = 1) -> list[float]:
    shade = QColor(color)
    return [shade.redF(), shade.greenF(), shade.blueF(), alpha]


def faces(priced: PricedLevel, uncovered: Uncovered, origin: Floats) -> FaceArrays:
    scenery, shades = priced.scenery, colors()
    sides = scenery.sides(uncovered)
    by_role = {  # light tints in both themes, since the lighting darkens them
        Role.ONE_WAY: rgba(DARK.series[7], 0.3),
        Role.NO_FALL_DAMAGE: rgba(DARK.series[6], 0.85),
        Role.LADDER: rgba(DARK.series[4], 0.6),
        Role.MOVING: rgba(DARK.series[1], 0.55),
        Role.WATER: rgba(shades.water, 0.45),
        Role.BOUNCE: rgba(spring_color(), 0.45),
        Role.KILL: rgba(shades.dead, 0.16),
    }
    paints = np.array([by_role.get(role, rgba("black", 0)) for role in ROLES])[scenery.role]
    paints[np.array(priced.survey.modifiers) != ""] = rgba(surface_color(), 0.85)
    faded = rgba(shades.canvas, 0.5)

    def vertices(rows: Ints) -> Vertices:
        corner = np.repeat(rows, 3)
        part = sides.part[corner]
        position = sides.triangles[rows].reshape(-1, 3) - origin
        paint = np.where((sides.prominent[corner] | (paints[part, 3] > 0))[:, None], paints[part], faded)
        return Vertices(position=position, normal=sides.normal[corner], paint=paint, part=part)

    volume = scenery.see_through[sides.part]
    # Faces that lie together are quicker to draw together, so they are ordered by the square of the plan they are in.
    square = (sides.triangles[:, 0, :2] - origin[:2]) // _SQUARE_METRES
    solids = np.lexsort((*square.T, ~sides.closed))
    solids = solids[~volume[solids]]
    # Only the top of a volume is drawn: one that is made of many blocks would show all their inner sides.
    tops = np.flatnonzero(volume & (sides.normal[:, 2] > 0.3))
    return FaceArrays(vertices(solids), 3 * int(sides.closed[solids].sum()), vertices(tops))


def _lines(start: Floats, end: Floats, before: Floats, aside: Floats) -> Vertices:
    """`before` is the length of line that leads up to each piece, so that a pattern runs on through it."""
    corner = np.column_stack([np.tile(_RIBBON, (len(start), 1)), np.repeat(before, 6), np.repeat(aside, 6)])
    return Vertices(start=np.repeat(start, 6, axis=0), end=np.repeat(end, 6, axis=0), corner=corner)


def _styles(paint: Floats, style: Floats) -> Vertices:
    return Vertices(paint=np.repeat(paint, 6, axis=0), style=np.repeat(style, 6, axis=0))


def ledge_lines(priced: PricedLevel, origin: Floats) -> Vertices:
    ledges = priced.ledges.take(priced.listed)
    return _lines(ledges.start - origin, ledges.end - origin, *np.zeros((2, len(ledges))))


def ledge_styles(priced: PricedLevel, selected: int | None) -> Vertices:
    """All that a damage edit sends to the graphics card."""
    outcome = priced.prices.outcome
    paint = np.array([rgba(outcome_color(each)) for each in LedgeOutcome])[outcome]
    paint[~priced.ledges.reachable, 3] = 0.45
    style = np.column_stack([_LEDGE_STYLES[outcome], priced.changed])
    if selected is not None:
        paint[selected, 3], style[selected, 0] = 1, 5.5
    return _styles(paint[priced.listed], style[priced.listed])


def strokes(drawn: Annotations, origin: Floats) -> tuple[Vertices, Vertices]:
    rows = []
    for stroke in drawn.strokes:
        points = thinned(stroke.points, _SHORTEST_PIECE) if stroke.aside else stroke.points
        start, end = points[:-1] - origin, points[1:] - origin
        lengths = np.linalg.norm(end - start, axis=1)
        look = [stroke.aside, *rgba(stroke.color), stroke.width, _DASHES if stroke.dashed else _PLAIN, 0]
        rows.append(np.column_stack([start, end, np.cumsum(lengths) - lengths, np.tile(look, (len(start), 1))]))
    return _ribbons(rows)


def _ribbons(rows: list[Floats]) -> tuple[Vertices, Vertices]:
    """One row a piece of a line: its start, its end, the length before it, its pixels aside, its paint and style."""
    table = np.concatenate([np.empty((0, 15)), *rows])
    return _lines(table[:, :3], table[:, 3:6], table[:, 6], table[:, 7]), _styles(table[:, 8:12], table[:, 12:])


def gate_lines(bodies: list[GateBody], origin: Floats) -> tuple[Vertices, Vertices]:
    rows = []
    for body in bodies:
        frame = (body.shape.frame, body.width, _DASHES if body.is_guessed else _PLAIN)
        for ends, width, pattern in (frame, (body.bars, min(body.width, 1.5), _PLAIN)):
            look = [0, 0, *rgba(gate_color(), body.ink), width, pattern, 0]
            rows.append(np.column_stack([(ends - origin).reshape(-1, 6), np.tile(look, (len(ends), 1))]))
    return _ribbons(rows)


def gate_faces(bodies: list[GateBody], origin: Floats) -> Vertices:
    positions, paints = [np.empty((0, 3))], [np.empty((0, 4))]
    for body in bodies:
        positions.append(body.shape.faces[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3) - origin)
        paints.append(np.tile(rgba(gate_color(), body.fill), (len(positions[-1]), 1)))
    return Vertices(position=np.concatenate(positions), paint=np.concatenate(paints))


def tints(drawn: Annotations, origin: Floats) -> Vertices:
    positions, paints = [np.empty((0, 3))], [np.empty((0, 4))]
    for boxes, color in drawn.tints:
        east, north = boxes[:, _RIBBON[:, 0], 0], boxes[:, (_RIBBON[:, 1] + 1) // 2, 1]
        positions.append(np.stack([east, north, boxes[:, [1] * 6, 2] + _LIFT_METRES], axis=2).reshape(-1, 3) - origin)
        paints.append(np.tile(rgba(color, 0.55), (east.size, 1)))
    return Vertices(position=np.concatenate(positions), paint=np.concatenate(paints))
