"""Godot 4 cannot run here, so gdtoolkit checks the syntax of every exported script."""

import json
import re

import pytest
from gdtoolkit.linter import lint_code
from gdtoolkit.parser import parser
from pydantic.alias_generators import to_snake

from engines.running import export
from support import preset


@pytest.fixture
def config(tmp_path):
    return export("godot", preset(), tmp_path / "kit")


def test_every_script_parses_and_passes_the_linter(config):
    problems = {path.name: lint_code(path.read_text()) for path in config.parent.glob("*.gd")}
    assert len(problems) == 5
    assert not any(problems.values()), problems


def test_every_preloaded_file_is_in_the_folder(config):
    text = "".join(path.read_text() for path in config.parent.glob("*.gd"))
    names = set(re.findall(r'preload\("(.*?)"\)', text))
    assert config.name in names
    assert names <= {path.name for path in config.parent.iterdir()}


def test_the_node_exports_every_setting_with_the_editors_default_and_has_its_signal(config):
    text = (config.parent / "fall_damage.gd").read_text()
    exported = dict(re.findall(r"^@export.* var (\w+): \w+ = (.*)", text, re.MULTILINE))
    for key, value in json.loads(config.read_text()).items():
        assert json.loads(exported[to_snake(key)]) == value
        assert f'"{key}":' in text
    assert "pixels_per_metre" in exported
    assert [signal.children[0] for signal in parser.parse(text).find_data("signal_stmt")] == ["landed"]
