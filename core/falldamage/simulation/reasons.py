"""Why a drop ended as it did, in the designer's words and units."""

from falldamage.model.drops import Drop, Surface
from falldamage.model.fields import Quantity
from falldamage.model.preset import Preset
from falldamage.model.units import Units, points, short
from falldamage.simulation.health import HealthState, Hit
from falldamage.simulation.rule import Clause, Landing


def explain(
    preset: Preset,
    drop: Drop,
    landing: Landing,
    hit: Hit,
    state: HealthState,
    air_jumped: bool,
    rescued: bool,
    regained: float,
) -> str:
    length = preset.units.length
    if rescued:
        return explain_rescue(preset.units, drop.rescue_at or 0)
    if hit.lethal and not landing.lethal:
        return (
            f"The landing is free, but water {length(drop.water_depth)} deep is past Drown Depth "
            f"({length(state.settings.drown_depth or 0)}), so the character drowns."
        )
    lead = "After the air jump, the" if air_jumped else "With the jump, the" if drop.jump else "The"
    sentences = [_verdict(preset, landing, f"{lead} {_height(preset, landing)} fall")]
    if landing.share and not landing.lethal:
        if state.settings.invulnerable:
            sentences.append("Invulnerable cancels it.")
        elif hit.amount != hit.original_amount:
            sentences.append(f"A resistance turns {points(hit.original_amount)} damage into {points(hit.amount)}.")
        if not state.alive and drop.health is not None:
            sentences.append(f"The character had only {points(drop.health + regained)} health.")
    if regained and state.alive:
        sentences.append(f"It regains {points(regained)} in the air.")
    if state.stunned:
        sentences.append(f"It is stunned for {short(state.settings.stun_seconds)} s.")
    if state.limping:
        sentences.append(f"Below {points(state.settings.limp_below)} health it limps.")
    return " ".join(sentences)


def explain_rescue(units: Units, height: float) -> str:
    return f"Rescued {units.length(height)} above the floor, so there is no landing."


def _height(preset: Preset, landing: Landing) -> str:
    """A fall between the two heights is not rounded onto either."""
    rule, height = preset.fall_damage, landing.fall_height
    if landing.clause not in (Clause.LINE, Clause.FIRST_STEP):
        return preset.units.length(height)
    nearer = min(rule.safe_height, rule.deadly_height, key=lambda threshold: abs(threshold - height))
    return preset.units.apart(height, nearer, Quantity.LENGTH, 2)


def _verdict(preset: Preset, landing: Landing, fall: str) -> str:
    rule, units = preset.fall_damage, preset.units
    safe = f"Safe Height ({units.length(rule.safe_height)})"
    deadly = f"Deadly Height ({units.length(rule.deadly_height)})"
    share = f"{points(landing.share * 100, 100)} % of full health"
    match landing.clause:
        case Clause.SOFT_SURFACE:
            where = "in water" if landing.surface is Surface.WATER else "on a No Fall Damage surface"
            return f"A landing {where} is free from any height."
        case Clause.TOO_SLOW:
            speed = units.apart(landing.landing_speed, rule.minimum_landing_speed, Quantity.SPEED, 1)
            least = units.apart(rule.minimum_landing_speed, landing.landing_speed, Quantity.SPEED, 1)
            return f"{fall} lands at {speed}, slower than Minimum Landing Speed ({least})."
        case Clause.SAFE:
            return f"{fall} is within {safe}."
        case Clause.LETHAL:
            return f"{fall} reaches {deadly}, which always kills."
        case Clause.SECOND_STEP:
            return f"{fall} reaches {deadly} and costs the Second Step, {share}."
        case Clause.FIRST_STEP:
            return f"{fall} is above {safe} and costs the First Step, {share}."
        case Clause.LINE:
            past = units.length(landing.fall_height - rule.safe_height)
            return f"{fall} is {past} past Safe Height and costs {share}."
