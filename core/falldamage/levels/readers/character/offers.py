"""Everything that a scene and its scripts offer for the character, and what they leave out."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from falldamage.levels.markers import SceneCharacter
from falldamage.levels.readers.character import vocabulary as v
from falldamage.levels.readers.character.falling import falling
from falldamage.levels.readers.character.jumping import jumping
from falldamage.levels.readers.character.offer import Offer, Source, written
from falldamage.levels.readers.character.running import other_moves, running
from falldamage.levels.readers.character.scripts import PlayerScripts
from falldamage.model.fields import spec_of
from falldamage.model.names import listed
from falldamage.model.preset import Preset

_LARGEST = 1e9
_BODY = {
    "height": "height of its shapes",
    "radius": "half their width",
    "step_height": "Step Offset",
    "slope_limit": "steepest floor",
}


class Findings(NamedTuple):
    offers: tuple[Offer, ...] = ()
    """At most one for each field."""
    notes: tuple[str, ...] = ()
    """What was seen but gave no number."""


def find_offers(character: SceneCharacter) -> Findings:
    """This reads the scripts, so it is left until the designer asks."""
    scripts = PlayerScripts(character)
    fall = list(falling(scripts))
    pull = next((each for each in fall if each.field == "gravity"), None)
    found = (*_body(scripts), *running(scripts), *fall, *jumping(scripts, pull), *other_moves(scripts))
    offers = tuple(each for each in found if each.value < _LARGEST)
    return Findings(offers, tuple(_notes(scripts, offers)))


def _body(scripts: PlayerScripts) -> Iterator[Offer]:
    character = scripts.character
    for field, name in _BODY.items():
        if (value := getattr(character, field)) is not None:
            yield Offer("character_motor", field, value, (Source(character.name, 0, name, written(value)),))
    if character.step_height is None and (step := scripts.offer_for(v.STEP_HEIGHT, "character_motor", "step_height")):
        yield step


def _notes(scripts: PlayerScripts, offers: tuple[Offer, ...]) -> Iterator[str]:
    on_body = [each for each in scripts.character.scripts if each.is_on_body]
    if not any(map(scripts.is_read, on_body)):
        names = [each.source.name for each in on_body if isinstance(each.source, Path)]
        yield f"{listed(names)} could not be read." if names else "No script of the player's was found in the project."
    if not any(each.field == "gravity" for each in offers):
        for setting in [each for each in scripts.named(v.GRAVITY) if each.formula and scripts.value(each) is None][:1]:
            yield f"The script has its own gravity, which could not be worked out. {setting.source}"
    offered = {each.component for each in offers}
    moves = [
        spec_of(Preset, key).label
        for key, words in v.MOVE_WORDS.items()
        if key not in offered and scripts.named((rf"\w*({words})\w*",))
    ]
    if moves:
        yield f"The scripts also mention {listed(moves)}, but give no plain number for that."
