import contextlib
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from falldamage import AirMove, FallDamage, InputError
from falldamage.model.expression import parse_field, parse_number
from falldamage.model.fields import Quantity, spec_of
from falldamage.model.units import CENTIMETRES, FEET, METRES, Units, points

LENGTH = Quantity.LENGTH


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("9.81*2", 19.62),
        ("*=2", 8),
        ("-=1+1", 2),
        ("12ft", 3.6576),
        ("12 FT", 3.6576),
        ("5'11\"", 1.8034),
        ("1m + 50cm", 1.5),
        ("4,5", 4.5),
        ("0,125", 0.125),
        (".7", 0.7),
        ("5.", 5),
        ("0.1+0.2", 0.3),
        ("(1+2)×−3", -9),
        ("1e3", 1000),
        ("\u00a07 ", 7),
        ("9.80665", 9.80665),
    ],
)
def test_numbers_are_read_as_people_type_them(text, value):
    assert parse_number(text, LENGTH, current=4) == value


@pytest.mark.parametrize(
    ("text", "quantity", "units", "value"),
    [
        ("12", LENGTH, FEET, 3.6576),
        ("4 m", LENGTH, FEET, 4),
        ("+=50", LENGTH, CENTIMETRES, 4.5),
        ("64 qu", LENGTH, Units(name="qu", per_metre=32), 2),
        ("36 km/h", Quantity.SPEED, METRES, 10),
        ("32 ft/s²", Quantity.ACCELERATION, METRES, 9.7536),
        ("25%", Quantity.SHARE, FEET, 0.25),
    ],
)
def test_bare_numbers_are_in_the_display_units(text, quantity, units, value):
    assert parse_number(text, quantity, units, current=4) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "A number is needed"),
        ("1,000", "ambiguous: write 1000 or 1.000"),
        ("1.234,5", "thousands separators"),
        ("1 000", "thousands separators"),
        ("1/0", "divides by zero"),
        ("2*", "not complete"),
        ("nan", "not a number"),
        ("1e999", "too large"),
        ("3 m/s", "not a number"),
        ("__import__('os')", "not a number"),
        ("(" * 500, "too long"),
        ("-1", "Safe Height must be at least 0 m, not -1"),
        ("2e6", "at most 1000000 m"),
    ],
)
def test_a_refusal_says_why(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_field(text, spec_of(FallDamage, "safe_height"))


def test_whole_and_optional_fields():
    assert parse_field("", spec_of(AirMove, "terminal_speed")) is None
    with pytest.raises(InputError, match="whole number"):
        parse_field("1.5", spec_of(AirMove, "air_jumps"))


@pytest.mark.parametrize(
    ("value", "text"), [(50, "50"), (15.625, "15.6"), (31.25, "31.25"), (0.00004, "0.00004"), (99.996, "99.996")]
)
def test_points_never_round_to_nothing_or_to_everything(value, text):
    assert points(value, 100) == text


@settings(max_examples=1500)
@given(st.lists(st.sampled_from([*"0129.,+-*/=()e '\"%", "ft", "m", "in", "e999", "e-999999", "²", "\0"]), max_size=14))
def test_any_text_gives_a_finite_number_or_a_refusal(parts):
    with contextlib.suppress(InputError):
        assert math.isfinite(parse_number("".join(parts), LENGTH, FEET, 4))
