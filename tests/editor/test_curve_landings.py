"""Recorded landings on the curve. The default rule is safe to 4 m, and kills from 20 m."""

from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from pytest import approx

from editor.test_curve_marks import LEVELS, Curve
from falldamage import CurvePoint, DamageCurve, LandingModifiers, Outcome, Variant, new_preset
from falldamage.games.catalog import GAMES
from falldamage.model.building import changed
from falldamage.model.damage_curve import CurveAxis
from falldamage.model.modifiers import LandingModifier
from falldamage.model.units import FEET
from falldamage.playtests.play import Play
from falldamage.playtests.pricing import Tally, as_recorded
from falldamage_editor.state.shown_play import ShownPlay
from falldamage_editor.views.curve.picture import curve_picture
from falldamage_editor.views.curve.playtests.sentence import TallySentence
from falldamage_editor.widgets.colors import colors, mixed
from playtests.made_play import MadePlayer
from support.ui import move, plot_point, settle

HEAVY = Variant(name="Heavy", overrides={"fall_damage": {"safe_height": 10}, "health": {"max_health": 200}})


def dropped(*heights):
    player = MadePlayer(hertz=5)
    for height in heights:
        player.drop(height)
    return player


def shown_play(play, running=False):
    newest = (play, len(play.falls.last) - 1) if running else None
    levels = play.by_level([])
    return ShownPlay(recordings=(), play=play, as_played=as_recorded(play), in_levels=levels, newest=newest)


class PlayedCurve(Curve):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def show(self, player, running=False, **parts):
        if parts:
            self.document.replace(changed(new_preset(), **parts))
        self.workspace.set_play(shown_play(player.play(self.folder), running))
        settle()

    @property
    def layer(self):
        return self.view.landings

    def foot_of(self, x):
        """Just above the axis, in the bar that has this place."""
        scene_x = self.plot.box.mapViewToScene(QPointF(x, 0)).x()
        box = next(box for box in self.layer.bars.boxes.values() if box.left() - 1.5 <= scene_x <= box.right() + 1.5)
        return self.plot.mapFromScene(QPointF(box.center().x(), box.bottom() - 3))

    def outcomes_at(self, x):
        """By the colours that are really painted there."""
        image, foot = self.viewport.grab().toImage(), self.foot_of(x)
        painted = {image.pixelColor(foot.x(), y).name() for y in range(foot.y() + 4)}
        return [each for each in Outcome if mixed(colors().canvas, colors().of(each), 0.42).name() in painted]

    def zoom_to(self, low, high):
        self.plot.box.setXRange(low, high, padding=0)
        self.plot.box.sigRangeChangedManually.emit([True, False])
        settle()


@pytest.fixture
def curve(app, qtbot, tmp_path):
    curve = PlayedCurve(tmp_path)
    qtbot.addWidget(curve.view)
    settle()
    return curve


def test_the_sentence_and_the_bars_follow_a_drag_and_the_plot_stays_still(curve):
    curve.show(dropped(*[1.2] * 9, *[6.2] * 10, 12.2, 22.2))
    assert curve.layer.sentence.text() == "Of 21 landings, 11 hurt and 1 kills. As played: 11 and 1."
    assert [curve.outcomes_at(x) for x in (1.2, 6.2, 22.2)] == [[each] for each in Outcome]
    before = (curve.plot.geometry(), curve.plot.box.viewRange())
    curve.pull("safe_height", x=8, release=False)
    assert curve.layer.sentence.text() == "Of 21 landings, 1 hurts and 1 kills. As played: 11 and 1."
    assert curve.outcomes_at(6.2) == [Outcome.SAFE]
    assert (curve.plot.geometry(), curve.plot.box.viewRange()) == before
    curve.release()


def test_water_and_a_roll_stay_safe_in_a_deadly_bar_and_the_pointer_says_why(curve):
    roll = LandingModifier(name="<b>Roll", height_factor=0)
    player = dropped(22.2).drop(22.2, surface="water").drop(22.2, modifiers=["<b>Roll"])
    curve.show(player, landing_modifiers=LandingModifiers(modifiers=(roll,)))
    assert curve.outcomes_at(22.2) == [Outcome.SAFE, Outcome.DEAD]
    said = curve.tip_at(curve.foot_of(22.2))
    assert said.startswith("22 to 22.5 m: 3 landings.\n2 are safe and 1 kills.\n1 landed in water")
    assert "1 landed with <b>Roll." in said and "logarithmic" in said
    move(curve.viewport, plot_point(curve.plot, 22.2, 70))
    assert curve.layer.bars.toolTip() == ""


def test_one_tall_fall_shows_beside_hundreds_of_hops(curve):
    curve.show(dropped(*[1.2] * 600, 22.2))
    hops, fall = curve.layer.bars.boxes.values()
    assert 10 <= fall.height() < hops.height() < curve.plot.box.height() * 0.4


def test_bins_follow_the_zoom_and_the_units(curve):
    curve.show(dropped(6.12, 6.32))
    assert len(curve.layer.bars.boxes) == 1
    curve.zoom_to(5, 9)
    assert curve.tip_at(curve.foot_of(6.12)).startswith("6.1 to 6.2 m: 1 landing.")
    curve.document.set(("units",), FEET, "Units")
    settle()
    assert curve.tip_at(curve.foot_of(20.5)).startswith("20 to 22 ft: 2 landings.")


def test_frame_takes_in_tall_falls_and_those_beyond_an_edge_are_counted_there(curve):
    curve.show(dropped(1, 2, 40, 300, 900))
    assert 40 < curve.plot.box.viewRange()[0][1] < 60
    ((box, text),) = curve.layer.bars.labels.values()
    assert text == "2 higher ›"
    assert "up to 900 m: 2 landings.\n2 kill." in curve.tip_at(curve.plot.mapFromScene(box.center()))
    curve.zoom_to(5, 30)
    assert [text for _, text in curve.layer.bars.labels.values()] == ["‹ 2 lower", "3 higher ›"]
    assert curve.layer.sentence.text().startswith("Of 5 landings, 0 hurt and 3 kill.")


def test_each_landing_is_priced_as_its_own_class_whichever_is_drawn(curve):
    curve.show(dropped(6.2).change(variant="Heavy").drop(6.2), variants=(HEAVY,))
    for drawn in (None, "Heavy"):
        curve.workspace.choose_variant(drawn)
        settle()
        assert curve.outcomes_at(6.2) == [Outcome.SAFE, Outcome.HURT]
        assert "priced by their own class's rule" in curve.tip_at(curve.foot_of(6.2))


def test_a_curve_by_speed_prices_the_recorded_speed(curve):
    by_speed = DamageCurve(by=CurveAxis.SPEED, points=(CurvePoint(at=10, damage=0), CurvePoint(at=20, damage=1)))
    curve.show(dropped(12.2).drop(12.2, landingSpeed=3).drop(12.2, landingSpeed=30), damage_curve=by_speed)
    said = curve.tip_at(curve.foot_of(12.2))
    assert "1 is safe, 1 hurts and 1 kills." in said and "recorded speed" in said


def test_a_classic_game_changes_no_count(curve):
    curve.show(dropped(6.2, 22.2))
    before = curve.layer.sentence.text()
    curve.workspace.compare(game := next(iter(GAMES)), True)
    curve.workspace.set_game(game)
    settle()
    assert curve.layer.sentence.text() == before
    assert "priced by your rule" in curve.tip_at(curve.foot_of(6.2))


def test_the_newest_landing_keeps_the_cost_that_the_game_charged(curve):
    curve.show(dropped(3, 12), running=True)
    curve.pull("safe_height", x=14)
    assert curve.layer.mark.place == approx((12, 50))
    assert curve.shows(colors().hurt, plot_point(curve.plot, 12, 50))
    assert curve.layer.callout.text == "Last landing: 12 m · 50 damage"
    curve.show(dropped(3, 12))
    assert not curve.layer.mark.isVisible() and not curve.layer.callout.isVisible()


def test_the_newest_landing_says_what_puts_it_off_the_curve_and_stays_in_view(curve):
    curve.show(MadePlayer().change(variant="Heavy").drop(8), running=True, variants=(HEAVY,))
    assert curve.layer.callout.text == "Last landing: 8 m · 50 damage · as Heavy"
    curve.show(MadePlayer().drop(200, surface="water", share=0, lethal=False), running=True)
    assert curve.layer.callout.text == "Last landing: 200 m · safe · in water"
    assert curve.shows(colors().safe, plot_point(curve.plot, *curve.layer.mark.place))


@pytest.mark.parametrize("height", [1, 4, 9, 12, 14, 30])
def test_the_newest_label_covers_no_handle_and_no_other_box(curve, height):
    curve.open(LEVELS)
    curve.show(dropped(500, height), running=True)
    curve.pull("safe_height", x=4)
    view, (area, pixel) = curve.view, curve.view.read_out.in_pixels()
    assert curve.said
    boxes = [curve.layer.callout.box, view.demands.callout.box, view.read_out.box(view.fontMetrics(), area, pixel)]
    assert all(map(area.contains, boxes[:2]))
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    dots = [QRectF(-7, -7, 14, 14).translated(pixel(each.x(), each.y())) for each in view.handles.values()]
    assert not any(map(boxes[0].intersects, [*dots[2:], *curve.layer.bars.label_boxes]))
    assert all(box.bottom() <= pixel(0, 0).y() for box in curve.layer.bars.boxes.values())  # clear of the lane


@pytest.mark.parametrize("height", [0.5, 3, 5, 8, 10])
def test_the_read_out_covers_no_bar(curve, height):
    curve.show(dropped(*[1, 2, 3, 4, 6, 7, 9, 10, 11, 12] * 30))
    move(curve.viewport, plot_point(curve.plot, height, 80))
    read_out = curve.view.read_out
    area, pixel = read_out.in_pixels()
    box = read_out.box(curve.view.fontMetrics(), area, pixel)
    assert read_out.point[0] == approx(height, abs=0.1) and area.contains(box)
    assert not any(map(box.intersects, curve.layer.bars.boxes.values()))


def test_the_read_out_that_rises_above_the_bars_keeps_off_the_legend(curve):
    classes = tuple(changed(HEAVY, name=f"Class {number}") for number in range(20))
    curve.show(dropped(*[1, 2, 3, 4, 6] * 30), variants=classes)
    move(curve.viewport, plot_point(curve.plot, 7, 80))
    view, (area, pixel) = curve.view, curve.view.read_out.in_pixels()
    box = view.read_out.box(view.fontMetrics(), area, pixel)
    legend = view.legend.boundingRect().translated(area.topLeft())
    assert area.contains(box) and not any(map(box.intersects, [legend, *curve.layer.bars.boxes.values()]))


def test_full_damage_stays_below_the_names_of_the_bands_in_a_low_plot(curve):
    curve.open(LEVELS)
    curve.show(dropped(5))
    curve.plot.setFixedHeight(220)
    settle()
    area, pixel = curve.view.read_out.in_pixels()
    assert pixel(0, 100).y() - area.top() > curve.view.fontMetrics().height() + 8


def test_a_compared_curves_name_keeps_off_the_count_at_the_edge(curve):
    curve.show(dropped(300))
    (box,) = curve.layer.bars.label_boxes
    around = curve.plot.mapFromScene(box).boundingRect().adjusted(1, 1, -1, -1)
    alone = curve.viewport.grab(around).toImage()
    curve.workspace.compare("doom", True)  # its line and its name lie along no damage
    settle()
    assert curve.viewport.grab(around).toImage() == alone


def test_without_play_the_curve_is_as_it_was_and_the_exported_picture_never_has_it(curve):
    screen, picture = curve.view.grab().toImage(), curve_picture(curve.workspace, "png")
    assert curve.layer is None
    curve.show(dropped(1, 12, 22), running=True)
    assert curve.view.grab().toImage() != screen
    assert curve_picture(curve.workspace, "png") == picture
    curve.workspace.set_play(None)
    settle()
    assert curve.view.grab().toImage() == screen


def test_a_filter_that_lets_nothing_through_leaves_no_bar(curve):
    curve.show(dropped(12))
    curve.workspace.set_play(shown_play(Play()))
    settle()
    assert curve.layer.sentence.text() == "Of 0 landings, 0 hurt and 0 kill. As played: 0 and 0."
    assert not curve.layer.bars.boxes


def test_a_long_sentence_fits_a_small_window_above_the_plot(window, tmp_path):
    window.resize(1280, 720)
    window.bottom_tabs.open("Drops")
    window.workspace.set_play(shown_play(dropped(12).play(tmp_path)))
    settle()
    shown, plot = window.curve.landings.sentence, window.curve.plot
    assert shown.mapTo(window, QPoint(0, shown.height())).y() <= plot.mapTo(window, QPoint()).y()
    sentence, heights = TallySentence(), set()
    sentence.resize(shown.size())
    for now in (Tally(0, 0), Tally(37_000, 15_000)):
        sentence.count(100_000, now, Tally(61_000, 19_000))
        room = sentence.contentsRect()
        assert room.contains(sentence.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, sentence.text()))
        heights.add(sentence.height())
    assert len(heights) == 1
