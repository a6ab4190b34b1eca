"""What each layer, value, class, texture or node of the level is taken for: as a table, and as fields on its card."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex

from falldamage import LandingModifier, Preset
from falldamage.editing.lists import ready_modifiers, with_modifier
from falldamage.levels.level import Part
from falldamage.model.fields import FieldSpec
from falldamage.model.levels import Role
from falldamage.model.modifiers import Applies
from falldamage.model.units import METRES, Units
from falldamage_editor.state.bindings import Binding
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.widgets.basics import column
from falldamage_editor.widgets.choice import Choice, Options
from falldamage_editor.widgets.colors import colors
from falldamage_editor.widgets.form import Form
from falldamage_editor.widgets.table import Column, Table
from falldamage_editor.widgets.view import View

NAMES = {
    Role.WATER: "Water",
    Role.KILL: "Kill",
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


def origin_of_role(state: LevelState, part: Part) -> str:
    kind = _KINDS.get(part.kind, part.kind) or "part"
    if _is_corrected(state, part):
        return f"You have set the role of this {kind}. The guess was {NAMES[part.role]}."
    if part.assumed:
        return f"Nothing in the file says what this {kind} is, so its role is only assumed."
    return f"The role of this {kind} was guessed from the level file."


def _is_corrected(state: LevelState, part: Part) -> bool:
    return part.key in getattr(state.open_level.settings, "roles", {})


def _role(state: LevelState, index: int) -> Role:
    level, settings, survey = state.open_level.level, state.open_level.settings, state.open_level.survey
    assert level and settings
    surveyed = survey and survey.level is level and state.open_level.settled
    return survey.roles[index] if survey and surveyed else level.roles(settings)[index]


def _surface(state: LevelState, index: int) -> str:
    level, settings, survey = state.open_level.level, state.open_level.settings, state.open_level.survey
    assert level and settings
    return settings.surfaces.get(
        level.parts[index].key, survey.modifiers[index] if survey and survey.level is level else ""
    )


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


def _bindings(state: LevelState, chosen: Callable[[], list[int]]) -> tuple[Binding, Binding]:
    """The role and the surface of some parts. They show the first part's, and set all."""
    open_level = state.open_level

    def parts() -> list[Part]:
        return [open_level.level.parts[index] for index in chosen()] if open_level.level else []

    def set_role(role: Role) -> None:
        """Choosing the guess again forgets the correction, unless the survey would go by a surface's name instead."""
        keys, roles = {part.key for part in parts()}, getattr(open_level.settings, "roles", {})
        kept = {key: each for key, each in roles.items() if key not in keys}
        new = {part.key: role for part in parts() if part.role != role or part.key not in roles}
        open_level.edit("Change Role", roles=kept | new)

    def set_surface(name: str) -> None:
        surfaces = getattr(open_level.settings, "surfaces", {})
        open_level.edit_within(
            _with_surface(state, name), "Change Surface", surfaces=surfaces | {part.key: name for part in parts()}
        )

    return (
        Binding(_ROLE, lambda: _role(state, chosen()[0]), set_role),
        Binding(_SURFACE, lambda: _surface(state, chosen()[0]), set_surface),
    )


class PartFields(Form):
    """For the selected part."""

    def __init__(self, state: LevelState) -> None:
        super().__init__()
        self.state = state
        role, surface = _bindings(state, lambda: [state.selection.part or 0])
        self.add("role", role, list(NAMES.items()))
        self.add("surface", surface, [])

    def refresh(self, units: Units = METRES) -> None:
        self.rows["surface"].field.set_options(_surface_options(self.state))
        super().refresh(units)


class RolesPanel(View):
    def __init__(self, state: LevelState) -> None:
        super().__init__(state.workspace, "Roles")
        self.state = state
        self.order: list[int] = []
        """For each row, an index into the level's parts."""
        self._parts: tuple[Part, ...] = ()
        self._shown: object = None

        def muted(row: int) -> str:
            return colors().muted

        columns = [
            Column("Name", lambda row: self._part(row).key),
            Column("Kind", lambda row: _KINDS.get(kind := self._part(row).kind, kind), "IntGrid value", muted),
            Column("Pieces", lambda row: f"{self._part(row).count:,}", "888,888", muted),
            Column(
                "Role", self._role_text, "No Fall Damage (yours) ▾", self._role_color, lambda row: self._editor(row, 0)
            ),
            Column("Surface", self._surface_text, "Deep Snow ▾", editor=lambda row: self._editor(row, 1)),
        ]
        self.table = Table("Roles", columns)
        self.table.clicked.connect(self._clicked)
        self.table.refused.connect(self.workspace.message)
        self.setLayout(column(self.table, margins=(8, 0, 8, 4)))
        state.changed.connect(self._changed)

    def refresh(self) -> None:
        open_level, options = self.state.open_level, _surface_options(self.state)
        level = open_level.level if open_level.settings else None
        if self._shown != (now := (level, open_level.phase, open_level.settings, options, colors())):
            self._shown, self._parts = now, level.parts if level else ()
            self.order = sorted(range(len(self._parts)), key=lambda at: list(NAMES).index(self._parts[at].role))
            self.table.show_rows(len(self.order))

    def _part(self, row: int) -> Part:
        return self._parts[self.order[row]]

    def _role_text(self, row: int) -> str:
        part = self._part(row)
        origin = " (yours)" if _is_corrected(self.state, part) else " (assumed)" * part.assumed
        return f"{NAMES[_role(self.state, self.order[row])]}{origin} ▾"

    def _role_color(self, row: int) -> str:
        return colors().muted if _role(self.state, self.order[row]) is Role.IGNORE else colors().text

    def _surface_text(self, row: int) -> str:
        return f"{_surface(self.state, self.order[row]) or _NO_SURFACE} ▾"

    def _clicked(self, index: QModelIndex) -> None:
        table = self.table
        is_alone = table.selected_rows() == [index.row()] and table.state() == table.State.NoState
        if table.columns[index.column()].editor and is_alone:
            table.edit(index)

    def _editor(self, row: int, which: int) -> Choice:
        """It sets every selected row."""
        parts = [self.order[each] for each in (row, *self.table.selected_rows())]
        options: Options = _surface_options(self.state) if which else list(NAMES.items())
        return Choice(_bindings(self.state, lambda: parts)[which], options)
