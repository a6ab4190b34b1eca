"""Several damage types, or flags, in the one signed 32-bit integer that a hit carries.

The integer does not say how it was packed: sender and receiver must agree.
"""

from collections.abc import Iterable

from falldamage.errors import InputError, quote
from falldamage.model.fields import INT32_MAX, INT32_MIN


def pack_types(*types: int) -> int:
    """Two types of 16 bits each (-32768 to 32767), or three of 10 (-512 to 511). The first takes the lowest bits."""
    width = _width(len(types))
    half = 1 << (width - 1)
    for kind in types:
        _check(f"One of {len(types)} packed types", kind, -half, half - 1)
    return _signed(sum((kind % (2 * half)) << (width * slot) for slot, kind in enumerate(types)), 32)


def unpack_types(packed: int, count: int) -> tuple[int, ...]:
    """The `count` types, 2 or 3, that `pack_types` packed."""
    _check("A damage type", packed, INT32_MIN, INT32_MAX)
    width = _width(count)
    return tuple(_signed(packed >> (width * slot), width) for slot in range(count))


def pack_flags(flags: Iterable[int]) -> int:
    """The integer in which these bits, numbered 0 to 31, are set."""
    return _signed(sum({1 << _check("A flag", flag, 0, 31) for flag in flags}), 32)


def unpack_flags(packed: int) -> tuple[int, ...]:
    """The numbers of the bits that are set, in rising order."""
    _check("A damage type", packed, INT32_MIN, INT32_MAX)
    return tuple(bit for bit in range(32) if packed >> bit & 1)


def _width(count: int) -> int:
    return 32 // _check("The number of packed types", count, 2, 3)


def _signed(value: int, width: int) -> int:
    half = 1 << (width - 1)
    return (value + half) % (2 * half) - half


def _check(what: str, value: int, low: int, high: int) -> int:
    if not isinstance(value, int) or not low <= value <= high:
        raise InputError(f"{what} must be a whole number from {low} to {high}, not {quote(value)}.")
    return value
