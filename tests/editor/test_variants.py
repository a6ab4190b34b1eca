"""Landing modifiers and variants in the window."""

import shutil
from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from falldamage import NamedDrop
from falldamage.model.building import changed
from falldamage.model.references import references
from falldamage.model.routes import DropStep, Route
from falldamage_editor.app.launch import offer_recovery
from support.entering import (
    add_component,
    add_modifier,
    add_variant,
    enter,
    points_of,
    pull,
    show_variant,
    try_drop,
)
from support.ui import CTRL, choose, click, click_item, edit_cell, press, row_of, texts, trigger, type_into


@pytest.fixture
def modifiers(window):
    card = add_component(window, "landing_modifiers")
    for name in ("Roll", "Feather Fall", "Hay"):
        add_modifier(window, name)
    return card


def overrides(window):
    return window.workspace.preset.variants[0].overrides


def legend(window):
    return [entry.text for entry in window.curve.legend.entries]


def test_ready_modifiers_are_in_words_on_the_curve_and_in_the_drops_sentence(window, modifiers):
    assert texts(modifiers.table, "What it does") == [
        "damage × 0.5",
        "height − 3 m",
        "damage × 0.2, survives Deadly Height",
    ]
    assert legend(window) == ["Roll", "Feather Fall", "Hay"]
    assert [line.curve.reaches(0.25) for line in window.curve.related.lines] == [12, 11, None]
    assert try_drop(window, 15, "Roll", "Feather Fall") == "Hurts: 25 damage, 75 left"
    assert all(words in window.drop.reason.text() for words in ("counts as 12", "Roll (damage × 0.5)", "becomes 25"))
    assert window.curve.read_out.point == (15, 25)


def test_a_renamed_modifier_is_followed_and_a_removed_one_forgotten(window, modifiers):
    try_drop(window, 12, "Roll", "Hay")
    click(window.bottom_tabs, "Drops")
    click(window, "+ Add drop")
    press(window, Qt.Key.Key_Return)
    enter(window, "landing_modifiers", name="Roll")
    assert "already a modifier" in row_of(window, "landing_modifiers", "name").error.text()
    enter(window, "landing_modifiers", name="Straw")
    assert window.workspace.preset.drops[0].modifiers == window.workspace.drop.modifiers == ("Roll", "Straw")
    click(modifiers, "Remove Modifier")
    assert window.workspace.preset.drops[0].modifiers == window.workspace.drop.modifiers == ("Roll",)
    assert window.workspace.problems == []


def test_named_drops_and_routes_take_modifiers_and_a_variant(window, modifiers):
    add_variant(window, "Heavy")
    enter(window, "health", max_health=200)
    show_variant(window, "Base")
    click(window.bottom_tabs, "Drops")
    click(window, "+ Add drop")
    press(window, Qt.Key.Key_Return)
    table = window.bottom_tabs.page("Drops").table
    edit_cell(table, 0, "With", "Hay")
    edit_cell(table, 0, "Variant", "Heavy")
    assert texts(table, "Result") == ["✓ Hurts 20"]
    click(window.bottom_tabs, "Routes")
    routes = window.bottom_tabs.page("Routes")
    click(routes, "+ Add route")
    choose(routes.forms["variant"].rows["variant"].field, "Heavy")
    choose(routes.steps.form.rows["modifiers"].field, "Roll")
    assert (texts(routes.steps.table, "Health"), routes.plot.health.max_health) == (["150"], 200)


def test_an_edit_in_a_variant_is_an_override_that_stands_out_and_reverts(window):
    assert not window.inspector.variants.isVisible()
    add_variant(window, "Scout")
    enter(window, "health", max_health=70)
    health, safe = row_of(window, "health", "max_health"), row_of(window, "fall_damage", "safe_height")
    assert (overrides(window), window.workspace.preset.full_health) == ({"health": {"max_health": 70}}, 100)
    assert [row.label.property("tone") or "" for row in (health, safe)] == ["override", ""]
    show_variant(window, "Base")
    enter(window, "fall_damage", safe_height=6)
    enter(window, "health", max_health=120)
    show_variant(window, "Scout")
    assert (safe.field.text(), safe.revert.isVisible(), health.field.text()) == ("6", False, "70")
    click(window, "Revert Max Health")
    assert (overrides(window), health.field.text()) == ({}, "120")


def test_an_override_can_be_applied_to_the_base(window):
    add_variant(window, "Scout")
    enter(window, "fall_damage", safe_height=6, deadly_height=30)
    row_of(window, "fall_damage", "safe_height").label.customContextMenuRequested.emit(QPoint())
    menu = QApplication.activePopupWidget()
    trigger(menu, "Apply to Base")
    menu.close()
    assert (window.workspace.preset.fall_damage.safe_height, overrides(window)) == (
        6,
        {"fall_damage": {"deadly_height": 30}},
    )
    trigger(window.inspector.cards["fall_damage"].menu, "Revert to Base")
    assert overrides(window) == {}


def test_the_plot_edits_the_chosen_variant_and_points_follow_a_reverted_height(window):
    add_component(window, "damage_curve")
    add_variant(window, "Scout")
    enter(window, "fall_damage", safe_height=6)
    assert points_of(window)[0][0] == 6
    click(window, "Revert Safe Height")
    assert overrides(window) == {}
    pull(window, (20, 100), (20, 50))
    assert (points_of(window)[1], window.workspace.preset.damage_curve.points[1].damage) == ((20, 0.5, 1), 1)
    click(window, "Revert Points")
    assert overrides(window) == {}


def test_a_variant_keeps_its_line_when_the_base_gains_a_curve_and_then_follows_deadly_height(window):
    add_variant(window, "Heavy")
    enter(window, "fall_damage", safe_height=3)
    show_variant(window, "Base")
    add_component(window, "damage_curve")
    enter(window, "fall_damage", deadly_height=22)
    enter(window, "damage_curve", unit="Health points")
    show_variant(window, "Heavy")
    assert points_of(window) == [(3, 0, 1), (22, 100, 1)]
    click(window, "Revert Safe Height")
    assert overrides(window) == {}


def test_a_variant_can_add_a_component_but_not_remove_the_bases(window):
    add_variant(window, "Scout")
    card = add_component(window, "damage_curve")
    assert (window.workspace.preset.damage_curve, card.override_count.text()) == (None, "added")
    assert not window.inspector.cards["health"].menu.actions()[-1].isEnabled()
    trigger(card.menu, "Remove")
    assert (overrides(window), card.isVisible()) == ({}, False)


def test_variants_lie_over_each_other_and_have_a_column_in_the_metrics(window, modifiers):
    add_variant(window, "Scout", "Feather Fall")
    enter(window, "health", max_health=70)
    assert legend(window) == ["Scout", "Base · 100 hp", "Roll", "Hay"]
    menu = window.curve.show_button.menu()
    menu.aboutToShow.emit()
    trigger(menu, "All Modifiers")
    assert legend(window) == ["Scout", "Base · 100 hp"]
    enter(window, "air_move", air_jumps=1)
    click(window.bottom_tabs, "Metrics")
    panel = window.bottom_tabs.page("Metrics")
    assert [texts(panel.table, name)[0] for name in ("Base", "Scout")] == ["4 m", "7 m"]
    choose(panel.leaves_by, "With air jumps")
    assert [texts(panel.table, name)[0] for name in ("Base", "Scout")] == ["2.8 m", "4.6 m"]


def test_the_choice_follows_undo_and_a_variants_problem_leads_to_its_row(window):
    add_variant(window, "Scout")
    press(window, Qt.Key.Key_Z, CTRL)
    assert window.inspector.variants.chooser.currentText() == "Variant"
    type_into(window.inspector.variants.form.rows["name"].field, "<b>R&D")
    enter(window, "fall_damage", deadly_height=3)
    show_variant(window, "Base")
    click(window.bottom_tabs, "Problems (1)")
    click(window.bottom_tabs.page("Problems"), "Show")
    assert window.workspace.variant == "<b>R&D"
    assert window.focusWidget() is row_of(window, "fall_damage", "deadly_height").field
    trigger(window.inspector.variants.menu, "Remove Variant")
    assert (window.workspace.variant, window.inspector.variants.isVisible()) == (None, False)


def test_reverting_a_variants_points_takes_their_unit_back_too(window):
    add_component(window, "damage_curve")
    add_variant(window, "Scout")
    enter(window, "damage_curve", unit="Health points")
    click(window, "Revert Points")
    assert overrides(window) == {}


def test_a_variants_modifier_is_compared_with_the_bases_of_the_same_name(window, modifiers):
    add_variant(window, "Scout")
    modifiers.table.go_to(0)
    enter(window, "landing_modifiers", damage_factor=0.1)
    click(window, "Revert Damage Factor")
    assert overrides(window) == {}
    click(modifiers, "Remove Modifier")
    assert not any(row.revert.isVisible() for row in modifiers.details.rows.values())


def test_a_surface_modifier_is_something_to_land_on(window, modifiers):
    floor = window.drop.form.rows["surface"].field
    try_drop(window, 12, "Roll")
    assert floor.findText("Roll") < 0
    choose(floor, "Hay")
    assert (window.drop.headline.text(), floor.currentText()) == ("Hurts: 5 damage, 95 left", "Hay")
    choose(floor, "Ground")
    assert window.drop.headline.text() == "Hurts: 25 damage, 75 left"


def test_a_new_modifier_is_scrolled_into_view(window):
    window.resize(1280, 680)
    add_component(window, "damage_curve")
    card = add_component(window, "landing_modifiers")
    add_modifier(window, "Roll")
    assert not card.details.rows["survives_deadly"].field.visibleRegion().isEmpty()


@pytest.fixture
def named_everywhere(window, modifiers, tmp_path):
    """Hay and Scout, named by a drop, a route and a level. Returns a function that lists those uses."""
    add_variant(window, "Scout", "Hay")
    uses = {"variant": "Scout", "modifiers": ("Hay",)}
    everywhere = changed(
        window.workspace.preset,
        drops=(NamedDrop(height=12, **uses),),
        routes=(Route(variant="Scout", steps=(DropStep(height=12, modifiers=("Hay",)),)),),
        levels=({"path": str(tmp_path / "barn.tmx"), "surfaces": {"Bale": "Hay"}, **uses},),
    )
    window.workspace.document.apply(everywhere, "Name them")
    show_variant(window, "Base")
    return lambda: Counter(reference.name for reference in references(window.workspace.preset))


def test_drops_routes_and_levels_follow_new_names(window, modifiers, named_everywhere):
    edit_cell(modifiers.table, 2, "Name", "Straw")
    show_variant(window, "Scout")
    type_into(window.inspector.variants.form.rows["name"].field, "Ranger")
    assert named_everywhere() == {"Straw": 5, "Ranger": 3}


def test_a_removal_says_where_else_it_reached_and_is_one_undo_step(window, modifiers, named_everywhere):
    modifiers.table.go_to(0)
    click(modifiers, "Remove Modifier")
    assert not window.notice.isVisible()  # nothing named Roll
    modifiers.table.go_to(1)
    click(modifiers, "Remove Modifier")
    assert named_everywhere() == {"Scout": 3}
    assert 'Drops, Levels, Routes, Variants: "Hay"' in window.notice.text.text()
    press(window, Qt.Key.Key_Z, CTRL)
    show_variant(window, "Scout")
    trigger(window.inspector.variants.menu, "Remove Variant")
    assert named_everywhere() == {"Hay": 4}
    assert 'Drops, Levels, Routes: "Scout"' in window.notice.text.text()
    press(window, Qt.Key.Key_Z, CTRL)
    assert (named_everywhere(), window.notice.isVisible()) == ({"Hay": 5, "Scout": 3}, False)


def test_a_crash_keeps_the_curve_the_modifiers_and_the_variants(open_window, window, named_everywhere, asked):
    add_component(window, "damage_curve")
    show_variant(window, "Scout")
    pull(window, (20, 100), (16, 75))
    window.recovery.timer.timeout.emit()
    shutil.copy(window.recovery.copy, window.recovery.copy.with_stem("crashed"))
    asked.answers, next_start = ["Restore"], open_window()
    offer_recovery(next_start, open_window)
    assert next_start.workspace.preset == window.workspace.preset
    assert "points" in overrides(next_start)["damage_curve"]


def test_a_preset_says_when_it_replaces_the_designers_modifiers_and_variants(window, modifiers):
    add_variant(window, "Scout")
    click_item(window.presets, "Soulslike")
    assert '"Roll", "Feather Fall", "Hay", "Scout"' in window.notice.text.text()
    click_item(window.presets, "Default")
    assert not window.notice.isVisible()  # those were the other preset's


def test_a_variant_with_a_modifier_of_its_own_still_follows_the_bases_roll(window, modifiers):
    add_variant(window, "Heavy")
    add_modifier(window, "Armour")
    show_variant(window, "Base")
    modifiers.table.go_to(0)
    enter(window, "landing_modifiers", damage_factor=0.2)
    show_variant(window, "Heavy")
    assert texts(modifiers.table, "Name") == ["Roll", "Feather Fall", "Hay", "Armour"]
    assert try_drop(window, 12, "Roll") == "Hurts: 10 damage, 90 left"


def test_a_modifier_is_reverted_to_the_bases_although_it_stands_in_another_row(window, modifiers):
    add_variant(window, "Heavy")
    modifiers.table.go_to(0)
    click(modifiers, "Remove Modifier")
    enter(window, "landing_modifiers", height_forgiven=1)
    click(window, "Revert Height Forgiven")
    assert texts(modifiers.table, "What it does")[0] == "height − 3 m"
    assert overrides(window) == {"landing_modifiers": {"modifiers": {"Roll": None}}}


def test_a_modifier_that_is_renamed_in_a_variant_stays_selected(window, modifiers):
    add_variant(window, "Heavy")
    modifiers.table.go_to(0)
    enter(window, "landing_modifiers", name="Stomp", damage_factor=0.9)
    assert texts(modifiers.table, "Name") == ["Feather Fall", "Hay", "Stomp"]
    assert texts(modifiers.table, "What it does")[::2] == ["height − 3 m", "damage × 0.9"]


def test_enter_closes_a_cell_whose_row_it_moves(window, modifiers):
    add_variant(window, "Heavy")
    edit_cell(modifiers.table, 0, "Name", "Stomp")
    assert texts(modifiers.table, "Name") == ["Feather Fall", "Hay", "Stomp"]
    assert not any(field.isVisible() for field in modifiers.table.findChildren(QLineEdit))


@pytest.fixture
def heavy_everywhere(window, tmp_path):
    """Heavy has a level alone, its own setup of another, a third that it never enters, and an export."""
    add_variant(window, "Heavy")
    levels = [("arena", "Heavy", ()), ("barn", None, ()), ("barn", "Heavy", ()), ("vents", None, ("Heavy",))]
    everywhere = changed(
        window.workspace.preset,
        levels=[{"path": f"{tmp_path}/{name}.tmx", "variant": own, "not_played_by": out} for name, own, out in levels],
        exports=[
            {"format": "config", "path": f"{tmp_path}/{name}.json", "variant": variant}
            for name, variant in (("all", None), ("heavy", "Heavy"))
        ],
    )
    window.workspace.document.apply(everywhere, "Name it")


def who_plays(preset):
    return [(Path(level.path).stem, level.variant, level.not_played_by) for level in preset.levels]


def test_levels_and_exports_follow_a_renamed_variant(window, heavy_everywhere):
    type_into(window.inspector.variants.form.rows["name"].field, "Tank")
    preset = window.workspace.preset
    assert who_plays(preset) == [
        ("arena", "Tank", ()),
        ("barn", None, ()),
        ("barn", "Tank", ()),
        ("vents", None, ("Tank",)),
    ]
    assert [export.variant for export in preset.exports] == [None, "Tank"]


def test_a_removed_variant_leaves_no_level_listed_twice_and_no_export_of_the_wrong_rule(window, heavy_everywhere):
    before = window.workspace.preset
    trigger(window.inspector.variants.menu, "Remove Variant")
    preset = window.workspace.preset
    assert who_plays(preset) == [("arena", None, ()), ("barn", None, ()), ("vents", None, ())]
    assert [Path(export.path).name for export in preset.exports] == ["all.json"]
    for words in ('setup of "barn.tmx" is removed', 'now play "arena.tmx"', 'no longer written: "heavy.json"'):
        assert words in window.notice.text.text()
    press(window, Qt.Key.Key_Z, CTRL)
    assert window.workspace.preset == before


def test_removing_a_modifier_says_which_variants_keep_their_own(window, modifiers):
    add_variant(window, "Heavy")
    enter(window, "landing_modifiers", damage_factor=0.9)
    show_variant(window, "Base")
    click(modifiers, "Remove Modifier")
    assert '"Hay" stays in the variants that changed it: "Heavy"' in window.notice.text.text()


def test_the_base_goes_by_the_characters_name(window):
    window.workspace.document.set(("character_motor", "name"), "Scout", "Name")
    add_variant(window, "Heavy")
    enter(window, "health", max_health=150)
    assert legend(window) == ["Heavy", "Scout · 100 hp"]
    assert "Scout" in row_of(window, "health", "max_health").revert.toolTip()
    trigger(window.inspector.cards["health"].menu, "Apply to Scout")
    assert window.workspace.preset.full_health == 150
