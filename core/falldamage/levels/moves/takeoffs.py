"""Where a body leaves its footing, and the flights that are tried from there."""

import math

import numpy as np

from falldamage.levels.arrays import Ints, Mask, pick, stacked
from falldamage.levels.graph import NodeKind
from falldamage.levels.level import Floats
from falldamage.levels.moves.fixtures import Fixtures
from falldamage.levels.moves.steering import MAX_RANGE, Flights
from falldamage.levels.terrain.heightfield import NO_SPAN, ONE_WAY, SKY
from falldamage.levels.terrain.terrain import COMPASS, Takeoffs, Terrain

_MOST_ON_A_SIDE = 20


def flights_from(
    takeoffs: Takeoffs, speed: float, rise: float = 0.0, jumps: int = 1, *, turning_back: bool = False
) -> Flights:
    """Outward at a run or with jumps; or with `turning_back`, over the edge and then in under it."""
    count = len(takeoffs.node)
    return Flights(
        place=takeoffs.beyond if turning_back else takeoffs.leave,
        column=takeoffs.column,
        feet=takeoffs.feet,
        heading=-takeoffs.heading if turning_back else takeoffs.heading,
        speed=np.full(count, speed),
        rise=np.full(count, rise),
        jumps=np.full(count, jumps),
        range=np.full(count, MAX_RANGE),
        lowest=np.full(count, -SKY // 2),
    )


def every_second(terrain: Terrain, column: Ints, direction: Ints) -> Mask:
    """Every floor is at least two columns wide for the body, so every second flight along an edge is enough."""
    row, across = np.divmod(column, terrain.grid.width)
    chosen: Mask = np.where(direction % 2, across, row) % 2 == 0
    return chosen


def on_the_spot(terrain: Terrain, node: Ints, stand: Floats, heading: Floats) -> Takeoffs:
    """From where the body stands, with no edge to go to first."""
    place = stand[:, :2]
    column, feet = terrain.grid.column_at(*place.T), terrain.grid.ticks(stand[:, 2])
    return Takeoffs(node, stand, place, place, column, feet, heading, np.hypot(*heading.T) > 0)


def through_one_way_floors(terrain: Terrain, node_of_span: Ints) -> Takeoffs:
    """A one-way platform can be dropped through. The reverse of that drop is the jump up through it."""
    spans = np.flatnonzero(terrain.walkable & (terrain.solid.flags & ONE_WAY > 0))
    takeoffs = on_the_spot(terrain, node_of_span[spans], terrain.standing_at(spans), np.zeros((len(spans), 2)))
    return takeoffs._replace(feet=terrain.solid.top[spans] - 1)


def before_steep_faces(terrain: Terrain, neighbours: Ints, node_of_span: Ints, highest: int) -> Takeoffs:
    """Where a floor ends at a rock, a bank or a pointed fence, which has no edge to drop from but may be jumped.

    Only those are kept that begin no more than `highest` ticks up.
    """
    solid, steps = terrain.solid, terrain.grid.steps
    direction, span = np.divmod(np.flatnonzero((neighbours == NO_SPAN) & terrain.walkable), len(solid.top))
    tried = every_second(terrain, solid.column[span], direction) & (steps[direction] != 0)
    direction, span = direction[tried], span[tried]
    ahead = solid.around(solid.column[span] + steps[direction], solid.top[span])[1]
    kept = terrain.steep[ahead] & (solid.low[ahead] < solid.top[span]) & (solid.top[ahead] - solid.top[span] <= highest)
    direction, span = direction[kept], span[kept]
    return on_the_spot(terrain, node_of_span[span], terrain.standing_at(span), COMPASS[direction])


def off_fixtures(terrain: Terrain, fixtures: Fixtures) -> Takeoffs:
    """Off every side of each ladder and platform, wherever there is room for the body."""
    nodes, headings = fixtures.nodes, COMPASS[terrain.grid.steps != 0]
    rows: list[tuple[float, ...]] = []
    for at in np.flatnonzero((nodes.kind == NodeKind.LADDER) | (nodes.kind == NodeKind.PLATFORM)).tolist():
        (x, y, z), (half_x, half_y) = nodes.point[at].tolist(), np.diff(nodes.box[at, :, :2], axis=0)[0] / 2
        for east, north in headings.tolist():
            side = half_y if east else half_x
            count = min(math.ceil(side), _MOST_ON_A_SIDE) or 1
            for along in ((2 * each + 1 - count) / count * side for each in range(count)):
                rows.append((at, x + east * half_x + north * along, y + north * half_y + east * along, z, east, north))
    table = np.reshape(rows, (-1, 6))
    node, stand, heading = table[:, 0].astype(np.intp), table[:, 1:4], table[:, 4:]
    inside = on_the_spot(terrain, node + fixtures.first, stand, heading)
    beyond = stand[:, :2] + heading * (terrain.radius + 0.01)
    outside = inside._replace(leave=beyond, beyond=beyond, column=terrain.grid.column_at(*beyond.T))
    # In a narrow shaft there is no room beside a ladder, but the body can let go of it.
    letting_go = on_the_spot(terrain, inside.node, nodes.point[node], heading)
    takeoffs = stacked([outside, pick(letting_go, nodes.kind[node] == NodeKind.LADDER)])
    return pick(takeoffs, terrain.ceiling[terrain.solid.around(takeoffs.column, takeoffs.feet)[1]] >= takeoffs.feet)
