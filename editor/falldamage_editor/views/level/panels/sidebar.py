"""Beside the level: the answer first, then the findings, the ways, the pins, the regions and the gates."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLabel, QToolButton, QWidget

from falldamage.analysis.level_guesses import guesses
from falldamage.levels.ways.finding import TITLES, Finding
from falldamage.levels.ways.showing import shown_ways
from falldamage.levels.ways.verdict import Verdict
from falldamage.model.fields import FieldSpec
from falldamage.model.levels import Role
from falldamage.model.units import points
from falldamage_editor.state.bindings import Binding
from falldamage_editor.state.cache import Cache
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.state.level.priced import PricedLevel
from falldamage_editor.state.level.targets import FindingTarget, MarkerKind, MarkerTarget, WayTarget
from falldamage_editor.views.level.canvas.fixtures import region_colors
from falldamage_editor.views.level.palette import finding_color, outcome_color, way_color
from falldamage_editor.views.level.panels.answer import Answer
from falldamage_editor.views.level.panels.gate_lists import gate_rows, open_door_rows, place_rows
from falldamage_editor.views.level.panels.paragraphs import INSET, Paragraphs, paragraph
from falldamage_editor.views.level.panels.part_fields import NAMES, bounce_text, in_use_of
from falldamage_editor.views.level.panels.place_list import PlaceList, PlaceRow
from falldamage_editor.views.level.panels.played_by import PlayersMenu, players_note
from falldamage_editor.widgets.basics import (
    STRETCH,
    Foldout,
    boxed,
    button,
    column,
    flat_button,
    label,
    row,
    scrolling,
    unbroken,
)
from falldamage_editor.widgets.choice import Choice
from falldamage_editor.widgets.colors import colors
from falldamage_editor.widgets.view import View

if TYPE_CHECKING:
    from falldamage_editor.views.level.panels.play_page import PlayPage


class LevelSidebar(View):
    def __init__(self, state: LevelState, write_report: Callable[[], None], show_roles: Callable[[], None]) -> None:
        super().__init__(state.workspace, "Findings")
        self.state = state
        self.answer, self.changes, self.no_findings = Answer(state), paragraph(), paragraph("muted")
        self.notes, self.guesses = Paragraphs("muted"), Paragraphs("muted", spacing=3)
        self.players, self.played_by = paragraph("muted"), self._played_by_button()
        from_now = button(
            "Compare from Now", state.changes.compare_from_now, help="Take the present as the starting point."
        )
        self._changes = boxed(
            column(self._heading("WHAT CHANGED"), self.changes, row(from_now, STRETCH, margins=INSET))
        )
        self.filter = Choice(Binding(FieldSpec("Kind of finding", ""), self._filtered_kind, state.set_kind_filter), [])
        self.filter.fit_contents()
        self.findings, self.accepted = PlaceList("Findings"), PlaceList("Accepted findings")
        self.ways, self.pins = PlaceList("Ways"), PlaceList("Pins")
        self.regions = PlaceList("Regions")
        self.gates, self.places = PlaceList("Gates"), PlaceList("Places to visit")
        self.open_doors = PlaceList("Doors that count as open")
        folded = (self.pins, self.regions, self.gates, self.places, self.open_doors, self.notes)
        correct = button(
            "Correct a Guess…", show_roles, help="Say what each part is. You can also click it in the level."
        )
        self._guessed = boxed(column(self.guesses, row(correct, STRETCH, margins=INSET)))
        self._folds: dict[QWidget, Foldout] = {
            body: Foldout("", body, "", is_open=body not in (self.accepted, self.open_doors), tone="heading")
            for body in (self.accepted, *folded, self._guessed)
        }
        self._findings_heading = boxed(row(self._heading("FINDINGS"), STRETCH, self.filter, margins=(0, 8, 3, 0)))
        self._ways_heading = boxed(row(self._heading("WAYS TO THE GOAL"), margins=(0, 8, 0, 0)))
        self.report = button(
            "Report…", write_report, help="One web page with a picture of each finding, to hand to a teammate."
        )
        body = column(
            row(self._heading("THIS LEVEL"), STRETCH, self.played_by),
            self.answer,
            self.players,
            self._changes,
            self._findings_heading,
            self.findings,
            self.no_findings,
            self._folds[self.accepted],
            self.accepted,
            self._ways_heading,
            self.ways,
            *(widget for each in folded for widget in (self._folds[each], each)),
            self._folds[self._guessed],
            self._guessed,
            margins=(5, 12, 5, 4),
        )
        for places in (self.findings, self.accepted, self.pins, self.regions, self.gates, self.places, self.open_doors):
            body.setStretchFactor(places, 1000)
        body.addStretch(1)
        self._changes.setContentsMargins(0, 8, 0, 0)
        self._predicted = scrolling(body)
        self.play_page: PlayPage | None = None
        """Made with the first recording of an open level."""
        self._column = column(self._predicted, row(self.report, margins=(12, 0, 12, 10)))
        self.setLayout(self._column)
        self._cache = Cache()
        for places in (self.findings, self.accepted, self.ways, self.regions, self.gates, self.places, self.open_doors):
            places.chosen.connect(state.selection.go_to)
        self.pins.chosen.connect(state.pins.show)
        state.changed.connect(self._changed)
        state.play_wanted.connect(lambda: self._made_play_page().turn_to(True))

    def _made_play_page(self) -> "PlayPage":
        if self.play_page is None:
            from falldamage_editor.views.level.panels.play_page import PlayPage  # loaded only with a recording

            self.play_page = PlayPage(self.state, self._predicted)
            self._column.insertWidget(0, self.play_page.header)
            self._column.insertWidget(1, self.play_page.body)
        return self.play_page

    def _heading(self, text: str) -> QLabel:
        heading = label(text, "heading")
        heading.setContentsMargins(*INSET)
        return heading

    def _played_by_button(self) -> QToolButton:
        help = "Say which classes play this level, or give one a setup of its own."
        return flat_button("Played By ▾", PlayersMenu(self.state, self), "muted", help)

    def _filtered_kind(self) -> str | None:
        kind = self.state.kind_filter
        return kind if any(each == kind for each, _ in self.filter.options) else None

    def refresh(self) -> None:
        state, assessing = self.state, self.state.assessing
        priced, assessment = state.pricing.priced, assessing.assessment
        if self.play_page or state.play.recorded:
            self._made_play_page().refresh()
        self._show_changes(priced)
        if not self.workspace.in_gesture:
            self.answer.refresh_other_classes()
        # During a drag, the rest follows each new assessment and not each step.
        edited = None if self.workspace.in_gesture else self.workspace.preset
        shown = (assessing.answered, state.changes.changes, state.open_level.phase, edited, assessing.error, colors())
        level = (state.open_level.key, state.open_level.why_passed_over)
        chosen = (level, self.workspace.variant, state.selection.target, state.kind_filter)
        if not self._cache.is_new("lists", (shown, chosen)):
            return
        self.players.setText(note := players_note(state.open_level, self.workspace.variant))
        for widget in (self.players, self.played_by):
            widget.setVisible(bool(note))
        self.answer.refresh()
        self.report.setEnabled(assessment is not None and state.open_level.settled and not state.open_level.is_outdated)
        self._show_findings()
        self._show_ways(priced)
        self._show_pins(priced)
        self._show_regions(priced)
        self._show_gates(priced)
        self._show_notes()

    def _show_gates(self, priced: PricedLevel | None) -> None:
        for places, title, rows_of in (
            (self.gates, "GATES", gate_rows),
            (self.places, "PLACES TO VISIT", place_rows),
            (self.open_doors, "OPEN DOORS", open_door_rows),
        ):
            places.show_rows(rows_of(self.state.placing.gates) if priced else [], self.state.selection.target)
            self._fold(places, title, len(places.rows))

    def _show_regions(self, priced: PricedLevel | None) -> None:
        regions, rows = self.state.placing.regions.saved, []
        if priced and regions:
            in_use, shades = in_use_of(self.state), region_colors(priced.survey)
            for index, name in enumerate(each.name for each in regions):
                now = in_use[name]
                role = NAMES[now.role] if now.role is not Role.IGNORE else "" if now.surface else "Does nothing"
                role = now.gate or role
                detail = " · ".join(filter(None, (role, bounce_text(self.state, now) or now.surface)))
                rows.append(
                    PlaceRow(name, detail, shades.get(name, colors().muted), MarkerTarget(MarkerKind.REGION, index))
                )
        self.regions.show_rows(rows, self.state.selection.target)
        self._fold(self.regions, "REGIONS", len(rows))

    def _show_notes(self) -> None:
        open_level = self.state.open_level
        self.notes.show_texts(open_level.notes)
        self._fold(self.notes, "NOTES", len(open_level.notes))
        survey, settings = open_level.survey, open_level.settings
        guessed = self._cache.get(
            "guesses", (survey, settings), lambda: guesses(survey, settings) if survey and settings else []
        )
        self.guesses.show_texts(guessed)
        self._fold(self._guessed, "GUESSED FROM THE FILE", len(guessed))

    def _fold(self, body: QWidget, title: str, count: int) -> None:
        fold = self._folds[body]
        fold.setText(f"{title} ({count})")
        fold.setVisible(bool(count))
        body.setVisible(bool(count) and fold.isChecked())

    def _show_changes(self, priced: PricedLevel | None) -> None:
        what = self.state.changes
        self._changes.setVisible(what.enabled and priced is not None)
        self.changes.setText(unbroken(what.sentence(priced)) or what.error or "Comparing…")

    def _show_findings(self) -> None:
        state, assessment, chosen = self.state, self.state.assessing.assessment, self.state.selection.finding
        counted = [each.id for each in state.unfiltered_findings if not each.accepted]
        kinds = [(kind, f"{name} ({counted.count(kind)})") for kind, name in TITLES.items() if kind in counted]
        self.filter.set_options([(None, f"All ({len(counted)})"), *kinds])
        self.filter.refresh()
        self.filter.setVisible(len(kinds) > 1)
        self._findings_heading.setVisible(assessment is not None)
        selected = chosen and FindingTarget.of(chosen)
        self.findings.show_rows([_finding_row(each) for each in state.findings if not each.accepted], selected)
        self.accepted.show_rows([_finding_row(each) for each in state.findings if each.accepted], selected)
        self._fold(self.accepted, "ACCEPTED", len(self.accepted.rows))
        self.no_findings.setText("No finding is new or has changed." if state.changes.changes else self._next_step())
        self.no_findings.setVisible(assessment is not None and not self.findings.rows)

    def _next_step(self) -> str:
        survey = self.state.open_level.survey
        if survey and not len(survey.starts):
            return "Press + Start, and click where play begins."
        if survey and not len(survey.goals):
            return "None so far. Press + Goal, and click where play ends."
        return "None in what could be checked." if self.answer.verdict is Verdict.UNCHECKED else "None."

    def _show_ways(self, priced: PricedLevel | None) -> None:
        rows = []
        for name, way in shown_ways(self.state.assessing.assessment).items() if priced else ():
            assert priced
            cost = f"{points(way.damage, priced.full_health)} damage" if way.damage else "No damage"
            rows.append(PlaceRow(name.title(), f"{cost} · {priced.way_length(way)}", way_color(name), WayTarget(name)))
        self.ways.show_rows(rows, self.state.selection.target)
        self._ways_heading.setVisible(bool(rows))

    def _show_pins(self, priced: PricedLevel | None) -> None:
        pins, rows = self.state.pins, []
        ledges, drops = pins.ledges(), self.workspace.preset.drops
        for number in pins.in_open_level() if priced else ():
            assert priced
            if (ledge := ledges.get(number)) is None:
                rows.append(PlaceRow(drops[number].name, "Its ledge is gone", colors().dead, number))
            else:
                fall = priced.listed_fall(ledge)
                rows.append(PlaceRow(drops[number].name, fall.headline(), outcome_color(fall.outcome), number))
        selected = next((number for number, ledge in ledges.items() if ledge == self.state.selection.ledge), None)
        self.pins.show_rows(rows, selected)
        self._fold(self.pins, "PINS", len(rows))


def _finding_row(finding: Finding) -> PlaceRow:
    detail = finding.accepted.note if finding.accepted and finding.accepted.note else finding.about or finding.detail
    color = colors().faint if finding.accepted else finding_color(finding.id)
    return PlaceRow(finding.title, detail, color, FindingTarget.of(finding), finding.part)
