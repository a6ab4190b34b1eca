"""The levels that ship with the editor, to try it on."""

from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from falldamage import AirMove, CharacterMotor, InputError, Preset, load_preset
from falldamage.files.library import sample_level
from falldamage.model.building import changed
from falldamage.model.moves import MOVES
from falldamage.model.names import listed
from falldamage.simulation.player import Player
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.widgets import dialogs


class Sample(NamedTuple):
    file: str
    help: str
    character: str = ""
    """The preset of the character that it was built for, if it needs one."""


SAMPLES = {
    "2D": Sample("old-mine.tmx", "A small side-view level, made in Tiled's format."),
    "3D": Sample("hill-fort.obj", "A small 3D level, as an OBJ file."),
    "Moves": Sample(
        "belfry.tmx", "A level that takes Wall Jump and Dash, with a character who has both.", "belfry.json"
    ),
    "Gates": Sample("gatehouse.tmx", "A level with a key, a locked door, and a drop that leaves the key behind."),
}
_TAKE, _KEEP = "Use Its Character", "Keep Mine"


def open_sample(parent: QWidget, state: LevelState, name: str) -> None:
    sample = SAMPLES[name]
    if sample.character:
        try:
            _offer_character(parent, state, load_preset(sample_level(sample.character)))
        except InputError as error:
            state.workspace.message.emit(str(error))
    state.open_level.open(sample_level(sample.file))


def _offer_character(parent: QWidget, state: LevelState, source: Preset) -> None:
    """It takes the place of a stand-in unasked. The designer's rule stays either way."""
    workspace, moves = state.workspace, listed(Player.of(source).has.labels)
    own, stand_in = workspace.character, Preset(air_move=AirMove(), character_motor=CharacterMotor())
    if _moving_like(own, source) == own:
        return
    question = "Play the sample with its own character?"
    detail = f"It has {moves}. Its body, jump and moves take the place of yours, until you press Undo."
    if _moving_like(own, stand_in) == own or dialogs.ask(parent, question, detail, [_TAKE, _KEEP]) == _TAKE:
        workspace.edit_character(lambda character: _moving_like(character, source), "Use the Sample's Character")
        workspace.message.emit(f"The character is now the sample's, who has {moves}. Undo brings yours back.")


def _moving_like(character: Preset, source: Preset) -> Preset:
    motor = changed(source.character_motor, name=character.character_motor.name)
    return changed(character, character_motor=motor, **{key: getattr(source, key) for key in ("air_move", *MOVES)})
