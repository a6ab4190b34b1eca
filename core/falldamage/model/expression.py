"""Numbers as people type them: ``9.81*2``, ``*=2``, ``12ft``, ``4,5``, ``.7``. Parsed by a small grammar, never run."""

import re
from decimal import Decimal, DecimalException

from falldamage.errors import InputError, quote
from falldamage.model.fields import FieldSpec, Quantity
from falldamage.model.units import LENGTHS, METRES, Units, tidy

_OTHER_UNITS = {
    Quantity.SPEED: {"km/h": 1 / Decimal("3.6"), "mph": Decimal("0.44704")},
    Quantity.TIME: {"s": Decimal(1), "sec": Decimal(1), "ms": Decimal("0.001"), "min": Decimal(60)},
    Quantity.SHARE: {"%": Decimal("0.01")},
    Quantity.PLAIN: {"%": Decimal("0.01")},
    Quantity.POINTS: {"hp": Decimal(1)},
    Quantity.POINTS_PER_SECOND: {"/s": Decimal(1), "hp/s": Decimal(1)},
}
_ENDINGS = {Quantity.LENGTH: [""], Quantity.SPEED: ["/s"], Quantity.ACCELERATION: ["/s²", "/s2", "/s^2"]}
_NUMBER = re.compile(r"(?:[0-9][0-9.,]*|[.,][0-9][0-9.,]*)(?:e[+-]?[0-9]+)?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/"})
_LONGEST = 200  # also bounds the depth of brackets


def parse_number(
    text: str, quantity: Quantity | None = None, units: Units = METRES, current: float | None = None
) -> float:
    """The value of `text` in metres and seconds. Bare numbers are in `units`; `*=2` works on `current`."""
    if len(text) > _LONGEST:
        raise InputError(f"{quote(text)} is too long to be a number.")
    source = " ".join(text.translate(_SIGNS).lower().split())
    if not source:
        raise InputError("A number is needed here.")
    scale = Decimal(repr(units.scale(quantity)))
    if source[1:2] == "=" and source[0] in "+-*/":
        if current is None:
            raise InputError(f"{quote(text)} needs a value to work on.")
        source = f"({Decimal(repr(current)) * scale:.20e}){source[0]}({source[2:]})"
    try:
        value = float(_Parser(source.removeprefix("="), text, _unit_table(quantity, units, scale)).whole() / scale)
    except DecimalException as error:
        cause = "divides by zero" if isinstance(error, ZeroDivisionError) else "cannot be worked out"
        raise InputError(f"{quote(text)} {cause}.") from None
    if abs(value) > 1e300:
        raise InputError(f"{quote(text)} is too large.")
    return value + 0.0 if scale == 1 else tidy(value)


def parse_field(text: str, spec: FieldSpec, units: Units = METRES, current: float | None = None) -> float | None:
    """As `parse_number`, checked against the field's range. None where the field may be empty and is."""
    if spec.empty and text.strip().lower() in ("", "none", "null", "off", spec.empty.lower()):
        return None
    value = parse_number(text, spec.quantity, units, current)
    units.check(spec, value)
    if spec.whole:
        if value != int(value):
            raise InputError(f"{spec.label} must be a whole number, not {quote(value)}.")
        return int(value)
    return value


def _unit_table(quantity: Quantity | None, units: Units, scale: Decimal) -> dict[str, Decimal]:
    """Each unit that fits the quantity, as a number of display units."""
    table = {name: size * scale for name, size in _OTHER_UNITS.get(quantity or Quantity.COUNT, {}).items()}
    for ending in _ENDINGS.get(quantity or Quantity.COUNT, []):
        table |= {name + ending: size * scale for name, size in LENGTHS.items()}
        table[(" ".join(units.name.lower().split()) or "u") + ending] = Decimal(1)
    return table


class _Parser:
    """Recursive descent, in decimal arithmetic so that 0.1+0.2 is 0.3."""

    def __init__(self, source: str, typed: str, units: dict[str, Decimal]) -> None:
        self.rest = source.strip()
        self.typed = typed
        self.units = units

    def whole(self) -> Decimal:
        value = self._sum()
        if self.rest:
            raise self._refusal()
        return value

    def _take(self, *options: str) -> str:
        for option in options:
            if self.rest.startswith(option):
                self.rest = self.rest[len(option) :].lstrip()
                return option
        return ""

    def _sum(self) -> Decimal:
        value = self._product()
        while sign := self._take("+", "-"):
            value += self._product() * (1 if sign == "+" else -1)
        return value

    def _product(self) -> Decimal:
        value = self._factor()
        while sign := self._take("*", "/"):
            value = value * self._factor() if sign == "*" else value / self._factor()
        return value

    def _factor(self) -> Decimal:
        if sign := self._take("+", "-"):
            return self._factor() * (1 if sign == "+" else -1)
        if self._take("("):
            value = self._sum()
            if not self._take(")"):
                raise self._refusal()
        else:
            value = self._number()
        unit = self._take(*sorted(self.units, key=len, reverse=True))
        if not unit:
            return value
        if LENGTHS.get(unit) == LENGTHS["ft"] and re.match(r"[0-9.,]+ ?(in|[\"″”])", self.rest):  # 5'11"
            return value * self.units[unit] + self._factor()
        return value * self.units[unit]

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
        if self.rest == self.typed.strip().lower():
            return InputError(f"{quote(self.typed)} is not a number.")
        return InputError(f"{quote(self.typed)} is not a number: {quote(self.rest)} is no unit or sum that fits here.")
