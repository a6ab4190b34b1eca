"""What the sweep is given, and what it reports. A stretch begins with a rise or from rest, and keeps one heading:

          . * .
       o         *                  o  passes: a floor or a fixture is under the body
rise .             *                *  moments: it is at its peak, or a set depth under that
####o        ###    |###            |  a wall
####         ###    |###
"""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from falldamage.levels.arrays import Ints, Mask
from falldamage.levels.level import Floats
from falldamage.levels.terrain.heightfield import SKY
from falldamage.simulation.flight import Flight

MAX_RANGE = 200.0
"""Metres."""
SLACK_TICKS = 2
"""Added to a rise, so that a jump reaches a ledge of exactly its height."""
NO_HEIGHT = -SKY // 2
"""As a height that a body must keep to: any will do."""
AT_ONCE = 1e9
"""A speed at which a body is carried across too quickly to sink."""
SPARE = 0.05
"""A move with less than this share of its height or its distance to spare is tight."""


class Stretches(NamedTuple):
    """One row a body, as its stretch begins. Heights are ticks, and lengths are metres."""

    place: Floats
    """East and north."""
    column: Ints
    feet: Ints
    heading: Floats
    """A unit vector (east, north)."""
    speed: Floats
    terminal_speed: Floats
    """The fastest that it falls, in metres a second like `speed`."""
    rise: Floats
    burst: Floats
    """If above 0, the rise carries it this far across and cannot be steered, as in a dash."""
    range: Floats
    """It goes no further across than this."""
    lowest: Ints
    """Under this height it is of no more interest."""
    turn_after: Floats
    """The body first goes this far against its heading, to get out from under a ledge."""
    clears: Ints
    """The height of the floor that it is meant for. Once it has turned, it passes under nothing lower than that."""
    upright: Ints
    """How much taller it is than the terrain's body, which may be a crouching one."""
    climbed: Ints
    flown: Floats
    """How far up and across its flight has come before this stretch. What it has to spare is a share of these."""
    passing: Ints
    """The gates and the keys that its flight has passed before this stretch, as in Moves."""

    @classmethod
    def falling(cls, place: Floats, column: Ints, feet: Ints, heading: Floats, speed: float, flight: Flight) -> Self:
        """With no rise, and no limits."""

        def each(value: float) -> Floats:
            return np.full(len(column), value, dtype=np.float64)

        def ticks(value: int) -> Ints:
            return np.full(len(column), value, dtype=np.int32)

        motion = each(speed), each(flight.terminal_speed), each(0), each(0)
        limits = each(MAX_RANGE), ticks(NO_HEIGHT), each(0), ticks(NO_HEIGHT)
        return cls(place, column, feet, heading, *motion, *limits, ticks(0), ticks(0), each(0), ticks(0))


class Lookout(NamedTuple):
    """What a player who steers is looking for."""

    landing_of_span: Ints
    """A number for each span, which differs where another node or surface is landed on. It is -1 for none."""
    fixtures: NDArray[np.uint16]
    """A number for each column, which differs where it has other fixtures or keys. It is 0 for none."""
    lowest: int
    """Under this height there is nothing left to land on or to be caught by."""
    passed: Callable[[Ints, Ints, Ints, Ints], Ints] | None = None
    """In a level with gates or keys: `Gateways.met`."""
    depths: tuple[int, ...] = ()
    """The ticks under its peak at which a body has a moment, in rising order."""
    reach: int = 0
    """The ticks above the feet within which a ledge is reported."""
    shut_gates: Callable[[Ints, Ints], tuple[Ints, Ints]] | None = None
    """For a player who steers over or under every gate, as at a wall: `Gateways.barrier_at`."""


class Reached(NamedTuple):
    """One row for a place that a stretch gets to alive, or at which it dies. Heights are ticks."""

    stretch: Ints
    place: Floats
    column: Ints
    feet: Ints
    """The highest that they can be there."""
    peak: Ints
    flown: Floats
    """Metres across."""
    is_killed: Mask
    """It rises into a kill volume there."""
    is_tight: Mask
    """It has only just cleared something on the way."""
    passing: Ints
    """As in Stretches, up to that place."""


class Obstacles(NamedTuple):
    """One row for something in the next column, which a body is right in front of."""

    at: Reached
    ahead: Ints
    """That column."""
    heading: Floats


class Swept(NamedTuple):
    """What the bodies met."""

    passes: Reached
    """Where a player who steers may stop and fall straight, on to another floor or fixture than just before."""
    at_rim: Mask
    """For each of those, whether its floor is only just reached."""
    moments: Reached
    """Where a further move may begin. The last of a stretch is just above whatever ends it."""
    walls: Obstacles
    """Whatever is in the way, and too high to get over."""
    ledges: Obstacles
    """The tops that are within reach."""
    ends: Reached
    """One row a stretch, in order. The feet are as far down as the ground allows."""
