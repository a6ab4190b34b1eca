import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from falldamage import (
    STANDARD_TYPES,
    CustomType,
    DamageTypes,
    FallDamage,
    Health,
    HealthState,
    InputError,
    Outcome,
    Resistance,
    pack_flags,
    pack_types,
    shipped_presets,
    simulate_drop,
    unpack_flags,
    unpack_types,
)
from falldamage.analysis.route_text import last_checkpoint, route_events
from falldamage.model.building import changed
from falldamage.model.routes import CheckpointStep, DropStep, ExplosionStep, HitStep, PickupStep, Route, WaitStep
from falldamage.simulation.routes import health_trace, simulate_routes
from support import preset, strategies
from support.rules import land

HORROR = shipped_presets()["survival-horror"]


def resisting(*pairs, custom=(), **more):
    resistances = [Resistance(type=kind, multiplier=factor) for kind, factor in pairs]
    return DamageTypes(resistances=resistances, custom=custom, **more)


def play(document, *steps, start=None):
    return simulate_routes(changed(document, routes=[Route(steps=steps, start_health=start)]))[0]


def test_health_climbs_from_1_to_20_in_30_seconds_and_no_further():
    state = HealthState(HORROR.health, health=1)
    state.wait(15)
    assert (state.health, state.limping, state.speed_share) == (approx(10.5), True, 0.5)
    state.wait(15)
    assert (state.health, state.limping) == (approx(20), False)
    state.wait(100)
    assert state.health == 20


def test_one_big_hit_stuns_a_survivor_for_a_while():
    state = HealthState(Health(stun_damage=30, stun_seconds=2))
    state.hit(29.9)
    assert not state.stunned
    state.hit(30)
    state.wait(1.9)
    assert (state.stunned, state.speed_share) == (True, 0)
    state.wait(0.1)
    assert not state.stunned
    state.hit(500)
    assert not state.stunned


def test_a_pickup_is_left_lying_at_full_health_and_never_overheals():
    state = HealthState(Health())
    assert not state.pick_up(25)
    state.hit(10)
    assert state.pick_up(25)
    assert state.health == 100


@pytest.mark.parametrize(("depth", "outcome", "kind"), [(2, Outcome.SAFE, -1), (2.1, Outcome.DEAD, 105)])
def test_deep_water_drowns_even_the_invulnerable(depth, outcome, kind):
    document = preset({"drown_depth": 2, "invulnerable": True}, extra={"damage_types": resisting((105, 0))})
    result = simulate_drop(document, 1, surface="water", water_depth=depth)
    assert (result.outcome, result.damage_type) == (outcome, kind)


def test_a_hit_passes_resistances_then_handlers_in_order_then_is_reported():
    state, heard = HealthState(Health(), resisting((5, 0.5)), health=30), []
    state.on_damage.append(lambda hit: heard.append(("first", hit.amount, hit.original_amount)) or hit.amount + 1)
    state.on_damage.append(lambda hit: heard.append(("second", hit.amount, hit.damage_type)))
    state.final_damage.append(lambda hit: heard.append(("final", hit.amount, state.health)))
    state.on_death.append(lambda hit: heard.append("death"))
    state.hit(80, 5)
    state.hit(80, 5)
    assert heard == [("first", 40, 80), ("second", 41, 5), ("final", 41, 0), "death"]


def test_a_lethal_fall_kills_through_everything():
    state = HealthState(Health(invulnerable=True), resisting((-1, 0)))
    state.on_damage.append(lambda hit: 0)
    assert state.land(land(FallDamage(), 19, 20)).amount == 0
    assert state.land(land(FallDamage(), 20, 20)).amount == 100
    assert not state.alive


def test_invulnerability_cancels_harm_but_not_healing():
    state = HealthState(Health(invulnerable=True), health=50)
    state.hit(20)
    state.hit(-20, 100)
    assert state.health == 70


def test_a_subtype_takes_its_nearest_ancestors_resistance():
    types = resisting((6, 0.5), (103, 2), custom=[CustomType(id=900, parent=102), CustomType(id=901, parent=900)])
    assert [types.multiplier(kind) for kind in (6, 102, 103, 901, 104, 555)] == [0.5, 0.5, 2, 0.5, 1, 1]
    assert len(STANDARD_TYPES) == 22
    assert [STANDARD_TYPES[kind] for kind in (-1, 12, 14, 100, 105)] == [
        "impact",
        "slashing",
        "emotional",
        "medical",
        "suffocation",
    ]


def test_falls_carry_the_fall_type_and_its_resistance():
    result = simulate_drop(preset(extra={"damage_types": resisting((6, 0.2), fall_type=103)}), 12)
    assert (result.damage, result.damage_type) == (approx(10), 103)


@pytest.mark.parametrize(("amount", "kind"), [(math.nan, 0), (1, 2**31)])
def test_a_hit_that_makes_no_sense_is_refused(amount, kind):
    with pytest.raises(InputError, match="must be"):
        HealthState(Health()).hit(amount, kind)


@given(
    st.lists(st.integers(-32768, 32767), min_size=2, max_size=2)
    | st.lists(st.integers(-512, 511), min_size=3, max_size=3)
)
def test_packed_types_fit_32_bits_and_unpack(types):
    packed = pack_types(*types)
    assert -(2**31) <= packed < 2**31
    assert unpack_types(packed, len(types)) == tuple(types)


def test_packing_has_a_fixed_layout_and_limits():
    assert (pack_types(5, 12), pack_types(-1, -1), pack_types(1, 2, 3)) == (0x000C0005, -1, 1 + (2 << 10) + (3 << 20))
    assert (pack_flags([0, 3, 3]), pack_flags([31]), unpack_flags(-(2**31) + 2)) == (9, -(2**31), (1, 31))
    with pytest.raises(InputError, match="-512 to 511, not 512"):
        pack_types(1, 2, 512)


def test_a_route_counts_time_in_waits_and_in_the_air():
    steps = CheckpointStep(), DropStep(height=9), WaitStep(seconds=30), HitStep(amount=30), PickupStep(amount=25)
    result = play(preset(), *steps, ExplosionStep(amount=80, radius=5, distance=2), start=90)
    assert [step.health for step in result.steps] == approx([90, 58.75, 58.75, 28.75, 53.75, 5.75])
    assert result.steps[-1].time == approx(30 + math.sqrt(18 / 9.81))
    assert result.least_start_health == approx(84.25, abs=1e-4)


def test_a_route_ends_at_death_and_offers_the_last_checkpoint():
    steps = (
        CheckpointStep(),
        PickupStep(amount=5),
        CheckpointStep(),
        HitStep(amount=60),
        CheckpointStep(),
        HitStep(amount=20),
    )
    result = play(preset(), *steps, start=50)
    assert (result.survived, len(result.steps), result.least_start_health) == (False, 4, approx(75, abs=1e-4))
    assert last_checkpoint(Route(steps=steps), result) == 2


def test_no_start_health_survives_a_deadly_drop():
    assert play(preset(), PickupStep(amount=500), DropStep(height=20)).least_start_health is None


def test_the_sample_route_shows_a_stun_the_limp_regeneration_and_a_pickup():
    route = HORROR.routes[0]
    (result,) = simulate_routes(HORROR)
    events = route_events(result)
    assert result.survived
    assert [route.steps[events[kind][0]].kind for kind in ("stun", "heal")] == ["drop", "pickup"]
    limp = events["limp"][0]
    assert (result.steps[limp].health, result.steps[limp + 1].health) == (approx(5), 20)
    times, levels = health_trace(HORROR.health, result)
    assert times[levels.index(20)] == approx(result.steps[limp].time + 15 * 30 / 19)


routes = st.lists(strategies.steps, max_size=12)


@given(strategies.presets, routes)
def test_health_stays_between_zero_and_its_maximum(document, steps):
    result = play(document, *steps)
    assert all(0 <= step.health <= document.health.max_health for step in result.steps)
    assert all(step.health > 0 for step in result.steps[:-1])


@given(strategies.healths, st.lists(st.tuples(st.sampled_from(["hit", "pick_up", "wait"]), strategies.numbers(0, 90))))
def test_the_dead_stay_dead(health, events):
    state = HealthState(Health(**health))
    state.hit(1, lethal=True)
    for name, amount in events:
        getattr(state, name)(-amount if name == "hit" else amount)
    assert (state.health, state.alive, state.limping, state.stunned) == (0, False, False, False)


@given(strategies.presets, routes, strategies.numbers(0, 40), st.floats(0, 1))
def test_splitting_a_wait_changes_nothing(document, before, seconds, share):
    whole = play(document, *before, WaitStep(seconds=seconds))
    split = play(document, *before, WaitStep(seconds=seconds * share), WaitStep(seconds=seconds - seconds * share))
    one, other = whole.steps[-1], split.steps[-1]
    assert (one.time, one.health, one.stunned, one.limping) == approx(
        (other.time, other.health, other.stunned, other.limping)
    )
    assert whole.least_start_health == approx(split.least_start_health, abs=2e-5)


@given(strategies.presets, routes)
def test_the_least_start_health_survives_and_a_little_less_does_not(document, steps):
    least = play(document, *steps).least_start_health
    assert play(document, *steps, start=least).survived == (least is not None)
    if least and least > 0.002:
        assert not play(document, *steps, start=least - 0.001).survived


def step_by_step(document, steps):
    """The route through the public pipeline, as a game would play it."""
    state, time = HealthState(document.health, document.damage_types), 0
    for step in steps:
        damage, left = 0, False
        if step.kind == "drop":
            fell = simulate_drop(document, height=step.height, jump=step.jump, surface=step.surface)
            time += fell.air_time
            state.wait(fell.air_time)
            landing = land(document.fall_damage, fell.fall_height, fell.landing_speed, step.surface)
            damage = state.land(landing, step.water_depth).amount
        elif step.kind == "wait":
            time += step.seconds
            state.wait(step.seconds)
        elif step.kind == "pickup":
            left = not state.pick_up(step.amount)
        elif step.kind != "checkpoint":
            fade = max(0, 1 - step.distance / step.radius) if step.kind == "explosion" else 1
            damage = state.hit(step.amount * fade, step.damage_type).amount
        yield time, damage, state.health, state.stunned, state.limping, left
        if not state.alive:
            return


@settings(max_examples=300)
@given(strategies.presets, strategies.rules, strategies.airs, routes, strategies.steps)
def test_a_route_is_what_the_pipeline_gives_step_by_step_also_after_edits(document, rule, air, steps, other):
    for edit in (
        {"routes": [Route(steps=steps)]},
        {"fall_damage": changed(document.fall_damage, **rule)},
        {"routes": [Route(steps=[other, *steps[1:]])]},
        {"air_move": changed(document.air_move, **air)},
    ):
        document = changed(document, **edit)
        played = [(*step[:5], step.pickup_left) for step in simulate_routes(document)[0].steps]
        assert played == [approx(step) for step in step_by_step(document, document.routes[0].steps)]
