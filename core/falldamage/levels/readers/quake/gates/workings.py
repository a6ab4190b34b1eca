"""What sets an entity off, game by game. A door that is set off opens, and anything else fires its targets.

The rules are those of each game's source: Quake's doors.qc, buttons.qc, triggers.qc and plats.qc, Quake 2's g_func.c
and g_trigger.c, Quake 3's g_mover.c, and doors.cpp and buttons.cpp in Half-Life and Source.
"""

import re
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.names import has, is_moving
from falldamage.levels.readers.quake.classes import acts_on_players, breaks, goes_when_fired
from falldamage.levels.readers.quake.entities import Entity
from falldamage.levels.readers.quake.games import DOOM_3, HALF_LIFE, QUAKE, QUAKE_2, QUAKE_3, SOURCE, BrushGame
from falldamage.levels.readers.quake.gates.wires import A_DEATH, A_SHOT, Effect, unknown_entity


class Touched(Enum):
    """What the player goes to."""

    BUTTON = auto()
    TRIGGER = auto()
    ITEM = auto()
    DOOR = auto()


class Workings(NamedTuple):
    """How one entity behaves."""

    touched: Touched | None = None
    uses: int = 0
    """How often others must fire it to set it off. With 0 they never do."""
    unknown: str = ""
    """What else sets it off, such as a shot."""
    is_automatic: bool = False
    """It goes off as play begins."""
    is_once: bool = False
    item: str = ""
    """The class of the key that the player must hold to touch it, or else to use it."""
    waits_for: Effect | None = None
    """Nothing sets it off until it has had this."""
    needs_all: bool = False
    """It goes off once everything that fires it has done so."""


SILVER_KEY, GOLD_KEY = "item_key1", "item_key2"
_RELAY = Workings(uses=1)
_AUTOMATIC = Workings(is_automatic=True, is_once=True)
_BY_CLASS = {
    **dict.fromkeys(["trigger_relay", "target_relay", "target_delay", "multi_manager", "logic_relay"], _RELAY),
    **dict.fromkeys(["trigger_always", "trigger_auto", "logic_auto"], _AUTOMATIC),
    "multisource": Workings(uses=1, needs_all=True),
}
_DOORS = ("func_door", "func_door_rotating", "func_water", "func_movelinear")
_BUTTONS = ("func_button", "func_rot_button", "momentary_rot_button")
_TRIGGERS = ("trigger_once", "trigger_multiple", "trigger_secret")
_ITEM = re.compile(r"(item|weapon|ammo|key|holdable)_.*")

_QUAKE_GOLD, _QUAKE_SILVER, _QUAKE_NO_TOUCH, _QUAKE_ALWAYS_SHOT = 8, 16, 1, 16
_QUAKE_2_ALWAYS_SHOT, _QUAKE_2_NOT_PLAYER, _QUAKE_2_TRIGGERED, _QUAKE_2_TRAIN_ON = 1, 2, 4, 1
_HALF_LIFE_USE_ONLY, _HALF_LIFE_NO_CLIENTS = 256, 2
_DOOR_TOGGLES, _NO_USER_CONTROL = 32, 2
_SOURCE_USE_OR_TOUCH, _SOURCE_SHOT, _SOURCE_LOCKED, _SOURCE_RELAY_ONCE = 256 | 1024, 512, 2048, 1


def workings_of(team: Sequence[Entity], game: BrushGame) -> Workings:
    """`team` is one entity, or the leaves of a door."""
    entity = team[0]
    name = entity.classname
    if name in _DOORS:
        found = _DOOR_RULES[game](team)
    elif name in _BUTTONS:
        found = _button(entity, game)
    elif name in _TRIGGERS:
        found = _trigger(entity, game)
    elif name.startswith("func_plat") or re.fullmatch(r"func_\w*train", name):
        found = _RELAY if _waits(entity, game) else _AUTOMATIC
    else:
        found = _BY_CLASS.get(name) or _other(entity, game)
    if game is SOURCE:
        is_locked = name in (*_DOORS, *_BUTTONS) and entity.flags & _SOURCE_LOCKED
        if is_locked or entity.number("startdisabled", 0):
            found = found._replace(waits_for=Effect.UNLOCK)
        if name == "logic_relay":
            found = found._replace(is_once=bool(entity.flags & _SOURCE_RELAY_ONCE))
    return found


def is_own_door(entity: Entity) -> bool:
    """Whether it is of a game's own class, whose name says that it opens or moves."""
    name = entity.text("classname")
    is_standard = re.fullmatch(r"func_(door(_rotating|_secret)?|movelinear|plat(rot)?|\w*train)", entity.classname)
    return not is_standard and (has(name, v.GATES) or is_moving(name)) and not _touched_by_name(entity)


def _shot_if(condition: object) -> str:
    return A_SHOT if condition else ""


def _door(team: Sequence[Entity], opens_by_hand: bool, is_shot: bool = False) -> Workings:
    stays_open = team[0].number("wait", 0) < 0 and not team[0].flags & _DOOR_TOGGLES
    return Workings(Touched.DOOR if opens_by_hand else None, 1, _shot_if(is_shot), is_once=stays_open)


def _quake_2_door(team: Sequence[Entity]) -> Workings:
    is_shot = any(leaf.number("health", 0) for leaf in team)
    return _door(team, not team[0].name and not team[0].number("health", 0), is_shot)


def _quake_door(team: Sequence[Entity]) -> Workings:
    """The leader takes on the name and the health of any leaf, but not its key."""
    is_shot = any(leaf.number("health", 0) for leaf in team)
    keyed = [leaf for leaf in team if leaf.flags & (_QUAKE_GOLD | _QUAKE_SILVER)]
    if not (is_shot or team[0] in keyed or any(leaf.name for leaf in team)):
        return _door(team, True)
    if not keyed:
        return _door(team, False, is_shot)
    item = GOLD_KEY if keyed[0].flags & _QUAKE_GOLD else SILVER_KEY
    return _door(team, True, is_shot)._replace(item=item, is_once=True)


def _half_life_door(team: Sequence[Entity]) -> Workings:
    return _door(team, not team[0].name or bool(team[0].flags & _HALF_LIFE_USE_ONLY))


def _source_door(team: Sequence[Entity]) -> Workings:
    return _door(team, team[0].classname != "func_movelinear" and bool(team[0].flags & _SOURCE_USE_OR_TOUCH))


def _doom_3_door(team: Sequence[Entity]) -> Workings:
    """Its levels are run by scripts, which are not read."""
    waits = any(team[0].number(key, 0) for key in ("locked", "no_touch", "health"))
    return Workings(uses=1, unknown="a script") if waits else _door(team, True)


_DOOR_RULES: dict[BrushGame, Callable[[Sequence[Entity]], Workings]] = {
    QUAKE: _quake_door,
    QUAKE_2: _quake_2_door,
    QUAKE_3: _quake_2_door,
    DOOM_3: _doom_3_door,
    HALF_LIFE: _half_life_door,
    SOURCE: _source_door,
}


def _button(entity: Entity, game: BrushGame) -> Workings:
    is_shot = entity.number("health", 0) > 0
    if game is SOURCE:
        is_shot = is_shot or bool(entity.flags & _SOURCE_SHOT)
        is_pressed = bool(entity.flags & _SOURCE_USE_OR_TOUCH) or "spawnflags" not in entity.properties
    else:
        is_pressed = game is HALF_LIFE or not (is_shot or (game is QUAKE_2 and entity.name))
    return Workings(Touched.BUTTON if is_pressed else None, 1, _shot_if(is_shot), is_once=entity.number("wait", 0) < 0)


def _trigger(entity: Entity, game: BrushGame) -> Workings:
    is_once = entity.classname != "trigger_multiple" or entity.number("wait", 0) < 0
    found, flags = Workings(Touched.TRIGGER, 1, is_once=is_once), entity.flags
    if game is QUAKE and (entity.number("health", 0) or flags & _QUAKE_NO_TOUCH):
        return found._replace(touched=None, unknown=_shot_if(entity.number("health", 0)))
    if game is QUAKE_2 and flags & (_QUAKE_2_TRIGGERED | (entity.classname == "trigger_once")):
        found = found._replace(waits_for=Effect.USE, uses=0)  # a trigger_once also takes the flag 1 for that
    not_for_players = {QUAKE_2: _QUAKE_2_NOT_PLAYER, HALF_LIFE: _HALF_LIFE_NO_CLIENTS}.get(game, 0)
    if flags & not_for_players or not acts_on_players(entity, game) or entity.text("filtername"):
        return found._replace(touched=None, unknown="a trigger that may not be meant for the player")
    return found


def _waits(mover: Entity, game: BrushGame) -> bool:
    """Whether a lift or a train stands still until it is fired."""
    if mover.classname in ("func_tracktrain", "func_tanktrain"):
        return bool(mover.flags & _NO_USER_CONTROL) and not mover.number("startspeed", 0)
    runs_anyway = game is QUAKE_3 or (game is QUAKE_2 and mover.flags & _QUAKE_2_TRAIN_ON)
    return bool(mover.name) and game is not DOOM_3 and not (mover.classname == "func_train" and runs_anyway)


def _other(entity: Entity, game: BrushGame) -> Workings:
    """A class that is not known goes by the words of its name."""
    name, words = entity.classname, entity.text("classname")
    if name == "func_door_secret":
        always = _QUAKE_2_ALWAYS_SHOT if game is QUAKE_2 else _QUAKE_ALWAYS_SHOT
        return Workings(uses=1, unknown=_shot_if(not entity.name or entity.flags & always))
    if name == "trigger_key":
        return Workings(uses=1, is_once=True, item=entity.text("item") or "none")
    if name == "math_counter":
        return Workings(uses=max(int(entity.number("max", 0) - entity.number("startvalue", 0)), 1))
    if name.startswith(("monster_", "npc_")):
        return Workings(unknown=A_DEATH, is_once=True)
    if breaks(entity) or goes_when_fired(entity, game):
        return Workings(uses=1, unknown=_shot_if(not goes_when_fired(entity, game)), is_once=True)
    if has(words, {"counter"}) and game is not SOURCE:
        return Workings(uses=max(int(entity.number("count", 0) or 2), 1), is_once=True)
    if has(words, {"relay"}):
        return _RELAY
    if touched := _touched_by_name(entity):
        return Workings(touched, is_once=touched is Touched.ITEM)
    if is_own_door(entity):
        return _RELAY if entity.name and game is not DOOM_3 else _AUTOMATIC
    return Workings(unknown=unknown_entity(entity))


def _touched_by_name(entity: Entity) -> Touched | None:
    name, words = entity.classname, entity.text("classname")
    if has(words, v.SWITCHES):
        return Touched.BUTTON
    if name in ("trigger", "trigger_onlyregistered") and entity.brushes:
        return Touched.TRIGGER
    return (
        Touched.ITEM
        if not entity.brushes and (_ITEM.fullmatch(name) or has(words, v.KEYS, {"pickup", "item"}))
        else None
    )
