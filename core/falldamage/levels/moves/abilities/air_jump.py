"""Air jumps. Each is a stretch of its own, so a ceiling that cuts one short leaves the next whole.

They carry furthest when they are evenly spaced. So a flight keeps one rhythm: it sinks the same distance before each.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from falldamage.levels.arrays import least_by_key, pick
from falldamage.levels.level import Floats
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.stretches import NO_HEIGHT, Reached, Swept
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE, TOUCH_TICKS

_RHYTHMS = (0, 0.3, 1, 2.5, 6)
"""The sinks that are tried, in Jump Heights. The first climbs highest, and the last suits a landing far below."""
_MANY_JUMPS = 8
"""A player with more than this all but flies. From then on, each node keeps two flights in each of eight directions."""


class AirJump(Ability):
    @cached_property
    def _highest(self) -> int:
        """There is nothing to climb to above this."""
        markers = self.terrain.grid.ticks(self.markers.boxes()[:, 1, 2])
        return int(max(self.terrain.solid.top.max(initial=0, where=self.terrain.walkable), markers.max(initial=0)))

    def vary(self, flights: Flights) -> Iterator[Flights]:
        if not self.player.flight.air_jumps:
            return
        jumping = pick(flights, flights.departure.jumps > 0)
        has_target = jumping.stretch.clears > NO_HEIGHT
        aimed, free = pick(jumping, has_target), pick(jumping, ~has_target)
        yield aimed.flying(sink=self._sink_toward_target(aimed))
        for rhythm in _RHYTHMS:
            yield free.flying(sink=free.departure.jump_height * rhythm)

    def _sink_toward_target(self, flights: Flights) -> Floats:
        """Each jump gains an equal share of the height. Of many air jumps, only one more than it takes is planned."""
        flight, stretch, height = self.player.flight, flights.stretch, flights.departure.jump_height
        gain = (stretch.clears - stretch.feet) / TICKS_PER_METRE
        one_jump = stretch.speed * flight.rise_time(1) * np.sqrt(height)
        jumps = np.minimum(np.ceil(np.maximum(gain / height, stretch.range / one_jump)), flight.air_jumps) + 1
        sink: Floats = np.maximum(height - gain / jumps, 0)
        return sink

    def follow(self, flights: Flights, swept: Swept) -> Iterator[Flights]:
        terrain, stretch, ends, walls = self.terrain, flights.stretch, swept.ends, swept.walls
        left = np.where(np.isfinite(stretch.sink), 1 + self.player.flight.air_jumps - flights.departure.jumps, 0)
        if not left.any():
            return
        # A wall that the remaining jumps would clear breaks the rhythm.
        highest = walls.feet + (left * flights.departure.jump_height * TICKS_PER_METRE)[walls.stretch]
        may_break = (left > 0) & (stretch.sink > 0) & (flights.departure.jumps <= _MANY_JUMPS)
        walls = pick(walls, (swept.wall_top <= highest) & may_break[walls.stretch])
        yield self._jumps_at(flights, walls, np.zeros(flights.size))
        # A flight is over if it gets neither further nor usefully higher, or has come down on a floor or at that wall.
        below = terrain.below(ends.column, ends.feet)
        goal = np.where(stretch.clears > NO_HEIGHT, stretch.clears, self._highest)
        climbs = (ends.feet > stretch.feet + TOUCH_TICKS) & (stretch.feet < goal)
        goes_on = (left > 0) & (climbs | (ends.column != stretch.column)) & (ends.feet >= stretch.lowest)
        goes_on &= (ends.feet > below.stop) | ~terrain.walkable[below.floor] | (ends.feet >= ends.peak)
        goes_on[walls.stretch[walls.column == ends.column[walls.stretch]]] = False
        ends = pick(ends, goes_on)
        if flights.departure.jumps.min() > _MANY_JUMPS:
            east, north = np.rint(stretch.heading[ends.stretch].T).astype(np.int64) + 1
            alike = flights.departure.source[ends.stretch].astype(np.int64) << 5 | east << 3 | north << 1
            ends = pick(ends, least_by_key(-ends.feet, alike | (stretch.sink[ends.stretch] > 0)))
        yield self._jumps_at(flights, ends, stretch.sink)

    def _jumps_at(self, flights: Flights, places: Reached, sink: Floats) -> Flights:
        places = pick(places, ~places.is_killed)
        flights = flights.flying(sink=sink).carried_on(places)
        jumps = flights.departure.jumps + 1
        sink = np.where(jumps > self.player.flight.air_jumps, np.inf, flights.stretch.sink)
        return flights.departing(jumps=jumps).flying(rise=flights.departure.jump_height, sink=sink)
