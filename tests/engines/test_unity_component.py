"""Unity cannot run here, so the component is compiled and driven against small stand-ins for its API."""

import json

import pytest

from engines.running import HERE, compile_csharp, export, run_csharp
from support import preset

STAND_INS = HERE / "csharp/UnityStandIns.cs"


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    document = preset(safe_height=2, deadly_height=22, minimum_landing_speed=10)
    return export("unity", document, tmp_path_factory.mktemp("unity") / "kit")


@pytest.fixture(scope="module")
def printed(config):
    sources = [*config.parent.glob("*.cs"), STAND_INS, HERE / "csharp/Scenes.cs"]
    compile_csharp(config.parents[1], sources, "-define:UNITY_EDITOR")
    return run_csharp(config.parents[1])


def test_a_player_build_needs_nothing_of_the_unity_editor(config, tmp_path):
    compile_csharp(tmp_path, [*config.parent.glob("*.cs"), STAND_INS], "-target:library")
    assert (tmp_path / "test.exe").exists()


def test_it_stands_in_the_add_component_menu(printed):
    assert " ".join(printed[0][1:]) == "Character Modules/Gameplay/Fall Damage"


def test_every_key_of_the_config_is_a_public_field(printed, config):
    assert set(json.loads(config.read_text())) < set(printed[1])


@pytest.mark.parametrize("moved_by", ["Update", "FixedUpdate", "Rigidbody"])
def test_it_finds_its_config_and_reports_each_landing_once(printed, moved_by):
    scenes = {
        name: [word if word == "lethal" else float(word) for word in landings]
        for kind, name, *landings in printed
        if kind == moved_by
    }
    half = [pytest.approx((12 - 2) / (22 - 2), abs=0.001)]
    assert not any(scenes.pop("teleport-down"))
    assert scenes == {
        "fall": half,
        "deadly": ["lethal"],
        "glide": [0],
        "water": [0],
        "hay": [0],
        "teleport-up": half,
        "reset": half,
        "asleep": [],
    }
