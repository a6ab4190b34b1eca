"""Running and jumping off ledges: many bodies flown through the grid together, a column at a time."""

from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints
from falldamage.levels.progress import Progress
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.heightfield import ONE_WAY, SKY, TICKS_PER_METRE
from falldamage.levels.terrain.mesh.borders import EdgePoints
from falldamage.levels.terrain.mesh.builder import World
from falldamage.simulation.flight import Flight


class Takeoff(NamedTuple):
    """How a body leaves a ledge: at `speed` over the ground, with a jump of `rise` metres, which is 0 for a run."""

    flight: Flight
    speed: float
    rise: float


class Airborne(NamedTuple):
    """One row a body in the air: its column, the height of its feet, and the highest that they have been, in ticks."""

    column: Ints
    height: Ints
    peak: Ints


def fly(
    world: World,
    takeoff: Takeoff,
    start: Airborne,
    edge_points: EdgePoints,
    progress: Progress,
) -> Airborne:
    """Fly a body outward from each edge point, one cell a turn, until only a straight fall is left.

    `start.peak` is the height of the ledge. The player does not steer.

    A ceiling ends the rise. A wall holds a rising body until its peak, when it may get over; a falling one drops.
    """
    grid, solid, count = world.grid, world.solid, len(edge_points.point)
    column, height = start.column.copy(), start.height.copy()
    rise, rise_time = round(min(takeoff.rise * TICKS_PER_METRE, SKY / 2)), takeoff.flight.rise_time(takeoff.rise)
    peak = np.maximum(start.peak + rise, height * (takeoff.rise > 0))
    since_peak = np.full(count, -rise_time)
    seconds_per_column = grid.cell / max(takeoff.speed, 1e-3)
    x, y = (edge_points.point[:, :2] + edge_points.outward * world.radius).T.copy()
    east, north = edge_points.outward.T * grid.cell * (takeoff.speed > 0)
    flying = np.arange(count)
    below = world.below(column, height)
    stop, roof = below.stop, below.roof
    while len(flying):
        progress(1 - len(flying) / count)
        rising = since_peak[flying] < 0
        since = since_peak[flying] + seconds_per_column

        # Up or down within the column: a ceiling becomes the peak, and a body that meets the floor has landed.
        feet = np.maximum(peak[flying] - takeoff.flight.below_peak(since, np) * TICKS_PER_METRE, -SKY).astype(np.int32)
        ceiling = np.where(solid.flags[roof] & ONE_WAY, SKY, solid.low[roof])
        bumped = rising & (np.where(since < 0, feet, peak[flying]) > ceiling)
        peak[flying[bumped]] = feet[bumped] = ceiling[bumped]
        since[bumped] = 0
        in_air = (since <= 0) | (feet > np.maximum(stop, world.bottom - TICKS_PER_METRE))
        flying, since, feet, stop, roof = (values[in_air] for values in (flying, since, feet, stop, roof))

        # Forward into the next column, if it is open. A rising body that is blocked tries again from its peak.
        ahead = grid.column_at(x[flying] + east[flying], y[flying] + north[flying])
        below = world.below(ahead, feet)
        free = (solid.low[below.roof] >= feet) | (solid.flags[below.roof] & ONE_WAY > 0)
        moved = flying[free]
        x[moved] += east[moved]
        y[moved] += north[moved]
        column[moved], height[moved] = ahead[free], feet[free]
        stop, roof = np.where(free, below.stop, stop), np.where(free, below.roof, roof)
        since_peak[flying] = np.where(free, since, np.maximum(since, -seconds_per_column))

        # The flight is over at a wall that cannot be cleared, at the edge of the grid, and in a kill volume.
        goes_on = (free | (since < 0)) & grid.holds(x[flying], y[flying])
        goes_on &= ~(free & (below.lands_on == LandsOn.KILL) & (below.stop >= feet))
        flying, stop, roof = flying[goes_on], stop[goes_on], roof[goes_on]
    return Airborne(column, height, peak)
