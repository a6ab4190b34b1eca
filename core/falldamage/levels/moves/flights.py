"""Bodies that are about to fly, each with the move that its flight would become."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask, pick
from falldamage.levels.graph import MoveKind
from falldamage.levels.level import Floats
from falldamage.levels.moves.stretches import SLACK_TICKS, Reached, Stretches
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE
from falldamage.levels.terrain.terrain import Terrain
from falldamage.simulation.flight import Flight


class Player(NamedTuple):
    """All of the character but its body, which is built into the terrain."""

    flight: Flight
    run_speed: float

    def air_time(self, rise: Floats, jump_height: Floats | float) -> Floats:
        """The longest that the feet could stay `rise` metres above the take-off in open air, with the air jumps evenly
        spaced. It is below 0 where they do not get so high. This only tells what is worth sweeping.
        """
        flight, jumps = self.flight, 1 + self.flight.air_jumps
        spare = jump_height - rise / jumps
        seconds = flight.rise_time(1) * np.sqrt(jump_height) + flight.fall_time(np.maximum(spare, 0), np)
        return np.where(spare * jumps >= -SLACK_TICKS / TICKS_PER_METRE, seconds * jumps, -1.0)

    def range(self, rise: Floats) -> Floats:
        """Likewise, the metres across."""
        return self.run_speed * self.air_time(rise, self.flight.jump_height)


class Departures(NamedTuple):
    """One row a flight: how it began, and what it has used. The first five columns are as in Moves."""

    kind: NDArray[np.uint8]
    source: Ints
    start: Floats
    turn: Floats
    jumps: Ints
    jump_height: Floats
    """The player's own, or another that is being tried as a cure."""
    peak: Ints
    """The highest that the feet have been before this stretch, in ticks."""

    @classmethod
    def of(cls, kind: MoveKind, source: Ints, start: Floats, feet: Ints) -> Self:
        count = len(source)
        kinds, jumps = np.full(count, kind.code, dtype=np.uint8), np.zeros(count, dtype=np.intp)
        return cls(kinds, source, start, start, jumps, np.zeros(count), feet)


class Flights(NamedTuple):
    """One row a body, with the stretch that it flies next."""

    departure: Departures
    stretch: Stretches

    @classmethod
    def running(
        cls, player: Player, node: Ints, stand: Floats, place: Floats, column: Ints, feet: Ints, heading: Floats
    ) -> Self:
        """Take-offs: bodies that `stand` on a `node`, and leave it at a run. Abilities make other flights of these."""
        departure = Departures.of(MoveKind.DROP, node, stand, feet)._replace(
            turn=np.column_stack([place, stand[:, 2]]), jump_height=np.full(len(node), player.flight.jump_height)
        )
        return cls(departure, Stretches.falling(place, column, feet, heading, player.run_speed, player.flight))

    @classmethod
    def on_the_spot(cls, terrain: Terrain, player: Player, node: Ints, stand: Floats, heading: Floats) -> Self:
        """From where the body stands, with no edge to go to first. With no heading, it only goes up and down."""
        column, feet = terrain.grid.column_at(stand[:, 0], stand[:, 1]), terrain.grid.ticks(stand[:, 2])
        flights = cls.running(player, node, stand, stand[:, :2], column, feet, heading)
        return flights.flying(range=flights.stretch.range * heading.any(axis=1))

    @property
    def size(self) -> int:
        return len(self.departure.source)

    def departing(self, **columns: NDArray[np.generic]) -> Self:
        """With some columns of `departure` replaced."""
        return type(self)(self.departure._replace(**columns), self.stretch)  # type: ignore[arg-type]

    def flying(self, **columns: NDArray[np.generic]) -> Self:
        """With some columns of `stretch` replaced."""
        return type(self)(self.departure, self.stretch._replace(**columns))  # type: ignore[arg-type]

    def carried_on(self, places: Reached) -> Self:
        """The flights that got to those places, about to go on from there."""
        flights = pick(self, places.stretch)
        stretch = flights.stretch
        return flights.departing(peak=np.maximum(flights.departure.peak, places.peak)).flying(
            place=places.place,
            column=places.column,
            feet=places.feet,
            range=np.maximum(stretch.range - places.flown, 0),
            turn_after=np.maximum(stretch.turn_after - places.flown, 0),
        )

    def are(self, *kinds: MoveKind) -> Mask:
        return np.isin(self.departure.kind, [kind.code for kind in kinds])
