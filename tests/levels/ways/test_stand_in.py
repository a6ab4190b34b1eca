"""When an answer leads with the stand-in."""

from falldamage.levels.ways.stand_in import about_stand_in
from falldamage.model.edit import with_value
from falldamage.model.preset import new_preset


def test_only_a_number_of_the_body_or_of_air_move_ends_the_stand_in():
    preset = with_value(new_preset(), ("character_motor", "name"), "Hero")
    (sentence,) = about_stand_in(with_value(preset, ("fall_damage", "safe_height"), 2))
    assert "stand-in, who is 1.8 m tall and jumps 1.2 m" in sentence
    assert not about_stand_in(with_value(preset, ("air_move", "jump_height"), 2))
    assert not about_stand_in(with_value(preset, ("character_motor", "radius"), 0.4))
