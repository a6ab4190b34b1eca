"""Pinning a ledge as a named drop, and going to a pin. checking.py keeps the pins measured."""

from dataclasses import dataclass

from falldamage import InputError
from falldamage.analysis.pins import pin_for, pin_settings, pinned_ledge, pins_in
from falldamage.export.positions import position_text
from falldamage.levels.pricing import LedgeOutcome, price
from falldamage.levels.ways.ledge_wording import LEAVING
from falldamage.model.building import changed
from falldamage.model.drops import NamedDrop, PinnedLedge
from falldamage.model.edit import with_value
from falldamage.model.level_entries import LevelKey
from falldamage.model.playing import same_path
from falldamage.simulation.judge import PresetJudge
from falldamage_editor.state.level.assessing import Assessing
from falldamage_editor.state.level.open_level import OpenLevel
from falldamage_editor.state.level.phases import Ready
from falldamage_editor.state.level.pricing import LedgePricing
from falldamage_editor.state.level.selection import Selection
from falldamage_editor.state.level.targets import LedgeTarget
from falldamage_editor.state.workspace import Workspace

_NO_DROP = "This fall kills whatever its height, so there is no drop to pin."


@dataclass(eq=False)
class Pins:
    workspace: Workspace
    open_level: OpenLevel
    assessing: Assessing
    pricing: LedgePricing
    selection: Selection
    _to_show: PinnedLedge | None = None

    def pin_selected(self) -> None:
        """The drop expects what it does today, so that a later change to the rule or to the level is flagged."""
        workspace, ledge, priced = self.workspace, self.selection.ledge, self.pricing.priced
        if ledge is None or priced is None or (question := self.assessing.question) is None:
            return
        if not self.selection.can_pin:
            workspace.message.emit(_NO_DROP)
            return
        survey, settings = priced.survey, question.settings
        if (row := self.row_of(ledge)) is not None:
            workspace.message.emit(f"This ledge is already pinned, as “{workspace.preset.drops[row].name}”.")
            return
        place = priced.place(ledge) or settings.room or survey.level.path.stem
        name = f"{place[:100]} at {position_text(survey, survey.ledges.middle(ledge))}"
        outcome = LedgeOutcome(price(survey, PresetJudge(question.character)).listed.outcome[ledge]).outcome
        try:
            drop = changed(pin_for(survey, ledge, settings.path, name, settings), expect=outcome)
            pinned = with_value(workspace.preset, ("drops",), (*workspace.preset.drops, drop))
            self.open_level.edit_within(pinned, "Pin Drop")  # a pin needs its level in the document
            shown = self.selection.ledge_fall
            other = f" It measures {LEAVING[settings.move]}, as Leaves by in Setup says."
            other *= shown is not None and shown.move is not settings.move
            workspace.message.emit(f"Pinned under Drops as “{drop.name}”.{other}")
        except InputError as error:
            workspace.message.emit(str(error))

    def in_open_level(self) -> list[int]:
        """Rows of the preset's drops. Those in other rooms are left out, unless their ledges are in sight."""
        (path, room), drops, in_sight = self.open_level.place, self.workspace.preset.drops, self.ledges()
        rows = pins_in(self.workspace.preset, path)
        return [row for row in rows if room is None or row in in_sight or self._room_of(drops[row]) in (room, None)]

    def _room_of(self, drop: NamedDrop) -> str | None:
        """For a pin in the open file."""
        rooms = self.open_level.level_list.rooms_in(self.open_level.path)
        settings = pin_settings(self.open_level.preset, drop, rooms)
        return settings.room if settings else None

    def ledges(self) -> dict[int, int]:
        """The ledge of each pin in the open level that has one, by its row."""
        survey, drops = self.open_level.survey, self.workspace.preset.drops
        rows = pins_in(self.workspace.preset, self.open_level.path)
        found = {row: pinned_ledge(survey, drops[row]) for row in rows} if survey else {}
        return {row: ledge for row, ledge in found.items() if ledge is not None}

    def row_of(self, ledge: int) -> int | None:
        """The pin on this ledge, for the variant that is shown."""
        variant, drops = self.workspace.variant, self.workspace.preset.drops
        return next((row for row, its in self.ledges().items() if (its, drops[row].variant) == (ledge, variant)), None)

    def show(self, row: int) -> None:
        """Go to a pin's ledge, as the pin's class, once its level is open."""
        drop = self.workspace.preset.drops[row]
        if drop.ledge:
            self.workspace.choose_variant(drop.variant)
            room = self.open_level.place[1] if same_path(drop.ledge.level, self.open_level.path) else None
            self.open_level.switch_to(LevelKey(drop.ledge.level, drop.variant, room=room))
            self._to_show = drop.ledge
            self.follow()

    def follow(self) -> None:
        if self._to_show is None or not isinstance(phase := self.open_level.phase, Ready):
            return
        survey = phase.surveyed.survey
        pin, self._to_show = self._to_show, None
        drop = next((each for each in self.workspace.preset.drops if each.ledge == pin), None)
        if drop is None or not same_path(pin.level, self.open_level.path):
            return
        if (room := self._room_of(drop)) not in (None, self.open_level.place[1]):  # known only once the file is read
            self.open_level.switch_to(LevelKey(pin.level, drop.variant, room=room))
            self._to_show = pin
            return
        if (ledge := pinned_ledge(survey, drop)) is None:
            is_elsewhere = room is None and self.open_level.place[1] is not None
            lost = f"There is no ledge any more where “{drop.name}” was pinned."
            self.workspace.message.emit(
                f"“{drop.name}” is pinned in a room that is no level." if is_elsewhere else lost
            )
            return
        if not survey.ledges.reachable[ledge]:
            self.pricing.set_show_unreached(True)
        self.selection.go_to(LedgeTarget(ledge))
