"""An export follows the preset and its levels: pins are measured first, and `check` tells of one that is stale."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

from falldamage import load_preset, save_preset
from falldamage.export.formats import FORMATS
from falldamage.export.projects import engine_of, scripts_folder
from falldamage.export.stamps import stamped
from falldamage.model.building import changed
from falldamage.model.edit import with_value
from falldamage.model.exports import RememberedExport
from falldamage.model.units import FEET
from support import ROOT, command, preset
from support.exporting import contents, export_fixture  # noqa: F401
from support.game_rules import GAME_RULES


@pytest.fixture
def pinned(export):
    """Its pin was saved at 3 m and should be safe. The pit has since been dug to 7 m."""
    shutil.copytree(ROOT / "tests/cases/checks/stale-pin", ".", dirs_exist_ok=True)


def pit_in(sheet):
    return next(row for row in csv.reader(io.StringIO(sheet)) if row[:1] == ["Pit"])


def test_sheets_and_copies_show_a_pin_as_its_level_is(export, pinned):
    assert pit_in(export("p.json", "csv").out) == ["Pit", "7", "no", "Ground", "Safe", "Hurts", "18.75", "fail"]
    assert "| Pit | 7 | no | Ground | Safe | Hurts | 18.75 | fail |" in export("p.json", "markdown").out
    assert export("p.json", "preset").json["drops"][0]["height"] == 7


def test_solve_meets_a_pin_as_its_level_is(capsys, pinned):
    assert command(capsys, "solve", "p.json", "-o", "p.json", "--json").json["fallDamage"]["safeHeight"] == 7
    assert command(capsys, "check", "p.json").code == 0 and "see ticket 412" in Path("p.json").read_text()


def test_a_pin_that_cannot_be_measured_neither_passes_nor_is_solved(export, capsys, pinned):
    Path("pit.tmx").unlink()
    ran = export("p.json", "csv")
    assert pit_in(ran.out)[-1] == "not measured" and "cannot be measured" in ran.err
    ran = command(capsys, "solve", "p.json", "-o", "out.json", "--json")
    assert (ran.code, ran.json["conflict"], Path("out.json").exists()) == (1, ["Pit"], False)


def remembering(document, format_id, path="out", variant=None):
    return changed(document, exports=[RememberedExport(format=format_id, path=path, variant=variant, on_save=True)])


def stale(capsys, file="source.json"):
    problems = command(capsys, "check", file, "--json").json["problems"]
    return [each["message"] for each in problems if each["id"] == "export-stale"]


@pytest.mark.parametrize("format_id", FORMATS)
def test_an_export_is_stale_from_an_edit_until_it_is_written_again(export, capsys, format_id):
    document = remembering(preset(extra={"units": FEET}), format_id)
    save_preset(document, "source.json")
    assert stale(capsys) == ["The export out is not there. Export it again."]
    export(document, format_id, "-o", "out")
    assert stale(capsys) == []
    save_preset(with_value(document, ("fall_damage", "safe_height"), 5), "source.json")
    before = contents()
    assert "The export out differs from this preset" in stale(capsys)[0]
    assert [command(capsys, "check", "source.json", *flags).code for flags in ([], ["--strict"])] == [0, 1]
    assert contents() == before
    export("source.json", format_id, "-o", "out", "--force")
    assert stale(capsys) == []


def test_a_config_that_was_only_laid_out_anew_is_not_stale(export, capsys):
    config = export(remembering(preset(), "config"), "config").json
    Path("out").write_text(json.dumps(config, indent="\t", sort_keys=True), encoding="utf-8-sig", newline="\r\n")
    assert stale(capsys) == []


def test_one_variants_export_goes_by_that_variant(export, capsys):
    document = remembering(GAME_RULES["action game"].preset, "config", variant="Heavy")
    export(document, "config", "--variant", "Heavy", "-o", "out")
    save_preset(with_value(document, ("health", "max_health"), 90), "source.json")  # Heavy has its own
    assert stale(capsys) == []
    export("source.json", "config", "-o", "out")
    assert len(stale(capsys)) == 1


def test_an_older_script_is_stale_and_the_designers_own_is_not(export, capsys):
    export(remembering(preset(), "godot"), "godot", "-o", "out")
    Path("out/fall_rule.gd").write_text("# mine")
    assert stale(capsys) == []
    Path("out/fall_rule.gd").write_bytes(stamped("# from an earlier release", ".gd"))
    assert "fall_rule.gd" in stale(capsys)[0]


def test_a_sheet_goes_stale_with_its_level(export, capsys, pinned):
    save_preset(remembering(load_preset("p.json"), "csv"), "p.json")
    export("p.json", "csv", "-o", "out")
    assert stale(capsys, "p.json") == []
    Path("pit.tmx").unlink()
    assert len(stale(capsys, "p.json")) == 1


@pytest.mark.parametrize(
    ("format_id", "path", "variant", "cause"),
    [
        ("gdot", ".", None, "not an export format"),
        ("config", ".", None, "a folder"),
        ("config", "source.json", "Nobody", 'no variant named "Nobody"'),
        ("godot", "a\0b", None, "is not there"),
    ],
)
def test_an_export_that_makes_no_sense_is_a_warning_with_its_cause(export, capsys, format_id, path, variant, cause):
    save_preset(remembering(preset(), format_id, path, variant), "source.json")
    assert cause in stale(capsys)[0]


def test_a_copy_points_at_the_same_exports_and_writes_none_of_them(export):
    Path("far").mkdir()
    assert export(remembering(preset(), "config", "game\\rule.json"), "preset", "-o", "far/copy.json").code == 0
    assert load_preset("far/copy.json").exports[0].path == "../game/rule.json" and not Path("game").exists()


@pytest.mark.parametrize(
    ("marker", "level", "engine"),
    [
        ("project.godot", "maps/a.tmx", "godot"),
        ("ProjectSettings/ProjectVersion.txt", "Assets/a.fbx", "unity"),
        ("Game.uproject", "Content/a.glb", "unreal"),
        ("notes.txt", "a.tscn", "godot"),
        ("notes.txt", "a.unity", "unity"),
        ("notes.txt", "a.tmx", None),
    ],
)
def test_a_levels_engine_is_that_of_its_kind_or_its_project(tmp_path, marker, level, engine):
    (tmp_path / marker).parent.mkdir(exist_ok=True)
    (tmp_path / marker).touch()
    assert engine_of(tmp_path / level) == engine


def test_a_new_godot_export_is_an_addon_and_one_that_exists_stays(export, tmp_path):
    def folder(chosen):
        return scripts_folder(FORMATS["godot"], tmp_path / chosen).relative_to(tmp_path).as_posix()

    Path("project.godot").touch()
    save_preset(preset(), "fall_damage.json")
    assert [folder(each) for each in (".", "addons", "addons/fall_damage")] == ["addons/fall_damage"] * 3
    export("default", "godot", "-o", "player/falls")
    assert [folder(each) for each in (".", "player", "player/falls")] == ["player/falls"] * 3
