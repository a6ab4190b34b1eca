"""Whole flights: the abilities offer stretches, the sweep flies them, and what they pass over is landed on."""

from collections.abc import Iterator

import numpy as np

from falldamage.levels.arrays import Ints, batches, pick, stacked
from falldamage.levels.graph import NO_NODE, Legs, MoveKind, Moves
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.effort import Effort
from falldamage.levels.moves.flights import Flights
from falldamage.levels.moves.landing import Arrivals, Easing
from falldamage.levels.moves.layout import Layout
from falldamage.levels.moves.stretches import Lookout, Reached, Swept
from falldamage.levels.moves.sweep import sweep
from falldamage.levels.moves.thinning import Rivals, Thinning
from falldamage.levels.progress import Progress
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE, as_ticks
from falldamage.simulation.player import Player, Use

_BATCH = 2**15  # flights at a time
_DEPTHS = (0, 0.3, 1, 2, 4, 8, 16)
"""How far under its peak a body may begin a further move, in Jump Heights."""
_NEAR_THE_TARGET = 2.5  # metres
_OVER_THE_TOP = 4
"""Body heights above everything in the level, from which no flight goes on up."""


class Flyer:
    """Flies plain drops and jumps, which have one stretch. The player's other moves only ease their landings."""

    def __init__(self, layout: Layout, player: Player, progress: Progress) -> None:
        self._layout, self._terrain, self._player, self.progress = layout, layout.terrain, player, progress
        self.abilities: list[Ability] = layout.abilities_of(player)

    def varied(self, takeoffs: Flights) -> Flights:
        """In every way that they can begin, but for those which would never get as high as they must."""
        for ability in self.abilities:
            if ability.is_plain:
                takeoffs = stacked([takeoffs, *ability.vary(takeoffs)])
        stretch = takeoffs.stretch
        return pick(takeoffs, stretch.feet + (stretch.rise + 0.001) * TICKS_PER_METRE >= stretch.clears)

    def arrivals(self, flights: Flights) -> tuple[Flights, Arrivals]:
        """Every place at which one of these flights can be stopped."""
        flights = self._upright(flights)
        return flights, self._sweep(flights, self._layout.lookout)[1]

    def moves(self, flights: Flights) -> Moves:
        """The gentlest that these flights make between each two nodes."""
        rows = np.arange(flights.size)
        some = [pick(flights, rows[each]) for each in batches(flights.size, _BATCH)] or [flights]
        return stacked([self.land(*self.arrivals(each)) for each in some])

    def drops(self, flights: Flights) -> Moves:
        """Straight down from where those flights begin."""
        return self.land(self._upright(flights), Arrivals.at_once(flights))

    def land(self, flights: Flights, arrivals: Arrivals) -> Moves:
        easing = Easing(np.full(flights.size, np.inf), np.zeros(flights.size, dtype=np.uint8))
        for ability in self.abilities:
            least = np.broadcast_to(ability.least_fall(flights), flights.size)
            rows = least < easing.fall
            easing.fall[rows], easing.by[rows] = least[rows], ability.use
        return self._layout.landings.land(flights, arrivals, easing)

    def _upright(self, takeoffs: Flights) -> Flights:
        """A body that can crouch stands up wherever it has room."""
        if not self._terrain.upright:
            return takeoffs
        is_low = self._terrain.must_crouch(takeoffs.stretch.column, takeoffs.stretch.feet)
        uses = takeoffs.departure.uses | is_low * np.uint8(Use.CROUCH)
        return takeoffs.departing(uses=uses).flying(upright=~is_low * np.int32(self._terrain.upright))

    def _sweep(self, flights: Flights, lookout: Lookout) -> tuple[Swept, Arrivals]:
        swept = sweep(self._terrain, self._player.flight, flights.stretch, lookout, self.progress)
        arrivals = Arrivals.of(self._terrain, flights, swept)
        return swept, self._with_ways_round_gates(flights, arrivals) if self._layout.gateways else arrivals

    def _with_ways_round_gates(self, flights: Flights, arrivals: Arrivals) -> Arrivals:
        """The terrain has every gate open. So a flight that went through one is flown again as if they were shut, and
        may then wait to get over a low one, or under one that hangs.
        """
        gateways = self._layout.gateways
        rows = np.unique(arrivals.flight[gateways.passings.are_shut(arrivals.passing)])
        if not len(rows):
            return arrivals
        again, lookout = pick(flights, rows), self._layout.lookout._replace(shut_gates=gateways.barrier_at)
        swept = sweep(self._terrain, self._player.flight, again.stretch, lookout, self.progress)
        more = Arrivals.of(self._terrain, again, swept)
        return stacked([arrivals, more._replace(flight=rows[more.flight])])


class CombiningFlyer(Flyer):
    """Flies with all of the player's moves, one stretch of every flight at a time. It keeps their `legs`."""

    def __init__(self, layout: Layout, player: Player, progress: Progress, legs: Legs, effort: Effort) -> None:
        """`legs` are those that were flown earlier. The new ones are numbered after them."""
        super().__init__(layout, player, progress)
        self._effort, self._takeoffs = effort, Thinning(effort.takeoffs)
        self._moments, self._walls, self._ledges = (Thinning(effort.places) for _ in range(3))
        self._too_high = layout.highest + layout.terrain.standing_height * _OVER_THE_TOP
        depths = {depth * max(player.flight.jump_height, 0.5) for depth in _DEPTHS}
        depths.add(player.flight.below_peak(player.coyote_time))
        self._lookout = layout.lookout._replace(
            depths=tuple(sorted(map(as_ticks, depths))),
            reach=as_ticks(player.mantle.reach) if player.mantle else 0,
        )
        self._has_cut_short = effort.range < np.inf
        self.legs, self._leg_count = [legs], len(legs.before)

    @property
    def was_thinned(self) -> bool:
        thinnings = self._takeoffs, self._moments, self._walls, self._ledges
        return self._has_cut_short or any(each.was_coarse for each in thinnings)

    def begun(self, takeoffs: Flights, group: Ints) -> Flights:
        """The best of these take-offs, in every way that they can begin. `group` is as for Thinning."""
        is_thinned = takeoffs.are(MoveKind.DROP)
        running = pick(takeoffs, is_thinned)
        kept = self._takeoffs.keep(Rivals.at(running, running.beginnings, self._player), group)
        takeoffs = stacked([pick(running, kept), pick(takeoffs, ~is_thinned)])
        for ability in self.abilities:
            takeoffs = stacked([takeoffs, *ability.vary(takeoffs)])
        return self._upright(takeoffs)

    def fly_on(self, flights: Flights, group: Ints) -> tuple[Flights, Arrivals, Flights]:
        """One stretch of each. Returns them, where they can be stopped, and the stretches that may follow."""
        limit = np.where(flights.departure.aim == NO_NODE, self._effort.range, np.inf)
        flights = self._recorded(flights.flying(range=np.minimum(flights.stretch.range, limit)))
        swept, arrivals = self._sweep(flights, self._lookout)

        def best(thinning: Thinning, places: Reached) -> Ints:
            bodies = Rivals.at(flights, places, self._player)
            if thinning is not self._moments:  # at a wall far from its target, a body's aim no longer matters
                bodies.aim[places.flown < flights.stretch.range[places.stretch] - _NEAR_THE_TARGET] = NO_NODE
            return thinning.keep(bodies, group)

        moments = pick(swept.moments, self._is_worth_going_on(flights, swept.moments))
        walls = pick(swept.walls, swept.walls.at.feet <= self._too_high)
        swept = swept._replace(
            moments=pick(moments, best(self._moments, moments)),
            walls=pick(walls, best(self._walls, walls.at)),
            ledges=pick(swept.ledges, best(self._ledges, swept.ledges.at)),
        )
        fixtures, nobody = self._layout.fixtures, pick(flights, np.empty(0, dtype=np.intp))
        further = (more for ability in self.abilities for more in ability.follow(flights, swept, fixtures) if more.size)
        return flights, arrivals, self._not_wandering(stacked([nobody, *further]))

    def _not_wandering(self, flights: Flights) -> Flights:
        """Moves with no limit could carry a body from wall to wall all through the level, past floors that it might
        just as well start from. So it gets only a few of them, but for those that take it up a shaft.
        """
        spent, climbed, climb = flights.departure.spent, flights.stretch.climbed, self._player.wall_climb
        goes_up = (climbed > spent.highest) & (flights.do(Use.WALL_CLIMB) | (climb is None or climb.height is not None))
        idle = spent.idle + ~(goes_up | flights.do(Use.AIR_JUMP) | flights.do(Use.DASH) | flights.do(Use.MANTLE))
        self._has_cut_short |= bool((idle > self._effort.patience).any())
        return pick(
            flights.spending(idle=idle, highest=np.maximum(spent.highest, climbed)), idle <= self._effort.patience
        )

    def all_arrivals(self, takeoffs: Flights, group: Ints) -> Iterator[tuple[Flights, Arrivals]]:
        flights = self.begun(takeoffs, group)
        while flights.size:
            flown, arrivals, flights = self.fly_on(flights, group)
            yield flown, arrivals

    def _is_worth_going_on(self, flights: Flights, moments: Reached) -> Ints:
        """Not from over the top of the level, nor from beyond what a flight is aimed at."""
        rows, stretch = moments.stretch, flights.stretch
        has_got_there = (moments.flown >= stretch.range[rows]) & (moments.feet >= stretch.clears[rows])
        has_got_there &= stretch.heading[rows].any(axis=1)
        is_over_all = stretch.feet[rows] > self._too_high
        return np.flatnonzero(~has_got_there & ~(is_over_all & (moments.feet > stretch.feet[rows])))

    def _recorded(self, flights: Flights) -> Flights:
        (departure, stretch), grid, first = flights, self._terrain.grid, self._leg_count
        start = np.column_stack([stretch.place, grid.metres(stretch.feet)])
        turn = start - np.pad(stretch.heading * stretch.turn_after[:, None], ((0, 0), (0, 1)))
        motion = stretch.rise, stretch.speed, stretch.burst
        self.legs.append(
            Legs(departure.before, grid.metres(departure.peak_before), departure.doing, start, turn, *motion)
        )
        self._leg_count += flights.size
        return flights.departing(leg=np.arange(first, self._leg_count, dtype=np.int32))
