"""What each part of the level is taken for, and the fields that change it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from falldamage import LandingModifier, Preset
from falldamage.editing.gates import without_gates
from falldamage.editing.level_settings import SettingKey
from falldamage.editing.lists import ready_modifiers, with_modifier
from falldamage.levels.level import REGION, Part
from falldamage.levels.part_rows import PartRow, shared_rows, with_choice
from falldamage.levels.placing import bounce_of
from falldamage.levels.regions import parts_with_regions
from falldamage.model.fields import FieldSpec, spec_of
from falldamage.model.levels import LevelSettings, Role, setting_name
from falldamage.model.modifiers import Applies
from falldamage.model.units import Units
from falldamage_editor.state.bindings import Binding
from falldamage_editor.state.level.bindings import OnRelease
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.priced import is_survey_of
from falldamage_editor.views.level.panels.gate_words import gate_role, why_gate
from falldamage_editor.widgets.choice import Options
from falldamage_editor.widgets.form import Form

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
_SCOPE = FieldSpec(
    "Set for", "Where the next role, surface or bounce height that you choose holds, for every part of that name."
)
NO_SURFACE = "None"


class InUse(NamedTuple):
    role: Role
    surface: str
    bounce: tuple[float, bool] | None = None
    """For a bounce: its height, and whether that is a guess."""
    gate: str = ""
    """For a gate, or a door that counts as open: what is said in place of its role."""


def in_use_of(state: LevelState) -> dict[str, InUse]:
    """By the key of each part. The survey knows what a surface's name does to a role, but lags behind an edit."""
    open_level = state.open_level
    level, settings, survey = open_level.level, open_level.settings, open_level.survey
    if not (level and settings):
        return {}
    surveyed = {}
    if survey and is_survey_of(survey, level):
        rows = zip(survey.level.parts, survey.roles, survey.modifiers, strict=True)
        surveyed = {part.key: (role, surface) for part, role, surface in rows}
    is_current, air = open_level.settled and not open_level.is_outdated, getattr(open_level.inputs, "air", None)
    found, gates = {}, state.placing.gates
    for part in parts_of(state):
        role, surface = surveyed.get(part.key, (None, ""))
        role = role if role and is_current else part.saved_in(settings.roles) or part.role
        saved = part.saved_in(settings.surfaces)
        bounce = bounce_of(part, settings, air.jump_height if air else 0) if role is Role.BOUNCE else None
        found[part.key] = InUse(role, surface if saved is None else saved, bounce, gate_role(gates, part.key, role))
    return found


def bounce_text(state: LevelState, in_use: InUse) -> str:
    if in_use.bounce is None:
        return ""
    height, is_guessed = in_use.bounce
    return state.workspace.preset.units.length(height) + " (guess)" * is_guessed


def parts_of(state: LevelState) -> tuple[Part, ...]:
    level, settings = state.open_level.level, state.open_level.settings
    return parts_with_regions(level, settings) if level and settings else ()


def kind_of(part: Part) -> str:
    return _KINDS.get(part.kind, part.kind) or "part"


def is_corrected(state: LevelState, part: Part) -> bool:
    return part.saved_in(getattr(state.open_level.settings, "roles", {})) is not None


def is_shared(state: LevelState, part: Part) -> bool:
    """Whether its role was set for all levels, or for those of a pattern."""
    settings = state.open_level.settings
    key = next((key for key in part.keys if settings and key in settings.roles), None)
    return settings is not None and key is not None and setting_name("roles", key) in settings.for_all


def why_role(state: LevelState, part: Part, role: Role) -> str:
    """Why a part has its role, as a clause."""
    if why := why_gate(state.placing.gates, part.key):
        return why
    reason = part.reason or ("nothing in the file says what it is" if part.assumed else "the level file suggests it")
    if is_corrected(state, part):
        where = " for other levels too" * is_shared(state, part)
        return f"you set it{where}. The guess was {NAMES[part.role]}, because {reason}"
    return reason if role is part.role else "it has a surface"


def origin_of_role(state: LevelState, part: Part) -> str:
    """For a part's card."""
    role = in_use_of(state).get(part.key, InUse(part.role, "")).role
    text = f"This {kind_of(part)} has the role {NAMES[role]}, because {why_role(state, part, role)}."
    row = next((row for row in shared_rows(parts_of(state)) if part in row.parts), None)
    if row and len(row.parts) > 1:
        text += f" To change all {row.copies:,} copies, use the row {row.name} under Roles."
    return text


def story_of_region(state: LevelState, name: str) -> str:
    """For a region's card."""
    part = next(part for part in parts_of(state) if part.key == name)
    role, surface, _, gate = in_use_of(state)[name]
    text = f"It has the role {NAMES[role]}, because {why_role(state, part, role)}."
    if gate:
        text = "It is a gate." if state.placing.gates.points_of(name) else "It is a gate that you opened."
    elif role is Role.IGNORE:
        text = f"The floors in it are {surface}." if surface else "It does nothing until it has a role or a surface."
    return text + f" All {part.count:,} regions of this name share that." * (part.kind == REGION and part.count > 1)


def _own_surfaces(state: LevelState) -> Sequence[str]:
    return state.workspace.preset.modifier_names_of(getattr(state.open_level.entry, "variant", None))


def _new_surfaces(state: LevelState) -> dict[str, LandingModifier]:
    """The ready-made ones that the preset does not have yet."""
    ready = [each for each in ready_modifiers(1) if each.applies is Applies.SURFACE]
    return {each.name: each for each in ready if each.name not in _own_surfaces(state)}


def surface_options(state: LevelState) -> Options:
    own, new = _own_surfaces(state), _new_surfaces(state)
    return [("", NO_SURFACE), *((name, name) for name in own), *((name, f"{name} (new)") for name in new)]


def role_options(in_use: InUse) -> Options:
    """A gate is listed as what it is now. Choosing a role ends that."""
    return [*[(in_use.gate, in_use.gate)] * bool(in_use.gate), *NAMES.items()]


def _with_surface(state: LevelState, name: str) -> Preset:
    """The preset, with this ready-made surface added if it lacks it."""
    preset, variant = state.workspace.preset, getattr(state.open_level.entry, "variant", None)
    if (modifier := _new_surfaces(state).get(name)) is None:
        return preset
    for_all = with_modifier(preset, None, modifier)
    return for_all if name in for_all.modifier_names_of(variant) else with_modifier(preset, variant, modifier)


def part_bindings(state: LevelState, chosen: Callable[[], list[PartRow]]) -> tuple[Binding, Binding, Binding]:
    """The role, the surface and the bounce height of some rows. They show the first row's, and set all in one step."""
    open_level, sharing = state.open_level, state.sharing

    def first() -> InUse:
        return in_use_of(state).get(chosen()[0].parts[0].key if chosen() else "", InUse(Role.IGNORE, ""))

    def keys(name: str, rows: Sequence[PartRow]) -> list[SettingKey]:
        """Choosing what a row has already still gives that to the other levels."""
        return [(name, row.key) for row in rows]

    def set_role(role: Role | str) -> None:
        """Choosing the guess again forgets the correction. With none to forget, it confirms the guess."""
        if not isinstance(role, Role):  # it stays a gate
            return
        saved, in_use = getattr(open_level.settings, "roles", {}), in_use_of(state)
        shown = [(part, in_use[part.key].role) for part in parts_of(state)]
        parts = [part for row in chosen() for part in row.parts]
        without = with_choice(saved, chosen(), None, shown)
        forgets = without != saved and all(part.role is role and not part.saved_in(without) for part in parts)
        roles = without if forgets else with_choice(saved, chosen(), role, shown)
        gates = without_gates(state.placing.gates.saved, [] if role is Role.MOVING else parts)  # a lift keeps its keys
        sharing.edit(state.workspace.preset, "Change Role", keys("roles", chosen()), roles=roles, gates=gates)

    def set_surface(name: str) -> None:
        saved, in_use = getattr(open_level.settings, "surfaces", {}), in_use_of(state)
        surfaces = with_choice(saved, chosen(), name, [(part, in_use[part.key].surface) for part in parts_of(state)])
        sharing.edit(_with_surface(state, name), "Change Surface", keys("surfaces", chosen()), surfaces=surfaces)

    def own_height() -> float | None:
        return chosen()[0].parts[0].saved_in(getattr(open_level.settings, "bounces", {})) if chosen() else None

    def set_height(height: float | None) -> None:
        saved, in_use = getattr(open_level.settings, "bounces", {}), in_use_of(state)
        shown = [(part, bounce[0]) for part in parts_of(state) if (bounce := in_use[part.key].bounce)]
        springs = [row for row in chosen() if in_use[row.parts[0].key].bounce]
        bounces = with_choice(saved, springs, height, shown)
        sharing.edit(state.workspace.preset, "Change Bounce Height", keys("bounces", springs), bounces=bounces)

    return (
        Binding(_ROLE, lambda: first().gate or first().role, set_role),
        Binding(_SURFACE, lambda: first().surface, set_surface),
        OnRelease(state, spec_of(LevelSettings, "bounce_height"), own_height, set_height),
    )


def add_scope_row(form: Form, state: LevelState) -> None:
    form.add("scope", Binding(_SCOPE, lambda: state.sharing.scope, state.sharing.choose), [])


def show_scope_row(form: Form, state: LevelState) -> bool:
    """Only where there is a choice, which it returns."""
    choices, row = state.sharing.choices, form.rows["scope"]
    row.field.set_options(choices)
    row.set_visible(len(choices) > 1)
    return row.visible


class PartFields(Form):
    """For the selected part alone, and not for its copies."""

    def __init__(self, state: LevelState, key: Callable[[], str] | None = None, name: Binding | None = None) -> None:
        """A region's card gives the `key` of its part, and a field for its `name`."""
        super().__init__()
        self.state = state
        self._key = key or (lambda: getattr(state.selection.target, "key", ""))

        def selected() -> list[PartRow]:
            return shared_rows(part for part in parts_of(state) if part.key == self._key())

        role, surface, height = part_bindings(state, selected)
        if name:
            self.add("name", name)
        else:  # a region belongs to the level that it is drawn in
            add_scope_row(self, state)
        self.add("role", role, list(NAMES.items()))
        self.add("surface", surface, [])
        self.add("height", height)
        for each in self.rows.values():  # a card has no room for another line
            each.field.refused.disconnect(each.explain)
            each.field.refused.connect(lambda cause: state.workspace.message.emit(cause) if cause else None)

    def refresh(self, units: Units | None = None) -> None:
        in_use = in_use_of(self.state).get(self._key(), InUse(Role.IGNORE, ""))
        self.rows["surface"].set_visible(in_use.bounce is None)
        self.rows["height"].set_visible(in_use.bounce is not None)
        self.rows["height"].field.setPlaceholderText(bounce_text(self.state, in_use))
        self.rows["role"].field.set_options(role_options(in_use))
        self.rows["surface"].field.set_options(surface_options(self.state))
        if "scope" in self.rows:
            show_scope_row(self, self.state)
        super().refresh(units or self.state.workspace.preset.units)
