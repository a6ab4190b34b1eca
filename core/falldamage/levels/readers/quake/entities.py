"""What a brush editor's level is made of, whether it was saved as a .map or as a .vmf."""

from dataclasses import dataclass, field
from typing import NamedTuple

from falldamage.levels.guessing.facts import tidy
from falldamage.levels.level import Floats, Part
from falldamage.levels.markers import Position

_LARGEST = 1e8
_REMOVING = ("kill", "disable", "toggle", "break")


class Brush(NamedTuple):
    first_face: int
    textures: list[str]
    contents: int = 0
    """Quake 2's content flags."""


class Patch(NamedTuple):
    """A sheet with no inside: a curved patch, or a displacement."""

    texture: str
    triangles: Floats
    is_solid: bool = True


class Output(NamedTuple):
    """What a Source entity does to another when something happens to it."""

    target: str
    action: str
    """In lower case, such as "teleport" or "kill"."""
    event: str
    """In lower case, such as "onpressed"."""
    parameter: str
    is_once: bool


@dataclass(eq=False)
class Entity:
    properties: dict[str, str] = field(default_factory=dict)
    """The keys are in lower case."""
    brushes: list[Brush] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)

    @property
    def classname(self) -> str:
        return tidy(self.text("classname")).lower()

    @property
    def name(self) -> str:
        """What other entities know it by."""
        return self.text("targetname") or self.text("name")

    @property
    def origin(self) -> Position | None:
        return self.numbers("origin", 3)

    @property
    def flags(self) -> int:
        return int(self.number("spawnflags", 0))

    def text(self, key: str) -> str:
        return self.properties.get(key, "")

    def number(self, key: str, default: float) -> float:
        return (self.numbers(key, 1) or (default,))[0]

    def numbers(self, key: str, count: int) -> tuple[float, ...] | None:
        """None unless the value is exactly this many sensible numbers."""
        try:
            values = tuple(map(float, self.text(key).split()))
        except ValueError:
            return None
        return values if len(values) == count and all(abs(value) < _LARGEST for value in values) else None


class PlacedEntity(NamedTuple):
    """An entity that is there in single player. Only one with brushes of its own has a box and a part."""

    entity: Entity
    box: Floats | None = None
    """Its lowest and its highest corner."""
    part: Part | None = None
    path: Floats | None = None
    """The offsets that it carries the player along, from where it is as play begins."""
    is_cabin: bool = False
    """It moves, and the player rides inside it."""


class Targets:
    """Entities refer to each other by name."""

    def __init__(self, entities: list[Entity]) -> None:
        self._named: dict[str, Entity] = {}
        for entity in entities:
            if entity.name:
                self._named.setdefault(entity.name.lower(), entity)
        killed = [entity.text("killtarget") for entity in entities]
        killed += [output.target for entity in entities for output in entity.outputs if output.action in _REMOVING]
        self._removed = {name.lower() for name in killed if name}

    def acted_on(self, entity: Entity, action: str) -> list[Entity]:
        """The entities that it tells to do this."""
        names = (output.target.lower() for output in entity.outputs if output.action == action)
        return [self._named[name] for name in names if name in self._named]

    def of(self, entity: Entity, key: str = "target") -> Entity | None:
        return self._named.get(entity.text(key).lower())

    def is_removed(self, entity: Entity) -> bool:
        """Whether a trigger takes it out of the level."""
        return entity.text("targetname").lower() in self._removed
