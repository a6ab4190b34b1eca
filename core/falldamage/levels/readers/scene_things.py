"""The doors, keys and switches of a scene tree. Each is the topmost node that is named so, with all below it."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Generic, TypeVar

import numpy as np

from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.devices import DeviceKind, device_named, is_plural
from falldamage.levels.guessing.facts import Facts, Nature, Properties
from falldamage.levels.guessing.names import has
from falldamage.levels.guessing.things import Thing, ThingBody, ThingLink, device_of
from falldamage.levels.level import Floats
from falldamage.levels.readers import scene_tree
from falldamage.model.levels import Role

Node = TypeVar("Node")
_MOST_IN_A_THING = 200
"""With more nodes below it, a node is a piece of the level."""


class SceneWiring(ABC, Generic[Node]):
    """What a format says of the nodes of one scene."""

    @abstractmethod
    def children(self, node: Node) -> Iterable[Node]: ...

    @abstractmethod
    def names(self, node: Node) -> Iterable[str]:
        """Those in its `facts`. This is asked of every node, so it must be quick."""

    @abstractmethod
    def facts(self, node: Node) -> Facts: ...

    @abstractmethod
    def place(self, node: Node) -> Floats | None:
        """None for what the player cannot go to, such as a light."""

    def is_hidden(self, node: Node) -> bool:
        return False

    def settings(self, node: Node) -> Properties:
        """See `Thing.settings`."""
        return ()

    def references(self, node: Node) -> Iterable[tuple[str, Node]]:
        """See `ThingLink`."""
        return ()


def scene_things(nodes: Sequence[Node], wiring: SceneWiring[Node], bodies: Sequence[ThingBody]) -> list[Thing]:
    """`nodes` has parents before their children, and leaves out the player."""
    named = {node for node in nodes if any(map(device_named, wiring.names(node)))}
    return _ThingFinder(nodes, wiring, bodies).things(named) if named else []


class _ThingFinder(Generic[Node]):
    def __init__(self, nodes: Sequence[Node], wiring: SceneWiring[Node], bodies: Sequence[ThingBody]) -> None:
        self._nodes, self._wiring = nodes, wiring
        self._parents = {child: node for node in nodes for child in wiring.children(node)}
        self._bodies: defaultdict[object, list[ThingBody]] = defaultdict(list)
        for body in bodies:
            self._bodies[body.facts.node].append(body)
        self._owners: dict[Node, Thing] = {}
        """The door, key or switch that each node belongs to."""
        self._things: dict[Node, Thing] = {}
        """By their top nodes. These are also what a door, a key or a switch has to do with."""

    def things(self, named: set[Node]) -> list[Thing]:
        for node in self._nodes:
            above = self._owners.get(self._parents[node]) if node in self._parents else None
            if owner := (node in named and self._new_device(node, above)) or above:
                self._owners[node] = owner
                owner.bodies += self._bodies.get(node, ())
                owner.settings = [*owner.settings, *self._wiring.settings(node)]
        for node in self._nodes if self._owners else ():
            if node in self._owners or self._may_be_wired(node):
                self._add_references(node)
        return list(self._things.values())

    def _new_device(self, node: Node, above: Thing | None) -> Thing | None:
        """A door's own trigger and a key's own mesh are nothing by themselves, and nor is a group of doors."""
        facts = self._wiring.facts(node)
        device, family = device_of(facts), self._family(node)
        has_bodies, place = any(each in self._bodies for each in family), self._wiring.place(node)
        is_group = is_plural(facts.name) and node not in self._bodies
        if not device or not family or is_group or any(has(name, v.SCREENS) for name in facts.parents):
            return None
        if above and (device in (above.device, DeviceKind.TRIGGER) or not has_bodies):
            return None
        # What has no body is a key only by its own name. At the origin it is a manager, or a group that is empty.
        is_a_place = place is not None and place.any() and not has(facts.name, v.MANAGERS)
        if not has_bodies and not (is_a_place and device_named(facts.name) is device):
            return None
        return self._add(node, facts, [])

    def _add(self, node: Node, facts: Facts, bodies: list[ThingBody]) -> Thing:
        place = self._wiring.place(node)
        thing = Thing(facts, np.zeros(3) if place is None else place, bodies, is_hidden=self._wiring.is_hidden(node))
        self._things[node] = thing
        return thing

    def _family(self, node: Node) -> list[Node]:
        """Empty if it is too large."""
        family = list(islice(scene_tree.family([node], self._wiring.children), _MOST_IN_A_THING + 1))
        return family if len(family) <= _MOST_IN_A_THING else []

    def _may_be_wired(self, node: Node) -> bool:
        """An area, a lift, an enemy, or what holds one. Plain ground points at nothing."""
        near = (body for each in (node, *self._wiring.children(node)) for body in self._bodies.get(each, ()))
        if any(body.facts.nature is not Nature.STATIC or body.part.role is not Role.SOLID for body in near):
            return True
        return any(has(name, v.BRIDGES, v.BARRIERS - v.FLOORS) for name in self._wiring.names(node))

    def _add_references(self, node: Node) -> None:
        for label, target in self._wiring.references(node):
            family = [target] if target in self._owners else self._family(target)
            inside = [each for each in family if each in self._owners]
            if not inside and node not in self._owners:
                continue
            source = self._thing_of(node)
            is_group = target not in self._bodies and is_plural(self._wiring.facts(target).name)
            for each in dict.fromkeys(map(self._thing_of, inside if is_group else [target])):
                if each is not source:
                    source.references.append(ThingLink(label, each))

    def _thing_of(self, node: Node) -> Thing:
        if found := self._owners.get(node) or self._things.get(node):
            return found
        family = [each for each in self._family(node) if each not in self._owners]
        bodies = [body for each in family for body in self._bodies.get(each, ())]
        thing = self._add(node, self._wiring.facts(node), bodies)
        thing.settings = self._wiring.settings(node)
        thing.device = None
        thing.is_hidden |= not thing.bodies and self._wiring.place(node) is None
        return thing
