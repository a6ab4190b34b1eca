"""How a level is measured and played: its scale, the character's size in it, and its starts, goals and links."""

from functools import partial
from pathlib import Path

from falldamage import Preset
from falldamage.editing.level_folders import pattern_title
from falldamage.editing.level_settings import SavedLevel
from falldamage.model.building import changed
from falldamage.model.fields import FieldSpec, Quantity, spec_of
from falldamage.model.levels import LeavesBy, LevelSettings, Up
from falldamage.model.names import listed
from falldamage.model.units import tidy
from falldamage_editor.state.bindings import Binding
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.bindings import OnRelease, level_binding
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.targets import MarkerKind
from falldamage_editor.views.level.character_dialog import set_up_button
from falldamage_editor.widgets.basics import STRETCH, Note, button, column, row, scrolling
from falldamage_editor.widgets.dialogs import refusals_to
from falldamage_editor.widgets.form import Form
from falldamage_editor.widgets.judge_choice import JudgeChoice
from falldamage_editor.widgets.name_choices import ModifiersChoice
from falldamage_editor.widgets.view import View

MOVES = {LeavesBy.STEP: "Stepping off", LeavesBy.RUN: "Running off", LeavesBy.JUMP: "Jumping off"}
_STEEP = [(False, "Slides on down"), (True, "Stops there")]
_IN_TILES = (None, Quantity.PLAIN, 0.05, 100)
_TALL = FieldSpec("Character in Tiles", "How tall the character is. This resizes the Character Motor.", *_IN_TILES)
_WIDE = FieldSpec("Width in Tiles", "How wide the character is. It falls down no narrower shaft.", *_IN_TILES)
_RESETS = {
    MarkerKind.START: "Use the File's Starts",
    MarkerKind.GOAL: "Use the File's Goals",
    MarkerKind.LINK: "Remove All Links",
    MarkerKind.REGION: "Remove All Regions",
}
_GATE_RESETS = {MarkerKind.GATE: "Use the File's Gates", MarkerKind.PLACE: "Remove All Places to Visit"}


def _size_in_tiles(state: LevelState, spec: FieldSpec, key: str, times: float, scaled: tuple[str, ...]) -> Binding:
    """The Character Motor's `key` times `times`, in tiles. The fields in `scaled` keep their proportion to it."""
    workspace, open_level = state.workspace, state.open_level

    def tiles() -> float:
        level, settings = open_level.level, open_level.settings
        if not (level and settings and level.tile_size):
            return 1
        motor = workspace.preset_judge(settings.variant).preset.character_motor
        return float(getattr(motor, key)) * times * level.frame(settings).units_per_metre / level.tile_size

    def write(wanted: float) -> None:
        def resize(character: Preset) -> Preset:
            sizes = {name: tidy(getattr(character.character_motor, name) * wanted / tiles()) for name in (key, *scaled)}
            return changed(character, character_motor=changed(character.character_motor, **sizes))

        workspace.edit_character(resize, "Resize Character")

    return OnRelease(state, spec, lambda: round(tiles(), 3), write)


def _origin(level: SavedLevel) -> str:
    """Where a level's settings come from. Empty for one that has only its own."""
    layers = [level.saved[row] for row in (level.entry.layers if level.entry else ()) if row != level.own_row]
    sources = [pattern_title(pattern) for pattern in level.patterns]
    sources += [Path(level.key.path).name] * any(each.path not in level.patterns for each in layers)
    if not sources:
        return ""
    what = "room" if level.key.room else "level"
    if level.own_row is None:
        return f"This {what}'s settings all come from {listed(sources)}."
    return f"This {what} has settings of its own, and takes the rest from {listed(sources)}."


class SetupPanel(View):
    def __init__(self, state: LevelState) -> None:
        super().__init__(state.workspace, "Level setup")
        self.state, open_level = state, state.open_level
        self.measures, self.play = measures, play = Form(), Form()
        measures.add(
            "scale",
            level_binding(state, "units_per_metre", lambda: getattr(open_level.level, "units_per_metre", None)),
        )
        up = level_binding(state, "up", lambda: getattr(open_level.level, "up", None))
        measures.add("up", up, [(Up.Y, "Y is up"), (Up.Z, "Z is up")])
        measures.add("tall", _size_in_tiles(state, _TALL, "height", 1, ("radius", "step_height")))
        measures.add("wide", _size_in_tiles(state, _WIDE, "radius", 2, ()))
        measures.add("steep", level_binding(state, "steep_lands"), _STEEP)
        play.add("move", level_binding(state, "move"), list(MOVES.items()))
        modifiers = level_binding(state, "modifiers")
        play.add(
            "with",
            modifiers,
            field=ModifiersChoice(self.workspace, modifiers, lambda: getattr(open_level.entry, "variant", None)),
        )
        judge = JudgeChoice(self.workspace)
        play.add("judge", judge.binding, field=judge)
        self._resets = {
            kind: button(text, partial(state.placing.reset, kind)) for kind, text in (_RESETS | _GATE_RESETS).items()
        }
        forms = row(column(measures, STRETCH), column(play, STRETCH), STRETCH, spacing=24)
        for index, form in enumerate((measures, play)):
            form.setMaximumWidth(340)
            forms.setStretch(index, 100)
        self.share = button("", self._share, help="Levels that are added later get it too.")
        self.origin, self._cache = Note(), Cache()
        buttons = row(set_up_button(self, state), *(self._resets[kind] for kind in _RESETS), STRETCH)
        more = row(*(self._resets[kind] for kind in _GATE_RESETS), self.share, STRETCH)
        self.setLayout(column(scrolling(column(self.origin, forms, buttons, more, STRETCH, margins=(14, 6, 12, 6)))))
        state.changed.connect(self._changed)

    def _share(self) -> None:
        with refusals_to(self.workspace.message.emit):
            self.state.sharing.share_measures()

    def _show_sharing(self) -> None:
        saved, measures = self.state.open_level.as_saved, self.state.sharing.own_measures
        if self._cache.is_new("sharing", (saved, measures)):
            self.origin.say(_origin(saved) if saved else "")
            names = " and ".join(spec_of(LevelSettings, name).label for name, _ in measures)
            self.share.setText(f"Use This {names} for All Levels")
            self.share.setVisible(bool(measures))

    def refresh(self) -> None:
        level, settings, preset = self.state.open_level.level, self.state.open_level.entry, self.workspace.preset
        self.setEnabled(level is not None)
        self._show_sharing()
        is_3d, rows = level is not None and level.is_3d, self.measures.rows
        rows["scale"].label.setText("Units in a Metre" if is_3d or (level and level.mirrored) else "Pixels in a Metre")
        rows["up"].set_visible(is_3d)
        for key in ("tall", "wide"):
            rows[key].set_visible(bool(level and level.tile_size))
        self.play.rows["with"].set_visible(
            bool(settings and (settings.modifiers or preset.modifier_names_of(settings.variant)))
        )
        for form in (self.measures, self.play):
            form.refresh(preset.units)
        for kind, reset in self._resets.items():
            reset.setVisible(self.state.placing.is_own(kind))
