"""The levels' demands on the curve. Most results are written down, so that each test can choose when they arrive."""

import random
from itertools import combinations

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip
from pytest import approx

from editor.level_support import wait_for
from falldamage import CurvePoint, DamageCurve, Variant, new_preset
from falldamage.levels.ways.demanded import DemandedFall
from falldamage.model.building import changed
from falldamage.model.damage_curve import CurveAxis
from falldamage.model.levels import LevelSettings
from falldamage.model.units import Units
from falldamage_editor.state.workspace import Workspace
from falldamage_editor.views.curve.view import CurveView
from falldamage_editor.widgets.colors import colors
from levels import maps
from levels.towers import tower
from support.demands import game_of, key_of
from support.ui import LEFT, drag, move, plot_point, preview, row_of, scrub, settle

LEVELS = {"Crypt": (7, None), "Tower": (3, 16), "Moat": (5, 19)}
SAFE, DEADLY = ("fall_damage", "safe_height"), ("fall_damage", "deadly_height")


class Curve:
    """The real view by itself, and a designer at it. Safe Height starts at 8 m, and Deadly Height at 14 m."""

    def __init__(self):
        self.workspace = Workspace()
        self.document, self.view = self.workspace.document, CurveView(self.workspace)
        self.plot, self.viewport = self.view.plot, self.view.plot.viewport()
        self.asked_for = []
        self.workspace.show_level.connect(lambda *what: self.asked_for.append(what))
        self.view.resize(640, 520)
        self.view.show()
        self.view.activateWindow()

    def open(self, levels=LEVELS, rule=None, **parts):
        preset = new_preset()
        fall_damage = changed(preset.fall_damage, **{"safe_height": 8, "deadly_height": 14} | (rule or {}))
        self.document.replace(changed(preset, fall_damage=fall_damage, **parts))
        self.results(levels)

    def results(self, levels, **options):
        self.workspace.set_whole_game(game_of(self.workspace.preset, levels, **options))
        settle()

    def pull(self, name, x=None, y=None, release=True):
        handle = self.view.handles[name]
        self.end = plot_point(self.plot, handle.x() if x is None else x, handle.y() if y is None else y)
        drag(self.viewport, plot_point(self.plot, handle.x(), handle.y()), self.end, release=release)

    def release(self):
        QTest.mouseRelease(self.viewport, LEFT, pos=self.end)
        settle()

    def at(self, name, is_skip=False):
        marks = self.lane.judged.marks
        found = (each for each in self.lane.gatherings for row in each.rows if marks[row].name == name)
        return self.plot.mapFromScene(self.lane.centre_of(next(each for each in found if each.is_skip == is_skip)))

    def click(self, point):
        move(self.viewport, point)
        QTest.mouseClick(self.viewport, LEFT, pos=point)
        settle()

    def tip_at(self, point):
        move(self.viewport, point)
        QApplication.sendEvent(self.viewport, QHelpEvent(QEvent.Type.ToolTip, point, self.viewport.mapToGlobal(point)))
        text = QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()
        QToolTip.hideText()
        return text

    def shows(self, color, point):
        image = self.viewport.grab().toImage()
        around = (point + QPoint(x, y) for x in range(-5, 6) for y in range(-5, 6))
        return any(image.pixelColor(each).name() == color for each in around)

    @property
    def lane(self):
        return self.view.demands.lane

    @property
    def labels(self):
        return [text for _, text, _ in self.lane.labels]

    @property
    def said(self):
        callout = self.view.demands.callout
        return callout.text if callout.isVisible() else ""

    @property
    def broken(self):
        return [self.lane.judged.marks[row].name for row in self.lane.judged.broken]


@pytest.fixture
def curve(app, qtbot):
    curve = Curve()
    qtbot.addWidget(curve.view)
    yield curve
    for widget in QApplication.topLevelWidgets():
        widget.hide()


def many_levels():
    chance = random.Random(1)
    return {f"Level {nth}": (chance.uniform(1, 9), chance.uniform(12, 60)) for nth in range(100)}


def test_without_levels_the_plot_is_as_it_was(curve):
    settle()
    before = curve.viewport.grab().toImage()
    assert curve.view.demands is None
    curve.open()
    assert curve.viewport.grab().toImage() != before
    curve.document.replace(new_preset())
    settle()
    assert curve.viewport.grab().toImage() == before
    assert not curve.view.demands.marks_button.isVisible()


@pytest.mark.parametrize(
    ("units", "room"), [(Units(), "7 m to 16 m"), (Units(name="px", per_metre=16), "112 px to 256 px")]
)
def test_marks_stand_at_their_heights_and_the_room_is_named(curve, units, room):
    curve.open(units=units)
    for name, is_skip, height in (("Crypt", False, 7), ("Moat", False, 5), ("Tower", True, 16), ("Moat", True, 19)):
        point = curve.at(name, is_skip)
        assert point.x() == approx(plot_point(curve.plot, height * units.per_metre, 0).x(), abs=1)
        assert curve.shows(colors().dead if is_skip else colors().safe, point)
    assert [label.split()[0] for label in curve.labels] == ["Crypt", "Tower", "Room"]
    assert curve.labels[-1] == f"Room to tune: {room}"


def test_levels_that_clash_are_named(curve):
    curve.open({"Crypt": (9, None), "Tower": (0, 8.5)})
    assert curve.labels[-1] == "No room: Crypt and Tower clash"


def test_a_handle_that_passes_a_mark_says_so_at_once_and_until_the_next_edit(curve):
    curve.open()
    curve.pull("safe_height", 6, release=False)
    assert curve.said == "Crypt now hurts: it forces a 7 m fall."
    assert curve.shows(colors().hurt, curve.at("Crypt")) and not curve.shows(colors().hurt, curve.at("Moat"))
    assert curve.view.demands.callout.box.adjusted(-90, -90, 90, 90).contains(QPointF(curve.end))
    move(curve.viewport, plot_point(curve.plot, 7.5, 0), LEFT)
    assert (curve.said, curve.broken) == ("", [])
    curve.end = plot_point(curve.plot, 2, 0)
    curve.release()
    assert curve.said == "Tower now hurts: it forces a 3 m fall. So do 2 more levels."
    curve.pull("deadly_height", 17)
    assert curve.said == "Tower can now be skipped: its 16 m fall no longer kills."
    curve.document.undo()
    assert curve.said == ""


def test_making_a_skip_free_never_looks_like_a_cure(curve):
    curve.open({"Tower": (3, 11)}, {"deadly_height": 20})
    axes, said = curve.plot.box.viewRange(), "Tower can now be skipped for free: its 11 m fall is safe."
    curve.pull("safe_height", 13, release=False)
    curve.results({"Tower": (3, None), "Late": (30, None)})
    move(curve.viewport, curve.end + QPoint(3, 0), LEFT)
    assert (curve.said, curve.broken, curve.plot.box.viewRange()) == (said, ["Tower"], axes)
    curve.release()
    curve.results({"Tower": (3, None)})
    assert (curve.said, curve.broken) == (said, ["Tower"])

    curve.pull("deadly_height", 22, release=False)
    QTest.keyClick(curve.viewport, Qt.Key.Key_Escape)
    curve.release()
    assert (curve.said, curve.broken) == (said, ["Tower"])
    curve.pull("deadly_height", 22)
    assert (curve.said, curve.broken) == ("", [])


def test_an_edit_made_while_the_curve_is_hidden_is_told_too(curve):
    curve.open({"Tower": (3, 11)}, {"deadly_height": 20})
    curve.view.hide()
    curve.document.set(SAFE, 12, "Change Safe Height")
    curve.results({"Tower": (3, None)})
    curve.view.show()
    assert curve.said == "Tower can now be skipped for free: its 11 m fall is safe."


def test_a_step_and_a_point_say_what_they_break(curve):
    curve.open(rule={"steps": True, "second_step": 1.0})
    curve.pull("second_step", y=60)
    assert curve.said == "Moat can now be skipped: its 19 m fall no longer kills. So can 1 more level."

    # With this gravity, a fall of 7 m lands at 14 m/s.
    points = (CurvePoint(at=15, damage=0), CurvePoint(at=20, damage=1))
    air = changed(new_preset().air_move, gravity=14)
    curve.open(rule={"safe_height": 1}, air_move=air, damage_curve=DamageCurve(by=CurveAxis.SPEED, points=points))
    assert curve.broken == []
    drag(curve.viewport, plot_point(curve.plot, *curve.view.points.places[0]), plot_point(curve.plot, 6, 0))
    assert curve.said == "Crypt now hurts: it forces a 7 m fall."


def test_a_mark_under_a_handle_leaves_it_the_drag(curve):
    curve.open(rule={"safe_height": 7})
    start = plot_point(curve.plot, 7, 0) + QPoint(0, 9)
    drag(curve.viewport, start, plot_point(curve.plot, 10, 0))
    assert curve.workspace.preset.fall_damage.safe_height == approx(10, abs=0.1)
    assert curve.asked_for == []


def test_a_click_shows_the_fall_and_adds_no_point(curve):
    points = (CurvePoint(at=8, damage=0), CurvePoint(at=14, damage=1))
    curve.open(variants=(Variant(name="Scout"),), damage_curve=DamageCurve(points=points))
    curve.workspace.choose_variant("Scout")
    curve.click(curve.at("Tower", is_skip=True))
    assert curve.asked_for == [(key_of("Tower"), "Scout", DemandedFall(16))]
    curve.click(plot_point(curve.plot, 8, 0) + QPoint(0, 4))
    assert curve.workspace.selected_point == 0
    QTest.mouseDClick(curve.viewport, LEFT, pos=curve.at("Tower") - QPoint(30, 0))
    assert curve.workspace.preset.damage_curve.points == points


def test_close_marks_gather_and_names_stay_text(curve):
    name = "<b>R&D"
    curve.open({name: (9.1, None), "Moat": (9, None)}, variants=(Variant(name="Scout"),))
    assert len(curve.lane.gatherings) == 1
    told = curve.tip_at(curve.at("Moat"))
    assert told.startswith("<b>R&D.tmj as Base forces a 9.1 m fall.") and "Also here: Moat." in told
    curve.click(curve.at("Moat"))
    menu = QApplication.activePopupWidget()
    assert [action.text() for action in menu.actions()] == [
        "<b>R&&D · 9.1 m · hurts, but should be free",
        "Moat · 9 m · hurts, but should be free",
    ]
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[1]).center())
    assert curve.asked_for == [(key_of("Moat"), None, DemandedFall(9))]


def test_the_keyboard_reaches_the_marks(curve, qtbot):
    curve.open()
    curve.results(LEVELS, waiting=["Keep"])
    button, menu = curve.view.demands.marks_button, curve.view.demands.menu
    assert button.text() == "Falls of 3 of 4 levels ▾"
    for _ in range(5):
        if not button.hasFocus():
            QTest.keyClick(QApplication.focusWidget() or curve.view, Qt.Key.Key_Tab)
    assert button.hasFocus()
    menu.popup(QPoint())
    menu.setActiveAction(next(action for action in menu.actions() if action.text().startswith("Crypt")))
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(menu, key)
    assert curve.asked_for == [(key_of("Moat"), None, DemandedFall(5))]


def test_another_class_that_is_broken_is_named_and_a_click_shows_it(curve):
    heavy = Variant(name="Heavy", overrides={"health": {"max_health": 140}})
    curve.open({"Crypt": {None: (3, None), "Heavy": (7, None)}}, variants=(heavy,))
    button = curve.view.demands.others_button
    assert not button.isVisible()
    preview(curve.document, SAFE, 6)
    assert (curve.said, curve.broken) == ("As Heavy, Crypt now hurts: it forces a 7 m fall.", [])
    curve.document.apply(curve.workspace.preset, "Change Safe Height")
    assert button.text() == "Broken for Heavy"
    QTest.mouseClick(button, LEFT)
    assert (curve.workspace.variant, curve.broken, button.isVisible()) == ("Heavy", ["Crypt"], False)
    curve.document.set(("variants",), (), "Remove Variant")
    assert (curve.said, curve.broken) == ("", [])


def test_a_class_that_plays_no_level_is_promised_no_room(curve):
    curve.open({"Crypt": {"Heavy": (9, None)}}, variants=(Variant(name="Heavy"),))
    assert not curve.lane.isVisible()
    assert curve.view.demands.others_button.isVisible()


def test_any_run_of_edits_leaves_the_marks_as_the_rule_has_them(curve):
    chance, workspace = random.Random(3), curve.workspace
    curve.open(variants=(Variant(name="Scout"),))
    steps = [
        lambda: preview(curve.document, SAFE, chance.uniform(0, 13)),
        lambda: curve.document.apply(workspace.preset, "Release"),
        lambda: curve.document.set(DEADLY, chance.uniform(14, 25), "Change"),
        lambda: workspace.choose_variant(chance.choice([None, "Scout"])),
        lambda: curve.results({name: (chance.uniform(1, 9), chance.uniform(9, 30)) for name in "ABC"}),
        lambda: curve.view.resize(chance.randint(200, 900), chance.randint(120, 700)),
        curve.document.cancel,
        curve.document.undo,
    ]
    for _ in range(150):
        chance.choice(steps)()
        settle()
        rule, judged = workspace.character.fall_damage, curve.lane.judged
        for row, mark in enumerate(judged.marks):
            is_met = mark.fall.height >= rule.deadly_height if mark.is_skip else mark.fall.height <= rule.safe_height
            assert (mark.variant, row not in judged.broken) == (workspace.variant, is_met)


def test_framing_takes_in_the_room_and_far_marks_wait_at_the_edge(curve):
    curve.open({"Tower": (3, 40), "Sky": (3, 900)})
    assert 40 < curve.plot.box.viewRange()[0][1] < 100
    assert [each.beyond for each in curve.lane.gatherings if each.is_skip] == [0, 1]
    curve.click(curve.at("Sky", is_skip=True))
    assert curve.asked_for == [(key_of("Sky"), None, DemandedFall(900))]


@pytest.mark.parametrize("size", [(900, 700), (480, 360)])
def test_a_hundred_levels_and_three_classes_overlap_nowhere(curve, size):
    curve.view.resize(*size)
    curve.open(many_levels(), variants=(Variant(name="Scout"), Variant(name="Heavy")))
    curve.workspace.compare("half-life", True)
    for place, value in ((SAFE, 2), (SAFE, 13), (DEADLY, 20)):
        curve.document.set(place, value, "Change")
        settle()
        lane, area = curve.lane, curve.plot.box.sceneBoundingRect()
        boxes = [
            QRectF(-each.reach, -7, 2 * each.reach, 14).translated(lane.centre_of(each)) for each in lane.gatherings
        ]
        boxes += [box for box, _, _ in lane.labels]
        boxes += [curve.view.demands.callout.box, curve.view.legend.boundingRect().translated(area.topLeft())]
        assert curve.said and len(lane.labels) == 3
        assert sorted(row for each in lane.gatherings for row in each.rows) == list(range(200))
        assert all(area.contains(box) for box in boxes)
        assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_real_levels_from_the_inspector_to_the_fall_in_its_level(window, tmp_path):
    maps.save(tmp_path / "Crypt.tmj", tower(forced=7))
    maps.save(tmp_path / "Tower.tmj", tower(forced=3, skip=11))
    workspace, preset = window.workspace, new_preset()
    levels = (LevelSettings(path=(tmp_path / "*.tmj").as_posix()),)
    workspace.document.replace(changed(preset, fall_damage=changed(preset.fall_damage, safe_height=8), levels=levels))

    def skips():
        return [each.demands.skip.height for each in workspace.whole_game.standings if each.demands.skip]

    wait_for(lambda: workspace.whole_game and len(workspace.whole_game.standings) == 2)
    assert skips() == [approx(11)]
    lane, callout, plot = window.curve.demands.lane, window.curve.demands.callout, window.curve.plot
    assert lane.labels[-1][1].startswith("Room to tune")

    label = row_of(window, "fall_damage", "safe_height").label
    while workspace.preset.fall_damage.safe_height < 11:
        scrub(label, 100)
    wait_for(lambda: not skips())
    assert callout.text == "Tower can now be skipped for free: its 11 m fall is safe."

    point = plot.mapFromScene(lane.centre_of(next(each for each in lane.gatherings if each.is_skip)))
    move(plot.viewport(), point)
    QTest.mouseClick(plot.viewport(), LEFT, pos=point)
    wait_for(lambda: workspace.level_file is not None)
    assert window.modes.in_level and workspace.level_file.name == "Tower.tmj"
