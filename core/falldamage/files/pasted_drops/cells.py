"""One pasted cell as values of a named drop."""

import re
from typing import TypeVar

from falldamage.errors import InputError, quote
from falldamage.files.pasted_drops.rows import is_number
from falldamage.files.reading import read_switch
from falldamage.model.drops import NamedDrop, Outcome, Surface
from falldamage.model.expression import parse_field, pixel_units
from falldamage.model.fields import spec_of
from falldamage.model.playing import class_name
from falldamage.model.preset import Preset
from falldamage.model.units import LENGTHS, PIXEL_NAMES, Units, tidy
from falldamage.model.varying import overridden

T = TypeVar("T")
DropValues = dict[str, object]


def by_word(table: dict[T, str]) -> dict[str, T]:
    """Turns {meaning: "word word"} round."""
    return {word: meaning for meaning, words in table.items() for word in words.split()}


_OUTCOMES = by_word(
    {
        Outcome.SAFE: "safe free harmless",
        Outcome.HURT: "hurt hurts",
        Outcome.DEAD: "dead deadly kill kills killed lethal fatal die dies death",
        None: "anything any",
    }
)
_SURFACES = by_word({Surface.GROUND: "ground floor", Surface.WATER: "water", Surface.NO_FALL_DAMAGE: "nofalldamage"})
_JUMPS = by_word(
    {True: "jump jumping jumps x y ✓ ✔ wahr ja", False: "step stepping steppingoff stepoff n ✕ ✗ falsch nein"}
)
_AMOUNT = r"([0-9.,]+)(?: ?(?:hp|points?|hearts?|damage|%))?"
_BETWEEN = re.compile(rf"(?:between |from )?{_AMOUNT} ?(?:to|and|-|–|—|…|\.\.+) ?{_AMOUNT}")
_AT_LEAST = re.compile(rf"(?:at least|min\.?|>=?|≥) ?{_AMOUNT}|{_AMOUNT} ?(?:\+|or more)")
_AT_MOST = re.compile(rf"(?:at most|up to|max\.?|<=?|≤) ?{_AMOUNT}|{_AMOUNT} or less")
_EXACTLY = re.compile(rf"(?:exactly |= ?)?{_AMOUNT}")


def is_blank(cell: str) -> bool:
    """Also what people type to say that there is nothing to say."""
    return cell.lower() in ("", "-", "–", "—", "n/a")


def read_range(cell: str, full_health: float | None = None) -> DropValues:
    """Text such as "10 to 20", "at least 10" or "2", as a named drop's values. "10%" needs `full_health`."""
    text = " ".join(cell[:100].lower().split())
    keys: tuple[str, ...] = ("min_damage", "max_damage")
    if match := _BETWEEN.fullmatch(text):
        amounts = [match[1], match[2]]
    elif match := _AT_LEAST.fullmatch(text):
        keys, amounts = ("min_damage",), [match[1] or match[2]]
    elif match := _AT_MOST.fullmatch(text):
        keys, amounts = ("max_damage",), [match[1] or match[2]]
    elif match := _EXACTLY.fullmatch(text):
        amounts = [match[1], match[1]]
    else:
        raise InputError(f"{quote(cell)} is not a damage range, such as 10 to 20.")
    percent = "%" if "%" in text else ""
    return {key: _damage(key, amount + percent, full_health) for key, amount in zip(keys, amounts, strict=True)}


def _damage(key: str, text: str, full_health: float | None) -> float | None:
    amount = parse_field(text.removesuffix("%"), spec_of(NamedDrop, key))
    if amount is None or not text.endswith("%"):
        return amount
    if full_health is None:
        raise InputError(f"{quote(text)} is a share. Give the damage in points.")
    return tidy(amount * full_health / 100)


def _word(cell: str) -> str:
    return re.sub(r"[\s_.:-]", "", cell).lower()


def _as_named(name: str, known: list[str]) -> str | None:
    """The known name that is meant, whatever its capitals and spaces."""
    return name if name in known else next((each for each in known if _word(each) == _word(name)), None)


class CellReader:
    """Reads the cells of one row, with the units and the names that its variant of the preset has."""

    def __init__(self, preset: Preset, variant: str = "", *, pixels_per_metre: float | None = None) -> None:
        self.preset, self.pixels_per_metre = preset, pixels_per_metre
        self.variant = _as_named(variant, preset.variant_names)
        self.modifier_names = preset.modifier_names_of(self.variant)

    def read(self, key: str, cell: str, unit: str = "") -> DropValues:
        """`key` is a field of NamedDrop, or "range". `unit` is the one that the column's heading names."""
        match key:
            case "name":
                return {key: _without_guard(cell)}
            case "height" | "water_depth":
                pixels = pixel_units(self.pixels_per_metre) if self.pixels_per_metre else None
                return {key: parse_field(cell, spec_of(NamedDrop, key), self._length_units(unit), others=pixels)}
            case "jump":
                return {key: _JUMPS.get(_word(cell), read_switch(cell))}
            case "surface":
                return self._surface(cell)
            case "modifiers":
                return {key: self._modifiers(_without_guard(cell))}
            case "variant":
                return self._variant(_without_guard(cell))
            case "expect":
                return self._expectation(cell)
        if unit.lower() in ("%", "percent") and is_number(cell) and "%" not in cell:
            cell += "%"
        if key != "range":
            return {key: _damage(key, cell, self._full_health(cell))}
        if _word(cell) == "none":
            return {"expect": Outcome.SAFE}
        return self._expectation(cell) if _word(cell) in _OUTCOMES else read_range(cell, self._full_health(cell))

    def guess_key(self, cell: str, values: DropValues) -> str:
        """What a cell holds where no heading says so. `values` are those of the cells before it."""
        word = _word(cell)
        if word in _SURFACES:
            return "surface"
        if _as_named(cell, self.preset.variant_names):
            return "variant"
        if (names := self._modifiers(cell)) and all(name in self.modifier_names for name in names):
            return "modifiers"
        if _EXACTLY.fullmatch(cell.lower()) and "expect" in values:
            return "max_damage" if "min_damage" in values else "range"
        if word in _JUMPS or isinstance(read_switch(cell), bool):
            return "jump"
        is_range = any(pattern.fullmatch(cell.lower()) for pattern in (_BETWEEN, _AT_LEAST, _AT_MOST))
        return "range" if is_range else "expect"

    def _full_health(self, cell: str) -> float | None:
        if "%" not in cell:
            return None  # working out a variant is slow, and a table may have thousands of rows
        return (overridden(self.preset, self.variant) if self.variant else self.preset).full_health

    def _length_units(self, name: str) -> Units:
        shown = self.preset.units
        if name.lower().removesuffix("s") in ("", "unit", shown.name.lower().removesuffix("s")):
            return shown
        if name.lower() in PIXEL_NAMES and self.pixels_per_metre:
            return Units(name=name, per_metre=self.pixels_per_metre)
        if name.lower() not in LENGTHS:
            raise InputError(f"The table's unit, {quote(name)}, is not known. Use m, cm, ft, in or the display units.")
        return Units(name=name)

    def _surface(self, cell: str) -> DropValues:
        """A soft surface, such as Hay, is a modifier."""
        if surface := _SURFACES.get(_word(cell)):
            return {"surface": surface}
        if modifier := _as_named(cell, self.modifier_names):
            return {"modifiers": (modifier,)}
        raise InputError(f"{quote(cell)} is not Ground, Water, No Fall Damage or one of the preset's modifiers.")

    def _modifiers(self, cell: str) -> tuple[str, ...]:
        """A list such as "Roll, Feather Boots". A name of the preset's stays whole even if it holds a comma."""
        longest_first = sorted(self.modifier_names, key=len, reverse=True)
        separator = r"\s*[,;+/&\n]\s*|\s+and\s+"
        name = "|".join([*map(re.escape, longest_first), r"[^,;+/&\n]+?"])
        found = re.findall(rf"({name})(?:{separator}|$)", cell[:1000], re.IGNORECASE)
        names = [_as_named(each, self.modifier_names) or each.strip() for each in found]
        return tuple(
            each for each in names if each in self.modifier_names or _word(each) not in ("", "none", "nothing")
        )

    def _variant(self, cell: str) -> DropValues:
        known = _as_named(cell, self.preset.variant_names)
        own_names = (self.preset.name, class_name(self.preset, None))
        means_base = _word(cell) in ("none", "base", "default", "any", *map(_word, own_names))
        return {"variant": known or (None if means_base else cell)}

    def _expectation(self, cell: str) -> DropValues:
        """Text such as "kills" or "Hurts, 10 to 20"."""
        word, rest = re.split(r"[\s,:(]+|$", cell.strip().lower(), maxsplit=1)
        if word not in _OUTCOMES:
            raise InputError(f"{quote(cell)} is not safe, hurts or kills.")
        return {"expect": _OUTCOMES[word], **(read_range(rest.rstrip(")"), self._full_health(rest)) if rest else {})}


def _without_guard(cell: str) -> str:
    """An exported sheet puts an apostrophe before text such as =1+1, which a spreadsheet would run."""
    return re.sub(r"^'(?=\s*[=+@-])", "", cell)
