"""Picks whose rule judges the drop and the level: the designer's settings, or a classic game."""

from falldamage.games.catalog import GAMES
from falldamage.model.fields import FieldSpec
from falldamage_editor.bindings import Binding
from falldamage_editor.widgets.basics import tip
from falldamage_editor.widgets.choice import Choice
from falldamage_editor.workspace import Workspace

_SPEC = FieldSpec("Judged by", "Your settings, or a classic game's own rule, tick by tick.")


class JudgeChoice(Choice):
    def __init__(self, workspace: Workspace) -> None:
        options = [(None, "Your settings"), *((key, game.title) for key, game in GAMES.items())]
        super().__init__(Binding(_SPEC, lambda: workspace.game, workspace.set_game), options)
        self.setToolTip(tip(_SPEC.help))
