"""The cards of a gate, a key and a place to visit, and what gates add to the other cards."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from falldamage.analysis.way_steps import what_opens
from falldamage.editing.gates import needs_all, point_of
from falldamage.errors import quote
from falldamage.levels.markers import Gate
from falldamage.model.levels import Role
from falldamage.model.names import listed
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.targets import GateTarget, MarkerKind, MarkerTarget, Target
from falldamage_editor.views.level import commands
from falldamage_editor.views.level.palette import gate_color
from falldamage_editor.views.level.panels.card_contents import CardContents, CardRow
from falldamage_editor.views.level.panels.gate_words import keys_needed, why_gate
from falldamage_editor.views.level.panels.part_fields import in_use_of
from falldamage_editor.widgets.basics import STRETCH, boxed, column, flat_button, icon_button, row
from falldamage_editor.widgets.keys import with_key_names

_ROWS_IN_SIGHT = 4
_WIDEST_ROW = 320  # pixels


def gate_actions(state: LevelState) -> dict[str, tuple[Callable[[], object], str]]:
    """The buttons of these cards, each with its action and its help."""
    gates = state.placing.gates

    def on_part(action: Callable[[str], object]) -> Callable[[], object]:
        return lambda: action(part) if (part := commands.selected_part(state)) else None

    choose_keys, forget = on_part(state.placing.choose_gate), on_part(gates.forget)
    open_blocking = partial(commands.open_gates_of_finding, state)
    return {
        "Make It a Gate": (choose_keys, "Then click its keys. It is shut until the player has been at them all."),
        "Show Gate": (on_part(lambda part: state.selection.select(GateTarget(part))), "Its keys are on that card."),
        "Add Key": (choose_keys, "Then click each new key."),
        "Replace Keys": (choose_keys, "Then click its keys. A gate that you change needs all of them."),
        "Open It": (on_part(lambda part: gates.open([part])), "Count it as open from the start, with no keys."),
        "Shut It Again": (forget, "Go back to the keys that the level file gives it."),
        "Use the File's Guess": (forget, "Forget your keys, and go back to what the level file says."),
        "Remove Gate": (forget, "It is an ordinary part again."),
        "Show Region": (on_part(partial(commands.select_region, state)), "Rename, move or resize it."),
        "Open the Gate": (open_blocking, "Count it as open from the start."),
        "Open These Gates": (open_blocking, "Count them as open from the start."),
    }


def gate_contents(state: LevelState) -> CardContents | None:
    """None unless a gate, a key or a place to visit is selected."""
    match state.selection.target:
        case GateTarget(part):
            return _of_gate(state, part)
        case MarkerTarget(MarkerKind.KEY, index):
            return _of_key(state, index)
        case MarkerTarget(MarkerKind.PLACE, index):
            text = "Every way is meant to pass here. One that reaches a goal without it is listed as Place skipped."
            name = state.placing.gates.places[index].name
            return CardContents(f"Place to visit · {name}", gate_color(), text, ("Move", "Remove"))
    return None


def gate_buttons(state: LevelState, part: str) -> tuple[str, ...]:
    """For the card of a part or a region."""
    return ("Show Gate",) if state.placing.gates.has(part) else ("Make It a Gate",)


def _of_gate(state: LevelState, part: str) -> CardContents:
    gates = state.placing.gates
    region = ("Show Region",) * any(each.name == part for each in state.placing.regions.saved)
    if (gate := gates.by_part.get(part)) is None:
        counts = "moving from the start" if in_use_of(state)[part].role is Role.MOVING else "open"
        text = f"It counts as {counts}, because {why_gate(gates, part)}. If it waits for a key, make it a gate."
        return CardContents(f"Counts as open · {part}", gate_color(), text, ("Make It a Gate", *region))
    in_file = gates.in_file(part)
    if not gate.lock.openers:
        text = "You opened it, so it needs no key."
        text += f" It was a gate because {in_file.reason}." if in_file else ""
        ways_back = ("Shut It Again", "Add Key") if in_file else ("Add Key", "Remove Gate")
        return CardContents(f"Opened gate · {part}", gate_color(), text, (*ways_back, *region))
    can_change, numbers = needs_all(gate.lock), {point_of(key): index for index, key in enumerate(gates.keys)}
    keys = [MarkerTarget(MarkerKind.KEY, numbers[point]) for point in gates.points_of(part)]
    rows = tuple(CardRow(gates.keys[key.index].name, key, can_change) for key in keys)
    back = ("Use the File's Guess" if in_file else "Remove Gate",) * gate.is_own
    buttons = ("Add Key" if can_change else "Replace Keys", "Open It", *back, *region)
    return CardContents(f"Gate · {part}", gate_color(), _story_of_gate(state, gate), buttons, rows=rows)


def _story_of_gate(state: LevelState, gate: Gate) -> str:
    gates, open_level = state.placing.gates, state.open_level
    if gate.is_own:
        sentences = ["You chose its keys." if gates.in_file(gate.part) else "You made it a gate."]
    else:
        sentences = [f"{'This gate is a guess' if gate.is_guessed else 'Read from the level file'}: {gate.reason}."]
    if gate.is_own and (extent := gates.extent_of(gate.part)):
        sentences.append(extent + with_key_names(" If that was a slip, press {Ctrl+Z}."))
    survey = open_level.survey
    if survey and open_level.settled and all(each.name != gate.part for each in survey.locks.gates):
        sentences.append("For now it counts as open: Notes says why.")
    waits = "waits" if in_use_of(state)[gate.part].role is Role.MOVING else "is shut"
    return " ".join([*sentences, f"It {waits} until the player has been at {keys_needed(gate.lock)}:"])


def _of_key(state: LevelState, index: int) -> CardContents:
    gates = state.placing.gates
    opened, can_change = gates.opened_with(index), gates.can_change(index)
    text = "The player has it once they touch it, and it is never used up."
    if not can_change:
        names = listed([quote(gate.part) for gate in opened if not needs_all(gate.lock)], 3)
        text += f" It is not the only way to open {names}, so to change it use Replace Keys there."
    rows = tuple(CardRow(gate.part, GateTarget(gate.part)) for gate in opened)
    title, buttons = f"Key · {gates.keys[index].name}", ("Move", "Remove") * can_change
    return CardContents(title, gate_color(), f"{text} It is a key to:", buttons, rows=rows)


def with_gates_of_finding(state: LevelState, contents: CardContents) -> CardContents:
    finding = state.selection.finding
    parts = [gate.name for gate in commands.shut_gates(state, finding)] if finding else []
    if not parts:
        return contents
    rows = tuple(CardRow(f"Gate: {part}", GateTarget(part)) for part in parts)
    return contents._replace(
        buttons=("Open These Gates" if parts[1:] else "Open the Gate", *contents.buttons), rows=rows
    )


def with_visits(state: LevelState, contents: CardContents) -> CardContents:
    """For the card of a way. They are numbered as in the picture."""
    way, answered, gates = state.selection.way, state.assessing.answered, state.placing.gates
    if not (way and way.visits and answered):
        return contents
    locks, rows = answered.survey.locks, []
    for number, visit in enumerate(way.visits, 1):
        point = locks.keys[visit.key].point
        marker = gates.marker_at(point) or gates.marker_at(point, MarkerKind.PLACE)
        rows.append(CardRow(f"{number}. {visit.name}{what_opens(visit, locks)}", marker))
    return contents._replace(text=f"{contents.text} It visits, in order:", rows=tuple(rows))


class CardRows(QScrollArea):
    """A gate's keys, a key's gates or a way's visits. A click on one goes to it."""

    def __init__(self, state: LevelState) -> None:
        super().__init__(widgetResizable=True)
        self.state, self.rows = state, tuple[CardRow, ...]()
        self.setAccessibleName("Keys and gates")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_rows(self, rows: tuple[CardRow, ...]) -> None:
        self.setVisible(bool(rows))
        if rows == self.rows:
            return
        self.rows, lines = rows, column(spacing=0)
        for each in rows:
            text = self.fontMetrics().elidedText(each.text, Qt.TextElideMode.ElideRight, _WIDEST_ROW)
            line = row(flat_button(text, partial(self._go_to, each.target), "link", each.text), STRETCH, spacing=0)
            if each.can_remove and isinstance(each.target, MarkerTarget):
                line.insertWidget(1, icon_button("remove", f"Remove {each.text}", partial(self._remove, each.target)))
            lines.addLayout(line)
        if before := self.takeWidget():  # one of its buttons may be in the middle of its click
            before.deleteLater()
        self.setWidget(body := boxed(lines))
        self.setFixedHeight(body.sizeHint().height() * min(len(rows), _ROWS_IN_SIGHT) // max(len(rows), 1) + 2)

    def _go_to(self, target: Target | None) -> None:
        if target:
            self.state.selection.go_to(target)

    def _remove(self, key: MarkerTarget) -> None:
        self.state.placing.gates.replace_key(key.index, None, only_in=self.state.selection.gate)
