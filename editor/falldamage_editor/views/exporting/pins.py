"""Whether an export can take the pins as the window has measured them, which spares it a second survey."""

from falldamage_editor.state.workspace import Workspace


def unmeasured_pins(workspace: Workspace) -> set[int] | None:
    """The rows of the drops whose pin is lost. None while `Workspace.measured` may still lack a pin's measure."""
    pinned_levels = {drop.ledge.level for drop in workspace.preset.drops if drop.ledge}
    if pinned_levels and (workspace.coverage.busy or not pinned_levels <= workspace.coverage.checked):
        return None
    lost = (each.place for each in workspace.problems if each.id in ("pin-lost", "level-missing", "level-incomplete"))
    return {int(place[1]) for place in lost if place[0] == "drops"}
