"""What the status bar says of the game: whether one is running, and whether it plays the saved rule."""

from typing import NamedTuple

from falldamage_editor.state.playtests.following import FollowedPlaytests
from falldamage_editor.state.shown_play import SAMPLE_CREDIT
from falldamage_editor.views.playtests.live_switch import LiveSwitch


class GameStatus(NamedTuple):
    text: str = ""
    detail: str = ""
    is_warning: bool = False


def game_status(playtests: FollowedPlaytests, live: LiveSwitch) -> GameStatus:
    overview, parts = playtests.overview, list[GameStatus]()
    if live.failure:
        parts.append(GameStatus("Live cannot export", live.failure, is_warning=True))
    elif live.is_on:
        parts.append(GameStatus("Live", "Each finished edit is exported at once."))
    if playtests.progress is not None:
        parts.append(GameStatus("Reading play-tests…"))
    if overview.shown and overview.shown.is_sample:
        parts.append(GameStatus(SAMPLE_CREDIT))
    if overview.running:
        parts.append(GameStatus("Game running", "A game is recording."))
    elif any(folder.config for folder in playtests.folders):
        parts.append(GameStatus("No game recording", "The game is closed or paused."))
    if overview.unsaved_rule:
        text = "Not on the saved rule" if overview.running else "Export is not the saved rule"
        parts.append(GameStatus(text, f"Its rule is not the saved one: {overview.unsaved_rule}.", is_warning=True))
    elif playtests.document.path is None and (live.is_on or (overview.running and playtests.folders)):
        parts.append(GameStatus("Rule not saved", "The preset has no file yet.", is_warning=True))
    return GameStatus(
        " · ".join(part.text for part in parts),
        "\n".join(part.detail for part in parts if part.detail),
        any(part.is_warning for part in parts),
    )
