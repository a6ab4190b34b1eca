"""Real games' rules, each entered with the window's own controls and read back from the Drop view."""

from PySide6.QtWidgets import QApplication
from pytest import approx

from support.entering import (
    add_component,
    add_modifier,
    add_variant,
    answer_units_dialog,
    click_plot,
    enter,
    points_of,
    set_point,
    show_variant,
    solve,
    try_drop,
)
from support.ui import click, row_of, texts


def test_hearts_and_tiles(window):
    answer_units_dialog("Tiles…", window)
    enter(window, "health", max_health=5)
    enter(window, "fall_damage", safe_height="5 tiles", deadly_height=15)
    add_component(window, "damage_curve")
    enter(window, "damage_curve", unit="Health points", stepped="On")
    set_point(window, 0, damage=1)
    set_point(window, 1, height=10, damage="2 hearts")
    assert [try_drop(window, height) for height in (5, 6, 9, 10, 14, 15)] == [
        "Safe: no damage",
        *["Hurts: 1 damage, 4 left"] * 2,
        *["Hurts: 2 damage, 3 left"] * 2,
        "Kills: 5 damage",
    ]
    assert window.curve.bands.levels == [0, 1, 2, 3, 4, 5]
    assert window.workspace.problems == []


def test_hearts_and_tiles_from_steps_and_the_plot(window):
    enter(window, "health", max_health=5)
    enter(window, "fall_damage", safe_height=5, deadly_height=15, steps="On", first_step="1 heart", second_step="5 hp")
    add_component(window, "damage_curve")
    enter(window, "damage_curve", deadly_kills="On")
    click_plot(window, 10, 2.03, double=True)
    set_point(window, 1, height=10)
    assert points_of(window) == [(5, 0.2, 1), (10, 0.4, 1), (15, 1, 1)]
    assert try_drop(window, 14) == "Hurts: 2 damage, 3 left"


def test_an_action_game_with_a_roll_boots_snow_and_two_classes(window, qtbot):
    click(window.bottom_tabs, "Drops")
    QApplication.clipboard().setText("Wall\t8\thurts 4 to 10\nRoof\t12\thurts 15 to 25\nCliff\t19.9\thurts 90 to 99")
    click(window.bottom_tabs.page("Drops"), "Paste rows")
    panel = solve(window, qtbot)
    assert [entry.text for entry in window.curve.legend.entries] == ["The solver's curve"]
    click(panel, "Use that curve")
    assert window.curve.legend.entries == []
    assert [text[0] for text in texts(panel.table, "Result")] == ["✓"] * 3
    assert try_drop(window, 19.99).startswith("Hurts")
    add_component(window, "landing_modifiers")
    add_modifier(window, "Roll")
    add_modifier(window, "Feather Fall", name="Boots")
    add_modifier(window, "Snow")
    add_variant(window, "Scout", "Boots")
    enter(window, "health", max_health=70)
    add_variant(window, "Heavy")
    enter(window, "fall_damage", safe_height=3)

    def damage(*drop):
        try_drop(window, *drop)
        return window.drop.stage.playback.result.damage

    assert damage(3.5) > 0
    show_variant(window, "Base")
    plain = damage(12)
    assert 15 <= plain <= 25
    assert [damage(3.5), damage(12, "Roll"), damage(15, "Boots")] == [0, approx(plain / 2), approx(plain)]
    assert damage(12, "Roll", "Snow") == approx(plain * 0.3)
    show_variant(window, "Scout")
    assert damage(7) == 0
    assert window.drop.health.text() == "70 / 70"


def test_minecraft(window):
    enter(window, "health", max_health=20)
    enter(window, "fall_damage", safe_height=3)
    add_component(window, "damage_curve")
    enter(window, "damage_curve", unit="Health points", beyond="Keep rising", deadly_kills="Off", round="Up")
    set_point(window, 1, height=4, damage=1)
    add_component(window, "landing_modifiers")
    add_modifier(window, "Hay")
    add_modifier(window, "Bed")
    assert [try_drop(window, *drop) for drop in [(3.5,), (22,), (23,), (53, "Hay"), (20, "Bed")]] == [
        "Hurts: 1 damage, 19 left",
        "Hurts: 19 damage, 1 left",
        "Kills: 20 damage",
        "Hurts: 10 damage, 10 left",
        "Hurts: 7 damage, 13 left",
    ]


def test_elden_ring(window):
    enter(window, "fall_damage", safe_height=16)
    add_component(window, "damage_curve")
    set_point(window, 0, damage=30)
    set_point(window, 1, damage="50%")
    add_component(window, "landing_modifiers")
    add_modifier(window, "Your Own", name="High dexterity", damage_factor=0.8)
    assert [try_drop(window, *drop) for drop in [(16,), (18,), (18, "High dexterity"), (20, "High dexterity")]] == [
        "Safe: no damage",
        "Hurts: 40 damage, 60 left",
        "Hurts: 32 damage, 68 left",
        "Kills: 100 damage",
    ]


def test_valheim(window):
    add_component(window, "damage_curve")
    enter(window, "damage_curve", unit="Health points", deadly_kills="Off")
    enter(window, "health", max_health=150)
    assert [try_drop(window, 12), try_drop(window, 500)] == ["Hurts: 50 damage, 100 left", "Hurts: 100 damage, 50 left"]


def test_skyrim(window):
    answer_units_dialog("Other…", window, name="units", per_metre=70)
    enter(window, "health", max_health=300)
    enter(window, "fall_damage", deadly_height=700, safe_height=600)
    add_component(window, "damage_curve")
    enter(window, "damage_curve", unit="Health points", beyond="Keep rising", deadly_kills="Off")
    set_point(window, 1, damage="(0.1 * 100) ^ 1.45", bend=1.45)
    for height, damage in ((700, 28.18), (1000, 210.4)):
        try_drop(window, height)
        assert window.drop.stage.playback.result.damage == approx(damage, abs=0.05)


def test_tomb_raider(window):
    enter(window, "air_move", gravity=6, terminal_speed="")
    add_component(window, "damage_curve")
    enter(window, "damage_curve", by="Speed", deadly_kills="Off")
    set_point(window, 1, speed=154, bend=2)
    set_point(window, 0, speed=140)
    assert try_drop(window, "147^2 / (2*6)") == "Hurts: 25 damage, 75 left"
    assert "147 m/s" in window.drop.figures.text()
    assert try_drop(window, "154^2 / (2*6)") == "Kills: 100 damage"
    assert not row_of(window, "fall_damage", "steps").field.isEnabled()
