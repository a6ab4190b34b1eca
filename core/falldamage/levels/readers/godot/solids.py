"""Solids that are made by moving a flat outline: Godot's CSG shapes and collision polygons. All face outward."""

import numpy as np

from falldamage.levels.level import Floats
from falldamage.levels.limits import check_triangles
from falldamage.levels.mesh_level import check_points
from falldamage.levels.progress import quietly
from falldamage.levels.readers import shapes3d
from falldamage.levels.readers.godot.curves import UP, SampledCurve, unit
from falldamage.levels.readers.godot.resources import Properties
from falldamage.levels.readers.polygons import triangulate
from falldamage.levels.readers.scene_tree import transform_of

_BY_DISTANCE = 0
_KEEPS_ITS_FACING, _FOLLOWS_THE_TILT = 0, 2


def swept(outline: Floats, frames: Floats, is_loop: bool = False) -> Floats:
    """`outline` (rows of x and y) is laid into each of the transforms `frames`, and neighbouring copies are joined.

    The two ends are closed, or in a loop joined to each other.
    """
    if len(outline) < 3 or len(frames) < 2:
        return shapes3d.NO_TRIANGLES
    check_triangles(2 * len(outline) * len(frames))
    check_points(outline)
    following = np.roll(outline, -1, axis=0)
    if (outline[:, 0] * following[:, 1] - outline[:, 1] * following[:, 0]).sum() > 0:
        outline = outline[::-1]  # clockwise, as in Godot, so that twisted sides are cut along the same diagonal
    flat = np.pad(outline, ((0, 0), (0, 1)))
    rings = flat @ frames[:, :3, :3].transpose(0, 2, 1) + frames[:, None, :3, 3]
    grid = np.concatenate([rings, rings[:1]]) if is_loop else rings
    pieces = [shapes3d.grid_triangles(np.concatenate([grid, grid[:, :1]], axis=1))]
    if not is_loop:
        end = triangulate(flat, np.arange(len(flat)), np.array([len(flat)]), quietly)
        pieces += [rings[0][end], rings[-1][end[:, ::-1]]]
    triangles = np.concatenate(pieces)
    triangles = triangles[np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]).any(axis=1)]
    is_inside_out = np.linalg.det(triangles - rings[0, 0]).sum() < 0
    return triangles[:, ::-1] if is_inside_out else triangles


def extruded(outline: Floats, front: float, back: float) -> Floats:
    """From one z to another."""
    return swept(outline, transform_of(np.eye(3), [(0, 0, front), (0, 0, back)]))


def spun(outline: Floats, degrees: float, sides: int) -> Floats:
    """Turned about the Y axis, from X toward -Z."""
    check_triangles(sides)
    is_loop = degrees >= 360
    angles = np.radians(degrees) * np.arange(sides if is_loop else sides + 1) / max(sides, 1)
    frames = np.tile(np.eye(4), (len(angles), 1, 1))
    frames[:, 0, 0], frames[:, 2, 0] = np.cos(angles), -np.sin(angles)
    return swept(outline, frames, is_loop)


def ball(sides: int, rings: int) -> Floats:
    """Of radius 1. The first of its `sides` begins on the X axis."""
    check_triangles(rings)
    angles = np.linspace(0, np.pi, max(rings, 2) + 1)
    return spun(np.column_stack([np.sin(angles).round(12), np.cos(angles)]), 360, sides)


def torus(inner_radius: float, outer_radius: float, sides: int, ring_sides: int) -> Floats:
    check_triangles(ring_sides)
    angles = np.linspace(0, 2 * np.pi, max(ring_sides, 3), endpoint=False)
    section = np.column_stack([np.cos(angles), np.sin(angles)]) * abs(outer_radius - inner_radius) / 2
    return spun(section + np.array([(inner_radius + outer_radius) / 2, 0]), 360, sides)


def starting_on_z(triangles: Floats) -> Floats:
    """A quarter turn about Y, for the round shapes whose first side begins on the Z axis."""
    return triangles[..., ::-1] * (-1, 1, 1)


def along_path(outline: Floats, curve: SampledCurve, polygon: Properties) -> Floats:
    """A CSGPolygon in Path mode, in the curve's own space. The outline is set down at even steps, facing along it."""
    interval, is_loop = max(polygon.number("path_interval", 1), 0.001), bool(polygon.get("path_joined"))
    if polygon.get("path_interval_type", _BY_DISTANCE) == _BY_DISTANCE:
        count = max(int(np.ceil(curve.length / interval - 1e-6)), 1) + 1
    else:
        count = max(int(np.ceil(curve.control_points / interval)), 2)
    check_triangles(2 * count * len(outline))
    distances = np.linspace(0, curve.length, count)
    points = curve.at(distances)
    rotation = polygon.get("path_rotation", _FOLLOWS_THE_TILT)
    if rotation == _KEEPS_ITS_FACING:
        forward = np.tile([0.0, 0.0, -1.0], (count, 1))
    elif polygon.get("path_rotation_accurate"):
        forward = curve.directions(distances)
    else:  # from the step before to the step after
        padded = np.concatenate([points[-1:] if is_loop else points[:1], points, points[-1:]])
        forward = unit(padded[2:] - padded[:-2])
    ups = curve.up_vectors(distances) if rotation == _FOLLOWS_THE_TILT else UP
    right = unit(np.cross(forward, ups))
    right[~right.any(axis=1)] = (1, 0, 0)  # where the path runs straight up
    frames = transform_of(np.stack([right, np.cross(right, forward), -forward], axis=2), points)
    kept = _corners(points, polygon.number("path_simplify_angle", 0))
    return swept(outline, frames[kept], is_loop)


def _corners(points: Floats, simplify_degrees: float) -> list[int]:
    """The points that stay when steps that bend by less than this angle are joined."""
    directions = unit(np.diff(points, axis=0))
    least = np.cos(np.radians(simplify_degrees))
    kept = [0]
    for index in range(1, len(directions)):
        if simplify_degrees <= 0 or directions[kept[-1]] @ directions[index] <= least:
            kept.append(index)
    return [*kept, len(points) - 1]
