"""A living character's health, and the pipeline that every hit goes through."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from falldamage.errors import InputError, quote
from falldamage.model.components import Health
from falldamage.model.damage_types import GENERIC, SUFFOCATION, DamageTypes
from falldamage.model.drops import Outcome, Surface
from falldamage.model.fields import INT32_MAX, INT32_MIN
from falldamage.model.units import tidy
from falldamage.rule.landing import DEAD_AT, TOLERANCE, Clause, Landing, capped_damage

STUN_OVER = 1e-9
"""A stun with fewer seconds left is over, however the wait was split."""


@dataclass(slots=True)
class Hit:
    """One hit on its way through the pipeline. A negative amount heals."""

    amount: float
    damage_type: int
    original_amount: float
    lethal: bool = False


class HealthState:
    """Health over time.

    A hit passes resistances, then each `on_damage` handler in order, which may return a new amount. It is then
    applied and reported to each `final_damage` handler, and to each `on_death` handler if it killed.
    """

    def __init__(self, settings: Health, damage_types: DamageTypes | None = None, health: float | None = None) -> None:
        if health is not None and not DEAD_AT < health <= settings.max_health:
            raise InputError(
                f"Start Health must be above 0 and at most Max Health, {quote(settings.max_health)}, "
                f"not {quote(health)}."
            )
        self.settings = settings
        self.damage_types = damage_types or DamageTypes()
        self.health = float(settings.max_health if health is None else health)
        self.stunned = False
        self.on_damage: list[Callable[[Hit], float | None]] = []
        self.final_damage: list[Callable[[Hit], object]] = []
        self.on_death: list[Callable[[Hit], object]] = []
        self._stun_left = 0.0
        self._full, self._regen_limit = float(settings.max_health), regen_limit(settings)
        self._multipliers: dict[int, float] = {}

    @property
    def alive(self) -> bool:
        return self.health > 0

    @property
    def limping(self) -> bool:
        return 0 < self.health < self.settings.limp_below - DEAD_AT

    @property
    def speed_share(self) -> float:
        """How fast the character can move, as a share of full speed."""
        if self.stunned or not self.alive:
            return 0.0
        return self.settings.limp_speed if self.limping else 1.0

    def hit(self, amount: float, damage_type: int = GENERIC, *, lethal: bool = False) -> Hit:
        """Deal or heal `amount`. The result's amount is what was dealt, not cut to the health that was left."""
        return self._take(amount, damage_type, lethal)

    def _take(self, amount: float, damage_type: int, lethal: bool, leaves_health: float = 0.0) -> Hit:
        if not math.isfinite(amount):
            raise InputError(f"A hit's amount must be a finite number, not {quote(amount)}.")
        hit = Hit(amount * self._multiplier(damage_type), damage_type, amount, lethal)
        if self.health <= 0:
            hit.amount = 0.0
            return hit
        for handler in self.on_damage:
            if (replaced := handler(hit)) is not None:
                hit.amount = replaced
            if not math.isfinite(hit.amount):
                raise InputError(f"An on_damage handler gave {quote(hit.amount)}, which is no finite amount.")
        if lethal:
            hit.amount = float(self.settings.max_health)
        elif self.settings.invulnerable and hit.amount > 0:
            hit.amount = 0.0
        else:
            hit.amount = capped_damage(leaves_health, hit.amount, self.health)
        killed = self._apply(hit.amount)
        for listener in self.final_damage:
            listener(hit)
        if killed:
            for listener in self.on_death:
                listener(hit)
        return hit

    def land(self, landing: Landing, water_depth: float = 0.0) -> Hit:
        """Take a FallTracker's landing. A free one is no hit, so no handler hears of it, but deep water drowns."""
        if landing.share:
            amount = landing.share * self.settings.max_health
            if landing.clause is Clause.CURVE:
                amount = tidy(amount)  # 7 whole points came here as a share, and must not deal 7.000000000000001
            return self._take(amount, self.damage_types.fall_type, landing.lethal, landing.leaves_health)
        if landing.surface is Surface.WATER and water_depth > drowning_depth(self.settings):
            return self.hit(self.settings.max_health, SUFFOCATION, lethal=True)
        return Hit(0.0, self.damage_types.fall_type, 0.0)

    def pick_up(self, amount: float) -> bool:
        """Heal at once. False when the pickup is left lying."""
        _not_negative("A pickup's amount", amount)
        if not 0 < self.health < self._full - DEAD_AT:
            return False
        self._apply(-amount)
        return True

    def wait(self, seconds: float) -> None:
        _not_negative("A wait", seconds)
        if self.stunned and seconds:
            self._stun_left -= seconds
            self.stunned = self._stun_left > STUN_OVER
        if 0 < self.health < self._regen_limit:
            self.health = min(self._regen_limit, self.health + self.settings.regen_rate * seconds)

    def _multiplier(self, damage_type: int) -> float:
        if damage_type not in self._multipliers:
            if not isinstance(damage_type, int) or not INT32_MIN <= damage_type <= INT32_MAX:
                raise InputError(f"A damage type must be a signed 32-bit integer, not {quote(damage_type)}.")
            self._multipliers[damage_type] = self.damage_types.multiplier(damage_type)
        return self._multipliers[damage_type]

    def _apply(self, amount: float) -> bool:
        """Change health, and say whether that killed."""
        if self.health <= 0:  # a handler's own hit got there first
            return False
        self.health -= amount
        if self.health > self._full:
            self.health = self._full
        if self.health <= DEAD_AT:
            self.health, self.stunned = 0.0, False
            return True
        if is_stunning(self.settings, amount):
            self.stunned, self._stun_left = True, self.settings.stun_seconds
        return False


def regen_limit(settings: Health) -> float:
    return float(min(settings.regen_limit, settings.max_health))


def drowning_depth(settings: Health) -> float:
    """Water deeper than this kills."""
    return math.inf if settings.drown_depth is None else settings.drown_depth + TOLERANCE


def is_stunning(settings: Health, damage: float) -> bool:
    """Whether one hit that deals this much stuns a survivor."""
    return settings.stun_damage is not None and damage > 0 and damage >= settings.stun_damage - DEAD_AT


def outcome_of(damage: float, alive: bool) -> Outcome:
    return Outcome.DEAD if not alive else Outcome.HURT if damage > 0 else Outcome.SAFE


def _not_negative(what: str, value: float) -> None:
    if not 0 <= value < math.inf:
        raise InputError(f"{what} must be 0 or more, not {quote(value)}.")
