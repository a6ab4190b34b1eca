"""Where each start, checkpoint, goal and link end comes to rest, and what a body that appears there meets."""

from collections.abc import Iterator

import numpy as np

from falldamage.levels.arrays import Mask
from falldamage.levels.graph import NO_NODE, NO_PART, NodeKind, PointKind, Settled
from falldamage.levels.level import Floats
from falldamage.levels.moves.layout import Layout
from falldamage.levels.results import LandsOn
from falldamage.levels.terrain.heightfield import NO_SPAN, SKY, TICKS_PER_METRE
from falldamage.levels.terrain.terrain import Terrain

_AROUND = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(8) * np.pi / 4])
_CATCHERS = (NodeKind.LADDER, NodeKind.PLATFORM, NodeKind.TELEPORTER, NodeKind.PAD, NodeKind.SPRING)


def settle_points(layout: Layout) -> tuple[Settled, ...]:
    """A goal that has a size is touched where it is, so only one that is a mere marker is among them."""
    markers = layout.markers
    is_marker = (markers.goals[:, 0] == markers.goals[:, 1]).all(axis=1)
    groups = {
        PointKind.START: (markers.starts, markers.has_own_starts),
        PointKind.CHECKPOINT: (markers.other_spawns, False),
        PointKind.GOAL: (markers.goals[is_marker, 0], markers.has_own_goals),
        PointKind.LINK_END: (np.unique(markers.links.reshape(-1, 3), axis=0), True),
    }
    return tuple(each for kind, group in groups.items() for each in _settle(layout, kind, *group))


def _settle(layout: Layout, kind: PointKind, points: Floats, is_own: bool) -> Iterator[Settled]:
    terrain, grid = layout.terrain, layout.terrain.grid
    footing = layout.footing(points)
    in_solid, falls_from = _way_out(terrain, points)
    column, feet = grid.column_at(falls_from[:, 0], falls_from[:, 1]), grid.ticks(points[:, 2])
    # A point may be sunk a little into its floor.
    floor = terrain.solid.around(column, feet + terrain.step)[0]
    below = terrain.below(column, np.maximum(feet, terrain.solid.top_at(floor, column)))
    fall_height = np.where(below.stop == -SKY, np.nan, np.maximum(feet - below.stop, 0) / TICKS_PER_METRE)
    caught = np.any([layout.fixtures.meets(each, column, below.stop, feet) for each in _CATCHERS], axis=0)
    on_ground = (below.lands_on == LandsOn.GROUND) & (below.floor != NO_SPAN)
    part = np.full(len(points), NO_PART)
    part[on_ground] = terrain.parts_of(below.floor[on_ground])
    for row, point in enumerate(points):
        yield Settled(
            kind=kind,
            is_own=is_own,
            point=grid.own_axes(point),
            floor=None if footing.node[row] == NO_NODE else grid.own_axes(footing.point[row]),
            in_solid=bool(in_solid[row]),
            fall_height=0.0 if caught[row] else float(fall_height[row]),
            surface=int(LandsOn.NO_FALL_DAMAGE if caught[row] else below.lands_on[row]),
            water_depth=float(below.depth[row] / TICKS_PER_METRE),
            part=int(part[row]),
        )


def _way_out(terrain: Terrain, points: Floats) -> tuple[Mask, Floats]:
    """Whether each point is inside a solid, and otherwise the nearest (east, north) at which the body is free.

    An engine pushes out a body that only overlaps a wall or a slope. So a point counts as inside only if the body is
    still buried when it is moved by its own radius, whichever way.
    """
    grid = terrain.grid
    directions = _AROUND[::4] if grid.is_side_view else _AROUND
    # In 3D a column stands for all that is in its square, so the last try goes a column further.
    farthest = terrain.radius + (0.01 if grid.is_side_view else grid.cell)
    offsets = np.concatenate([np.zeros((1, 2)), *(directions * farthest * share for share in (1 / 3, 2 / 3, 1))])
    places = points[:, None, :2] + offsets
    column = grid.column_at(places[..., 0].ravel(), places[..., 1].ravel())
    buried = terrain.around_feet(column, np.repeat(grid.ticks(points[:, 2]), len(offsets)))[2]
    buried = buried.reshape(len(points), len(offsets))
    return np.asarray(buried.all(axis=1)), places[np.arange(len(points)), buried.argmin(axis=1)]
