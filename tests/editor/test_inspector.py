import json

import pytest
from PySide6.QtCore import QEvent, QLocale, QPoint, QPointF, Qt
from PySide6.QtGui import QDrag, QKeyEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollArea,
    QSlider,
)
from pytest import approx

from falldamage import DamageTypes, FallDamage, Variant, new_preset
from falldamage.model.building import changed
from falldamage.model.moves import MOVES
from falldamage.model.units import FEET
from support.entering import add_component, add_variant, enter, show_variant
from support.ui import (
    CTRL,
    LEFT,
    NO_KEYS,
    choose,
    click,
    click_item,
    drag,
    drop_onto,
    edit_cell,
    press,
    row_of,
    scrub,
    settle,
    trigger,
    type_into,
)


def rule(window):
    return window.workspace.preset.fall_damage


def steps(window):
    return window.workspace.document.history.count()


def warnings(window):
    return [box.text.text() for box in window.inspector.problems["fall_damage"].boxes if box.isVisible()]


@pytest.fixture
def safe(window):
    return row_of(window, "fall_damage", "safe_height")


def test_fall_damage_has_exactly_its_seven_rows(window):
    (form,) = window.inspector.cards["fall_damage"].forms
    labels = [
        "Character",
        "Safe Height",
        "Deadly Height",
        "Minimum Landing Speed",
        "Steps",
        "First Step",
        "Second Step",
    ]
    assert [row.label.text() for row in form.rows.values()] == labels
    shown = [card.title for card in window.inspector.cards.values() if card.isVisible()]
    assert shown == ["Fall Damage", "Health", "Air Move", "Character Motor"]


def test_the_step_fields_dim_while_steps_is_off(window):
    first = row_of(window, "fall_damage", "first_step")
    assert not first.field.isEnabled()
    choose(row_of(window, "fall_damage", "steps").field, "On")
    assert first.field.isEnabled()
    assert rule(window).steps


@pytest.mark.parametrize("locale", ["en_US", "de_DE"])
@pytest.mark.parametrize(
    ("text", "value"),
    [("9.81*2", 19.62), ("*=2", 8), ("12ft", 3.6576), ("4,5", 4.5), (".7", 0.7), ("9.80665", 9.80665)],
)
def test_typing_is_one_exact_step_in_any_locale(window, safe, locale, text, value):
    window.setLocale(QLocale(locale))
    type_into(safe.field, text)
    assert (rule(window).safe_height, safe.field.text(), steps(window)) == (value, str(value), 1)


def test_a_refused_value_says_why_and_keeps_the_old_one(window, safe):
    type_into(safe.field, "-3")
    assert (rule(window).safe_height, safe.field.text(), steps(window)) == (4, "4", 0)
    assert safe.error.isVisible()
    assert safe.error.text() == "Safe Height must be at least 0 m, not -3."
    type_into(safe.field, "5")
    assert not safe.error.isVisible()


def test_looking_at_a_converted_value_does_not_change_it(window, safe):
    trigger(window.status.units_menu, "Feet")
    assert safe.field.text() == "13.123…"
    safe.field.setFocus()
    press(window, Qt.Key.Key_Return)
    press(window, Qt.Key.Key_Tab)
    assert (rule(window).safe_height, window.workspace.preset.units, safe.field.text()) == (4, FEET, "13.123…")
    type_into(safe.field, "10")
    assert rule(window).safe_height == 3.048


def test_escape_drops_what_was_typed(window, safe):
    type_into(safe.field, "9", enter=False)
    press(window, Qt.Key.Key_Escape)
    press(window, Qt.Key.Key_Tab)
    assert rule(window).safe_height == 4


def test_scrubbing_is_live_and_one_undo_step(window, safe):
    scrub(safe.label, 60, release=False)
    assert (rule(window).safe_height, safe.field.text(), steps(window)) == (7, "7", 0)
    assert "38.5 damage" in window.drop.headline.text()
    QTest.mouseRelease(safe.label, LEFT)
    press(window, Qt.Key.Key_Z, CTRL)
    assert (rule(window).safe_height, steps(window)) == (4, 1)


def test_escape_cancels_a_scrub(window, safe):
    scrub(safe.label, 60, release=False)
    press(window, Qt.Key.Key_Escape)
    QTest.mouseRelease(safe.label, LEFT)
    assert (rule(window).safe_height, steps(window), window.workspace.in_gesture) == (4, 0, False)


def test_a_scrub_stops_at_the_limit(window, safe):
    scrub(safe.label, -400)
    assert rule(window).safe_height == 0


def test_the_wheel_changes_only_a_focused_field(window, safe):
    def roll(widget):
        at = QPointF(5, 5)
        turn = QWheelEvent(at, at, QPoint(), QPoint(0, -120), Qt.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(widget, turn)

    roll(safe.field)
    roll(row_of(window, "fall_damage", "steps").field)
    assert rule(window) == new_preset().fall_damage
    safe.field.setFocus()
    roll(safe.field)
    assert rule(window).safe_height == 3.9


def test_quick_nudges_are_one_step_and_undo_works_from_inside_the_field(window, safe):
    now = [0]
    window.workspace.document.clock = lambda: now[0]
    safe.field.setFocus()
    for _ in range(5):
        press(window, Qt.Key.Key_Up)
    now[0] = 60
    press(window, Qt.Key.Key_Up)
    assert (rule(window).safe_height, steps(window)) == (4.6, 2)
    press(window, Qt.Key.Key_Down)
    assert (rule(window).safe_height, steps(window)) == (4.5, 1)
    press(window, Qt.Key.Key_Z, CTRL)
    assert safe.field.text() == "4"
    press(window, Qt.Key.Key_Y, CTRL)
    assert safe.field.text() == "4.5"


def test_a_changed_value_can_be_reverted_and_its_tooltip_says_to_what(window, safe):
    assert not safe.revert.isVisible()
    assert all(part in safe.label.toolTip() for part in ("costs nothing", "Range: 0 to 1000000 m", "Default: 4 m"))
    type_into(safe.field, "6")
    click(window, "Revert Safe Height")
    assert rule(window).safe_height == 4


@pytest.mark.parametrize(("key", "name"), [("health", "Health"), ("air_move", "Air Move")])
def test_a_missing_module_is_named_inside_fall_damage_with_a_button_that_adds_it(window, key, name):
    trigger(window.inspector.cards[key].menu, "Remove")
    assert warnings(window) == [f"Fall Damage needs {name}."]
    assert name in window.drop.reason.text()
    assert not window.drop.play_button.isEnabled()
    assert window.curve.line.getData()[1].max() == 100
    click(window.inspector, f"Add {name}")
    assert (warnings(window), window.workspace.preset) == ([], new_preset())


def test_only_removable_components_can_be_removed_and_only_absent_ones_added(window):
    absent = [key for key, action in window.inspector.add_actions.items() if action.isEnabled()]
    assert absent == ["damage_curve", "landing_modifiers", "damage_types", *MOVES]
    for key in absent:
        add_component(window, key)
    fixed = [key for key, card in window.inspector.cards.items() if not card.menu.actions()[-1].isEnabled()]
    assert fixed == ["fall_damage", "character_motor"]


def test_reset_and_paste_values_keep_the_character(window, safe, asked):
    menu = window.inspector.cards["fall_damage"].menu
    type_into(safe.field, "6")
    trigger(menu, "Copy")
    assert json.loads(QApplication.clipboard().text())["safeHeight"] == 6
    window.inspector.cards["character_motor"].foldout.click()
    type_into(row_of(window, "character_motor", "name").field, "R&D <b>")
    trigger(menu, "Reset")
    assert rule(window) == FallDamage(character="R&D <b>")
    trigger(menu, "Paste Values")
    assert rule(window) == FallDamage(character="R&D <b>", safe_height=6)
    trigger(window.inspector.cards["health"].menu, "Paste Values")
    assert "not Health values" in asked.questions[0]


def test_the_character_is_cleared_picked_and_dragged_in(window, monkeypatch):
    field = row_of(window, "fall_damage", "character").field
    trigger(field.picker, "None")
    assert (field.text(), window.workspace.problems[0].id) == ("None", "missing-character")
    trigger(field.picker, "Character (Character Motor)")
    assert rule(window).character == "Character"
    QTest.keyClick(field, Qt.Key.Key_Delete)

    monkeypatch.setattr(QDrag, "exec", lambda carried, *_: drop_onto(field, carried.mimeData()))
    assert rule(window).character is None
    drag(window.inspector.cards["character_motor"].foldout, QPoint(10, 8), QPoint(90, 8))
    assert rule(window).character == "Character"


def test_the_problems_panel_shows_and_fixes(window, safe):
    type_into(row_of(window, "fall_damage", "deadly_height").field, "3")
    click(window, "Problems (1)")
    panel = window.bottom_tabs.page("Problems")
    click(panel, "Show")
    assert row_of(window, "fall_damage", "deadly_height").field.hasFocus()
    click(panel, "Swap the heights")
    assert (rule(window).safe_height, rule(window).deadly_height, panel.summary.text()) == (3, 4, "✓ No problems.")


def test_health_extras_are_folded_until_wanted(window):
    stun = row_of(window, "health", "stun_damage").field
    assert not stun.isVisible()
    click(window, "Recovery, stun and drowning")
    type_into(stun, "30")
    assert "stunned" in window.drop.reason.text()
    type_into(stun, "")
    assert window.workspace.preset.health.stun_damage is None


@pytest.mark.parametrize("action", ["Paste Values", "Apply to Base"])
def test_values_that_clash_with_a_variants_own_are_refused_with_the_cause(window, action):
    variants = (
        Variant(name="Scout", overrides={"damage_types": {"custom": {"1000": {"parent": 1001}}}}),
        Variant(name="Heavy", overrides={"damage_types": {"custom": {"1001": {"parent": 1000}}}}),
    )
    window.workspace.document.replace(changed(new_preset(), damage_types=DamageTypes(), variants=variants))
    window.workspace.choose_variant("Scout" if action == "Apply to Base" else None)
    QApplication.clipboard().setText(json.dumps({"custom": [{"id": 1000, "parent": 1001}]}))
    trigger(window.inspector.cards["damage_types"].menu, action)
    assert 'In the variant "Heavy": The parents form a loop' in window.notice.text.text()
    assert not window.workspace.document.edited


def test_damage_types_edit_the_fall_type_custom_types_and_resistances(window):
    window.inspector.add_actions["damage_types"].trigger()
    card = window.inspector.cards["damage_types"]
    settle()
    click(card, "Add Custom Type")
    edit_cell(card.custom, 0, "Name", "thud")
    edit_cell(card.custom, 0, "Parent", "1000")
    assert "loop" in card.list_errors["custom"].text()
    edit_cell(card.custom, 0, "Parent", "force")
    type_into(row_of(window, "damage_types", "fall_type").field, "Thud")
    click(card, "Add Resistance")
    edit_cell(card.resistances, 0, "Type", "6")
    edit_cell(card.resistances, 0, "Multiplier", "20%")
    assert window.drop.headline.text() == "Hurts: 10 damage, 90 left"
    assert window.curve.line.getData()[1].tolist()[-3:] == approx([20, 100, 100])
    click(card, "Remove Resistance")
    assert window.workspace.preset.damage_types.resistances == ()


def test_every_control_has_a_name_and_takes_the_keyboard(window):
    click_item(window.presets, "Default")
    window.compare_foldout.click()
    for tab in window.bottom_tabs.buttons:
        window.bottom_tabs.open(tab)
        settle()
        for kind in (QAbstractButton, QLineEdit, QComboBox, QSlider, QAbstractItemView):
            for control in window.findChildren(kind):
                if control.isVisible() and not control.inherits("QHeaderView"):
                    assert control.accessibleName() or (kind is QAbstractButton and control.text()), control
                    assert control.focusPolicy().value & Qt.FocusPolicy.TabFocus.value, control


def test_a_removed_component_comes_back_with_its_last_values(window):
    add_variant(window, "Heavy")
    enter(window, "air_move", gravity=30)
    show_variant(window, "Base")
    enter(window, "air_move", jump_height=3)
    before = window.workspace.preset
    for add_again in (lambda: click(window.inspector, "Add Air Move"), lambda: add_component(window, "air_move")):
        trigger(window.inspector.cards["air_move"].menu, "Remove")
        add_again()
        assert window.workspace.preset == before


def test_an_arrow_in_a_field_whose_component_has_gone_does_nothing(window):
    field = row_of(window, "air_move", "gravity").field
    field.setFocus()
    trigger(window.inspector.cards["air_move"].menu, "Remove")
    QTest.keyClick(field, Qt.Key.Key_Down)
    assert (window.workspace.preset.air_move, steps(window)) == (None, 1)


def test_safe_height_is_four_tabs_or_one_shortcut_away(window, safe):
    for _ in range(4):
        press(window, Qt.Key.Key_Tab)
    assert safe.field.hasFocus()
    window.presets.setFocus()
    press(window, Qt.Key.Key_I, CTRL)
    assert safe.field.hasFocus()


def test_a_problem_above_what_is_in_view_moves_no_row(window):
    window.resize(1280, 680)
    trigger(window.inspector.add_button.menu(), "Damage Curve")
    field = row_of(window, "air_move", "jump_height").field
    bar = window.inspector.findChild(QScrollArea).verticalScrollBar()
    bar.setValue(bar.maximum())
    place = field.mapTo(window, QPoint())
    for height, problems in ((6, 1), (1, 0)):
        type_into(field, str(height))
        assert (len(window.workspace.problems), field.mapTo(window, QPoint())) == (problems, place)


def test_a_field_leaves_the_export_key_to_the_window(window):
    """Only on X does a line edit claim the key, so the field is asked directly."""
    event = QKeyEvent(QEvent.Type.ShortcutOverride, Qt.Key.Key_E, CTRL)
    assert row_of(window, "fall_damage", "safe_height").field.leaves_to_window(event)


def test_tab_goes_from_a_changed_field_to_the_next_field(window):
    type_into(row_of(window, "fall_damage", "safe_height").field, "5")
    press(window, Qt.Key.Key_Tab)
    type_into(QApplication.focusWidget(), "70'-6\"")
    assert window.workspace.preset.fall_damage.deadly_height == approx(70.5 * 0.3048)


def test_tab_reaches_a_component_that_is_added_later_in_its_place_on_screen(window):
    card = add_component(window, "damage_curve")
    health = window.inspector.cards["health"]
    card.foldout.setFocus()
    visited = []
    while not health.foldout.hasFocus() and len(visited) < 50:
        visited.append(QApplication.focusWidget())
        press(window, Qt.Key.Key_Tab)
    assert card.table in visited
    assert all(map(card.isAncestorOf, visited))
