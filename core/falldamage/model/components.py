"""The components of a character, as the Inspector shows them."""

from falldamage.model.damage_curve import CurvePoint, DamageCurve
from falldamage.model.damage_types import DamageTypes
from falldamage.model.fields import SMALLEST, Model, Quantity, field, number, switch
from falldamage.model.modifiers import LandingModifiers
from falldamage.model.moves import MOVES


class FallDamage(Model):
    """Puts a price on height: a short fall is free, a longer one costs health, the longest kill."""

    character: str | None = field(None, "Character", "The Character Motor whose landings cost health.", 200)
    safe_height: float = number(4, "Safe Height", "The highest fall that costs nothing.", Quantity.LENGTH)
    deadly_height: float = number(
        20, "Deadly Height", "From here on a fall kills, or with Steps costs the second step.", Quantity.LENGTH
    )
    minimum_landing_speed: float = number(
        0, "Minimum Landing Speed", "A slower landing costs nothing, from any height.", Quantity.SPEED
    )
    steps: bool = switch(False, "Steps", "Two fixed amounts instead of a rising line.")
    first_step: float = number(
        0.25, "First Step", "With Steps on, the share of full health lost above Safe Height.", Quantity.SHARE, high=1
    )
    second_step: float = number(
        0.5, "Second Step", "With Steps on, the share of full health lost from Deadly Height.", Quantity.SHARE, high=1
    )

    def as_curve(self) -> DamageCurve:
        """The Damage Curve that gives exactly this line, or these steps."""
        low, high = (self.first_step, self.second_step) if self.steps else (0, 1)
        first = CurvePoint(at=min(self.safe_height, self.deadly_height), damage=low)
        last = CurvePoint(at=self.deadly_height, damage=high)
        return DamageCurve(points=(first, last), stepped=self.steps, deadly_kills=not self.steps)


class Health(Model):
    """How much the character can take, and how it recovers."""

    max_health: float = number(100, "Max Health", "Full health, in points.", Quantity.POINTS, SMALLEST)
    regen_limit: float = number(
        0, "Regen Limit", "Below this, health climbs back up to it and no further.", Quantity.POINTS
    )
    regen_rate: float = number(
        0, "Regen Rate", "Points regained each second while below Regen Limit.", Quantity.POINTS_PER_SECOND
    )
    limp_below: float = number(0, "Limp Below", "With less health than this the character limps.", Quantity.POINTS)
    limp_speed: float = number(0.5, "Limp Speed", "The share of full speed left while limping.", Quantity.SHARE, high=1)
    stun_damage: float | None = number(
        None,
        "Stun Damage",
        "One hit of this much or more drops a survivor to one knee.",
        Quantity.POINTS,
        empty="Never",
    )
    stun_seconds: float = number(1, "Stun Time", "How long a stunned character cannot move.", Quantity.TIME)
    drown_depth: float | None = number(
        None, "Drown Depth", "Water deeper than this kills at once.", Quantity.LENGTH, empty="Never"
    )
    invulnerable: bool = switch(False, "Invulnerable", "Cancels all harm except a deadly fall and drowning.")


class AirMove(Model):
    """How the character jumps and falls."""

    gravity: float = number(9.81, "Gravity", "How quickly a fall gains speed.", Quantity.ACCELERATION, SMALLEST)
    fall_gravity_scale: float = number(
        1, "Fall Gravity Scale", "Multiplies gravity on the way down only.", Quantity.PLAIN, SMALLEST, 1000
    )
    terminal_speed: float | None = number(
        55, "Terminal Speed", "A fall never gets faster than this.", Quantity.SPEED, SMALLEST, empty="No limit"
    )
    jump_height: float = number(1.2, "Jump Height", "How far one jump lifts the feet.", Quantity.LENGTH)
    air_jumps: int = number(0, "Air Jumps", "Extra jumps in mid-air: 1 is a double jump.", Quantity.COUNT, high=1000)
    min_jump_height: float | None = number(
        None, "Min Jump Height", "How low a jump can be cut by letting go early.", Quantity.LENGTH, empty="Not cut"
    )
    coyote_time: float = number(0, "Coyote Time", "How long after an edge a jump still works.", Quantity.TIME, high=10)
    air_jump_ends_fall: bool = switch(
        True, "Air Jump Ends Fall", "Off: a fall counts from its highest point, whatever air jumps follow."
    )


class CharacterMotor(Model):
    """The character's body."""

    name: str = field("Character", "Name", "What the character is called.", 200)
    height: float = number(1.8, "Height", "From the feet to the top of the head.", Quantity.LENGTH, SMALLEST)
    radius: float = number(0.3, "Radius", "Half the width of the body.", Quantity.LENGTH)
    step_height: float = number(0.45, "Step Height", "The tallest step that is walked, not fallen.", Quantity.LENGTH)
    run_speed: float = number(6, "Run Speed", "Speed over flat ground.", Quantity.SPEED)
    slope_limit: float = number(
        46, "Slope Limit", "A steeper face is no floor: a fall goes on.", Quantity.ANGLE, high=90
    )


COMPONENTS: dict[str, type[Model]] = {
    "fall_damage": FallDamage,
    "damage_curve": DamageCurve,
    "landing_modifiers": LandingModifiers,
    "health": Health,
    "air_move": AirMove,
    "character_motor": CharacterMotor,
    **MOVES,
    "damage_types": DamageTypes,
}
"""By their field in a preset, in the Inspector's order."""
REMOVABLE = ("damage_curve", "landing_modifiers", "health", "air_move", *MOVES, "damage_types")
