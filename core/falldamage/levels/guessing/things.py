"""A door, a key or a switch as a reader finds it, or anything that one of those may point at."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from falldamage.levels.guessing import vocabulary as v
from falldamage.levels.guessing.devices import DeviceKind, device_named
from falldamage.levels.guessing.facts import Clue, Facts, Nature, Properties, file_stem, tidy
from falldamage.levels.guessing.names import has, is_only
from falldamage.levels.level import Floats, Part
from falldamage.levels.markers import Box, Key
from falldamage.model.levels import Role


@dataclass(eq=False)
class ThingBody:
    """One collider, mesh or shape, or all the tiles of one kind in a layer."""

    facts: Facts
    part: Part
    piece: int
    """Its number among the pieces of the level."""
    points: Floats
    """The last axis holds the coordinates."""

    @property
    def is_hollow(self) -> bool:
        return self.part.role is Role.IGNORE

    @cached_property
    def corners(self) -> Floats:
        rows = self.points.reshape(-1, self.points.shape[-1])
        return np.array([rows.min(axis=0), rows.max(axis=0)])


class RoomId(NamedTuple):
    world: int = 0
    """No way leads from one world of a file into another."""
    room: int = 0
    name: str = ""


class ThingLink(NamedTuple):
    label: str
    """The property that holds it, or the signal or event and the method that is called."""
    target: "Thing"


@dataclass(eq=False)
class Thing:
    facts: Facts
    place: Floats
    """Its points, which count if it has no bodies."""
    bodies: list[ThingBody] = field(default_factory=list)
    settings: Properties = ()
    """All its properties that hold a text, a number or a switch. A list comes as one for each item."""
    references: list[ThingLink] = field(default_factory=list)
    room: RoomId = field(default_factory=RoomId)
    is_hidden: bool = False
    """It is not there until a script shows it."""
    is_painted: bool = False
    """It is tiles, and has a body for each clump of them."""
    is_teleporter: bool = False
    """It is a teleporter, or where one leads."""

    @cached_property
    def contents(self) -> list[str]:
        """What its properties say that it is or holds, as an Item does whose type is Red Card."""
        said = (value for key, value in self.settings if isinstance(value, str) and is_only(key, v.CONTENTS))
        return list(filter(None, map(file_stem, said)))

    @cached_property
    def names(self) -> list[str]:
        return [clue.text for clue in telling_clues(self.facts)]

    @cached_property
    def device(self) -> DeviceKind | None:
        own, held = device_of(self.facts), next(filter(None, map(device_named, self.contents)), None)
        if own or not held or self.is_creature or _is_scenery(self.facts):
            return own
        return None if any(has(name, v.FITTINGS, v.SPAWNS, v.NO_DEVICES) for name in self.names) else held

    @cached_property
    def is_creature(self) -> bool:
        """Or it goes with one, as a key does that an enemy drops. A Boss Key is no boss."""
        holders = [self.facts.layer.name] if self.facts.layer else self.facts.parents
        names = [*self.names[:2], *(name for name in holders if not has(name, v.PLACES, v.VOLUMES, v.SHUTS))]
        return any(has(name, v.CREATURES) and not device_named(name) for name in names)

    @cached_property
    def name(self) -> str:
        """What the designer called it."""
        given = [clue.text for clue in self.facts.hints if clue.source == "name"]
        held = [] if device_of(self.facts) else [each for each in self.contents if device_named(each)] or self.contents
        return tidy(next(iter([*held, *given]), "")) or self.facts.full_name

    @property
    def is_area(self) -> bool:
        """All that it has is areas that do nothing else."""
        return bool(self.bodies) and all(body.facts.nature is Nature.AREA and body.is_hollow for body in self.bodies)

    @property
    def box(self) -> Box:
        """Of what the player touches."""
        areas = [body for body in self.bodies if body.facts.nature is Nature.AREA]
        return box_of(areas or self.bodies) if self.bodies else _box_around(self.place)

    @property
    def key(self) -> Key:
        return Key(self.box, self.name)


def telling_clues(facts: Facts) -> list[Clue]:
    """Tiles, and objects with no name, go by their layer's. A physics layer or a material is shared with others."""
    clues = [clue for clue in facts.clues if clue.source not in ("layer", "material")]
    is_unnamed = not facts.name or facts.name.isdecimal()
    return [*clues, Clue("layer", facts.layer.name)] if facts.layer and is_unnamed else clues


def device_of(facts: Facts) -> DeviceKind | None:
    """Its first name that says so decides, unless it is called something else, as a Key Light with a script is."""
    if _is_scenery(facts):
        return None
    found = None
    for clue in telling_clues(facts):
        device = device_named(clue.text)
        if device is None and has(clue.text, v.GATES, v.KEYS, v.SWITCHES, v.FITTINGS, v.SPAWNS, v.ENEMIES):
            return found
        if device not in (None, DeviceKind.TRIGGER):
            return DeviceKind.TRIGGER if found and device is DeviceKind.DOOR else device
        found = found or device
    if not found and facts.layer and is_only(facts.layer.name, v.GATES | v.KEYS | v.SWITCHES, v.LOCKS, v.COLOURS):
        return device_named(facts.layer.name)
    return found


def _is_scenery(facts: Facts) -> bool:
    return facts.layer is not None and (facts.layer.drifts or has(facts.layer.label, v.BACKDROPS, v.SCREENS))


def box_of(bodies: Iterable[ThingBody]) -> Box:
    return _box_around(np.concatenate([body.corners for body in bodies]))


def _box_around(points: Floats) -> Box:
    rows = np.atleast_2d(points).astype(np.float64)
    return tuple(rows.min(axis=0).tolist()), tuple(rows.max(axis=0).tolist())
