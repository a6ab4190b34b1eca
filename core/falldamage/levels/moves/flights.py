"""Bodies that are about to fly, each with the move that its flight would become."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from falldamage.levels.arrays import Ints, Mask, Table, pick
from falldamage.levels.graph import NO_LEG, NO_NODE, MoveKind
from falldamage.levels.level import Floats
from falldamage.levels.moves.stretches import AT_ONCE, MAX_RANGE, NO_HEIGHT, Reached, Stretches
from falldamage.levels.terrain.terrain import Terrain
from falldamage.simulation.player import Player, Use

_ARMS_LENGTH = 0.26
"""Metres: a little more than one column."""


class Spent(NamedTuple):
    """One row a flight: what it has used up of each move that has a limit. A footing gives it all back."""

    air_jumps: Ints
    wall_jumps: Ints
    dashes: Ints
    climb: Floats
    """Metres."""
    idle: Ints
    """Stretches that have used up nothing, and not got it higher than it has been."""
    highest: Ints
    """The most ticks that it has been above its take-off."""
    wall: Floats
    """The way that the last wall which it jumped off faces, or (0, 0)."""

    @classmethod
    def nothing(cls, count: int) -> Self:
        jumps, wall_jumps, dashes, idle, highest = np.zeros((5, count), dtype=np.int32)
        return cls(jumps, wall_jumps, dashes, np.zeros(count), idle, highest, np.zeros((count, 2)))


class Departures(NamedTuple):
    """One row a flight: how it began, and what it has done since. The first six columns are as in Moves."""

    kind: NDArray[np.uint8]
    source: Ints
    start: Floats
    turn: Floats
    uses: NDArray[np.uint8]
    is_tight: Mask
    aim: Ints
    """The node that it is meant for, or NO_NODE."""
    jump_height: Floats
    """The player's own, or another that is being tried as a cure."""
    pace: Floats
    """The speed at which it ran off."""
    falls_from: Ints
    """The height in ticks from which its fall counts, unless this stretch rises higher."""
    doing: NDArray[np.uint8]
    """The Use that this stretch begins with, if any."""
    leg: Ints
    before: Ints
    peak_before: Ints
    """These three are for Legs: this stretch's row, that of the one before it, and the peak of that in ticks."""
    spent: Spent

    @classmethod
    def of(cls, kind: MoveKind, source: Ints, start: Floats, feet: Ints) -> Self:
        count = len(source)
        kinds, (uses, doing) = np.full(count, kind.code, dtype=np.uint8), np.zeros((2, count), dtype=np.uint8)
        (jump_height, pace), (leg, before) = np.zeros((2, count)), np.full((2, count), NO_LEG, dtype=np.int32)
        begun = kinds, source, start, start, uses, np.zeros(count, dtype=np.bool_), np.full(count, NO_NODE)
        return cls(*begun, jump_height, pace, feet, doing, leg, before, feet.copy(), Spent.nothing(count))


class Flights(NamedTuple):
    """One row a body, with the stretch that it flies next."""

    departure: Departures
    stretch: Stretches

    @classmethod
    def running(
        cls, player: Player, node: Ints, stand: Floats, place: Floats, column: Ints, feet: Ints, heading: Floats
    ) -> Self:
        """Take-offs: bodies that `stand` on a `node`, and leave it at a run. Abilities make other flights of these."""
        stretch = Stretches.falling(place, column, feet, heading, player.run_speed, player.flight)
        return cls(Departures.of(MoveKind.DROP, node, stand, feet), stretch).departing(
            turn=np.column_stack([place, stand[:, 2]]), jump_height=player.flight.jump_height, pace=player.run_speed
        )

    @classmethod
    def on_the_spot(cls, terrain: Terrain, player: Player, node: Ints, stand: Floats, heading: Floats) -> Self:
        """From where the body stands, with no edge to go to first. With no heading, it only goes up and down."""
        column, feet = terrain.grid.column_at(stand[:, 0], stand[:, 1]), terrain.grid.ticks(stand[:, 2])
        return cls.running(player, node, stand, stand[:, :2], column, feet, heading)

    @property
    def size(self) -> int:
        return len(self.departure.source)

    @property
    def beginnings(self) -> Reached:
        stretch, none = self.stretch, np.zeros(self.size, dtype=np.bool_)
        where = stretch.place, stretch.column, stretch.feet, stretch.feet
        return Reached(np.arange(self.size), *where, np.zeros(self.size), none, none, stretch.passing)

    @property
    def are_standing(self) -> Mask:
        """Whether the body only reaches out from where it stands."""
        standing: Mask = self.are(MoveKind.CLIMB) & (self.departure.before == NO_LEG)
        return standing

    def standing(self) -> Self:
        """Those that begin on the spot, as bodies that stay there."""
        on_the_spot = self.are(MoveKind.DROP) & (self.departure.start == self.departure.turn).all(axis=1)
        flights = pick(self, on_the_spot & (self.departure.uses == 0))
        return flights.departing(kind=MoveKind.CLIMB.code).flying(speed=AT_ONCE, range=_ARMS_LENGTH)

    def departing(self, **columns: ArrayLike) -> Self:
        """With some columns of `departure` replaced."""
        return type(self)(_with(self.departure, columns), self.stretch)

    def flying(self, **columns: ArrayLike) -> Self:
        """With some columns of `stretch` replaced."""
        return type(self)(self.departure, _with(self.stretch, columns))

    def spending(self, **columns: ArrayLike) -> Self:
        """With some columns of `departure.spent` replaced."""
        return type(self)(self.departure._replace(spent=_with(self.departure.spent, columns)), self.stretch)

    def using(self, use: Use) -> Self:
        """With a move that lasts for the whole flight, such as a sprint."""
        return self.departing(uses=self.departure.uses | np.uint8(use))

    def beginning(self, use: Use) -> Self:
        """With a move that this stretch begins with."""
        return self.using(use).departing(doing=use)

    def rising(self, rise: Floats | float) -> Self:
        """A new rise ends the fall."""
        return self.departing(falls_from=self.stretch.feet).flying(rise=rise)

    def turned(self, heading: Floats) -> Self:
        """Another way, and so no longer meant for any one floor."""
        return self.departing(aim=NO_NODE).flying(heading=heading, range=MAX_RANGE, turn_after=0, clears=NO_HEIGHT)

    def carried_on(self, places: Reached, player: Player) -> Self:
        """The flights that got to those places, about to fall on from there at a run."""
        flights = pick(self, places.stretch)
        departure, stretch = flights
        falls_from = np.where(flights.do(Use.GLIDE), places.feet, np.maximum(departure.falls_from, places.peak))
        return flights.departing(
            is_tight=departure.is_tight | places.is_tight,
            falls_from=falls_from,
            doing=0,
            before=departure.leg,
            peak_before=places.peak,
        ).flying(
            place=places.place,
            column=places.column,
            feet=places.feet,
            speed=departure.pace,
            terminal_speed=player.flight.terminal_speed,
            rise=0,
            burst=0,
            range=np.maximum(stretch.range - places.flown, 0),
            turn_after=np.maximum(stretch.turn_after - places.flown, 0),
            climbed=stretch.climbed + places.feet - stretch.feet,
            flown=stretch.flown + places.flown,
            passing=places.passing,
        )

    def are(self, *kinds: MoveKind) -> Mask:
        return np.isin(self.departure.kind, [kind.code for kind in kinds])

    def do(self, use: Use) -> Mask:
        """Whether this stretch began with that move."""
        doing: Mask = self.departure.doing == use
        return doing


def _with(table: Table, columns: dict[str, ArrayLike]) -> Table:
    """One value stands for a whole column of it."""
    whole = {
        name: values if np.ndim(values) else np.full_like(getattr(table, name), values)
        for name, values in columns.items()
    }
    replaced: Table = table._replace(**whole)  # type: ignore[attr-defined]
    return replaced
