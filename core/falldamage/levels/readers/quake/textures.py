"""What a brush is, by its textures.

The tool textures mean what the games' own files say: Quake 3's common.shader, Doom 3's invisible.mtr and Source's
materials/tools. So Quake 3's weapclip is solid and its nodraw is not, while Source's nodraw and Quake's skip are.
"""

import re
from functools import lru_cache

from falldamage.levels.guessing import keys
from falldamage.levels.guessing.facts import Clue
from falldamage.levels.guessing.keys import split_off
from falldamage.levels.guessing.names import role_of, role_of_group, role_of_liquid
from falldamage.levels.level import Part
from falldamage.model.levels import Role

# These patterns match a whole texture in lower case, with its last folder.
_NOT_SOLID = re.compile(
    r"(.*/)?(hint(skip|local)?|origin|(aaa)?trigger|(area|cluster|anti|vis)portal|donotenter(_?large)?|nodrop|lightgrid"
    r"|fog.*|(monster|bot|npc|moveable|ik)_?clip|clip_?mon(ster)?|contentempty)"
    r"|(weap|weapon|missile)_?clip"
    r"|common/(skip|nodraw(nonsolid)?|trig\w+|shadow2?|speaker|particle)|editor/aas\w+"
    r"|(sfx|fogs?|liquids)/\w*fog\w*|fogs/.*|sfx/(beam|flame|xflame|spawnbeam)\w*"
    r"|tools/tools(trigger\w*|hint|skip|areaportal|occluder|origin|fog\w*|block_?(light|los)|(npc|grenade|drone)clip)"
)
_LADDER = re.compile(r"common/(ladder\w*|\w*_ladder)|tools/(toolsinvisibleladder\w*|climb\w*)")
_LIQUID = re.compile(
    r"(.*/)?[*!].*|.*liquid[^/]*/.*|contentwater|common/(nodraw_?)?(water|lava|slime)_?(caulk)?"
    r"|(nature|dev|water)/(\w+_)?(water|toxicslime|slime|sewer_water)(?!fall|_?tower)\w*"
)
_HIDES_A_FACE = re.compile("skip|null|nodraw|caulk")
_CONTENTS = [  # Quake 2's flags
    (0x18, "lava or slime", Role.KILL),
    (0x20, "water", Role.WATER),
    (0x10000, "player clip", Role.SOLID),
    (0x1028040, "not solid", Role.IGNORE),  # origin, monster clip, area portal and mist
]
_LONGEST_NAME = 200
_LADDER_FLAG = 0x20000000


@lru_cache(maxsize=4096)
def texture_role(texture: str) -> Role:
    """Only a marked name is a liquid, since plenty of walls have water or lava in theirs."""
    texture = texture[-_LONGEST_NAME:]
    path = "/".join(texture.lower().split("/")[-2:])
    name = path.rpartition("/")[2]
    if _NOT_SOLID.fullmatch(path):
        return Role.IGNORE
    if _LIQUID.fullmatch(texture.lower()) or _LIQUID.fullmatch(path):
        return role_of_liquid(name)
    if _LADDER.fullmatch(path):
        return Role.LADDER
    if role_of(texture) is Role.NO_FALL_DAMAGE:
        return Role.NO_FALL_DAMAGE
    role = role_of_group(texture.rpartition("/")[2])
    return role if role and role not in (Role.IGNORE, Role.LADDER) else Role.SOLID


@lru_cache(maxsize=4096)
def texture_part(textures: tuple[str, ...], top: str, contents: int) -> Part:
    """A brush goes by a texture that makes it special, or else by the one on its top."""
    part = _by_flags(top, contents) or _by_names(textures, top)
    return split_off(part, "ladder", Role.LADDER, "its contents are a ladder") if contents & _LADDER_FLAG else part


def _by_flags(top: str, contents: int) -> Part | None:
    parts = (
        Part(f"{top} ({label})", role, 0, "texture", reason=f"its contents are {label}")
        for flags, label, role in _CONTENTS
        if contents & flags
    )
    return next(parts, None)


def _by_names(textures: tuple[str, ...], top: str) -> Part:
    # Skip and its kin only hide a face, so they decide only for a brush that has nothing else.
    shown = [texture for texture in textures if not _HIDES_A_FACE.search(texture.lower())]
    hidden_only = not shown and all(texture_role(texture) is not Role.SOLID for texture in textures)
    special = [texture for texture in (top, *textures) if _is_special(texture, hidden_only)]
    # One face of a liquid on a wall is a decoration.
    if special and (special[0] in (top, textures[0]) or all(texture in special for texture in shown)):
        return _part(special[0])
    part = _part(top)
    if part.role is Role.SOLID or all(texture_role(texture) is part.role for texture in shown or [""]):
        return part
    return split_off(part, "on a solid brush", Role.SOLID, "the other faces of its brush are solid")


def _part(texture: str) -> Part:
    return Part(texture, texture_role(texture), 0, "texture", reason=str(Clue("texture", texture)))


def _is_special(texture: str, hidden_only: bool) -> bool:
    role = texture_role(texture)
    if role is Role.IGNORE and _HIDES_A_FACE.search(texture.lower()) and "hint" not in texture.lower():
        return hidden_only
    return role is not Role.SOLID and not tells_too_little_for_a_key(texture)


def tells_too_little_for_a_key(texture: str) -> bool:
    """Such a texture gives a brush its role, but leaves it under the key that it would have had without one."""
    name = texture.rpartition("/")[2]
    return texture_role(texture) is role_of_group(name) and not keys.tells_alone(name)
