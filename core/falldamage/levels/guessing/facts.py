"""What a reader states about one thing in a level. It guesses nothing."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from falldamage.errors import quote
from falldamage.levels.markers import Position

_LONGEST_NAME = 120
_DEFAULT_NAME = re.compile(
    r"((static|animatable|kinematic|character|rigid)_?body|area|(static_)?colli(sion|der)_?(shape|polygon)?|col|trigger"
    r"|node|spatial|game_?object|mesh(instance)?|body|model|root)?([23]d)?[\s\d_().@]*",
    re.IGNORECASE,
)


class Nature(Enum):
    """What the file says of a thing's collision."""

    # An engine says what collides.
    STATIC = auto()
    MOVING = auto()
    """Animated or kinematic."""
    LOOSE = auto()
    """A prop that physics moves, or another character."""
    AREA = auto()
    """An area or a trigger. It is never solid."""
    # Other formats leave it to the game.
    MESH = auto()
    BRUSH = auto()
    """An entity of a class that only its own game knows."""
    TILES = auto()
    CELLS = auto()
    """Tiles that exist to be collided with: an IntGrid value, or a tile with collision shapes."""
    OBJECT = auto()
    """A shape, a point or an entity in a side view."""
    POINT = auto()
    """A node that has only a place."""


BODIES = (Nature.STATIC, Nature.MOVING, Nature.LOOSE, Nature.AREA)
SIDE_VIEW = (Nature.TILES, Nature.CELLS, Nature.OBJECT)
Properties = Sequence[tuple[str, object]]


class Clue(NamedTuple):
    source: str
    """What the text is to the thing, in the designer's word: group, tag, class, script, material."""
    text: str

    def __str__(self) -> str:
        return f"its {self.source} is {quote(self.text)}"


class Facts(NamedTuple):
    name: str = ""
    parents: Sequence[str] = ()
    """Nearest first, and without a scene's root, which is named after the level."""
    tags: Sequence[Clue] = ()
    """Groups and tags. They are part of its key, so that a surface modifier can match one."""
    hints: Sequence[Clue] = ()
    """Its other names: a class, a material, a script, the scene that it is an instance of."""
    nature: Nature = Nature.STATIC
    properties: Properties = ()
    layer: "Facts | None" = None
    """The layer of a side view that it lies in."""
    label: str = ""
    """What a side view's key calls it."""
    one_way: bool = False
    drifts: bool = False
    """A layer that scrolls at its own pace."""
    path: Sequence[Position] = ()
    """Where it travels, as offsets in the world from where it stands."""
    is_route: bool = False
    """Another object travels along it, or to it."""
    noun: str = "node"
    """What its format calls such a thing: node, object, layer, value."""

    @property
    def title(self) -> str:
        """Its own name, or a parent's where a body still has the name that the engine gave it."""
        if self.nature not in BODIES:
            return tidy(self.name)
        named = (name for name in (self.name, *self.parents) if not _DEFAULT_NAME.fullmatch(name))
        return tidy(next(named, self.name)) or "Unnamed"

    @property
    def full_name(self) -> str:
        """For a marker. In a side view that is its class and its name, or else its layer's."""
        if self.layer is None:
            return self.title
        return tidy(" ".join(dict.fromkeys(self.names[:2])) or self.layer.label)

    @property
    def clues(self) -> list[Clue]:
        own = Clue("name" if (title := self.title) == tidy(self.name) else "parent", title)
        return [clue for clue in (own, *self.tags, *self.hints) if clue.text]

    @property
    def names(self) -> list[str]:
        return [clue.text for clue in self.clues]


def tidy(name: str) -> str:
    """A name as part of a key: of a sensible length, and safe to print."""
    name = name[:_LONGEST_NAME]
    return (name if name.isprintable() else "".join(each if each.isprintable() else " " for each in name)).strip()


def switch(value: object) -> bool | None:
    """Whether a property is on. None if it is no switch."""
    return {"true": True, "1": True, "false": False, "0": False}.get(str(value).lower())


def file_stem(value: object) -> str:
    """The value of a property without the folders and the suffix that it may have."""
    return re.split(r"[/\\]", value)[-1].partition(".")[0] if isinstance(value, str) else ""
