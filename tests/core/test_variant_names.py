"""Levels and exports that name a variant."""

import pytest

from falldamage import Variant, find_problems, save_preset
from falldamage.model.varying import variant_document
from support import command, preset


@pytest.mark.parametrize(
    ("key", "entry", "owner", "left"),
    [
        ("levels", {"path": "vents.tmx", "variant": "Ogre"}, 'The level "vents.tmx"', 1),
        ("levels", {"path": "vents.tmx", "not_played_by": ["Ogre"]}, 'The level "vents.tmx"', 1),
        ("exports", {"format": "config", "path": "game/ogre.json", "variant": "Ogre"}, 'The export to "ogre.json"', 0),
    ],
)
def test_check_names_a_variant_that_does_not_exist_and_the_fix_cures_it(capsys, tmp_path, key, entry, owner, left):
    document = preset(extra={key: [entry], "variants": [Variant(name="Scout")]})
    save_preset(document, tmp_path / "game.json")
    ran = command(capsys, "check", tmp_path / "game.json")
    assert (ran.code, f'{owner}: There is no variant named "Ogre"' in ran.out) == (1, True)
    (problem,) = find_problems(document)
    fixed = problem.fix.apply(document)
    assert (find_problems(fixed), len(getattr(fixed, key))) == ([], left)


def test_a_variant_alone_keeps_only_the_levels_that_it_plays():
    levels = [
        {"path": "barn.tmx"},
        {"path": "barn.tmx", "variant": "Heavy", "move": "jump"},
        {"path": "vents.tmx", "not_played_by": ["Heavy"]},
        {"path": "gate.tmx", "not_played_by": ["Scout"]},
    ]
    document = preset(extra={"levels": levels, "variants": [Variant(name="Heavy"), Variant(name="Scout")]})
    alone = variant_document(document, "Heavy")
    assert [(level.path, level.move) for level in alone.levels] == [("barn.tmx", "jump"), ("gate.tmx", "step")]
    assert find_problems(alone) == []
