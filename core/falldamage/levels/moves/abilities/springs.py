"""Parts with the role Bounce. A spring throws the body along its own up, and the player steers. One of no height is a
refill: it gives the moves back to a body that passes through it.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from falldamage.levels.arrays import least_by_key, pick, stacked, unit_vectors
from falldamage.levels.graph import MoveKind, NodeKind
from falldamage.levels.level import Floats
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.fixtures import Catchers, Fixtures
from falldamage.levels.moves.flights import Flights, Spent
from falldamage.levels.moves.stretches import Swept
from falldamage.levels.placing import Spring
from falldamage.levels.terrain.heightfield import TICKS_PER_METRE
from falldamage.levels.terrain.terrain import Terrain


def _catchers(terrain: Terrain, kind: NodeKind, springs: list[Spring]) -> Catchers:
    catchers = Catchers.touched(terrain, kind, np.reshape([each.box for each in springs], (-1, 2, 3)))
    catchers.nodes.part[:] = [each.part for each in springs]
    return catchers


class Springs(Ability):
    is_plain = True

    @cached_property
    def _springs(self) -> list[Spring]:
        return [each for each in self.markers.springs if each.height > 0]

    def catchers(self) -> Iterator[Catchers]:
        yield _catchers(self.terrain, NodeKind.SPRING, self._springs)

    def takeoffs(self, fixtures: Fixtures) -> Iterator[Flights]:
        if not self._springs:
            return
        terrain, player, nodes = self.terrain, self.player, fixtures.of_kind(NodeKind.SPRING)
        sides = fixtures.off_every_side(NodeKind.SPRING, player, at_walls=True)
        sides = pick(sides, ~fixtures.are_missed(sides.departure.source - fixtures.first, sides.stretch.place))
        headings = np.vstack([[0, 0], terrain.grid.all_around(32)])
        node, stand = fixtures.middles(NodeKind.SPRING)
        node, stand = np.repeat(node, len(headings)), np.repeat(stand, len(headings), axis=0)
        middles = Flights.on_the_spot(terrain, player, node, stand, np.resize(headings, (len(node), 2)))
        flights = stacked([middles, sides])
        which = np.searchsorted(nodes, flights.departure.source)
        up, height = (np.array([getattr(each, name) for each in self._springs])[which] for name in ("up", "height"))
        thrown: Floats = up[:, :2] * np.sqrt(2 * player.flight.rise_gravity * height)[:, None]
        heading, speed = unit_vectors(thrown + flights.stretch.heading * player.run_speed)
        rise = height * np.maximum(up[:, 2], 0) ** 2
        yield flights.departing(kind=MoveKind.LAUNCH.code).turned(heading).flying(speed=speed, rise=rise)


class Refills(Ability):
    @cached_property
    def _refills(self) -> list[Spring]:
        return [each for each in self.markers.springs if each.height <= 0]

    @property
    def is_at_hand(self) -> bool:
        return bool(self._refills)

    def catchers(self) -> Iterator[Catchers]:
        yield _catchers(self.terrain, NodeKind.REFILL, self._refills)

    def follow(self, flights: Flights, swept: Swept, fixtures: Fixtures) -> Iterator[Flights]:
        """The body drops straight on from there, so that it gains nothing but moments to use its moves at."""
        terrain, spent = self.terrain, flights.departure.spent
        has_spent = spent.air_jumps + spent.wall_jumps + spent.dashes + spent.climb > 0
        passes = pick(swept.passes, has_spent[swept.passes.stretch])
        rows, fixture = fixtures.touching(passes.column, terrain.below(passes.column, passes.feet).stop, passes.feet)
        is_refill = fixtures.nodes.kind[fixture] == NodeKind.REFILL
        passes, fixture = pick(passes, rows[is_refill]), fixture[is_refill]
        passes = passes._replace(feet=np.minimum(passes.feet, fixtures.top[fixture]))
        alike = flights.departure.source[passes.stretch].astype(np.int64) << 32 | fixture
        passes = pick(passes, least_by_key(passes.is_tight * TICKS_PER_METRE // 10 - passes.feet, alike))
        refilled = flights.carried_on(passes, self.player).spending(**Spent.nothing(len(passes.feet))._asdict())
        for heading in terrain.grid.all_around(16):
            yield refilled.turned(np.tile(heading, (refilled.size, 1))).flying(speed=0)
