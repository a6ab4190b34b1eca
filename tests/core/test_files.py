import contextlib
import errno
import hashlib
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from falldamage import (
    InputError,
    Preset,
    find_problems,
    load_preset,
    new_preset,
    save_preset,
    shipped_presets,
    simulate_drop,
)
from falldamage.files.migrations import MIGRATIONS
from falldamage.files.presets import dump_model, parse_preset, rebased
from falldamage.model.preset import FORMAT_VERSION
from support import preset, strategies

VERSION_1 = Path(__file__).with_name("version-1.json")
CLEAN = '{\n  "name": "Cañón // €",\n  "fallDamage": {"safeHeight": 4.5, "steps": true},\n  "health": {}\n}'


def parse(text):
    return parse_preset(text if isinstance(text, bytes) else text.encode(), "canyon.json").preset


def shaped_like(sample, saved):
    """The part of `saved` that has the keys of `sample`."""
    if isinstance(sample, dict):
        return {key: shaped_like(value, saved[key]) for key, value in sample.items()}
    if isinstance(sample, list):
        return [shaped_like(*pair) for pair in zip(sample, saved, strict=True)]
    return saved


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_file_with_every_key_of_its_version_opens_whole(version, tmp_path):
    path = VERSION_1.with_name(f"version-{version}.json")
    save_preset(load_preset(path), tmp_path / "copy.json")
    sample = json.loads(path.read_bytes()) | {"formatVersion": FORMAT_VERSION}
    assert shaped_like(sample, json.loads((tmp_path / "copy.json").read_bytes())) == sample


@pytest.mark.parametrize(
    ("text", "lands"),
    [
        ('{"formatVersion": 1, "levels": [{"path": "a.map"}]}', True),
        ('{"formatVersion": 1, "levels": [{"path": "a.map", "Steep Lands": false}]}', False),
        ('{"levels": [{"path": "a.map", "roles": {"goals": "solid"}}]}', True),
        ('{"levels": [{"path": "a.map", "goals": []}]}', False),
        ('{"wallJump": {}, "levels": [{"path": "a.map"}]}', False),
        ('{"airMove": {"coyoteTime": 0.1}, "levels": [{"path": "a.map"}]}', False),
        ('{"levels": [{"path": "a.map", "bounceHeight": 3}]}', False),
        ('{"formatVersion": 2, "levels": [{"path": "a.map"}]}', False),
    ],
)
def test_steep_faces_still_land_in_a_version_1_file(text, lands):
    assert parse(text).levels[0].steep_lands is lands


@given(strategies.presets)
def test_saving_and_opening_keeps_every_value(document):
    assert parse(dump_model(document)) == document


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "cp1252")),
        *(f"\ufeff{CLEAN}".encode(name) for name in ("utf-16-be", "utf-32-be")),
        b"\xef\xbb\xbf" + CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", " // note\r"),
        '/* it\'s "ours" */' + CLEAN.replace("true}", "true, /* last */ }").replace("{}", "{},"),
        *(CLEAN.replace("safeHeight", key) for key in ("safe_height", "SafeHeight", "Safe Height")),
        *(CLEAN.replace("4.5", text) for text in ('"4,5"', '" 4.5 "', '"450 cm"', "45e-1")),
        *(CLEAN.replace("true", text) for text in ('"On"', "1", '"true"')),
        CLEAN.replace("{", '{"$schema": "preset.schema.json", "formatVersion": 1.0,', 1),
    ],
)
def test_files_as_people_save_them_read_like_clean_ones(saved):
    assert parse(saved) == parse(CLEAN)
    assert (parse(saved).name, parse(saved).fall_damage.safe_height) == ("Cañón // €", 4.5)


@given(st.text(st.characters(codec="utf-8"), max_size=200) | st.sampled_from(["é" * 30, "ÃÂ", "½ ¼ §", "\x1b[0m"]))
def test_a_file_that_we_saved_is_never_taken_for_another_encoding(name):
    for text in (dump_model(Preset(name=name)), json.dumps({"name": name}, ensure_ascii=False)):
        assert parse(text).name == parse(text + " ").name == name


def test_there_is_a_migration_for_each_earlier_version():
    assert len(MIGRATIONS) == FORMAT_VERSION - 1


@pytest.mark.parametrize(
    ("version", "released"),
    [
        (1, "8d5064909341201b7557f3a143ca9073ead2345db3dcc94f8888b5402c2c4fef"),
        (2, "3c4c775ccc9028323eb5c4fd6fceae0c084310f506ddd007bd6da06b1812bd0d"),
    ],
)
def test_the_sample_of_a_released_version_never_changes(version, released):
    text = VERSION_1.with_name(f"version-{version}.json").read_text("utf-8")
    assert hashlib.sha256(text.encode()).hexdigest() == released


def rule(text):
    return '{"name": "x",\n"fallDamage": {\n' + text + "}}"


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (" \n", ["empty"]),
        ("[1]", ["top level", "a list"]),
        ('{"name": "x"', ["line 1", "ends too early"]),
        ('{"drops": [,]}', ["not valid JSON"]),
        (rule('"safeHeight": true'), ["line 3, fallDamage.safeHeight", "a number, not true"]),
        (rule('"safeHeigth": 1'), ["line 3", '"safeHeigth"', 'nearest is "safeHeight"']),
        ('{"name": "x", "safeHeight": 1}', ['"safeHeight" inside "fallDamage"']),
        (rule('"steps": 0,\n"steps": 1'), ["line 4", 'Duplicate key: "steps"']),
        (rule('"safeHeight": 1, "safe_height": 2'), ["Duplicate key", "safe_height"]),
        (rule('"firstStep": 1.5'), ["firstStep", "at most 1, not 1.5"]),
        (rule('"safeHeight": 1000001'), ["at most 1000000"]),
        (rule('"safeHeight": NaN'), ["safeHeight", "nan"]),
        (rule('"safeHeight": 1e999'), ["safeHeight", "inf"]),
        (rule('"safeHeight": ' + "9" * 5000), ["safeHeight", "inf"]),
        (rule('"safeHeight": null'), ["a number, not null"]),
        (rule('"safeHeight": "1,000"'), ['"1,000" is ambiguous']),
        (rule('"steps": 2'), ["true or false, not 2"]),
        ('{\n<<<<<<< HEAD\n"name": "a"\n=======\n"name": "b"\n>>>>>>> main\n}', ["line 2", "merge markers"]),
        ('{"formatVersion": 4, "wings": 1}', ["newer", "formatVersion 1 to 3, not 4"]),
        ('{"formatVersion": true}', ["not true"]),
        ('{"name": ' + "[" * 70, ["limit of 64"]),
        ('{"name": "\\ud800"}', ["valid text"]),
        ('{"drops": [{"height": 1}, {"name": "a"}]}', ["drops[1].height", "Height is missing"]),
        ('{"drops": [{"height": 1, "expect": "maimed"}]}', ["drops[0].expect", '"maimed"', "hurt"]),
        ('{"drops": [{"height": 1, "minDamage": 5, "maxDamage": 2}]}', ["drops[0].minDamage", "above the most"]),
        ('{"routes": [{"steps": [{"kind": "wait", "seconds": -1}]}]}', ["routes[0].steps[0].seconds", "not -1"]),
        ('{"routes": [{"steps": [{"kind": "nap"}]}]}', ["steps[0].kind", '"nap"', "checkpoint"]),
        ('{"damageTypes": {"fallType": 2147483648}}', ["damageTypes.fallType", "2147483647", "2147483648"]),
        ('{"damageTypes": {"custom": [{"id": 5}]}}', ["custom[0].id", "fire"]),
        (
            '{"damageTypes": {"custom": [{"id": 200, "parent": 201}, {"id": 201, "parent": 200}]}}',
            ["damageTypes.custom[0].parent", "loop: 200 → 201 → 200"],
        ),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", ["not a text file"]),
        (CLEAN.encode("utf-16-le"), ["save it as UTF-8"]),
        (CLEAN.encode("utf-16")[:-1], ["cut off"]),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_refusal_names_the_file_the_place_and_the_cause(text, parts):
    with pytest.raises(InputError) as refusal:
        parse(text)
    assert [part for part in ["canyon.json", *parts] if part not in str(refusal.value)] == []


def test_files_that_cannot_be_read_are_named(tmp_path):
    (tmp_path / "big.json").write_bytes(b" " * (5 * 2**20 + 1))
    for name, cause in {"big.json": "limit of 5 MB", "gone.json": "no such file", "": "a folder"}.items():
        with pytest.raises(InputError, match=cause):
            load_preset(tmp_path / name)


def test_absent_modules_are_missing_and_an_absent_character_is_the_files_own():
    document = parse('{"characterMotor": {"name": "Hero"}, "airMove": null}')
    assert (document.health, document.air_move, document.fall_damage.character) == (None, None, "Hero")
    assert parse('{"fallDamage": {"character": null}}').fall_damage.character is None


def test_an_engine_config_becomes_an_untitled_default_character(tmp_path):
    path = tmp_path / "mes réglages.json"
    path.write_text('{"character": {"instanceID": 0}, "safeHeight": 2, "steps": 0}')
    assert parse_preset(path.read_bytes(), "") == (preset(safe_height=2), True)


def test_damaged_files_open_or_are_refused():
    chance, whole, refused = random.Random(7), VERSION_1.read_bytes(), 0
    scraps = [*(bytes([byte]) for byte in b'{}[]",:/*\\\n\0\xff-e'), b"null", b"true", b"[]", b"{}", b'"x"', b"1e400"]
    for _ in range(1500):
        data = bytearray(whole)
        for _ in range(chance.randint(1, 3)):
            start = chance.randrange(len(data))
            data[start : start + chance.choice([0, 1, 4, 30])] = chance.choice(scraps)
        try:
            find_problems(parse(bytes(data)))
        except InputError as error:
            refused += str(error).startswith("canyon.json")
    assert refused > 1000


def test_any_value_in_any_place_opens_or_is_refused():
    def variants(node):
        children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
        for key, child in list(children):
            for node[key] in (None, True, -1, 0, 1e6, 1e-300, 2**63, "", "x", [], [[]], {}, {"a": 1}):
                yield
            node[key] = child
            yield from variants(child)

    data, opened = json.loads(VERSION_1.read_bytes()), 0
    for _ in variants(data):
        with contextlib.suppress(InputError):
            document = parse(json.dumps(data))
            find_problems(document)
            assert parse(dump_model(document)) == document
            opened += 1
    assert opened > 100


@pytest.mark.parametrize("failing", ["fsync", "replace"])
def test_a_failed_save_keeps_the_old_file_and_leaves_nothing_behind(tmp_path, monkeypatch, failing):
    def disk_is_full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    save_preset(new_preset("Old"), tmp_path / "a.json")
    monkeypatch.setattr(os, failing, disk_is_full)
    with pytest.raises(InputError, match=r"a\.json could not be saved: No space left"):
        save_preset(new_preset("New"), tmp_path / "a.json")
    assert [load_preset(path).name for path in tmp_path.iterdir()] == ["Old"]


def test_a_read_only_file_is_not_replaced(tmp_path):
    save_preset(new_preset("Old"), tmp_path / "a.json")
    (tmp_path / "a.json").chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        save_preset(new_preset("New"), tmp_path / "a.json")


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_saving_goes_through_a_link_and_keeps_the_mode(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    save_preset(new_preset("Old"), real)
    real.chmod(0o640)
    link.symlink_to(real)
    save_preset(new_preset("New"), link)
    assert (link.is_symlink(), load_preset(real).name, real.stat().st_mode & 0o777) == (True, "New", 0o640)


KILLER = """
import os, random, signal, sys, time
from pathlib import Path
from falldamage import new_preset, save_preset
from falldamage.model.building import changed

path, chance, whole = Path(sys.argv[1]), random.Random(3), {}
versions = [changed(new_preset(name), description=name * 4000) for name in ("Old", "Newer")]
for version in versions:
    save_preset(version, path)
    whole[path.read_bytes()] = version.name
for _ in range(200):
    started, say = os.pipe()
    if (child := os.fork()) == 0:
        save_preset(versions[0], path)
        os.write(say, b"!")
        while True:
            for version in reversed(versions):
                save_preset(version, path)
    os.read(started, 1)
    time.sleep(chance.uniform(0, 0.01))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    os.close(started), os.close(say)
    print(whole.get(path.read_bytes(), "torn"), flush=True)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_process_killed_while_saving_leaves_the_old_file_or_the_new_one(tmp_path):
    run = subprocess.run(
        [sys.executable, "-c", KILLER, tmp_path / "a.json"], capture_output=True, text=True, check=True
    )
    found = run.stdout.split()
    assert len(found) == 200
    assert set(found) <= {"Old", "Newer"}


def test_level_paths_follow_the_preset_to_another_folder(tmp_path):
    moved = rebased(load_preset(VERSION_1), tmp_path / "presets", tmp_path / "a" / "b")
    assert moved.levels[0].path == "../../levels/canyon.map"


def test_shipped_presets_are_distinct_explained_and_free_of_problems():
    shipped = shipped_presets()
    assert len({document.fall_damage for document in shipped.values()}) == len(shipped) == 11
    for key, document in shipped.items():
        assert (key, find_problems(document)) == (document.name.lower().replace(" ", "-"), [])
        assert len(document.description) > 80


def test_retro_platformer_has_its_fixed_numbers():
    retro = shipped_presets()["retro-platformer"]
    assert [simulate_drop(retro, height).damage for height in (12.9, 13, 33.7, 33.8, 500)] == [0, 25, 25, 50, 50]
    assert (retro.fall_damage.minimum_landing_speed, retro.air_move.gravity, retro.air_move.terminal_speed) == (
        18.6,
        40.5,
        25.3,
    )
