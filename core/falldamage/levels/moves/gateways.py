"""Where a body would be in a shut gate, and where it touches a key.

The terrain has every gate open. Each move notes what it passes on its way, so one survey serves for every set of keys.
"""

from typing import NamedTuple

import numpy as np

from falldamage.errors import quote
from falldamage.levels.arrays import Ints, Mask, all_in_sorted, changes, nth_with_key, pick, stacked
from falldamage.levels.gate_placing import PartShape
from falldamage.levels.level import Floats
from falldamage.levels.locks import Passing, Passings, PlacedGate, PlacedKey
from falldamage.levels.placing import PlacedMarkers, in_space
from falldamage.levels.terrain.heightfield import NO_SPAN, TOUCH_TICKS, as_ticks
from falldamage.levels.terrain.mesh.contact import Contacts
from falldamage.levels.terrain.terrain import INSET, Terrain
from falldamage.simulation.player import Player

_SIZE_OF_A_POINT = np.array([[-0.25, -0.25, 0], [0.25, 0.25, 0.5]])
"""A key that is a mere point is taken to be this large. It reaches no lower, or it could be had through its floor."""
_ARMS_LENGTH = 0.6
"""Metres. A button that the body cannot get right up to, such as one in a recess, is pressed from this far."""


class _Stretches(NamedTuple):
    """One row for a stretch of a column in which the feet pass something. Heights are ticks."""

    column: Ints
    low: Ints
    top: Ints
    passing: Ints

    def meeting(self, column: Ints, lowest: Ints, highest: Ints, bodies: Ints) -> tuple[Ints, Ints]:
        """Which of some `bodies` meet which rows, between two heights. The rows must be sorted by column."""
        owner, rows = all_in_sorted(self.column, column[bodies])
        is_met = (self.low[rows] < highest[bodies[owner]]) & (self.top[rows] > lowest[bodies[owner]])
        return bodies[owner[is_met]], rows[is_met]


class KeyFloors(NamedTuple):
    """One row for a place on a floor from which a key is had."""

    key: Ints
    span: Ints
    point: Floats
    distance: Floats
    """From the key's middle."""


class Gateways:
    """`passings.locks` has the gates that stay shut, and `notes` says why any other does not."""

    def __init__(self, terrain: Terrain, markers: PlacedMarkers, player: Player) -> None:
        self._terrain, self._markers, self.notes = terrain, markers, list[str]()
        self._jump = as_ticks(player.highest_in_air)
        locks = markers.locks
        self.key_boxes = np.reshape([_touch_box(key) for key in locks.keys], (-1, 2, 3))
        in_level = sum(1 << key for key, box in enumerate(self.key_boxes) if self._is_in_level(box))
        barriers = {gate.part: self._barrier(gate) for gate in locks.gates}
        shut = tuple(gate for gate in locks.gates if self._stays_shut(gate, barriers[gate.part], in_level))
        self.passings = Passings(locks._replace(gates=shut))
        self._index([self._numbered(barriers[gate.part], Passing(gates=1 << at)) for at, gate in enumerate(shut)])
        self.of_span = np.zeros(len(terrain.solid.top), dtype=np.int32)
        """For each span, the gates that a body which stands on it is in."""
        spans = terrain.solid.spans_in(self._rows.column[changes(self._rows.column)])
        spans = spans[terrain.walkable[spans]]
        feet = terrain.solid.top[spans]  # what is no higher than a step is in nobody's way
        self.of_span[spans] = self.met(terrain.solid.column[spans], feet + terrain.step, feet)

        self._gates = self._rows
        floors = [self._floors_at(key, box) for key, box in enumerate(self.key_boxes)]
        nothing = self._gates.column[:0]
        self.key_floors = stacked([KeyFloors(nothing, nothing, np.empty((0, 3)), np.empty(0)), *floors])
        in_the_air = (self._key(key, hangs=not len(each.key)) for key, each in enumerate(floors))
        self._index([self._gates, *in_the_air])

    def __bool__(self) -> bool:
        return len(self._rows.column) > 0

    def met(self, column: Ints, lowest: Ints, highest: Ints, before: Ints | None = None) -> Ints:
        """The number of the Passing for feet that go through those heights of a column, added to any from `before`."""
        met = np.zeros(len(column), dtype=np.int32) if before is None else before
        if not self or not len(rows := np.flatnonzero(self.in_column[column])):
            return met
        rows, entry = self._rows.meeting(column, lowest, highest, rows)
        met, passing, nth = met.copy(), self._rows.passing[entry], nth_with_key(rows)
        for turn in range(int(nth.max(initial=-1)) + 1):
            some = nth == turn
            met[rows[some]] = self.passings.both(met[rows[some]], passing[some])
        return met

    def has_room(self, points: Floats, opened: int) -> Mask:
        """As the terrain's, with every gate shut but the `opened`."""
        has_room = self._terrain.has_room(points)
        if not self:
            return has_room
        grid, (x, y, z) = self._terrain.grid, in_space(points).T
        return has_room & ~self.passings.are_shut(self.met(grid.column_at(x, y), grid.ticks(z), grid.ticks(z)), opened)

    def barrier_at(self, column: Ints, feet: Ints) -> tuple[Ints, Ints]:
        """The heights at which the feet would be under the gate that they are in, and over it. In none, both are
        `feet`.
        """
        table, low, top = self._gates, feet.copy(), feet.copy()
        rows, entry = table.meeting(column, feet, feet, np.flatnonzero(self.in_column[column]))
        low[rows], top[rows] = table.low[entry], table.top[entry]
        return low, top

    def gates_only(self, numbers: Ints) -> Ints:
        """The same passings, without their keys."""
        passings = self.passings
        return np.array([passings.number(Passing(each.gates)) for each in list(passings.all)], dtype=np.int32)[numbers]

    def _index(self, tables: list[_Stretches]) -> None:
        grid, nothing = self._terrain.grid, np.empty(0, dtype=np.int32)
        rows = stacked([_Stretches(nothing, nothing, nothing, nothing), *tables])
        self._rows = rows = pick(rows, np.argsort(rows.column, kind="stable"))
        self.in_column = np.zeros(grid.width * grid.rows if len(rows.column) else 0, dtype=np.uint16)
        """For each column a checksum of what is in it, which is 0 only where nothing is."""
        if len(begins := np.flatnonzero(changes(rows.column))):
            self.in_column[rows.column[begins]] = np.add.reduceat(rows.passing**2, begins) % 0x7FFF + 1

    def _numbered(self, rows: _Stretches, passing: Passing) -> _Stretches:
        return rows._replace(passing=np.full(len(rows.column), self.passings.number(passing), dtype=np.int32))

    def _of_boxes(self, boxes: Floats) -> _Stretches:
        """Widened like the solids, so that it is the feet that enter them."""
        box, column = self._terrain.columns_touching(boxes)
        return self._for_feet(column, boxes[box, 0, 2], boxes[box, 1, 2])

    def _for_feet(self, column: Ints, low: Floats, top: Floats) -> _Stretches:
        ticks, height = self._terrain.grid.ticks, self._terrain.height
        return _Stretches(column, ticks(low) - height + TOUCH_TICKS, ticks(top) - TOUCH_TICKS, 0 * column)

    def _barrier(self, gate: PlacedGate) -> _Stretches:
        shape = self._markers.gate_shapes[gate.part]
        # A lift that waits somewhere else than where it is drawn does not bar the place where it is drawn.
        is_away = any(each.part == gate.part and each.offsets[0].any() for each in self._markers.platforms)
        if is_away or gate.is_way_out:
            return self._of_boxes(shape.boxes[:0])
        return self._of_boxes(shape.boxes) if shape.corners is None else self._of_triangles(shape)

    def _of_triangles(self, shape: PartShape) -> _Stretches:
        """In each column, a piece fills all between its lowest and its highest face."""
        assert shape.corners is not None and shape.piece is not None
        grid, radius = self._terrain.grid, self._terrain.radius
        triangle, column = grid.columns_in(shape.corners.min(axis=1).T - radius, shape.corners.max(axis=1).T + radius)
        contacts = Contacts(shape.corners, radius)
        low, top = contacts.heights(triangle, *grid.place(column)) + contacts.origin[2][triangle]
        rows, key = np.flatnonzero(~np.isnan(low)), shape.piece[triangle].astype(np.int64) << 32 | column
        rows = rows[np.argsort(key[rows])]
        first = np.flatnonzero(changes(key[rows]))
        extent = np.minimum.reduceat(low[rows], first), np.maximum.reduceat(top[rows], first)
        return self._for_feet(column[rows[first]], *extent)

    def _key(self, key: int, hangs: bool) -> _Stretches:
        """The sweep follows a body's highest arc, so a key in mid-air is made taller: a lower jump could take it."""
        rows = self._of_boxes(self.key_boxes[key][None])
        rows = rows._replace(low=rows.low - self._terrain.upright, top=rows.top + hangs * self._jump)
        return self._numbered(rows, Passing(keys=1 << key))

    def _near(self, box: Floats) -> Ints:
        reach = self._terrain.radius + _ARMS_LENGTH
        return self._terrain.grid.columns_in(box[None, 0] - reach, box[None, 1] + reach)[1]

    def _is_in_level(self, box: Floats) -> bool:
        """Whether a body fits anywhere beside a key, at any height from which it would touch it."""
        terrain, column = self._terrain, self._near(box)
        low, top = terrain.grid.ticks(box[:, 2])
        floor = terrain.solid.around(column, np.full(len(column), top + terrain.step))[0]
        room = np.where(floor == NO_SPAN, terrain.ceiling[terrain.solid.around(column, 0 * column)[1]], 0)
        highest = np.where(floor == NO_SPAN, room, terrain.solid.top[floor] + terrain.headroom[floor])
        is_over_level = terrain.grid.holds(*terrain.grid.place(column))
        return bool(((highest >= low - terrain.standing_height) & is_over_level).any())

    def _stays_shut(self, gate: PlacedGate, barrier: _Stretches, in_level: int) -> bool:
        terrain, points = self._terrain, self._markers.starts
        floors = terrain.floors_under(points)[0]
        column = terrain.solid.column[floors, None]
        feet = np.maximum(terrain.solid.top[floors], terrain.grid.ticks(points[:, 2]))[:, None]
        if ((barrier.column == column) & (barrier.low < feet) & (feet + terrain.step < barrier.top)).any():
            self.notes.append(f"The gate {quote(gate.name)} counts as open, because the player starts in it.")
        elif not gate.is_own and not gate.lock.is_opened_by(in_level):
            self.notes.append(f"The gate {quote(gate.name)} counts as open, because its key is inside a solid.")
        else:
            return True
        return False

    def _floors_at(self, key: int, box: Floats) -> KeyFloors:
        """The floors from which the body touches it, if need be with a jump straight up."""
        terrain, grid = self._terrain, self._terrain.grid
        spans, (low, top) = terrain.solid.spans_in(self._near(box)), grid.ticks(box[:, 2])
        feet = terrain.solid.top[spans]
        head = feet + terrain.height + np.minimum(terrain.headroom[spans], terrain.upright + self._jump)
        spans = spans[terrain.walkable[spans] & (feet <= top + TOUCH_TICKS) & (head > low + TOUCH_TICKS)]
        column, middle = terrain.solid.column[spans], box.mean(axis=0)[:2]
        places = grid.near_axis(column, grid.inside(column, np.tile(middle, (len(spans), 1))))
        gap = np.hypot(*(np.clip(places, box[0, :2], box[1, :2]) - places).T)
        # Only the nearest floors count, or a button could be pressed from behind its wall.
        # The top of the button itself is left out of that, or it would always be the nearest.
        is_outside: Mask = (self.of_span[spans] == 0) & (terrain.solid.top[spans] < top - terrain.step)
        nearest = gap[is_outside].min(initial=np.inf) if is_outside.any() else gap.min(initial=0)
        rows = np.flatnonzero(gap <= max(nearest + INSET, terrain.radius))
        points = np.column_stack([places, grid.metres(terrain.solid.top[spans])])[rows]
        return KeyFloors(np.full(len(rows), key), spans[rows], points, np.hypot(*(places[rows] - middle).T))


def _touch_box(key: PlacedKey) -> Floats:
    box: Floats = key.box + _SIZE_OF_A_POINT * (key.box[0] == key.box[1]).all()
    return box
