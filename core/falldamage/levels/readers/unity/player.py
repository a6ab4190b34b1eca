"""Which object is the player, and how large it is."""

import math

import numpy as np

from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.names import has, is_player
from falldamage.levels.markers import SceneCharacter
from falldamage.levels.readers import shapes2d
from falldamage.levels.readers.unity.assets import Assets
from falldamage.levels.readers.unity.colliders2d import primitive_outline
from falldamage.levels.readers.unity.colliders3d import round_size
from falldamage.levels.readers.unity.hierarchy import GameObject, Hierarchy
from falldamage.levels.readers.unity.records import vector, vectors
from falldamage.levels.readers.unity.scripts import script_names
from falldamage.levels.readers.unity.settings import ProjectSettings

_BODIES = ("CharacterController", "Rigidbody", "Rigidbody2D")


def find_players(hierarchy: Hierarchy, assets: Assets) -> dict[GameObject, GameObject]:
    """For each object that is marked as the player, the one that moves. Only the best kind of mark counts."""
    tagged = [each for each in hierarchy.objects if each.tag == "Player"]
    bodies = [each for each in hierarchy.objects if each.component(*_BODIES)]
    for marked in (
        [each for each in tagged if _body(each)],
        [each for each in bodies if _is_named_player([each.name, each.prefab])],
        tagged,
        [each for each in bodies if _is_named_player([each.name, *script_names(each, assets)])],
        [each for each in hierarchy.objects if each.name.lower() in v.PLAYERS and (each.colliders or _body(each))],
        [each for each in bodies if each.component("CharacterController") and not has(each.name, v.NOT_PLAYERS)][:1],
    ):
        if marked:
            found = set(marked)
            tops = [each for each in marked if len(found.intersection(each.lineage())) == 1]
            return {each: _body(each) or each for each in tops}
    return {}


def _is_named_player(names: list[str]) -> bool:
    return not has(names[0], v.NOT_PLAYERS) and any(map(is_player, names))


def _body(marked: GameObject) -> GameObject | None:
    """The tag may be on a group around the moving object, or on a collider below it."""
    return next((each for each in (*marked.lineage(), *marked.family()) if each.component(*_BODIES)), None)


def scene_character(player: GameObject, settings: ProjectSettings) -> SceneCharacter:
    if controller := player.component("CharacterController"):
        radius, height, _ = round_size(controller, player)
        step, slope = (float(controller.get(key, math.nan)) for key in ("m_StepOffset", "m_SlopeLimit"))
        return _known(height, radius, step, min(slope, 90), settings.gravity(is_2d=False))
    solid = [(each, owner) for owner in player.family() for each in owner.solid_colliders]
    body = player.component("Rigidbody2D")
    is_2d = bool(body) or any(each.kind.endswith("2D") for each, _ in solid)
    gravity = settings.gravity(is_2d)
    if gravity and body:  # a script that does its own falling sets the scale to 0
        gravity *= abs(float(body.get("m_GravityScale", 1))) or 1
    # The colliders together make the body, such as a box above a circle.
    corners = []
    for collider, owner in solid:
        if collider.kind == "PolygonCollider2D":
            points = [point for path in collider["m_Points"]["m_Paths"] for point in path]
            corners += [vectors(points, "xy") * owner.scale[:2] + owner.position[:2]] if points else []
        elif is_2d:
            corners += primitive_outline(collider, owner)
        elif collider.kind in ("BoxCollider", "SphereCollider", "CapsuleCollider"):
            middle = owner.position + owner.transform[:3, :3] @ vector(collider["m_Center"])
            if collider.kind == "BoxCollider":
                size = (np.abs(vector(collider["m_Size"])) * owner.scale)[:2]
            else:
                radius, length, axis = round_size(collider, owner)
                size = np.array([2 * radius, length if axis == 1 else 2 * radius])
            corners.append(shapes2d.rectangle(*size) + middle[:2])
    width, height = np.ptp(np.concatenate(corners), axis=0) if corners else (0, 0)
    return _known(height or None, width / 2 or None, None, None, gravity)


def _known(*values: float | None) -> SceneCharacter:
    return SceneCharacter(
        *(None if each is None or not 0 <= each < math.inf else round(float(each), 6) for each in values)
    )
