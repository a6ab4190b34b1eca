"""The card of whatever is selected: what happens there, a section, its position, and what can be done with it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFrame, QLabel

from falldamage.export.positions import without_own_place
from falldamage.levels.ways.shown_fall import ShownFall
from falldamage.model.levels import LeavesBy
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.priced import PricedLevel
from falldamage_editor.state.level.targets import LedgeTarget, MarkerKind, MarkerTarget
from falldamage_editor.views.level import commands
from falldamage_editor.views.level.canvas.walk_player import WalkPlayer
from falldamage_editor.views.level.palette import finding_color, ledge_color, link_color, outcome_color, way_color
from falldamage_editor.views.level.panels.card_contents import CardContents
from falldamage_editor.views.level.panels.cure_buttons import CureButtons
from falldamage_editor.views.level.panels.fall_choices import FallChoices
from falldamage_editor.views.level.panels.fall_section import SIZE, FallSection
from falldamage_editor.views.level.panels.gate_card import (
    CardRows,
    gate_actions,
    gate_buttons,
    gate_contents,
    with_gates_of_finding,
    with_visits,
)
from falldamage_editor.views.level.panels.part_fields import PartFields, origin_of_role, story_of_region
from falldamage_editor.views.level.panels.region_fields import RegionFields
from falldamage_editor.widgets.basics import STRETCH, LineLabel, button, column, icon_button, label, row, unbroken
from falldamage_editor.widgets.colors import colors

if TYPE_CHECKING:
    from falldamage_editor.views.level.panels.play_card import PlayCard

_WIDTH = 410
_MARKER_TEXTS = {
    MarkerKind.START: "Play begins here.",
    MarkerKind.GOAL: "Play ends here.",
    MarkerKind.LINK: "A way that the level file does not show, such as a grapple or a cutscene.",
}


class PlaceCard(QFrame):
    resized = Signal()

    def __init__(self, state: LevelState, player: WalkPlayer) -> None:
        super().__init__()
        self.state, self.player = state, player
        self.setObjectName("card")
        self.setAccessibleName("Selected place")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.title, self.text, self.position = LineLabel(), label(wrap=True), label(tone="muted")
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.section = QLabel()
        self.section.setAccessibleName("Side section")
        self.section.setFixedSize(*SIZE)
        self.part_fields, self.region_fields = PartFields(state), RegionFields(state)
        self.falls, self.cures = FallChoices(self._choose_move), CureButtons(state)
        self.rows = CardRows(state)
        actions: dict[str, tuple[Callable[[], object], str]] = {
            "Copy Position": (partial(commands.copy_position, state), "Copy it in the level's own coordinates."),
            **gate_actions(state),
            "Accept…": (partial(commands.toggle_accepted, self, state), "Mark this as intended, with a note."),
            "Reopen": (partial(commands.toggle_accepted, self, state), "List this among the findings again."),
            "Pin": (state.pins.pin_selected, "Keep this as a named drop that follows its ledge (P)."),
            "Play": (player.toggle, "Watch it happen (Space)."),
            "Stop": (player.toggle, ""),
            "Next Fall": (self._play_next_fall, "Play another of the falls from here. The tallest comes first."),
            "Use That Jump": (partial(commands.use_needed_jump, state), "Set Jump Height to what this level needs."),
            "Send to Routes": (
                partial(commands.send_to_routes, state),
                "Make a route of its falls, to add hits and pickups.",
            ),
            "Add as Link": (
                partial(commands.add_as_link, state),
                "Tell the level that players can get from here to there.",
            ),
            "Both Ways": (partial(self._set_two_way, True), "Let the player also go back."),
            "One Way": (partial(self._set_two_way, False), "Let the player go only from the ring to the dot."),
            "Move": (self._move_marker, "Then click a floor. You can also drag it."),
            "Remove": (partial(commands.remove_marker, state), ""),
        }
        self.buttons = {name: button(name, action, help=help) for name, (action, help) in actions.items()}
        close = icon_button("remove", "Close", partial(state.selection.select, None))
        words = column(self.text, self.rows, self.part_fields, self.region_fields, STRETCH, self.position)
        body = row(words, self.section, spacing=10)
        body.setStretchFactor(words, 1)
        body.setAlignment(self.section, Qt.AlignmentFlag.AlignTop)
        tools = row(*self.buttons.values(), STRETCH, spacing=4)
        heading = row(self.title, close)
        self._column = column(heading, self.falls, body, self.cures, tools, margins=(12, 8, 10, 10), spacing=7)
        self.setLayout(self._column)
        self.play_card: PlayCard | None = None
        """Made with the first recording."""
        self._cache = Cache()
        self.hide()

    def refresh(self) -> None:
        priced, selection = self.state.pricing.priced, self.state.selection
        contents, fall = self._with_play(self._contents(priced)) if priced else None, selection.fall
        if priced is None or contents is None or self.state.placing.is_making_a_gate:  # its keys may lie under the card
            self._cache.clear()
            self.hide()
            return
        if selection.played_place is not None:  # the spread of its heights takes the section's place
            fall = None
        if self.play_card:
            self.play_card.show_spread()
        is_region = self.region_fields.selected is not None
        position = "" if is_region else commands.selected_position(self.state)
        self.region_fields.refresh()
        if selection.part is not None:
            self.part_fields.refresh()
        by_move, color = selection.falls_by_move, contents.color
        if by_move and (shown_fall := selection.ledge_fall) and selection.ledge is not None:
            self.falls.show_falls(by_move, priced.worst(selection.ledge).move, shown_fall.move)
            color = outcome_color(shown_fall.outcome)
        if fall:
            self._show_section(priced, fall, color)
        if not self._cache.is_new("contents", (contents, position, fall is None, self.state.sharing.choices)):
            return
        self.title.setText(contents.title)
        if self.title.styleSheet() != (style := f"color: {contents.color}; font-weight: bold; font-size: 14px"):
            self.title.setStyleSheet(style)
        self.text.setText(unbroken(contents.text))
        self.rows.show_rows(contents.rows)
        self.position.setText(f"At {position}")
        self.position.setVisible(bool(position))
        self.part_fields.setVisible(selection.part is not None)
        self.region_fields.setVisible(is_region)
        self.falls.setVisible(bool(by_move))
        self.section.setVisible(fall is not None)
        shown = ("Copy Position",) * bool(position) + contents.buttons
        had_focus = self.focusWidget() if self.isAncestorOf(self.window().focusWidget()) else None
        self.cures.show_moves(contents.cures)
        for name, each in self.buttons.items():
            each.setVisible(name in shown)
        if had_focus and not had_focus.isVisibleTo(self) and (viewport := self.parentWidget()):
            viewport.setFocus()
        self.setAccessibleDescription(f"{contents.title}. {contents.text}")
        self.show()
        self._column.activate()
        width = max(_WIDTH, self._column.minimumSize().width())
        self.setFixedSize(width, max(self._column.totalHeightForWidth(width), self._column.totalMinimumSize().height()))
        self.resized.emit()

    def _with_play(self, contents: CardContents | None) -> CardContents | None:
        if self.state.play.shapes is None or self.state.selection.target is None:
            return contents
        if self.play_card is None:
            from falldamage_editor.views.level.panels.play_card import PlayCard  # loaded only with a recording

            self.play_card = PlayCard(self.state)
            self._column.insertWidget(self._column.indexOf(self.cures), self.play_card.spread)
        if contents is None:
            return self.play_card.contents("Stop" if self.player.playing else "Play")
        return contents._replace(text="\n".join(filter(None, (contents.text, self.play_card.remark()))))

    def _contents(self, priced: PricedLevel) -> CardContents | None:
        selection, target = self.state.selection, self.state.selection.target
        play = ("Stop" if self.player.playing else "Play",)
        pin = ("Pin",) * selection.can_pin
        if finding := selection.finding:
            note = f"\nAccepted: {finding.accepted.note or 'no note'}"[:300] if finding.accepted else ""
            title = f"{finding.title} · {finding.part}" if finding.part else finding.title
            message = without_own_place(finding, priced.survey.frame)
            can_play = selection.ledge is not None or selection.way is not None
            buttons = ("Reopen" if finding.accepted else "Accept…", *pin, *play * can_play)
            buttons += ("Use That Jump",) * (finding.jump_height is not None)
            contents = CardContents(title, finding_color(finding.id), message + note, buttons, finding.moves)
            return with_gates_of_finding(self.state, contents)
        if isinstance(target, LedgeTarget) and (fall := selection.ledge_fall):
            ledge = target.ledge
            title = " · ".join(filter(None, (priced.worst(ledge).outcome.label, priced.place(ledge))))
            return CardContents(title, ledge_color(priced, ledge), priced.story(ledge, fall), (*pin, *play))
        if (demanded := selection.demanded) and (shown := selection.demanded_fall) and shown.outcome is not None:
            from falldamage.levels.ways.shown_demands import story_of  # SciPy loads only once there is a level

            assessment = self.state.assessing.assessment
            forced = assessment.demands.forced if assessment else None
            is_skip = forced is not None and demanded.height > forced.height  # a skip is always the taller
            story = story_of(demanded, is_skip, priced.judge, priced.units)
            return CardContents("Skipping fall" if is_skip else "Forced fall", outcome_color(shown.outcome), story, ())
        if (way := selection.way) and (name := selection.way_name):
            story, buttons = priced.way_story(way), (*play, "Send to Routes")
            return with_visits(self.state, CardContents(f"{name.title()} way", way_color(name), story, buttons))
        if (part := selection.part) is not None:
            chosen = priced.survey.level.parts[part]
            story = origin_of_role(self.state, chosen)
            return CardContents(chosen.key, colors().text, story, gate_buttons(self.state, chosen.key))
        if (region := self.region_fields.selected) is not None:
            name = self.state.placing.regions.saved[region].name
            buttons = (*gate_buttons(self.state, name), "Move", "Remove")
            return CardContents("Region", colors().text, story_of_region(self.state, name), buttons)
        if of_gates := gate_contents(self.state):
            return of_gates
        if isinstance(target, MarkerTarget) and (settings := self.state.open_level.settings):
            placing, is_link = self.state.placing, target.kind is MarkerKind.LINK
            text = _MARKER_TEXTS[target.kind] + (
                "" if placing.is_own(target.kind) else " It comes from the level file."
            )
            direction = ("One Way" if settings.links[target.index].two_way else "Both Ways",) if is_link else ()
            buttons = (*direction, "Move", *("Remove",) * placing.can_remove(target))
            return CardContents(target.kind.title(), link_color() if is_link else colors().text, text, buttons)
        return None

    def _show_section(self, priced: PricedLevel, fall: ShownFall, color: str) -> None:
        finding, question = self.state.selection.finding, self.state.assessing.question
        air = question and question.character.air_move
        jump = (air.jump_height if air else 0) if finding and finding.id == "trap" else None
        place = (priced.survey, fall.arc.tobytes())
        section = self._cache.get("section", place, lambda: FallSection(priced.survey, fall))
        looks = (color, priced.body_height, self.devicePixelRatioF(), jump)
        if self._cache.is_new("image", (section, looks, colors())):
            self.section.setPixmap(QPixmap.fromImage(section.image(*looks)))

    def _choose_move(self, move: LeavesBy) -> None:
        self.player.stop()
        self.state.selection.select(self.state.selection.target, move)
        self.player.toggle()

    def _play_next_fall(self) -> None:
        self.player.stop()
        self.state.selection.step_played_fall()
        self.player.toggle()

    def _set_two_way(self, two_way: bool) -> None:
        if isinstance(target := self.state.selection.target, MarkerTarget):
            self.state.placing.change_link(target.index, "Change Link", two_way=two_way)

    def _move_marker(self) -> None:
        if isinstance(target := self.state.selection.target, MarkerTarget):
            self.state.placing.begin(target.kind, target)
