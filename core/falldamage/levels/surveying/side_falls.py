"""The path of the feet from an edge to where the fall ends."""

import math
from typing import NamedTuple

from falldamage.levels.graph import NO_PART
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.side.columns import TOUCH, Columns, Floor, Volume
from falldamage.model.levels import Role
from falldamage.simulation.flight import Arc, Flight

Point = tuple[float, float]


class Edge(NamedTuple):
    """Where the middle of the body is as its feet leave the floor, and the column that it is about to enter."""

    x: float
    y: float
    direction: int
    column: int


class FallPath:
    """One fall, played column by column. It ends with the feet at `x`, `y`."""

    def __init__(self, columns: Columns, edge: Edge, steep_lands: bool, drawn: bool = False) -> None:
        """With `drawn`, the path has enough points to look round."""
        self.columns, self._drawn = columns, drawn
        self.x, self.y, self._direction, self.column = edge
        self._steepest_landing = columns.wall_slope if steep_lands else columns.floor_slope
        self.peak = self.y
        self.path: list[Point] = [(self.x - edge.direction * columns.radius, self.y), (self.x, self.y)]
        self.lands_on, self.water_depth, self.bottomless, self.part = LandsOn.GROUND, 0.0, False, NO_PART

    @property
    def height(self) -> float:
        return math.nan if self.bottomless else max(self.peak - self.y, 0)

    def _go(self, x: float, y: float) -> None:
        self.x, self.y = x, y
        self.path.append((x, y))

    def _column_side(self, direction: int) -> float:
        return self.columns.cuts[self.column + (direction > 0)]

    def _may_enter(self, direction: int) -> bool:
        """Whether the next column is open at the height of the feet, which are at its side."""
        columns, target = self.columns, self.column + direction
        if not (0 <= target < len(columns.floors) and columns.rooms[target]):
            return False
        if columns.in_room(self.column, self.y) and not columns.in_room(target, self.y):
            return False
        return self.y <= columns.under(target, self.x, self.y).ceiling + TOUCH

    def _enter(self, volume: Volume, floor: float) -> None:
        """End the fall in water or a kill volume, over a floor of that height."""
        self.lands_on = LandsOn.KILL if volume.role is Role.KILL else LandsOn.WATER
        if self.lands_on is LandsOn.WATER:
            self.water_depth = volume.top - max(volume.bottom, floor)

    def drop(self) -> "FallPath":
        """Straight down, and on down any face that is too steep to hold the body."""
        columns, sliding = self.columns, 0
        while True:
            floor = columns.under(self.column, self.x, self.y)
            downhill = -1 if floor.slope > 0 else 1
            slides = abs(floor.slope) > self._steepest_landing and downhill != -sliding
            stops = [(self.x, columns.height_of(floor, self.column, self.x))]
            for x, y in [*stops, (self._column_side(downhill), floor.end(downhill))] if slides else stops:
                if volume := columns.volume_between(self.column, y, self.y, resting=True):
                    self._go(self.x, min(volume.top, self.y))
                    self._enter(volume, y)
                    return self
                self._go(x, y)
            if not (slides and self._may_enter(downhill)):
                self.bottomless, self.part = floor.role is None, floor.part
                self.lands_on = LandsOn.NO_FALL_DAMAGE if floor.role is Role.NO_FALL_DAMAGE else LandsOn.GROUND
                return self
            self.column, sliding = self.column + downhill, downhill

    def fly(self, flight: Flight, speed: float, rise: float) -> "FallPath":
        """At a run. A ceiling ends the rise, and a wall ends the run, after which the fall is straight."""
        columns, direction = self.columns, self._direction
        arc, time = Arc(flight, self.y, rise, -math.inf), 0.0
        while True:
            ceiling = columns.under(self.column, self.x, self.y).ceiling
            peak_time = flight.rise_time(arc.rise)
            end = time + abs(self._column_side(direction) - self.x) / speed if speed else math.inf
            if time < peak_time - 1e-9:
                rise_ends = peak_time - flight.rise_time(max(arc.peak - ceiling, 0))
                end = max(min(end, rise_ends), time)
                if self._advance(arc, time, end, speed):
                    return self
                if end >= rise_ends:
                    arc, time = Arc(flight, self.y, 0, -math.inf), 0
                    continue
            elif not speed:
                return self.drop()
            else:
                end = min(end, peak_time + flight.fall_time(arc.peak - columns.pit + 1))
                if self._advance(arc, time, end, speed):
                    return self
            time, self.x = end, self._column_side(direction)
            if self._may_enter(direction):
                self.column += direction
            else:
                speed = 0

    def _advance(self, arc: Arc, start: float, end: float, speed: float) -> bool:
        """Fly through one column, only up or only down. True if the fall ends there."""
        columns, column, origin = self.columns, self.column, self.x
        floor: Floor = columns.under(column, self.x, self.y)

        def at(time: float) -> Point:
            return origin + self._direction * speed * (time - start), arc.height_at(time)

        def stopped(time: float) -> bool:
            x, y = at(time)
            return y < columns.height_of(floor, column, x) - 1e-9 or volume_by(y) is not None

        def volume_by(y: float) -> Volume | None:
            return columns.volume_between(column, min(y, self.y), max(y, self.y))

        if ends := stopped(end):  # bisect for the moment of contact
            early = start
            for _ in range(48):
                middle = (early + end) / 2
                early, end = (early, middle) if stopped(middle) else (middle, end)
        volume = volume_by(at(end)[1]) if ends else None
        entered_at, samples = self.y, 16 if self._drawn else 1
        for step in range(1, samples + 1):
            self._go(*at(start + (end - start) * step / samples))
        self.peak = max(self.peak, self.y)
        ground = columns.height_of(floor, column, self.x)
        if volume:
            self.y = volume.top if entered_at >= volume.top else self.y
            self.path[-1] = (self.x, self.y)
            self._enter(volume, ground)
        elif ends:
            self.y = ground
            self.drop()
        return ends
