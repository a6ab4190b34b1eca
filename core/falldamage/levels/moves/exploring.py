"""The moves of one player, found outward from the start points: first the plain ones, and then those that combine."""

from typing import NamedTuple

import numpy as np

from falldamage.levels.arrays import Ints, Mask, batches, pick, stacked
from falldamage.levels.graph import Legs, Moves
from falldamage.levels.moves.aiming import Aim
from falldamage.levels.moves.combining import Combinations
from falldamage.levels.moves.connections import Connections
from falldamage.levels.moves.effort import efforts
from falldamage.levels.moves.flying import Flyer
from falldamage.levels.moves.layout import Layout
from falldamage.levels.moves.scouting import drops_under, run_ups
from falldamage.levels.moves.takeoffs import (
    Takeoffs,
    back_up,
    before_steep_faces,
    once_clear,
    through_one_way_floors,
    under_fixtures,
)
from falldamage.levels.progress import Progress
from falldamage.simulation.player import Player

_LAZY_ROUNDS = 10
"""Most edges of a large level are never reached. For this many rounds, flights are tried only from what is reached."""
_FEW_TAKEOFFS = 3000
"""So few are quicker to fly all at once than round by round."""
_BATCH = 2**13
_AROUND_A_TRAP = 12.0  # metres
_MOST_SWEEPS_OF_A_TRIAL = 24


class Trial(NamedTuple):
    """A quick look at where another player would get from some nodes. It is over once they are joined to the `ends`."""

    origins: Ints
    ends: Ints
    is_local: bool = False
    """The origins are all the floor of some traps, so only what is near them is tried."""


class Exploration:
    """`reached` marks the nodes that any spawn leads to, whatever the falls cost."""

    def __init__(self, layout: Layout, player: Player, progress: Progress, trial: Trial | None = None) -> None:
        self._layout, self._progress, self._done, self._rounds = layout, progress, 0.0, 0
        self._flyer = flyer = Flyer(layout, player, lambda _: progress(self._done))
        self.connections = found = Connections(layout, player, gates_are_mild=trial is None)
        found.add(layout.moves)

        plain, takeoffs = player.plain, Takeoffs.of(layout, player, flyer.abilities)
        if trial and trial.is_local:
            takeoffs = takeoffs.near(layout.nodes.point[trial.origins], _AROUND_A_TRAP)
        steps = [
            once_clear(takeoffs.edges, layout.terrain),
            takeoffs.off_footings,
            through_one_way_floors(layout, plain),
        ]
        drops = stacked([found.add(flyer.drops(stacked(steps))), *drops_under(layout, flyer, player, takeoffs.outward)])
        upward = [back_up(layout, plain, drops), under_fixtures(layout, plain), takeoffs.thrown]
        climbs = found.add(flyer.moves(flyer.varied(stacked(upward))))

        others = [before_steep_faces(layout, plain), *run_ups(layout, flyer, plain, takeoffs.outward, climbs)]
        self._takeoffs, self._aimed_from = stacked([takeoffs.outward, *others]), takeoffs.aimable
        settled = np.isin(np.arange(len(layout.region)), trial.ends if trial else [])  # nothing is flown from these
        self._untried = ~settled
        self._aim = None if layout.terrain.grid.is_side_view else Aim(layout, takeoffs.edges, plain)
        self._spawns = trial.origins if trial else np.append(layout.starts, layout.other_spawns)
        self.reached = self._spread_plainly()
        self.legs = Legs.none()
        self._trial, self._sweeps = trial, 0
        if not all(ability.is_plain for ability in flyer.abilities):
            self._combine(player, takeoffs, drops, settled)

    def _combine(self, player: Player, takeoffs: Takeoffs, drops: Moves, settled: Mask) -> None:
        """Add the combined moves, with more effort for as long as some reached node is not known to lead to a goal."""
        layout, found, progress = self._layout, self.connections, self._flyer.progress
        for effort in efforts(takeoffs.outward.size)[: 1 if self._trial else None]:
            combinations = Combinations(layout, player, found, takeoffs, drops, progress, effort, self.legs)
            while combinations.spread_from(self._spawns, settled, self._is_over):
                self.reached = self._spread_plainly()
            self.legs = combinations.legs()
            if (found.mildly_from(layout.starts) & found.unlocked_from(layout.starts))[layout.goals].all():
                settled = found.mildly_from(layout.goals, backward=True)
            if not (combinations.was_thinned and len(layout.goals) and (self.reached & ~settled).any()):
                break

    @property
    def moves(self) -> Moves:
        return stacked(self.connections.moves)

    def reached_from(self, spawns: Ints) -> Mask:
        return self.connections.reached_from(spawns)

    def _is_over(self) -> bool:
        self._sweeps += 1
        if self._trial is None:
            return False
        (origins, ends, is_local), mildly_from = self._trial, self.connections.mildly_from
        are_joined = mildly_from(ends, backward=True)[origins] if is_local else mildly_from(origins)[ends]
        return self._sweeps > _MOST_SWEEPS_OF_A_TRIAL or (len(ends) > 0 and bool(are_joined.all()))

    def _spread_plainly(self) -> Mask:
        """Fly from what is reached, until that reaches nothing new."""
        flyer, takeoffs, untried = self._flyer, self._takeoffs, self._untried
        node, aimed_from = takeoffs.departure.source, self._aimed_from.departure.source
        either = np.append(node, aimed_from)
        while ((reached := self.reached_from(self._spawns)) & untried)[either].any():
            everything = self._rounds >= _LAZY_ROUNDS or untried[node].sum() < _FEW_TAKEOFFS
            is_chosen = untried & (reached | everything)
            outward = pick(takeoffs, is_chosen[node])
            self._done += (1 - self._done) * outward.size / max(untried[node].sum(), 1) / 2
            for some in batches(outward.size, _BATCH):
                batch = pick(outward, np.arange(some.start, some.stop))
                flights = stacked([once_clear(batch, self._layout.terrain), flyer.varied(batch)])
                self.connections.add(flyer.moves(flights))
            if self._aim:
                aimed = self._aim.from_takeoffs(pick(self._aimed_from, is_chosen[aimed_from]), self._layout.region)
                self.connections.add(flyer.moves(flyer.varied(aimed)))
            untried[is_chosen] = False
            self._rounds += 1
        return reached
