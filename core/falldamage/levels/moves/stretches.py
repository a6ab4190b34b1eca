"""What the sweep is given, and what it reports. A stretch begins with a rise or from rest, and keeps one speed:

          . o .     sink
       o         o -----            o  passes: a floor or a fixture is under the body
rise .             . end            |  a wall
####o        ###          |###
####         ###          |###
"""

from typing import NamedTuple, Self

import numpy as np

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
    sink: Floats
    """The stretch ends this far under its peak, or under a lower ceiling, if nothing has ended it before."""
    range: Floats
    """It goes no further across than this."""
    lowest: Ints
    """Under this height it is of no more interest."""
    turn_after: Floats
    """The body first goes this far against its heading, to get out from under a ledge."""
    clears: Ints
    """The height of the floor that it is meant for. Once it has turned, it passes under nothing lower than that."""

    @classmethod
    def falling(cls, place: Floats, column: Ints, feet: Ints, heading: Floats, speed: float, flight: Flight) -> Self:
        """With no rise, and no limits."""

        def each(value: float) -> Floats:
            return np.full(len(column), value, dtype=np.float64)

        anywhere = np.full(len(column), NO_HEIGHT)
        limits = each(np.inf), each(MAX_RANGE), anywhere, each(0), anywhere.copy()
        return cls(place, column, feet, heading, each(speed), each(flight.terminal_speed), each(0), *limits)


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


class Swept(NamedTuple):
    """What the bodies met."""

    passes: Reached
    """Where a player who steers may stop and fall straight, on to another floor or fixture than just before."""
    at_rim: Mask
    """For each of those, whether its floor is only just reached."""
    walls: Reached
    """In front of each wall that is too high to get over."""
    wall_top: Ints
    ends: Reached
    """One row a stretch, in order. The feet are as far down as its sink and the ground allow."""
