"""What a layer, value, class, texture or node is, guessed from its name."""

import re

from falldamage.model.levels import Role

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")

# The first line with a matching word decides. Two or three neighbouring words also count as one: "no fall damage".
_ROLES = [
    (Role.NO_FALL_DAMAGE, "nofalldamage nofalldmg nofall nodamage softlanding safelanding cushion haystack"),
    (Role.IGNORE, "nocollision nocollide nocol noclip nonsolid navmesh waterfall skybox skydome illusionary"),
    (Role.KILL, "kill killing killz killzone killbox killplane killvolume death deathzone deadly lethal instakill"),
    (Role.KILL, "lava slime acid hazard spike donttouch outofbounds"),
    (Role.WATER, "water liquid ocean sea lake river pond"),
    (Role.ONE_WAY, "oneway jumpthrough jumpthru passthrough dropthrough semisolid"),
    (Role.SOLID, "collision collider collide col colonly convcol convcolonly solid"),
    (Role.IGNORE, "ladder trigger decal decor decoration background foreground parallax"),
    (Role.SOLID, "ground floor terrain wall platform"),
]
_STARTS = {"spawn", "spawnpoint", "playerspawn", "playerstart", "start", "startpoint", "player", "hero"}
_NOT_STARTS = {"enemy", "monster", "mob", "npc", "item", "pickup", "weapon", "ammo", "clip", "death", "kill"}


def words(name: str) -> set[str]:
    """The words of a name in lower case, also without a plural s, and run together in twos and threes."""
    single = [word.lower() for word in _WORD.findall(name[:200].replace("'", ""))]
    found = {"".join(single[at : at + count]) for count in (1, 2, 3) for at in range(len(single))}
    return found | {word.removesuffix("s") for word in found}


def guess_role(*names: str) -> Role | None:
    """The role that the first telling name suggests. Whole words count, so a Skill Room kills nobody."""
    for name in names:
        found = words(name)
        for role, marks in _ROLES:
            if not found.isdisjoint(marks.split()):
                return role
    return None


def is_start(name: str) -> bool:
    """Whether a marker with this name is where the player begins."""
    found = words(name)
    return bool(found & _STARTS) and not found & _NOT_STARTS
