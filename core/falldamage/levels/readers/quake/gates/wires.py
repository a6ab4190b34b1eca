"""Who fires whom. Quake and its heirs write a name in a key such as `target`, and Source has outputs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from falldamage.errors import quote
from falldamage.levels.readers.quake.entities import Entity, Output
from falldamage.levels.readers.quake.games import HALF_LIFE, SOURCE, BrushGame

A_SHOT, A_DEATH = "a shot", "a monster's death"


class Effect(Enum):
    USE = auto()
    REMOVE = auto()
    UNLOCK = auto()


class Wire(NamedTuple):
    firer: Entity
    effect: Effect
    unknown: str = ""
    """What sets it off, if that is something else than the firer doing its usual work."""
    is_once: bool = False
    amount: int = 1
    """What it adds to a counter."""


_TARGET = re.compile(r"(kill)?target\d*")
_OTHER_TARGET = re.compile(r"\w+target\d*|netname|event_?\w*|on_?[a-z]+")
"""Such as Quake 2's deathtarget, or what a mod adds. It fires at some moment that is not followed."""
_ONLY_POINTS = re.compile(
    r"light.*|info_(null|intermission|player_.*|teleport_destination)|path_.*|func_(\w*train|detail.*|group)"
)
"""Their target is what they face or where they go, if it is anything."""

_SOURCE_EFFECTS = dict.fromkeys(["kill", "killhierarchy", "break"], Effect.REMOVE)
_SOURCE_EFFECTS |= dict.fromkeys(["unlock", "enable"], Effect.UNLOCK)
_OPENS_NOTHING = re.compile(
    r"close|lock|disable|stop|cancelpending|enablerefire|subtract|pressout|color|alpha|(en|dis)ableshadow|setparent.*"
)
"""Any other input is taken to set its entity off, since an opener too many only leaves a door open."""
_USUAL_EVENTS = re.compile(
    r"on(pressed|in|trigger|(start|end)touch(all)?|hitmax|(fully)?open|player(touch|pickup)|break"
    r"|mapspawn|newgame|multinewmap|multinewround)"
)
_UNKNOWN_EVENTS = {"ondamaged": A_SHOT, "onhealthchanged": A_SHOT, "ondeath": A_DEATH}
_SWITCHED_WALLS = ("func_brush", "func_wall_toggle")


class Wires:
    """The wires that lead to each entity."""

    def __init__(self, entities: Sequence[Entity], game: BrushGame) -> None:
        self._game = game
        self._named: defaultdict[str, list[Entity]] = defaultdict(list)
        self._of_class: defaultdict[str, list[Entity]] = defaultdict(list)
        for entity in entities:
            self._of_class[entity.classname].append(entity)
            if entity.name:
                self._named[entity.name.lower()].append(entity)
        # Wires are kept by name, since a hundred buttons may each fire a hundred doors.
        self._to: defaultdict[str | Entity, list[Wire]] = defaultdict(list)
        self._first_target: dict[Entity, str] = {}
        for entity in entities:
            for name, wire in self._outputs(entity) if game is SOURCE else self._targets(entity):
                self._first_target.setdefault(entity, name)
                for receiver in self._receivers(name.lower(), entity):
                    self._to[receiver].append(wire)

    def to(self, entities: Sequence[Entity], effect: Effect) -> list[Wire]:
        """Those that lead to any of some entities. One that leads to several of the same name counts once."""
        receivers: list[str | Entity] = [*dict.fromkeys(entity.name.lower() for entity in entities), *entities]
        return [wire for each in receivers for wire in self._to.get(each, ()) if wire.effect is effect]

    def first_target(self, firer: Entity) -> str:
        return self._first_target.get(firer, "")

    def named(self, name: str) -> list[Entity]:
        return self._named.get(name.lower(), [])

    def of_class(self, classname: str) -> list[Entity]:
        return self._of_class.get(classname.lower(), [])

    def _receivers(self, name: str, firer: Entity) -> Sequence[str | Entity]:
        if self._game is not SOURCE or name in self._named:
            return [name]
        if name.endswith("*"):
            return [each for each in self._named if each.startswith(name[:-1])]
        return [firer] if name == "!self" else self.of_class(name)

    def _targets(self, firer: Entity) -> Iterator[tuple[str, Wire]]:
        if firer.classname == "multi_manager":  # each of its keys is a name, with #1 and so on for a repeat
            names = (key.partition("#")[0] for key in firer.properties)
            yield from ((name, Wire(firer, Effect.USE)) for name in names if name in self._named)
            return
        is_a_path = self._game is HALF_LIFE and firer.classname.startswith("path_")
        for key, name in firer.properties.items():
            if not name:
                continue
            if match := _TARGET.fullmatch(key):
                if not _ONLY_POINTS.fullmatch(firer.classname):
                    yield name, Wire(firer, Effect.REMOVE if match[1] else Effect.USE)
            elif _OTHER_TARGET.fullmatch(key) or (is_a_path and key == "message"):
                yield name, Wire(firer, Effect.USE, A_DEATH if key == "deathtarget" else unknown_entity(firer))

    def _outputs(self, firer: Entity) -> Iterator[tuple[str, Wire]]:
        for output in map(self._into_instance, firer.outputs):
            is_wall = any(each.classname in _SWITCHED_WALLS for each in self.named(output.target)[:1])
            if is_wall and output.action in ("disable", "toggle"):
                effect = Effect.REMOVE
            elif not output.target or _OPENS_NOTHING.fullmatch(output.action):
                continue
            else:
                effect = _SOURCE_EFFECTS.get(output.action, Effect.USE)
            is_usual = _USUAL_EVENTS.fullmatch(output.event)
            unknown = "" if is_usual else _UNKNOWN_EVENTS.get(output.event) or unknown_entity(firer)
            amount = output.parameter if output.action == "add" else "1"
            if not re.fullmatch(r"[1-9]\d?", amount) or output.action.startswith("setvalue"):
                amount, unknown = "1", unknown or unknown_entity(firer)
            wire = Wire(firer, effect, unknown, output.is_once, int(amount))
            yield output.target, wire
            if output.action == "toggle" and not is_wall:  # which is how a trigger or a relay is enabled, too
                yield output.target, wire._replace(effect=Effect.UNLOCK)

    def _into_instance(self, output: Output) -> Output:
        """The input `instance:door;Open` of a func_instance is meant for the door in it."""
        inner, semicolon, action = output.action.removeprefix("instance:").partition(";")
        if not semicolon:
            return output
        names = (f"{output.target}-{inner}", f"{inner}-{output.target}")
        return output._replace(target=next(filter(self.named, names), inner), action=action)


def unknown_entity(entity: Entity) -> str:
    """For a sentence such as: only ... opens it."""
    return f"an entity of the class {quote(entity.classname)}"
