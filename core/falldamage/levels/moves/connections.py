"""The moves that have been found so far, and where they lead."""

from functools import reduce
from operator import or_

import numpy as np

from falldamage.levels.arrays import Ints, Mask, islands, pick, reached_from, strong_components
from falldamage.levels.graph import Moves
from falldamage.levels.locks import EVERY
from falldamage.levels.moves.layout import Layout
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE
from falldamage.simulation.player import Player


class Connections:
    def __init__(self, layout: Layout, player: Player, gates_are_mild: bool) -> None:
        """Unless `gates_are_mild`, no move through a gate counts as mild, since that gate may stay shut."""
        self._gates_are_mild = gates_are_mild
        self._layout, self.moves = layout, list[Moves]()
        self._mild_fall = player.flight.jump_height + layout.terrain.step / TICKS_PER_METRE
        # Water may drown, so the floors on its two sides are not one place.
        self._is_wet = is_wet = layout.nodes.water_depth > 0
        joins = pick(layout.open_joins, is_wet[layout.open_joins.one] == is_wet[layout.open_joins.other])
        self._place = islands(len(is_wet), *joins)
        one, other = pick(layout.joins, layout.join_passing != 0)
        self._links = _links(layout.region, np.append(one, other), np.append(other, one))
        self._dry_links = self._links[:0]
        self._mild_links = self._links if gates_are_mild else self._links[:0]

    def add(self, moves: Moves) -> Moves:
        self.moves.append(moves)
        is_mild = (moves.fall_height <= self._mild_fall) | (moves.surface != LandsOn.GROUND)
        is_open = ~self._layout.gateways.passings.are_shut(moves.passing)
        is_mild &= ~moves.is_tight & (is_open | self._gates_are_mild)
        region, is_dry = self._layout.region, is_mild & ~self._is_wet[moves.target] & is_open
        self._links = np.union1d(self._links, _links(region, moves.source, moves.target))
        self._mild_links = np.union1d(self._mild_links, _links(region, moves.source[is_mild], moves.target[is_mild]))
        self._dry_links = np.union1d(self._dry_links, _links(self._place, moves.source[is_dry], moves.target[is_dry]))
        return moves

    def reached_from(self, spawns: Ints, backward: bool = False) -> Mask:
        """What they lead to with every gate open, whatever the falls cost. `backward`, what leads to them."""
        return _reached(self._layout.region, self._links, spawns, backward)

    def unlocked_from(self, spawns: Ints) -> Mask:
        """Likewise, but only through the gates whose keys they lead to, with or without a way back."""
        layout, passings = self._layout, self._layout.gateways.passings
        if not passings.locks.gates:
            return self.reached_from(spawns)
        one, other = pick(layout.joins, is_gated := layout.join_passing != 0)
        edges = [(each.source, each.target, each.passing) for each in self.moves]
        edges += [(*ends, layout.join_passing[is_gated]) for ends in ((one, other), (other, one))]
        source, target, passing = map(np.concatenate, zip(*edges, strict=True))
        source, target = layout.region[source], layout.region[target]
        matters = (source != target) | (passing != 0)
        source, target, passing, held = source[matters], target[matters], passing[matters], 0
        while True:
            is_open = ~passings.are_shut(passing, passings.locks.opened_by(held) | passings.tops_of(EVERY))
            reached = reached_from(len(layout.region), layout.region[spawns], source[is_open], target[is_open])
            taken = (passings.all[each].keys for each in np.unique(passing[is_open & reached[source]]).tolist())
            if held == (held := reduce(or_, taken, held)):
                return reached[layout.region]

    def mildly_from(self, nodes: Ints, backward: bool = False) -> Mask:
        """Likewise, by mild moves alone: those that are not tight, and fall no further than a jump does."""
        return _reached(self._layout.region, self._mild_links, nodes, backward)

    def groups(self) -> Ints:
        """A number for each node. Two have the same if mild moves lead from each to the other, through no water
        and no gate. There is one more number at the end, for NO_NODE.
        """
        count = len(self._place)
        return np.append(strong_components(count, *np.divmod(self._dry_links, 2**32))[self._place], count)


def _reached(place: Ints, links: Ints, nodes: Ints, backward: bool) -> Mask:
    return reached_from(len(place), place[nodes], *np.divmod(links, 2**32)[:: -1 if backward else 1])[place]


def _links(place: Ints, source: Ints, target: Ints) -> Ints:
    """The moves that lead from one place to another, each as one number."""
    one, other = place[source].astype(np.int64), place[target]
    links: Ints = (one << 32 | other)[one != other]
    return links
