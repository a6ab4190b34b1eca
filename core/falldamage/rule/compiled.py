"""The rule, compiled once from the settings. The exported engine scripts repeat it, and tests hold them to it."""

from collections.abc import Container
from typing import NamedTuple, Self

from falldamage.model.damage_curve import CurveAxis, RoundMode
from falldamage.model.drops import Surface
from falldamage.model.modifiers import Applies, LandingModifier
from falldamage.model.preset import Preset
from falldamage.rule.adjusting import ModifierTotal, Rounding
from falldamage.rule.amounts import AmountTable, amount_table
from falldamage.rule.landing import TOLERANCE, Clause, Landing
from falldamage.rule.maths import FLOATS, Maths, Values


class Working(NamedTuple):
    """The sum for a landing on ground, step by step. Each field is one value, or an array of them."""

    too_slow: Values
    counted_height: Values
    lethal: Values
    charged: Values
    """Neither free nor lethal, so the amount decides."""
    position: Values
    """Where the amount is looked up: the counted height, or the counted speed."""
    piece: Values
    amount: Values
    """This and the next two are shares of full health."""
    modified: Values
    share: Values


class Rule(NamedTuple):
    minimum_speed: float
    safe_height: float
    deadly_height: float
    deadly_kills: bool
    """As the settings have it. `can_be_lethal` also asks the modifiers."""
    source: Clause
    """Where the amounts come from: LINE, FIRST_STEP for Steps, or CURVE."""
    axis: CurveAxis
    amounts: AmountTable
    rounding: Rounding
    full_health: float
    leaves_health: float
    known_modifiers: tuple[LandingModifier, ...]
    total: ModifierTotal
    """The modifiers that are on."""

    def with_modifiers(self, names: Container[str]) -> Self:
        """The rule with these on as well. Names that it does not know are passed over."""
        if not names:
            return self
        on = (each for each in self.known_modifiers if each.name in names or each in self.total.modifiers)
        return self._replace(total=ModifierTotal.of(on))

    @property
    def can_be_lethal(self) -> bool:
        return self.deadly_kills and not self.total.survives_deadly

    def work_out(self, height: Values, speed: Values, maths: Maths = FLOATS) -> Working:
        """The one statement of the rule, for one landing or for arrays of them."""
        too_slow = speed < self.minimum_speed - TOLERANCE
        counted = self.total.counted_height(height, maths)
        counts = maths.logical_not(too_slow | (counted <= self.safe_height + TOLERANCE))
        lethal = counts & (counted >= self.deadly_height - TOLERANCE) & self.can_be_lethal
        charged = counts & maths.logical_not(lethal)
        position = self.position(height, counted, speed, maths)
        piece = self.amounts.piece_at(position, maths)
        amount = self.amounts.amount(piece, position, maths)
        modified = self.modified(amount, maths)
        share = self.rounded(modified, maths) * charged + lethal
        return Working(too_slow, counted, lethal, charged, position, piece, amount, modified, share)

    def position(self, height: Values, counted_height: Values, speed: Values, maths: Maths = FLOATS) -> Values:
        if self.axis is CurveAxis.HEIGHT:
            return counted_height
        # Speed grows with the square root of height, so this is the speed of a fall of the counted height.
        return speed * maths.sqrt(counted_height / maths.maximum(height, 1e-12))

    def modified(self, amount: Values, maths: Maths = FLOATS) -> Values:
        total = self.total
        if total.modifiers:
            amount = amount * total.damage_factor - total.damage_forgiven / self.full_health
        return maths.maximum(amount, 0.0)

    def amount_for(self, points: float) -> float | None:
        """The amount that the modifiers turn into these points; None where they leave nothing of any amount."""
        total = self.total
        return (
            (points + total.damage_forgiven) / self.full_health / total.damage_factor if total.damage_factor else None
        )

    def rounded(self, share: Values, maths: Maths = FLOATS) -> Values:
        if self.rounding.mode is RoundMode.NONE:
            return share
        return self.rounding.apply(share * self.full_health, maths) / self.full_health

    def land(self, height: float, speed: float, surface: Surface = Surface.GROUND) -> Landing:
        if surface != Surface.GROUND:
            return Landing(height, speed, 0.0, False, surface, Clause.SOFT_SURFACE)
        working = self.work_out(height, speed)
        share, lethal = float(working.share), bool(working.lethal)
        return Landing(height, speed, share, lethal, surface, self._clause(working), self.leaves_health)

    def _clause(self, working: Working) -> Clause:
        if not working.charged:
            return Clause.LETHAL if working.lethal else Clause.TOO_SLOW if working.too_slow else Clause.SAFE
        return Clause.SECOND_STEP if self.source is Clause.FIRST_STEP and working.piece == 2 else self.source


def compile_rule(preset: Preset) -> Rule:
    """Only the modifiers that always apply are switched on."""
    settings, curve = preset.fall_damage, preset.damage_curve or preset.fall_damage.as_curve()
    return Rule(
        minimum_speed=settings.minimum_landing_speed,
        safe_height=settings.safe_height,
        deadly_height=settings.deadly_height,
        deadly_kills=curve.deadly_kills,
        source=Clause.CURVE if preset.damage_curve else Clause.FIRST_STEP if settings.steps else Clause.LINE,
        axis=curve.by,
        amounts=amount_table(curve, preset.full_health),
        rounding=Rounding(curve.round, curve.round_to),
        full_health=preset.full_health,
        leaves_health=curve.leaves_health,
        known_modifiers=preset.modifiers,
        total=ModifierTotal.of(each for each in preset.modifiers if each.applies is Applies.ALWAYS),
    )
