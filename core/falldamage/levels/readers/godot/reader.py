"""A Godot scene as a level: its bodies, areas, grids and tiles, its player, and its markers."""

from pathlib import Path

import numpy as np

from falldamage.errors import quote
from falldamage.levels.guessing import keys
from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.facts import Facts, Nature, clues_from
from falldamage.levels.guessing.names import has, is_moving
from falldamage.levels.guessing.roles import guess_role
from falldamage.levels.level import Level
from falldamage.levels.progress import Progress, never_backward, stage
from falldamage.levels.readers.fbx.model import FbxParser
from falldamage.levels.readers.godot.art import add_art
from falldamage.levels.readers.godot.colliders import (
    BODIES,
    ColliderReader,
    GodotCollider,
    describe,
    has_collision,
    is_removed,
)
from falldamage.levels.readers.godot.instancing import SceneLibrary
from falldamage.levels.readers.godot.main_scene import borrow_player
from falldamage.levels.readers.godot.motion import (
    PIXELS_PER_METRE_WITHOUT_TILES,
    NodeMotion,
    find_motions,
    guess_path,
    motion_of,
    with_holder,
)
from falldamage.levels.readers.godot.nodes import MARKERS, PlacedNode
from falldamage.levels.readers.godot.placing import place_nodes
from falldamage.levels.readers.godot.player import find_players, scene_character
from falldamage.levels.readers.godot.project import GodotProject
from falldamage.levels.readers.godot.wiring import GodotWiring
from falldamage.levels.readers.marker_list import position
from falldamage.levels.readers.misfits import refusing_misfits
from falldamage.levels.readers.platforms import riding
from falldamage.levels.readers.scene_builder import SceneBuilder
from falldamage.levels.readers.scene_things import scene_things
from falldamage.model.levels import Role

_SHORTEST_RIDE = {2: 8, 3: 0.5}
"""In pixels and in metres. A floor that moves less only bobs, and is read where it stands."""
_RIGID_MODES_THAT_STAND = (1, 3)  # Godot 3's Static and Kinematic
_STATIC_WHEN_DISABLED = 1


def read(path: Path, progress: Progress) -> Level:
    builder = SceneBuilder(path)
    report = never_backward(progress)
    with refusing_misfits("The scene"), FbxParser(report) as fbx:
        project = GodotProject(builder, report)
        library = SceneLibrary(project, fbx)
        everything = place_nodes(library.open(project.scene_path, progress=stage(report, 0, 0.3)), library)
        players = find_players(everything)
        with builder.unread.aside():  # the preset's own body plays the level
            for player in players:
                builder.add_player(player.origin, scene_character(player, project))
        reader = ColliderReader(project)
        colliders = _colliders(everything, players, reader, project)
        _add_markers(everything, builder)
        _add_colliders(colliders, players[0] if players else borrow_player(everything[0], project, fbx), builder)
        if not any(each.body.nature is Nature.STATIC or each.body.path for each in colliders):
            builder.notes.append("Nothing in it collides: no StaticBody with a shape, CSG with Use Collision, or tile.")
        of_players = {each for player in players for each in player.family()}
        level = [each for each in everything if each not in of_players]
        builder.things = scene_things(level, GodotWiring(everything), builder.bodies)
        add_art(everything, players, project)
        heights = reader.art_tile_heights if builder.is_empty else reader.tile_heights
        tile_size = next((height for height, _ in heights.most_common() if 0 < height < 1e6), None)
        return builder.level(report, tile_size or PIXELS_PER_METRE_WITHOUT_TILES, tile_size)


def _colliders(
    everything: list[PlacedNode], players: list[PlacedNode], reader: ColliderReader, project: GodotProject
) -> list[GodotCollider]:
    unread = project.builder.unread
    motions, unknown_motions = find_motions(everything, project)
    colliders: list[GodotCollider] = []
    roaming = set(players)
    """What goes wherever a character or a prop goes, such as its hit box, is no part of the level."""
    for index, placed in enumerate(everything):
        if placed in roaming or placed.parent in roaming:
            roaming.add(placed)
            continue
        unread.count(placed.node.gaps)
        reader.report_plugin_terrain(placed)
        if has_collision(placed) and not is_removed(placed):
            project.progress(0.4 + 0.4 * index / len(everything))
            with refusing_misfits(f"The node {quote(placed.node.name)}"):
                body = _body(placed, None if placed.is_disabled else motion_of(placed, motions))
                if not body.path and guess_role(body).role is Role.MOVING:
                    body = _with_guessed_path(placed, body, project)
                colliders += reader.read(placed, _without_number(placed, body))
            if body.nature is Nature.LOOSE and placed.parent:
                roaming.add(placed)
    for moved, gaps in unknown_motions.items():
        if moved not in roaming and any(
            has_collision(each) or each.node.kind == "RemoteTransform" for each in moved.family()
        ):
            unread.count(gaps)
    return colliders


def _body(placed: PlacedNode, motion: NodeMotion | None) -> Facts:
    """Whether a node stands, carries the player, is pushed about, or is only an area."""
    node, body = placed.node, describe(placed)
    has_script = "script" in node.values
    if node.kind == "Area":
        return body._replace(nature=Nature.AREA)
    if placed.is_disabled and (node.get("disable_mode") == _STATIC_WHEN_DISABLED or node.kind != "RigidBody"):
        return body  # neither a script nor physics moves it
    is_named_a_platform = any(is_moving(name) or has(name, v.PLATFORM) for name in body.names)
    # Platforms are often characters, but a character that has a script and no such name is an enemy.
    walks = node.kind == "CharacterBody" and (has_script or not motion)
    is_frozen = node.get("freeze") or node.get("mode") in _RIGID_MODES_THAT_STAND
    tumbles = node.kind in ("RigidBody", "VehicleBody") and not is_frozen
    if (walks or tumbles) and not is_named_a_platform:
        return body._replace(nature=Nature.LOOSE)
    is_made_to_move = node.kind in ("AnimatableBody", "CharacterBody")
    only_bobs = motion and np.ptp(motion.offsets, axis=0).max() < _SHORTEST_RIDE[node.axes]
    if motion and not only_bobs and (motion.starts_by_itself or is_made_to_move or any(map(is_moving, body.names))):
        return riding(body, motion.offsets, motion.falls)
    is_driven = any("script" in each.node.values for each in with_holder(placed))
    return body._replace(nature=Nature.MOVING) if is_made_to_move and is_driven else body


def _with_guessed_path(placed: PlacedNode, body: Facts, project: GodotProject) -> Facts:
    offsets = guess_path(placed, project)
    if offsets is None or len(offsets) < 2:
        return body
    project.builder.note_about(body.title, "A script moves {}. Its path is guessed from its settings and nearby nodes.")
    return body._replace(path=[position(offset) for offset in offsets])


def _without_number(placed: PlacedNode, body: Facts) -> Facts:
    """Godot numbers the copies of a scene. Fifty coins are one row of the roles table, and not fifty."""
    is_copy = placed.node.sources or (placed.parent and placed.parent.node.sources and body.title != body.name)
    if is_copy and body.nature in (Nature.AREA, Nature.LOOSE) and not keys.names_a_goal(body):
        return body._replace(name=body.title.rstrip("0123456789_ ") or body.name)
    return body


def _add_colliders(colliders: list[GodotCollider], player: PlacedNode | None, builder: SceneBuilder) -> None:
    """What is on no layer that the player collides with, such as a wall for enemies, is only an area."""
    mask, layers = -1, -1
    if player:
        mask, layers = (int(player.node.number(f"collision_{name}", 1)) for name in ("mask", "layer"))
    standing = [each for each in colliders if each.body.nature in (Nature.STATIC, Nature.MOVING)]
    blocking = sum(len(each.geometry) for each in standing if each.layers & mask or each.mask & layers)
    if 2 * blocking < sum(len(each.geometry) for each in standing):
        mask = -1  # a player who would fall through most of the level gets its mask from a script
    for collider in colliders:
        body = collider.body
        is_a_collider = body.nature in (Nature.STATIC, Nature.MOVING, Nature.PASSABLE)
        if is_a_collider and not (collider.layers & mask or collider.mask & layers):
            body = body._replace(nature=Nature.AREA, path=(), falls=False, formerly=None)
            builder.note_about(body.title, "{} is on no layer that the player collides with, so it is not solid.")
        if collider.is_boundary:
            builder.add_boundary(body, *collider.geometry)
        elif collider.axes == 2:
            builder.add_2d(body, collider.geometry, collider.shape_count, collider.ups)
        else:
            builder.add(body, collider.geometry, collider.ups)


def _add_markers(everything: list[PlacedNode], builder: SceneBuilder) -> None:
    """Offer each node that only marks a place. Its name may make it a start or a goal."""
    holders: set[PlacedNode | None] = set()
    """Nodes with collision or markers below them. Spawn Points is a group, and not itself a start."""
    for placed in reversed(everything):
        if placed in holders or has_collision(placed) or placed.node.kind == "Marker":
            holders.add(placed.parent)
    closed: set[PlacedNode | None] = set()
    """Nodes in which names mean something else: a lift's Start and End, an enemy's Spawn Point, a menu's Exit."""
    for placed in everything[1:]:
        node = placed.node
        is_marker = node.kind in MARKERS and placed not in holders
        if placed.parent in closed or node.kind in BODIES - {"StaticBody"} or node.type in ("CanvasLayer", "Control"):
            closed.add(placed)
            continue
        if is_moving(node.name) or (is_marker and node.sources):
            closed.add(placed)
        if is_marker:
            is_unnamed = node.kind == "Marker" and node.name.startswith(("Marker", "Position", *"0123456789"))
            name = placed.parent.node.name if is_unnamed and placed.parent else node.name
            facts = describe(placed)._replace(name=name, tags=clues_from("group", node.groups), nature=Nature.POINT)
            builder.markers.offer(facts._replace(at_origin=not placed.origin.any()), placed.origin)
