"""The level's verdict, and the few sentences that go with it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from falldamage.errors import quote
from falldamage.levels.ways.finding import TITLES
from falldamage.levels.ways.stand_in import STAND_IN
from falldamage.levels.ways.verdict import Verdict
from falldamage.model.names import listed
from falldamage.model.playing import class_name
from falldamage_editor.state.level.level_state import LevelState
from falldamage_editor.views.level.character_dialog import set_up_button
from falldamage_editor.views.level.commands import shut_gates
from falldamage_editor.views.level.panels.paragraphs import INSET, Paragraphs, paragraph
from falldamage_editor.widgets.basics import STRETCH, boxed, button, column, label, row, set_tone, tip, unbroken

_BADGES = {
    Verdict.FINISHABLE: ("✓ Finishable", "safe"),
    Verdict.NO_WAY: ("✕ No way", "dead"),
    Verdict.UNCHECKED: ("? Not checked", "muted"),
}
"""The words and the tone. What was not checked has neither the colour of fine nor that of broken."""
_WIDEST_NAME = 65  # pixels
_OUTDATED = "The level is not checked as it is now. What follows is from the last time that it could be analysed."


class Answer(QWidget):
    def __init__(self, state: LevelState) -> None:
        super().__init__()
        self.state = state
        self.badge, self.headline, self.details = label(), paragraph("verdict"), Paragraphs()
        self.badge.setObjectName("badge")
        self.other_classes = paragraph("warning")
        self.passed_over = paragraph("warning")
        self.check = button("Check It", self._check, help="Count this among the game's levels.")
        self._aside = boxed(column(self.passed_over, row(self.check, STRETCH, margins=INSET), margins=(0, 0, 0, 6)))
        self._aside.hide()
        self.stand_in, self.set_up = paragraph("warning"), set_up_button(self, state, "primary")
        self._offer = boxed(column(self.stand_in, row(self.set_up, margins=INSET), margins=(0, 0, 0, 6)))
        self._offer.hide()
        self.open_gate = button("Open the Guessed Gate", lambda: state.placing.gates.open(self._guessed_gates()))
        self._opening = boxed(row(self.open_gate, STRETCH, margins=(*INSET[:3], 6)))
        self._opening.hide()
        badge = row(self.badge, STRETCH, margins=INSET)
        words = (self.headline, self.details, self._opening, self.other_classes)
        self.setLayout(column(self._aside, self._offer, badge, *words))

    @property
    def verdict(self) -> Verdict | None:
        if (assessment := self.state.assessing.assessment) is None:
            return None
        return Verdict.UNCHECKED if self.state.open_level.is_outdated else assessment.verdict

    def _check(self) -> None:
        if key := self.state.open_level.key:
            self.state.roster.check(key)

    def refresh(self) -> None:
        open_level, assessment = self.state.open_level, self.state.assessing.assessment
        reason = open_level.why_passed_over
        self.passed_over.setText(reason and f"The game's checks pass this over. {reason}")
        self._aside.setVisible(bool(reason))
        sentences = assessment.answer if assessment else ("", self._waiting_words())
        has_stand_in = sentences[0].startswith(STAND_IN)
        self.stand_in.setText(unbroken(sentences[0]) if has_stand_in else "")
        self._offer.setVisible(has_stand_in)
        sentences = sentences[has_stand_in:]
        lead, *others = (_OUTDATED, *sentences) if assessment and open_level.is_outdated else sentences
        first, stop, rest = lead.partition(". ")
        self.headline.setText(unbroken(first + stop.strip()))
        self.details.show_texts([each for each in (rest, *others, self._demands()) if each])
        if verdict := self.verdict:
            text, tone = _BADGES[verdict]
            self.badge.setText(text + self._as_whom())
            set_tone(self.badge, tone)
        for widget in (self.badge, self.headline):
            widget.setVisible(assessment is not None)
        self._offer_to_open(self._guessed_gates())
        self.setEnabled(assessment is None or (open_level.settled and self.state.assessing.fits_survey))

    def _guessed_gates(self) -> list[str]:
        """Those that keep the player from a goal. A trap's own card offers to open its gates."""
        findings = assessment.findings if (assessment := self.state.assessing.assessment) else ()
        barred = (each for each in findings if each.id != "trap" and not each.accepted)
        blamed = (gate for each in barred for gate in shut_gates(self.state, each))
        return list(dict.fromkeys(gate.name for gate in blamed if gate.is_guessed))

    def _offer_to_open(self, gates: list[str]) -> None:
        self.open_gate.setText(f"Open {len(gates)} Guessed Gates" if gates[1:] else "Open the Guessed Gate")
        self.open_gate.setToolTip(tip(f"If the guess is wrong, count {listed([*map(quote, gates)], 5)} as open."))
        self._opening.setVisible(bool(gates))

    def refresh_other_classes(self) -> None:
        """The verdict is the chosen class's alone, so an error that only other classes meet is said beside it."""
        workspace, open_level = self.state.workspace, self.state.open_level
        here = (
            each for each in workspace.problems if each.level and (each.level.path, each.level.room) == open_level.place
        )
        errors = [each for each in here if each.is_error and each.id in TITLES]
        own = {each.id for each in errors if workspace.variant in each.variants}
        sentences = []
        for kind in (kind for kind in TITLES if kind not in own):
            if variants := dict.fromkeys(name for each in errors if each.id == kind for name in each.variants):
                sentences.append(
                    f"As {listed([workspace.class_name(name) for name in variants])}: {TITLES[kind].lower()}."
                )
        self.other_classes.setText(" ".join(sentences))
        self.other_classes.setVisible(bool(sentences))

    def _demands(self) -> str:
        assessment, answered = self.state.assessing.assessment, self.state.assessing.answered
        if assessment is None or answered is None or self.verdict is Verdict.UNCHECKED:
            return ""
        from falldamage.levels.ways.shown_demands import demands_sentence  # SciPy loads only once there is a level

        return demands_sentence(assessment.demands, answered.units)

    def _as_whom(self) -> str:
        """The class that the answer on show was worked out for."""
        answered = self.state.assessing.answered
        if answered is None or not answered.preset.variants:
            return ""
        name = class_name(answered.preset, answered.settings.variant)
        return f" as {self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _WIDEST_NAME)}"

    def _waiting_words(self) -> str:
        state = self.state
        is_working = state.open_level.worker.busy or state.assessing.busy
        if not state.open_level.path and not is_working:
            return "Open a level to learn whether it can be finished, what that costs, and where a player gets stuck."
        return state.assessing.error or ("Working out the ways…" if is_working else "There is no answer yet.")
