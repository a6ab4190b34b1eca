"""What a reader states about one thing in a level. It guesses nothing."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from falldamage.errors import quote
from falldamage.levels.markers import Position
from falldamage.model.levels import Role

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
    PASSABLE = auto()
    """A collider whose settings let the player through."""
    ART = auto()
    """A mesh or tiles that are only drawn. They are listed, so that they can be made solid by hand."""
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


BODIES = (Nature.STATIC, Nature.MOVING, Nature.LOOSE, Nature.AREA, Nature.PASSABLE, Nature.ART)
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
    """What its key calls it, in a side view or a model."""
    named_by: str = "name"
    """What its `name` is to it, as in `Clue.source`."""
    stated: tuple[Role, str] | None = None
    """A role that the format itself gives it, and the reason."""
    one_way: bool = False
    drifts: bool = False
    """A layer that scrolls at its own pace."""
    path: Sequence[Position] = ()
    """Where it travels, as offsets in the world from where it stands."""
    falls: bool = False
    """Its path only leads down, as a crumbling platform's does. So it is a floor where it stands, and no lift."""
    at_origin: bool = False
    is_route: bool = False
    """Another object travels along it, or to it."""
    noun: str = "node"
    """What its format calls such a thing: node, object, layer, value."""
    copy_of: str = ""
    """What it is in the prefab or scene that it comes from. See `in_copy`."""
    copy_id: int = 0
    """The same for all the bodies of one copy."""
    formerly: "Facts | None" = None
    """As version 2 read it, where that gave it another key. A role that was saved under that key still holds."""
    node: object = None
    """The reader's own object for it. All the bodies of one door are found by that."""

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
        own = Clue(self.named_by if (title := self.title) == tidy(self.name) else "parent", title)
        return [clue for clue in (own, *self.tags, *self.hints) if clue.text]

    @property
    def names(self) -> list[str]:
        return [clue.text for clue in self.clues]

    def in_copy(self, file: str, inner_names: Sequence[str], top: object) -> "Facts":
        """`inner_names` lead from it up to the copy's `top` object, whose own name differs from copy to copy."""
        inner = next((name for name in inner_names if not _DEFAULT_NAME.fullmatch(name)), "")
        return self._replace(copy_of=file, copy_id=id(top)).piece(inner)

    def piece(self, *names: str) -> "Facts":
        """One of several things in a copy that may each need a role, such as one kind of tile."""
        named = [self.copy_of, *filter(None, map(tidy, names))]
        return self._replace(copy_of=": ".join(named)) if self.copy_of else self

    def as_art(self, noun: str) -> "Facts":
        stated = Role.IGNORE, "it has no collision"
        return self._replace(nature=Nature.ART, stated=stated, noun=noun, tags=(), one_way=False, path=())

    def passable(self, reason: str) -> "Facts":
        if self.nature not in (Nature.STATIC, Nature.MOVING):
            return self
        return self._replace(nature=Nature.PASSABLE, stated=(Role.IGNORE, reason), formerly=self.formerly or self)


def clues_from(source: str, texts: Iterable[str]) -> list[Clue]:
    return [Clue(source, text) for text in dict.fromkeys(texts)]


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
