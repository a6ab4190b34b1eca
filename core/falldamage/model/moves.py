"""The optional moves of a character, as the Inspector shows them."""

from falldamage.model.fields import SMALLEST, Model, Quantity, number, switch

_MOST = 1000


class Sprint(Model):
    """Runs and takes off faster than Run Speed."""

    speed: float = number(9, "Speed", "The fastest that the character runs and takes off.", Quantity.SPEED)


class Crouch(Model):
    """Passes where the standing body does not fit."""

    height: float = number(0.9, "Height", "From the feet to the top of the crouching body.", Quantity.LENGTH, SMALLEST)


class Mantle(Model):
    """Pulls up on to a ledge."""

    reach: float = number(2, "Reach", "How far above the feet the ledge may be.", Quantity.LENGTH)
    in_air: bool = switch(True, "In the Air", "Also at any point of a jump or a fall, and not only from standing.")


class WallJump(Model):
    """Jumps off a wall."""

    height: float = number(1.2, "Height", "How far one wall jump lifts the feet.", Quantity.LENGTH)
    push: float = number(6, "Push", "The speed away from the wall.", Quantity.SPEED)
    count: int | None = number(
        None, "Count", "Wall jumps between one floor and the next.", Quantity.COUNT, high=_MOST, empty="Any"
    )
    same_wall: bool = switch(False, "Same Wall", "The player can steer back, and so go up a single wall.")


class WallClimb(Model):
    """Climbs any wall."""

    height: float | None = number(
        None, "Height", "How far it climbs between one floor and the next.", Quantity.LENGTH, empty="Any"
    )


class Dash(Model):
    """Darts through the air without falling."""

    distance: float = number(4, "Distance", "How far one dash goes.", Quantity.LENGTH)
    count: int = number(1, "Count", "Dashes between one floor and the next.", Quantity.COUNT, high=_MOST)
    upward: bool = switch(False, "Upward", "A dash may go in any direction, and not only level.")
    exit_speed: float | None = number(
        None, "Exit Speed", "The speed across with which a dash ends.", Quantity.SPEED, empty="Running"
    )


class Glide(Model):
    """Sinks slowly. A fall starts where the glide ends."""

    sink_speed: float = number(2, "Sink Speed", "A glide sinks no faster than this.", Quantity.SPEED, SMALLEST)
    speed: float | None = number(None, "Speed", "The speed across while gliding.", Quantity.SPEED, empty="Running")


def as_a_cure(key: str, body_height: float) -> Model:
    """A move as it is tried for a character who lacks it: with its defaults, but crouching to half of any body."""
    return Crouch(height=max(body_height / 2, SMALLEST)) if key == "crouch" else MOVES[key]()


MOVES: dict[str, type[Model]] = {
    "sprint": Sprint,
    "crouch": Crouch,
    "mantle": Mantle,
    "wall_jump": WallJump,
    "wall_climb": WallClimb,
    "dash": Dash,
    "glide": Glide,
}
"""By their field in a preset."""
