"""What -o may replace: an empty file, the same content, its own input, or an untouched export."""

import os
import subprocess
import sys
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings

from falldamage import NamedDrop, Variant, load_preset
from falldamage.export.formats import FORMATS
from falldamage.export.replacing import is_untouched_export
from falldamage.model.building import changed
from falldamage.model.levels import LevelSettings
from falldamage.model.units import Units
from support import ROOT, command, preset, strategies
from support.exporting import export_fixture  # noqa: F401
from support.game_rules import GAME_RULES

RELEASED = Path(__file__).parent / "version-1-exports"
"""Written by version 1, all from preset.json. Never edit them."""
RELEASED_FILES = {
    "config": "config.json",
    "unreal": "curve-table.csv",
    "csv": "metrics.csv",
    "markdown": "metrics.md",
    "preset": "preset.json",
}
TABLES = ("unreal", "csv", "markdown")
WRITERS = ["fit quake", "solve default", *(f"export default --format {name}" for name in RELEASED_FILES)]
AWKWARD = '=a, "b" | c\\ \n## d'


@pytest.mark.parametrize("writer", WRITERS)
def test_a_file_that_is_not_ours_is_kept_unless_forced(capsys, tmp_path, writer):
    files = {
        "misspelt.json": b'{"fallDamage": {"safeHieght": 3}}',
        "merging.json": b'{\n<<<<<<< HEAD\n"name": "a"\n=======\n"name": "b"\n>>>>>>> other\n}',
        "newer.json": b'{"formatVersion": 99}',
        "boss.json": (ROOT / "tests/cases/saving/boss.json").read_bytes(),
        "package.json": b'{"name": "my-game"}',
        "list.json": b"[1, 2]",
        "notes.md": b"# Notes\n\nThe bridge is too high.\n",
        "loot.csv": b"Name,1,2\nGold,5,10\n",
        "photo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0",
        "commas": b",,,\n,,,\n",
    }
    for name, data in files.items():
        (path := tmp_path / name).write_bytes(data)
        ran = command(capsys, *writer.split(), "-o", path)
        assert (ran.code, path.read_bytes()) == (2, data) and "--force" in ran.err, name
    assert command(capsys, *writer.split(), "-o", path, "--force").code == 0
    assert path.read_bytes() != data


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf \r\n"])
def test_an_empty_file_is_replaced(capsys, tmp_path, writer, data):
    (path := tmp_path / "empty").write_bytes(data)
    assert command(capsys, *writer.split(), "-o", path).code == 0 and len(path.read_bytes()) > 20


def earlier_export(export, format_id):
    """What version 1 wrote for an engine. Its sheets have no checksum, so those are written afresh."""
    if FORMATS[format_id].is_sheet:
        return export(str(RELEASED / "preset.json"), format_id).out
    return (RELEASED / RELEASED_FILES[format_id]).read_text(encoding="utf-8")


@pytest.mark.parametrize("format_id", ["config", *TABLES])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_earlier_export_is_ours_however_it_was_checked_out(export, format_id, encoding):
    text = earlier_export(export, format_id)
    Path("out").write_bytes(text.replace("\n", "\r\n" if encoding != "utf-8" else "\n").encode(encoding))
    retuned = changed(load_preset(RELEASED / "preset.json"), fall_damage=preset(safe_height=1).fall_damage)
    assert export(retuned, format_id, "-o", "out").code == 0
    assert Path("out").read_text(encoding="utf-8") == export(retuned, format_id).out


@pytest.mark.parametrize(
    ("format_id", "old", "new"),
    [
        ("config", "{", "{ // from the meeting"),
        ("config", "{", '{"bounce": 2,'),
        ("config", '"steps"', '"Steps"'),
        ("unreal", "FallDamage", "Stumble,0,0,1\nFallDamage"),
        ("csv", "Heights", "Ask about the bridge\n\nHeights"),
        ("unreal", "FallDamage,0", "FallDamage,none"),
        ("csv", ",0,", ",1,"),
        ("csv", "Check\n", "Check,Owner\n"),
        ("csv", ",pass\n", ",pass,too harsh\n"),
        ("csv", "Lowest deadly ledge", "Bridge"),
        ("markdown", "## Heights", "The bridge is too high.\n\n## Heights"),
        ("markdown", "## Heights", "## Questions\n\n## Heights"),
        ("markdown", "# ", "Draft\n# "),
        ("markdown", "| pass |", "| pass, but only just |"),
        ("markdown", "| Lowest deadly", "| Bridge | 3 | 1 | 1 | 1 | 1 | 1 |\n| Lowest deadly"),
    ],
)
def test_our_own_output_with_anything_added_is_kept(export, format_id, old, new):
    text = earlier_export(export, format_id)
    assert old in text
    Path("out").write_text(edited := text.replace(old, new, 1), encoding="utf-8")
    assert export("survival-horror", format_id, "-o", "out").code == 2
    assert Path("out").read_text(encoding="utf-8") == edited


@pytest.mark.parametrize("format_id", ["csv", "markdown"])
def test_a_sheet_with_no_checksum_goes_only_for_the_same_content(export, format_id):
    Path("out").write_text(export("default", format_id).out.rsplit("\n\n", 1)[0], encoding="utf-8")
    assert export("surf", format_id, "-o", "out").code == 2
    assert export("default", format_id, "-o", "out").code == 0
    assert export("surf", format_id, "-o", "out").code == 0


def test_no_export_replaces_one_of_another_kind(export):
    for first, second in permutations(RELEASED_FILES, 2):
        assert export("default", first, "-o", "out", "--force").code == 0
        assert export("default", second, "-o", "out").code == 2, (first, second)


@pytest.mark.parametrize("format_id", TABLES)
@settings(max_examples=15)
@given(strategies.shaped_presets())
def test_whatever_we_write_is_known_again(format_id, document):
    ranges = ({}, {"min_damage": 2}, {"max_damage": 2.5}, {"min_damage": 2, "max_damage": 2}, {"expect": "dead"})
    drops = [NamedDrop(name=AWKWARD, height=9, modifiers=["Roll"], surface="water", **each) for each in ranges]
    awkward = {"name": AWKWARD, "units": Units(name="a|b,(c)"), "variants": [*document.variants, Variant(name=AWKWARD)]}
    document = changed(document, drops=drops, air_move=changed(document.air_move, air_jumps=1), **awkward)
    assert is_untouched_export(FORMATS[format_id].content(document), FORMATS[format_id], is_source=False)


@pytest.mark.parametrize("format_id", ["config", *TABLES, "godot"])
def test_an_export_replaces_its_own_earlier_one(export, format_id):
    document = changed(
        GAME_RULES["action game"].preset, drops=[NamedDrop(height=3)], levels=[LevelSettings(path="a.map")]
    )
    Path("far").mkdir()
    for safe_height in (2, 3):
        retuned = changed(document, fall_damage=preset(safe_height=safe_height).fall_damage)
        assert export(retuned, format_id, "-o", "far/out").code == 0


def test_a_preset_goes_only_for_its_own_document_or_the_same_content(export):
    farm = preset(extra={"name": "Farm"})
    retuned = changed(farm, fall_damage=preset(safe_height=1).fall_damage)
    assert [export(each, "preset", "-o", "copy.json").code for each in (farm, farm, retuned)] == [0, 0, 2]
    assert load_preset("copy.json") == farm
    assert export(retuned, "preset", "-o", "source.json").code == 0


@pytest.mark.parametrize(("remark", "code"), [("", 0), ("// agreed on Monday\n", 2), ('"$schema": "ours.json",', 2)])
def test_the_same_values_are_not_the_same_content_under_a_comment(export, remark, code):
    Path("short.json").write_text("{" + remark + '"health": {}, "airMove": {}}')
    assert export(preset(), "preset", "-o", "short.json").code == code


def test_a_config_with_a_comment_is_not_rewritten_without_it(export):
    Path("flat.json").write_text('{"safeHeight": 5} // agreed on Monday')
    assert export("flat.json", "config", "-o", "flat.json").code == 2


def test_one_variant_does_not_replace_the_file_that_it_came_from(export):
    assert export(GAME_RULES["action game"].preset, "preset", "--variant", "Scout", "-o", "source.json").code == 2
    assert len(load_preset("source.json").variants) == 2


@pytest.mark.skipif(not Path("/dev/stdout").exists(), reason="this system has no /dev/stdout")
@pytest.mark.parametrize("writer", ["export default --format config", "fit quake --force"])
def test_standard_output_by_name_adds_to_a_log(tmp_path, writer):
    (log := tmp_path / "log").write_text("yesterday\n")
    with log.open("a") as stream:
        subprocess.run(
            [sys.executable, "-m", "falldamage", *writer.split(), "-o", "/dev/stdout"], stdout=stream, check=True
        )
    assert log.read_text().startswith("yesterday\n{") and "safeHeight" in log.read_text()


@pytest.mark.skipif(not Path("/dev/fd").exists(), reason="this system has no /dev/fd")
def test_a_pipe_by_its_number_gets_the_export(export):
    reading, writing = os.pipe()
    with os.fdopen(reading) as received:
        assert export("default", "unreal", "-o", f"/dev/fd/{writing}").code == 0
        os.close(writing)
        assert received.read() == export("default", "unreal").out
