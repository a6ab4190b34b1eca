"""What an engine format cannot carry, so that a game which differs from the editor is no surprise."""

from falldamage.errors import quote
from falldamage.export.pixel_scale import pixel_scales
from falldamage.export.unreal_rows import CurveRow, curve_rows, most_stairs
from falldamage.files.config import config_version, versions_needed, with_air_jump_ends_fall_off
from falldamage.model.damage_curve import CurveAxis
from falldamage.model.names import listed
from falldamage.model.preset import Preset
from falldamage.model.units import points, short
from falldamage.model.varying import overridden


def config_notes(preset: Preset) -> list[str]:
    notes = _not_in_a_config(preset)
    if parts := list(versions_needed(preset)):
        notes.append(
            f"This is a version {config_version(preset)} config. Code that reads only the six settings will ignore "
            f"{listed(parts)}. Scripts from an earlier Fall Damage Editor may too: export their folder again."
        )
    return notes


def script_notes(preset: Preset) -> list[str]:
    return [
        *_not_in_a_config(preset),
        *_about_rises(preset),
        *_about_gliding(preset),
        "The scripts report each landing as a share of full health. Health, gravity and jumping are up to your game.",
    ]


def _about_rises(preset: Preset) -> list[str]:
    note = (
        "With Air Jump Ends Fall off, the scripts take any rise in open air for an air jump. Reset the fall when an "
        "upward dash or a trigger throws the character: the README has the call."
    )
    return [note] if with_air_jump_ends_fall_off(preset) else []


def _about_gliding(preset: Preset) -> list[str]:
    note = (
        "The character has Glide, which the scripts cannot see. Set gliding in Godot, or Gliding in Unity, for as long "
        "as it lasts. Otherwise a glide costs as much as a fall from its top."
    )
    return [note] if preset.glide or any(overridden(preset, name).glide for name in preset.variant_names) else []


def godot_notes(preset: Preset) -> list[str]:
    scales = pixel_scales(preset)
    if not scales:
        scale = "In 2D a metre is 32 pixels, since the preset has no pixel unit and no side-view level that opens."
    else:
        scale = f"In 2D a metre is {short(scales[0].per_metre)} pixels, from {scales[0].origin}."
        if other := next((each for each in scales if each.per_metre != scales[0].per_metre), None):
            scale += f" It is {short(other.per_metre)} in {other.origin}."
    return [*script_notes(preset), f"{scale} The node's Pixels Per Metre overrides this."]


def _not_in_a_config(preset: Preset) -> list[str]:
    notes = []
    if protection := _protections(preset):
        notes.append(f"Not carried: {protection}. Your game must apply this, or falls will cost their plain amount.")
    elif preset.types.resistances:
        notes.append("Not carried: resistances. None of them changes what a fall costs.")
    return notes + _left_to_the_game(preset)


def curve_table_notes(preset: Preset) -> list[str]:
    notes = [
        "Import it as a Curve Table with Linear interpolation. It maps centimetres fallen to a share of full health.",
        "Not carried: measuring the fall, Slope Limit, water and No Fall Damage surfaces.",
    ]
    if with_air_jump_ends_fall_off(preset):
        notes.append(
            "Not carried: Air Jump Ends Fall. Where it is off, the game must measure from the highest point since the "
            "last footing, whatever air jumps follow."
        )
    if speed := preset.fall_damage.minimum_landing_speed:
        name = f"Minimum Landing Speed ({preset.units.speed(speed)})"
        notes.append(
            f"{name} is built in as the height that reaches it, so a slow glide from higher up is not spared."
            if preset.air_move
            else f"Not carried: {name}. Without Air Move, the height that reaches it is unknown."
        )
    if protection := _protections(preset):
        notes.append(f"Built into the curve: {protection}. The game must not apply this a second time.")
    rows = curve_rows(preset)
    return notes + _about_rows(preset, rows) + _about_curves(rows) + _left_to_the_game(preset)


def _about_rows(preset: Preset, rows: list[CurveRow]) -> list[str]:
    if len(rows) == 1:
        return []
    names = [row.name for row in rows]
    notes = [f"The rows are {listed(names, 10 if len(names) > 12 else None)}."]
    if len(preset.modifiers) > 1:
        notes.append("A table cannot combine modifiers: a row has one, and those that always apply.")
    if preset.variants:
        alone = " Export the variant alone for a row with each modifier." if preset.modifiers else ""
        notes.append(f"A variant's row is a share of its own Max Health.{alone}")
    return notes


def _about_curves(rows: list[CurveRow]) -> list[str]:
    curves = [row.played.damage_curve for row in rows if row.played.damage_curve]
    notes = {
        "The Damage Curve goes by speed, and a table only by height. It holds the speeds of a free fall, so a throw "
        "downwards is not counted.": any(curve.by is CurveAxis.SPEED for curve in curves),
        "Leaves Health is built in for a character at full health only. The game must apply it to one who is already "
        "hurt.": any(curve.leaves_health for curve in curves),
        "The rounding is too fine to hold every stair. The table follows it to within one, so round again in the "
        "game.": any(0 < row.stair * most_stairs(rows) < 1 for row in rows),
        "A row stops at 1, so it cannot tell a lethal fall from one that only costs all health.": bool(curves)
        or len(rows) > 1,
    }
    return [note for note, holds in notes.items() if holds]


def _protections(preset: Preset) -> str:
    """The character's own, and that of each variant that differs."""
    own = _protection(preset)
    variants = {name: _protection(overridden(preset, name)) for name in preset.variant_names}
    others = [f"for {quote(name)}, {words or 'none'}" for name, words in variants.items() if words != own]
    return "; ".join(filter(None, [own, *others]))


def _protection(preset: Preset) -> str:
    """Whatever makes a fall cost more or less than the rule says."""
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
