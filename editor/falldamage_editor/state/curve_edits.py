"""One edit of the Damage Curve's points, whether it comes from the plot or from the Inspector's table."""

from collections.abc import Callable

from falldamage import DamageCurve
from falldamage.model.edit import with_value
from falldamage_editor.state.workspace import Workspace

CurveChange = Callable[[DamageCurve], tuple[DamageCurve, int | None]]
"""Gives the new curve and the row to select in it. It may raise an InputError."""


def edit_curve(workspace: Workspace, change: CurveChange, step: str) -> None:
    if curve := workspace.character.damage_curve:
        edited, row = change(curve)
        workspace.edit_character(lambda character: with_value(character, ("damage_curve",), edited), step)
        workspace.select_point(row)
