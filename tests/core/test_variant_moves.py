"""A variant may override a move, add one, or lack one."""

import json

import pytest
from jsonschema import Draft202012Validator

from falldamage import InputError, find_problems, shipped_presets
from falldamage.export.notes import script_notes
from falldamage.export.schema import preset_schema
from falldamage.files.presets import dump_model, parse_preset
from falldamage.model.edit import with_component, with_component_back, with_components_of, with_value
from falldamage.model.moves import Dash, Glide
from falldamage.model.varying import as_played, with_change, with_override_in_base, with_value_for, without_override

OVERRIDES = {"Bird": {"glide": {}}, "Heavy": {"dash": None}, "Scout": {"dash": {"count": 2}}}


def text_of(overrides=OVERRIDES, **components):
    variants = [{"name": name, "overrides": own} for name, own in overrides.items()]
    return {"formatVersion": 3, "health": {}, "airMove": {}, "dash": {"distance": 5}, "variants": variants} | components


def load(overrides=OVERRIDES, **components):
    return parse_preset(json.dumps(text_of(overrides, **components)).encode(), "classes.json").preset


def saved(preset):
    return {each["name"]: each["overrides"] for each in json.loads(dump_model(preset))["variants"]}


def test_each_class_has_its_own_moves():
    played = [as_played(load(), name) for name in (None, *OVERRIDES)]
    assert [each.glide for each in played] == [None, Glide(), None, None]
    assert [each.dash for each in played] == [Dash(distance=5), Dash(distance=5), None, Dash(distance=5, count=2)]


@pytest.mark.parametrize("name", [None, *OVERRIDES])
def test_an_empty_and_a_null_move_survive_saving_and_other_edits(name):
    assert saved(load()) == OVERRIDES
    edited = with_value_for(load(), name, ("health", "max_health"), 70)
    assert saved(with_value_for(edited, name, ("health", "max_health"), 100) if name is None else edited) == {
        each: own | ({"health": {"maxHealth": 70}} if each == name else {}) for each, own in OVERRIDES.items()
    }


def test_only_a_move_can_be_lacked_in_a_file_and_in_the_schema():
    validator, no_health = Draft202012Validator(preset_schema()), {"Ghost": {"health": None}}
    validator.validate(text_of())
    assert not validator.is_valid(text_of(no_health))
    with pytest.raises(InputError, match=r'overrides.health: A variant can lack a move, but not "health"'):
        load(no_health)


def test_a_stray_height_is_sent_to_the_motor():
    with pytest.raises(InputError, match='belongs inside "characterMotor"'):
        load({"Tall": {"height": 2}})


def test_removing_in_a_variant_lacks_the_bases_move_and_forgets_its_own():
    assert saved(with_value_for(load(), "Scout", ("dash",), None))["Scout"] == {"dash": None}
    assert saved(with_value_for(load(), "Bird", ("glide",), None))["Bird"] == {}


def test_a_move_added_with_its_defaults_is_kept():
    added = with_change(load(), "Heavy", lambda seen: with_component(seen, "glide"))
    assert (as_played(added, "Heavy").glide, as_played(added, "Heavy").dash, added.glide) == (Glide(), None, None)


@pytest.mark.parametrize("revert", [("Bird", "glide"), ("Heavy", "dash"), ("Scout", "dash", "count")])
def test_reverting_follows_the_base_again(revert):
    assert saved(without_override(load(), *revert)) == OVERRIDES | {revert[0]: {}}


def test_applying_gives_the_base_the_move_or_takes_it_away():
    gliding, slow = with_override_in_base(load(), "Bird", "glide"), with_override_in_base(load(), "Heavy", "dash")
    assert (gliding.glide, saved(gliding)["Bird"]) == (Glide(), {})
    assert (slow.dash, saved(slow)) == (None, OVERRIDES | {"Heavy": {}, "Scout": {}})


def test_a_move_removed_from_the_base_leaves_every_class_and_comes_back_as_it_was():
    removed = with_value(load(), ("dash",), None)
    assert [as_played(removed, name).dash for name in OVERRIDES] == [None] * 3
    assert with_component_back(removed, "dash", load()) == load()


def test_taking_a_preset_takes_its_moves_and_no_others():
    seed = shipped_presets()["default"]
    assert with_components_of(load(), seed).dash is None
    assert saved(with_components_of(seed, load())) == OVERRIDES


@pytest.mark.parametrize(
    ("problem", "key", "values", "fixed"),
    [
        ("sprint-not-faster", "sprint", {"speed": 6}, 9),
        ("crouch-not-lower", "crouch", {"height": 1.8}, 0.9),
        ("min-jump-above-jump", "airMove", {"minJumpHeight": 1.3}, None),
    ],
)
@pytest.mark.parametrize("name", [None, "Scout"])
def test_a_senseless_move_is_a_warning_with_a_fix(problem, key, values, fixed, name):
    preset = load({name: {key: values}}) if name else load(**{key: values})
    (found,) = find_problems(preset)
    assert (found.id, found.is_error) == (problem, False)
    cured = found.fix.apply(preset)
    assert find_problems(cured) == []
    assert json.loads(dump_model(as_played(cured, name)))[key][next(iter(values))] == fixed


def test_default_moves_and_a_min_jump_of_the_whole_jump_are_no_problem():
    assert find_problems(load(sprint={}, crouch={}, airMove={"minJumpHeight": 1.2})) == []


def test_the_scripts_notes_ask_for_gliding_if_any_class_glides():
    assert "Set gliding" in " ".join(script_notes(load()))
    assert "gliding" not in " ".join(script_notes(load({})))
