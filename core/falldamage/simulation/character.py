"""A preset's character, ready to fall. The trial drop, named drops and routes all go from ledge to landing here."""

from typing import NamedTuple

from falldamage.errors import InputError, MissingModuleError
from falldamage.model.components import AirMove, Health
from falldamage.model.drops import Fall, Surface
from falldamage.model.preset import Preset
from falldamage.model.units import Units
from falldamage.model.varying import as_played
from falldamage.rule.compiled import Rule, compile_rule
from falldamage.rule.falling import HeightRule
from falldamage.rule.landing import TOLERANCE, Landing
from falldamage.simulation.flight import Arc, Flight
from falldamage.simulation.health import HealthState


class Descent(NamedTuple):
    """The way down and its landing, whatever the character's health. A second arc is an air jump."""

    arcs: tuple[Arc, ...]
    air_time: float
    rule: Rule
    landing: Landing


class Character:
    """Raises MissingModuleError where the preset lacks what a fall needs."""

    def __init__(self, preset: Preset) -> None:
        self.preset = preset
        self.health, air = modules_of(preset)
        self.flight = Flight.of(air)
        self.rule = compile_rule(preset)

    def health_state(self, health: float | None = None) -> HealthState:
        """At full health, unless another is given."""
        return HealthState(self.health, self.preset.types, health)

    def descend(self, fall: Fall, air_jump_at: float | None = None, rescue_at: float | None = None) -> Descent:
        arcs = self._arcs(fall, air_jump_at, rescue_at)
        # An air jump that does not rise leaves the peak where it was, as in the tracker.
        measured = arcs[-1] if arcs[-1].rise else arcs[0]
        height = max(0.0, measured.peak - arcs[-1].end)
        rule = self.rule.with_modifiers(fall.modifiers)
        if rescue_at is None:
            landing = rule.land(height, arcs[-1].end_speed, fall.surface)
        else:
            landing = rule.land(height, 0.0, Surface.NO_FALL_DAMAGE)
        return Descent(arcs, sum(arc.duration for arc in arcs), rule, landing)

    def _arcs(self, fall: Fall, air_jump_at: float | None, rescue_at: float | None) -> tuple[Arc, ...]:
        flight, units = self.flight, self.preset.units
        first = Arc(flight, fall.height, flight.jump_height if fall.jump else 0.0, 0.0)
        arcs: tuple[Arc, ...] = (first,)
        if air_jump_at is not None:
            if flight.air_jumps < 1:
                raise InputError("An air jump needs Air Jumps (airJumps) of 1 or more in Air Move.")
            check_reached(units, "air jump", air_jump_at, first.peak)
            rescued_first = rescue_at is not None and air_jump_at <= rescue_at <= first.peak
            if not rescued_first:
                arcs = (first._replace(end=air_jump_at), Arc(flight, air_jump_at, flight.jump_height, 0.0))
        if rescue_at is None:
            return arcs
        check_reached(units, "rescue", rescue_at, max(arc.peak for arc in arcs))
        return (*arcs[:-1], arcs[-1]._replace(end=rescue_at))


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


def check_reached(units: Units, what: str, height: float, peak: float) -> None:
    if height > peak + TOLERANCE:
        length = units.length
        raise InputError(f"The {what} at {length(height)} is above the top of the fall, {length(peak)}.")
