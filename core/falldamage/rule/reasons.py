"""Why a landing costs what it does, step by step, in the designer's words and units."""

from collections.abc import Iterator

from falldamage.model.damage_curve import CurveAxis, RoundMode
from falldamage.model.drops import Surface
from falldamage.model.fields import Quantity
from falldamage.model.names import listed
from falldamage.model.units import Units, points
from falldamage.rule.compiled import Rule, Working
from falldamage.rule.landing import TOLERANCE, Clause, Landing

_ROUNDED = {RoundMode.UP: "Rounded up", RoundMode.DOWN: "Rounded down", RoundMode.NEAREST: "Rounded"}


def explain_landing(rule: Rule, landing: Landing, units: Units, lead: str = "The") -> str:
    """`lead` is the words before the height, as in "With the jump, the 5 m fall"."""
    height, speed = landing.fall_height, landing.landing_speed
    measured = units.before_noun(units.length(height))
    if landing.clause is Clause.SOFT_SURFACE:
        where = "in water" if landing.surface is Surface.WATER else "on a No Fall Damage surface"
        return f"A landing {where} is free from any height."
    if landing.clause is Clause.TOO_SLOW:
        slow = units.apart(speed, rule.minimum_speed, Quantity.SPEED, 1)
        least = units.apart(rule.minimum_speed, speed, Quantity.SPEED, 1)
        return f"{lead} {measured} fall lands at {slow}, slower than Minimum Landing Speed ({least})."
    working = rule.work_out(height, speed)
    counted = _counted_height(rule, working, landing.clause, units)
    subject = f"{lead} {units.before_noun(counted)} fall"
    if shortening := _named({each.name: each.height_words(units) for each in rule.total.modifiers}):
        subject = f"{lead} {measured} fall counts as {counted} with {shortening}. That"
    sentences = [f"{subject} {_finding(rule, working, landing.clause, units)}."]
    return " ".join([*sentences, *(_adjustments(rule, working) if working.charged else ())])


def _counted_height(rule: Rule, working: Working, clause: Clause, units: Units) -> str:
    """A fall between the two heights is not rounded onto either."""
    height: float = working.counted_height
    nearer = min(rule.safe_height, rule.deadly_height, key=lambda threshold: abs(threshold - height))
    if working.charged and clause is not Clause.SECOND_STEP and abs(nearer - height) >= TOLERANCE:
        return units.apart(height, nearer, Quantity.LENGTH, 2)
    return units.length(height)


def _finding(rule: Rule, working: Working, clause: Clause, units: Units) -> str:
    """What the heights and the amounts say of the counted fall."""
    safe = f"Safe Height ({units.length(rule.safe_height)})"
    deadly = f"Deadly Height ({units.length(rule.deadly_height)})"
    share = f"{points(working.amount * 100, 100)} % of full health"
    past = f"is {units.length(working.counted_height - rule.safe_height)} past Safe Height"
    match clause:
        case Clause.LETHAL:
            return f"reaches {deadly}, which always kills"
        case Clause.SECOND_STEP:
            return f"reaches {deadly} and costs the Second Step, {share}"
        case Clause.FIRST_STEP:
            return f"is above {safe} and costs the First Step, {share}"
        case Clause.LINE:
            return f"{past} and costs {share}"
        case Clause.CURVE:
            if rule.axis is CurveAxis.SPEED:
                past = f"lands at {units.speed(working.position)}"
            if not working.piece:
                return f"{past}, but the Damage Curve has not begun there"
            return f"{past}, where the Damage Curve gives {_points(rule, working.amount)} damage"
    return f"is within {safe}"


def _adjustments(rule: Rule, working: Working) -> Iterator[str]:
    modifiers = rule.total.modifiers
    if rule.deadly_kills and working.counted_height >= rule.deadly_height - TOLERANCE:
        saviours = listed([each.name for each in modifiers if each.survives_deadly])
        yield f"With {saviours}, Deadly Height does not kill by itself."
    modified, rounded = _points(rule, working.modified), _points(rule, working.share)
    if working.amount and (softening := _named({each.name: each.damage_words() for each in modifiers})):
        yield f"With {softening}, {_points(rule, working.amount)} damage becomes {modified}."
    if rounded != modified:
        yield f"{_ROUNDED[rule.rounding.mode]}, that is {rounded}."


def _points(rule: Rule, share: float) -> str:
    return points(share * rule.full_health, rule.full_health - 1e-9)


def _named(effects: dict[str, list[str]]) -> str:
    """Such as "Roll (damage × 0.5) and Hay (damage × 0.2)"."""
    return listed([f"{name} ({', '.join(words)})" for name, words in effects.items() if words])
