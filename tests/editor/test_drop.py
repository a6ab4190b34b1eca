from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from pytest import approx

from falldamage_editor.widgets import figure
from falldamage_editor.widgets.colors import colors
from support.ui import CTRL, choose, click, click_item, drag, press, row_of, settle, type_into


def field(window, name):
    return (window.drop.form.rows | window.drop.more.rows)[name].field


def pose(window):
    return window.drop.stage.pose(window.drop.stage.playback)


def test_the_outcome_and_its_reason_follow_every_edit(window):
    drop = window.drop
    assert (drop.headline.text(), drop.health.text()) == ("Hurts: 50 damage, 50 left", "50 / 100")
    choose(field(window, "jump"), "Jumping")
    assert drop.headline.text() == "Hurts: 57.5 damage, 42.5 left"
    click(drop, "Health, air jump and rescue")
    type_into(field(window, "health"), "50")
    assert drop.headline.text() == "Kills: 57.5 damage"
    type_into(field(window, "air_jump_at"), "2")
    assert "Air Jumps" in drop.reason.text()
    type_into(row_of(window, "air_move", "air_jumps").field, "1")
    assert (drop.headline.text(), "air jump" in drop.reason.text()) == ("Safe: no damage", True)
    type_into(field(window, "rescue_at"), "5")
    assert drop.headline.text() == "Rescued: no damage"


def test_space_plays_and_the_meter_drops_at_the_landing(window):
    drop = window.drop
    field(window, "height").setFocus()
    press(window, Qt.Key.Key_Space)
    assert drop.player.playing
    drop.player.seek(0)
    drop.player.advance(1.5)
    assert (drop.health.text(), pose(window)) == ("100 / 100", figure.FALLING)
    drop.player.advance(0.1)
    assert (drop.health.text(), drop.meter.left) == ("50 / 100", 0.5)
    drop.player.advance(5)
    assert (drop.player.playing, drop.player.time) == (False, None)


def test_the_animation_can_be_slowed_scrubbed_and_skipped(window):
    drop = window.drop
    choose(drop.speed, "0.25×")
    QTest.keyClick(drop.scrubber, Qt.Key.Key_Home)
    drop.player.advance(1)
    assert drop.player.time == 0.25
    QTest.keyClick(drop.scrubber, Qt.Key.Key_PageUp)
    assert 0.25 < drop.player.time < 1
    click(drop, "Skip to the result")
    assert drop.health.text() == "50 / 100"


def test_the_ledge_can_be_dragged(window):
    stage = window.drop.stage
    drag(stage, QPoint(20, round(stage.y_of(12))), QPoint(20, round(stage.y_of(16.1))), modifiers=CTRL)
    assert (window.workspace.drop.height, field(window, "height").text()) == (16, "16")


def test_the_figure_kneels_limps_drowns_and_dies(window):
    click_item(window.presets, "Survival Horror")
    drop = window.drop
    type_into(field(window, "height"), "11")
    landed = drop.stage.playback.result.air_time
    drop.player.seek(landed + 1.4)
    assert pose(window) == figure.KNEELING
    drop.player.seek(landed + 1.6)
    assert pose(window) == figure.limp(drop.player.time - landed)
    assert not drop.checkpoint.isVisible()
    choose(field(window, "surface"), "Water")
    type_into(field(window, "water_depth"), "3")
    assert (drop.headline.text(), pose(window).head) == ("Kills: drowned", approx(figure.LYING.head))
    click(drop, "To checkpoint")
    assert (drop.health.text(), pose(window)) == ("100 / 100", figure.STANDING)


def test_a_classic_game_can_judge_the_drop(window):
    type_into(field(window, "height"), "1953/32")
    choose(field(window, "judge"), "Hexen: Bare rule")
    assert window.drop.headline.text() == "Kills: 10000 damage"
    assert [cue.name for cue in window.drop.stage.playback.cues] == ["scream", "splat"]
    choose(field(window, "judge"), "Super Mario 64: With the cap")
    assert window.drop.health.text() == "4 / 8"
    assert not window.workspace.document.unsaved


def test_repainting_only_the_landing_leaves_nothing_stale(window):
    def on_screen():
        settle()
        return window.screen().grabWindow(window.winId()).toImage().copy(area)

    stage = window.drop.stage
    window.workspace.document.set(("health", "stun_damage"), 55, "Stun")
    window.workspace.document.set(("health", "limp_below"), 45, "Limp")
    settle()
    area = stage.rect().translated(stage.mapTo(window, stage.rect().topLeft()))
    before = on_screen()
    window.workspace.document.set(("health", "max_health"), 111, "Health")
    partly = on_screen()
    stage.update()
    assert before != partly == on_screen()


def offered_endings(window):
    choice = field(window, "ending")
    return [choice.itemText(index) for index in range(choice.count())] if choice.isVisible() else []


def test_a_late_air_jump_is_offered_to_a_character_that_has_one(window):
    drop = window.drop
    assert offered_endings(window) == []
    type_into(row_of(window, "air_move", "air_jumps").field, "1")
    assert offered_endings(window) == ["No move", "A late air jump"]
    assert drop.reason.text().endswith("A late air jump survives any drop.")
    choose(field(window, "ending"), "A late air jump")
    assert (drop.headline.text(), [cue.name for cue in drop.stage.playback.cues]) == ("Safe: no damage", ["air jump"])
    window.workspace.document.set(("air_move", "air_jump_ends_fall"), False, "Air Jump Ends Fall")
    assert drop.headline.text() == "Hurts: 50 damage, 50 left" and "Air Jump Ends Fall is off" in drop.reason.text()
    type_into(row_of(window, "air_move", "air_jumps").field, "0")
    assert (offered_endings(window), drop.headline.text()) == ([], "Hurts: 50 damage, 50 left")


def test_a_glide_is_acted_out_and_can_be_let_go(window):
    drop = window.drop
    window.workspace.add_component("glide")
    assert offered_endings(window) == ["No move", "A glide"] and not field(window, "glide_at").isVisible()
    choose(field(window, "ending"), "A glide")
    assert drop.headline.text() == "Safe: no damage" and drop.figures.text().startswith("0 m · 2 m/s")
    drop.player.seek(drop.stage.playback.result.air_time - 0.5)
    gliding = drop.stage.grab().toImage()
    head = drop.stage.y_of(1 + 1.8 * 1.15)
    assert colors().accent.lower() in {gliding.pixelColor(x, round(head)).name() for x in range(gliding.width())}
    type_into(field(window, "glide_at"), "10")
    type_into(field(window, "let_go_at"), "8")
    assert drop.headline.text() == "Hurts: 25 damage, 75 left"
    choose(field(window, "judge"), "Hexen: Bare rule")
    assert offered_endings(window) == [] and drop.stage.playback and not field(window, "let_go_at").isVisible()


def test_an_air_jump_that_is_typed_takes_the_place_of_a_glide(window):
    window.workspace.add_component("glide")
    type_into(row_of(window, "air_move", "air_jumps").field, "1")
    choose(field(window, "ending"), "A glide")
    click(window.drop, "Health, air jump and rescue")
    type_into(field(window, "air_jump_at"), "2")
    assert (field(window, "ending").currentText(), window.drop.figures.text()[:5]) == ("A late air jump", "3.2 m")
