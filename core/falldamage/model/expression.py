"""Numbers as people type them: ``9.81*2``, ``*=2``, ``12ft``, ``4,5``, ``.7``. Parsed by a small grammar, never run."""

import re
from collections.abc import Mapping
from decimal import Decimal, DecimalException
from typing import NamedTuple

from falldamage.errors import InputError, quote
from falldamage.model.fields import FieldSpec, Quantity
from falldamage.model.units import LENGTHS, METRES, PIXEL_NAMES, Units, singular, tidy

_POINT_NAMES = ("hp", "health", "point", "points", "pt", "pts", "heart", "hearts")
_OTHER_UNITS = {
    Quantity.SPEED: {"km/h": 1 / Decimal("3.6"), "mph": Decimal("0.44704")},
    Quantity.TIME: {"s": Decimal(1), "sec": Decimal(1), "ms": Decimal("0.001"), "min": Decimal(60)},
    Quantity.ANGLE: {"°": Decimal(1), "deg": Decimal(1), "degrees": Decimal(1)},
    Quantity.SHARE: {"%": Decimal("0.01")},
    Quantity.PLAIN: {"%": Decimal("0.01")},
    Quantity.POINTS: dict.fromkeys(_POINT_NAMES, Decimal(1)),
    Quantity.POINTS_PER_SECOND: {"/s": Decimal(1), "hp/s": Decimal(1)},
}
_ENDINGS = {Quantity.LENGTH: [""], Quantity.SPEED: ["/s"], Quantity.ACCELERATION: ["/s²", "/s2", "/s^2"]}
_NUMBER = re.compile(r"(?:[0-9][0-9.,]*|[.,][0-9][0-9.,]*)(?:e[+-]?[0-9]+)?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/"})
_INCHES = re.compile(r"(?P<hyphen>- ?)?(?P<whole>[0-9.,]+)(?: (?P<over>[0-9]+)/(?P<under>[0-9]+))? ?(?=in|[\"″”])")
_LONGEST = 200  # also bounds the depth of brackets


def health_units(point: float, full_health: float) -> dict[str, float]:
    """For `others`: points and percent, in a field where one point of health has the value `point`."""
    return dict.fromkeys(_POINT_NAMES, point) | {"%": tidy(point * full_health / 100)}


def pixel_units(pixels_per_metre: float) -> dict[str, float]:
    """For `others`, in a field of length, speed or acceleration."""
    return dict.fromkeys(PIXEL_NAMES, 1 / pixels_per_metre)


def parse_number(
    text: str,
    quantity: Quantity | None = None,
    units: Units = METRES,
    current: float | None = None,
    others: Mapping[str, float] | None = None,
) -> float:
    """The value of `text` in metres and seconds. Bare numbers are in `units`; `*=2` works on `current`.

    `others` gives the size of units that depend on the document, such as a level's pixel.
    """
    if len(text) > _LONGEST:
        raise InputError(f"{quote(text)} is too long to be a number.")
    source = " ".join(text.translate(_SIGNS).replace("**", "^").replace("''", '"').lower().split())
    if not source:
        raise InputError("A number is needed here.")
    scale = Decimal(repr(units.scale(quantity)))
    table = _unit_table(quantity, units, scale, others or {})
    try:
        if source[1:2] == "=" and source[0] in "+-*/":
            if current is None:
                raise InputError(f"{quote(text)} needs a value to work on.")
            shown = _Parser(source[2:], text, table).applied_to(Decimal(repr(current)) * scale, source[0])
        else:
            shown = _Parser(source.removeprefix("="), text, table).whole().value
        value = float(shown / scale)
    except DecimalException as error:
        cause = "divides by zero" if isinstance(error, ZeroDivisionError) else "cannot be worked out"
        raise InputError(f"{quote(text)} {cause}.") from None
    if abs(value) > 1e300:
        raise InputError(f"{quote(text)} is too large.")
    is_converted = scale != 1 or units.pixels or any(name in source for name in others or ())
    return tidy(value) if is_converted else value + 0.0


def parse_field(
    text: str,
    spec: FieldSpec,
    units: Units = METRES,
    current: float | None = None,
    others: Mapping[str, float] | None = None,
) -> float | None:
    """As `parse_number`, checked against the field's range. None where the field may be empty and is."""
    if spec.empty and text.strip().lower() in ("", "none", "null", "off", spec.empty.lower()):
        return None
    value = parse_number(text, spec.quantity, units, current, others)
    if others and spec.quantity is Quantity.SHARE and value > spec.high and _NUMBER.fullmatch(typed := text.strip()):
        raise InputError(f"{spec.label} is a share, and 1 is all of full health. Type {typed} hp or {typed} %.")
    units.check(spec, value)
    if spec.whole:
        if value != int(value):
            raise InputError(f"{spec.label} must be a whole number, not {quote(value)}.")
        return int(value)
    return value


def _unit_table(
    quantity: Quantity | None, units: Units, scale: Decimal, others: Mapping[str, float]
) -> dict[str, Decimal]:
    """Each unit that fits the quantity, as a number of display units."""
    table = {name: size * scale for name, size in _OTHER_UNITS.get(quantity or Quantity.COUNT, {}).items()}
    sized = {name: Decimal(repr(size)) * scale for name, size in others.items()}
    if quantity not in _ENDINGS:
        return table | sized
    own = " ".join(units.name.lower().split()) or "u"
    own_names = PIXEL_NAMES if own in PIXEL_NAMES else (own, singular(own))
    pixels = dict.fromkeys(PIXEL_NAMES, 1 / Decimal(repr(units.pixels))) if units.pixels else {}
    lengths = {name: size * scale for name, size in LENGTHS.items()} | pixels | sized
    lengths |= dict.fromkeys(own_names, Decimal(1))
    return table | {name + ending: size for name, size in lengths.items() for ending in _ENDINGS[quantity]}


class _Amount(NamedTuple):
    value: Decimal
    """In display units."""
    unit: str = ""
    """The one that it was typed with. Empty for a bare number."""


class _Parser:
    """Recursive descent, in decimal arithmetic so that 0.1+0.2 is 0.3.

    A unit covers the product or fraction before it, as in 1/2 in. Each term of a sum has a unit of its own.
    """

    def __init__(self, source: str, typed: str, units: dict[str, Decimal]) -> None:
        self.rest = source.strip()
        self.typed = typed
        self.units = units

    def whole(self) -> _Amount:
        amount = self._sum()
        if self.rest:
            raise self._refusal()
        return amount

    def applied_to(self, current: Decimal, sign: str) -> Decimal:
        """For *=2 and the like. The value in the field has a unit already."""
        return self._combined(_Amount(current, "the field's"), sign, self.whole()).value

    def _take(self, *options: str) -> str:
        for option in options:
            if self.rest.startswith(option):
                self.rest = self.rest[len(option) :].lstrip()
                return option
        return ""

    def _sum(self) -> _Amount:
        amount = self._product()
        while sign := self._take("+", "-"):
            amount = self._combined(amount, sign, self._product())
        return amount

    def _product(self) -> _Amount:
        amount = self._with_unit(self._factor())
        while sign := self._take("*", "/"):
            if sign == "/" and not amount.unit:
                amount = self._with_unit(self._combined(amount, sign, self._factor()))
            else:
                amount = self._combined(amount, sign, self._with_unit(self._factor()))
        return amount

    def _combined(self, left: _Amount, sign: str, right: _Amount) -> _Amount:
        if sign in "+-":
            return _Amount(left.value + right.value * (1 if sign == "+" else -1), left.unit or right.unit)
        if right.unit == "%" and (left.unit or sign == "/"):  # 40 hp * 50 % is half of 40, whatever full health is
            right = _Amount(right.value / self.units["%"] / 100)
        if right.unit and (left.unit or sign == "/"):
            verb = "multiplies" if sign == "*" else "divides"
            raise InputError(f"{quote(self.typed)} {verb} by {right.unit}: leave that unit out.")
        return _Amount(left.value * right.value if sign == "*" else left.value / right.value, left.unit or right.unit)

    def _factor(self) -> _Amount:
        if sign := self._take("+", "-"):
            value, unit = self._factor()
            return _Amount(value * (1 if sign == "+" else -1), unit)
        amount = self._bracket_or_number()
        if not self._take("^"):
            return amount
        is_negative, power = self._take("-"), self._bracket_or_number()
        if {amount.unit, power.unit} - {"", "%"}:
            raise InputError(f"{quote(self.typed)} has a unit inside a power: put it at the end.")
        return _Amount(amount.value ** (-power.value if is_negative else power.value), amount.unit)

    def _with_unit(self, amount: _Amount) -> _Amount:
        unit = self._take(*sorted(self.units, key=len, reverse=True))
        if not unit:
            return amount
        if amount.unit:
            raise InputError(f"{quote(self.typed)} gives one number two units: {amount.unit} and {unit}.")
        inches = self._inches_after(unit) if LENGTHS.get(unit) == LENGTHS["ft"] else Decimal(0)
        return _Amount(amount.value * self.units[unit] + inches.copy_sign(amount.value), unit)

    def _bracket_or_number(self) -> _Amount:
        if not self._take("("):
            return _Amount(self._number())
        amount = self._sum()
        if not self._take(")"):
            raise self._refusal()
        return amount

    def _inches_after(self, feet: str) -> Decimal:
        """Builders write 5'11", 10'-6" and 10' - 6 1/2". Only with words, as in 10 ft - 6 in, is a dash a minus."""
        match = _INCHES.match(self.rest)
        if not match or (match["hyphen"] == "- " and feet.isalpha()):
            return Decimal(0)
        inches = _Parser(match["whole"], self.typed, {}).whole().value
        if match["over"]:
            inches += Decimal(match["over"]) / Decimal(match["under"])
        self._take(match.group())
        self._take("inches", "inch", "in", '"', "″", "”")
        return inches * self.units["in"]

    def _number(self) -> Decimal:
        match = _NUMBER.match(self.rest)
        if not match:
            raise self._refusal()
        digits = self._take(match.group())
        if _THOUSANDS.fullmatch(digits):
            either = f"{digits.replace(',', '')} or {digits.replace(',', '.')}"
            raise InputError(f"{quote(digits)} is ambiguous: write {either}.")
        if digits.count(",") + digits.count(".") > 1:
            raise InputError(f"{quote(digits)} has more than one mark: leave out the thousands separators.")
        if re.match(r"[0-9]{3}", self.rest):
            raise InputError(f"{quote(self.typed)} has a space in a number: leave out the thousands separators.")
        return Decimal(digits.replace(",", "."))

    def _refusal(self) -> InputError:
        if not self.rest:
            return InputError(f"{quote(self.typed)} is not complete.")
        if self.rest.startswith(PIXEL_NAMES) and self.units.keys() & {"m", "m/s", "m/s2"}:
            return InputError("A pixel has no size yet. Open a 2D level, or choose Tiles or Pixels under Units.")
        if self.rest == self.typed.strip().lower():
            return InputError(f"{quote(self.typed)} is not a number.")
        return InputError(f"{quote(self.typed)} is not a number: {quote(self.rest)} is no unit or sum that fits here.")
