"""What a preset remembers about a level file."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field, field_validator

from falldamage.errors import FieldError
from falldamage.model.drops import modifiers_field, variant_field
from falldamage.model.fields import LIMIT, REQUIRED, SMALLEST, Model, Point, Quantity, field, number, switch
from falldamage.model.names import Name

Height = Annotated[float, Field(strict=True, ge=0, le=LIMIT)]


class Role(StrEnum):
    SOLID = "solid"
    ONE_WAY = "one-way"
    WATER = "water"
    NO_FALL_DAMAGE = "no-fall-damage"
    KILL = "kill"
    IGNORE = "ignore"
    LADDER = "ladder"
    MOVING = "moving"
    BOUNCE = "bounce"


class Up(StrEnum):
    Y = "y"
    Z = "z"


class LeavesBy(StrEnum):
    STEP = "step"
    RUN = "run"
    JUMP = "jump"


class Link(Model):
    """A way that no file shows, such as a grapple or a cutscene."""

    from_: Point = Field(alias="from", title="From", description="Where the player leaves.")
    to: Point = Field(title="To", description="Where the player arrives.")
    two_way: bool = switch(False, "Both Ways", "The player can also go back.")


class Region(Model):
    """A box for what only a script makes. It is a part of the level, whose key is its name."""

    name: str = field(REQUIRED, "Name", "What its role, surface and bounce height are saved under.", 200)
    from_: Point = Field(alias="from", title="From", description="One corner, in the level file's coordinates.")
    to: Point = Field(title="To", description="The opposite corner.")

    @field_validator("name")
    @classmethod
    def _has_a_name(cls, name: str) -> str:
        if not name.strip():
            raise FieldError("A region needs a name.", ())
        return name


class SavedGate(Model):
    """A part that is solid until the player has been at all of its keys. It replaces the guess about that part."""

    part: str = field(REQUIRED, "Part", "The name of the part or the region, as Roles lists it.", 4096)
    keys: tuple[Point, ...] = field(
        (), "Keys", "Where the player must have been, in the level file's coordinates. With none it is open.", 1000
    )


class Accepted(Model):
    """A finding that the designer has looked at and wants as it is."""

    id: str = field(REQUIRED, "Finding", "The kind of finding, such as trap.", 200)
    at: Point = Field(title="At", description="Where it is, in the level file's coordinates.")
    note: str = field("", "Note", "Why it is fine.", 2000)
    cost: float | None = number(
        None, "Cost", "The damage when it was accepted. If that rises, it shows again.", Quantity.POINTS, empty="Any"
    )
    about: str = field(
        "", "About", "For a finding with no place, such as a missing file: its message, which it is known by.", 2000
    )


class LevelSettings(Model):
    """Corrections to what is guessed about a level. Null or empty means: keep the guess."""

    path: str = field(
        REQUIRED,
        "Level File",
        "Relative to the preset file, with / between folders. A * stands for any name, and ** for any folders.",
        4096,
    )
    room: str | None = field(None, "Room", "In a file whose rooms are levels: the one that this entry is for.", 300)
    passed_over: bool = switch(False, "Passed Over", "Leave this file or room out of the checks.")
    units_per_metre: float | None = number(
        None, "Scale", "Map units or pixels in one metre.", Quantity.PLAIN, SMALLEST, empty="Guess"
    )
    up: Up | None = field(None, "Up Axis", "The axis of a 3D level that points to the sky.")
    move: LeavesBy = field(LeavesBy.STEP, "Leaves by", "Straight down past the edge, at a run, or with a running jump.")
    steep_lands: bool = switch(False, "On a Steep Face", "Whether a fall stops on a face too steep to stand on.")
    variant: str | None = variant_field()
    not_played_by: tuple[str, ...] = field((), "Not Played By", "Variants that never enter this level.", 100)
    modifiers: tuple[Name, ...] = modifiers_field()
    roles: dict[str, Role] = field({}, "Roles", "What each layer, value, class, texture or node is.")
    starts: tuple[Point, ...] = field((), "Start Points", "Where play begins, in the level file's coordinates.", 1000)
    goals: tuple[Point, ...] = field((), "Goals", "Where play ends, in the level file's coordinates.", 1000)
    links: tuple[Link, ...] = field((), "Links", "Ways that the level file does not show.", 1000)
    surfaces: dict[str, Name] = field({}, "Surfaces", "The landing modifier of a part, by the part's name.")
    bounce_height: float | None = number(
        None,
        "Bounce Height",
        "How high a spring throws the player. The guess is twice Jump Height. With 0 it only gives moves back.",
        Quantity.LENGTH,
        empty="Guess",
    )
    bounces: dict[str, Height] = field({}, "Bounces", "The Bounce Height of one part, in metres, by the part's name.")
    regions: tuple[Region, ...] = field((), "Regions", "Boxes for what only a script makes.", 1000)
    gates: tuple[SavedGate, ...] = field((), "Gates", "Parts that are solid until their keys are fetched.", 1000)
    must_visit: tuple[Point, ...] = field(
        (), "Must Visit", "Places that a way is meant to pass, in the level file's coordinates.", 1000
    )
    accepted: tuple[Accepted, ...] = field((), "Accepted", "Findings that are as intended.", 10_000)
    for_all: tuple[str, ...] = field(
        (), "For All", "Settings that were set for every level, such as roles/Lava. A level may lack the part.", 100_000
    )
    not_inherited: tuple[str, ...] = field(
        (),
        "Not Inherited",
        "Settings that it does not take from its pattern or file, such as links or roles/Lava.",
        100_000,
    )


BY_PART = ("roles", "surfaces", "bounces")
"""The fields that hold a value for each part."""


def setting_name(field_name: str, part: str | None = None) -> str:
    """As `for_all` and `not_inherited` spell it: the key in a file, and then any part's name."""
    key = LevelSettings.model_fields[field_name].alias or field_name
    return key if part is None else f"{key}/{part}"


def names_by_part(settings: LevelSettings) -> list[str]:
    return [setting_name(name, part) for name in BY_PART for part in getattr(settings, name)]
