"""What an engine format cannot carry, so that a game which differs from the editor is no surprise."""

from falldamage.model.preset import Preset
from falldamage.model.units import points, short


def config_notes(preset: Preset) -> list[str]:
    notes = []
    if protection := _protection(preset):
        notes.append(f"Not carried: {protection}. Your game must apply this, or falls will cost their plain amount.")
    elif preset.types.resistances:
        notes.append("Not carried: resistances. None of them changes what a fall costs.")
    return notes + _left_to_the_game(preset)


def script_notes(preset: Preset) -> list[str]:
    return [
        *config_notes(preset),
        "The scripts report each landing as a share of full health. Health, gravity and jumping are up to your game.",
    ]


def curve_table_notes(preset: Preset) -> list[str]:
    notes = [
        "Import it as a Curve Table with Linear interpolation. It maps centimetres fallen to a share of full health.",
        "Not carried: measuring the fall, water and No Fall Damage surfaces.",
    ]
    if speed := preset.fall_damage.minimum_landing_speed:
        name = f"Minimum Landing Speed ({preset.units.speed(speed)})"
        notes.append(
            f"{name} is built in as the height that reaches it, so a slow glide from higher up is not spared."
            if preset.air_move
            else f"Not carried: {name}. Without Air Move, the height that reaches it is unknown."
        )
    if protection := _protection(preset):
        notes.append(f"Built into the curve: {protection}. The game must not apply this a second time.")
    return notes + _left_to_the_game(preset)


def _protection(preset: Preset) -> str:
    """Whatever makes a fall cost more or less than the six settings say."""
    multiplier = preset.types.multiplier(preset.types.fall_type)
    parts = {
        f"the resistance to falls (×{short(multiplier, 4)})": multiplier != 1,
        "Invulnerable": preset.health is not None and preset.health.invulnerable,
    }
    return " and ".join(name for name, used in parts.items() if used)


def _left_to_the_game(preset: Preset) -> list[str]:
    parts = []
    if health := preset.health:
        if health.drown_depth is not None:
            parts.append(f"drowning in water deeper than {preset.units.length(health.drown_depth)}")
        if health.regen_limit and health.regen_rate:
            parts.append(f"regeneration up to {points(health.regen_limit)}")
        if health.limp_below:
            parts.append(f"limping below {points(health.limp_below)}")
        if health.stun_damage is not None:
            parts.append(f"the stun from {points(health.stun_damage)} damage")
    if preset.damage_types:
        parts.append(f"the fall's damage type ({preset.types.fall_type})")
    return [f"Not carried: {'; '.join(parts)}."] if parts else []
