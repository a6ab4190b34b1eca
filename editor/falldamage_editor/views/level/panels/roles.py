"""What each layer, value, class, texture or node of the level is taken for: as a table, and as fields on its card."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtGui import QResizeEvent

from falldamage import LandingModifier, Preset
from falldamage.editing.lists import ready_modifiers, with_modifier
from falldamage.levels.level import Part
from falldamage.levels.part_rows import PartRow, shared_rows, with_choice, with_odd_copies
from falldamage.model.fields import FieldSpec
from falldamage.model.levels import Role
from falldamage.model.modifiers import Applies
from falldamage.model.units import METRES, Units
from falldamage_editor.state.bindings import Binding
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.views.level.panels.choice_table import ChoiceTable
from falldamage_editor.widgets.basics import Paragraph, column
from falldamage_editor.widgets.choice import Choice, Options
from falldamage_editor.widgets.colors import colors
from falldamage_editor.widgets.form import Form
from falldamage_editor.widgets.keys import with_key_names
from falldamage_editor.widgets.table import Column
from falldamage_editor.widgets.view import View

NAMES = {
    Role.WATER: "Water",
    Role.KILL: "Kill",
    Role.BOUNCE: "Bounce",
    Role.LADDER: "Ladder",
    Role.MOVING: "Moving",
    Role.NO_FALL_DAMAGE: "No Fall Damage",
    Role.ONE_WAY: "One-way",
    Role.SOLID: "Solid",
    Role.IGNORE: "Ignore",
}
"""The rare ones first, since the table lists its rows in this order."""
_KINDS = {"value": "IntGrid value", "class": "entity class"}
_ROLE = FieldSpec("Role", "What the player meets here.")
_SURFACE = FieldSpec(
    "Surface", "What softens a fall onto it. Its numbers are under Landing Modifiers in the Inspector."
)
_NO_SURFACE = "None"
_MOST_FOR_NAMES = 0.36  # of the width


class _InUse(NamedTuple):
    role: Role
    surface: str


def _in_use(state: LevelState) -> dict[str, _InUse]:
    """By the key of each part. The survey knows what a surface's name does to a role, but lags behind an edit."""
    open_level = state.open_level
    level, settings, survey = open_level.level, open_level.settings, open_level.survey
    if not (level and settings):
        return {}
    survey = survey if survey and survey.level is level else None
    roles = survey.roles if survey and open_level.settled and not open_level.is_outdated else level.roles(settings)
    guessed = survey.modifiers if survey else [""] * len(roles)
    return {
        part.key: _InUse(role, surface if (saved := part.saved_in(settings.surfaces)) is None else saved)
        for part, role, surface in zip(level.parts, roles, guessed, strict=True)
    }


def _parts(state: LevelState) -> tuple[Part, ...]:
    return state.open_level.level.parts if state.open_level.level and state.open_level.settings else ()


def _kind(part: Part) -> str:
    return _KINDS.get(part.kind, part.kind) or "part"


def _is_corrected(state: LevelState, part: Part) -> bool:
    return part.saved_in(getattr(state.open_level.settings, "roles", {})) is not None


def _why(state: LevelState, part: Part, role: Role) -> str:
    """Why a part has its role, as a clause."""
    reason = part.reason or ("nothing in the file says what it is" if part.assumed else "the level file suggests it")
    if _is_corrected(state, part):
        return f"you set it. The guess was {NAMES[part.role]}, because {reason}"
    return reason if role is part.role else "it has a surface"


def origin_of_role(state: LevelState, part: Part) -> str:
    """For a part's card."""
    role = _in_use(state).get(part.key, _InUse(part.role, "")).role
    text = f"This {_kind(part)} has the role {NAMES[role]}, because {_why(state, part, role)}."
    row = next((row for row in shared_rows(_parts(state)) if part in row.parts), None)
    if row and len(row.parts) > 1:
        text += f" To change all {row.copies:,} copies, use the row {row.name} under Roles."
    return text


def _own_surfaces(state: LevelState) -> Sequence[str]:
    return state.workspace.preset.modifier_names_of(getattr(state.open_level.entry, "variant", None))


def _new_surfaces(state: LevelState) -> dict[str, LandingModifier]:
    """The ready-made ones that the preset does not have yet."""
    ready = [each for each in ready_modifiers(1) if each.applies is Applies.SURFACE]
    return {each.name: each for each in ready if each.name not in _own_surfaces(state)}


def _surface_options(state: LevelState) -> Options:
    own, new = _own_surfaces(state), _new_surfaces(state)
    return [("", _NO_SURFACE), *((name, name) for name in own), *((name, f"{name} (new)") for name in new)]


def _with_surface(state: LevelState, name: str) -> Preset:
    """The preset, with this ready-made surface added if it lacks it."""
    preset, variant = state.workspace.preset, getattr(state.open_level.entry, "variant", None)
    if (modifier := _new_surfaces(state).get(name)) is None:
        return preset
    for_all = with_modifier(preset, None, modifier)
    return for_all if name in for_all.modifier_names_of(variant) else with_modifier(preset, variant, modifier)


def _bindings(state: LevelState, chosen: Callable[[], list[PartRow]]) -> tuple[Binding, Binding]:
    """The role and the surface of some rows. They show the first row's, and set all in one undo step."""
    open_level = state.open_level

    def first() -> _InUse:
        return _in_use(state).get(chosen()[0].parts[0].key if chosen() else "", _InUse(Role.IGNORE, ""))

    def set_role(role: Role) -> None:
        """Choosing the guess again forgets the correction. With none to forget, it confirms the guess."""
        saved, in_use = getattr(open_level.settings, "roles", {}), _in_use(state)
        shown = [(part, in_use[part.key].role) for part in _parts(state)]
        parts = [part for row in chosen() for part in row.parts]
        without = with_choice(saved, chosen(), None, shown)
        forgets = without != saved and all(part.role is role and not part.saved_in(without) for part in parts)
        open_level.edit("Change Role", roles=without if forgets else with_choice(saved, chosen(), role, shown))

    def set_surface(name: str) -> None:
        saved, in_use = getattr(open_level.settings, "surfaces", {}), _in_use(state)
        surfaces = with_choice(saved, chosen(), name, [(part, in_use[part.key].surface) for part in _parts(state)])
        open_level.edit_within(_with_surface(state, name), "Change Surface", surfaces=surfaces)

    return Binding(_ROLE, lambda: first().role, set_role), Binding(_SURFACE, lambda: first().surface, set_surface)


class PartFields(Form):
    """For the selected part alone, and not for its copies."""

    def __init__(self, state: LevelState) -> None:
        super().__init__()
        self.state = state

        def selected() -> list[PartRow]:
            key = getattr(state.selection.target, "key", None)
            return shared_rows(part for part in _parts(state) if part.key == key)

        role, surface = _bindings(state, selected)
        self.add("role", role, list(NAMES.items()))
        self.add("surface", surface, [])

    def refresh(self, units: Units = METRES) -> None:
        self.rows["surface"].field.set_options(_surface_options(self.state))
        super().refresh(units)


class RolesPanel(View):
    def __init__(self, state: LevelState) -> None:
        super().__init__(state.workspace, "Roles")
        self.state = state
        self.rows: list[PartRow] = []
        self._in_use: dict[str, _InUse] = {}
        self._cache = Cache()

        columns = [
            Column("Name", self._name, "Name"),
            Column("Copies", lambda row: f"{count:,}" if (count := self.rows[row].copies) > 1 else "", "8,888"),
            Column("Role", self._role_text, "Solid ▾", self._role_color, lambda row: self._editor(row, 0)),
            Column("Surface", self._surface_text, "None ▾", editor=lambda row: self._editor(row, 1)),
            Column(
                "Why", lambda row: _why(state, self._part(row), self._now(row).role), color=lambda row: colors().muted
            ),
        ]
        self.table = ChoiceTable("Roles", columns)
        self.table.refused.connect(lambda cause: self.workspace.message.emit(cause) if cause else None)
        self.table.selectionModel().selectionChanged.connect(lambda *_: self._tell_of_row())
        self.about = Paragraph()
        self.setLayout(column(self.table, self.about, margins=(8, 0, 8, 4), spacing=4))
        state.changed.connect(self._changed)

    def refresh(self) -> None:
        open_level, table = self.state.open_level, self.table
        now = (open_level.level, open_level.phase, open_level.settings, _surface_options(self.state), colors())
        if not self._cache.is_new("rows", now):
            return
        before, selected = self._keys(), [self.rows[row].key for row in table.selected_rows()]
        self._in_use = _in_use(self.state)
        groups = sorted(shared_rows(_parts(self.state)), key=lambda row: list(NAMES).index(row.parts[0].role))
        self.rows = [row for group in groups for row in with_odd_copies(group, self._in_use)]
        table.show_rows(len(self.rows))
        if self._keys() != before:  # an odd copy has come or gone, and has moved the rows below it
            column = max(table.currentIndex().column(), 0)
            table.deselect()
            table.select_rows([row for row, key in enumerate(self._keys()) if key in selected], column)
        self._fit_columns()
        self._tell_of_row()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()

    def _fit_columns(self) -> None:
        """The reasons get all the room that the other columns can spare."""
        rows, table = range(len(self.rows)), self.table
        table.show_columns({"Copies": any(row.copies > 1 for row in self.rows)})
        texts = {"Name": self._name, "Role": self._role_text, "Surface": self._surface_text}
        width = table.fontMetrics().horizontalAdvance
        table.fit_columns({title: max({*map(text, rows)}, key=width, default="") for title, text in texts.items()})
        table.setColumnWidth(0, min(table.columnWidth(0), int(self.width() * _MOST_FOR_NAMES)))

    def _tell_of_row(self) -> None:
        """In full, since the table may have cut its name and its reason short."""
        selected = [row for row in self.table.selected_rows() if row < len(self.rows)]
        if len(selected) == 1:
            row, part, role = self.rows[selected[0]], self._part(selected[0]), self._now(selected[0]).role
            pieces = f"{row.count:,} {'piece' if row.count == 1 else 'pieces'}"
            source = "" if row.key == part.copy_of else f" of {part.copy_of}"
            what = f"{row.copies:,} copies{source}" if row.copies > 1 else f"This {_kind(part)}"
            text = f"{row.key}: {NAMES[role]}, because {_why(self.state, part, role)}. {what}: {pieces}."
        elif selected:
            text = f"Click the Role or Surface of one of these {len(selected):,} rows, or press Enter, to set them all."
        else:
            text = with_key_names("Select several rows with {Ctrl} or Shift to set them together.")
        self.about.setText(text)

    def _name(self, row: int) -> str:
        return "    ↳ " * self.rows[row].is_odd_copy + self.rows[row].name

    def _keys(self) -> list[str]:
        return [row.key for row in self.rows]

    def _part(self, row: int) -> Part:
        return self.rows[row].parts[0]

    def _now(self, row: int) -> _InUse:
        return self._in_use[self._part(row).key]

    def _role_text(self, row: int) -> str:
        part = self._part(row)
        origin = " (yours)" if _is_corrected(self.state, part) else " (assumed)" * part.assumed
        return f"{NAMES[self._now(row).role]}{origin} ▾"

    def _role_color(self, row: int) -> str:
        return colors().muted if self._now(row).role is Role.IGNORE else colors().text

    def _surface_text(self, row: int) -> str:
        return f"{self._now(row).surface or _NO_SURFACE} ▾"

    def _editor(self, row: int, which: int) -> Choice:
        """It sets every selected row."""
        rows = [self.rows[each] for each in dict.fromkeys((row, *self.table.selected_rows()))]
        options: Options = _surface_options(self.state) if which else list(NAMES.items())
        return Choice(_bindings(self.state, lambda: rows)[which], options)
