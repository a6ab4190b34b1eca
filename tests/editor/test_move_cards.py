"""The moves in the Inspector and in Metrics, and the search in Add Component."""

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

from falldamage.model.moves import MOVES, Dash, Glide
from support.entering import add_component, add_variant, enter, show_variant
from support.ui import CTRL, click, press, row_of, scrub, settle, texts, trigger

DOWN, UP, ENTER, BACKSPACE = Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Return, Qt.Key.Key_Backspace


@pytest.fixture
def menu(window):
    menu = window.inspector.add_button.menu()
    menu.popup(window.mapToGlobal(QPoint(300, 100)))
    settle()
    yield menu
    menu.close()


def keys(menu, *presses):
    """What the menu then lists."""
    for each in presses:
        (QTest.keyClicks if isinstance(each, str) else QTest.keyClick)(menu.focusWidget() or menu, each)
        settle()
    return [action.text() for action in menu.actions() if action.text()]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("GLI", "Glide"),
        ("run", "Sprint"),
        ("ledge grab", "Mantle"),
        ("double jump", "Go to Air Move: Air Jumps"),
        ("class", "Variant, such as a class"),
        ("zzz", "Nothing found"),
        ("(", "Nothing found"),
    ],
)
def test_the_search_finds_names_and_other_words(menu, typed, first):
    assert keys(menu, typed)[0] == first


@pytest.mark.parametrize(
    ("presses", "added"),
    [
        (("wall", ENTER), ["wall_jump"]),
        (("wall", DOWN, ENTER), ["wall_climb"]),
        (("wall", DOWN, UP, ENTER), ["wall_jump"]),
        (("wall", DOWN, " j", ENTER), ["wall_jump"]),
        ((DOWN, DOWN, "dashh", BACKSPACE, ENTER), ["dash"]),
        (("zzz", ENTER), []),
    ],
)
def test_the_keyboard_alone_adds_a_move(window, menu, presses, added):
    keys(menu, *presses)
    assert [key for key in MOVES if getattr(window.workspace.preset, key)] == added


def test_enter_takes_the_best_match_after_the_pointer_has_left(window, menu):
    keys(menu, "glide")
    QApplication.sendEvent(menu, QEvent(QEvent.Type.Leave))
    keys(menu, ENTER)
    assert window.workspace.preset.glide == Glide()


def test_an_emptied_or_reopened_search_shows_the_usual_entries(menu):
    usual = keys(menu)
    assert usual[0] == "Character Modules"
    assert keys(menu, "g", BACKSPACE) == usual
    keys(menu, "g", Qt.Key.Key_Escape)
    assert not menu.isVisible()
    menu.popup(QPoint())
    assert keys(menu) == usual


def test_the_search_leads_to_a_row_that_is_folded_away(window, menu):
    field = row_of(window, "air_move", "coyote_time").field
    assert not field.isVisible()
    keys(menu, "coyote", ENTER)
    assert (field.isVisible(), window.focusWidget(), window.workspace.document.edited) == (True, field, False)


@pytest.mark.parametrize(
    ("key", "values", "said"),
    [
        ("sprint", {"speed": 10}, "Widest gap: 10.6 m. Without Sprint: 6.6 m."),
        ("crouch", {"height": 1}, "Lowest tunnel: 1 m. Without Crouch: 1.8 m."),
        ("mantle", {}, "Highest wall: 3.25 m. Without Mantle: 1.25 m."),
        ("wall_jump", {"count": 2}, "Highest shaft: 3.65 m. Without Wall Jump: 1.25 m."),
        ("wall_jump", {"same_wall": "On"}, "Highest wall: any height. Without Wall Jump: 1.25 m."),
        ("wall_climb", {"height": 3}, "Highest wall: 4.25 m. Without Wall Climb: 1.25 m."),
        ("dash", {"exit_speed": 0}, "Widest gap: 10.6 m. Without Dash: 6.6 m."),
        # Up for 0.5 s, 0.2 m in the 0.2 s to Sink Speed, and the other 6.05 m at 2 m/s.
        ("glide", {}, "Widest gap: 22.95 m, 5 m down. Without Glide: 10.31 m."),
    ],
)
def test_a_card_draws_what_its_move_reaches(window, key, values, said):
    card = add_component(window, key)
    enter(window, key, **values)
    enter(window, "air_move", gravity=10, jump_height=1.25)  # a jump of one second
    assert card.drawing.accessibleDescription() == said


def test_the_drawings_take_other_units_and_the_most_extreme_values(window):
    cards = [add_component(window, key) for key in MOVES]
    trigger(window.status.units_menu, "Centimetres")
    assert cards[1].drawing.accessibleDescription().startswith("Lowest tunnel: 90 cm")
    window.inspector.cards["character_motor"].foldout.click()
    for size in (0, 10**8):
        enter(window, "air_move", jump_height=size)
        enter(window, "character_motor", run_speed=size, radius=size, step_height=size, height=size or 0.1)
        assert not any(card.drawing.grab().isNull() for card in cards)
    trigger(window.inspector.cards["air_move"].menu, "Remove")
    assert not any(card.drawing.grab().isNull() for card in cards)


def test_an_empty_row_sets_out_from_what_it_stands_for_and_goes_back(window):
    card, speed = add_component(window, "glide"), row_of(window, "glide", "speed")
    assert (speed.field.text(), speed.field.placeholderText()) == ("", "Running")
    speed.field.setFocus()
    for expected in (6, 6.1):
        press(window, UP)
        assert window.workspace.preset.glide.speed == expected
    click(card, "Revert Speed")
    scrub(speed.label, 20)
    assert window.workspace.preset.glide.speed == approx(7)
    enter(window, "glide", speed="running")
    assert window.workspace.preset.glide.speed is None


def test_a_variant_goes_without_a_move_and_gets_the_bases_back(window):
    card = add_component(window, "dash")
    enter(window, "dash", distance=7)
    add_variant(window, "Heavy")
    for take_back in (
        lambda: press(window, Qt.Key.Key_Z, CTRL),
        lambda: trigger(card.menu, "Revert to Base"),
        lambda: click(card, "Add Dash"),
        lambda: add_component(window, "dash"),
    ):
        trigger(card.menu, "Remove")
        assert window.workspace.preset.variants[0].overrides == {"dash": None}
        assert (card.override_count.text(), card.isVisible(), card.drawing.isVisible()) == ("removed", True, False)
        take_back()
        assert (window.workspace.character.dash, card.override_count.text()) == (Dash(distance=7), "")
    trigger(card.menu, "Remove")
    trigger(card.menu, "Apply to Base")
    assert (window.workspace.preset.dash, card.isVisible()) == (None, False)


def test_a_variant_adds_a_move_and_gives_it_to_the_base(window):
    add_variant(window, "Bird")
    card = add_component(window, "glide")
    assert card.override_count.text() == "added"
    show_variant(window, "Base")
    assert not card.isVisible()
    show_variant(window, "Bird")
    trigger(card.menu, "Apply to Base")
    assert (window.workspace.preset.glide, window.workspace.preset.variants[0].overrides) == (Glide(), {})


def test_a_senseless_value_is_fixed_in_its_own_card(window):
    card = add_component(window, "sprint")
    enter(window, "sprint", speed=5)
    click(card, "Sprint at 9 m/s")
    assert (window.workspace.preset.sprint.speed, window.workspace.problems) == (9, [])


def test_metrics_lists_walls_and_gaps_for_each_class_in_a_small_window(window):
    add_variant(window, "Monk")
    add_component(window, "wall_climb")
    add_component(window, "glide")
    click(window.bottom_tabs, "Metrics")
    assert window.minimumSizeHint().width() <= 1280
    panel = window.bottom_tabs.page("Metrics")
    click(panel, "Walls and gaps")
    table = panel.reach.table
    assert (table.isVisible(), panel.table.isVisible()) == (True, False)
    assert texts(table, "Class") == ["Base", "", "", "Monk", "", "", ""]
    assert texts(table, "At the limit")[::3] == ["1.2 m", "any height", "any height"]
    assert texts(table, "Takes")[3:] == ["Wall Climb", "Glide", "", "A glide survives any drop."]
    enter(window, "wall_climb", height=3)
    assert texts(table, "At the limit")[3] == "4.2 m"
