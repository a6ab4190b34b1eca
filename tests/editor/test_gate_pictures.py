"""Gates, keys and visits in the side view and the plan. The 3D view's are in level_on_screen.py."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from editor.gate_pictures import colors_around, corridor, gate_ink, hall, is_like, painted, point, with_gates
from editor.level_support import finish, opened, pixel_of, totals
from falldamage.model.levels import Region, SavedGate
from falldamage_editor.state.level.targets import FindingTarget, GateTarget, MarkerKind, MarkerTarget
from falldamage_editor.state.level.walk import Act
from falldamage_editor.views.level.canvas.gate_map import Emphasis
from falldamage_editor.views.level.canvas.gates.badges import Glyph
from falldamage_editor.widgets.colors import colors
from levels.maps import box
from support import ROOT
from support.ui import CTRL, LEFT, drag, press, row_of, settle, type_into

SLAB, VAULT = GateTarget("Slab"), GateTarget("Vault")
KEYS = [MarkerTarget(MarkerKind.KEY, index) for index in range(3)]
PLACE = MarkerTarget(MarkerKind.PLACE, 0)
FOOT_OF_SLAB = (24.5, -8.7)


@pytest.fixture
def view(window, tmp_path):
    """Slab needs the keys at x=5 and x=19. Vault lies beyond the goal, and its key beyond all the others."""
    return with_gates(corridor(window, tmp_path, box(37, 4, 1, 6, name="Vault")), Slab=(5, 19), Vault=(1,))


def looks(view):
    viewport = view.viewport
    viewport.repaint()
    badges = viewport.gate_layer.badges_now(viewport.hovered and viewport.hovered[0], viewport.walker)
    return {target: badge.look for target, badge in badges.items()}


def middle_of(view, target):
    return view.viewport.gate_layer.badges[target].box.center().toPoint()


def point_at(view, target):
    QTest.mouseMove(view.viewport, middle_of(view, target))
    settle()
    return view.viewport.bubble()[0]


def assert_nothing_overlaps(view):
    viewport = view.viewport
    boxes = [*viewport.gate_layer.taken, *(placed.box for placed in viewport.arranged.tags)]
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_a_part_gets_bars_and_a_legend_only_while_it_is_a_gate(window, tmp_path):
    view = painted(corridor(window, tmp_path))
    before = view.viewport.grab().toImage()
    assert gate_ink(view, FOOT_OF_SLAB) == 0 and "gate" not in totals(view)
    assert gate_ink(with_gates(view, Slab=(5,)), FOOT_OF_SLAB) > 15 and "shut gate" in totals(view)
    press(window, Qt.Key.Key_Z, CTRL)
    assert painted(view).viewport.grab().toImage() == before


def test_the_ways_gates_stand_out_and_its_visits_are_numbered_in_order(view):
    shown = looks(view)
    assert [shown[key].note for key in KEYS] == ["1", "2", ""]  # back to x=5 first, since x=19 is on the way on
    assert (shown[SLAB].emphasis, shown[VAULT].emphasis) == (Emphasis.ON_THE_WAY, Emphasis.QUIET)
    assert view.viewport.gate_layer.marks.joins == {
        (KEYS[0], SLAB): Emphasis.ON_THE_WAY,
        (KEYS[1], SLAB): Emphasis.ON_THE_WAY,
        (KEYS[2], VAULT): Emphasis.QUIET,
    }
    assert_nothing_overlaps(view)


def test_a_way_there_and_back_is_two_lines_and_a_way_one_way_is_one(view):
    def lines_at(x):
        column = is_like(colors().accent, colors_around(view, (x, -10), 10))[:, 10]
        return int(np.count_nonzero(np.diff(column.astype(int)) == 1))

    assert np.median([lines_at(x) for x in np.arange(7, 12, 0.5)]) == 2
    assert np.median([lines_at(x) for x in np.arange(26, 31, 0.5)]) == 1


def test_the_pointer_names_a_gate_and_lights_its_keys(view):
    assert point_at(view, VAULT) == ["Vault", "A gate, opened by:", "• Key of Vault"]
    assert {target for target, look in looks(view).items() if look.emphasis is Emphasis.CHOSEN} == {VAULT, KEYS[2]}
    assert point_at(view, KEYS[1]) == ["Key of Slab · visit 2", "It opens:", "• Slab"]


def test_a_click_selects_a_gate_by_its_bars_and_a_key_and_a_place_by_their_badges(view):
    with_gates(view, visit=(30.5,), Slab=(5,))
    assert (looks(view)[PLACE].glyph, looks(view)[PLACE].note) == (Glyph.PLACE, "2")
    for target in (PLACE, KEYS[0]):
        QTest.mouseClick(view.viewport, LEFT, pos=middle_of(view, target))
        assert painted(view).state.selection.target == target
    QTest.mouseClick(view.viewport, LEFT, pos=pixel_of(view, *FOOT_OF_SLAB))
    assert view.state.selection.target == SLAB
    assert painted(view).viewport.gate_layer.marks.joins == {(KEYS[0], SLAB): Emphasis.CHOSEN}


def test_a_key_and_a_place_at_one_point_each_have_a_badge_and_leave_out_no_number(view):
    shown = looks(with_gates(view, visit=(5,), Slab=(5,)))
    numbers = {int(shown[each].note) for each in (KEYS[0], PLACE)}
    assert numbers == set(range(1, len(view.state.assessing.assessment.cheapest.visits) + 1))
    assert_nothing_overlaps(view)


def test_an_endless_region_as_a_gate_has_its_padlock_in_the_level(view):
    view.open_level.edit("Add Region", regions=(Region(name="Beam", from_=(320, -1e6), to=(336, 160)),))
    assert looks(with_gates(view, Beam=(5,)))[GateTarget("Beam")].glyph is Glyph.SHUT


def test_the_designers_key_is_dragged_to_another_floor(view):
    with_gates(view, Slab=(5,))
    drag(view.viewport, middle_of(view, KEYS[0]), pixel_of(view, 9, -9.5))
    assert finish(view).open_level.settings.gates[0].keys == (pytest.approx((9 * 16, 160), abs=2),)


def test_play_takes_each_key_and_opens_the_gate_with_the_last(view):
    shut = gate_ink(view, FOOT_OF_SLAB, 5)
    QTest.keyClick(view.viewport, Qt.Key.Key_Space)
    clock, changes = view.stage.player.clock, {}
    for seconds in np.arange(0, clock.duration, 0.05):
        clock.seek(seconds)
        shown = looks(view)
        changes.setdefault(tuple(shown[each].glyph for each in (*KEYS[:2], SLAB, VAULT)), view.viewport.walker.feet[0])
    assert list(changes) == [
        (Glyph.KEY, Glyph.KEY, Glyph.SHUT, Glyph.SHUT),
        (Glyph.TAKEN, Glyph.KEY, Glyph.SHUT, Glyph.SHUT),
        (Glyph.TAKEN, Glyph.TAKEN, Glyph.OPEN, Glyph.SHUT),
    ]
    assert list(changes.values()) == pytest.approx([14, 5, 19], abs=1.5)
    assert shut > 0 == gate_ink(view, FOOT_OF_SLAB, 5)
    clock.seek(0.1)
    assert (looks(view)[SLAB].glyph, gate_ink(view, FOOT_OF_SLAB, 5)) == (Glyph.SHUT, shut)
    clock.seek(clock.duration - 0.1)
    QTest.keyClick(view.viewport, Qt.Key.Key_Escape)
    assert (looks(view)[KEYS[0]].glyph, gate_ink(view, FOOT_OF_SLAB, 5)) == (Glyph.KEY, shut)


def test_play_takes_a_key_that_hangs_over_a_gap_in_mid_air(window, tmp_path):
    view = corridor(window, tmp_path, box(21, 10, 19, 1, name="Far Floor"), floor=18)
    view.open_level.edit("Add Gate", gates=(SavedGate(part="Slab", keys=((19.5 * 16, 7.6 * 16),)),))
    finish(view).play()
    clock = view.stage.player.clock
    moments = [(clock.seek(time), view.viewport.walker)[1] for time in np.arange(0, clock.duration, 0.02)]
    first = next(moment for moment in moments if moment.taken)
    assert first.act is Act.FALL and first.feet[0] == pytest.approx(19.5, abs=0.7)


def test_a_finding_lights_the_gate_and_the_key_that_it_names(view):
    with_gates(view, Slab=(28,), Vault=(1,))  # the key is behind its own gate
    view.state.selection.go_to(FindingTarget.of(next(each for each in view.state.findings if each.id == "no-way")))
    shown = painted(view).viewport.content.annotations.gates
    assert shown.chosen == {SLAB, KEYS[0]}


def test_a_skipped_place_is_shown_with_the_jump_that_passes_it_by(window):
    view = opened(window, ROOT / "tests/levels/ways/files/skip-the-key.tmx")
    view.open_level.edit("Add Place", must_visit=((432, 200),))
    finding = next(each for each in finish(view).state.findings if each.id == "skipped")
    view.state.selection.go_to(FindingTarget.of(finding))
    assert looks(painted(view))[PLACE].emphasis is Emphasis.CHOSEN  # so it is in the picture too
    assert gate_ink(view, finding.line[len(finding.line) // 2], 3) > 10


def test_a_guess_says_so_and_an_opened_gate_keeps_an_open_padlock(window, tmp_path):
    door = GateTarget("Red Door")
    view = painted(corridor(window, tmp_path, box(18, 4, 1, 6, name="Red Door"), markers=[point("Red Key", 5, 9.5)]))
    assert (looks(view)[door].note, point_at(view, door)[0]) == ("?", "Red Door (guess)")
    with_gates(view, **{"Red Door": ()})
    assert (looks(view)[door].glyph, point_at(view, door)[0]) == (Glyph.OPEN, "Red Door (open)")


def test_sixty_gates_leave_only_the_ways_own_with_a_padlock_and_a_line(window, tmp_path):
    cells = [box(36 + 2 * nth, 4, 0.5, 6, name=f"Cell{nth}") for nth in range(59)]
    keys = {f"Cell{nth}": (35 + 2 * nth,) for nth in range(59)}
    view = with_gates(corridor(window, tmp_path, *cells, floor=160), Slab=(5,), **keys)
    layer = view.viewport.gate_layer
    assert len(view.open_level.survey.locks.gates) == 60
    assert [target for target in layer.badges if isinstance(target, GateTarget)] == [SLAB]
    assert list(layer.marks.joins) == [(KEYS[0], SLAB)]
    assert_nothing_overlaps(view)


def test_a_damage_edit_lays_no_gate_out_again(window, view):
    layer, answered = view.viewport.gate_layer, view.state.assessing.answered
    type_into(row_of(window, "fall_damage", "safe_height").field, "4.5")
    assert painted(view).state.assessing.answered is not answered
    assert view.viewport.gate_layer is layer


def test_the_plan_draws_a_gate_where_its_wall_was_and_a_click_selects_it(window, tmp_path):
    view = hall(window, tmp_path)
    view.stage.set_3d(False)
    assert gate_ink(painted(view), (8.25, 2.5, 0)) > 15 and gate_ink(view, (4, 2.5, 0)) == 0
    assert view.viewport.target_at(QPointF(pixel_of(view, 8.25, 2.5, 0))) == SLAB
