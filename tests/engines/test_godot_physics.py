"""A real physics body falls in headless Godot, and loses what the editor predicted. Godot 4 runs the real node."""

import json
from typing import NamedTuple

import pytest
from pytest import approx

from engines.falls import GROUND, SOFT, WATER
from engines.running import export, run_godot
from falldamage import Preset, simulate_drop
from falldamage.export.formats import FORMATS
from falldamage.files.library import shipped_presets
from falldamage.model.building import changed
from falldamage.model.edit import with_value
from falldamage.model.units import Units
from falldamage.simulation.character import height_rule
from support import preset
from support.game_rules import DEAD, GAME_RULES

ACTION_GAME = GAME_RULES["action game"].preset
PLAIN_TRIAL = {
    **dict.fromkeys(("jump_height", "water_depth", "lift_speed", "pad_throw", "wall_height"), 0),
    **{"ladder_to": 1e6, "glide_to": 1e6, "asks_at": -1e6, "teleport_to": None, "walks": True, "up": 1},
    **{"floor_group": "", "floor_angle": 45, "variant": "", "slopes": [], "calls": []},
    **{"water": {}, "water_group": "water", "group_on_parent": False, "body_group": ""},
    **{"event": [], "event_below": -1e6, "event_after": 0, "gives_velocity": False},
}


class Trial(NamedTuple):
    height: float
    options: dict = {}  # noqa: RUF012 - never changed
    preset: Preset = preset()


class Landed(NamedTuple):
    height: float
    share: float
    lethal: float
    surface: float
    health: float
    speed: float


class World(NamedTuple):
    godot: int
    pixels_per_metre: float
    """0 is 3D."""
    rate: int
    physics: str = "DEFAULT"

    def __str__(self):
        return f"godot{self.godot}-{'2D' if self.pixels_per_metre else '3D'}-{self.rate}Hz-{self.physics.split()[0]}"


WORLDS = [World(4, 0, 60), World(4, 0, 30, "Jolt Physics"), World(4, 16, 30), World(3, 0, 60), World(3, 48, 30)]
MOST_AT_ONCE = 100
"""Each trial has a world of its own, and Godot 3's 3D physics goes wrong with well over a hundred."""


def shipped_trials():
    """One that is free, two that hurt and one past Deadly Height, all away from thresholds."""
    for name, document in shipped_presets().items():
        if not document.damage_curve:
            deadly = document.fall_damage.deadly_height
            start = max(document.fall_damage.safe_height, height_rule(document).speed_gate())
            for height in (start * 0.8, start + (deadly - start) * 0.3, start + (deadly - start) * 0.8, deadly * 1.2):
                for rise in (0, document.air_move.jump_height):
                    yield (name, height, rise), Trial(height - rise, {"jump_height": rise}, document)


def with_slope_limit(degrees):
    return with_value(preset(), ("character_motor", "slope_limit"), degrees)


SHIPPED = dict(shipped_trials())
ON_THRESHOLDS = {
    (name, right): Trial(right.height, {"floor_group": "".join(right.modifiers).lower()}, GAME_RULES[name].preset)
    for name in ("hearts and tiles", "minecraft", "elden ring")
    for right in GAME_RULES[name].right
}
SLOPE = {"slopes": [(0.2, 21, 55)], "seconds": 9}
HOP_IN_A_LIFT = {"lift_speed": -8, "jump_height": 1.2, "walks": False, "seconds": 3}


def event(*call, below=3, **options):
    """Calls a function of drop.gd's Trial once, when the feet are this low."""
    return {"event": call, "event_below": below, **options}


# Godot 3 knows a body's velocity only if the game gives it, so these are tried both ways.
CORRECTIONS = {
    (name, gives_velocity): Trial(25, event("correct", metres, steps, gives_velocity=gives_velocity))
    for name, metres, steps in [("1 m up", 1, 1), ("6 m up", 6, 1), ("2 m down", -2, 1), ("smoothed", 0.8, 2)]
    for gives_velocity in (False, True)
}
OWN_RISES = {
    (name, gives_velocity): Trial(25, event(*call, gives_velocity=gives_velocity))
    for name, call in [("air jump", ("air_jump", 0.8)), ("put back", ("put_back", 0.9))]
    for gives_velocity in (False, True)
}
RIDES = {
    how: Trial(28, event("carry", how, below=99, event_after=0.4, jump_height=1.2, walks=False, seconds=11))
    for how in ("seated", "sliding", "mask")
}
WATERS = {
    (name, depth): Trial(12, {"water_depth": depth, **options})
    for name, options in {
        "no layer": {"water": {"collision_layer": 0}},
        "no layer and no mask": {"water": {"collision_layer": 0, "collision_mask": 0}},
        "no layer and not monitoring": {"water": {"collision_layer": 0, "monitoring": False}},
        "capital": {"water_group": "Water"},
        "on a parent": {"group_on_parent": True},
        "all at once": {"water": {"collision_layer": 0}, "water_group": "WATER", "group_on_parent": True},
    }.items()
    for depth in (0.1, 3)
}


def air_jump_ending_nothing(options, **moves):
    return Trial(12, options | {"seconds": 5}, preset(air={"air_jump_ends_fall": False}, extra=moves))


WALL = {"wall_height": 20}
# Each move begins just under 3 m and rises by 0.8 m.
FALLS_THAT_GO_ON = {
    (name, gives_velocity): air_jump_ending_nothing(
        event("air_jump", 0.8, gives_velocity=gives_velocity, **at), **moves
    )
    for name, at, moves in [
        ("off: air jump", {}, {}),
        ("off: air jump against a wall", WALL, {}),
        ("off: air jump of a wall jumper", {}, {"wall_jump": {}}),
    ]
    for gives_velocity in (False, True)
}
FALLS_THAT_END = {
    (name, gives_velocity): air_jump_ending_nothing(event(name, 0.8, gives_velocity=gives_velocity, **at), **moves)
    for name, at, moves in [
        ("wall_jump", WALL, {"wall_jump": {}}),
        ("climb", WALL, {"wall_climb": {}}),
        ("dash_up", {}, {}),
    ]
    for gives_velocity in (False, True)
}
TRIALS = {
    **FALLS_THAT_GO_ON,
    **FALLS_THAT_END,
    "off: glide": air_jump_ending_nothing({"glide_to": 5}),
    "off: put back": air_jump_ending_nothing(event("put_back", 5)),
    **CORRECTIONS,
    **OWN_RISES,
    **RIDES,
    **WATERS,
    "no water": Trial(12, {"water_depth": 3, "water": {"collision_layer": 0}, "water_group": "waterfall_sound"}),
    "a character of water": Trial(12, {"body_group": "Water"}),
    "late correction": Trial(25, event("correct", 0.25, 1, below=0.9, gives_velocity=True)),
    "dropped through": Trial(12, event("drop_through", 0.3, below=8, gives_velocity=True)),
    "shifted sideways": Trial(12, event("shift_origin", -500, 0)),
    "shifted down": Trial(12, event("shift_origin", 0, -100)),
    "shifted up": Trial(12, event("shift_origin", 0, 100)),
    "shifted in a lift": Trial(60, HOP_IN_A_LIFT | event("shift_origin", 0, 100, below=99, event_after=0.3)),
    "saved": Trial(12, event("save_and_load")),
    "saved with a roll": Trial(12, event("save_and_load", calls=[("modify_next_landing", ["Roll"])]), ACTION_GAME),
    "saved in a lift": Trial(60, HOP_IN_A_LIFT | event("save_and_load", below=99, event_after=0.3)),
    "saved after a teleport": Trial(40, event("teleport_and_save", below=30)),
    **SHIPPED,
    **ON_THRESHOLDS,
    "shallow": Trial(50, {"water_depth": 0.1}),
    "deep": Trial(50, {"water_depth": 8}),
    "soft": Trial(50, {"floor_group": "no_fall_damage"}),
    "teleport down": Trial(30, {"teleport_to": 0}),
    "teleport up": Trial(3, {"teleport_to": 12}),
    "ladder": Trial(15, {"ladder_to": 6}),
    "zeroed speed": Trial(12, preset=preset(minimum_landing_speed=10)),
    "hop in a lift": Trial(60, HOP_IN_A_LIFT),
    "off a lift": Trial(18, {"lift_speed": -2}),
    "ceiling": Trial(12, {"up": -1}),
    "glide": Trial(40, {"glide_to": 5, "seconds": 9}),
    "pad": Trial(2, {"pad_throw": 15, "seconds": 6}),
    "forgiven": Trial(30, {"calls": [("forgive_next_landing", [])]}),
    "so far": Trial(15, {"asks_at": 3}),
    "slope": Trial(23, SLOPE),
    "slope within the limit": Trial(23, SLOPE, with_slope_limit(60)),
    "slope that only the body stands on": Trial(23, SLOPE | {"floor_angle": 60}),
    "wedged": Trial(30, {"slopes": [(1, 1, 60), (1, 1, -60)], "teleport_to": 13.52, "walks": False}),
    "roll": Trial(12, {"calls": [("modify_next_landing", ["Roll"])]}, ACTION_GAME),
    "scout": Trial(15, {"variant": "Scout", "floor_group": "Snow", "calls": [("set_modifier", ["Roll"])]}, ACTION_GAME),
    "last point": Trial(22, {"variant": "Scout"}, ACTION_GAME),
}


@pytest.fixture(scope="module", params=WORLDS, ids=str)
def world(request):
    return request.param


@pytest.fixture(scope="module")
def landed(world, tmp_path_factory):
    """Every trial's landings, by its name. The pixel scale comes only from the export."""
    folder, plans = tmp_path_factory.mktemp("godot"), []
    units = Units(name="px", per_metre=world.pixels_per_metre) if world.pixels_per_metre else Units()
    export("godot", changed(preset(), units=units), folder / "kit")
    for index, (height, options, document) in enumerate(TRIALS.values()):
        config = folder / f"{index}.json"
        if world.godot == 3:  # it has no node, which is what falls back on the folder's scale
            config.write_bytes(FORMATS["godot"].content(changed(document, units=units)))
        else:
            export("config", document, config)
        plan = {
            "index": index,
            "config": config.name,
            "pixels_per_metre": world.pixels_per_metre,
            "height": height,
            "gravity": document.air_move.gravity,
            "terminal_speed": document.air_move.terminal_speed or 1e6,
            "seconds": simulate_drop(document, height, jump=True).air_time + 1.5,
        }
        plans.append(plan | PLAIN_TRIAL | options)
    landings = {name: [] for name in TRIALS}
    for first in range(0, len(plans), MOST_AT_ONCE):
        (folder / "trials.json").write_text(json.dumps(plans[first : first + MOST_AT_ONCE]))
        for index, *values in run_godot(world.godot, folder, "drop.gd", world.rate, world.physics):
            landings[list(TRIALS)[int(index)]].append(Landed(*map(float, values)))
    return landings


def costs(landings):
    return [(each.share, each.lethal, each.surface) for each in landings]


def test_the_shipped_presets_lose_what_the_editor_predicted(landed, world):
    for name, (height, options, document) in SHIPPED.items():
        rule, rise = document.fall_damage, options["jump_height"]
        predicted = simulate_drop(document, height, jump=rise > 0)
        # Stepped gravity cuts a jump short, by less than its first tick's travel.
        travel = (2 * document.air_move.gravity * rise) ** 0.5 / world.rate
        allowed = travel / (rule.deadly_height - rule.safe_height) if rise and not rule.steps else 0.001
        share = approx(predicted.damage / document.health.max_health, abs=allowed)
        lethal = not rule.steps and predicted.fall_height > rule.deadly_height
        assert costs(landed[name]) == [(share, lethal, GROUND)], name


def test_ledges_of_whole_tiles_cost_their_right_values(landed):
    for (name, right), trial in ON_THRESHOLDS.items():
        left = 0 if right.damage == DEAD else trial.preset.full_health - right.damage
        assert [each.health for each in landed[name, right]] == [approx(left)], (name, right)


def test_water_soft_floors_teleports_and_ladders_are_noticed(landed, world):
    assert costs(landed["shallow"]) == costs(landed["deep"]) == [(0, False, WATER)]
    assert costs(landed["soft"]) == [(0, False, SOFT)]
    assert sum(each.share for each in landed["teleport down"]) == 0
    assert costs(landed["teleport up"] + landed["zeroed speed"]) == [(approx(0.5, abs=0.001), False, GROUND)] * 2
    # It lets go within one tick's climb of 6 m.
    assert sum(each.share for each in landed["ladder"]) == approx(0.125, abs=6 / world.rate / 16)


def test_a_hop_in_a_lift_is_only_as_high_as_the_hop(landed, world):
    assert [each.height for each in landed["hop in a lift"]] == [approx(1.2, abs=8 / world.rate)]
    assert landed["off a lift"][-1].height == approx(18 - 2 * 0.6, abs=0.3)


def test_a_servers_correction_does_not_end_a_fall(landed):
    for name in (*CORRECTIONS, "late correction"):
        assert [(each.height, each.lethal) for each in landed[name]] == [(approx(25, abs=0.01), True)], name
    # A free fall of 25 m ends at 22.1 m/s.
    assert landed["late correction"][0].speed == approx(22.1, abs=0.8)


def test_the_bodys_own_rise_ends_a_fall(landed):
    for name in OWN_RISES:
        assert [(each.height, each.share) for each in landed[name]] == [(approx(3.4, abs=0.6), 0)], name


def test_with_air_jump_ends_fall_off_only_the_other_moves_end_a_fall(landed, world):
    for name in FALLS_THAT_GO_ON:
        assert costs(landed[name]) == [(approx(0.5, abs=0.001), False, GROUND)], name
    for name in FALLS_THAT_END:
        assert [(each.height, each.share) for each in landed[name]] == [
            (approx(3.6, abs=0.45), approx(0, abs=0.003))
        ], name
    assert [each.height for each in landed["off: glide"]] == [approx(5, abs=7 / world.rate)]
    assert [each.height for each in landed["off: put back"]] == [approx(7.7, abs=0.4)]


def test_being_carried_with_the_collider_off_is_free(landed):
    for name in RIDES:
        assert [(each.height, each.share) for each in landed[name]] == [(approx(2.1, abs=0.3), 0)], name


def test_a_fall_goes_on_while_the_collider_is_off_for_a_moment(landed):
    assert [each.height for each in landed["dropped through"]] == [approx(12, abs=0.01)]


def test_a_fall_goes_on_through_a_shift_of_the_origin_and_a_saved_game(landed, world):
    for name in ("shifted sideways", "shifted down", "shifted up", "saved"):
        assert costs(landed[name]) == [(approx(0.5, abs=0.001), False, GROUND)], name
    for name in ("shifted in a lift", "saved in a lift"):
        assert [each.height for each in landed[name]] == [approx(1.2, abs=8 / world.rate)], name
    assert [each.health for each in landed["saved with a roll"]] == [approx(100 - 95 / 8, abs=0.05)]
    assert sum(each.share for each in landed["saved after a teleport"]) == 0


def test_water_is_found_however_it_is_set_up(landed):
    for name in WATERS:
        assert costs(landed[name]) == [(0, False, WATER)], name
    for name in ("no water", "a character of water"):
        assert costs(landed[name]) == [(approx(0.5, abs=0.001), False, GROUND)], name


def test_the_bodys_own_up_direction_is_up(landed):
    assert costs(landed["ceiling"]) == [(approx(0.5, abs=0.001), False, GROUND)]


def test_a_fall_starts_where_the_glide_ends(landed, world):
    assert [each.height for each in landed["glide"]] == [approx(5, abs=7 / world.rate)]


def test_a_pad_forgives_the_landing_after_its_throw(landed):
    assert [(each.height, each.share) for each in landed["pad"]] == [(approx(2, abs=0.01), 0), (approx(15, abs=0.4), 0)]
    assert costs(landed["forgiven"]) == [(0, False, SOFT)]


def test_the_fall_so_far_can_be_read(landed, world):
    asked, landing = landed["so far"]
    assert asked.height == approx(12, abs=16 / world.rate) and asked.share == approx((asked.height - 4) / 16)
    assert landing.height == approx(15, abs=0.01)


def test_a_face_past_slope_limit_is_no_floor(landed):
    assert [(each.height, each.lethal) for each in landed["slope"]] == [(approx(23, abs=0.05), True)]
    for name in ("slope within the limit", "slope that only the body stands on"):
        assert 1.5 < landed[name][0].height < 4 and not any(each.share for each in landed[name]), name


def test_a_body_that_is_wedged_between_steep_faces_has_landed(landed):
    assert [each.height for each in landed["wedged"]] == [approx(12, abs=0.05)]


def test_modifiers_come_from_groups_calls_and_variants(landed):
    left = {name: [each.health for each in landed[name]] for name in ("roll", "scout", "last point")}
    assert left == {
        "roll": [approx(100 - 95 / 8, abs=0.05)],
        "scout": [approx(70 - 95 / 4 * 0.5 * 0.6, abs=0.05)],
        "last point": [1],
    }
    assert landed["last point"][0].share > 1
