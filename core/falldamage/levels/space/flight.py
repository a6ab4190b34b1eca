"""Running and jumping off ledges: many bodies flown through the grid together, a column at a time."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints
from falldamage.levels.ledges import Onto
from falldamage.levels.level import Floats
from falldamage.levels.progress import Progress
from falldamage.levels.space.edges import Brinks
from falldamage.levels.space.spans import ONE_WAY, SKY, TICKS
from falldamage.levels.space.world import World
from falldamage.model.components import AirMove
from falldamage.simulation.flight import rise_time


class Leap(NamedTuple):
    air: AirMove
    speed: float
    rise: float

    def fallen(self, since_peak: Floats) -> Floats:
        """How far below its peak the body is, before or after it."""
        free = np.minimum(since_peak, (self.air.terminal_speed or np.inf) / self.air.gravity)
        fallen: Floats = self.air.gravity * free * (since_peak - free / 2)
        return fallen


class Flights(NamedTuple):
    """Where each body is when nothing is left but to fall straight down, and the highest that it has been."""

    column: Ints
    height: Ints
    peak: Ints


def fly(
    world: World,
    leap: Leap,
    start: Flights,
    brinks: Brinks,
    progress: Progress,
    passed: Callable[[Ints, Ints], None] | None = None,
) -> Flights:
    """`start.peak` is the height of the ledge. `passed` is told which bodies are over which floors.

    A ceiling ends the rise. A wall holds a rising body until its peak, when it may get over; a falling one drops.
    """
    grid, solid, count = world.grid, world.solid, len(brinks.point)
    column, height = start.column.copy(), start.height.copy()
    peak = np.maximum(start.peak + round(min(leap.rise * TICKS, SKY / 2)), height * (leap.rise > 0))
    since_peak = np.full(count, -rise_time(leap.air, leap.rise))
    tick = grid.cell / max(leap.speed, 1e-3)
    x, y = (brinks.point[:, :2] + brinks.outward * world.radius).T.copy()
    east, north = brinks.outward.T * grid.cell * (leap.speed > 0)
    flying = np.arange(count)
    below = world.below(column, height)
    stop, roof = below.stop, below.roof
    while len(flying):
        progress(1 - len(flying) / count)
        rising = since_peak[flying] < 0
        since = since_peak[flying] + tick
        feet = np.maximum(peak[flying] - leap.fallen(since) * TICKS, -SKY).astype(np.int32)
        ceiling = np.where(solid.tag[roof] & ONE_WAY, SKY, solid.low[roof])
        bumped = rising & (np.where(since < 0, feet, peak[flying]) > ceiling)
        peak[flying[bumped]] = feet[bumped] = ceiling[bumped]
        since[bumped] = 0
        aloft = (since <= 0) | (feet > np.maximum(stop, world.bottom - TICKS))
        flying, since, feet, stop, roof = (values[aloft] for values in (flying, since, feet, stop, roof))

        ahead = grid.column_at(x[flying] + east[flying], y[flying] + north[flying])
        below = world.below(ahead, feet)
        free = (solid.low[below.roof] >= feet) | (solid.tag[below.roof] & ONE_WAY > 0)
        moved = flying[free]
        x[moved] += east[moved]
        y[moved] += north[moved]
        column[moved], height[moved] = ahead[free], feet[free]
        stop, roof = np.where(free, below.stop, stop), np.where(free, below.roof, roof)
        since_peak[flying] = np.where(free, since, np.maximum(since, -tick))
        if passed:
            alive = free & (below.onto != Onto.KILL)
            passed(flying[alive], below.floor[alive])
        across, row = (x[flying] - grid.x) / grid.cell, (y[flying] - grid.y) / grid.cell
        goes_on = (free | (since < 0)) & (across > 0) & (across < grid.width) & (row > 0) & (row < grid.rows)
        goes_on &= ~(free & (below.onto == Onto.KILL) & (below.stop >= feet))
        flying, stop, roof = flying[goes_on], stop[goes_on], roof[goes_on]
    return Flights(column, height, peak)
