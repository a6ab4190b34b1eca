"""From parsed JSON to models, forgiving spelling but never guessing at meaning."""

from collections.abc import Iterable
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic.alias_generators import to_camel

from falldamage.errors import FieldError, InputError, Place, quote
from falldamage.files.json_text import squash
from falldamage.model.building import build
from falldamage.model.components import COMPONENTS
from falldamage.model.expression import parse_number
from falldamage.model.fields import FieldSpec, Model, spec_of
from falldamage.model.named_lists import NamedList, named_list
from falldamage.model.names import nearest_name
from falldamage.model.variants import Overrides, Variant

M = TypeVar("M", bound=Model)
_SWITCH = {"on": True, "true": True, "yes": True, "1": True, "off": False, "false": False, "no": False, "0": False}


def read_model(model: type[M], data: object, place: Place = ()) -> M:
    return build(model, _read_values(model, data, place), place)


def _read_values(model: type[Model], data: object, place: Place) -> dict[str, object]:
    members, names = _members(data, place), field_names(model)
    values: dict[str, object] = {}
    spelt: dict[str, str] = {}
    for key, value in members.items():
        name = names.get(squash(key))
        if name is None:
            raise FieldError(_unknown_key(model, key), (*place, key))
        if name in values:
            raise FieldError(f"Duplicate key: {quote(key)} repeats {quote(spelt[name])}.", (*place, name))
        spelt[name] = key
        if model is Variant and name == "overrides":
            values[name] = _read_overrides(value, (*place, name))
        elif isinstance(value, dict) and place[-2:-1] == ("overrides",) and (kind := named_list(place[-1], name)):
            values[name] = _read_entry_changes(kind, value, (*place, name))
        else:
            values[name] = _read(model.model_fields[name].annotation, value, spec_of(model, name), (*place, name))
    return values


def _read_overrides(data: object, place: Place) -> Overrides:
    """Components as anywhere else, except that each holds only some of its keys, and that a move may be null."""
    keys = {squash(key): key for key in COMPONENTS}
    overrides: Overrides = {}
    for given, values in _members(data, place).items():
        key = keys.get(squash(given))
        if key is None:
            # Of several components with a height, the first is the likeliest to be meant.
            owners = {field: owner for owner, model in reversed(COMPONENTS.items()) for field in field_names(model)}
            nearest = quote(to_camel(owners.get(squash(given)) or keys[nearest_key(given, keys)]))
            advice = f"It belongs inside {nearest}" if squash(given) in owners else f"The nearest is {nearest}"
            raise FieldError(f"{quote(given)} is not a component. {advice}.", (*place, given))
        if key in overrides:
            raise FieldError(f"Duplicate key: {quote(given)} is given twice.", (*place, key))
        overrides[key] = None if values is None else _read_values(COMPONENTS[key], values, (*place, key))
    return overrides


def _read_entry_changes(kind: NamedList, data: object, place: Place) -> dict[str, object]:
    return {
        name: None if values is None else _read_values(kind.model, values, (*place, name))
        for name, values in _members(data, place).items()
    }


@cache
def field_names(model: type[Model]) -> dict[str, str]:
    return {squash(name): name for name in model.model_fields}


def read_switch(value: object) -> object:
    """A bool for each usual spelling of one, and anything else as it is."""
    return _SWITCH.get(str(value).strip().lower().removesuffix(".0"), value)


def _members(data: object, place: Place) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise FieldError(f"An object in {{ }} is needed here, not {quote(data)}.", place)
    if (repeated := getattr(data, "repeated", None)) is not None:
        raise FieldError(f"Duplicate key: {quote(repeated)} is given twice.", (*place, repeated))
    return data


def nearest_key(key: str, known: Iterable[str]) -> str:
    return nearest_name(squash(key[:100]), known) or ""


def _unknown_key(model: type[Model], key: str) -> str:
    known = {squashed: quote(to_camel(name.rstrip("_"))) for squashed, name in field_names(model).items()}
    for name, info in model.model_fields.items():  # a key that stands one level too high
        for inner in _options(info.annotation):
            if _is_model(inner):
                for squashed, child in field_names(inner).items():
                    known.setdefault(squashed, f"{quote(to_camel(child))} inside {quote(to_camel(name))}")
    return f"Unknown key {quote(key)}. The nearest is {known[nearest_key(key, known)]}."


def _is_model(kind: Any) -> bool:
    return get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, Model)


def _options(kind: Any) -> tuple[Any, ...]:
    if get_origin(kind) is Annotated:
        return _options(get_args(kind)[0])
    if get_origin(kind) in (Union, UnionType):
        return tuple(option for option in get_args(kind) if option is not NoneType)
    return (kind,)


def _read(annotation: Any, value: object, spec: FieldSpec, place: Place) -> object:
    """Bring a value to the declared type where its meaning is plain. The model refuses whatever is left."""
    if value is None and NoneType in get_args(annotation):
        return None
    options = _options(annotation)
    kind = options[0]
    if kind in (float, int):
        return _read_number(value, spec, place, whole=kind is int)
    if kind is bool:
        return read_switch(value)
    if _is_model(kind):
        return read_model(kind if len(options) == 1 else _by_kind(options, value, place), value, place)
    if get_origin(kind) is tuple:
        if not isinstance(value, list):
            raise FieldError(f"{spec.label} must be a list in [ ], not {quote(value)}.", place)
        return tuple(_read(get_args(kind)[0], item, spec, (*place, index)) for index, item in enumerate(value))
    if get_origin(kind) is dict:
        members = _members(value, place)
        return {key: _read(get_args(kind)[1], item, spec, (*place, key)) for key, item in members.items()}
    if isinstance(value, str) and kind is not str:
        choices = get_args(kind) if get_origin(kind) is Literal else kind if issubclass(kind, Enum) else ()
        for choice in choices:
            if squash(value) in (squash(str(choice)), squash(getattr(choice, "label", str(choice)))):
                return choice
    return value


def _read_number(value: object, spec: FieldSpec, place: Place, whole: bool) -> object:
    if isinstance(value, str):
        try:
            value = parse_number(value, spec.quantity)
        except InputError as error:
            raise FieldError(f"{spec.label}: {error}", place) from None
    return int(value) if whole and isinstance(value, float) and value.is_integer() else value


def _by_kind(models: tuple[type[Model], ...], data: object, place: Place) -> type[Model]:
    kinds = {model.model_fields["kind"].default: model for model in models}
    given = next((value for key, value in _members(data, place).items() if squash(key) == "kind"), None)
    if not isinstance(given, str) or squash(given) not in kinds:
        raise FieldError(f'"kind" must be one of {", ".join(kinds)}, not {quote(given)}.', (*place, "kind"))
    return kinds[squash(given)]
