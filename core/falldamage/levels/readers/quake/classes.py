"""What a brush is, by the class of its entity."""

import re

from falldamage.levels.guessing.facts import Clue, Facts, Nature, tidy
from falldamage.levels.guessing.keys import split_off
from falldamage.levels.guessing.roles import Guess, guess_role
from falldamage.levels.level import Floats, Part
from falldamage.levels.readers.quake.entities import Entity, Targets
from falldamage.levels.readers.quake.games import DOOM_3, HALF_LIFE, QUAKE, QUAKE_2, QUAKE_3, SOURCE, BrushGame
from falldamage.model.levels import Role

_WORLD = re.compile(r"worldspawn|func_group|func_detail(?!_illusionary|_blocker).*|")
# Doors open, and the rest is never solid.
_NOT_SOLID = re.compile(
    r"(trigger|env|info|game|target)_.*|.*illusionary.*|momentary_door|color_correction_volume"
    r"|func_(door.*|.*portal.*|.*gate|.*zone|monsterclip|vis.*|occluder|clip_vphysics|vehicleclip|dust.*|smoke.*"
    r"|precipitation.*|bomb_target|hostage_rescue|respawn.*|regenerate|no(build|grenades)|nav_.*|friction|.*controls"
    r"|mortar_field|detail_blocker|aas_.*|killbox|areaportal)"
)
_SOLID = re.compile(
    r"func_(wall.*|static|brush|button|rot_button|plat.*|.*train|rotating|bobbing|pendulum|conveyor|movelinear|lod"
    r"|elevator|breakable.*|explosive|pushable|physbox.*|reflective_glass|monitor|healthcharger|recharge)"
)
_BREAKS = ("func_breakable", "func_breakable_surf", "func_explosive", "func_fracture")
_MILD_DAMAGE = 20
"""A second. The player can cross what hurts less."""
_HURTS_A_SECOND, _HURTS_SLOWLY = 10, 16
"""Quake 2 and 3 hurt at every frame, unless the trigger has the second of these as a flag."""
_IN_NO_SKILL = 0x700
_THICKEST_BARRIER = 32
_WALL_STARTS_ON, _ONLY_BREAKS_ON_TRIGGER = 4, 1
_HALF_LIFE_NOT_SOLID = {"func_wall_toggle": 1, "func_rot_button": 1, "func_conveyor": 2, "func_rotating": 64}
_HALF_LIFE_NOT_SOLID |= dict.fromkeys(["func_door", "func_train", "func_tracktrain", "func_pendulum"], 8)
_NOT_SOLID_FLAGS = {
    HALF_LIFE: _HALF_LIFE_NOT_SOLID,
    SOURCE: _HALF_LIFE_NOT_SOLID
    | {
        "func_door": 4 | 8,
        "func_movelinear": 8,
        "func_tanktrain": 8,
        "momentary_rot_button": 1,
        "func_physbox": 0x4000,
    },
}
"""By game and class, the spawn flags that let the player through: Not Solid, Passable, Starts Invisible, Debris."""
_SOURCE_FOR_PLAYERS = 1 | 64
_HALF_LIFE_NOT_FOR_PLAYERS = {"trigger_teleport": 2, "trigger_hurt": 8}


def is_world(entity: Entity) -> bool:
    """Whether its brushes are compiled into the level itself, so that their textures say what they are."""
    return bool(_WORLD.fullmatch(entity.classname))


def is_solid_class(name: str) -> bool:
    return bool(_SOLID.fullmatch(name))


def is_deathmatch_only(entity: Entity, game: BrushGame) -> bool:
    """Whether it is left out of every single-player skill."""
    if game is DOOM_3:
        return all(entity.number(f"not_{skill}", 0) for skill in ("easy", "medium", "hard"))
    return game in (QUAKE, QUAKE_2) and entity.flags & _IN_NO_SKILL == _IN_NO_SKILL and not is_world(entity)


def acts_on_players(trigger: Entity, game: BrushGame) -> bool:
    if game is SOURCE and trigger.classname.startswith("trigger_"):
        return bool(trigger.flags & _SOURCE_FOR_PLAYERS) or "spawnflags" not in trigger.properties
    return not (game is HALF_LIFE and trigger.flags & _HALF_LIFE_NOT_FOR_PLAYERS.get(trigger.classname, 0))


def is_set_not_solid(entity: Entity, game: BrushGame) -> bool:
    if game is SOURCE and entity.classname == "func_lod":
        return entity.number("solid", 0) == 1  # its choices are 0 for Solid and 1 for Nonsolid
    return bool(entity.flags & _NOT_SOLID_FLAGS.get(game, {}).get(entity.classname, 0))


def class_part(entity: Entity, box: Floats, game: BrushGame, targets: Targets) -> Part:
    """`box` is the lowest and the highest corner of its brushes."""
    name = entity.classname
    if name == "trigger_hurt":
        return _hurt_part(entity, game)
    if name == "func_water" and entity.number("skin", -3) in (-4, -5):  # Half-Life's slime and lava
        return Part("func_water (slime or lava)", Role.KILL, 0, "class", reason="its contents are slime or lava")
    part = _by_name(tidy(entity.text("classname")))
    if (target := targets.of(entity)) and name.startswith("trigger_") and target.classname == "target_kill":
        return split_off(part, "kills", Role.KILL, "it fires a target_kill")
    if part.role is Role.BOUNCE and target and target.classname == "target_push":
        return part._replace(role=Role.IGNORE, reason="it fires a target_push, which says where it throws")
    if part.role is not Role.SOLID:
        return part
    if game is SOURCE and name == "func_brush" and _is_passable(entity):
        return split_off(part, "not solid", Role.IGNORE, "it is set to be not solid")
    # What bars a doorway until it is broken or switched off is open, like a door. A floor that goes may be elsewhere.
    size = box[1] - box[0]
    is_barrier = size[:2].min() <= _THICKEST_BARRIER and size[:2].min() < size[2]
    is_removed = targets.is_removed(entity) or goes_when_fired(entity, game)
    if is_barrier and (is_removed or breaks(entity)):
        return split_off(part, "opens", Role.IGNORE, "it is a thin wall that breaks or is removed")
    return split_off(part, "vanishes", Role.MOVING, "a trigger removes it") if is_removed else part


def breaks(entity: Entity) -> bool:
    return entity.classname in _BREAKS


def goes_when_fired(wall: Entity, game: BrushGame) -> bool:
    """Whether it is there as play begins, and only a signal takes it away."""
    if game is QUAKE_2:
        goes = wall.classname == "func_explosive" or (wall.classname == "func_wall" and wall.flags & _WALL_STARTS_ON)
    else:
        is_toggled = game is HALF_LIFE and wall.classname == "func_wall_toggle" and not is_set_not_solid(wall, game)
        goes = is_toggled or (wall.classname == "func_breakable" and wall.flags & _ONLY_BREAKS_ON_TRIGGER)
    return bool(goes and wall.name)


def is_wall_that_goes(part: Part) -> bool:
    return part.key.endswith((" (opens)", " (vanishes)"))


def _by_name(classname: str) -> Part:
    """A game's own classes are often in CamelCase, such as DeathBlock, and their words count too."""
    name, facts = classname.lower(), Facts(classname, nature=Nature.BRUSH, named_by="class")
    guess, reason = guess_role(facts), str(Clue("class", classname))
    if name in ("trigger_void", "trigger_fall"):
        guess = Guess(Role.KILL, reason)
    elif is_solid_class(name):
        guess = Guess(Role.SOLID, reason)
    elif _NOT_SOLID.fullmatch(name) and (guess.role in (Role.SOLID, Role.MOVING) or name == "func_killbox"):
        guess = Guess(Role.IGNORE, "it is a door, and doors count as open" if "door" in name else reason)
    # Whether it moves is settled once its path is known.
    return guess._replace(role=Role.SOLID if guess.role is Role.MOVING else guess.role).part(name, 0, "class")


def _is_passable(brush: Entity) -> bool:
    """A func_brush's Solidity is 0 to follow whether it is enabled, 1 for never and 2 for always."""
    solidity = brush.number("solidity", 0)
    return solidity == 1 or (solidity == 0 and bool(brush.number("startdisabled", 0)))


def _hurt_part(entity: Entity, game: BrushGame) -> Part:
    part = Part("trigger_hurt", Role.KILL, 0, "class", reason=f"it does at least {_MILD_DAMAGE} damage a second")
    damage = entity.number("damage" if game is SOURCE else "dmg", 0) or game.hurt_damage
    if game is DOOM_3 and (named := entity.text("def_damage")):  # such as damage_triggerhurt_1000
        amount = re.search(r"\d{1,9}$", named)
        damage = int(amount[0]) if amount else damage if "pain" in named.lower() else _MILD_DAMAGE
    if game in (QUAKE_2, QUAKE_3) and not entity.flags & _HURTS_SLOWLY:
        damage *= _HURTS_A_SECOND
    if damage < _MILD_DAMAGE:
        mild = split_off(part, f"under {_MILD_DAMAGE} damage", Role.IGNORE, "it hurts too little to stop the player")
        # A role that is saved for the deadly ones never covered those whose dmg is mild.
        return mild._replace(former_keys=()) if entity.number("dmg", 0) else mild
    if entity.flags & game.hurt_off_flag or entity.number("startdisabled", 0):
        return split_off(part, "starts off", Role.IGNORE, "it is off until something turns it on")
    if not acts_on_players(entity, game):
        return split_off(part, "not for players", Role.IGNORE, "its flags leave out players")
    return part
