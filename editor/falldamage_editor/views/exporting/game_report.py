"""Writes the report on the whole game from the window."""

from PySide6.QtWidgets import QWidget

from falldamage_editor.state.workspace import Workspace


def write_game_report(parent: QWidget, workspace: Workspace) -> None:
    """Asks where to save it and what to compare it with, and offers to open the page."""
    raise NotImplementedError
