"""Which object is the player, how large it is, and which scripts it has."""

import contextlib
import itertools
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from falldamage.errors import InputError
from falldamage.files.text import text_in
from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.names import has, is_player
from falldamage.levels.markers import AttachedScript, SceneCharacter
from falldamage.levels.readers import shapes2d
from falldamage.levels.readers.character.saved import MOST_NODES, may_hold_stats, saved_numbers
from falldamage.levels.readers.misfits import refusing_misfits
from falldamage.levels.readers.unity.assets import Assets
from falldamage.levels.readers.unity.colliders2d import primitive_outline
from falldamage.levels.readers.unity.colliders3d import round_size
from falldamage.levels.readers.unity.hierarchy import GameObject, Hierarchy
from falldamage.levels.readers.unity.objects import UnityObject
from falldamage.levels.readers.unity.records import AssetLink, vector, vectors
from falldamage.levels.readers.unity.scripts import script_names, scripts_of
from falldamage.levels.readers.unity.settings import ProjectSettings
from falldamage.levels.readers.unity.text_file import parse_records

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
    assets = settings.assets
    solid = [(each, owner) for owner in player.family() for each in owner.solid_colliders]
    body = player.component("Rigidbody2D", "Rigidbody")
    is_2d = any(each and each.kind.endswith("2D") for each in (body, *(collider for collider, _ in solid)))
    step = slope = None
    if controller := player.component("CharacterController"):
        radius, height, _ = round_size(controller, player)
        step, slope = (float(controller.get(key, math.nan)) for key in ("m_StepOffset", "m_SlopeLimit"))
        body, is_2d = None, False
    else:
        height, radius = _size(solid, is_2d)
    return SceneCharacter(
        height=_known(height or None),
        radius=_known(radius or None),
        step_height=_known(step),
        slope_limit=_known(slope and min(slope, 90)),
        gravity=_known(settings.gravity(is_2d)),
        gravity_scale=_gravity_scale(body),
        mass=_known(float(body.get("m_Mass", 1)) if body else None) or 1,
        steps_per_second=settings.steps_per_second(),
        name=player.name,
        scripts=tuple(_attached_scripts(player, assets)),
        folder=assets.project and assets.project / "Assets",
    )


def _gravity_scale(body: UnityObject | None) -> float:
    if body is None or body.is_on("m_IsKinematic") or body.is_on("m_BodyType") or not body.is_on("m_UseGravity", True):
        return 0
    return _known(abs(float(body.get("m_GravityScale", 1)))) or 0


def _size(solid: list[tuple[UnityObject, GameObject]], is_2d: bool) -> tuple[float, float]:
    """The height and the radius of the colliders together, such as a box above a circle."""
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
    return height, width / 2


def _attached_scripts(player: GameObject, assets: Assets) -> Iterator[AttachedScript]:
    for owner in itertools.islice(player.family(), MOST_NODES):
        for script in scripts_of(owner):
            values = {}
            for key in script.field_names():
                with contextlib.suppress(InputError, ValueError, TypeError):  # a script can save anything
                    values[key] = script.get(key)
            files = (assets.builder.path, script.scope.file.path)
            yield _attached(owner.name, values, files, owner is player, assets)
            for key, link in values.items():
                path = assets.own_path(AssetLink.of(link).guid)
                if path and path.suffix.lower() == ".asset" and may_hold_stats(path):
                    for fields in _scriptable_objects(path):
                        yield _attached(key, fields, (path,), owner is player, assets)


def _scriptable_objects(path: Path) -> list[dict[str, Any]]:
    with contextlib.suppress(InputError), refusing_misfits("It"):
        records = parse_records(path, text_in(path) or "").records.values()
        return [dict(each.fields) for each in records if each.kind == "MonoBehaviour"][:1]
    return []


def _attached(
    name: str, values: Mapping[str, Any], files: tuple[Path, ...], is_on_body: bool, assets: Assets
) -> AttachedScript:
    path = assets.own_path(AssetLink.of(values.get("m_Script")).guid)
    source = path if path and path.suffix.lower() == ".cs" else None
    return AttachedScript(name, source, saved_numbers(values), files, is_on_body)


def _known(value: float | None) -> float | None:
    return None if value is None or not 0 <= value < math.inf else round(float(value), 6)
