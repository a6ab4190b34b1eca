"""Hypothesis strategies for settings as designers might give them."""

from hypothesis import strategies as st

from falldamage import DamageTypes, Resistance, Surface
from falldamage.model.routes import CheckpointStep, DropStep, ExplosionStep, HitStep, PickupStep, WaitStep
from support import preset


def numbers(low, high):
    """Round ones too, so that values often meet exactly."""
    return st.one_of(st.integers(int(low + 0.999), int(high)).map(float), st.floats(low, high))


heights = numbers(0, 60)
rules = st.fixed_dictionaries(
    {
        "safe_height": numbers(0, 20),
        "deadly_height": heights,
        "minimum_landing_speed": st.one_of(st.just(0), numbers(0, 25)),
        "steps": st.booleans(),
        "first_step": st.integers(0, 100).map(lambda percent: percent / 100),
        "second_step": st.integers(0, 100).map(lambda percent: percent / 100),
    }
)
airs = st.fixed_dictionaries(
    {"gravity": numbers(1, 50), "terminal_speed": st.none() | numbers(5, 80), "jump_height": numbers(0, 3)}
)
healths = st.fixed_dictionaries(
    {
        "max_health": st.sampled_from([100, 8, 600]),
        "regen_limit": numbers(0, 120),
        "regen_rate": numbers(0, 5),
        "limp_below": numbers(0, 40),
        "stun_damage": st.none() | numbers(0, 50),
        "drown_depth": st.sampled_from([None, 0.5, 2]),
        "invulnerable": st.sampled_from([False] * 9 + [True]),
    }
)
resisted = st.sampled_from([None, None, 0, 0.5, 0.3, 2, 3.7]).map(
    lambda factor: (
        {} if factor is None else {"damage_types": DamageTypes(resistances=[Resistance(type=-1, multiplier=factor)])}
    )
)
presets = st.builds(lambda rule, health, air, extra: preset(health, air, extra, **rule), rules, healths, airs, resisted)
steps = st.one_of(
    st.builds(DropStep, height=numbers(0, 15), jump=st.booleans(), surface=st.sampled_from([*Surface, "ground"])),
    st.builds(WaitStep, seconds=numbers(0, 40)),
    st.builds(HitStep, amount=numbers(-30, 50), damage_type=st.integers(-1, 14)),
    st.builds(ExplosionStep, amount=numbers(0, 80), radius=numbers(1, 8), distance=numbers(0, 9)),
    st.builds(PickupStep, amount=numbers(0, 50)),
    st.just(CheckpointStep()),
)
