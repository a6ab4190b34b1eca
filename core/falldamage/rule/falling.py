"""The rule for a body that falls from rest, whose landing speed follows from the height."""

import math
from collections.abc import Container
from typing import NamedTuple, Protocol, Self

from falldamage.model.damage_curve import CurveAxis
from falldamage.rule.compiled import Rule, Working
from falldamage.rule.landing import DEAD_AT, TOLERANCE, capped_damage
from falldamage.rule.maths import FLOATS, Maths, Values


class FreeFall(Protocol):
    """How speed grows with the distance fallen. `Flight` is one."""

    def __hash__(self) -> int: ...

    @property
    def fall_gravity(self) -> float: ...

    @property
    def terminal_speed(self) -> float: ...

    def fall_speed(self, distance: Values, maths: Maths = FLOATS) -> Values: ...

    def distance_for_speed(self, speed: float) -> float: ...


class HeightRule(NamedTuple):
    """What a fall from each height really costs a character at full health."""

    rule: Rule
    fall: FreeFall
    multiplier: float
    """What resistances and invulnerability leave of a fall that is not lethal."""

    def with_modifiers(self, names: Container[str]) -> Self:
        return self._replace(rule=self.rule.with_modifiers(names))

    @property
    def needs_speed(self) -> bool:
        return bool(self.rule.minimum_speed) or self.rule.axis is CurveAxis.SPEED

    def work_out(self, height: Values, maths: Maths = FLOATS) -> Working:
        """Most rules never look at the landing speed, and are spared its square root."""
        rule = self.rule
        return rule.work_out(height, self.fall.fall_speed(height, maths) if self.needs_speed else 0.0, maths)

    def damage(self, share: Values, lethal: Values, maths: Maths = FLOATS) -> Values:
        """The points dealt."""
        full = self.rule.full_health
        dealt = capped_damage(self.rule.leaves_health, share * full * self.multiplier, full, maths)
        return maths.where(lethal, full * 1.0, dealt)

    def damage_at(self, height: Values, maths: Maths = FLOATS) -> Values:
        working = self.work_out(height, maths)
        return self.damage(working.share, working.lethal, maths)

    def kills(self, damage: Values) -> Values:
        return damage >= self.rule.full_health - DEAD_AT

    def speed_gate(self, tolerance: float = 0.0) -> float:
        """The shortest fall that is fast enough to cost anything; infinite if none is."""
        speed, fall = self.rule.minimum_speed, self.fall
        if speed - TOLERANCE > fall.terminal_speed:
            return math.inf
        return fall.distance_for_speed(min(speed - tolerance, fall.terminal_speed))

    def height_at(self, position: float) -> float:
        """The fall that is looked up at this position in the amount table; infinite if none is."""
        total, fall = self.rule.total, self.fall
        if self.rule.axis is CurveAxis.HEIGHT:
            return total.measured_height(position)
        height = total.measured_height(max(position, 0) ** 2 / (2 * fall.fall_gravity))
        if height <= fall.distance_for_speed(fall.terminal_speed) * (1 + 1e-12):
            return height
        # At Terminal Speed the counted speed still creeps up, as less and less of the fall is forgiven.
        left = total.height_factor - (position / fall.terminal_speed) ** 2
        return total.height_forgiven / left if left > 0 else math.inf

    def costly_stretch(self, tolerance: float = 0.0) -> tuple[float, float]:
        """The heights between which the amounts decide. Lower falls are free, and higher ones lethal."""
        rule, measured = self.rule, self.rule.total.measured_height
        start = max(measured(rule.safe_height + tolerance), self.speed_gate(tolerance))
        return start, max(start, measured(rule.deadly_height - tolerance)) if rule.can_be_lethal else math.inf

    def thresholds(self, tolerance: float = 0.0) -> list[float]:
        """The ends of the costly stretch and the curve's points within it: the heights at which the cost can jump.

        With TOLERANCE they are where the rule really tips over; without, where the designer put them.
        """
        start, end = self.costly_stretch(tolerance)
        points = (self.height_at(position - tolerance) for position in self.rule.amounts.start[1:])
        return sorted({start, end, *(height for height in points if start < height < end)} - {math.inf})
