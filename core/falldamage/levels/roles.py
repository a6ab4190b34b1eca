"""What a layer, value, class, texture or node is, guessed from its name."""

import re

from falldamage.model.levels import Role

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")

# The first line with a matching word decides. Two or three neighbouring words also count as one: "no fall damage".
_ROLES = [
    (Role.NO_FALL_DAMAGE, "nofalldamage nofalldmg nofall nodamage softlanding safelanding cushion haystack"),
    (Role.IGNORE, "nocollision nocollide nocol noclip nonsolid navmesh skybox skydome illusionary"),
    (Role.KILL, "kill killing killz killzone killbox killplane killvolume death deathzone deadly lethal instakill"),
    (Role.KILL, "lava slime acid hazard spike donttouch outofbounds"),
    (Role.WATER, "water waterfall liquid ocean sea lake river pond"),
    (Role.ONE_WAY, "oneway jumpthrough jumpthru passthrough dropthrough semisolid"),
    (Role.SOLID, "collision collider collide col colonly convcol convcolonly solid"),
    (Role.IGNORE, "ladder trigger decal decor decoration background foreground parallax"),
    (Role.SOLID, "ground floor terrain wall platform"),
]
_STARTS = {"spawn", "spawnpoint", "playerspawn", "playerstart", "start", "startpoint", "player", "hero"}
_NOT_STARTS = {"enemy", "monster", "mob", "npc", "item", "pickup", "weapon", "ammo", "clip", "death", "kill"}
_THINGS = (
    "tower tank pipe wheel mill bridge house room hall cave temple level area bed bank shore side island cliff rock "
    "stone brick concrete tile wall stair ramp roof platform pillar"
)
_FILLERS = "zone volume box plane surface brush brushes layer group mesh marker point area info trigger the"


def _split(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name[:200].replace("'", ""))]


def words(name: str) -> set[str]:
    """The words of a name in lower case, also without a plural s, and run together in twos and threes."""
    single = _split(name)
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


def guess_role_of_body(name: str) -> Role | None:
    """For a mesh, which is a thing rather than a marking: a Water Tower and a Lava Rock are solid."""
    role = guess_role(name)
    return Role.SOLID if role in (Role.WATER, Role.KILL) and words(name) & set(_THINGS.split()) else role


def _essence(name: str) -> set[str]:
    """A name as one word, without numbers and such words as "zone", also without a plural s."""
    single = _split(name)
    whole = "".join(word for word in single if word.removesuffix("s") not in _FILLERS.split())
    return {whole, whole.removesuffix("s")}


def guess_role_strictly(name: str) -> Role | None:
    """For a name over many things, such as a group's, which counts only if it says nothing else: not Lava Caves."""
    essence = _essence(name)
    return next((role for role, marks in _ROLES if not essence.isdisjoint(marks.split())), None)


def is_only_a_start(name: str) -> bool:
    """Whether a mesh with this name is a mere marker, unlike a Start Platform."""
    return not _essence(name).isdisjoint(_STARTS)


def is_start(name: str) -> bool:
    """Whether a marker with this name is where the player begins."""
    found = words(name)
    return bool(found & _STARTS) and not found & _NOT_STARTS
