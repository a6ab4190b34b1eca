"""The rows of the lists beside the level that tell of gates, of doors that count as open, and of places to visit."""

from falldamage_editor.state.level.gates import LevelGates
from falldamage_editor.state.level.targets import GateTarget, MarkerKind, MarkerTarget
from falldamage_editor.views.level.palette import gate_color
from falldamage_editor.views.level.panels.gate_words import gate_summary
from falldamage_editor.views.level.panels.place_list import PlaceRow
from falldamage_editor.widgets.colors import colors


def gate_rows(gates: LevelGates) -> list[PlaceRow]:
    rows = []
    for part, gate in gates.by_part.items():
        color = gate_color() if gate.lock.openers else colors().muted
        rows.append(PlaceRow(part, "Guess · " * gate.is_guessed + gate_summary(gate), color, GateTarget(part)))
    return rows


def open_door_rows(gates: LevelGates) -> list[PlaceRow]:
    return [
        PlaceRow(part, door.reason[:1].upper() + door.reason[1:], colors().muted, GateTarget(part))
        for part, door in gates.open_doors.items()
    ]


def place_rows(gates: LevelGates) -> list[PlaceRow]:
    if (survey := gates.open_level.survey) is None:
        return []
    rows = []
    for index, place in enumerate(gates.places):
        marker = MarkerTarget(MarkerKind.PLACE, index)
        rows.append(
            PlaceRow(place.name, f"At {survey.frame.place_in_words(gates.markers()[marker])}", gate_color(), marker)
        )
    return rows
