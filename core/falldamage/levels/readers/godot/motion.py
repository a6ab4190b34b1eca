"""Where nodes travel, as far as the scene says: by an AnimationPlayer, or along a Path2D or Path3D."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from falldamage.errors import quote
from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.level import Floats
from falldamage.levels.readers import platforms
from falldamage.levels.readers.godot.curves import sample_curve
from falldamage.levels.readers.godot.nodes import IDENTITY, PlacedNode, local_transform, matrix
from falldamage.levels.readers.godot.project import GodotProject
from falldamage.levels.readers.godot.resources import Resource, indexed, rows
from falldamage.levels.readers.misfits import refusing_misfits
from falldamage.levels.readers.unread import Gap

_POSITIONS = ("position", "translation", "global_position", "global_translation", "transform", "transform:origin")
_PLAYS_BACKWARD = re.compile(r"""play_?backwards\(\s*(?:&?["']([^"'\n]*))?""", re.IGNORECASE)
"""A call in GDScript or C#, and the animation's name if it is written out."""
_MOST_IN_A_PLATFORM = 12
"""A scene with more nodes at its top is a piece of the level, and not one platform."""
_CURVE_STEPS = 8
_AT_REST = 1e-3
PIXELS_PER_METRE_WITHOUT_TILES = 32


class NodeMotion(NamedTuple):
    offsets: Floats
    """The corners of the path in the world, as offsets from where the scene has the node."""
    starts_by_itself: bool
    """False for an animation that waits for a script to play it, as a trapdoor's does."""
    falls: bool = False
    """It waits for a script, and then only goes down: none of the node's animations could carry a rider up."""


def find_motions(
    everything: list[PlacedNode], project: GodotProject
) -> tuple[dict[PlacedNode, NodeMotion], dict[PlacedNode, list[Gap]]]:
    """A node that is listed takes all below it along.

    Also returns the animations and curves that could not be read, by the node whose family they could move.
    """
    motions: dict[PlacedNode, NodeMotion] = {}
    unknown: dict[PlacedNode, list[Gap]] = {}
    rising: set[PlacedNode] = set()
    for placed in everything:
        if placed.node.kind not in ("AnimationPlayer", "PathFollow"):
            continue
        with refusing_misfits(f"The node {quote(placed.node.name)}"), project.builder.unread.aside() as gaps:
            found = _animated(placed, project) if placed.node.kind == "AnimationPlayer" else _following(placed, project)
            for target, motion, rises in found:
                rising.update([target] if rises else [])
                corners = _corners(motion.offsets)
                if len(corners) > 1 and (target not in motions or _rank(motion) > _rank(motions[target])):
                    motions[target] = motion._replace(offsets=corners)
        if gaps and (moved := _animated_root(placed) if placed.node.kind == "AnimationPlayer" else placed):
            unknown.setdefault(moved, []).extend(gaps)
    motions |= {target: motions[target]._replace(falls=False) for target in rising & motions.keys()}
    for placed in everything:
        if placed.node.kind == "RemoteTransform" and placed.node.get("update_position", True):
            pushed, leader = placed.find(placed.node.get("remote_path", "")), motion_of(placed, motions)
            if pushed and leader:
                motions[pushed] = leader._replace(offsets=leader.offsets + placed.origin - pushed.origin)
    return motions, unknown


def motion_of(placed: PlacedNode, motions: dict[PlacedNode, NodeMotion]) -> NodeMotion | None:
    return next((motions[each] for each in (placed, *placed.ancestors()) if each in motions), None) if motions else None


def with_holder(platform: PlacedNode) -> list[PlacedNode]:
    """A platform, and its parent if that is there to move it: a Path, or the root of a scene with no other body."""
    above = platform.parent
    if above is None or above.parent is None:
        return [platform]
    is_own_scene = above.node.sources and not platform.node.sources and len(above.children) <= _MOST_IN_A_PLATFORM
    is_alone = is_own_scene and sum(each.node.kind.endswith("Body") for each in above.children.values()) == 1
    return [platform, above] if is_alone or above.node.kind == "Path" else [platform]


def guess_path(platform: PlacedNode, project: GodotProject) -> Floats | None:
    """For a platform that a script moves: the offsets that a Path, a setting or some markers beside it suggest."""
    holders = with_holder(platform)
    nearby = [each for holder in holders for each in (holder, *holder.children.values())]
    for path in (each for each in nearby if each.node.kind == "Path"):
        if curve := sample_curve(project.resource(path.node.get("curve")), _CURVE_STEPS):
            return _corners((curve.points - curve.points[0]) @ path.transform[:3, :3].T)
    for key, value in (pair for holder in holders for pair in holder.node.values.items()):
        if key.lower().replace("_", "") in v.TRAVELS and isinstance(value, tuple) and len(value) in (2, 3):
            return np.array([(0, 0, 0), (*value, 0)[:3]], dtype=np.float64)
    stops = [each.origin - platform.origin for each in nearby if each.node.kind == "Marker"]
    return _corners(np.array([(0, 0, 0), *stops], dtype=np.float64)) if stops else None


def _rank(motion: NodeMotion) -> tuple[bool, float]:
    return motion.starts_by_itself, float(np.ptp(motion.offsets, axis=0).sum())


def _corners(points: Floats) -> Floats:
    """Without pauses, points on a straight stretch, and a way back that only retraces the way there."""
    points = points[np.r_[True, np.abs(np.diff(points, axis=0)).max(axis=1, initial=0) > _AT_REST][: len(points)]]
    if len(points) > 2:
        steps = np.diff(points, axis=0)
        steps /= np.linalg.norm(steps, axis=1, keepdims=True)
        points = points[np.r_[True, (steps[1:] * steps[:-1]).sum(axis=1) < 1 - 1e-6, True]]
    retraces = np.allclose(points, points[::-1], atol=_AT_REST)
    corners: Floats = points[: len(points) // 2 + 1] if retraces else points
    return corners


def _following(follower: PlacedNode, project: GodotProject) -> Iterator[tuple[PlacedNode, NodeMotion, bool]]:
    path = follower.parent
    if path and (curve := sample_curve(project.resource(path.node.get("curve")), _CURVE_STEPS)):
        in_world = curve.points @ path.transform[:3, :3].T + path.origin
        yield follower, NodeMotion(in_world - follower.origin, starts_by_itself=True), True


def _animated_root(player: PlacedNode) -> PlacedNode | None:
    return player.find(player.node.get("root_node", ".."))


def _animated(player: PlacedNode, project: GodotProject) -> Iterator[tuple[PlacedNode, NodeMotion, bool]]:
    """Each node that each animation moves, how, and whether that could carry a rider up."""
    root = _animated_root(player)
    for name, animation in _animations(player, project) if root else ():
        moves: dict[PlacedNode, list[tuple[int, Floats, Floats]]] = {}
        global_targets = set()
        for track in indexed(animation.values, "tracks/").values():
            path, _, animated = str(track.get("path", "")).partition(":")
            keys = list(_position_keys(track, animated)) if track.get("enabled", True) else []
            if keys and root and (target := root.find(path)):
                moves.setdefault(target, []).extend(keys)
                if animated.startswith("global_"):
                    global_targets.add(target)
        for target, tracks in moves.items():
            is_global = target in global_targets
            rest = target.origin if is_global else local_transform(target.node)[:3, 3]
            times = np.unique(np.concatenate([times for _, times, _ in tracks]))
            positions = np.tile(rest, (len(times), 1))
            for axis, key_times, values in tracks:
                positions[:, axis] = np.interp(times, key_times, values)
            above = IDENTITY if is_global or not target.parent else target.parent.transform
            plays = name == player.node.get("autoplay")
            offsets = (positions - rest) @ above[:3, :3].T
            metres = offsets / -PIXELS_PER_METRE_WITHOUT_TILES if target.node.axes == 2 else offsets
            repeats = animation.get("loop_mode", animation.get("loop"))
            falls = not plays and not repeats and platforms.drops(metres)
            comes_back = falls and _is_played_backward(name, player, target, project)
            rises = platforms.climbs(-times[::-1], metres[::-1]) if comes_back else platforms.climbs(times, metres)
            yield target, NodeMotion(offsets, plays, falls), rises


def _is_played_backward(animation: str, player: PlacedNode, platform: PlacedNode, project: GodotProject) -> bool:
    """As a lift's way down is. Only the platform's own script may leave out the name: a level's also fades pictures."""
    if not any(each.node.kind.endswith("Body") for each in platform.family()):
        return False
    for placed in dict.fromkeys((platform, player, *player.ancestors())):
        names = _PLAYS_BACKWARD.findall(project.script_text(placed.node.get("script")))
        if animation in names or ("" in names and placed in (player, *with_holder(platform))):
            return True
    return False


def _animations(player: PlacedNode, project: GodotProject) -> Iterator[tuple[str, Resource]]:
    """Godot 3 lists the animations. Godot 4 lists libraries of them: in one dictionary, or since 4.6 one by one."""
    values = player.node.values
    saved = {key.removeprefix("anims/"): value for key, value in values.items() if key.startswith("anims/")}
    libraries = {key.removeprefix("libraries/"): value for key, value in values.items() if key.startswith("libraries/")}
    for prefix, value in (player.node.get("libraries", {}) | libraries).items():
        if library := project.resource(value):
            saved |= {f"{prefix}/{name}".lstrip("/"): each for name, each in library.get("_data", {}).items()}
    for name, value in saved.items():
        if name != "RESET" and (animation := project.resource(value)):
            yield name, animation


def _position_keys(track: dict[str, Any], animated: str) -> Iterator[tuple[int, Floats, Floats]]:
    """For each axis of a position that the track moves: the axis, and the times and values of its keys."""
    kind, keys = track.get("type"), track.get("keys")
    whole, _, axis = animated.rpartition(":")
    is_one_axis = whole in _POSITIONS and axis in ("x", "y", "z")
    if keys is None:
        return
    if kind in ("position_3d", "transform") and not animated:  # after a colon would come a bone
        table = rows(keys, 5 if kind == "position_3d" else 12)  # time, easing, position, and in Godot 3 the rest
        times, values = table[:, 0], table[:, 2:5]
    elif kind == "bezier" and is_one_axis:
        times, values = rows(keys["times"], 1)[:, 0], rows(keys["points"], 5)[:, :1]  # a value and its two handles
    elif kind == "value" and (is_one_axis or animated in _POSITIONS) and len(keys["values"]):
        times, values = rows(keys["times"], 1)[:, 0], np.array(keys["values"], dtype=np.float64)
        values = np.array([matrix(each)[:3, 3] for each in values]) if animated == "transform" else values
    else:
        return
    if len(times):
        for index, column in enumerate(values.reshape(len(times), -1).T[:3]):
            yield "xyz".index(axis) if is_one_axis else index, times, column
