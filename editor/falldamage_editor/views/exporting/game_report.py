"""The command that writes the report on the whole game."""

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from falldamage_editor.state.workspace import Workspace
from falldamage_editor.widgets import dialogs
from falldamage_editor.widgets.text_field import finish_typing


def write_game_report(parent: QWidget, workspace: Workspace) -> None:
    """Asks where to save it and what to compare it with, and offers to open the page."""
    if not finish_typing():
        return
    if not (workspace.preset.levels and workspace.judge_game):
        dialogs.tell(parent, "There is no level to report on.", "Open a level or a folder of levels under Level first.")
        return
    from falldamage_editor.views.exporting.report_dialog import ReportDialog  # the first window does not wait for it

    settings: QSettings | None = getattr(parent.window(), "settings", None)
    ReportDialog(parent.window(), workspace, settings).open()
