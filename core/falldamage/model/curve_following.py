"""Keeps the Damage Curves of a preset and of its variants in step with an edit.

A variant overrides the points whole. One that only moves its Safe Height therefore has points of its own, and they must
still follow whatever it takes from the base.
"""

from collections.abc import Mapping

from falldamage.model.building import build, changed
from falldamage.model.components import FallDamage
from falldamage.model.damage_curve import CurveAxis, DamageCurve
from falldamage.model.preset import Preset
from falldamage.model.variants import Variant

_ON_THE_HEIGHT_METRES = 1e-9


def with_points_following(preset: Preset, old: FallDamage) -> Preset:
    """After Fall Damage has changed from `old`: the points that sat on its heights have moved with them."""
    if preset.damage_curve is None and not preset.variants:
        return preset
    new = preset.fall_damage

    def followed(variant: Variant) -> Variant:
        if (own := own_curve(preset, variant)) is None:
            return variant
        moved = _following(own, _as_seen_by(variant, old), _as_seen_by(variant, new))
        return with_curve_overrides(variant, {"points": moved.points})

    curve = preset.damage_curve and _following(preset.damage_curve, old, new)
    return changed(preset, damage_curve=curve, variants=tuple(map(followed, preset.variants)))


def with_own_points_readable(preset: Preset, old: DamageCurve) -> Preset:
    """After the base's curve has changed from `old`: a variant's own points keep the axis and unit they are in."""
    lost = {key: getattr(old, key) for key in ("by", "unit") if getattr(old, key) != getattr(preset.damage_curve, key)}
    if not lost:
        return preset
    variants = (
        with_curve_overrides(variant, lost | own)
        if "points" in (own := variant.changes.get("damage_curve", {}))
        else variant
        for variant in preset.variants
    )
    return changed(preset, variants=tuple(variants))


def with_starting_curves(preset: Preset) -> Preset:
    """Add the Damage Curve that changes no result. A variant with another line or other Steps overrides it."""
    base = preset.fall_damage.as_curve()

    def unchanged(variant: Variant) -> Variant:
        curve = own_curve(preset, variant) or _as_seen_by(variant, preset.fall_damage).as_curve()
        return with_curve_overrides(variant, {key: value for key, value in curve if value != getattr(base, key)})

    return changed(preset, damage_curve=base, variants=tuple(map(unchanged, preset.variants)))


def own_curve(preset: Preset, variant: Variant) -> DamageCurve | None:
    """The variant's curve, if it has points of its own."""
    own = variant.changes.get("damage_curve", {})
    return build(DamageCurve, dict(preset.damage_curve or ()) | own) if "points" in own else None


def with_curve_overrides(variant: Variant, values: Mapping[str, object]) -> Variant:
    own = {**variant.changes.get("damage_curve", {}), **values}
    return changed(variant, overrides=variant.overrides | {"damage_curve": own})


def _as_seen_by(variant: Variant, base: FallDamage) -> FallDamage:
    return changed(base, **variant.changes.get("fall_damage", {}))


def _following(curve: DamageCurve, old: FallDamage, new: FallDamage) -> DamageCurve:
    """A point that sits on Safe or Deadly Height moves with it, but never past a point that stays."""
    if curve.by is not CurveAxis.HEIGHT:
        return curve
    count, places = len(curve.points), [point.at for point in curve.points]
    on_safe = [row for row in range(count) if abs(places[row] - old.safe_height) < _ON_THE_HEIGHT_METRES]
    on_deadly = [row for row in range(count) if abs(places[row] - old.deadly_height) < _ON_THE_HEIGHT_METRES]
    if on_safe == on_deadly:  # the heights are equal: Safe takes the first point there, and Deadly the rest
        on_safe, on_deadly = on_safe[:1], on_deadly[1:]
    moves = [(on_safe, new.safe_height), (on_deadly, new.deadly_height)]
    if new.deadly_height > old.deadly_height:  # move it first, or it would block Safe Height's point
        moves.reverse()
    for rows, height in moves:
        if rows:
            below, above = places[: rows[0]], places[rows[-1] + 1 :]
            places[rows[0] : rows[-1] + 1] = [min([max([height, *below]), *above])] * len(rows)
    points = (
        point if point.at == at else changed(point, at=at) for point, at in zip(curve.points, places, strict=True)
    )
    return changed(curve, points=tuple(points))
