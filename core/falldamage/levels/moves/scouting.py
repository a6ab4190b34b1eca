"""Flights that make no moves. They look for floors that a jump the other way might begin on."""

import numpy as np

from falldamage.levels.arrays import pick, unit_vectors
from falldamage.levels.graph import Moves, NodeKind
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.flying import Flyer
from falldamage.levels.moves.layout import Layout
from falldamage.levels.moves.stretches import SLACK_TICKS
from falldamage.levels.moves.takeoffs import PAST_THE_TARGET, once_clear, ticks_up_to
from falldamage.simulation.player import Player

_AROUND_AN_EDGE = 0.75
"""Metres. From this far in under a ledge, a jump may still curve out and back on to it."""
_LONGEST_RUN_UP = 20.0  # metres


def _scouts(flights: Flights, distance: float, player: Player) -> Flights:
    return flights.flying(range=distance, lowest=flights.stretch.feet - ticks_up_to(player) - SLACK_TICKS)


def drops_under(layout: Layout, flyer: Flyer, player: Player, takeoffs: Flights) -> list[Moves]:
    """On to floors just in under each ledge. The rim of one is the best place to jump out and back from."""
    if ticks_up_to(player) + SLACK_TICKS < layout.terrain.height:
        return []
    flights, arrivals = flyer.arrivals(_scouts(once_clear(takeoffs, layout.terrain), _AROUND_AN_EDGE, player))
    return [layout.landings.land(flights, pick(arrivals, arrivals.at_rim))]


def run_ups(layout: Layout, flyer: Flyer, player: Player, takeoffs: Flights, known: Moves) -> list[Flights]:
    """Places in the middle of a floor, such as on a slope, from which a jump might get to the edge of another. None is
    needed where a `known` move already leads up from the same floor.
    """
    grid, flight, rise = layout.terrain.grid, player.flight, min(player.highest_in_air, _LONGEST_RUN_UP)
    if not rise:
        return []
    row, across = np.divmod(takeoffs.stretch.column, grid.width)
    takeoffs = pick(takeoffs, grid.is_side_view | ((row + across) % 4 < 2))  # one for each metre of edge is enough
    # One long, high jump covers about the same air as all of the player's moves do.
    distance = min(player.range(0), _LONGEST_RUN_UP)
    speed = distance / (flight.rise_time(rise) + flight.fall_time(rise))
    back = layout.landings.land(*flyer.arrivals(_scouts(takeoffs, distance, player).flying(rise=rise, speed=speed)))
    heading, apart = unit_vectors((back.turn - back.end)[:, :2])
    upper, lower = layout.region[back.source].astype(np.int64), layout.region[back.target]
    kept = (apart > 0) & (apart <= player.range((back.start - back.end)[:, 2], np)) & (upper != lower)
    climbed = layout.region[known.target].astype(np.int64) << 32 | layout.region[known.source]
    kept &= ~np.isin(upper << 32 | lower, climbed) & (layout.nodes.kind[back.target] == NodeKind.FLOOR)
    back = pick(back, kept)
    flights = Flights.on_the_spot(layout.terrain, player, back.target, back.end, heading[kept]).departing(
        aim=back.source
    )
    return [flights.flying(range=apart[kept] + PAST_THE_TARGET, clears=grid.ticks(back.start[:, 2]))]
