"""Why a drop ended as it did, in the designer's words and units."""

from falldamage.model.drops import Drop
from falldamage.model.units import Units, points, short
from falldamage.rule.reasons import explain_landing
from falldamage.simulation.character import Character, Descent
from falldamage.simulation.health import HealthState, Hit
from falldamage.simulation.legs import Start, ends_fall_by_air_jump
from falldamage.simulation.rescues import rescue_sentence


def explain(character: Character, drop: Drop, descent: Descent, hit: Hit, state: HealthState, regained: float) -> str:
    """The landing's cost, and then what it did to the character. `regained` is the health won back in the air."""
    landing, units = descent.landing, character.preset.units
    if drop.rescue_at is not None:
        return explain_rescue(units, drop.rescue_at)
    if hit.lethal and not landing.lethal:
        return (
            f"The landing is free, but water {units.length(drop.water_depth)} deep is past Drown Depth "
            f"({units.length(state.settings.drown_depth or 0)}), so the character drowns."
        )
    sentences = [_explain_descent(character, drop, descent)]
    if landing.share and not landing.lethal:
        resisted = hit.original_amount * state.damage_types.multiplier(hit.damage_type)
        if state.settings.invulnerable:
            sentences.append("Invulnerable cancels it.")
        else:
            if resisted != hit.original_amount:
                sentences.append(f"A resistance turns {points(hit.original_amount)} damage into {points(resisted)}.")
            if hit.amount < resisted:
                sentences.append(f"Leaves Health ({points(landing.leaves_health)}) cuts that to {points(hit.amount)}.")
        if not state.alive and drop.health is not None:
            sentences.append(f"The character had only {points(drop.health + regained)} health.")
    if regained and state.alive:
        sentences.append(f"It regains {points(regained)} in the air.")
    if state.stunned:
        sentences.append(f"It is stunned for {short(state.settings.stun_seconds)} s.")
    if state.limping:
        sentences.append(f"Below {points(state.settings.limp_below)} health it limps.")
    if hit.amount and descent.legs[-1].start is Start.LEDGE:
        sentences.append(rescue_sentence(character.preset))
    return " ".join(filter(None, sentences))


def _explain_descent(character: Character, drop: Drop, descent: Descent) -> str:
    """What the last move did to the fall, and what the fall that is left costs."""
    player, units, (start, path) = character.player, character.preset.units, descent.legs[-1]
    lead, where = "The", f"{units.length(path.start)} above the floor"
    if start is Start.GLIDE:
        return f"The glide ends the fall, and sinks to the floor at {units.speed(path.end_speed)}. That is free."
    if start is Start.LETTING_GO:
        lead = f"The fall starts where the glide ends, {where}. The"
    elif start is Start.LEDGE:
        lead = "With the jump, the" if drop.jump else lead
    elif ends_fall_by_air_jump(player):
        cut = ", cut to Min Jump Height," if player.lowest_jump < player.flight.jump_height else ""
        lead = f"The air jump {where}{cut} ends the fall. From its top, the"
    else:
        cause = "Jump Height is 0" if player.air_jump_ends_fall else "Air Jump Ends Fall is off"
        lead = f"{cause}, so the air jump does not end the fall. From the highest point, the"
    return explain_landing(descent.rule, descent.landing, units, lead)


def explain_rescue(units: Units, height: float) -> str:
    return f"Rescued {units.length(height)} above the floor, so there is no landing."
