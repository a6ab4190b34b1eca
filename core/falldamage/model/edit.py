"""Every way to get a changed preset. Each one validates, which pydantic's own `model_copy` does not."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from falldamage.errors import FieldError, InputError, Place, quote
from falldamage.model.components import CharacterMotor, FallDamage
from falldamage.model.fields import Model, spec_of
from falldamage.model.preset import COMPONENTS, Preset
from falldamage.model.units import METRES

M = TypeVar("M", bound=Model)


def build(model: type[M], values: Mapping[str, object], place: Place = ()) -> M:
    """Make a model from values by Python name, or raise a FieldError in a designer's words."""
    try:
        return model.model_validate(values, by_alias=False, by_name=True)
    except ValidationError as failure:
        error = failure.errors(include_url=False)[0]
        inner = error.get("ctx", {}).get("error")
        if isinstance(inner, FieldError):
            raise FieldError(inner.cause, (*place, *error["loc"], *inner.place)) from None
        raise FieldError(_cause(model, error), (*place, *error["loc"])) from None


def _cause(model: type[Model], error: ErrorDetails) -> str:
    name, kind, value = str(error["loc"][0]) if error["loc"] else "", error["type"], error["input"]
    if name not in model.model_fields:
        return f"{quote(name)} is not a field here."
    spec = spec_of(model, name)
    if kind == "missing":
        return f"{spec.label} is missing."
    if kind in ("greater_than_equal", "less_than_equal") and spec.quantity:
        try:
            METRES.check(spec, value)
        except InputError as refusal:
            return str(refusal)
    if kind in ("too_long", "string_too_long"):
        unit = "entries" if kind == "too_long" else "characters"
        return f"{spec.label} may have at most {error['ctx']['max_length']} {unit}."
    wanted = {
        "finite_number": "a finite number",
        "float_type": "a number",
        "int_type": "a whole number",
        "bool_type": "true or false",
        "string_type": "text",
        "string_unicode": "valid text",
        "enum": f"one of {error.get('ctx', {}).get('expected')}",
    }.get(kind)
    return f"{spec.label} must be {wanted}, not {quote(value)}." if wanted else f"{spec.label}: {error['msg']}."


def changed(model: M, **values: object) -> M:
    """A validated copy. Untouched parts are shared, so an edit costs the same in a large document."""
    return build(type(model), model.__dict__ | values)


def value_at(root: object, place: Place) -> Any:
    node: Any = root
    for part in place:
        node = node[part] if isinstance(part, int) else getattr(node, part)
    return node


def with_value(preset: Preset, place: Place, value: object) -> Preset:
    """The preset with one value replaced. A renamed motor stays the Fall Damage component's Character."""
    result: Preset = _replace(preset, place, value, ())
    if place[0] == "character_motor" and preset.has_character and not result.has_character:
        return with_value(result, ("fall_damage", "character"), result.character_motor.name)
    return result


def _replace(node: Any, place: Place, value: object, above: Place) -> Any:
    if not place:
        return value
    part = place[0]
    inner = _replace(value_at(node, (part,)), place[1:], value, (*above, part))
    if isinstance(part, int):
        return (*node[:part], inner, *node[part + 1 :])
    return build(type(node), node.__dict__ | {part: inner}, above)


def with_component(preset: Preset, key: str, component: Model | None = None) -> Preset:
    """Add, reset or paste a component: the given values or else the defaults. The character stays who it is."""
    component = component or COMPONENTS[key]()
    if isinstance(component, FallDamage):
        component = changed(component, character=preset.fall_damage.character)
    elif isinstance(component, CharacterMotor):
        component = changed(component, name=preset.character_motor.name)
    return with_value(preset, (key,), component)


def with_components_of(preset: Preset, source: Preset) -> Preset:
    """Apply `source` as a preset: take its components, and keep the name, units, drops, routes and levels."""
    motor = changed(source.character_motor, name=preset.character_motor.name)
    rule = changed(source.fall_damage, character=motor.name if source.has_character else None)
    taken = {key: getattr(source, key) for key in COMPONENTS}
    return changed(preset, **taken | {"character_motor": motor, "fall_damage": rule})
