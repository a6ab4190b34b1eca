"""Display units, and numbers as people read them. Everything stored is in metres and seconds."""

import math
import re
from decimal import Decimal
from functools import lru_cache
from typing import Any

from pydantic import SerializerFunctionWrapHandler, model_serializer, model_validator

from falldamage.errors import InputError
from falldamage.model.fields import SMALLEST, FieldSpec, Model, Quantity, field, number

LENGTHS = {
    name: Decimal(metres)
    for metres, names in {
        "1": "m metre metres meter meters",
        "0.01": "cm",
        "0.001": "mm",
        "1000": "km",
        "0.3048": "ft foot feet ' ′ ’",
        "0.0254": 'in inch inches " ″ ”',
        "0.9144": "yd",
    }.items()
    for name in names.split()
}
"""The metres in each unit that is known by name."""
PIXEL_NAMES = ("px", "pixel", "pixels")
_SINGULARS = {"feet": "foot", "inches": "inch", "boxes": "box"}
_PER_LENGTH = {Quantity.LENGTH: "", Quantity.SPEED: "/s", Quantity.ACCELERATION: "/s²"}
_FIXED = {Quantity.TIME: "s", Quantity.ANGLE: "°", Quantity.POINTS_PER_SECOND: "/s"}


def tidy(value: float, digits: int = 14) -> float:
    """Drop the noise in the last digits that a conversion or a sum leaves, so that 12 ft is 3.6576 m."""
    return float(f"{value:.{digits}g}") + 0.0


def round_step(size: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is at least `size`."""
    power = 10.0 ** math.floor(math.log10(max(size, 1e-9)))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= size * (1 - 1e-9))


@lru_cache(maxsize=512)  # every redraw writes mostly the same numbers
def short(value: float, decimals: int = 2) -> str:
    """At most `decimals` decimals, but never "0" for something that is not."""
    while value and round(value, decimals) == 0 and decimals < 9:
        decimals += 1
    text = f"{round(value, decimals) + 0.0:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def points(value: float, full: float | None = None) -> str:
    """Health points. Just under `full` is not rounded up to it, since a survivable hit would read as a fatal one."""
    decimals = 2 if abs(value) < 10 or round(value, 2) == tidy(value) else 1  # 31.25 is exact, and shown so
    while full is not None and value < full and round(value, decimals) >= full and decimals < 9:
        decimals += 1
    return short(value, decimals)


def singular(unit: str) -> str:
    """Such as "tile" for "tiles". An abbreviation such as "ms" stays as it is."""
    is_plural = len(unit) > 3 and unit.endswith("s") and not unit.endswith("ss")
    return _SINGULARS.get(unit, unit[:-1] if is_plural else unit)


class Units(Model):
    """The unit in which lengths are shown and typed."""

    name: str = field("m", "Unit Name", "Written after every length.", 16)
    per_metre: float = number(1, "Units per Metre", "How many of them make one metre.", Quantity.PLAIN, SMALLEST)
    pixels: float | None = number(
        None, "Pixels in a Tile", "Lets lengths be typed in px too.", Quantity.PLAIN, SMALLEST, empty="Not known"
    )

    @model_validator(mode="before")
    @classmethod
    def _size_by_name(cls, data: object) -> object:
        """Given only the name "ft", metres must not be labelled as feet."""
        if isinstance(data, dict) and data.keys() == {"name"} and (size := LENGTHS.get(str(data["name"]).lower())):
            return data | {"per_metre": 1 / float(size)}
        return data

    @model_serializer(mode="wrap")
    def _without_unknown_pixels(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Most games have no tiles, and their files should not speak of them."""
        return {key: value for key, value in dump(self).items() if value is not None}

    @property
    def pixels_per_metre(self) -> float | None:
        return self.per_metre if self.name.lower() in PIXEL_NAMES else self.pixels and self.pixels * self.per_metre

    def scale(self, quantity: Quantity | None) -> float:
        return self.per_metre if quantity in _PER_LENGTH else 1

    def suffix(self, quantity: Quantity | None, after: str = "") -> str:
        """`after` is the number as it is written before the suffix."""
        if quantity in _PER_LENGTH:
            return ((singular(self.name) if after == "1" else self.name) or "u") + _PER_LENGTH[quantity]
        return _FIXED.get(quantity, "") if quantity else ""

    def show(self, value: float, quantity: Quantity | None, decimals: int = 2) -> str:
        space = "" if quantity is Quantity.ANGLE else " "
        number = short(value * self.scale(quantity), decimals)
        return f"{number}{space}{self.suffix(quantity, number)}".rstrip()

    def length(self, metres: float) -> str:
        return self.show(metres, Quantity.LENGTH)

    def before_noun(self, length: str) -> str:
        """A written length as it stands before a noun: a "14-tile" fall, but a "14 m" fall."""
        number, _, unit = length.partition(" ")
        return length if singular(self.name) == self.name else f"{number}-{singular(unit)}"

    def a_fall(self, metres: float) -> str:
        """Such as "a 9 m fall", "an 11 m fall" and "a 110-tile fall"."""
        height = self.before_noun(self.length(metres))
        begins_with_a_vowel = re.match(r"8|1[18](\d{3})*(?!\d)", height)  # eight, eleven and eighteen
        return f"{'an' if begins_with_a_vowel else 'a'} {height} fall"

    def speed(self, metres_per_second: float) -> str:
        return self.show(metres_per_second, Quantity.SPEED, 1)

    def apart(self, value: float, other: float, quantity: Quantity, decimals: int) -> str:
        """`value`, with enough decimals not to read the same as `other`."""
        while decimals < 6 and self.show(value, quantity, decimals) == self.show(other, quantity, decimals):
            decimals += 1
        return self.show(value, quantity, decimals)

    def range_of(self, spec: FieldSpec) -> str:
        return f"{short(spec.low * self.scale(spec.quantity), 6)} to {self.show(spec.high, spec.quantity, 6)}"

    def check(self, spec: FieldSpec, value: float) -> None:
        """Refuse a value outside the field's range, in these units."""
        if not spec.low <= value <= spec.high:
            side, limit = ("least", spec.low) if value < spec.low else ("most", spec.high)
            given = f"{value * self.scale(spec.quantity):.12g}"
            raise InputError(f"{spec.label} must be at {side} {self.show(limit, spec.quantity, 6)}, not {given}.")


METRES = Units()
CENTIMETRES = Units(name="cm", per_metre=100)
FEET = Units(name="ft", per_metre=1 / 0.3048)
TILES = Units(name="tiles", per_metre=1)
"""As in a side-view level, where one tile is a metre unless its scale says otherwise."""
