"""What the card says of the selection."""

from typing import NamedTuple

from falldamage.simulation.player import Use
from falldamage_editor.state.level.targets import Target


class CardRow(NamedTuple):
    """One of a gate's keys, of a key's gates, or of a way's visits."""

    text: str
    target: Target | None
    can_remove: bool = False


class CardContents(NamedTuple):
    title: str
    color: str
    text: str
    buttons: tuple[str, ...]
    cures: Use = Use.NOTHING
    rows: tuple[CardRow, ...] = ()
