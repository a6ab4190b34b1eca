"""The flights that jump pads throw a body on."""

import numpy as np

from falldamage.levels.arrays import Ints
from falldamage.levels.level import Floats
from falldamage.levels.moves.steering import MAX_RANGE, Flights
from falldamage.levels.placing import Pad
from falldamage.levels.terrain.heightfield import SKY
from falldamage.levels.terrain.terrain import Terrain
from falldamage.simulation.flight import Flight

_ANGLES = np.arange(16) * np.pi / 8
_STEERING = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_SLOWEST = 0.1
"""Metres a second. A pad that throws straight up leads only where the player steers."""


def launches(terrain: Terrain, pads: list[Pad], flight: Flight, run_speed: float) -> tuple[Flights, Ints]:
    """For each pad its own arc, and that arc steered to every side at a run. Also returns the pad of each flight."""
    grid = terrain.grid
    steering = np.vstack([[0, 0], _STEERING[::8] if grid.is_side_view else _STEERING]) * run_speed
    throws = np.reshape([_throw(terrain, pad, flight) for pad in pads], (-1, 6))
    pad = np.repeat(np.arange(len(pads)), len(steering))
    velocity = throws[pad, 3:5] + np.tile(steering, (len(pads), 1))
    if grid.is_side_view:
        velocity[:, 1] = 0
    speed = np.hypot(*velocity.T)
    pad, velocity, speed = (values[speed > _SLOWEST] for values in (pad, velocity, speed))
    flights = Flights(
        place=throws[pad, :2],
        column=grid.column_at(throws[pad, 0], throws[pad, 1]),
        feet=grid.ticks(throws[pad, 2]),
        heading=velocity / speed[:, None],
        speed=speed,
        rise=throws[pad, 5],
        jumps=np.ones(len(pad), dtype=np.intp),
        range=np.full(len(pad), MAX_RANGE),
        lowest=np.full(len(pad), -SKY // 2),
    )
    return flights, pad


def _throw(terrain: Terrain, pad: Pad, flight: Flight) -> Floats:
    """Six numbers: the point where the feet leave, their speed east and north, and how far they rise."""
    start = np.append(pad.box.mean(axis=0)[:2], pad.box[0, 2])
    span, floor = terrain.floors_under(start[None])
    if terrain.walkable[span[0]]:
        start = np.append(floor[0, :2], max(floor[0, 2], start[2]))
    if pad.peak is not None:
        rise = max(pad.peak[2] - start[2], 0.01)
        return np.array([*start, *(pad.peak - start)[:2] / flight.rise_time(rise), rise])
    east, north, up = (0.0, 0.0, 0.0) if pad.velocity is None else pad.velocity
    # The push lasts while the body is inside the box, so a tall one is a wind tunnel.
    rise = max(pad.box[1, 2] - start[2], 0) + up**2 / (2 * flight.rise_gravity) if up > 0 else 0
    return np.array([*start, east, north, rise])
