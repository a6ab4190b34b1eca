"""Whole flights: the abilities offer stretches, the sweep flies them, and what they pass over is landed on."""

import numpy as np

from falldamage.levels.arrays import batches, pick, stacked
from falldamage.levels.graph import Moves
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.flights import Departures, Flights, Player
from falldamage.levels.moves.landing import Arrivals
from falldamage.levels.moves.layout import Layout
from falldamage.levels.moves.sweep import sweep
from falldamage.levels.progress import Progress
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE

_BATCH = 2**15  # flights at a time


class Flyer:
    def __init__(self, layout: Layout, player: Player, progress: Progress) -> None:
        self._layout, self._player, self._progress = layout, player, progress
        self.abilities: list[Ability] = layout.abilities_of(player)

    def varied(self, takeoffs: Flights) -> Flights:
        """In every way that the player can begin them, but for those which would never get as high as they must."""
        for ability in self.abilities:
            takeoffs = stacked([takeoffs, *ability.vary(takeoffs)])
        stretch = takeoffs.stretch
        peak = stretch.feet + (stretch.rise + 0.001) * TICKS_PER_METRE
        return pick(takeoffs, (peak >= stretch.clears) | np.isfinite(stretch.sink))

    def arrivals(self, flights: Flights) -> tuple[Departures, Arrivals]:
        """Every place at which one of these flights can be stopped, in any of its stretches."""
        layout, terrain, flown, found, count = self._layout, self._layout.terrain, [], [], 0
        while True:
            swept = sweep(terrain, self._player.flight, flights.stretch, layout.lookout, self._progress)
            passes = swept.passes
            flown.append(flights.departure)
            found.append(
                Arrivals(
                    flight=passes.stretch + count,
                    peak=np.maximum(flights.departure.peak[passes.stretch], passes.peak),
                    place=terrain.grid.near_axis(passes.column, passes.place),
                    column=passes.column,
                    feet=passes.feet,
                    lowest=flights.stretch.clears[passes.stretch] - terrain.step,
                    at_rim=swept.at_rim,
                )
            )
            further = [more for ability in self.abilities for more in ability.follow(flights, swept) if more.size]
            if not further:
                return stacked(flown), stacked(found)
            flights, count = stacked(further), count + flights.size

    def moves(self, flights: Flights) -> Moves:
        """The gentlest that these flights make between each two nodes."""
        rows = np.arange(flights.size)
        some = [pick(flights, rows[each]) for each in batches(flights.size, _BATCH)] or [flights]
        return stacked([self._layout.landings.land(*self.arrivals(each)) for each in some])
