"""A variant changes a list of named entries one by one, and the rest follows the base."""

import json
import random

import pytest
from jsonschema import Draft202012Validator

from falldamage import CustomType, DamageTypes, InputError, LandingModifier, Resistance, Variant, load_preset
from falldamage.editing.lists import with_modifier, with_variant, without_modifiers
from falldamage.export.schema import preset_schema
from falldamage.files.presets import dump_model, parse_preset
from falldamage.model.edit import with_value
from falldamage.model.varying import overridden, with_override_in_base, with_value_for
from support import ROOT, command, preset

FORKED = ROOT / "tests/cases/saving/variant-forks-modifiers.json"
MODIFIERS = ("landing_modifiers", "modifiers")


def parse(data):
    return parse_preset((data if isinstance(data, str) else json.dumps(data)).encode(), "game.json").preset


def game(own=None, types=None, **overrides):
    listed = [{"name": "Roll", "damage_factor": 0.5}, {"name": "Snow", "height_forgiven": 3}]
    heavy = Variant(name="Heavy", overrides={"landing_modifiers": {"modifiers": own} if own else {}, **overrides})
    return preset(extra={"landing_modifiers": {"modifiers": listed}, "damage_types": types, "variants": [heavy]})


def heavy(document):
    modifiers = overridden(document, "Heavy").modifiers
    assert [each.name for each in modifiers] == document.modifier_names_of("Heavy")
    return [(each.name, each.damage_factor, each.height_forgiven) for each in modifiers]


def test_what_a_variant_has_not_changed_follows_the_base():
    document = with_modifier(game(), "Heavy", LandingModifier(name="Bulk", damage_factor=2))
    document = with_value_for(document, "Heavy", (*MODIFIERS, 0, "height_forgiven"), 1)
    document = with_value(document, (*MODIFIERS, 0, "damage_factor"), 0.25)
    document = without_modifiers(with_modifier(document, None, LandingModifier(name="Hay")), None, [1])
    assert heavy(document) == [("Roll", 0.25, 1), ("Hay", 1, 0), ("Bulk", 2, 0)]


def test_a_change_and_a_removal_follow_a_new_name():
    document = with_value(game({"Roll": {"height_forgiven": 1}, "Snow": None}), (*MODIFIERS, 0, "name"), "Tumble")
    assert heavy(with_value(document, (*MODIFIERS, 1, "name"), "Ice")) == [("Tumble", 0.5, 1)]


def test_the_base_cannot_rename_a_modifier_onto_a_variants_own():
    with pytest.raises(InputError, match='"Heavy" already has the modifier "Bulk"'):
        with_value(game({"Bulk": {}}), (*MODIFIERS, 0, "name"), "Bulk")


def test_a_changed_modifier_that_the_base_removes_stays_with_the_variant():
    document = without_modifiers(game({"Roll": {"height_forgiven": 1}, "Snow": None}), None, [0, 1])
    assert heavy(with_modifier(document, None, LandingModifier(name="Snow"))) == [("Snow", 1, 0), ("Roll", 0.5, 1)]


def test_a_variants_list_can_become_the_bases():
    before = game({"Roll": {"height_forgiven": 1}, "Snow": None, "Bulk": {"damage_factor": 2}})
    after = with_override_in_base(before, "Heavy", *MODIFIERS)
    assert (after.modifiers, after.variants[0].overrides) == (overridden(before, "Heavy").modifiers, {})


def test_resistances_and_custom_types_follow_too():
    types = DamageTypes(custom=[CustomType(id=1000, name="quake")], resistances=[Resistance(type=-1, multiplier=0.5)])
    document = game(types=types)
    for field, entry in (("custom", CustomType(id=1001)), ("resistances", Resistance(type=5, multiplier=2))):
        document = with_value_for(document, "Heavy", ("damage_types", field), (*getattr(types, field), entry))
    document = with_value(document, ("damage_types", "resistances", 0, "multiplier"), 0.25)
    seen = overridden(with_value(document, ("damage_types", "custom", 0, "name"), "tremor"), "Heavy").types
    assert (seen.multiplier(-1), seen.multiplier(5), seen.name_of(1000), seen.known()[-1]) == (0.25, 2, "tremor", 1001)


def test_an_edit_of_the_base_that_would_break_a_variant_is_refused():
    document = game(types=DamageTypes(custom=[CustomType(id=1000)]), damage_types={"custom": {1001: {"parent": 1000}}})
    with pytest.raises(InputError, match='variant "Heavy": The parents form a loop'):
        with_value(document, ("damage_types", "custom", 0, "parent"), 1001)


def test_a_version_2_copy_keeps_its_results_and_follows_where_it_was_the_same(capsys):
    # At 10 m the curve takes 15 %. The heavy has 150 health, Bulk's 1.25, and a Roll of 0.5 where the base has 0.25.
    ran = command(capsys, "drop", FORKED, "--height", "10", "--variant", "Heavy", "--with", "Roll", "--json")
    assert ran.json["damage"] == pytest.approx(0.15 * 150 * 1.25 * 0.5)
    document = with_value(load_preset(FORKED), (*MODIFIERS, 0, "damage_factor"), 0.1)
    document = with_value(document, (*MODIFIERS, 1, "height_forgiven"), 4)
    assert heavy(document) == [("Roll", 0.5, 0), ("Snow", 1, 4), ("Bulk", 1.25, 0)]


@pytest.mark.parametrize("seed", range(40))
def test_any_version_2_list_opens_as_it_was_and_saves_so(seed):
    dice = random.Random(seed)

    def listed():
        names = dice.sample(["Roll", "Snow", "Wet hay", "fall_mat"], dice.randint(0, 4))
        return {"modifiers": [{"name": name, "damageFactor": dice.choice([1, 0.5])} for name in names]}

    base, own = dice.choice([listed(), listed(), None]), listed()
    variants = [{"name": "Heavy", "overrides": {"landingModifiers": own}}]
    document = parse({"formatVersion": 2, "landingModifiers": base, "variants": variants})
    assert heavy(document) == [(each["name"], each["damageFactor"], 0) for each in own["modifiers"]]
    assert overridden(document, "Heavy").landing_modifiers is not None
    assert parse(dump_model(document)) == document


@pytest.mark.parametrize("seed", range(20))
def test_random_edits_do_what_was_asked_and_reach_nobody_else_from_a_variant(seed):
    dice, document = random.Random(seed), with_variant(game())
    for _ in range(40):
        who = dice.choice([None, *document.variant_names])
        before = lists_by_class(document)
        listed, wanted = list(before[who]), dict(before[who])
        row, name = (
            dice.randrange(len(listed) + 1),
            dice.choice([each for each in "ABCDEFGH" if each not in listed] or "Z"),
        )
        try:
            if row == len(listed):
                document, wanted[name] = with_modifier(document, who, LandingModifier(name=name)), 1
            elif (kind := dice.choice(["remove", "rename", "change"])) == "remove":
                document, _ = without_modifiers(document, who, [row]), wanted.pop(listed[row])
            elif kind == "rename":
                document = with_value_for(document, who, (*MODIFIERS, row, "name"), name)
                wanted[name] = wanted.pop(listed[row])
            else:
                wanted[listed[row]] = factor = dice.choice([0.25, 0.5, 1])
                document = with_value_for(document, who, (*MODIFIERS, row, "damage_factor"), factor)
        except InputError as error:
            assert "already has the modifier" in str(error)
            continue
        after = lists_by_class(document)
        assert after[who] == wanted
        assert who is None or after == before | {who: wanted}
        assert parse(dump_model(document)) == document


def lists_by_class(document):
    seen = {None: document} | {name: overridden(document, name) for name in document.variant_names}
    return {who: {each.name: each.damage_factor for each in one.modifiers} for who, one in seen.items()}


def test_the_schema_takes_the_sample_as_written_and_as_saved():
    path = ROOT / "tests/core/version-3.json"
    for text in (path.read_text("utf-8"), dump_model(load_preset(path))):
        Draft202012Validator(preset_schema()).validate(json.loads(text))


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        ({"landingModifiers": {"modifiers": {"Roll": 2}}}, "An object"),
        ({"landingModifiers": {"modifiers": {"Roll": {"damageFacter": 2}}}}, 'nearest is "damageFactor"'),
        ({"landingModifiers": {"modifiers": {"Roll": {"damageFactor": -1}}}}, "Damage Factor must be"),
        ({"landingModifiers": {"modifiers": {"Roll": {"name": "Dive"}}}}, "cannot have another name"),
        ({"landingModifiers": {"modifiers": {" ": {}}}}, "needs a name"),
        ({"damageTypes": {"resistances": {"fire": {}}}}, 'whole number, not "fire"'),
        ({"damageTypes": {"resistances": {"5": {}, "05": {}}}}, "given twice"),
        ({"damageTypes": {"custom": {"5": {}}}}, "already the standard type fire"),
    ],
)
def test_a_mistake_in_a_change_is_named(overrides, words):
    with pytest.raises(InputError, match=words):
        parse({"formatVersion": 3, "variants": [{"name": "Heavy", "overrides": overrides}]})
