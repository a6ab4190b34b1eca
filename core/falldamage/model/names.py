"""Modifiers and variants go by name. These checks keep names apart, and help with a misspelt one."""

from collections.abc import Collection, Iterable, Sequence
from typing import Annotated

from pydantic import Field

from falldamage.errors import FieldError, InputError, quote

Name = Annotated[str, Field(max_length=200)]


def check_unique_names(kind: str, names: Sequence[str], key: str) -> None:
    """`key` is the field that holds the list."""
    for index, name in enumerate(names):
        if not name.strip():
            raise FieldError(f"A {kind} needs a name.", (key, index, "name"))
        if name in names[:index]:
            raise FieldError(f"There is already a {kind} named {quote(name)}.", (key, index, "name"))


def nearest_name(name: str, known: Iterable[str], least_likeness: float = 0) -> str | None:
    """Likeness runs from 0, for no letter in common, to 1."""
    import difflib  # only a mistake pays for the import

    by_lower_case = {each.lower(): each for each in known}
    nearest = difflib.get_close_matches(name[:100].lower(), by_lower_case, n=1, cutoff=least_likeness)
    return by_lower_case[nearest[0]] if nearest else None


def unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    nearest = nearest_name(name, known)
    advice = f"This preset has no {kind}s." if nearest is None else f"The nearest is {quote(nearest)}."
    return f"There is no {kind} named {quote(name)}. {advice}"


def check_known(kind: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(unknown_name(kind, name, known))


def as_names(names: str | Iterable[str]) -> tuple[str, ...]:
    """A caller who gives one name, not a list, does not mean its letters."""
    return (names,) if isinstance(names, str) else tuple(names)


def listed(words: Sequence[str], most: int | None = None, joint: str = "and") -> str:
    """As a sentence lists them: "Scout, Heavy and Medic". With a `most` of 1, that is "Scout and 2 more"."""
    if most and len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return f" {joint} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
