"""Which body is the player, and what the scene says about its size and how it moves."""

import itertools
import math

import numpy as np

from falldamage.levels import trapezoids
from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.facts import Facts
from falldamage.levels.guessing.names import has, is_moving, is_player
from falldamage.levels.markers import SceneCharacter
from falldamage.levels.readers.godot.colliders import ColliderReader, describe
from falldamage.levels.readers.godot.nodes import PlacedNode, SceneNode
from falldamage.levels.readers.godot.project import GodotProject

_GRAVITY = {(2, 3): 98, (2, 4): 980, (3, 3): 9.8, (3, 4): 9.8}
"""The defaults, by the number of axes and the version of Godot."""
_LEAST_GRAVITY = {2: 150, 3: 1.5}
"""A script with less adds its gravity at every frame, so the number is no acceleration."""


def find_players(everything: list[PlacedNode]) -> list[PlacedNode]:
    """The bodies that are named so. Or else the one that carries the camera, or the only one that is a character."""
    bodies = [each for each in everything if each.node.kind in ("CharacterBody", "RigidBody") and not each.is_disabled]
    names = {each: describe(each).names for each in bodies}
    bodies = [each for each in bodies if not has(names[each][0], v.NOT_PLAYERS)]
    characters = [each for each in bodies if each.node.kind == "CharacterBody"]
    # Its own name is better evidence than its scene's or its script's, which another character may share.
    for candidates, count in itertools.product((characters, bodies), (1, None)):
        if named := [each for each in candidates if any(map(is_player, names[each][:count]))]:
            return [each for each in named if not set(each.ancestors()).intersection(named)]
    bodies = [each for each in bodies if not any(has(name, v.NOT_PLAYERS, v.PLATFORM) for name in names[each])]
    holders = {above for placed in everything if placed.node.kind == "Camera" for above in placed.ancestors()}
    if filming := [placed for placed in bodies if placed in holders and not is_moving(placed.node.name)]:
        return filming[:1]
    scripted = [each for each in bodies if each.node.kind == "CharacterBody" and "script" in each.node.values]
    controlled = [each for each in scripted if any(has(name, v.MAYBE_CONTROLLED) for name in names[each])]
    return controlled if len(controlled) == 1 else []


def scene_character(player: PlacedNode, project: GodotProject) -> SceneCharacter:
    """In the scene's units. A script's own settings are saved only where they differ from its defaults."""
    node = player.node
    colliders = ColliderReader(project).read(player, Facts(node.name))
    geometry = [each.geometry for each in colliders if not each.is_boundary]
    height = radius = None
    if geometry:
        pieces = np.concatenate(geometry)
        points = trapezoids.extent(pieces) if node.axes == 2 else pieces.reshape(-1, 3) - player.origin
        if node.axes == 3:  # measured along the body's own axes, so that the way it faces adds nothing
            basis = player.transform[:3, :3]
            points = points @ (basis / np.linalg.norm(basis, axis=0))
        size = np.ptp(points, axis=0)
        height, radius = _positive(size[1]), _positive(size[::2].max() / 2)
    slope_limit = None
    if node.type.startswith("CharacterBody"):  # in Godot 3 it is an argument in the script
        slope_limit = round(math.degrees(node.number("floor_max_angle", math.pi / 4)), 2)
    step_height = _setting(node, v.STEP_HEIGHTS)
    return SceneCharacter(height, radius, step_height, slope_limit, _gravity(node, project))


def _gravity(node: SceneNode, project: GodotProject) -> float | None:
    """The script's own, or else the project's."""
    own = _setting(node, v.GRAVITY)
    if own and own >= _LEAST_GRAVITY[node.axes]:
        return own
    if project.root is None:
        return None
    key = f"physics/{node.axes}d/default_gravity"
    of_project = _positive(project.settings.get(key, _GRAVITY[node.axes, node.version]))
    return of_project and of_project * (_setting(node, v.GRAVITY_SCALES) or 1)


def _setting(node: SceneNode, names: v.Words) -> float | None:
    """A number that the player's script exports under one of these names, in any spelling."""
    return next((_positive(value) for key, value in node.values.items() if key.lower().replace("_", "") in names), None)


def _positive(value: object) -> float | None:
    """Scripts write gravity with either sign. Single precision leaves noise after the fourth decimal."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return round(abs(float(value)), 4) if 0 < abs(value) < 1e9 else None
