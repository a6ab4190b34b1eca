"""The shipped JSON Schema."""

import json

import pytest
from jsonschema import Draft202012Validator

from falldamage.export.schema import preset_schema
from falldamage.files.library import shipped_paths
from falldamage.files.presets import dump_model, parse_preset
from support import ROOT

SCHEMA = json.loads((ROOT / "resources/preset.schema.json").read_text(encoding="utf-8"))
VALIDATOR = Draft202012Validator(SCHEMA)
EXAMPLE = {
    "$schema": "preset.schema.json",
    "formatVersion": 1,
    "name": "Canyon",
    "description": "",
    "units": {"name": "m", "perMetre": 1},
    "fallDamage": {"character": "Character", "safeHeight": 4, "deadlyHeight": 20},
    "health": {"maxHealth": 100},
    "airMove": {"gravity": 9.81},
    "drops": [
        {"name": "Attic", "height": 6.5, "expect": "hurt", "minDamage": 10, "maxDamage": 20},
        {"name": "Tower", "height": 18, "jump": True, "surface": "ground", "expect": "dead"},
    ],
    "routes": [
        {
            "name": "Mine shaft",
            "startHealth": 90,
            "expect": "survives",
            "steps": [
                {"kind": "checkpoint"},
                {"kind": "drop", "height": 9},
                {"kind": "wait", "seconds": 30},
                {"kind": "hit", "amount": 30, "damageType": 12},
                {"kind": "pickup", "amount": 25},
                {"kind": "explosion", "amount": 80, "radius": 5, "distance": 2},
            ],
        }
    ],
    "levels": [{"path": "cave.tmx", "roles": {"Pond": "water"}, "starts": [[1, 2]]}],
}


def test_the_shipped_schema_is_current():
    Draft202012Validator.check_schema(SCHEMA)
    advice = "The models have changed. Run: python -m falldamage.export.schema resources/preset.schema.json"
    assert json.loads(json.dumps(preset_schema())) == SCHEMA, advice


@pytest.mark.parametrize("name", shipped_paths())
def test_every_shipped_preset_validates(name):
    VALIDATOR.validate(json.loads(shipped_paths()[name].read_bytes()))


def test_a_short_file_validates_both_as_written_and_as_saved():
    VALIDATOR.validate(EXAMPLE)
    VALIDATOR.validate(json.loads(dump_model(parse_preset(json.dumps(EXAMPLE).encode(), "example").preset)))


@pytest.mark.parametrize(
    "mistake",
    [
        {"formatVersion": 4},
        {"fallDamage": {"safeHight": 4}},
        {"fallDamage": {"safeHeight": -1}},
        {"fallDamage": {"firstStep": 2}},
        {"health": {"maxHealth": True}},
        {"drops": [{"name": "No height"}]},
        {"routes": [{"steps": [{"height": 3}]}]},
    ],
)
def test_mistakes_do_not_validate(mistake):
    assert not VALIDATOR.is_valid(EXAMPLE | mistake)
