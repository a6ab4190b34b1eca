import contextlib
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from falldamage import AirMove, FallDamage, InputError
from falldamage.model.expression import health_units, parse_field, parse_number, pixel_units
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
    ("text", "tiles"),
    [
        ("200/2 px", 3.125),
        ("200px/2", 3.125),
        ("(200/2) px", 3.125),
        ("400/2/2 px", 3.125),
        ("200/4*2 px", 3.125),
        ("200/(1+1) px", 3.125),
        ("200/2 px * 2", 6.25),
        ("10^2 px", 3.125),
        ("(60+40) px", 3.125),
        ("3 + 8/2 px", 3.125),
        ("+=64/2 px", 9),
        ("1/2 m", 1),
        ("1/2 tile", 0.5),
        ("2*5'6\"", 11 * 0.3048 * 2),
        ("10 + -0'6\"", 10 - 0.3048),
    ],
)
def test_a_unit_covers_the_fraction_before_it(text, tiles):
    """A tile is 32 pixels and half a metre, and the field holds 8 tiles."""
    metres = parse_number(text, LENGTH, Units(name="tiles", per_metre=2), 4, pixel_units(64))
    assert metres * 2 == pytest.approx(tiles)


@pytest.mark.parametrize(
    ("text", "quantity", "others", "value"),
    [
        ("72/2 km/h", Quantity.SPEED, {}, 10),
        ("1000/4 ms", Quantity.TIME, {}, 0.25),
        ("100/4 %", Quantity.SHARE, {}, 0.25),
        ("100/2 hp", Quantity.SHARE, health_units(1 / 200, 200), 0.25),
        ("100/4 %", Quantity.POINTS, health_units(1, 200), 50),
        ("40 hp * 50%", Quantity.POINTS, health_units(1, 200), 20),
        ("*=50%", Quantity.POINTS, health_units(1, 200), 2),
        ("+=50%", Quantity.POINTS, health_units(1, 200), 104),
        ("/=50%", Quantity.PLAIN, {}, 8),
    ],
)
def test_sums_take_any_kind_of_unit(text, quantity, others, value):
    assert parse_number(text, quantity, current=4, others=others) == pytest.approx(value)


@pytest.mark.parametrize("text", ["2 ft * 3 ft", "6 ft / 2 ft", "6/(2 ft)", "(2 ft) cm", "(2 ft)^2", "*=2 ft", "/=2cm"])
def test_a_sum_that_comes_to_no_length_is_refused(text):
    with pytest.raises(InputError, match="unit"):
        parse_number(text, LENGTH, current=4)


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
