"""Jump pads. Each throws the body on its own arc, which the player may steer to any side at a run."""

from collections.abc import Iterator

import numpy as np

from falldamage.levels.arrays import unit_vectors
from falldamage.levels.graph import MoveKind, NodeKind
from falldamage.levels.level import Floats
from falldamage.levels.moves.abilities.ability import Ability
from falldamage.levels.moves.fixtures import Catchers, Fixtures
from falldamage.levels.moves.flights import Flights
from falldamage.levels.placing import Pad


class Pads(Ability):
    is_plain = True

    def catchers(self) -> Iterator[Catchers]:
        boxes = np.reshape([pad.box for pad in self.markers.pads], (-1, 2, 3))
        yield Catchers.touched(self.terrain, NodeKind.PAD, boxes)

    def takeoffs(self, fixtures: Fixtures) -> Iterator[Flights]:
        terrain, pads, is_side_view = self.terrain, self.markers.pads, self.terrain.grid.is_side_view
        steering = np.vstack([[0, 0], terrain.grid.all_around(16)]) * self.player.run_speed
        pad = np.repeat(np.arange(len(pads)), len(steering))
        throws = np.reshape([self._throw(each) for each in pads], (-1, 6))[pad]
        heading, speed = unit_vectors((throws[:, 3:5] + np.tile(steering, (len(pads), 1))) * [1, not is_side_view])
        flights = Flights.on_the_spot(terrain, self.player, fixtures.of_kind(NodeKind.PAD)[pad], throws[:, :3], heading)
        kind = np.full_like(flights.departure.kind, MoveKind.LAUNCH.code)
        yield flights.departing(kind=kind).flying(speed=speed, rise=throws[:, 5])

    def _throw(self, pad: Pad) -> Floats:
        """Six numbers: the point where the feet leave, their speed east and north, and how far they rise."""
        flight, start = self.player.flight, np.append(pad.box.mean(axis=0)[:2], pad.box[0, 2])
        span, floor = self.terrain.floors_under(start[None])
        if self.terrain.walkable[span[0]]:
            start = np.append(floor[0, :2], max(floor[0, 2], start[2]))
        if pad.peak is not None:
            rise = max(pad.peak[2] - start[2], 0.01)
            return np.array([*start, *(pad.peak - start)[:2] / flight.rise_time(rise), rise])
        east, north, up = (0.0, 0.0, 0.0) if pad.velocity is None else pad.velocity
        # The push lasts while the body is inside the box, so a tall one is a wind tunnel.
        rise = max(pad.box[1, 2] - start[2], 0) + up**2 / (2 * flight.rise_gravity) if up > 0 else 0
        return np.array([*start, east, north, rise])
