"""What a brush is, by the conventions of Quake and its descendants."""

import re
from functools import lru_cache

from falldamage.levels.level import Part
from falldamage.levels.quake.syntax import Entity
from falldamage.levels.roles import guess_role, guess_role_strictly
from falldamage.model.levels import Role

_WORLD = re.compile(r"worldspawn|func_group|func_detail(?!_illusionary).*|")
# Doors open, and the rest is never solid.
_NOT_SOLID = re.compile(r"trigger_.*|.*illusionary.*|func_(door.*|ladder|areaportal|.*gate|.*zone|monsterclip|vis.*)")
_NOT_SOLID_TEXTURE = re.compile(
    r"hint(skip)?|origin|(aaa)?trigger|areaportal|clusterportal|donotenter|nodrop|lightgrid|fog.*|"
    r"(monster|bot|weap|weapon|missile)_?clip|clip_?mon(ster)?"
)
_CONTENTS = [  # Quake 2's flags
    (0x18, "lava or slime", Role.KILL),
    (0x20, "water", Role.WATER),
    (0x10000, "player clip", Role.SOLID),
    (0x1028040, "not solid", Role.IGNORE),  # origin, monster clip, area portal and mist
]
_MILD_DAMAGE = 20


def number(entity: Entity, key: str, default: float) -> float:
    try:
        value = float(entity.properties[key])
    except (KeyError, ValueError):
        return default
    return value if abs(value) < 1e9 else default


def is_world(entity: Entity) -> bool:
    """Whether its brushes are compiled into the level itself, so that their textures say what they are."""
    return bool(_WORLD.fullmatch(entity.classname))


def class_part(entity: Entity) -> Part:
    name = entity.classname
    if name == "trigger_hurt":
        if (number(entity, "dmg", _MILD_DAMAGE) or _MILD_DAMAGE) < _MILD_DAMAGE:
            return Part(f"trigger_hurt (under {_MILD_DAMAGE} damage)", Role.IGNORE, 0, "class")
        return Part(name, Role.KILL, 0, "class")
    role = Role.KILL if name in ("trigger_void", "trigger_fall") else guess_role(name)
    if name == "func_water" and number(entity, "skin", -3) in (-4, -5):  # Half-Life's slime and lava
        return Part("func_water (slime or lava)", Role.KILL, 0, "class")
    if role in (None, Role.SOLID):
        role = Role.IGNORE if _NOT_SOLID.fullmatch(name) else Role.SOLID
    return Part(name, role or Role.SOLID, 0, "class")


@lru_cache(maxsize=4096)
def texture_role(texture: str) -> Role:
    """Only a marked name is a liquid, since plenty of walls have water or lava in theirs."""
    folder, _, name = texture.lower().rpartition("/")
    if name.startswith(("*", "!")) or "liquid" in folder:
        if re.search("lava|slime|acid|toxi", name):
            return Role.KILL
        return Role.IGNORE if re.search("tele|portal|laser", name) else Role.WATER
    if _NOT_SOLID_TEXTURE.fullmatch(name):
        return Role.IGNORE
    if guess_role(texture) is Role.NO_FALL_DAMAGE:
        return Role.NO_FALL_DAMAGE
    role = guess_role_strictly(texture.rpartition("/")[2])
    return role if role and role is not Role.IGNORE else Role.SOLID


def texture_part(textures: list[str], top: str, contents: int) -> Part:
    """A brush goes by a texture that makes it special, or else by the one on its top."""
    for flags, label, role in _CONTENTS:
        if contents & flags:
            return Part(f"{top} ({label})", role, 0, "texture")
    special = [texture for texture in (top, *textures) if texture_role(texture) is not Role.SOLID]
    # One face of a liquid on a wall is a decoration, but skip and its kin only hide the other faces.
    plain = [texture for texture in textures if not re.search("skip|null|nodraw|caulk", texture.lower())]
    if special and (special[0] in (top, textures[0]) or all(texture in special for texture in plain)):
        top = special[0]
    return Part(top, texture_role(top), 0, "texture")


class Folders:
    """TrenchBroom's layers and groups, which are func_group entities that the others point to."""

    def __init__(self, entities: list[Entity]) -> None:
        self._by_id = {entity.properties["_tb_id"]: entity for entity in entities if "_tb_id" in entity.properties}

    def _around(self, entity: Entity) -> list[Entity]:
        chain = [entity]
        while len(chain) < 64:  # a damaged file may have a loop
            properties = chain[-1].properties
            parent = self._by_id.get(properties.get("_tb_group") or properties.get("_tb_layer") or "")
            if parent is None:
                break
            chain.append(parent)
        return chain

    def part(self, entity: Entity) -> Part | None:
        """A layer that is left out of the game, or else the nearest layer or group whose name is a role."""
        found = None
        for folder in reversed(self._around(entity)):
            name = folder.properties.get("_tb_name", "Default Layer")
            kind = "group" if folder.properties.get("_tb_type") == "_tb_group" else "layer"
            if folder.properties.get("_tb_layer_omit_from_export") == "1":
                return Part(f"{name} (omitted {kind})", Role.IGNORE, 0, kind)
            if (role := guess_role_strictly(name)) and role not in (Role.SOLID, Role.IGNORE):
                found = Part(f"{name} ({kind})", role, 0, kind)
        return found
