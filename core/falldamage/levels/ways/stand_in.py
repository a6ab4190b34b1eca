"""The sentence that leads an answer while the level is played by our default character, and not the designer's."""

from falldamage.model.components import AirMove, CharacterMotor
from falldamage.model.preset import Preset

STAND_IN = "The player is still a stand-in"


def about_stand_in(character: Preset) -> tuple[str, ...]:
    """Nothing once any number of Air Move or Character Motor has been changed."""
    air, motor, units = character.air_move or AirMove(), character.character_motor, character.units
    if air != AirMove() or motor != CharacterMotor(name=motor.name):
        return ()
    jump = f"jumps {units.length(air.jump_height)}" if character.air_move else "has no Air Move"
    return (f"{STAND_IN}, who is {units.length(motor.height)} tall and {jump}. Set up your character first.",)
