"""A .map file as a level: 32 units a metre, Z up."""

from collections import Counter
from pathlib import Path

import numpy as np

from falldamage.errors import InputError
from falldamage.files.text import decode
from falldamage.levels.arrays import Ints
from falldamage.levels.level import Floats, Part
from falldamage.levels.limits import Budget, check_triangles
from falldamage.levels.progress import Progress, stage
from falldamage.levels.quake.meaning import Folders, class_part, is_world, number, texture_part
from falldamage.levels.quake.shapes import brush_triangles, patch_triangles, planes_of
from falldamage.levels.quake.syntax import Entity, parse_map
from falldamage.levels.space.mesh import FARTHEST, MeshLevel, check_mesh
from falldamage.model.levels import Role, Up

UNITS_PER_METRE = 32
_ORIGIN_ABOVE_FEET = 24
_MOST_MARKERS = 1000


def read(path: Path, progress: Progress) -> MeshLevel:
    budget = Budget()
    entities, faces = parse_map(decode(budget.read(path)), stage(progress, 0, 0.6))
    brushes = [brush for entity in entities for brush in entity.brushes]
    if not brushes and not any(entity.patches for entity in entities):
        raise InputError("The level is empty: it has no brushes.")
    normal, distance = planes_of(faces)
    first = np.array([brush.first_face for brush in brushes], dtype=np.intp)
    sizes = np.array([len(brush.textures) for brush in brushes], dtype=np.intp)
    solids = brush_triangles(normal, distance, first, sizes, stage(progress, 0.6, 0.9))
    broken = len(brushes) - len(np.unique(solids.brush))

    folders, upward = Folders(entities), normal[:, 2].tolist()
    brush_parts, patch_parts, patches, in_game = [], [], [], []
    patched = 0
    for entity in entities:
        progress(0.9)
        folder = folders.part(entity)
        in_game.append(not folder or folder.role is not Role.IGNORE)
        for start, textures, contents in entity.brushes:
            rises = upward[start : start + len(textures)] or [0]
            textures = textures or ["none"]
            brush_parts.append(
                _part(entity, folder, texture_part(textures, textures[rises.index(max(rises))], contents))
            )
        for texture, controls in entity.patches:
            patches.append(patch_triangles(controls))
            patch_parts.append(_part(entity, folder, texture_part([texture], texture, 0)))
            check_triangles(patched := patched + len(patches[-1]))
    triangles = np.concatenate([solids.triangles, *patches])
    check_mesh(triangles)

    every = brush_parts + patch_parts
    counts, by_key = Counter(part.key for part in every), {part.key: part for part in every}
    parts = sorted(by_key.values(), key=lambda part: (part.role is Role.SOLID, part.kind, part.key))
    index = {part.key: at for at, part in enumerate(parts)}
    piece = np.concatenate(
        [solids.brush, *(np.full(len(patch), len(brushes) + at) for at, patch in enumerate(patches))]
    )
    owner = np.repeat(np.arange(len(entities)), [len(entity.brushes) for entity in entities])[solids.brush]
    spawns = [entity for entity, kept in zip(entities, in_game, strict=True) if kept and _is_spawn(entity.classname)]
    return MeshLevel(
        path=path,
        parts=tuple(part._replace(count=counts[part.key]) for part in parts),
        units_per_metre=UNITS_PER_METRE,
        up=Up.Z,
        starts=tuple((x, y, z - _ORIGIN_ABOVE_FEET) for x, y, z in filter(None, map(_origin, spawns)))[:_MOST_MARKERS],
        files=tuple(budget.files),
        notes=(f"Brushes that enclose nothing are left out: {broken} of {len(brushes)}.",) if broken else (),
        triangles=triangles,
        part=np.array([index[part.key] for part in every])[piece],
        shell=(piece < len(brushes)).astype(np.int8),
        passages=_passages(entities, solids.triangles, owner),
    )


def _part(entity: Entity, folder: Part | None, by_texture: Part) -> Part:
    """The first of these that is anything but solid decides: an omitted layer, the class, the texture, a group."""
    by_class = None if is_world(entity) else class_part(entity)
    omitted = folder if folder and folder.role is Role.IGNORE else None
    telling = (part for part in (omitted, by_class, by_texture, folder) if part and part.role is not Role.SOLID)
    return next(telling, by_class or by_texture)


def _is_spawn(classname: str) -> bool:
    return classname.startswith("info_player_") and "intermission" not in classname


def _origin(entity: Entity) -> tuple[float, float, float] | None:
    try:
        x, y, z = map(float, entity.properties.get("origin", "").split())
    except ValueError:
        return None
    return (x, y, z) if abs(x) + abs(y) + abs(z) < FARTHEST / 2 else None


def _passages(entities: list[Entity], triangles: Floats, owner: Ints) -> Floats:
    """Teleporters lead to their targets. A lift is built at the top of its travel, and is boarded below."""
    named = {entity.properties.get("targetname"): origin for entity in entities if (origin := _origin(entity))}
    movers = [at for at, entity in enumerate(entities) if entity.classname in ("trigger_teleport", "func_plat")]
    passages = []
    for at in movers[:_MOST_MARKERS]:
        entity, corners = entities[at], triangles[owner == at].reshape(-1, 3)
        if not len(corners):
            continue
        low, high = corners.min(axis=0), corners.max(axis=0)
        if entity.classname == "func_plat":
            low[2] = high[2] - abs(number(entity, "height", 0) or high[2] - low[2])
            passages.append([low, high, [*(low + high)[:2] / 2, high[2]]])
        elif target := named.get(entity.properties.get("target", "")):
            passages.append([low, high, target])
    return np.array(passages, dtype=np.float64).reshape(-1, 3, 3)
