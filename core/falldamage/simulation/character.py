"""A preset's character, ready to fall. The trial drop, named drops and routes all go from ledge to landing here."""

from typing import NamedTuple

from falldamage.errors import MissingModuleError
from falldamage.model.components import AirMove, Health
from falldamage.model.drops import Drop, Fall, Surface
from falldamage.model.preset import Preset
from falldamage.model.varying import as_played
from falldamage.rule.compiled import Rule, compile_rule
from falldamage.rule.falling import HeightRule
from falldamage.rule.landing import Landing
from falldamage.simulation.flight import Flight
from falldamage.simulation.health import HealthState
from falldamage.simulation.legs import Leg, height_fallen, legs_of
from falldamage.simulation.player import Player


class Descent(NamedTuple):
    """The way down and its landing, whatever the character's health."""

    legs: tuple[Leg, ...]
    air_time: float
    rule: Rule
    landing: Landing


class Character:
    """Raises MissingModuleError where the preset lacks what a fall needs."""

    def __init__(self, preset: Preset) -> None:
        self.preset = preset
        self.health, air = modules_of(preset)
        self.flight, self.player = Flight.of(air), Player.of(preset)
        self.rule = compile_rule(preset)

    def health_state(self, health: float | None = None) -> HealthState:
        """At full health, unless another is given."""
        return HealthState(self.health, self.preset.types, health)

    def descend(self, fall: Fall) -> Descent:
        legs = legs_of(self.player, fall, self.preset.units)
        height, rule = height_fallen(self.player, legs), self.rule.with_modifiers(fall.modifiers)
        if isinstance(fall, Drop) and fall.rescue_at is not None:
            landing = rule.land(height, 0.0, Surface.NO_FALL_DAMAGE)
        else:
            landing = rule.land(height, legs[-1].path.end_speed, fall.surface)
        return Descent(legs, sum(leg.path.duration for leg in legs), rule, landing)


class Characters(dict[str | None, Character]):
    """A preset's character by variant, each made when first asked for.

    None is the preset itself. So is a name that it lacks, or a variant without a Character: the Problems report both.
    """

    def __init__(self, preset: Preset) -> None:
        super().__init__({None: Character(preset)})

    def __missing__(self, variant: str) -> Character:
        base = self[None]
        played = as_played(base.preset, variant) if variant in base.preset.variant_names else None
        self[variant] = Character(played) if played and can_fall(played) else base
        return self[variant]


def can_fall(preset: Preset) -> bool:
    return bool(preset.health and preset.air_move and preset.has_character)


def modules_of(preset: Preset) -> tuple[Health, AirMove]:
    """The two modules that a fall needs, or an error that names what is missing."""
    if preset.health and preset.air_move and preset.has_character:
        return preset.health, preset.air_move
    needs = {"Health": preset.health, "Air Move": preset.air_move, "a Character": preset.has_character}
    raise MissingModuleError(f"Fall Damage needs {' and '.join(name for name, has in needs.items() if not has)}.")


def height_rule(preset: Preset) -> HeightRule:
    """Answers as far as it can while a module is missing: without Air Move, Minimum Landing Speed is left out."""
    rule = compile_rule(preset)
    if preset.air_move is None:
        rule = rule._replace(minimum_speed=0.0)
    return HeightRule(rule, Flight.of(preset.air_move or AirMove()), preset.fall_multiplier)
