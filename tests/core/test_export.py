"""`falldamage export`: what each format holds, and what it must never overwrite."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from falldamage import InputError, load_preset, save_preset
from falldamage.export import writing
from falldamage.export.formats import FORMATS
from falldamage.export.stamps import stamped
from falldamage.model.damage_types import DamageTypes, Resistance
from falldamage.model.levels import LevelSettings
from falldamage.model.units import FEET
from support import preset
from support.exporting import contents, export_fixture  # noqa: F401

ONE_FILE = [name for name, format_ in FORMATS.items() if not format_.is_folder]
SCRIPTS = {"unity": "FallRule.cs", "godot": "fall_rule.gd"}
each_engine = pytest.mark.parametrize("engine", SCRIPTS)


def test_a_config_is_exactly_the_six_settings_in_metres(export):
    ran = export(preset(safe_height=3.048, steps=True, extra={"units": FEET}), "config")
    assert (ran.code, ran.err) == (0, "")
    assert ran.json == {
        "safeHeight": 3.048,
        "deadlyHeight": 20,
        "minimumLandingSpeed": 0,
        "steps": True,
        "firstStep": 0.25,
        "secondStep": 0.5,
    }


@pytest.mark.parametrize("format_id", ONE_FILE)
def test_one_file_formats_write_what_they_print(export, format_id):
    printed = export(preset(extra={"name": "Höhle"}), format_id).out
    assert printed and not printed.startswith("\ufeff")
    assert export("source.json", format_id, "-o", "out").out == ""
    assert Path("out").read_bytes() == printed.encode()


def test_a_plain_reader_gets_the_first_cell_of_a_sheet_clean(export):
    export("default", "csv", "-o", "sheet.csv")
    assert next(csv.reader(io.StringIO(Path("sheet.csv").read_text(encoding="utf-8"))))[0].isascii()


def test_a_copy_keeps_its_levels_pointed_at_the_same_files(export):
    Path("copies").mkdir()
    export(preset(extra={"levels": (LevelSettings(path="maps/cave.tmx"),)}), "preset", "-o", "copies/copy.json")
    assert load_preset("copies/copy.json").levels[0].path == "../maps/cave.tmx"


@pytest.mark.parametrize("format_id", ["config", "unity", "godot", "unreal"])
def test_what_an_engine_format_cannot_carry_is_said_on_standard_error(export, format_id):
    health = {"invulnerable": True, "drown_depth": 2, "regen_limit": 20, "regen_rate": 1, "limp_below": 9}
    types = DamageTypes(resistances=(Resistance(type=-1, multiplier=0.5),))
    ran = export(preset(health | {"stun_damage": 30}, extra={"damage_types": types}), format_id, "-o", "out")
    assert (ran.code, ran.out) == (0, "")
    for word in ("resistance to falls (×0.5)", "Invulnerable", "drowning", "regeneration", "limping", "stun"):
        assert word in ran.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["unity"], "-o FallDamage"),
        (["cryengine"], "unity, godot, unreal"),
        (["config", "-o", "."], "a folder"),
        (["config", "-o", "missing/out.json"], "folder does not exist"),
        (["godot", "-o", "file.txt"], "is a file"),
        (["godot", "-o", "file.txt/below"], "could not be made"),
        (["godot", "-o", "x" * 300], "could not be made"),
    ],
)
def test_a_format_or_place_that_cannot_be_used_is_refused_and_leaves_nothing(export, arguments, cause):
    Path("file.txt").write_text("mine")
    ran = export("default", *arguments)
    assert ran.code == 2 and cause in ran.err
    assert contents() == {Path("file.txt"): b"mine"}


@each_engine
def test_only_the_config_of_a_folder_depends_on_the_preset(export, engine):
    export("default", engine, "-o", "game/assets/a")
    export(preset(safe_height=7, extra={"name": '"); Quit(); /* \n#'}), engine, "-o", "b")
    first, second = ({path.name: data for path, data in contents(each).items()} for each in ("game/assets/a", "b"))
    config = FORMATS[engine].config_name
    assert second.pop(config).decode() == export("source.json", "config").out != first.pop(config).decode()
    assert first == second
    assert {"README.md", SCRIPTS[engine]} < first.keys()


@each_engine
@pytest.mark.parametrize(
    "edit",
    [lambda old: old.replace(b"0.0001", b"0.5"), lambda old: old + b"more\n", lambda _: b"mine", lambda _: b"\0\xff\0"],
)
def test_a_changed_script_stops_the_whole_export_unless_forced(export, engine, edit):
    export("default", engine, "-o", "kit")
    script = Path("kit", SCRIPTS[engine])
    original = script.read_bytes()
    script.write_bytes(edit(original))
    before = contents()
    ran = export("surf", engine, "-o", "kit")
    assert ran.code == 2 and str(script) in ran.err and "--force" in ran.err
    assert contents() == before
    assert export("surf", engine, "-o", "kit", "--force").code == 0
    assert script.read_bytes() == original


@each_engine
@pytest.mark.parametrize(("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_an_untouched_script_of_an_earlier_version_is_replaced_silently(export, engine, line_end, encoding):
    export("default", engine, "-o", "kit")
    script = Path("kit", SCRIPTS[engine])
    current = script.read_bytes()
    script.write_bytes(stamped("an older\nscript\n", script.suffix).decode().replace("\n", line_end).encode(encoding))
    assert export("default", engine, "-o", "kit").code == 0
    assert script.read_bytes() == current


def test_files_that_are_already_right_may_stay_read_only_and_others_are_kept(export):
    export("default", "unity", "-o", "kit")
    Path("kit/FallRule.cs.meta").write_text("guid")
    for script in Path("kit").glob("*.cs"):
        script.write_bytes(script.read_bytes().replace(b"\n", b"\r\n"))
        script.chmod(0o444)
    assert export(preset(safe_height=7), "unity", "-o", "kit").code == 0
    assert json.loads(Path("kit/FallDamage.json").read_text())["safeHeight"] == 7
    assert Path("kit/FallRule.cs.meta").read_text() == "guid"


@pytest.mark.parametrize("existing", [False, True])
def test_a_failure_at_the_last_file_leaves_everything_as_it_was(export, monkeypatch, existing):
    if existing:
        Path("kit").mkdir()
        Path("kit/fall_rule.gd").write_bytes(stamped("older", ".gd"))
    before, write = contents(), writing.write_atomically

    def fill_the_disk(path, data):
        if path.suffix == ".json":
            raise InputError(f"{path} could not be saved: No space left on device.")
        write(path, data)

    monkeypatch.setattr(writing, "write_atomically", fill_the_disk)
    ran = export("default", "godot", "-o", "kit")
    assert ran.code == 2 and str(Path("kit/fall_damage.json")) in ran.err
    assert contents() == before


@pytest.mark.parametrize("format_id", [name for name in ONE_FILE if name != "preset"])
@pytest.mark.parametrize("source", ["mine.json", "link.json", "default"])
def test_no_other_format_replaces_a_preset(export, format_id, source):
    save_preset(preset(), "mine.json")
    Path("link.json").hardlink_to("mine.json")
    before = contents()
    ran = export(source, format_id, "-o", "mine.json")
    assert ran.code == 2 and "would be lost" in ran.err
    assert contents() == before


def test_a_folders_config_does_not_replace_the_preset_of_that_name(export):
    save_preset(preset(), "fall_damage.json")
    assert export("fall_damage.json", "godot", "-o", ".").code == 2
    assert list(contents()) == [Path("fall_damage.json")]


def test_a_file_may_be_rewritten_in_its_own_format_only(export):
    Path("flat.json").write_text('{"safeHeight": 5}')
    assert export("flat.json", "preset", "-o", "flat.json").code == 2
    assert export("flat.json", "config", "-o", "flat.json").code == 0
    assert len(json.loads(Path("flat.json").read_text())) == 6
    Path("short.json").write_text('{"name": "Short"}')
    assert export("short.json", "preset", "-o", "short.json").code == 0
    assert "formatVersion" in Path("short.json").read_text()


def test_the_list_of_formats_loads_no_writer():
    code = "import sys, falldamage.cli.exporting; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "falldamage.export.writing", "falldamage.export.sheets"} & set(loaded)
