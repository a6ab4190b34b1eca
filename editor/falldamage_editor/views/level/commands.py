"""What the card's buttons, the menus and the keys do with the selection."""

from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QWidget

from falldamage import AirMove, InputError, Preset
from falldamage.export.positions import position_text
from falldamage.levels.locks import PlacedGate
from falldamage.levels.ways.finding import Finding, accept
from falldamage.model.building import changed
from falldamage.model.edit import with_component
from falldamage.model.moves import as_a_cure
from falldamage.model.units import tidy
from falldamage.simulation.player import Use
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.targets import GateTarget, MarkerKind, MarkerTarget, PartTarget
from falldamage_editor.widgets import dialogs
from falldamage_editor.widgets.basics import column, label


def selected_position(state: LevelState) -> str:
    survey, point = state.open_level.survey, state.selection.point
    return position_text(survey, point) if survey and point is not None else ""


def copy_position(state: LevelState) -> None:
    if position := selected_position(state):
        QGuiApplication.clipboard().setText(position)
        state.workspace.message.emit(f"Copied {position}, in the level's own coordinates.")


def toggle_accepted(parent: QWidget, state: LevelState) -> None:
    finding, survey = state.selection.finding, state.open_level.survey
    if finding is None or survey is None:
        return
    example = "It is only scenery." if finding.id == "level-incomplete" else "It is a secret, and has a teleporter."
    note = QLineEdit(maxLength=2000, placeholderText=example)
    note.setAccessibleName("Note")
    until = "" if finding.cost is None else " until its cost rises"
    verdict = " The level is then judged without what is missing." * (finding.id in ("level-incomplete", "point-lost"))
    about = label(f"It moves to Accepted, and checks pass over it{until}.{verdict}", "muted", wrap=True)
    question = column(label(f"{finding.title}: why is it meant?"), note, about)
    if (finding.accepted or dialogs.confirm(parent, "Accept Finding", question)) and (
        settings := state.open_level.settings
    ):
        kept = tuple(each for each in settings.accepted if each != finding.accepted)
        added = () if finding.accepted else (accept(finding, survey.frame, note.text().strip()),)
        state.open_level.try_edit("Accept Finding" if added else "Reopen Finding", accepted=kept + added)


def send_to_routes(state: LevelState) -> None:
    from falldamage.levels.ways.way import as_route  # SciPy loads only once there is a level

    workspace, settings, name = state.workspace, state.open_level.settings, state.selection.way_name or "cheapest"
    if settings is None or (way := getattr(state.assessing.assessment, name, None)) is None:
        return
    routes = workspace.preset.routes
    try:
        level = settings.room or Path(settings.path).stem
        route = as_route(way, workspace.preset, settings, f"{name.title()} way in {level[:150]}")
        if route not in routes:
            workspace.document.set(("routes",), routes := (*routes, route), "Send to Routes")
    except InputError as error:
        workspace.message.emit(str(error))
    else:
        workspace.reveal.emit(("routes", routes.index(route)))


def use_needed_jump(state: LevelState) -> None:
    surprise = state.selection.surprise
    if (cure := surprise.explanation if surprise else state.selection.finding) and cure.jump_height:
        height = tidy(cure.jump_height)

        def raised(character: Preset) -> Preset:
            return changed(character, air_move=changed(character.air_move or AirMove(), jump_height=height))

        state.workspace.edit_character(raised, "Change Jump Height")


def add_move(state: LevelState, use: Use) -> None:
    def with_move(character: Preset) -> Preset:
        if use is Use.AIR_JUMP:
            air = character.air_move or AirMove()
            return changed(character, air_move=changed(air, air_jumps=air.air_jumps + 1))
        (key,) = use.fields
        return with_component(character, key, as_a_cure(key, character.character_motor.height))

    state.workspace.edit_character(with_move, f"Add {use.labels[0]}")


def add_as_link(state: LevelState) -> None:
    if surprise := state.selection.surprise:
        state.placing.add_link(surprise.link)


def remove_marker(state: LevelState) -> None:
    if isinstance(marker := state.selection.target, MarkerTarget) and state.placing.can_remove(marker):
        state.selection.select(None)
        state.placing.remove(marker)
    elif (part := state.selection.gate) and state.placing.gates.can_remove(part):
        state.placing.gates.forget(part)


def selected_part(state: LevelState) -> str | None:
    """The key of the selected part, gate or region."""
    match state.selection.target:
        case PartTarget(key) | GateTarget(key):
            return key
        case MarkerTarget(MarkerKind.REGION, index):
            return state.placing.regions.saved[index].name
    return None


def select_region(state: LevelState, name: str) -> None:
    names = [region.name for region in state.placing.regions.saved]
    state.selection.select(MarkerTarget(MarkerKind.REGION, names.index(name)))


def finish_gate(state: LevelState) -> None:
    if gate := state.placing.finish_gate():
        state.selection.go_to(gate)  # its card may open over it
    else:
        state.workspace.message.emit("A gate needs a key. Click one, or press Escape.")


def shut_gates(state: LevelState, finding: Finding) -> list[PlacedGate]:
    """Those that a finding blames, and that have not been opened since."""
    answered, gates = state.assessing.answered, state.placing.gates
    blamed = (answered.survey.locks.gates[row] for row in finding.gates) if answered else ()
    return [gate for gate in blamed if gates.points_of(gate.name)]


def open_gates_of_finding(state: LevelState) -> None:
    if (finding := state.selection.finding) and (gates := shut_gates(state, finding)):
        state.placing.gates.open([gate.name for gate in gates])
