"""Follows the wires back from a door to the places where the player sets it off."""

from collections.abc import Sequence
from itertools import islice

from falldamage.levels.markers import Key, Lock
from falldamage.levels.readers.quake.entities import Entity, PlacedEntity
from falldamage.levels.readers.quake.games import HALF_LIFE, BrushGame
from falldamage.levels.readers.quake.gates.pulses import Pulse, nth, once_both
from falldamage.levels.readers.quake.gates.teams import teams_of
from falldamage.levels.readers.quake.gates.touch_boxes import Floors, touch_boxes
from falldamage.levels.readers.quake.gates.wires import Effect, Wire, Wires
from falldamage.levels.readers.quake.gates.workings import Touched, workings_of

_MOST_STEPS = 5000
_DEEPEST = 60
"""These two are for one door. Relays that all fire each other would take for ever."""


class _TangledError(Exception):
    """There is too much to follow."""


class Wiring:
    def __init__(self, placed: Sequence[PlacedEntity], floors: Floors, game: BrushGame) -> None:
        self._game = game
        self.wires = Wires([each.entity for each in placed], game)
        self.teams = teams_of(placed, game)
        led = {team[0]: workings_of(team, game) for entity, team in self.teams.items() if entity is team[0]}
        self.workings = {entity: led[team[0]] for entity, team in self.teams.items()}
        self.touch_boxes = touch_boxes(placed, self.teams, self.workings, self.wires, floors, game)
        self.triggers = set(self.keys(Touched.TRIGGER))
        self._known: dict[Entity, list[Pulse]] = {}
        self._trail: list[Entity] = []
        """What is being followed, from the door back."""
        self._looped: set[Entity] = set()
        """Those on the trail that the trail has led back to."""
        self._steps = 0

    def keys(self, *kinds: Touched) -> list[Key]:
        return [box.key for entity, box in self.touch_boxes.items() if self.workings[entity].touched in kinds]

    def opens(self, entity: Entity, by_itself: bool) -> list[Pulse]:
        """The pulses that remove an entity, and with `by_itself` those that open it or set it moving.

        Walking up to a door asks for nothing here, since whoever goes through it does that anyway.
        """
        self._trail, self._looped, self._steps = [], set(), 0
        try:
            pulses = self._received([entity], Effect.REMOVE)
            return pulses + self._set_off(entity, [Pulse(repeats=True)]) if by_itself else pulses
        except _TangledError:
            return [Pulse(unknown="a chain of relays that is too long to follow")]

    def _fired_by(self, entity: Entity) -> list[Pulse]:
        if entity in self._known:
            return self._known[entity]
        if entity in self._trail:  # a loop adds no opener, but it does repeat those that lead into it
            self._looped.add(entity)
            return []
        if len(self._trail) > _DEEPEST:
            raise _TangledError
        self._trail.append(entity)
        pulses = self._set_off(entity, self._touches(entity))
        self._trail.pop()
        if entity in self._looped and not self.workings[entity].is_once:
            pulses = [pulse._replace(repeats=True) for pulse in pulses]
        self._looped.discard(entity)
        if not self._looped:  # inside a loop, only a part of the pulses has been seen
            self._known[entity] = pulses
        return pulses

    def _set_off(self, entity: Entity, touches: list[Pulse]) -> list[Pulse]:
        """`touches` are the pulses of the player coming to it."""
        workings, team = self.workings[entity], self.teams[entity]
        touches = touches if workings.touched else []
        uses = self._uses(entity) if workings.uses else []
        if workings.item and workings.touched:
            touches = once_both(touches, self._held(workings.item))
        elif workings.item:
            uses = once_both(uses, self._held(workings.item))
        pulses = touches + uses + [Pulse()] * workings.is_automatic
        if workings.unknown:
            pulses.append(Pulse(unknown=workings.unknown, repeats=True))
        if workings.waits_for:
            pulses = once_both(pulses, self._received(team, workings.waits_for))
        if self._game is HALF_LIFE:
            for master in self.wires.named(entity.text("master"))[:1]:
                pulses = once_both(pulses, self._fired_by(master))
        return nth(pulses) if workings.is_once else pulses

    def _uses(self, entity: Entity) -> list[Pulse]:
        workings, team = self.workings[entity], self.teams[entity]
        if workings.needs_all:
            firers = {wire.firer: wire for wire in self.wires.to(team, Effect.USE)}
            each = [pulse for wire in firers.values() for pulse in nth(self._along(wire))]
            each.append(Pulse(unknown="something in another map" if entity.text("globalstate") else ""))
            return nth(each, len(firers) + 1)
        pulses = self._received(team, Effect.USE)
        return pulses if workings.uses == 1 else nth(pulses, workings.uses)

    def _received(self, team: Sequence[Entity], effect: Effect) -> list[Pulse]:
        return [pulse for wire in self.wires.to(team, effect) for pulse in self._along(wire)]

    def _along(self, wire: Wire) -> list[Pulse]:
        pulses = [Pulse(unknown=wire.unknown, repeats=True)] if wire.unknown else self._fired_by(wire.firer)
        pulses = (nth(pulses) if wire.is_once else pulses) * wire.amount
        for pulse in [Pulse(), *pulses]:
            keys = pulse.needs.every_key() if isinstance(pulse.needs, Lock) else [pulse.needs]
            self._steps += len(list(islice(keys, _MOST_STEPS)))
            if self._steps > _MOST_STEPS:
                raise _TangledError
        return pulses

    def _touches(self, entity: Entity) -> list[Pulse]:
        if not (box := self.touch_boxes.get(self.teams[entity][0])):
            return [Pulse(unknown="something that has no place in the map", repeats=True)]
        pulses = [Pulse(box.key, repeats=self.workings[entity].touched is not Touched.ITEM)]
        if box.carrier:
            moves = self._received([box.carrier], Effect.REMOVE) + self._moves(box.carrier)
            return nth(pulses + once_both([Pulse(box.carried)], moves))
        return pulses

    def _moves(self, carrier: Entity) -> list[Pulse]:
        workings = self.workings[carrier]
        if workings.touched and not workings.item:
            return [Pulse()]
        return self._fired_by(carrier) if workings.uses or workings.is_automatic else []

    def _held(self, item: str) -> list[Pulse]:
        if not (keys := self.wires.of_class(item)):
            return [Pulse(unknown="a key that is not in this map")]
        return [pulse for key in keys for pulse in self._fired_by(key)]
