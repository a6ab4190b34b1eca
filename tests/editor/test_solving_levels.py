"""Solve for these levels, in the Drops tab."""

import re

import pytest

from editor.level_support import wait_for
from falldamage import save_preset
from levels.maps import save
from levels.towers import tower
from support import preset
from support.ui import click

SOLVE = "Solve for these levels"


@pytest.fixture
def game(window, tmp_path):
    def open_game(rule=None, extra=None, **levels):
        for name, level in levels.items():
            save(tmp_path / f"{name}.tmj", level)
        save_preset(preset(extra={"levels": [{"path": "*.tmj"}]} | (extra or {}), **rule or {}), tmp_path / "game.json")
        window.files.open(tmp_path / "game.json")
        wait_for(lambda: window.workspace.judge_game)
        window.bottom_tabs.open("Drops")
        return window.bottom_tabs.page("Drops")

    return open_game


def solved(panel):
    click(panel, SOLVE)
    wait_for(lambda: not panel.solving.busy)
    return panel.note.text().replace("\u00a0", " ")


def heights(window):
    rule = window.workspace.preset.fall_damage
    return rule.safe_height, rule.deadly_height


def test_the_button_waits_for_a_level(window):
    window.bottom_tabs.open("Drops")
    panel = window.bottom_tabs.page("Drops")
    assert panel.solve.isVisible()
    assert not panel.solve_levels.isVisible()


def test_it_is_one_undo_step(window, game):
    panel = game(crypt=tower(7), keep=tower(skip=12))
    before = window.workspace.preset
    assert "Safe Height is set by crypt.tmj" in solved(panel)
    assert heights(window) == (7, 12)
    window.workspace.document.undo()
    assert window.workspace.preset == before


def test_a_conflict_changes_nothing_and_leads_to_its_falls(window, game):
    panel, shown = game(crypt=tower(9), keep=tower(skip=8)), []
    assert solved(panel).startswith("crypt.tmj forces a 9 m fall, and keep.tmj is skipped by one of 8 m. Raise")
    assert heights(window) == (4, 20)
    assert panel.to_culprit.isVisible()
    window.workspace.show_level.connect(lambda key, variant, fall: shown.append((key.path[-8:], variant, fall.height)))
    forced, skip = panel.culprits.actions()
    assert forced.text() == "crypt.tmj forces a 9 m fall"
    skip.trigger()
    assert shown == [("keep.tmj", None, 8)]
    wait_for(lambda: window.workspace.level_file and window.workspace.level_file.name == "keep.tmj")
    window.workspace.document.set(("fall_damage", "safe_height"), 5, "Edit")
    assert not panel.solving.culprits


def test_a_curve_is_offered_where_steps_cannot_kill(window, game):
    roll = {"landing_modifiers": {"modifiers": [{"name": "Roll", "applies": "always", "damageFactor": 0.5}]}}
    panel = game({"steps": True}, roll, keep=tower(6, 12))
    assert "Steps cannot make that kill" in solved(panel)
    click(panel, "Use that curve")
    assert window.workspace.preset.damage_curve.deadly_kills
    assert heights(window) == (6, 12)


@pytest.mark.parametrize("by_an_edit", [False, True])
def test_it_can_be_stopped(window, game, endless, by_an_edit):
    panel = game(crypt=tower(7))
    click(panel, SOLVE)
    assert re.fullmatch(r"Solving… \d+ % Stop", panel.solve_levels.text())
    if by_an_edit:
        window.workspace.document.set(("health", "max_health"), 50, "Edit")
    else:
        panel.solve_levels.click()
    endless.set()
    wait_for(lambda: not window.workspace.coverage.busy)
    assert (panel.solve_levels.text(), heights(window)) == (SOLVE, (4, 20))


def test_closing_the_window_ends_the_search(window, game, endless):
    panel = game(crypt=tower(7))
    click(panel, SOLVE)
    window.close()
    wait_for(lambda: not panel.solving.busy)
    assert heights(window) == (4, 20)
