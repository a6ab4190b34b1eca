"""What the window checks in its levels: Problems, the verdict, and that no late work touches the document."""

import pytest

from editor.level_support import (
    accept_with,
    case,
    checked,
    click_row,
    cliff,
    edit,
    finish,
    kinds,
    opened,
    opened_case,
    panel,
    play_as,
    problems,
    save_game,
    titles,
    wait_for,
    words,
    yard,
)
from falldamage import load_preset
from falldamage.analysis.whole_game.checks import check_with_levels
from falldamage_editor.widgets.problem_list import ProblemBox
from levels.maps import save
from support.ui import click, row_of, texts, type_into


def summary(window):
    return panel(window, "Problems").summary.text()


def badge(view):
    shown = view.sidebar.answer.badge
    return shown.text(), shown.property("tone")


UNCHECKED = ("? Not checked", "muted")


@pytest.mark.parametrize(
    "name",
    [
        "heavy-dies.json",
        "listed-twice/twice.json",
        "missing-piece/p.json",
        "goal-renamed/renamed.json",
        "raised-floor/raised.json",
    ],
)
def test_problems_lists_what_the_command_lists(window, tmp_path, name):
    window.files.open(path := case(tmp_path, name))
    assert summary(window).startswith("Checking…")
    checked(window)
    expected = check_with_levels(load_preset(path), path.parent, every_level=True).problems
    expected.sort(key=lambda problem: not problem.is_error)
    assert expected
    assert [box.text.text().replace("\xa0", " ") for box in panel(window, "Problems").list.boxes] == [
        problem.message.replace("\xa0", " ") for problem in expected
    ]
    assert (summary(window), window.main_tabs.current, window.workspace.document.edited) == ("", "Curve", False)
    assert not [box for box in window.inspector.findChildren(ProblemBox) if box.isVisible()]


def test_problems_follows_a_level_that_is_not_open(window, tmp_path):
    opened_case(window, tmp_path, "raised-floor/raised.json")
    assert "point-lost" in problems(window)
    folder = window.workspace.document.path.parent
    (folder / "raised-3.tscn").write_bytes((folder / "raised-0.tscn").read_bytes())
    wait_for(lambda: "point-lost" not in problems(window))


def test_every_problem_of_many_levels_can_be_listed(window, tmp_path):
    edit(window, levels=[{"path": (tmp_path / f"gone-{number}.tmx").as_posix()} for number in range(35)])
    checked(window)
    click(listed := panel(window, "Problems"), "List More")
    assert (len(listed.list.boxes), listed.more.isVisible()) == (35, False)


def test_checking_can_be_stopped_and_problems_counts_levels_rather_than_entries(window, tmp_path, endless):
    window.files.open(save_game(tmp_path, 2, 3, 25))
    wait_for(lambda: summary(window) == "Checking… 3 of 3 levels have not been checked yet.")
    click(panel(window, "Problems"), "Stop")
    endless.set()
    checked(window)
    assert (summary(window), problems(window)) == ("3 of 3 levels have not been checked yet.", [])
    click(panel(window, "Problems"), "Check All Levels")
    checked(window)
    assert (summary(window), problems(window)) == ("", ["no-way"])


def test_cancelling_the_only_levels_survey_leaves_it_unchecked_until_it_is_asked_for(window, tmp_path, endless):
    window.files.open(save_game(tmp_path, 2))
    view = window.show_level()
    wait_for(lambda: view.open_level.level)
    click(view, "Cancel")
    finish(view)
    assert summary(window) == "The level has not been checked yet."
    endless.set()
    click(panel(window, "Problems"), "Check All Levels")
    assert checked(window).coverage.unchecked == 0


def test_no_problems_is_said_only_once_an_edit_has_been_checked(window, tmp_path):
    view = opened_case(window, tmp_path, "listed-twice/once.json")
    edit(window, variants=())
    assert summary(window) == "✓ No problems."
    window.workspace.document.set(("air_move", "jump_height"), 1, "")
    assert window.bottom_tabs.page("Problems").summary.text() == "Checking…"
    assert "trap" in kinds(finish(view)) and "trap" in problems(window)


def test_a_samples_trap_is_a_problem_while_it_is_open(window):
    view = window.show_level()
    view.open_sample("2D")
    finish(view)
    assert ("trap" in problems(window), summary(window), window.workspace.preset.levels) == (True, "", ())
    view.state.roster.remove()
    finish(view)
    assert summary(window) == "✓ No problems."


def test_a_trap_of_a_class_that_does_not_play_is_explained(window, tmp_path):
    view = opened_case(window, tmp_path, "listed-twice/once.json")
    view.open_level.edit("", not_played_by=("Heavy",))
    assert "trap" in kinds(play_as(window, "Heavy"))
    assert summary(window).endswith("Heavy, who does not play it.")


def test_classes_with_the_same_body_and_moves_share_one_survey(window, tmp_path, surveyed):
    opened_case(window, tmp_path, "heavy-dies.json")
    play_as(window, "Heavy")
    type_into(row_of(window, "health", "max_health").field, "80")
    finish(window.level)
    assert surveyed == ["heavy-dies.tscn"]


def test_show_goes_to_the_finding_as_the_class_that_has_it(window, tmp_path):
    window.files.open(case(tmp_path, "listed-twice/twice.json"))
    checked(window)
    click(next(box for box in panel(window, "Problems").list.boxes if box.problem.id == "trap"), "Show")
    view = finish(window.level)
    assert (view.isVisible(), window.workspace.variant, view.state.selection.finding.id) == (True, "Heavy", "trap")
    assert view.stage.card.isVisible()


def test_undo_while_a_level_is_surveyed_can_all_be_redone(window, tmp_path, endless):
    document = window.workspace.document
    type_into(row_of(window, "fall_damage", "safe_height").field, "5")
    type_into(row_of(window, "fall_damage", "deadly_height").field, "25")
    window.files.open(yard(tmp_path))
    wait_for(lambda: window.level.open_level.level)
    last = document.preset
    document.undo()
    document.undo()
    undone = document.preset
    endless.set()
    finish(window.level)
    assert (document.preset is undone, document.history.count()) == (True, 3)
    document.redo()
    document.redo()
    assert finish(window.level).workspace.preset == last
    assert (last.fall_damage.safe_height, last.fall_damage.deadly_height, len(last.levels)) == (5, 25, 1)


def test_a_file_that_turns_out_bad_takes_no_later_edit_with_it(window, tmp_path):
    document = window.workspace.document
    window.files.open(save(tmp_path / "bad.tmx", "<map"))
    document.set(("fall_damage", "safe_height"), 5, "")
    edited = document.preset
    finish(window.level)
    assert (document.preset is edited, problems(window)) == (True, ["level-missing"])


def test_a_stale_pin_is_measured_without_an_edit_and_saved_as_measured(window, tmp_path):
    window.files.open(path := case(tmp_path, "stale-pin/p.json"))
    document = window.workspace.document
    wait_for(lambda: "drop-expectation" in problems(window))
    assert texts(panel(window, "Drops").table, "Height") == ["7 m"]
    assert (document.edited, document.history.count()) == (False, 0)
    document.set(("drops", 0, "name"), "Well", "")
    assert window.workspace.measured.drops[0].height == 7
    document.undo()
    window.files.save()
    window.files.watch.check_file()
    assert (load_preset(path).drops[0].height, document.unsaved, document.history.canRedo()) == (7, False, True)


def test_the_verdict_names_its_class_and_tells_of_one_that_fares_worse(window, tmp_path):
    view = opened_case(window, tmp_path, "heavy-dies.json")
    assert badge(view) == ("✓ Finishable as Scout", "safe")
    assert words(view.sidebar.answer.other_classes) == "As Heavy: no way to the goal."
    assert badge(play_as(window, "Heavy")) == ("✕ No way as Heavy", "dead")
    assert not view.sidebar.answer.other_classes.isVisible()


@pytest.mark.parametrize(
    ("name", "needed"), [("missing-piece/p.json", "Git LFS"), ("goal-renamed/renamed.json", "Add a goal")]
)
def test_what_is_not_checked_is_neither_fine_nor_broken_and_says_what_is_needed(window, tmp_path, name, needed):
    view = opened_case(window, tmp_path, name)
    assert badge(view) == UNCHECKED
    assert needed in words(view.sidebar.answer.details)


def test_a_level_whose_file_broke_is_not_shown_as_finishable(window, tmp_path):
    view = opened(window, path := cliff(tmp_path))
    save(path, "{")
    wait_for(lambda: view.open_level.error)
    assert badge(finish(view)) == UNCHECKED
    click(view, "Dismiss")
    assert (badge(finish(view)), problems(window), view.sidebar.report.isEnabled()) == (
        UNCHECKED,
        ["level-missing"],
        False,
    )
    cliff(tmp_path)
    wait_for(lambda: badge(view) == ("✓ Finishable", "safe"))


def test_each_missing_file_is_seen_and_accepted_by_itself(window, tmp_path, monkeypatch):
    scene = case(tmp_path, "missing-piece/level.tscn")
    lamp = '[ext_resource type="PackedScene" path="res://lamp.tscn" id="lamp"]\n\n'
    text = scene.read_text().replace("[ext_resource", lamp + "[ext_resource", 1)
    scene.write_text(text + '\n[node name="Lamp" parent="." instance=ExtResource("lamp")]\n')
    view = opened(window, scene)
    assert titles(view.sidebar.findings)[:2] == ["Level incomplete"] * 2
    second = view.state.findings[1].message
    view.sidebar.findings.setCurrentRow(1)
    assert (words(finish(view).stage.card.text), view.stage.card.position.isVisible()) == (second, False)
    accept_with(view, "Only a light", monkeypatch)
    assert [each.about for each in window.workspace.preset.levels[0].accepted] == [second]
    assert (badge(view), problems(window).count("level-incomplete")) == (UNCHECKED, 1)
    click_row(view, view.sidebar.findings, "Level incomplete")
    accept_with(view, "", monkeypatch)
    assert (badge(view)[0], "level-incomplete" in problems(window)) == ("✓ Finishable", False)


@pytest.mark.parametrize(
    ("name", "title", "kind"),
    [
        ("checkpoint-over-pit.tmx", "Bad spawn", "bad-spawn"),
        ("secret-too-high.tmx", "Goal not reached", "goal-unreached"),
    ],
)
def test_a_finding_about_a_point_is_marked_in_the_picture_and_can_be_accepted(
    window, tmp_path, monkeypatch, name, title, kind
):
    view = opened(window, case(tmp_path, name))
    assert title in [tag.text for tag in view.viewport.content.annotations.tags] and kind in problems(window)
    click_row(view, view.sidebar.findings, title)
    accept_with(view, "", monkeypatch)
    assert kind not in [*kinds(view), *problems(window)]
