"""A level that cannot be opened gets one clear sentence, which names it once."""

import json

import pytest

from falldamage.levels.readers import obj
from support import command

LFS = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"


@pytest.mark.parametrize("failure", [KeyError("corner"), MemoryError(), RecursionError("too deep")])
def test_an_unforeseen_failure_is_a_refusal_that_names_the_file(capsys, monkeypatch, tmp_path, failure):
    def fail(*_):
        raise failure

    monkeypatch.setattr(obj, "read", fail)
    ran = command(capsys, "level", tmp_path / "keep.obj")
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert ran.err.startswith(f"{tmp_path / 'keep.obj'}: Something in it cannot be handled ({type(failure).__name__}")


@pytest.mark.parametrize(
    ("name", "text", "problem", "cause"),
    [
        ("a.obj", "v 0 0 0\n<<<<<<< HEAD\n", "level-incomplete", "It has merge markers at line 2."),
        ("a.tscn", LFS, "level-incomplete", "This is only a Git LFS pointer."),
        ("a.tmj", '{\n"layers": }', "level-missing", "line 2"),
        ("a.tmx", None, "level-missing", "There is no such file."),
    ],
)
def test_a_check_names_the_level_as_the_preset_does(capsys, tmp_path, name, text, problem, cause):
    (tmp_path / "maps").mkdir()
    if text:
        (tmp_path / "maps" / name).write_text(text)
    preset = {"fallDamage": {}, "health": {}, "airMove": {}, "levels": [{"path": f"maps/{name}"}]}
    (tmp_path / "p.json").write_text(json.dumps(preset))
    ran = command(capsys, "check", tmp_path / "p.json", "--levels")
    (line,) = [line for line in ran.out.splitlines() if problem in line]
    assert (ran.code, line.count(name)) == (1, 1)
    assert f"maps/{name}: {cause}" in line
