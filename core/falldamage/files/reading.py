"""From parsed JSON to models, forgiving spelling but never guessing at meaning."""

from collections.abc import Iterable
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic.alias_generators import to_camel

from falldamage.errors import FieldError, InputError, Place, quote
from falldamage.files.json_text import squash
from falldamage.model.edit import build
from falldamage.model.expression import parse_number
from falldamage.model.fields import FieldSpec, Model, spec_of

M = TypeVar("M", bound=Model)
_SWITCH = {"on": True, "true": True, "yes": True, "1": True, "off": False, "false": False, "no": False, "0": False}


def read_model(model: type[M], data: object, place: Place = ()) -> M:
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
        values[name] = _read(model.model_fields[name].annotation, value, spec_of(model, name), (*place, name))
    return build(model, values, place)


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
    import difflib  # only a mistake pays for the import

    return difflib.get_close_matches(squash(key[:100]), known, n=1, cutoff=0)[0]


def _unknown_key(model: type[Model], key: str) -> str:
    known = {squashed: quote(to_camel(name)) for squashed, name in field_names(model).items()}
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
