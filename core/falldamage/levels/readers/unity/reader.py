"""A Unity scene or prefab: its colliders are the level. Coordinates stay Unity's own. No script is run."""

from collections.abc import Callable
from operator import attrgetter
from pathlib import Path

import numpy as np

from falldamage.errors import quote
from falldamage.levels.guessing.facts import Facts, Nature
from falldamage.levels.level import Floats, Level
from falldamage.levels.limits import check_triangles
from falldamage.levels.mesh_level import check_points
from falldamage.levels.progress import Progress, never_backward, stage
from falldamage.levels.readers.facings import model_up
from falldamage.levels.readers.fbx.model import FbxParser
from falldamage.levels.readers.marker_list import box_around
from falldamage.levels.readers.misfits import refusing_misfits
from falldamage.levels.readers.scene_builder import SceneBuilder
from falldamage.levels.readers.scene_things import scene_things
from falldamage.levels.readers.unity.art import add_art
from falldamage.levels.readers.unity.assets import Assets
from falldamage.levels.readers.unity.colliders2d import pieces_2d
from falldamage.levels.readers.unity.colliders3d import triangles_3d
from falldamage.levels.readers.unity.contact import player_filter
from falldamage.levels.readers.unity.hierarchy import GameObject, Hierarchy, build_hierarchy
from falldamage.levels.readers.unity.meaning import BodyDescriber, is_simulated
from falldamage.levels.readers.unity.meshes import Meshes
from falldamage.levels.readers.unity.movers import Movers
from falldamage.levels.readers.unity.player import find_players, scene_character
from falldamage.levels.readers.unity.prefabs import TRANSFORMS, scene_objects
from falldamage.levels.readers.unity.settings import ProjectSettings
from falldamage.levels.readers.unity.strays import find_strays
from falldamage.levels.readers.unity.wiring import UnityWiring


def read(path: Path, progress: Progress) -> Level:
    progress = never_backward(progress)
    builder = SceneBuilder(path, mirrored=True)
    with FbxParser(progress) as fbx, refusing_misfits("The scene"):
        assets = Assets(builder, fbx, stage(progress, 0, 0.3))
        scene = assets.read(path)
        assets.index_project()
        objects = scene_objects(scene, assets, stage(progress, 0.3, 0.5))
        hierarchy = build_hierarchy(objects, builder, stage(progress, 0.5, 0.6))
        _add_scene(hierarchy, assets, stage(progress, 0.6, 0.8))
    return builder.level(progress)


def _add_scene(hierarchy: Hierarchy, assets: Assets, progress: Progress) -> None:
    builder, settings = assets.builder, ProjectSettings(assets)
    players = find_players(hierarchy, assets)
    for player in dict.fromkeys(players.values()):
        builder.add_player(player.position, scene_character(player, settings))
    of_players = {each for top in (*players, *players.values()) for each in top.family()}
    level = [each for each in hierarchy.objects if each not in of_players]
    carrying = _on_or_above(level, attrgetter("colliders"))
    movers = Movers(hierarchy, assets, _on_or_above(level, attrgetter("solid_colliders")))
    describer = BodyDescriber(assets, settings, movers, player_filter(list(players.values())))
    meshes, terrains = Meshes(assets), sum(bool(each.component("TerrainCollider")) for each in hierarchy.objects)
    bodies_3d: list[tuple[Facts, Floats, Floats]] = []
    count_3d = 0
    for done, owner in enumerate(level):
        progress(done / len(level))
        _count_gaps(owner, owner in carrying, builder)
        transform = owner.component("Transform")
        is_a_place = transform and (owner.source_file or not transform.scope.is_only_shown)
        if is_a_place and owner not in carrying and owner not in movers.waypoints:
            builder.markers.offer(describer.named(owner)._replace(nature=Nature.POINT), owner.position)
        for collider in owner.colliders:
            with refusing_misfits(f"The {collider.kind} of {quote(owner.name)}, in {collider.scope.file.path.name},"):
                if not is_simulated(collider, owner):
                    continue
                if collider.kind.endswith("2D"):
                    pieces, count, ups = pieces_2d(collider, owner, assets)
                    if len(pieces):
                        builder.add_2d(describer.describe(collider, owner), pieces, count, ups)
                elif len(triangles := triangles_3d(collider, owner, assets, meshes, terrains)):
                    check_triangles(count_3d := count_3d + len(triangles))
                    check_points(triangles)
                    bodies_3d.append((describer.describe(collider, owner), triangles, owner.transform))
    _add_3d(bodies_3d, [player.position for player in players.values()], builder)
    builder.things = scene_things(level, UnityWiring(hierarchy, describer, assets), builder.bodies)
    add_art(level, describer, meshes, assets)


def _count_gaps(owner: GameObject, has_colliders: bool, builder: SceneBuilder) -> None:
    """A model that is only art still gives its size and its turn to the colliders that are added to it."""
    transform = owner.component(*TRANSFORMS)
    if transform and (has_colliders or not transform.scope.is_only_art):
        builder.unread.count(transform.scope.gaps)


def _add_3d(bodies: list[tuple[Facts, Floats, Floats]], starts: list[Floats], builder: SceneBuilder) -> None:
    solids = [at for at, (body, *_) in enumerate(bodies) if body.nature is Nature.STATIC]
    strays = set()
    if solids:
        low, high = np.array([box_around(bodies[at][1][..., ::2]) for at in solids]).transpose(1, 0, 2)
        strays = set(np.array(solids)[find_strays(low, high, np.reshape(starts, (-1, 3))[:, ::2])].tolist())
    for at, (body, triangles, transform) in enumerate(bodies):
        if at in strays:
            builder.note_about(body.title, "Left out as small and far from the rest of the level: {}.")
        nature = Nature.LOOSE if at in strays else body.nature
        builder.add(body._replace(nature=nature), triangles, model_up(transform, triangles))


def _on_or_above(objects: list[GameObject], has: Callable[[GameObject], object]) -> set[GameObject]:
    """The objects that have something, and their ancestors."""
    found: set[GameObject] = set()
    for each in reversed(objects):  # children before their parents
        if has(each) or not found.isdisjoint(each.children):
            found.add(each)
    return found
