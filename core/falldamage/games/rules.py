"""What a landing costs. A game applies its rules in order, and each gets the result of the one before."""

import math
from collections.abc import Callable
from typing import NamedTuple


class Impact(NamedTuple):
    """A landing, in the game's own units. `force` is the share of it that water leaves."""

    speed: float
    fall: float
    health: int
    invulnerable: bool = False
    force: float = 1

    @property
    def severity(self) -> float:
        """What Quake II and Quake III judge a landing by."""
        return self.speed**2 / 10_000 * self.force


class Harm(NamedTuple):
    """`why` names the rule that decided, as the end of a sentence."""

    damage: int
    why: str


DamageRule = Callable[[Impact, Harm], Harm]


def free(why: str) -> DamageRule:
    hit = Harm(0, why)
    return lambda impact, _: hit


def by_speed(above: float, damage: Callable[[float], float], how: str) -> DamageRule:
    """Free up to a landing speed; beyond it, the whole part of a formula."""
    slow, fast = Harm(0, f"a speed of up to {above:g} is free"), f"above a speed of {above:g} {how}"
    return lambda impact, _: Harm(math.floor(damage(impact.speed)), fast) if impact.speed > above else slow


def by_severity(above: float, damage: Callable[[float], float], how: str) -> DamageRule:
    """As `by_speed`, with the square of the speed, which water can soften."""
    slow, fast = Harm(0, "a landing this soft is free"), f"a hard landing {how}"
    return lambda impact, _: Harm(math.floor(damage(impact.severity)), fast) if impact.severity > above else slow


def by_height(faster_than: float, *steps: tuple[int, int]) -> DamageRule:
    """Fixed wedges of health for a fall of more than each height."""
    low = Harm(0, f"a fall of up to {steps[0][0]} units is free")
    hits = [(height, Harm(cost, f"a fall of more than {height} units costs {cost} wedges")) for height, cost in steps]
    return lambda impact, _: next(
        (hit for height, hit in reversed(hits) if impact.fall > height and impact.speed > faster_than), low
    )


def extreme(speed: float, damage: int) -> DamageRule:
    fatal = Harm(damage, f"from a speed of {speed:g} it is an extreme fall, which kills even the invulnerable")
    return lambda impact, hit: fatal if impact.speed >= speed else hit


def mercy(impact: Impact, hit: Harm) -> Harm:
    """Hexen compares strictly, so damage equal to the health that is left still kills."""
    if impact.speed >= 39 or hit.damage < impact.health:
        return hit
    if impact.health == 1:
        return Harm(hit.damage, "there is no mercy for a player with 1 health")
    if hit.damage == impact.health:
        return Harm(hit.damage, "damage exactly equal to the health that is left gets no mercy")
    return Harm(
        impact.health - 1, f"below a speed of 39, mercy cuts the deadly {hit.damage} damage to {impact.health - 1}"
    )


def protection(pierced_by: float = math.inf) -> DamageRule:
    """Invulnerability, which a large enough hit passes."""
    spared = Harm(0, "invulnerability cancels the damage")
    return lambda impact, hit: spared if impact.invulnerable and 0 < hit.damage < pierced_by else hit


def armour(percent: int) -> DamageRule:
    """A Hexen class's built-in armour. The game's product overflows 16 bits in an extreme fall, and so does this."""

    def rule(impact: Impact, hit: Harm) -> Harm:
        saved = min(((hit.damage * percent + 2**15) % 2**16 - 2**15) // 100, 2 * percent)
        return Harm(hit.damage - saved, f"{hit.why}, and built-in armour saves {saved}" if saved > 0 else hit.why)

    return rule
